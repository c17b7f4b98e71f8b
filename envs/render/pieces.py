"""What most tabletop games put on the table. Round things are placed by their centre, and boxes by their top left."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal

from meeplegym.envs.render import fonts
from meeplegym.envs.render.icons import ICONS, icon
from meeplegym.envs.render.palette import FADED, GOLD, GREEN, INK, PAPER, RULE, SLATE, WHITE, ink_on, mix, sheer
from meeplegym.envs.render.picture import ActionIds, Picture
from meeplegym.envs.render.shapes import Point

__all__ = [
    "HEADING",
    "ICONS",
    "SEAT_SHAPES",
    "button",
    "card",
    "card_back",
    "die",
    "event_log",
    "heading",
    "hex_centre",
    "hexagon",
    "icon",
    "meter",
    "panel",
    "token",
]

TokenShape = Literal["circle", "square", "diamond", "hexagon"]
SEAT_SHAPES: tuple[TokenShape, ...] = ("circle", "square", "diamond", "hexagon")
HEADING = 44  # the height of `heading`
_PIPS = ("", "4", "26", "246", "0268", "02468", "023568")  # cells of a 3 by 3 grid


def _sign(picture: Picture, x: float, y: float, label: object, room: float, colour: str) -> None:
    """An icon if the label names one, or else the label itself, within a square of this side."""
    if label in ICONS:
        icon(picture, x, y, str(label), room * 0.8, colour)
    else:
        size = min(room * 0.75, room / max(fonts.text_width(str(label), 1, "bold"), 0.1))
        picture.text(x, y, label, size, colour, face="bold", align="center")


def heading(picture: Picture, title: str, note: str = "") -> None:
    """A bar across the top, with a note on its right, such as the pending decision."""
    picture.rect(0, 0, picture.width, HEADING, SLATE)
    used = picture.text(16, HEADING / 2, title, 18, WHITE, face="bold", fit=picture.width * 0.55)
    picture.text(picture.width - 16, HEADING / 2, note, 14, WHITE, align="right", fit=picture.width - used - 56)


def panel(
    picture: Picture, x: float, y: float, width: float, height: float, title: str = "", colour: str = FADED
) -> float:
    """A sheet with a title in this colour. Gives the y at which its contents may start."""
    picture.rect(x, y, width, height, PAPER, RULE, radius=8)
    picture.text(x + 10, y + 15, title, 12, colour, face="bold", fit=width - 20)
    return y + (28 if title else 8)


def hex_centre(q: float, r: float, radius: float, *, pointy: bool = True) -> Point:
    """Where the hex with these axial coordinates is, from hex (0, 0). `radius` reaches a corner."""
    if pointy:
        return radius * math.sqrt(3) * (q + r / 2), radius * 1.5 * r
    return radius * 1.5 * q, radius * math.sqrt(3) * (r + q / 2)


@cache
def _unit_corners(pointy: bool) -> list[Point]:
    angles = (math.radians(60 * corner - 30 * pointy) for corner in range(6))
    return [(math.cos(angle), math.sin(angle)) for angle in angles]


def hex_corners(x: float, y: float, radius: float, *, pointy: bool = True) -> list[Point]:
    """Clockwise. Corners 0 and 1 bound the east side of a pointy hex, and the south-east side of a flat one."""
    return [(x + radius * across, y + radius * down) for across, down in _unit_corners(pointy)]


def hexagon(
    picture: Picture,
    x: float,
    y: float,
    radius: float,
    fill: str | None,
    stroke: str | None = FADED,
    thickness: float = 1,
    *,
    pointy: bool = True,
    actions: ActionIds = (),
    tip: str = "",
) -> None:
    picture.polygon(hex_corners(x, y, radius, pointy=pointy), fill, stroke, thickness, actions=actions, tip=tip)


def token(
    picture: Picture,
    x: float,
    y: float,
    radius: float,
    label: object = "",
    fill: str = SLATE,
    *,
    shape: TokenShape = "circle",
    active: bool = False,
    actions: ActionIds = (),
    tip: str = "",
) -> None:
    """A counter with a few letters or an icon. Give each side its own `shape`. An `active` one has a halo."""

    def outline(size: float, inside: str, edge: str, actions: ActionIds = (), tip: str = "") -> None:
        if shape in ("circle", "square"):
            half, corner = (size, size) if shape == "circle" else (size * 0.9, size / 4)
            picture.rect(x - half, y - half, 2 * half, 2 * half, inside, edge, radius=corner, actions=actions, tip=tip)
        else:
            far = size * 1.2
            diamond = [(x, y - far), (x + far, y), (x, y + far), (x - far, y)]
            corners = diamond if shape == "diamond" else hex_corners(x, y, size * 1.08)
            picture.polygon(corners, inside, edge, actions=actions, tip=tip)

    if active:
        outline(radius + 4, GOLD, INK)
    outline(radius, fill, mix(fill, INK, 0.6), actions, tip)
    _sign(picture, x, y, label, radius * 1.45, ink_on(fill))


def card(
    picture: Picture,
    x: float,
    y: float,
    width: float,
    height: float,
    title: str,
    body: str = "",
    colour: str = SLATE,
    *,
    corner: object = "",
    dimmed: bool = False,
    actions: ActionIds = (),
    tip: str = "",
) -> None:
    """A card with a title band, a cost or count in its `corner`, and wrapped text. Its tip has the text in full."""
    band, colour = min(22, height), mix(colour, PAPER, 0.6) if dimmed else colour
    picture.rect(x, y, width, height, PAPER, radius=6)
    picture.rect(x, y, width, band, colour, radius=6)
    if height > band:
        picture.rect(x, y + band / 2, width, band / 2, colour)
    taken = picture.text(x + width - 5, y + band / 2, corner, 11, ink_on(colour), face="bold", align="right")
    picture.text(x + 5, y + band / 2, title, 11, ink_on(colour), face="bold", fit=width - 10 - (taken and taken + 4))
    if height - band > 14:
        picture.paragraph(x + 5, y + band + 3, width - 10, body, 11, FADED if dimmed else INK, height=height - band - 5)
    tip = tip or f"{title}\n{body}".strip()
    picture.rect(x, y, width, height, None, mix(colour, INK, 0.3), radius=6, actions=actions, tip=tip)


def card_back(
    picture: Picture,
    x: float,
    y: float,
    width: float,
    height: float,
    label: object = "",
    colour: str = SLATE,
    *,
    actions: ActionIds = (),
    tip: str = "",
) -> None:
    """A hidden card or a deck, with a count or an icon."""
    picture.rect(x, y, width, height, colour, mix(colour, INK, 0.6), radius=6, actions=actions, tip=tip)
    picture.rect(x + 4, y + 4, width - 8, height - 8, None, mix(colour, WHITE, 0.5), radius=3)
    _sign(picture, x + width / 2, y + height / 2, label, min(width - 12, height - 12, 32), ink_on(colour))


def die(
    picture: Picture,
    x: float,
    y: float,
    size: float,
    face: int | str,
    fill: str = WHITE,
    *,
    actions: ActionIds = (),
    tip: str = "",
) -> None:
    """A die around its centre. The numbers 1 to 6 are pips; any other face is written, or is an icon."""
    picture.rect(x - size / 2, y - size / 2, size, size, fill, INK, 1.2, radius=size / 5, actions=actions, tip=tip)
    if isinstance(face, str) or not 1 <= face <= 6:
        _sign(picture, x, y, face, size * 0.8, ink_on(fill))
        return
    for row, column in (divmod(int(cell), 3) for cell in _PIPS[face]):
        picture.circle(x + (column - 1) * size * 0.26, y + (row - 1) * size * 0.26, size * 0.09, ink_on(fill))


def button(picture: Picture, x: float, y: float, width: float, height: float, label: str, actions: ActionIds) -> None:
    picture.rect(x, y, width, height, PAPER, SLATE, 1.5, radius=6, actions=actions)
    picture.text(
        x + width / 2, y + height / 2, label, min(15, height * 0.55), face="bold", align="center", fit=width - 8
    )


def stat(
    picture: Picture, x: float, y: float, name: str, value: object, size: float = 13, colour: str = FADED
) -> float:
    """An icon in this colour and a figure, from the left, with `y` at their middle. Gives the x for the next."""
    icon(picture, x + size / 2, y, name, size, colour)
    return x + size * 1.9 + picture.text(x + size * 1.2, y, value, size, face="bold")


def meter(
    picture: Picture, x: float, y: float, width: float, height: float, value: float, most: float, colour: str = GREEN
) -> None:
    """A bar that is `value / most` full."""
    picture.rect(x, y, width, height, mix(RULE, WHITE, 0.5), radius=3)
    picture.rect(x, y, width * min(value / most, 1) if most else 0, height, colour, radius=3)
    picture.rect(x, y, width, height, None, FADED, 0.8, radius=3)


def pips(picture: Picture, x: float, y: float, count: int, most: int, colour: str = INK, radius: float = 3) -> None:
    """A row of dots around its centre, `count` of them filled: figures left, or wounds."""
    for index in range(most):
        picture.circle(
            x + (index - (most - 1) / 2) * radius * 2.7, y, radius, colour if index < count else WHITE, INK, 0.7
        )


def arrow(
    picture: Picture,
    start: Point,
    end: Point,
    colour: str = INK,
    thickness: float = 3,
    *,
    margin: float = 0,
    dash: float = 0,
) -> None:
    """A move or an attack. It stops `margin` short of both points."""
    length, head = math.dist(start, end), 3 * thickness + 3
    if length == 0:
        return
    across, down = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    margin = max(min(margin, (length - head - 2) / 2), 0)

    def at(along: float, aside: float = 0) -> Point:
        return start[0] + across * along - down * aside, start[1] + down * along + across * aside

    shaft, neck = [at(margin), at(length - margin - head)], length - margin - head
    picture.line(shaft, sheer(WHITE, 0.8), thickness + 2, dash=dash)
    picture.polygon([at(length - margin), at(neck, head / 2), at(neck, -head / 2)], colour, sheer(WHITE, 0.8))
    picture.line(shaft, colour, thickness, dash=dash)


def _log_entry(event: Mapping[str, Any], width: float, colour: str, most_height: float) -> Picture:
    """A die or two stand beside the words, and more go under them."""
    faces = list(event["dice"]) if isinstance(event.get("dice"), list | tuple) else []
    entry, pitch, beside = Picture(int(width), 0, None), 24, len(faces) <= 2
    per_row = max(int(width // pitch), 2)
    rolled = math.ceil(len(faces) / per_row) * pitch
    wide, high = (width - len(faces) * pitch, most_height) if beside else (width, most_height - rolled)
    below = entry.paragraph(0, 0, wide, event["text"], 11.5, colour, height=max(high, 15))
    left, top = (wide + 2, -1.0) if beside else (-2.0, below)
    for index, face in enumerate(faces):
        row, column = divmod(index, per_row)
        die(entry, left + (column + 0.5) * pitch, top + (row + 0.5) * pitch, pitch - 4, face)
    entry.height = math.ceil(max(below, top + rolled - 2))
    return entry


def event_log(
    picture: Picture,
    x: float,
    y: float,
    width: float,
    height: float,
    events: Sequence[Mapping[str, Any]],
    title: str = "Last moves",
) -> None:
    """A panel with as many of the latest events as fit. An event's `dice`, a list of faces, are drawn with it."""
    top = panel(picture, x, y, width, height, title)
    room, entries = y + height - 6 - top, list[Picture]()
    for event in reversed(events):
        entry = _log_entry(event, width - 20, FADED if entries else INK, height if entries else room)
        if entries and entry.height > room:
            break
        entries.append(entry)
        room -= entry.height + 4
    for entry in reversed(entries):
        picture.paste(entry, x + 10, top)
        top += entry.height + 4
