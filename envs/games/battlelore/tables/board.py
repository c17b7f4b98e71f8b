"""The battlefield's geometry: neighbours, distances, sections and lines of sight."""

from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from typing import Annotated

from meeplegym.envs.games.battlelore.state import COLUMNS, HEX_NAMES, HEXES, HEXES_PER_WORD, ROWS, SIDES, SOUTH, HexSet
from meeplegym.envs.kit import Array, BadInput, Float32, Hex, Int8, Int16, Record, Spaces, fill, hexes

OFF_BOARD = 2 * COLUMNS - 1
"""Every other row is a hex short. The first such gap stands for all that lies beyond the edge."""
MOST_RANGE = 8
ANY_DISTANCE = MOST_RANGE + 1
Distances = Annotated[Array[Int8], 128]  # by hex, and padded to a whole number of the processor's vectors
MOST_SCREENS = 12
COUNT_BITS = 6  # enough for an army, in halves of units
SPAN = 2 * MOST_RANGE + 1
"""Hexes also have a place, `SPAN * r + q` in axial coordinates, so that each step is the same number everywhere."""
_LEFTMOST_Q = -(ROWS // 2)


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
    """Two steps whose hexes cut a line of sight if both are obstructed. A hex that it crosses is both of them."""

    one: Int16
    other: Int16


class SightLine(Record):
    length: Int8
    screens: Annotated[Array[Screen], MOST_SCREENS]


class Outlook(Record):
    """A hex as one side sees it."""

    zone: Zone
    seen_as: Int8  # on the board turned so that this side's baseline is row 0
    row: Float32  # of `seen_as`, from 0 to 1
    column: Float32
    behind: Annotated[Array[Int8], 2]
    halves: Int16  # of a unit that count for each section, with `COUNT_BITS` for each


class Site(Record):
    within: Annotated[Array[HexSet], ANY_DISTANCE + 1]  # the other hexes, by their most distance
    distances: Distances


class Geometry(Record):
    """It is kept small, because a batch's observations push a large table out of the processor's cache."""

    sites: Annotated[Array[Site], HEXES]
    outlooks: Annotated[Array[Annotated[Array[Outlook], HEXES]], SIDES]
    places: Annotated[Array[Int16], HEXES]
    hexes: Annotated[Array[Int8], ROWS * SPAN]  # by place
    sight: Annotated[Array[SightLine], SPAN * SPAN]  # by the step from start to end, with no step in the middle


def row_length(row: int) -> int:
    return COLUMNS - row % 2


ON_BOARD = tuple(row * COLUMNS + column for row in range(ROWS) for column in range(row_length(row)))
_BY_NAME = {HEX_NAMES[spot]: spot for spot in ON_BOARD}
_AXIAL = {spot: hexes.from_offset(spot % COLUMNS, spot // COLUMNS) for spot in ON_BOARD}
_BY_AXIAL: dict[hexes.Place, int] = {place: spot for spot, place in _AXIAL.items()}
SPACES = Spaces.of_hexes({HEX_NAMES[spot]: place for spot, place in _AXIAL.items()})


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


def hex_set(spots: Iterable[int]) -> tuple[int, int]:
    high, low = divmod(sum(1 << spot for spot in spots), 2**HEXES_PER_WORD)
    return low, high


def _zone(spot: int) -> Zone:
    row, column = divmod(spot, COLUMNS)
    half_hexes = 2 * column + row % 2
    return Zone(sum((half_hexes >= line) + (half_hexes > line) for line in (7, 17)))


def _step(place: hexes.Place) -> int:
    return SPAN * place[1] + place[0]


def _sight_line(end: Hex) -> SightLine:
    line = hexes.line(hexes.ORIGIN, end)
    screens = [*zip(line.crossed, line.crossed, strict=True), *line.edges]
    sight = SightLine(length=len(screens))
    fill(sight.screens, (Screen(one=_step(one), other=_step(other)) for one, other in screens))
    return sight


def _site(place: Hex) -> Site:
    site, gaps = Site(), [hexes.distance(place, _AXIAL.get(other, place)) for other in range(HEXES)]
    fill(site.distances, gaps)
    for steps, words in enumerate(site.within):
        fill(words, hex_set(other for other, gap in enumerate(gaps) if 0 < min(gap, ANY_DISTANCE) <= steps))
    return site


def _outlook(spot: int, side: int) -> Outlook:
    seen_as, back = (spot, -1) if side == SOUTH else (turned(spot), 1)
    row, column = divmod(seen_as, COLUMNS)
    outlook = Outlook(zone=_zone(seen_as), seen_as=seen_as)
    outlook.row, outlook.column = row / (ROWS - 1), (column + row % 2 / 2) / (COLUMNS - 1)
    outlook.halves = sum(1 << section * COUNT_BITS for section in (outlook.zone // 2, (outlook.zone + 1) // 2))
    behind = (near for near in hexes.neighbours(_AXIAL[spot]) if near.r == _AXIAL[spot].r + back)
    fill(outlook.behind, (_BY_AXIAL.get(near, OFF_BOARD) for near in behind))
    return outlook


@cache
def geometry() -> Geometry:
    board = Geometry()
    fill(board.hexes, [OFF_BOARD] * len(board.hexes))
    for spot, place in _AXIAL.items():
        board.sites[spot], board.places[spot] = _site(place), _step(place) - _LEFTMOST_Q
        board.hexes[board.places[spot]] = spot
        for side in range(SIDES):
            board.outlooks[side][spot] = _outlook(spot, side)
    for end in hexes.within(MOST_RANGE):
        board.sight[len(board.sight) // 2 + _step(end)] = _sight_line(end)
    return board
