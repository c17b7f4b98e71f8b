"""What lies beyond each side of a hero's field: the directions that a list of numbered fields does not give."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.homm3.adventure.rules import endings, movement
from meeplegym.envs.games.homm3.adventure.rules.players import are_rivals, level_of
from meeplegym.envs.games.homm3.adventure.state.records import Field, State
from meeplegym.envs.games.homm3.adventure.state.terms import MOST_FIELDS, SPOTS, Location
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.kit import Array, Float32, Int8, Record, holds, members, rule, scratch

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
    queue: Annotated[Array[Int8], MOST_FIELDS + 1]
    steps: Annotated[Array[Int8], MOST_FIELDS]  # plus one; 0 for a field not reached yet
    sides: Annotated[Array[Int8], MOST_FIELDS]  # as bits: those by which a shortest way leaves the hero
    sides_with: Annotated[Array[Int8], Place]  # those for which the nearest place of each kind is known
    count: int
    shut: int  # the locations that cannot be entered, as bits


class Neighbour(Record):
    location: Float32
    hidden: Float32
    quiet: Float32
    guard: Float32  # less your level, plus a half
    bank: Float32  # the gold that an army for it costs
    flaggable: Float32
    occupied: Float32
    beyond: Nearest  # while you are choosing a step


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
    """As `movement.is_open`, but into hidden tiles too. It has no branch, since none could be predicted."""
    steps, sealed, centre = walk.steps[start] + 1, state.fields[start].sealed, start - start % SPOTS
    count, sides = walk.count, walk.sides[start]
    for side, neighbour in enumerate(tables.map.neighbours[start]):
        end = neighbour if neighbour >= 0 else start
        field, known = state.fields[end], walk.steps[end]
        same_tile = (end >= centre) & (end < centre + SPOTS)
        is_open = (same_tile | (not sealed | field.sealed)) & (not holds(walk.shut, field.location))
        is_new = is_open & (known == 0)
        walk.queue[count] = end
        count += is_new
        walk.steps[end] = known + steps * is_new
        walk.sides[end] |= (sides if steps > 2 else 1 << side) * (is_new | (is_open & (known == steps)))
    walk.count = count


@rule
def find_nearest(state: State, tables: Tables, seat: int, across: Array[Neighbour]) -> None:
    """A breadth-first walk that goes no farther through a hidden tile, a bank or guards above the hero's level."""
    walk, level, here = scratch(_Walk), level_of(state.players[seat]), state.players[seat].field
    rival = state.players[1 - seat].field if are_rivals(tables) else -1
    walk.shut = 1 << Location.BLOCKED | (not endings.town_is_open(state, tables)) << Location.ENEMY_TOWN
    walk.steps[here] = 1
    _spread(state, tables, walk, here)
    index = 0
    while index < walk.count:
        number = walk.queue[index]
        field = state.fields[number]
        place = Place.RIVAL if number == rival else _kind_of(field, tables, seat, level)
        if place != _NOTHING:
            for side in members(walk.sides[number] & ~walk.sides_with[place]):
                across[side].beyond.nearness[place] = 1 / (walk.steps[number] - 1)
                if place == Place.BANK:
                    across[side].beyond.bank_cost = min(tables.banks.banks[field.bank - 1].budget / 128, 1.0)
            walk.sides_with[place] |= walk.sides[number]
        if place not in (Place.HIDDEN_TILE, Place.HIGHER_GUARDS, Place.BANK):
            _spread(state, tables, walk, number)
        index += 1
