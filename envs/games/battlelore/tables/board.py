"""The battlefield's geometry: neighbours, distances, sections and lines of sight."""

from enum import IntEnum
from functools import cache
from typing import Annotated, Any

import numpy as np

from meeplegym.envs.games.battlelore.state import COLUMNS, HEX_NAMES, HEXES, ROWS, SIDES, SOUTH
from meeplegym.envs.kit import Array, BadInput, Int8, Record, bytes_of, fill, hexes, record_from

OFF_BOARD = 2 * COLUMNS - 1
"""Every other row is a hex short. The first such gap stands for all that lies beyond the edge."""
MOST_RANGE = 8
MOST_SCREENS = 12


class Zone(IntEnum):
    """Where a hex lies, from one side's left. The odd zones are the hexes that two sections share."""

    LEFT = 0
    LEFT_AND_CENTRE = 1
    CENTRE = 2
    CENTRE_AND_RIGHT = 3
    RIGHT = 4


class Section(IntEnum):
    LEFT = 0
    CENTRE = 1
    RIGHT = 2


class Screen(Record):
    """Two hexes that cut a line of sight if both are obstructed. A hex that the line crosses is both of them."""

    one: Int8
    other: Int8


class SightLine(Record):
    length: Int8
    screens: Annotated[Array[Screen], MOST_SCREENS]


class Outlook(Record):
    """A hex as one side sees it."""

    zone: Zone
    seen_as: Int8  # on the board turned so that this side's baseline is row 0
    behind: Annotated[Array[Int8], 2]


class Site(Record):
    neighbours: Annotated[Array[Int8], 6]
    outlooks: Annotated[Array[Outlook], SIDES]
    distances: Annotated[Array[Int8], HEXES]


class Geometry(Record):
    sites: Annotated[Array[Site], HEXES]
    sight: Annotated[Array[Annotated[Array[SightLine], HEXES]], HEXES]


def row_length(row: int) -> int:
    return COLUMNS - row % 2


ON_BOARD = tuple(row * COLUMNS + column for row in range(ROWS) for column in range(row_length(row)))
_BY_NAME = {HEX_NAMES[spot]: spot for spot in ON_BOARD}
_AXIAL = {spot: hexes.from_offset(spot % COLUMNS, spot // COLUMNS) for spot in ON_BOARD}
_BY_AXIAL: dict[hexes.Place, int] = {place: spot for spot, place in _AXIAL.items()}


def hex_named(name: object) -> int:
    spot = _BY_NAME.get(str(name).strip().lower())
    if spot is None:
        raise BadInput(
            f"there is no hex {name!r}: rows run from 1 to 9, odd ones from a to m and even ones from a to l"
        )
    return spot


def turned(spot: int) -> int:
    """The same hex from the other side of the table."""
    row, column = divmod(spot, COLUMNS)
    return (ROWS - 1 - row) * COLUMNS + row_length(row) - 1 - column if spot in _AXIAL else spot


def _zone(spot: int) -> Zone:
    row, column = divmod(spot, COLUMNS)
    half_hexes = 2 * column + row % 2
    return Zone(sum((half_hexes >= line) + (half_hexes > line) for line in (7, 17)))


def _sight_lines() -> Any:
    lines = np.zeros((HEXES, HEXES, 1 + 2 * MOST_SCREENS), np.int8)
    for step in hexes.within(MOST_RANGE):
        line = hexes.line(hexes.ORIGIN, step)
        between = [place for pair in (*zip(line.crossed, line.crossed, strict=True), *line.edges) for place in pair]
        for start, (q, r) in _AXIAL.items():
            end = _BY_AXIAL.get((q + step.q, r + step.r))
            if end is not None:
                screens = [_BY_AXIAL.get((q + across, r + up), OFF_BOARD) for across, up in between]
                lines[start, end, : 1 + len(screens)] = [len(screens) // 2, *screens]
    return lines


@cache
def geometry() -> Geometry:
    sites = bytearray()
    for spot in range(HEXES):
        site = Site()
        if spot in _AXIAL:
            place = _AXIAL[spot]
            fill(site.neighbours, (_BY_AXIAL.get(near, OFF_BOARD) for near in hexes.neighbours(place)))
            fill(site.distances, (hexes.distance(place, _AXIAL.get(other, place)) for other in range(HEXES)))
            for side, seen_as in enumerate((spot, turned(spot))):
                outlook, back = site.outlooks[side], -1 if side == SOUTH else 1
                outlook.zone, outlook.seen_as = _zone(seen_as), seen_as
                behind = (near for near in hexes.neighbours(place) if near.r == place.r + back)
                fill(outlook.behind, (_BY_AXIAL.get(near, OFF_BOARD) for near in behind))
        sites += bytes_of(site).tobytes()
    return record_from(Geometry, sites + _sight_lines().tobytes())
