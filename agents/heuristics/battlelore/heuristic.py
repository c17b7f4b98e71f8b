"""The heuristic for LoreBattle: order the units with the most to gain, and play a card when it repays its lore."""

from pydantic import Field

from meeplegym.agents.base import AgentOptions, RulesOfThumb
from meeplegym.agents.heuristics.battlelore.cards import card_value, keeping_value, pick_value
from meeplegym.agents.heuristics.battlelore.field import (
    Gains,
    attack_value,
    best_attack,
    best_orders,
    order_gain,
    place_value,
    standing,
    weigh_orders,
)
from meeplegym.envs.games.battlelore.actions import (
    ATTACK,
    BUY,
    COMMAND,
    DECLARE,
    DISCARD,
    KEEP,
    MOVE,
    ORDER,
    PASS,
    PLAY,
    SELECT,
)
from meeplegym.envs.games.battlelore.decisions import offers_hexes, player
from meeplegym.envs.games.battlelore.lore import count_superiority, hand_limit
from meeplegym.envs.games.battlelore.movement import Reach, destinations
from meeplegym.envs.games.battlelore.orders import carried_out, issue, orderable
from meeplegym.envs.games.battlelore.state import ARMY_SIZE, COMMANDS, TACTICS, Branch, Declared, Orders, Phase, State
from meeplegym.envs.games.battlelore.tables import Style, Tables
from meeplegym.envs.games.battlelore.units import banners_of, seen_as
from meeplegym.envs.kit import Chance, Mask, Record, Values, copy_into, rule, scratch

WINNING = 10.0
FIRST = 100.0  # a card that is worth playing comes before the decision that it improves
AN_ORDER_SAVED = 0.02  # a strong command card is better kept until it can be used in full
LORE_IN_HAND = 2
BATTLING_BACK = 0.15


class Options(AgentOptions):
    tactics: bool = Field(True, description="Whether it plays tactical cards. It buys them in either case.")
    thrift: float = Field(1.0, ge=0, le=100, description="Scales what a card must gain before it is played.")


class Settings(Record):
    tactics: bool
    thrift: float


@rule
def _rate_commands(state: State, tables: Tables, mask: Mask, values: Values, first: int) -> None:
    plain, special, latest = scratch(Gains), scratch(Gains), state.command
    weigh_orders(state, tables, False, plain)
    for card in range(COMMANDS):
        if not mask[first + card]:
            continue
        state.command = carried_out(state, tables, card)
        command, orders, gains = tables.commands[state.command], scratch(Orders), plain
        reached = issue(state, tables, command, orders)
        if not orders.fallback and (
            command.dice > 0 or command.style == Style.ONSLAUGHT or command.style == Style.VOLLEY
        ):
            weigh_orders(state, tables, True, special)
            gains = special
        if command.style == Style.ROLLED:
            orders.free = state.sides[state.active].commands.size // 2
        saved = AN_ORDER_SAVED * (reached + 2 * command.dice)
        values[first + card] = best_orders(state, tables, command, orders, gains) + (
            saved if first == KEEP else -saved / 2
        )
        state.command = latest


@rule
def _rate_hexes(state: State, tables: Tables, seat: int, values: Values) -> None:
    reach, phase = scratch(Reach), state.phase
    slot = state.strike.target if phase == Phase.RETREAT else state.turn.unit
    unit, one_short = state.units[slot], banners_of(state, tables, seat) + 1 >= tables.banners
    pursues = phase == Phase.PURSUE or (tables.kinds[unit.kind].branch == Branch.CAVALRY and not state.turn.pursued)
    destinations(state, tables, reach)
    if phase == Phase.GAIN_GROUND and pursues:
        unit.attacks = 0
    for index in range(reach.count):
        spot = reach.hexes[index]
        if phase == Phase.MOVE or phase == Phase.PURSUE or (phase == Phase.GAIN_GROUND and index > 0):
            value = place_value(state, tables, slot, reach, spot)
        else:
            value = standing(state, tables, slot, spot)
        if one_short and tables.ground[spot].objective and not tables.ground[unit.hex].objective:
            value += WINNING
        if phase == Phase.RETREAT and spot == state.strike.hex and state.strike.melee:
            value += BATTLING_BACK
        values[PASS if index == 0 else MOVE + seen_as(tables, seat, spot)] = value


