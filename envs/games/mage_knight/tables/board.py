"""The board's hexes and their geometry. Hexes are numbered ring by ring, so a smaller board is the first so many."""

import math
from enum import IntEnum
from functools import cache
from typing import Annotated

from meeplegym.envs.kit import Array, Float32, Int8, Int16, Record, fill, hexes, rule

MOST_RADIUS = 7
SIDES = 6
NEARBY_HEXES = 12  # those two steps away
LINES = 2 * MOST_RADIUS + 1  # rows, and likewise columns
NOWHERE, CENTRE = 0, 1
PLACES = dict(enumerate(sorted(hexes.within(MOST_RADIUS), key=lambda at: hexes.distance(at, hexes.ORIGIN)), CENTRE))
HEXES = len(PLACES) + 1
HEX_NAMES = ("nowhere", *(f"{chr(ord('a') + q + MOST_RADIUS)}{r + MOST_RADIUS + 1}" for q, r in PLACES.values()))
LONGEST_RANGE = 4
MOST_CROSSINGS = 4
GRID_WIDTH = LINES + 2 * LONGEST_RANGE  # the margin lets an offset from any hex stay inside the grid
LATTICES = 7  # the hexes of one lattice lie three apart, and no two share a neighbour


class Terrain(IntEnum):
    CLEAR = 0
    HINDERING = 1
    ELEVATED = 2
    SHALLOW_WATER = 3
    DEEP_WATER = 4
    BLOCKING = 5


class Spot(Record):
    neighbours: Annotated[Array[Int16], SIDES]
    nearby: Annotated[Array[Int16], NEARBY_HEXES]
    grid: Int16
    row: Int8
    column: Int8
    lattice: Int8
    east: Float32
    south: Float32


class Crossing(Record):
    """Grid offsets of the two hexes that a line runs between; the same twice where it crosses one."""

    left: Int16
    right: Int16


class Bearing(Record):
    """How one hex lies from another. The arcs have a bit for each facing that covers it."""

    distance: Int8
    direction: Int8  # the facing nearest to it
    arc: Int8
    wide_arc: Int8
    crossings: Int8
    line: Annotated[Array[Crossing], MOST_CROSSINGS]


_SPAN = 2 * MOST_RADIUS
BEARING_WIDTH = 2 * _SPAN + 1
BEARINGS = BEARING_WIDTH**2
SAME_HEX = _SPAN * BEARING_WIDTH + _SPAN


class Board(Record):
    size: Int16  # one more than its last hex
    spots: Annotated[Array[Spot], HEXES]
    keys: Annotated[Array[Int16], HEXES]  # two hexes' keys differ by the place of their bearing
    grid: Annotated[Array[Int16], GRID_WIDTH**2]
    bearings: Annotated[Array[Bearing], BEARINGS]


@rule
def beside(board: Board, place: int, direction: int) -> int:
    return board.spots[place].neighbours[direction]


@rule
def bearing_index(board: Board, start: int, end: int) -> int:
    return SAME_HEX + board.keys[end] - board.keys[start]


@rule
def bearing(board: Board, start: int, end: int) -> Bearing:
    return board.bearings[bearing_index(board, start, end)]


@rule
def distance(board: Board, start: int, end: int) -> int:
    return bearing(board, start, end).distance


@rule
def in_front(board: Board, place: int, facing: int, other: int) -> bool:
    """Whether `other` is one of the three hexes that touch the front arc."""
    way = bearing(board, place, other)
    return way.distance == 1 and (way.arc >> facing) & 1 == 1


@rule
def hex_at(board: Board, row: int, column: int) -> int:
    return board.grid[(row + LONGEST_RANGE) * GRID_WIDTH + column + LONGEST_RANGE]


def grid_offset(step: hexes.Place) -> int:
    return step[1] * GRID_WIDTH + step[0]


def bearing_number(step: hexes.Hex) -> int:
    return SAME_HEX + step.r * BEARING_WIDTH + step.q


def _bearing(step: hexes.Hex) -> Bearing:
    east, south = hexes.centre_of(step)
    angle = math.degrees(math.atan2(south, east))
    off = [round(abs((angle - 60 * facing + 180) % 360 - 180), 6) for facing in range(SIDES)]
    way = Bearing(distance=hexes.distance(hexes.ORIGIN, step), direction=off.index(min(off)))
    way.arc, way.wide_arc = (sum(1 << facing for facing in range(SIDES) if off[facing] <= half) for half in (60, 90))
    if way.distance <= LONGEST_RANGE:
        line = hexes.line(hexes.ORIGIN, step)
        pairs = [*((place, place) for place in line.crossed), *line.edges]
        way.crossings = len(pairs)
        fill(way.line, (Crossing(left=grid_offset(left), right=grid_offset(right)) for left, right in pairs))
    return way


@cache
def build_board(radius: int) -> Board:
    places = list(PLACES.values())[: len(hexes.within(radius))]
    board = Board(size=len(places) + 1)
    for number, ((q, r), around) in enumerate(zip(places, hexes.neighbour_table(places), strict=True), CENTRE):
        spot = board.spots[number]
        fill(spot.neighbours, (index + CENTRE for index in around))
        spot.row, spot.column, spot.lattice = r + MOST_RADIUS, q + MOST_RADIUS, (q + 3 * r) % LATTICES
        spot.grid = grid_offset((spot.column + LONGEST_RANGE, spot.row + LONGEST_RANGE))
        spot.east, spot.south = hexes.centre_of((q, r), 1 / math.sqrt(3))
        board.grid[spot.grid], board.keys[number] = number, r * BEARING_WIDTH + q
    ring = [grid_offset(step) for step in hexes.within(2) if hexes.distance(hexes.ORIGIN, step) == 2]
    for spot in list(board.spots)[CENTRE : board.size]:
        fill(spot.nearby, (board.grid[spot.grid + offset] for offset in ring))
    for step in hexes.within(_SPAN):
        board.bearings[bearing_number(step)] = _bearing(step)
    return board


def radius_for(players: int, settlements: int) -> int:
    """The smallest board for this many players on which every lattice has room for the settlements."""
    for radius in range(players + 2, MOST_RADIUS):
        lattices = [(q + 3 * r) % LATTICES for q, r in hexes.within(radius)]
        if min(map(lattices.count, range(LATTICES))) >= settlements:
            return radius
    return MOST_RADIUS
