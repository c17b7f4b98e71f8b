"""The square grid that a map lies on. An area is a set of tiles, one bit each; row 0 is the northern edge."""

from enum import IntEnum, auto

from meeplegym.envs.kit import holds, members, only, rule

SIDE = 5
TILES = SIDE * SIDE
FARTHEST = 2 * (SIDE - 1)
TILE_NAMES = tuple(f"r{tile // SIDE}c{tile % SIDE}" for tile in range(TILES))
EVERYWHERE = (1 << TILES) - 1
_WEST_EDGE = sum(1 << row * SIDE for row in range(SIDE))
_EAST_EDGE = _WEST_EDGE << SIDE - 1


class Direction(IntEnum):
    NORTH = 0
    EAST = auto()
    SOUTH = auto()
    WEST = auto()


def tile_names(area: int) -> list[str]:
    return [TILE_NAMES[tile] for tile in members(area)]


@rule
def distance(one: int, other: int) -> int:
    """Range is counted along rows and columns, over Pits and gaps alike."""
    return abs(one // SIDE - other // SIDE) + abs(one % SIDE - other % SIDE)


@rule
def shifted(area: int, direction: int) -> int:
    if direction == Direction.NORTH:
        return area >> SIDE
    if direction == Direction.SOUTH:
        return area << SIDE & EVERYWHERE
    return (area & ~_EAST_EDGE) << 1 if direction == Direction.EAST else (area & ~_WEST_EDGE) >> 1


@rule
def around(area: int) -> int:
    return (area >> SIDE | area << SIDE | (area & ~_EAST_EDGE) << 1 | (area & ~_WEST_EDGE) >> 1) & EVERYWHERE


def beyond(tile: int, direction: int) -> int:
    """The straight line from a tile to the grid's edge, without that tile."""
    line, front = 0, shifted(only(tile), direction)
    while front != 0:
        line |= front
        front = shifted(front, direction)
    return line


@rule
def one_step(area: int, land: int, unexplored: int) -> int:
    """Where a step leads: never off the land, and never from one unexplored tile to another."""
    return (around(area & ~unexplored) | around(area) & ~unexplored) & land


@rule
def first_steps(tile: int, goals: int, land: int, unexplored: int) -> int:
    """The steps that begin a shortest way to the nearest goals. Empty on a goal, or when there is no way."""
    reached = front = goals & land
    steps = one_step(only(tile), land, unexplored)
    while front != 0 and not holds(reached, tile):
        if front & steps != 0:
            return front & steps
        front = one_step(front, land, unexplored) & ~reached
        reached |= front
    return 0


@rule
def is_connected(land: int) -> bool:
    reached = front = land & -land
    while front != 0:
        front = around(front) & land & ~reached
        reached |= front
    return reached == land
