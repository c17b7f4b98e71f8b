"""How near the enemy is to each hex, and what it could do there."""

from typing import Annotated

from meeplegym.envs.games.battlelore.estimates.harm import harm_of_roll
from meeplegym.envs.games.battlelore.rules import areas, targeting
from meeplegym.envs.games.battlelore.rules.areas import Area
from meeplegym.envs.games.battlelore.rules.units import distance, side_of
from meeplegym.envs.games.battlelore.state import ARMY_SIZE, HEXES, VACANT, HexSet, State
from meeplegym.envs.games.battlelore.tables.board import Distances
from meeplegym.envs.games.battlelore.tables.records import Tables, Weapon
from meeplegym.envs.kit import Array, Record, members, rule, scratch

NEXT_DOOR, FARTHER = 0.5, 0.3  # the weights of an enemy that is adjacent, and of one that must move or shoot


class Nearest(Record):
    """The distance from each hex to a side's nearest enemy."""

    gaps: Distances


class Dangers(Record):
    at: Annotated[Array[float], HEXES]


class _Menace(Record):
    enemy: int
    hexes: HexSet


class _Menaces(Record):
    each: Annotated[Array[_Menace], ARMY_SIZE]


@rule
def measure_gaps(state: State, tables: Tables, side: int, nearest: Nearest) -> None:
    """The processor does the whole board in less time than it takes to do a few hexes one by one."""
    for spot in range(len(nearest.gaps)):
        nearest.gaps[spot] = HEXES
    for enemy in members(state.sides[1 - side].alive):
        distances = tables.geometry.sites[state.units[enemy].hex].distances
        for spot in range(len(distances)):
            nearest.gaps[spot] = min(nearest.gaps[spot], distances[spot])


@rule
def threat(state: State, tables: Tables, enemy: int, slot: int, spot: int) -> float:
    """What an enemy's plain attack would do to a unit on a hex."""
    kind = tables.kinds[state.units[enemy].kind]
    dice = min(kind.dice, targeting.terrain_cap(tables, state.units[enemy].hex, spot))
    mounted = targeting.is_mounted(state, tables, slot)
    return harm_of_roll(state, tables, slot, dice, kind.plain_faces, mounted & (kind.weapon == Weapon.SHORT_SWORD))


@rule
def add_dangers(state: State, tables: Tables, mover: int, spots: Area, dangers: Dangers) -> None:
    """The threats of the enemies that are near enough, whatever stands in their way.

    They are to the unit on each of these hexes, or to a friendly mover where there is none.
    """
    menaces, found, pairs = scratch(_Menaces).each, 0, 0
    for enemy in members(state.sides[1 - side_of(mover)].alive):
        unit = state.units[enemy]
        menaced = areas.both(spots, areas.within(tables, unit.hex, tables.kinds[unit.kind].menace))
        menaces[found].enemy = enemy
        areas.store(menaces[found].hexes, menaced)
        found, pairs = found + (not areas.is_empty(menaced)), pairs + areas.size(menaced)
    index = 0
    for _ in range(pairs):  # a loop for each enemy would end where the processor cannot predict
        enemy, (spot, menaced) = menaces[index].enemy, areas.take(areas.stored(menaces[index].hexes))
        areas.store(menaces[index].hexes, menaced)
        index += areas.is_empty(menaced)
        slot = mover if state.occupants[spot] == VACANT else state.occupants[spot] - 1
        weight = NEXT_DOOR if distance(tables, state.units[enemy].hex, spot) == 1 else FARTHER
        dangers.at[spot] += threat(state, tables, enemy, slot, spot) * weight
