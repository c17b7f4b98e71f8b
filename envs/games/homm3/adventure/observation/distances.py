"""What lies beyond each side of a hero's field: the directions that a list of numbered fields does not give."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.homm3.adventure.rules import movement
from meeplegym.envs.games.homm3.adventure.rules.players import are_rivals, level_of
from meeplegym.envs.games.homm3.adventure.state.records import Field, State
from meeplegym.envs.games.homm3.adventure.state.terms import MOST_FIELDS, SIDES, Location
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.kit import Array, Float32, Int8, Record, members, rule, scratch

_NOTHING = -1


class Place(IntEnum):
    HIDDEN_TILE = 0
    VISIT = auto()  # these two need no fight
    FLAG = auto()
    EQUAL_GUARDS = auto()  # of the hero's own level
    HIGHER_GUARDS = auto()
    BANK = auto()
    LANDMARK = auto()  # an Obelisk or the Enemy Town, still without the hero's cube
    RIVAL = auto()


class Nearest(Record):
    """For each kind of place, 1 over the steps to the nearest one whose shortest way starts across this side."""

    nearness: Annotated[Array[Float32], Place]
    bank_cost: Float32  # of an army for that nearest bank, in gold


class _Walk(Record):
    queue: Annotated[Array[Int8], MOST_FIELDS]
    steps: Annotated[Array[Int8], MOST_FIELDS]
    sides: Annotated[Array[Int8], MOST_FIELDS]  # as bits: those by which a shortest way leaves the hero
    count: int


class NearestBySide(Record):
    across: Annotated[Array[Nearest], SIDES]


@rule
def _kind_of(field: Field, tables: Tables, seat: int, level: int) -> int:
    if field.location == Location.UNKNOWN:
        return Place.HIDDEN_TILE
    if field.guard > level:
        return Place.HIGHER_GUARDS
    if field.guard < level and movement.is_quiet(field, tables, seat):
        return _NOTHING
    if field.location in (Location.OBELISK, Location.ENEMY_TOWN):
        return Place.LANDMARK
    if field.guard == level:
        return Place.EQUAL_GUARDS
    if field.location < Location.STABLES:
        return Place.FLAG
    return Place.BANK if field.location == Location.BANK else Place.VISIT


@rule
def _spread(state: State, tables: Tables, walk: _Walk, start: int) -> None:
    steps = walk.steps[start] + 1
    for side, end in enumerate(tables.map.neighbours[start]):
        if end < 0 or end == walk.queue[0] or 0 < walk.steps[end] < steps:
            continue
        hidden = state.fields[end].location == Location.UNKNOWN and not state.fields[start].sealed
        if hidden or movement.is_open(state, tables, start, end):
            if walk.steps[end] == 0:
                walk.steps[end], walk.queue[walk.count] = steps, end
                walk.count += 1
            walk.sides[end] |= walk.sides[start] if steps > 1 else 1 << side


@rule
def find_nearest(state: State, tables: Tables, seat: int, found: NearestBySide) -> None:
    """A breadth-first walk that goes no farther through a hidden tile, a bank or guards above the hero's level."""
    walk, level = scratch(_Walk), level_of(state.players[seat])
    rival = state.players[1 - seat].field if are_rivals(tables) else -1
    walk.queue[0], walk.count = state.players[seat].field, 1
    _spread(state, tables, walk, walk.queue[0])
    index = 1
    while index < walk.count:
        number = walk.queue[index]
        field = state.fields[number]
        place = Place.RIVAL if number == rival else _kind_of(field, tables, seat, level)
        for side in members(walk.sides[number] if place != _NOTHING else 0):
            nearest = found.across[side]
            if nearest.nearness[place] == 0:
                nearest.nearness[place] = 1 / walk.steps[number]
                if place == Place.BANK:
                    nearest.bank_cost = min(tables.banks.banks[field.bank - 1].budget / 128, 1.0)
        if place not in (Place.HIDDEN_TILE, Place.HIGHER_GUARDS, Place.BANK):
            _spread(state, tables, walk, number)
        index += 1
