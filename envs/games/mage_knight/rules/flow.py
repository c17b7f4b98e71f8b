"""Whose move it is, what is legal, and which rule an action goes to."""

from meeplegym.envs.games.mage_knight import actions
from meeplegym.envs.games.mage_knight.events import Event, Statistic
from meeplegym.envs.games.mage_knight.rules import chests, conquest, orders, set_up, turns
from meeplegym.envs.games.mage_knight.rules.dials import can_move, has
from meeplegym.envs.games.mage_knight.rules.settlements import can_hire_at, enlist, is_open, on_offer, unheld
from meeplegym.envs.games.mage_knight.rules.warriors import army
from meeplegym.envs.games.mage_knight.state import Phase, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import SIDES, beside
from meeplegym.envs.games.mage_knight.tables.figures import Ability
from meeplegym.envs.kit import CHANCE, OVER, SET_UP, Chance, Mask, announce, clear, holds, mark, members, rule, tally


@rule
def player(state: State, tables: Tables) -> int:
    if state.phase > Phase.OVER:
        return state.mover
    if state.phase == Phase.MAP:
        return SET_UP
    return OVER if state.phase == Phase.OVER else CHANCE


@rule
def _command_choices(state: State, tables: Tables, mask: Mask) -> None:
    mask[actions.DONE] = True
    own = state.index.free & army(state.turn)
    for who in members(own):
        nimble = has(state, tables, who, Ability.NIMBLE) & (not state.warriors[who].done)
        mask[actions.picking(tables, state.turn, who)] = nimble | can_move(state, tables, who)
    for number in members(state.index.held[state.turn]):
        mask[actions.SETTLEMENT + number] = can_hire_at(state, tables, number)
    for number in range(tables.chests if state.index.carriers & own else 0):
        chest = state.chests[number]
        if holds(own, chest.holder):
            treasure = tables.treasures[chest.treasure]
            mask[actions.CASH + number] = chests.in_town(state, chest.holder)
            mask[actions.GIVE + number] = chests.receivers(state, tables, chest.holder) != 0
            bonuses = treasure.speed + treasure.attack + treasure.defense
            mask[actions.BONUS + number] = bonuses > 0 and not chest.switched


@rule
def _recruiting_choices(state: State, tables: Tables, mask: Mask) -> None:
    if state.phase == Phase.CLAIM:
        mark(mask, unheld(state, tables), actions.SETTLEMENT)
    elif state.phase != Phase.PLACE:
        mask[actions.DONE] = state.phase == Phase.HIRE and state.round == 0
        for place, kind in enumerate(on_offer(state, tables).figures):
            mask[actions.RECRUIT + place] = kind != 0 and set_up.can_buy(state, tables, kind)
    else:
        for direction in range(SIDES):
            place = beside(tables.board, state.settlements[state.pending.settlement].hex, direction)
            mask[actions.STEP + direction] = is_open(state, place)


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    phase = state.phase
    if phase == Phase.MOVE:
        orders.move_choices(state, tables, state.pending.steps, mask)
    elif phase == Phase.ORDER:
        orders.order_choices(state, tables, mask)
    elif phase == Phase.COMMAND:
        _command_choices(state, tables, mask)
    elif phase <= Phase.PLACE:
        _recruiting_choices(state, tables, mask)
    elif phase == Phase.CARD:
        conquest.card_choices(state, tables, mask)
    elif phase == Phase.TARGET:
        orders.offer(state, tables, orders.declared_targets(state, tables), mask)
    elif phase == Phase.SPIN:
        orders.spin_choices(state, tables, mask)
    elif phase == Phase.GIVE:
        orders.offer(state, tables, chests.receivers(state, tables, state.chests[state.pending.chest].holder), mask)
    elif phase == Phase.CHEST_FACING:
        orders.offer_facings(mask)
    else:
        conquest.chest_lines(state, tables, mask)


@rule
def _command(state: State, tables: Tables, action: int, chance: Chance) -> None:
    if action == actions.DONE:
        turns.end_turn(state, tables, chance)
    elif action < actions.SETTLEMENT:
        state.phase, state.pending.warrior = Phase.ORDER, actions.warrior_of(tables, state.turn, action)
    elif action < actions.CASH:
        state.phase, state.pending.settlement = Phase.HIRE, action - actions.SETTLEMENT
    elif action < actions.GIVE:
        chests.cash_in(state, tables, action - actions.CASH, chance)
    elif action < actions.BONUS:
        state.phase, state.pending.chest = Phase.GIVE, action - actions.GIVE
    else:
        chest = state.chests[action - actions.BONUS]
        chest.declined, chest.switched = not chest.declined, True
        announce(chance, Event.BONUS, action - actions.BONUS, chest.declined)


@rule
def _recruit(state: State, tables: Tables, action: int, chance: Chance) -> None:
    pending = state.pending
    if state.phase == Phase.CLAIM:
        state.phase, pending.settlement = Phase.CAPTAIN, action - actions.SETTLEMENT
    elif state.phase == Phase.CAPTAIN:
        set_up.appoint_captain(state, tables, on_offer(state, tables).figures[action - actions.RECRUIT], chance)
    elif action == actions.DONE:
        set_up.next_claim(state, tables, chance)
    elif state.phase == Phase.HIRE:
        state.phase, pending.recruit = Phase.PLACE, on_offer(state, tables).figures[action - actions.RECRUIT]
    else:
        place = beside(tables.board, state.settlements[pending.settlement].hex, action - actions.STEP)
        who = enlist(state, tables, pending.recruit, place, action - actions.STEP, chance)
        if state.round == 0:
            set_up.muster(state, tables, chance)
            return
        tally(chance, Statistic.HIRES, state.turn)
        chests.touch_chests(state, tables, who, chance)
        turns.resume(state, tables, Phase.COMMAND, chance)


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    phase = state.phase
    if phase == Phase.MOVE:
        orders.move(state, tables, action, chance)
    elif phase == Phase.ORDER:
        orders.give_order(state, tables, action, chance)
    elif phase == Phase.COMMAND:
        _command(state, tables, action, chance)
    elif phase == Phase.DAWN:
        turns.dawn(state, tables, chance)
    elif phase == Phase.DRAW:
        conquest.draw_card(state, tables, chance)
    elif phase == Phase.MAP:
        set_up.lay_map(state, tables, chance)
    elif phase <= Phase.PLACE:
        _recruit(state, tables, action, chance)
    elif phase == Phase.CARD:
        conquest.play_card(state, tables, action, chance)
    elif phase == Phase.TARGET:
        orders.take_aim(state, tables, action, chance)
    elif phase == Phase.SPIN:
        orders.spin(state, tables, action, chance)
    elif phase == Phase.GIVE:
        chests.give(state, state.pending.chest, actions.warrior_of(tables, state.turn, action), chance)
        clear(state.pending)
        state.phase = Phase.COMMAND
    else:
        conquest.place_chest(state, tables, action, chance)
