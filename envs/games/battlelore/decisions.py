"""Whose decision it is, what is legal, and where each action leads."""

from meeplegym.envs.games.battlelore import combat, movement, set_up, tactics, turns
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
from meeplegym.envs.games.battlelore.board import NORTH, SOUTH
from meeplegym.envs.games.battlelore.movement import Reach
from meeplegym.envs.games.battlelore.orders import orderable
from meeplegym.envs.games.battlelore.state import ARMY_SIZE, TACTICS, Declared, Duty, Effect, Hand, Phase, State
from meeplegym.envs.games.battlelore.tables import Tables
from meeplegym.envs.games.battlelore.targeting import targets_of
from meeplegym.envs.games.battlelore.timing import candidates, is_playable, might_play
from meeplegym.envs.games.battlelore.units import has_won, seen_as, side_of
from meeplegym.envs.kit import CHANCE, OVER, SET_UP, Chance, Mask, lowest_bit, rule, scratch


@rule
def player(state: State, tables: Tables) -> int:
    phase = state.phase
    if phase <= Phase.OVER:
        return SET_UP if phase <= Phase.DEAL else OVER if phase == Phase.OVER else CHANCE
    if phase < Phase.RETREAT:
        return state.active
    if phase > Phase.DECLARE:
        return 1 - state.active
    return side_of(state.strike.target if phase == Phase.RETREAT else state.turn.unit)


@rule
def choices_are_public(state: State, tables: Tables) -> bool:
    phase = state.phase
    if phase == Phase.COMMAND or phase == Phase.DISCARD or phase == Phase.KEEP:
        return False
    return not might_play(state, tables, player(state, tables))


@rule
def offers_hexes(phase: int) -> bool:
    return phase == Phase.MOVE or phase == Phase.RETREAT or phase == Phase.GAIN_GROUND or phase == Phase.PURSUE


@rule
def _mark_units(mask: Mask, first: int, slots: int) -> None:
    while slots != 0:
        mask[first + lowest_bit(slots) % ARMY_SIZE] = True
        slots &= slots - 1


@rule
def _mark_cards(mask: Mask, first: int, hand: Hand) -> None:
    for place in range(hand.size):
        mask[first + hand.cards[place]] = True


@rule
def _mark_card_choices(state: State, tables: Tables, mask: Mask) -> None:
    """The decisions that cannot be passed."""
    phase, side = state.phase, state.sides[state.active]
    if phase == Phase.COMMAND:
        _mark_cards(mask, COMMAND, side.commands)
    elif phase == Phase.DISCARD:
        _mark_cards(mask, DISCARD, side.tactics)
    elif phase == Phase.KEEP:
        _mark_cards(mask, KEEP, state.scouted)
    else:
        branch = set_up.branch_to_thin(state)
        for card in range(TACTICS):
            mask[DISCARD + card] = tables.tactics[card].leader == branch and state.tactics.deck[card] > 0


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    phase, seat = state.phase, player(state, tables)
    if seat < 0:
        return
    mask[PASS] = True
    if offers_hexes(phase):
        reach = scratch(Reach)
        movement.destinations(state, tables, reach)
        for index in range(1, reach.count):
            mask[MOVE + seen_as(tables, seat, reach.hexes[index])] = True
        mask[PASS] = phase != Phase.RETREAT or state.strike.flags <= state.strike.may_ignore
    elif phase == Phase.ORDER:
        _mark_units(mask, ORDER, orderable(state, tables))
    elif phase == Phase.PICK_MOVER:
        _mark_units(mask, SELECT, turns.movers(state, tables))
    elif phase == Phase.PICK_FIGHTER:
        _mark_units(mask, SELECT, turns.fighters(state, tables))
    elif phase == Phase.ATTACK:
        _mark_units(mask, ATTACK, targets_of(state, tables, state.turn.unit))
    elif phase == Phase.PICK_FRIEND or phase == Phase.PICK_ENEMY:
        mask[PASS] = state.sides[seat].in_force[Effect.ORDERS] > 0
        first = ATTACK if phase == Phase.PICK_ENEMY else ORDER if mask[PASS] else SELECT
        _mark_units(mask, first, candidates(state, tables, tables.tactics[state.turn.tactic]))
    elif phase == Phase.BUY:
        mask[BUY] = True
    elif phase == Phase.DECLARE:
        mask[PASS] = False
        mask[DECLARE] = mask[DECLARE + 1] = True
    elif phase < Phase.ANSWER_COMMAND:
        mask[PASS] = False
        _mark_card_choices(state, tables, mask)
    hand = state.sides[seat].tactics
    for place in range(0 if state.sides[seat].played else hand.size):
        if is_playable(state, tables, seat, hand.cards[place]):
            mask[PLAY + hand.cards[place]] = True


