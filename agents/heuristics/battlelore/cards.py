"""How the LoreBattle heuristic judges tactical cards: by trying each on a copy of the state. Values are in banners."""

from meeplegym.agents.heuristics.battlelore import field
from meeplegym.envs.games.battlelore.estimates.harm import barrage_harm, expected_harm, harm_of_hits
from meeplegym.envs.games.battlelore.rules.orders import orderable
from meeplegym.envs.games.battlelore.rules.tactics import put_in_force
from meeplegym.envs.games.battlelore.rules.timing import candidates, effects_of, price_of, suits
from meeplegym.envs.games.battlelore.rules.units import boldness, bonus, can_fall_back, nearest_enemy
from meeplegym.envs.games.battlelore.state import Duty, Effect, Phase, State
from meeplegym.envs.games.battlelore.tables.records import KILL_WORTH, Tables, Tactic
from meeplegym.envs.kit import copy_into, members, rule, scratch

LORE_WORTH = 0.03
PLENTY = 12  # lore, at which one more is worth half as much
CARD_WORTH = 0.06  # of keeping a card for a better moment
A_FLAG = 0.04
RALLY_ODDS = 0.7  # that the figures come to matter
A_DELAY = 0.04
AN_ENEMY_ORDER = 0.12
NEAR = 3
USELESS = -100.0


@rule
def lore_worth(state: State, side: int) -> float:
    return LORE_WORTH * PLENTY / (PLENTY + state.sides[side].lore)


@rule
def pick_value(state: State, tables: Tables, tactic: Tactic, slot: int) -> float:
    """Of a barrage on a unit, or of rallying it."""
    unit, effects = state.units[slot], effects_of(state.sides[state.active], tactic)
    if effects[Effect.BARRAGE] > 0:
        return barrage_harm(state, tables, slot, effects[Effect.BARRAGE])
    full = tables.kinds[unit.kind].figures
    regained = min(effects[Effect.RALLY], full - unit.figures) + (KILL_WORTH / 2 if unit.figures == 1 else 0.0)
    return RALLY_ODDS * regained / (full + KILL_WORTH)


@rule
def _before_the_command(state: State, tables: Tables, tactic: Tactic) -> float:
    side, effects = state.active, effects_of(state.sides[state.active], tactic)
    taken = min(effects[Effect.TAKE_LORE], state.sides[1 - side].lore)
    if effects[Effect.GAIN_LORE] + effects[Effect.TAKE_LORE] > 0:
        return (effects[Effect.GAIN_LORE] + taken) * lore_worth(state, side) + taken * lore_worth(state, 1 - side)
    best = 0.0
    for slot in members(candidates(state, tables, tactic)):
        best = max(best, pick_value(state, tables, tactic, slot))
    return best


@rule
def _orders_value(state: State, tables: Tables, stake: float) -> float:
    """The worth of the command card's orders, and of those that a tactical card in force adds. It marks those units."""
    gains, extra = scratch(field.Gains), state.sides[state.active].in_force[Effect.ORDERS]
    field.weigh_orders(state, tables, True, stake, gains)
    command, orders = tables.commands[state.command], state.turn.orders
    total = field.best_orders(state, tables, command, orders, gains)
    for _ in range(extra):
        best = -1
        for slot in members(state.sides[state.active].alive):
            unit = state.units[slot]
            if unit.inspired and unit.duty == Duty.IDLE:
                unit.duty, unit.detached = Duty.TO_MOVE, True
                value = field.best_orders(state, tables, command, orders, gains)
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
        harm, holds = expected_harm(state, tables, attacker, state.units[attacker].hex, target), field.BATTLE_BACK_ODDS
    else:
        flags, hits = max(strike.flags - bold, 0), strike.hits - bonus(state, target, Effect.ARMOUR)
        cornered = not can_fall_back(state, tables, target)
        harm = harm_of_hits(state, tables, target, max(hits, 0) + (flags if cornered else 0)) + A_FLAG * flags
        holds = 1.0 if flags == 0 and hits < state.units[target].figures else 0.0
    if effects[Effect.EVADE] > 0:
        return -A_FLAG
    if effects[Effect.FIRST_STRIKE] > 0:
        return reply - harm * field.BATTLE_BACK_ODDS * (1 - reply)
    return (holds * reply if bold > 0 else 0.0) - harm


@rule
def _disruption(state: State, tables: Tables) -> float:
    """What the card in force takes from the enemy's orders, by the units that are near enough to strike."""
    effects, near = state.sides[1 - state.active].in_force, 0
    for slot in members(orderable(state, tables)):
        near += nearest_enemy(state, tables, state.active, state.units[slot].hex) <= NEAR
    quotas = state.turn.orders.quotas
    near = min(near, quotas[0] + quotas[1] + quotas[2] + state.turn.orders.free)
    lost = max(near - effects[Effect.ORDER_CAP], 0) if effects[Effect.ORDER_CAP] > 0 else 0
    return AN_ENEMY_ORDER * lost + A_DELAY * near * effects[Effect.DELAY]


@rule
def _position_value(state: State, tables: Tables, stake: float) -> float:
    """The mover's, as far as a card of this moment can change them."""
    slot = state.turn.unit
    if state.phase == Phase.ORDER:
        return _orders_value(state, tables, stake)
    if state.phase == Phase.MOVE:
        return field.order_gain(state, tables, slot, stake)
    if state.phase == Phase.ATTACK:
        return field.best_attack(state, tables, slot, state.units[slot].hex)
    return _disruption(state, tables) if state.phase == Phase.ANSWER_COMMAND else _defence_value(state, tables)


@rule
def card_value(state: State, tables: Tables, side: int, card: int, thrift: float, stake: float) -> float:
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
    return _position_value(trial, tables, stake) - _position_value(state, tables, stake) - cost


@rule
def users_of(state: State, tables: Tables, side: int, tactic: Tactic) -> int:
    users = 0
    for slot in members(state.sides[side].alive):
        users += suits(state, tables, tactic, slot)
    return users


@rule
def keeping_value(state: State, tables: Tables, side: int, card: int) -> float:
    """A card is worth holding for its level and the units that can use it, and less for a surcharge."""
    tactic, owner = tables.tactics[card], state.sides[side]
    users = users_of(state, tables, side, tactic)
    return owner.council[tactic.leader] + min(users, NEAR) - price_of(tables, owner, tactic) / 2 if users else USELESS
