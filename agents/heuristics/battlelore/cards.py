"""How the LoreBattle heuristic judges tactical cards: by trying each on a copy of the state. Values are in banners."""

from meeplegym.agents.heuristics.battlelore.field import (
    BATTLE_BACK_ODDS,
    Gains,
    best_attack,
    best_orders,
    order_gain,
    weigh_orders,
)
from meeplegym.envs.games.battlelore.orders import orderable
from meeplegym.envs.games.battlelore.scoring import BARRAGE_FACES, harm_of_hits
from meeplegym.envs.games.battlelore.state import Duty, Effect, Phase, State
from meeplegym.envs.games.battlelore.tables import KILL_WORTH, Tables, Tactic
from meeplegym.envs.games.battlelore.tactics import put_in_force
from meeplegym.envs.games.battlelore.targeting import expected_harm, harm_of_roll
from meeplegym.envs.games.battlelore.timing import candidates, effects_of, price_of, suits
from meeplegym.envs.games.battlelore.units import boldness, bonus, can_fall_back, nearest_enemy, slots_of
from meeplegym.envs.kit import copy_into, lowest_bit, rule, scratch

LORE_WORTH = 0.03
PLENTY = 12  # lore, at which one more is worth half as much
CARD_WORTH = 0.06  # of keeping a card for a better moment
A_FLAG = 0.04
RALLY_ODDS = 0.7  # that the figures come to matter
A_DELAY = 0.04
AN_ENEMY_ORDER = 0.12
NEAR = 3


@rule
def lore_worth(state: State, side: int) -> float:
    return LORE_WORTH * PLENTY / (PLENTY + state.sides[side].lore)


@rule
def pick_value(state: State, tables: Tables, tactic: Tactic, slot: int) -> float:
    """Of a barrage on a unit, or of rallying it."""
    unit, effects = state.units[slot], effects_of(state.sides[state.active], tactic)
    if effects[Effect.BARRAGE] > 0:
        return harm_of_roll(state, tables, slot, effects[Effect.BARRAGE], BARRAGE_FACES, False)
    full = tables.kinds[unit.kind].figures
    regained = min(effects[Effect.RALLY], full - unit.figures) + (KILL_WORTH / 2 if unit.figures == 1 else 0.0)
    return RALLY_ODDS * regained / (full + KILL_WORTH)


@rule
def _before_the_command(state: State, tables: Tables, tactic: Tactic) -> float:
    side, effects = state.active, effects_of(state.sides[state.active], tactic)
    taken = min(effects[Effect.TAKE_LORE], state.sides[1 - side].lore)
    if effects[Effect.GAIN_LORE] + effects[Effect.TAKE_LORE] > 0:
        return (effects[Effect.GAIN_LORE] + taken) * lore_worth(state, side) + taken * lore_worth(state, 1 - side)
    units, best = candidates(state, tables, tactic), 0.0
    while units != 0:
        best = max(best, pick_value(state, tables, tactic, lowest_bit(units)))
        units &= units - 1
    return best


@rule
def _orders_value(state: State, tables: Tables) -> float:
    """The worth of the command card's orders, and of those that a tactical card in force adds. It marks those units."""
    gains, extra = scratch(Gains), state.sides[state.active].in_force[Effect.ORDERS]
    weigh_orders(state, tables, True, gains)
    command, orders = tables.commands[state.command], state.turn.orders
    total = best_orders(state, tables, command, orders, gains)
    for _ in range(extra):
        best = -1
        for slot in slots_of(state, state.active):
            unit = state.units[slot]
            if unit.inspired and unit.duty == Duty.IDLE:
                unit.duty, unit.detached = Duty.TO_MOVE, True
                value = best_orders(state, tables, command, orders, gains)
                unit.duty, unit.detached = Duty.IDLE, False
                if value > total:
                    best, total = slot, value
        if best >= 0:
            state.units[best].duty, state.units[best].detached = Duty.TO_MOVE, True
    return total


