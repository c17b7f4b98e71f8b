"""The best attack that a unit has in this turn, and the best that a command card has."""

from typing import Annotated

from meeplegym.envs.games.battlelore.estimates.harm import arms_of, best_harm, harm_with
from meeplegym.envs.games.battlelore.rules import areas
from meeplegym.envs.games.battlelore.rules.areas import Area
from meeplegym.envs.games.battlelore.rules.movement import allowance, walk
from meeplegym.envs.games.battlelore.rules.orders import Groups, admit, group_of
from meeplegym.envs.games.battlelore.rules.targeting import attacks_left, can_aim, may_attack, range_of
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
def _best_shot(state: State, tables: Tables, slot: int, spots: Area, enemies: Area, best: float) -> float:
    """The best harm so far, or that of a shot at one of the enemies after a move to a hex that is next to none."""
    arms, armed = arms_of(state, tables, slot, True, False), range_of(state, tables, slot)
    for _ in range(areas.size(enemies)):
        end, enemies = areas.take(enemies)
        untried = areas.both(spots, areas.within(tables, end, armed))
        while not areas.is_empty(untried):
            spot = _least_capped(tables, untried, end)
            harm = harm_with(state, tables, arms, spot, state.occupants[end] - 1)
            if harm <= best or can_aim(state, tables, slot, spot, end):
                best = max(best, harm)
                break
            untried = areas.without(untried, areas.just(spot))
    return best


@rule
def _best_melee(state: State, tables: Tables, slot: int, spots: Area, enemies: Area, best: float) -> float:
    """The best harm so far, or that of a melee with one of the enemies after a move to one of the hexes."""
    arms, met = arms_of(state, tables, slot, True, True), areas.both(enemies, areas.around(spots))
    for _ in range(areas.size(met)):
        end, met = areas.take(met)
        spot = _least_capped(tables, areas.both(spots, areas.within(tables, end, 1)), end)
        best = max(best, harm_with(state, tables, arms, spot, state.occupants[end] - 1))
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
    if armed > 1 and may_attack(state, tables, slot, False):
        best = _best_shot(state, tables, slot, areas.without(spots, areas.around(near)), near, best)
    return _best_melee(state, tables, slot, spots, near, best) if may_attack(state, tables, slot, True) else best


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
