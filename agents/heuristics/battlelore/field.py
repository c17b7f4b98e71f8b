"""How the LoreBattle heuristic judges places and attacks. Every value is in banners."""

from typing import Annotated

from meeplegym.agents.heuristics.battlelore.sections import Pulls, pull_of, weigh_zones
from meeplegym.envs.games.battlelore.estimates.danger import threat
from meeplegym.envs.games.battlelore.estimates.harm import expected_harm
from meeplegym.envs.games.battlelore.rules import areas, units
from meeplegym.envs.games.battlelore.rules.areas import Area
from meeplegym.envs.games.battlelore.rules.movement import explore
from meeplegym.envs.games.battlelore.rules.orders import Groups, admit, group_of, sort_ordered
from meeplegym.envs.games.battlelore.rules.targeting import attacks_left, targets_from
from meeplegym.envs.games.battlelore.state import SLOTS, Duty, Effect, Orders, State
from meeplegym.envs.games.battlelore.tables.board import OFF_BOARD
from meeplegym.envs.games.battlelore.tables.records import Command, Tables
from meeplegym.envs.kit import Array, Record, lowest_bit, members, rule, scratch

DRIVING_BACK = 0.03  # an attack's flags and lore
CORNERED = 1.4  # flags kill too
BATTLE_BACK_ODDS = 0.7
DANGER_NEXT_DOOR, DANGER_FARTHER = 0.35, 0.22  # roughly how likely an enemy in reach is to be ordered against it
CLOSING_IN = 0.025  # for each hex
SUPPORTED = 0.04
OBJECTIVE = 0.5
SLOW_GUN = 0.06
AN_ORDER = 0.005


class Gains(Record):
    """What an order is worth to each unit."""

    of: Annotated[Array[float], SLOTS]


@rule
def attack_value(state: State, tables: Tables, slot: int, spot: int, target: int) -> float:
    harm, bold = expected_harm(state, tables, slot, spot, target), units.boldness(state, tables, target) > 0
    if not bold and not units.can_fall_back(state, tables, target):
        harm *= CORNERED
    if (
        bold
        and units.distance(tables, spot, state.units[target].hex) == 1
        and not units.bonus(state, slot, Effect.UNANSWERED)
    ):
        harm -= BATTLE_BACK_ODDS * max(1 - harm, 0.0) * threat(state, tables, target, slot, spot)
    return harm + DRIVING_BACK


@rule
def best_attack(state: State, tables: Tables, slot: int, spot: int) -> float:
    best = 0.0
    for target in members(targets_from(state, tables, slot, spot)):
        best = max(best, attack_value(state, tables, slot, spot, target))
    return best * attacks_left(state, tables, slot)


@rule
def standing(state: State, tables: Tables, slot: int, spot: int) -> float:
    """How good a hex is to wait on: safe, supported, and near enough to the enemy."""
    kind = tables.kinds[state.units[slot].kind]
    nearest, danger, worst = OFF_BOARD, 0.0, 0.0
    for enemy in members(state.sides[1 - units.side_of(slot)].alive):
        unit = state.units[enemy]
        gap, armed = units.distance(tables, spot, unit.hex), tables.kinds[unit.kind]
        nearest = min(nearest, gap)
        if gap <= armed.menace:
            risk = threat(state, tables, enemy, slot, spot) * (DANGER_NEXT_DOOR if gap == 1 else DANGER_FARTHER)
            danger, worst = danger + risk, max(worst, risk)
    vigour = state.units[slot].figures / kind.figures
    value = -(danger + worst) / 2 - CLOSING_IN * vigour * max(nearest - max(kind.range - 1, 1), 0)
    if units.friends_around(state, tables, slot, spot) >= units.SUPPORT or tables.ground[spot].bold:
        value += SUPPORTED
    for index in range(tables.objective_count):
        gap = units.distance(tables, spot, tables.objectives[index])
        value += OBJECTIVE if gap == 0 else -CLOSING_IN / 4 * gap
    return value


@rule
def place_value(state: State, tables: Tables, slot: int, fighting: Area, spot: int) -> float:
    unit, value = state.units[slot], standing(state, tables, slot, spot)
    if spot != unit.hex and tables.kinds[unit.kind].sets_up and not units.bonus(state, slot, Effect.MOBILE):
        value -= SLOW_GUN if best_attack(state, tables, slot, unit.hex) > 0 else 0.0
    return value + (best_attack(state, tables, slot, spot) if areas.holds(fighting, spot) else 0.0)


@rule
def order_gain(state: State, tables: Tables, slot: int, stake: float) -> float:
    """What a unit gains by its best move and attack, over standing idle."""
    reached, fighting = explore(state, tables, slot)
    pulls, here = scratch(Pulls), state.units[slot].hex
    weigh_zones(state, tables, slot, stake, pulls)
    best = idle = standing(state, tables, slot, here) + pull_of(state, tables, pulls, here)
    for _ in range(areas.size(reached)):
        spot, reached = areas.take(reached)
        best = max(best, place_value(state, tables, slot, fighting, spot) + pull_of(state, tables, pulls, spot))
    return best - idle + AN_ORDER


@rule
def weigh_orders(state: State, tables: Tables, commanded: bool, stake: float, gains: Gains) -> None:
    """With `commanded`, each idle unit is weighed with the bonuses and limits of the command card in play."""
    for slot in members(state.sides[state.active].alive):
        unit = state.units[slot]
        duty = unit.duty
        unit.duty = Duty.TO_MOVE if commanded else duty
        gains.of[slot] = order_gain(state, tables, slot, stake)
        unit.duty = duty


@rule
def _best_of(gains: Gains, slots: int) -> int:
    best = lowest_bit(slots)
    for slot in members(slots):
        best = slot if gains.of[slot] > gains.of[best] else best
    return best


@rule
def best_orders(state: State, tables: Tables, command: Command, orders: Orders, gains: Gains) -> float:
    """The worth of the orders given so far, and of the best units that the card can still order."""
    groups, total, untried = scratch(Groups), 0.0, state.sides[state.active].alive
    sort_ordered(state, tables, groups)
    while untried != 0:
        best = _best_of(gains, untried)
        untried ^= 1 << best
        if state.units[best].duty != Duty.IDLE or admit(groups, orders, group_of(state, tables, command, best)):
            total += gains.of[best]
    return total