@rule
def _defence_value(state: State, tables: Tables) -> float:
    """What the attacked side can expect from the attack under way."""
    strike = state.strike
    attacker, target, effects = strike.attacker, strike.target, state.sides[1 - state.active].in_force
    bold, reply = boldness(state, tables, target), 0.0
    if strike.melee:
        reply = expected_harm(state, tables, target, strike.hex, attacker)
    if state.phase == Phase.ANSWER_ATTACK or effects[Effect.REROLL] > 0:
        harm, holds = expected_harm(state, tables, attacker, state.units[attacker].hex, target), BATTLE_BACK_ODDS
    else:
        flags, hits = max(strike.flags - bold, 0), strike.hits - bonus(state, target, Effect.ARMOUR)
        cornered = not can_fall_back(state, tables, target)
        harm = harm_of_hits(state, tables, target, max(hits, 0) + (flags if cornered else 0)) + A_FLAG * flags
        holds = 1.0 if flags == 0 and hits < state.units[target].figures else 0.0
    if effects[Effect.EVADE] > 0:
        return -A_FLAG
    if effects[Effect.FIRST_STRIKE] > 0:
        return reply - harm * BATTLE_BACK_ODDS * (1 - reply)
    return (holds * reply if bold > 0 else 0.0) - harm


@rule
def _disruption(state: State, tables: Tables) -> float:
    """What the card in force takes from the enemy's orders, by the units that are near enough to strike."""
    effects, units, near = state.sides[1 - state.active].in_force, orderable(state, tables), 0
    while units != 0:
        near += nearest_enemy(state, tables, state.active, state.units[lowest_bit(units)].hex) <= NEAR
        units &= units - 1
    quotas = state.turn.orders.quotas
    near = min(near, quotas[0] + quotas[1] + quotas[2] + state.turn.orders.free)
    lost = max(near - effects[Effect.ORDER_CAP], 0) if effects[Effect.ORDER_CAP] > 0 else 0
    return AN_ENEMY_ORDER * lost + A_DELAY * near * effects[Effect.DELAY]


@rule
def _prospects(state: State, tables: Tables) -> float:
    """The mover's, as far as a card of this moment can change them."""
    slot = state.turn.unit
    if state.phase == Phase.ORDER:
        return _orders_value(state, tables)
    if state.phase == Phase.MOVE:
        return order_gain(state, tables, slot)
    if state.phase == Phase.ATTACK:
        return best_attack(state, tables, slot, state.units[slot].hex)
    return _disruption(state, tables) if state.phase == Phase.ANSWER_COMMAND else _defence_value(state, tables)


@rule
def card_value(state: State, tables: Tables, side: int, card: int, thrift: float) -> float:
    """What playing a card now gains, less the lore and the card that it costs."""
    tactic = tables.tactics[card]
    cost = thrift * (price_of(tables, state.sides[side], tactic) * lore_worth(state, side) + CARD_WORTH)
    if state.phase == Phase.COMMAND:
        return _before_the_command(state, tables, tactic) - cost
    if state.phase == Phase.ANSWER_TACTIC:
        # The enemy thought its card worth at least what it paid.
        return 2 * LORE_WORTH * tables.tactics[state.turn.tactic].cost + CARD_WORTH - cost
    trial = scratch(State)
    copy_into(trial, state)
    put_in_force(trial, tables, side, tactic)
    return _prospects(trial, tables) - _prospects(state, tables) - cost


@rule
def keeping_value(state: State, tables: Tables, side: int, card: int) -> float:
    """A card is worth holding for its level and the units that can use it, and less for a surcharge."""
    tactic, users = tables.tactics[card], 0
    for slot in slots_of(state, side):
        users += suits(state, tables, tactic, slot)
    owner = state.sides[side]
    return owner.council[tactic.leader] + min(users, NEAR) - price_of(tables, owner, tactic) / 2 if users else -10.0
