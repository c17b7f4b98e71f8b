"""The geometry of a hex grid, in plain Python, for building a game's tables.

Hexes have axial coordinates (q, r). Drawn with a point at the top, q grows to the east and r to the south-east, so a
row is the hexes with one r. Rules don't call these functions: they read tables that were built with them.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple


class Hex(NamedTuple):
    """A hex, or the step from one hex to another."""

    q: int
    r: int


Place = tuple[int, int]
"""A `Hex`, or a plain (q, r) pair."""

ORIGIN = Hex(0, 0)
DIRECTIONS = (Hex(1, 0), Hex(0, 1), Hex(-1, 1), Hex(-1, 0), Hex(0, -1), Hex(1, -1))
"""The steps to a hex's neighbours, clockwise from the east. Direction d + 3 is the opposite of d."""
DIRECTION_NAMES = ("east", "south-east", "south-west", "west", "north-west", "north-east")
NO_HEX = -1
"""In `neighbour_table`, a neighbour that is off the board."""


def shifted(place: Place, step: Place, times: int = 1) -> Hex:
    """The hex reached by taking a step some number of times."""
    return Hex(place[0] + times * step[0], place[1] + times * step[1])


def neighbours(place: Place) -> list[Hex]:
    """The six adjacent hexes, in the order of `DIRECTIONS`."""
    return [shifted(place, step) for step in DIRECTIONS]


def distance(start: Place, end: Place) -> int:
    """The fewest steps from one hex to another."""
    q, r = end[0] - start[0], end[1] - start[1]
    return max(abs(q), abs(r), abs(q + r))


def within(radius: int, centre: Place = ORIGIN) -> list[Hex]:
    """Every hex at most `radius` steps from the centre, itself included, row by row."""
    span = range(-radius, radius + 1)
    return [shifted(centre, (q, r)) for r in span for q in span if abs(q + r) <= radius]


def rotated(place: Place, sixths: int, centre: Place = ORIGIN) -> Hex:
    """Where a hex lands when the grid turns clockwise about `centre` by sixths of a full turn."""
    q, r = shifted(place, centre, -1)
    for _ in range(sixths % 6):
        q, r = -r, q + r
    return shifted(centre, (q, r))


def from_offset(column: int, row: int) -> Hex:
    """The hex in a column and row of a rectangular board whose odd rows sit half a hex to the east."""
    return Hex(column - row // 2, row)


def centre_of(place: Place, radius: float = 1.0) -> tuple[float, float]:
    """A hex's centre in a picture, with y downwards, where `radius` runs from a centre to a corner."""
    return radius * math.sqrt(3) * (place[0] + place[1] / 2), radius * 1.5 * place[1]


def neighbour_table(board: Sequence[Place]) -> list[list[int]]:
    """For each hex of a board, the index of its neighbour in each direction, or `NO_HEX`."""
    index = {Hex(*place): number for number, place in enumerate(board)}
    return [[index.get(neighbour, NO_HEX) for neighbour in neighbours(place)] for place in board]


class Line(NamedTuple):
    """What lies between two hexes' centres, nearest first. A hex touched only at a corner is not listed."""

    crossed: tuple[Hex, ...]
    """The hexes whose inside the line passes through, without its two ends."""
    edges: tuple[tuple[Hex, Hex], ...]
    """The hexes on the line's left and right wherever it runs exactly along the edge between them."""


def line(start: Place, end: Place) -> Line:
    """The hexes that a straight line from centre to centre crosses or runs between, in exact arithmetic."""
    goal = shifted(end, start, -1)
    crossed: list[Hex] = []
    edges: list[tuple[Hex, Hex]] = []
    here = ORIGIN
    while here != goal:
        ahead = [shifted(here, step) for step in DIRECTIONS if _along(goal, step) > 0]
        entered = [place for place in ahead if abs(_rightwards(goal, place)) < _half_width(goal)]
        if entered:
            here = min(entered, key=lambda place: _along(goal, place))
        else:  # The line leaves by a corner, and follows an edge to the hex beyond.
            left, right = sorted(ahead, key=lambda place: _rightwards(goal, place))
            edges.append((shifted(start, left), shifted(start, right)))
            here = shifted(shifted(left, right), here, -1)
        if here != goal:
            crossed.append(shifted(start, here))
    return Line(tuple(crossed), tuple(edges))


_CORNERS = (Hex(1, 1), Hex(-1, 2), Hex(-2, 1))
"""Three times the steps from a hex's centre to three of its corners; the other three are their opposites."""


def _along(heading: Hex, place: Hex) -> int:
    """How far along a heading a hex lies: their dot product, scaled to a whole number."""
    return 2 * heading.q * place.q + heading.q * place.r + heading.r * place.q + 2 * heading.r * place.r


def _rightwards(heading: Hex, place: Hex) -> int:
    """How far to the right of a heading a hex's centre lies: their cross product, in the scale of `_half_width`."""
    return 3 * (heading.q * place.r - heading.r * place.q)


def _half_width(heading: Hex) -> int:
    """How far a hex reaches to either side of its centre, seen along a heading."""
    return max(abs(_rightwards(heading, corner)) for corner in _CORNERS) // 3
