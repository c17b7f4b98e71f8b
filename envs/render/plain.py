"""The picture of a game that has no drawing of its own: its text view."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from meeplegym.envs.render import fonts, pieces
from meeplegym.envs.render.picture import LEADING, Picture

_WIDTH, _HEIGHT, _SHEET = 960, 640, 680


def text_picture(title: str, text: str, events: Sequence[Mapping[str, Any]]) -> Picture:
    picture, height = Picture(_WIDTH, _HEIGHT), _HEIGHT - pieces.HEADING - 24
    pieces.heading(picture, title)
    top = pieces.panel(picture, 12, pieces.HEADING + 12, _SHEET, height)
    for size in range(18, 6, -1):
        columns, room = int((_SHEET - 24) / fonts.text_width("m", size, "mono")), int((height - 16) / (size * LEADING))
        lines = [part for line in text.splitlines() for part in textwrap.wrap(line, columns) or [""]]
        if len(lines) <= room:
            break
    for index, line in enumerate(lines if len(lines) <= room else [*lines[: room - 1], "…"]):
        picture.text(24, top + (index + 0.5) * size * LEADING, line, size, face="mono")
    pieces.event_log(picture, _SHEET + 24, pieces.HEADING + 12, _WIDTH - _SHEET - 36, height, events)
    return picture
