"""The heuristic for LoreBattle: order the units with most to gain, contest the sections, and save for good cards."""

from typing import Annotated

from pydantic import Field

from meeplegym.agents.base import RulesOfThumb
from meeplegym.agents.heuristics.battlelore import field
from meeplegym.agents.heuristics.battlelore.cards import card_value, keeping_value, pick_value, users_of
from meeplegym.agents.heuristics.battlelore.sections import Pulls, pull_of, weigh_zones
from meeplegym.envs.games.battlelore import actions
from meeplegym.envs.games.battlelore.estimates.score import A_SUPERIORITY, share_to_go
from meeplegym.envs.games.battlelore.rules import areas
from meeplegym.envs.games.battlelore.rules.combat import may_pursue
from meeplegym.envs.games.battlelore.rules.flow import player
from meeplegym.envs.games.battlelore.rules.movement import destinations, moving_unit, offers_hexes
from meeplegym.envs.games.battlelore.rules.orders import carried_out, issue, orderable
from meeplegym.envs.games.battlelore.rules.places import is_removable, place_in
from meeplegym.envs.games.battlelore.rules.superiority import superiority_if
from meeplegym.envs.games.battlelore.rules.units import has, seen_as, slot_of
from meeplegym.envs.games.battlelore.rules.victory import banners_of
from meeplegym.envs.games.battlelore.state import ARMY_SIZE, Declared, Orders, Phase, State
from meeplegym.envs.games.battlelore.tables.records import Style, Tables
from meeplegym.envs.kit import Mask, Record, Values, copy_into, rule, scratch

WINNING = 10.0
FIRST = 100.0  # a card that is worth playing comes before the decision that it improves
AN_ORDER_SAVED = 0.02  # a strong command card is better kept until it can be used in full
SAVED_SHARE, MOST_SAVED = 0.7, 7  # of the cost of the cards in hand; income pays the rest before their moments come
EARLY_THRIFT = 1.6
BATTLING_BACK = 0.15


class Settings(Record):
    tactics: bool  # whether it plays tactical cards; it buys them in either case
    thrift: Annotated[float, Field(ge=0, le=100)]  # scales what a card must gain before it is played
    contest: Annotated[float, Field(ge=0, le=100)]  # scales what superiority is worth in its moves


@rule
def _rate_commands(state: State, tables: Tables, values: Values, stake: float) -> None:
    keeping = state.phase == Phase.KEEP
    hand = state.scouted if keeping else state.sides[state.active].commands
    plain, special, latest = scratch(field.Gains), scratch(field.Gains), state.command
    field.weigh_orders(state, tables, False, stake, plain)
    for index in range(hand.size):
        card = hand.cards[index]
        if index > 0 and card == hand.cards[index - 1]:
            continue
        state.command = carried_out(state, tables, card)
        command, orders, gains = tables.commands[state.command], scratch(Orders), plain
        reached = issue(state, tables, command, orders)
        if not orders.fallback and (command.dice > 0 or command.style in (Style.ONSLAUGHT, Style.VOLLEY)):
            field.weigh_orders(state, tables, True, stake, special)
            gains = special
        if command.style == Style.ROLLED:
            orders.free = state.sides[state.active].commands.size // 2
        saved = AN_ORDER_SAVED * (reached + 2 * command.dice)
        worth = field.best_orders(state, tables, command, orders, gains)
        action = (actions.KEEP if keeping else actions.COMMAND) + place_in(hand, tables.command_places, card)
        values[action] = worth + (saved if keeping else -saved / 2)
        state.command = latest


@rule
def _rate_hexes(state: State, tables: Tables, seat: int, values: Values, stake: float) -> None:
    slot, phase = moving_unit(state), state.phase
    unit, one_short = state.units[slot], banners_of(state, tables, seat) + 1 >= tables.banners
    pursues = phase == Phase.PURSUE or may_pursue(state, tables)
    reached, fighting = destinations(state, tables)
    pulls = scratch(Pulls)
    weigh_zones(state, tables, slot, stake, pulls)
    if phase == Phase.GAIN_GROUND and pursues:
        unit.attacks = 0
    for _ in range(areas.size(reached)):
        spot, reached = areas.take(reached)
        if phase == Phase.MOVE or phase == Phase.PURSUE or (phase == Phase.GAIN_GROUND and spot != unit.hex):
            value = field.place_value(state, tables, slot, fighting, spot)
        else:
            value = field.standing(state, tables, slot, spot)
        value += pull_of(state, tables, pulls, spot)
        if one_short and tables.ground[spot].objective and not tables.ground[unit.hex].objective:
            value += WINNING
        if phase == Phase.RETREAT and spot == state.strike.hex and state.strike.melee:
            value += BATTLING_BACK
        values[actions.PASS if spot == unit.hex else actions.MOVE + seen_as(tables, seat, spot)] = value


