"""The best attack that a unit has in this turn, and the best that a command card has."""

from typing import Annotated

from meeplegym.envs.games.battlelore.estimates.harm import best_harm, expected_harm
from meeplegym.envs.games.battlelore.rules import areas
from meeplegym.envs.games.battlelore.rules.areas import Area
from meeplegym.envs.games.battlelore.rules.movement import allowance, walk
from meeplegym.envs.games.battlelore.rules.orders import Groups, admit, group_of
from meeplegym.envs.games.battlelore.rules.targeting import attacks_left, can_attack, range_of
from meeplegym.envs.games.battlelore.rules.units import held_by, side_of
from meeplegym.envs.games.battlelore.state import ARMY_SIZE, Duty, Orders, State
from meeplegym.envs.games.battlelore.tables.board import ANY_DISTANCE
from meeplegym.envs.games.battlelore.tables.records import Command, Tables
from meeplegym.envs.kit import Array, Int8, Record, rule, scratch


class Ranking(Record):
    """Units of one army, the best opening first."""

    count: int
    slots: Annotated[Array[Int8], ARMY_SIZE]
    worths: Annotated[Array[float], ARMY_SIZE]


@rule
def _least_capped(tables: Tables, spots: Area, end: int) -> int:
    """One of these hexes from which terrain allows the most dice."""
    tiers, tier = tables.covers[tables.ground[end].terrain].tiers, 0
    while not areas.meet(spots, areas.stored(tiers[tier])):
        tier += 1
    return areas.take(areas.both(spots, areas.stored(tiers[tier])))[0]


@rule
def _improve(state: State, tables: Tables, slot: int, spots: Area, target: int, best: float) -> float:
    """The best harm so far, or that from one of some hexes which differ only in terrain and sight."""
    while not areas.is_empty(spots):
        spot = _least_capped(tables, spots, state.units[target].hex)
        harm = expected_harm(state, tables, slot, spot, target)
        if harm <= best or can_attack(state, tables, slot, spot, target):
            return max(best, harm)
        spots = areas.without(spots, areas.just(spot))
    return best


@rule
def _best_from(state: State, tables: Tables, slot: int, spots: Area, enemies: Area, reach: int, best: float) -> float:
    """The best harm so far, or that to one of the enemies from one of the hexes within reach of it."""
    for _ in range(areas.size(enemies)):
        end, enemies = areas.take(enemies)
        in_reach = areas.both(spots, areas.within(tables, end, reach))
        best = _improve(state, tables, slot, in_reach, state.occupants[end] - 1, best)
    return best


@rule
def opening(state: State, tables: Tables, slot: int, nearest: int) -> float:
    """The best attack of a unit whose nearest enemy is so far away, after a move if it still has one."""
    unit = state.units[slot]
    kind = tables.kinds[unit.kind]
    if (nearest > kind.move + kind.range and not unit.inspired) or attacks_left(state, tables, slot) == 0:
        return 0.0
    armed, steps = range_of(state, tables, slot), allowance(state, tables, slot)[1]
    best = best_harm(state, tables, slot, unit.hex) if nearest <= armed else 0.0
    if unit.duty > Duty.TO_MOVE or steps <= 0:
        return best
    spots = areas.without(walk(state, tables, slot, steps)[1], areas.just(unit.hex))
    near = areas.both(
        held_by(state, 1 - side_of(slot)), areas.within(tables, unit.hex, min(steps + armed, ANY_DISTANCE))
    )
    if armed > 1:
        best = _best_from(state, tables, slot, areas.without(spots, areas.around(near)), near, armed, best)
    return _best_from(state, tables, slot, spots, areas.both(near, areas.around(spots)), 1, best)


@rule
def rank(ranking: Ranking, slot: int, worth: float) -> None:
    place = ranking.count
    while place > 0 and ranking.worths[place - 1] < worth:
        ranking.slots[place], ranking.worths[place] = ranking.slots[place - 1], ranking.worths[place - 1]
        place -= 1
    ranking.slots[place], ranking.worths[place] = slot, worth
    ranking.count += 1


@rule
def best_openings(state: State, tables: Tables, command: Command, orders: Orders, ranking: Ranking) -> float:
    """Their sum over the best units that a card's orders can reach."""
    groups, total = scratch(Groups), 0.0
    for place in range(ranking.count):
        admitted = admit(groups, orders, group_of(state, tables, command, ranking.slots[place]))
        total += ranking.worths[place] * admitted
    return total
