"""What lies beyond each side of a hero's field: the directions that a list of numbered fields does not give."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.homm3.adventure import travel
from meeplegym.envs.games.homm3.adventure.agenda import are_rivals, level_of
from meeplegym.envs.games.homm3.adventure.state import MOST_FIELDS, SIDES, Field, Location, State
from meeplegym.envs.games.homm3.adventure.tables import Tables
from meeplegym.envs.kit import Array, Float32, Int8, Record, lowest_bit, rule, scratch

_NOTHING = -1


class Sight(IntEnum):
    HIDDEN_TILE = 0
    VISIT = auto()  # these two need no fight
    FLAG = auto()
    EQUAL_GUARDS = auto()  # of the hero's own level
    HIGHER_GUARDS = auto()
    BANK = auto()
    LANDMARK = auto()  # an Obelisk or the Enemy Town, still without the hero's cube
    RIVAL = auto()


class Lookout(Record):
    """For each sight, 1 over the steps to the nearest one whose shortest way starts across this side."""

    nearness: Annotated[Array[Float32], Sight]
    bank_cost: Float32  # of an army for that nearest bank, in gold


class _Walk(Record):
    queue: Annotated[Array[Int8], MOST_FIELDS]
    steps: Annotated[Array[Int8], MOST_FIELDS]
    sides: Annotated[Array[Int8], MOST_FIELDS]  # as bits: those by which a shortest way leaves the hero
    count: int


class Lookouts(Record):
    across: Annotated[Array[Lookout], SIDES]


@rule
def _sight(field: Field, tables: Tables, seat: int, level: int) -> int:
    if field.location == Location.UNKNOWN:
        return Sight.HIDDEN_TILE
    if field.guard > level:
        return Sight.HIGHER_GUARDS
    if field.guard < level and travel.is_quiet(field, tables, seat):
        return _NOTHING
    if field.location in (Location.OBELISK, Location.ENEMY_TOWN):
        return Sight.LANDMARK
    if field.guard == level:
        return Sight.EQUAL_GUARDS
    if field.location < Location.STABLES:
        return Sight.FLAG
    return Sight.BANK if field.location == Location.BANK else Sight.VISIT


@rule
def _spread(state: State, tables: Tables, walk: _Walk, start: int) -> None:
    steps = walk.steps[start] + 1
    for side, end in enumerate(tables.map.neighbours[start]):
        if end < 0 or end == walk.queue[0] or 0 < walk.steps[end] < steps:
            continue
        hidden = state.fields[end].location == Location.UNKNOWN and not state.fields[start].sealed
        if hidden or travel.is_open(state, tables, start, end):
            if walk.steps[end] == 0:
                walk.steps[end], walk.queue[walk.count] = steps, end
                walk.count += 1
            walk.sides[end] |= walk.sides[start] if steps > 1 else 1 << side


@rule
def look_out(state: State, tables: Tables, seat: int, lookouts: Lookouts) -> None:
    """A breadth-first walk that goes no farther through a hidden tile, a bank or guards above the hero's level."""
    walk, level = scratch(_Walk), level_of(state.players[seat])
    rival = state.players[1 - seat].field if are_rivals(tables) else -1
    walk.queue[0], walk.count = state.players[seat].field, 1
    _spread(state, tables, walk, walk.queue[0])
    index = 1
    while index < walk.count:
        number = walk.queue[index]
        field = state.fields[number]
        sight = Sight.RIVAL if number == rival else _sight(field, tables, seat, level)
        sides = walk.sides[number] if sight != _NOTHING else 0
        while sides != 0:
            lookout = lookouts.across[lowest_bit(sides)]
            if lookout.nearness[sight] == 0:
                lookout.nearness[sight] = 1 / walk.steps[number]
                if sight == Sight.BANK:
                    lookout.bank_cost = min(tables.banks.banks[field.bank - 1].budget / 128, 1.0)
            sides &= sides - 1
        if sight not in (Sight.HIDDEN_TILE, Sight.HIGHER_GUARDS, Sight.BANK):
            _spread(state, tables, walk, number)
        index += 1