@rule
def _rate_units(state: State, tables: Tables, seat: int, mask: Mask, values: Values, stake: float) -> None:
    phase, tactic, gains = state.phase, tables.tactics[state.turn.tactic], scratch(field.Gains)
    attacker, reached = state.turn.unit, 0
    if phase == Phase.ORDER or (phase == Phase.PICK_FRIEND and mask[actions.PASS]):
        field.weigh_orders(state, tables, phase == Phase.ORDER, stake, gains)
        reached = orderable(state, tables)
    for place in range(ARMY_SIZE):
        own, enemy = slot_of(seat, place), slot_of(1 - seat, place)
        if mask[actions.ORDER + place]:
            # A tactical card's orders are best spent on units that the command card cannot reach.
            spare = phase == Phase.PICK_FRIEND and has(reached, own)
            values[actions.ORDER + place] = gains.of[own] / 2 if spare else gains.of[own]
        if mask[actions.SELECT + place] and phase == Phase.PICK_FRIEND:
            values[actions.SELECT + place] = pick_value(state, tables, tactic, own)
        elif mask[actions.SELECT + place] and phase == Phase.PICK_MOVER:
            values[actions.SELECT + place] = field.order_gain(state, tables, own, stake)
        elif mask[actions.SELECT + place]:
            values[actions.SELECT + place] = field.best_attack(state, tables, own, state.units[own].hex) - 1e-6
        if mask[actions.ATTACK + place] and phase == Phase.ATTACK:
            values[actions.ATTACK + place] = field.attack_value(
                state, tables, attacker, state.units[attacker].hex, enemy
            )
        elif mask[actions.ATTACK + place]:
            values[actions.ATTACK + place] = pick_value(state, tables, tactic, enemy)


@rule
def _rate_declaration(state: State, tables: Tables, seat: int, values: Values) -> None:
    for choice in range(2):
        count = superiority_if(state, tables, state.turn.unit, Declared.WING + choice)
        values[actions.DECLARE + choice] = count if seat == state.active else -count


@rule
def _rate_purchase(state: State, tables: Tables, seat: int) -> float:
    """Buy only with lore that the cards in hand do not need."""
    side, needed = state.sides[seat], 0
    for index in range(side.tactics.size):
        tactic = tables.tactics[side.tactics.cards[index]]
        if side.council[tactic.leader] > 0 and users_of(state, tables, seat, tactic) > 0:
            needed += tactic.cost
    return 1.0 if side.lore - tables.economy.draw_price >= min(SAVED_SHARE * needed, MOST_SAVED) else -1.0


@rule
def _rate_removals(state: State, tables: Tables, seat: int, values: Values) -> None:
    for card in range(tables.tactic_count):
        if is_removable(state, tables, card):
            own, enemy = keeping_value(state, tables, seat, card), keeping_value(state, tables, 1 - seat, card)
            values[actions.DISCARD + tables.tactic_places[card].removal] = enemy - 2 * own


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values, options: Settings) -> None:
    phase, seat, trial = state.phase, player(state, tables), scratch(State)
    copy_into(trial, state)
    # Lore is worth less, whether earned or saved, the nearer the end is.
    to_go = share_to_go(state, tables)
    stake, thrift = options.contest * A_SUPERIORITY * to_go, options.thrift * EARLY_THRIFT * to_go
    if phase == Phase.COMMAND or phase == Phase.KEEP:
        _rate_commands(trial, tables, values, stake)
    elif offers_hexes(phase):
        _rate_hexes(trial, tables, seat, values, stake)
    elif phase == Phase.DECLARE:
        _rate_declaration(trial, tables, seat, values)
    elif phase == Phase.BUY:
        values[actions.BUY] = _rate_purchase(state, tables, seat)
    elif Phase.ORDER <= phase <= Phase.PICK_ENEMY:
        _rate_units(trial, tables, seat, mask, values, stake)
    elif phase == Phase.REMOVE:
        _rate_removals(state, tables, seat, values)
    hand = state.sides[seat].tactics
    for index in range(hand.size):
        card = hand.cards[index]
        place = place_in(hand, tables.tactic_places, card)
        if phase == Phase.DISCARD:
            values[actions.DISCARD + place] = -keeping_value(state, tables, seat, card)
        elif mask[actions.PLAY + place]:
            copy_into(trial, state)
            worth = card_value(trial, tables, seat, card, thrift, stake) if options.tactics else -1.0
            values[actions.PLAY + place] = worth + (FIRST if worth > 0 else -FIRST)


LORE_BATTLE = RulesOfThumb(rate, {"tactics": True, "thrift": 1.0, "contest": 1.0}, revision=2)
