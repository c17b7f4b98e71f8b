"""How near the enemy is to each hex, and what it could do there."""

from typing import Annotated

from meeplegym.envs.games.battlelore.estimates.harm import harm_of_roll
from meeplegym.envs.games.battlelore.rules import areas, targeting
from meeplegym.envs.games.battlelore.rules.areas import Area
from meeplegym.envs.games.battlelore.rules.units import distance, side_of
from meeplegym.envs.games.battlelore.state import HEXES, VACANT, Branch, State
from meeplegym.envs.games.battlelore.tables.board import Distances
from meeplegym.envs.games.battlelore.tables.records import Tables, Weapon
from meeplegym.envs.kit import Array, Record, members, rule

NEXT_DOOR, FARTHER = 0.5, 0.3  # the weights of an enemy that is adjacent, and of one that must move or shoot


class Nearest(Record):
    """The distance from each hex to a side's nearest enemy."""

    gaps: Distances


class Dangers(Record):
    at: Annotated[Array[float], HEXES]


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
    mounted = tables.kinds[state.units[slot].kind].branch == Branch.CAVALRY
    return harm_of_roll(state, tables, slot, dice, kind.plain_faces, mounted & (kind.weapon == Weapon.SHORT_SWORD))


@rule
def add_dangers(state: State, tables: Tables, mover: int, spots: Area, dangers: Dangers) -> None:
    """The threats of the enemies that are near enough, whatever stands in their way.

    They are to the unit on each of these hexes, or to a friendly mover where there is none.
    """
    for enemy in members(state.sides[1 - side_of(mover)].alive):
        unit = state.units[enemy]
        menaced = areas.both(spots, areas.within(tables, unit.hex, tables.kinds[unit.kind].menace))
        for _ in range(areas.size(menaced)):
            spot, menaced = areas.take(menaced)
            slot = mover if state.occupants[spot] == VACANT else state.occupants[spot] - 1
            weight = NEXT_DOOR if distance(tables, unit.hex, spot) == 1 else FARTHER
            dangers.at[spot] += threat(state, tables, enemy, slot, spot) * weight