@rule
def _go_to(state: State, tables: Tables, spot: int, chance: Chance) -> None:
    if state.phase == Phase.MOVE:
        movement.move(state, tables, spot, chance)
        _end_move(state, tables)
    elif state.phase == Phase.RETREAT:
        combat.retreat(state, tables, spot, chance)
    elif state.phase == Phase.GAIN_GROUND:
        combat.gain_ground(state, tables, chance)
    else:
        movement.follow_up(state, tables, spot, chance)
        combat.fight_on(state, tables)


@rule
def _end_move(state: State, tables: Tables) -> None:
    state.units[state.turn.unit].duty = Duty.TO_FIGHT
    turns.next_mover(state, tables)


@rule
def _decline(state: State, tables: Tables, chance: Chance) -> None:
    phase = state.phase
    if phase >= Phase.ANSWER_COMMAND:
        tactics.go_on(state, tables, chance)
    elif phase == Phase.ORDER:
        turns.end_orders(state, tables, chance)
    elif phase == Phase.PICK_MOVER:
        turns.end_movement(state, tables)
    elif phase == Phase.MOVE:
        _end_move(state, tables)
    elif phase == Phase.PICK_FIGHTER:
        turns.end_fighting(state, tables)
    elif phase == Phase.RETREAT:
        combat.end_blow(state, tables, chance)
    elif phase == Phase.PURSUE:
        combat.fight_on(state, tables)
    elif phase == Phase.PICK_FRIEND:
        tactics.end_detaching(state, tables, chance)
    elif phase == Phase.BUY:
        state.phase = Phase.DRAW
    else:
        combat.stand_down(state, tables)


@rule
def _choose_friend(state: State, tables: Tables, action: int, chance: Chance) -> None:
    slot = state.active * ARMY_SIZE + (action - ORDER) % ARMY_SIZE
    if state.phase == Phase.ORDER:
        turns.give_order(state, slot, chance)
        turns.next_order(state, tables, chance)
    elif state.phase != Phase.PICK_FRIEND:
        state.turn.unit = slot
        state.phase = Phase.MOVE if state.phase == Phase.PICK_MOVER else Phase.ATTACK
    elif action < SELECT:
        tactics.detach(state, tables, slot, chance)
    else:
        tactics.rally(state, tables, slot, chance)


@rule
def _decide(state: State, tables: Tables, action: int, chance: Chance) -> None:
    seat = player(state, tables)
    if action == PASS:
        _decline(state, tables, chance)
    elif action < ORDER:
        turns.play_command(state, tables, action - COMMAND, chance)
    elif action < MOVE:
        _choose_friend(state, tables, action, chance)
    elif action < ATTACK:
        _go_to(state, tables, seen_as(tables, seat, action - MOVE), chance)
    elif action < PLAY and state.phase == Phase.ATTACK:
        combat.attack(state, tables, (1 - seat) * ARMY_SIZE + action - ATTACK, chance)
    elif action < PLAY:
        tactics.bombard(state, tables, (1 - seat) * ARMY_SIZE + action - ATTACK, chance)
    elif action < BUY:
        tactics.play(state, tables, seat, action - PLAY, chance)
    elif action == BUY:
        turns.buy(state, tables, chance)
    elif state.phase == Phase.REMOVE:
        set_up.remove_card(state, tables, action - DISCARD, chance)
    elif action < KEEP:
        turns.discard_tactic(state, tables, action - DISCARD, chance)
    elif action < DECLARE:
        turns.keep(state, tables, action - KEEP, chance)
    else:
        turns.declare(state, tables, Declared.WING + action - DECLARE, chance)


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    """A decision rolls the dice that it leads to, but a second roll, such as a battle back, is an event of its own."""
    if state.phase == Phase.MUSTER:
        set_up.muster(state, tables)
    elif state.phase == Phase.COUNCIL:
        set_up.appoint_councils(state, tables, chance)
    elif state.phase == Phase.DEAL:
        set_up.deal(state, tables, chance)
    elif state.phase == Phase.DRAW:
        turns.draw_command(state, tables, chance)
    elif state.phase != Phase.ROLL:
        _decide(state, tables, action, chance)
    if state.phase == Phase.ROLL:
        combat.roll(state, tables, chance)
    if has_won(state, tables, SOUTH) or has_won(state, tables, NORTH):
        state.phase = Phase.OVER
