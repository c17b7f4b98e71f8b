"""Connect Four's picture."""

from collections.abc import Sequence

from meeplegym.envs.kit import Data, Picture, palette, pieces

_CELL, _LEFT, _TOP = 64, 20, 84
_DISCS = {"x": (palette.RED, "X"), "o": (palette.GOLD, "O")}


def draw_connect_four(data: Data, events: Sequence[Data]) -> Picture:
    """A column's action is its number."""
    picture, rows = Picture(672, 496), data.rows
    width, height = len(rows[0]) * _CELL, len(rows) * _CELL
    pieces.heading(picture, "Connect Four", f"You are {data.mark}")
    picture.rect(_LEFT - 8, _TOP - 8, width + 16, height + 16, palette.BLUE, radius=14)
    for column, marks in enumerate(zip(*rows, strict=True)):
        x = _LEFT + (column + 0.5) * _CELL
        picture.text(x, _TOP - 22, column, 14, palette.FADED, face="bold", align="center")
        latest = marks.count(".") if events and events[-1].column == column else None
        for row, mark in enumerate(marks):
            y = _TOP + (row + 0.5) * _CELL
            if row == latest:
                picture.circle(x, y, 31, palette.WHITE)
            colour, sign = _DISCS.get(mark, (palette.TABLE, ""))
            pieces.token(picture, x, y, 26, sign, colour)
        picture.rect(x - _CELL / 2 + 2, _TOP - 4, _CELL - 4, height + 8, radius=12, actions=column)
    pieces.event_log(picture, 488, _TOP - 8, 172, height + 16, events)
    return picture