@rule
def _rate_units(state: State, tables: Tables, seat: int, mask: Mask, values: Values) -> None:
    phase, tactic, gains = state.phase, tables.tactics[state.turn.tactic], scratch(Gains)
    reached = 0
    if phase == Phase.ORDER or (phase == Phase.PICK_FRIEND and mask[PASS]):
        weigh_orders(state, tables, phase == Phase.ORDER, gains)
        reached = orderable(state, tables)
    for place in range(ARMY_SIZE):
        own, enemy = seat * ARMY_SIZE + place, (1 - seat) * ARMY_SIZE + place
        if mask[ORDER + place]:
            # A tactical card's orders are best spent on units that the command card cannot reach.
            spare = phase == Phase.PICK_FRIEND and (reached >> own) & 1 == 1
            values[ORDER + place] = gains.of[own] / 2 if spare else gains.of[own]
        if mask[SELECT + place] and phase == Phase.PICK_FRIEND:
            values[SELECT + place] = pick_value(state, tables, tactic, own)
        elif mask[SELECT + place] and phase == Phase.PICK_MOVER:
            values[SELECT + place] = order_gain(state, tables, own)
        elif mask[SELECT + place]:
            values[SELECT + place] = best_attack(state, tables, own, state.units[own].hex) - 1e-6
        if mask[ATTACK + place] and phase == Phase.ATTACK:
            values[ATTACK + place] = attack_value(
                state, tables, state.turn.unit, state.units[state.turn.unit].hex, enemy
            )
        elif mask[ATTACK + place]:
            values[ATTACK + place] = pick_value(state, tables, tactic, enemy)


@rule
def _rate_declaration(state: State, tables: Tables, seat: int, values: Values) -> None:
    silent = scratch(Chance)
    for choice in range(2):
        state.units[state.turn.unit].declared = Declared(Declared.WING + choice)
        count = count_superiority(state, tables, silent)
        values[DECLARE + choice] = count if seat == state.active else -count


@rule
def _rate_purchase(state: State, tables: Tables, seat: int) -> float:
    """Buy while there is room and lore left to play with; with a full hand, only when lore is going to waste."""
    side = state.sides[seat]
    spare = side.lore - tables.economy.draw_price
    if side.tactics.size >= hand_limit(tables, side):
        return 1.0 if spare >= 3 * LORE_IN_HAND else -1.0
    return 1.0 if spare >= min(side.tactics.size, LORE_IN_HAND) else -1.0


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values, options: Settings) -> None:
    phase, seat, trial = state.phase, player(state, tables), scratch(State)
    copy_into(trial, state)
    if phase == Phase.COMMAND or phase == Phase.KEEP:
        _rate_commands(trial, tables, mask, values, COMMAND if phase == Phase.COMMAND else KEEP)
    elif offers_hexes(phase):
        _rate_hexes(trial, tables, seat, values)
    elif phase == Phase.DECLARE:
        _rate_declaration(trial, tables, seat, values)
    elif phase == Phase.BUY:
        values[BUY] = _rate_purchase(state, tables, seat)
    elif Phase.ORDER <= phase <= Phase.PICK_ENEMY:
        _rate_units(trial, tables, seat, mask, values)
    for card in range(TACTICS):
        if mask[DISCARD + card]:
            own = keeping_value(state, tables, seat, card)
            values[DISCARD + card] = (
                keeping_value(state, tables, 1 - seat, card) - 2 * own if phase == Phase.REMOVE else -own
            )
        if mask[PLAY + card]:
            copy_into(trial, state)
            worth = card_value(trial, tables, seat, card, options.thrift) if options.tactics else -1.0
            values[PLAY + card] = worth + (FIRST if worth > 0 else -FIRST)


LORE_BATTLE = RulesOfThumb(rate, Options)
