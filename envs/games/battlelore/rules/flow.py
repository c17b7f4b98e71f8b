"""Whose decision it is, what is legal, and where each action leads."""

from meeplegym.envs.games.battlelore import actions
from meeplegym.envs.games.battlelore.events import Event
from meeplegym.envs.games.battlelore.rules import areas, combat, movement, set_up, tactics, turns
from meeplegym.envs.games.battlelore.rules.orders import orderable
from meeplegym.envs.games.battlelore.rules.places import card_of, is_removable, place_in
from meeplegym.envs.games.battlelore.rules.targeting import targets_of
from meeplegym.envs.games.battlelore.rules.timing import candidates, is_playable, might_play
from meeplegym.envs.games.battlelore.rules.units import seen_as, side_of, slot_of
from meeplegym.envs.games.battlelore.rules.victory import banners_of, has_won
from meeplegym.envs.games.battlelore.state import NORTH, SOUTH, Declared, Duty, Effect, Hand, Phase, State
from meeplegym.envs.games.battlelore.tables.records import Place, Tables
from meeplegym.envs.kit import CHANCE, OVER, SET_UP, Array, Chance, Mask, announce, mark, rule


@rule
def player(state: State, tables: Tables) -> int:
    phase = state.phase
    if phase <= Phase.OVER:
        return SET_UP if phase <= Phase.DEAL else OVER if phase == Phase.OVER else CHANCE
    if phase < Phase.RETREAT:
        return state.active
    if phase > Phase.DECLARE:
        return 1 - state.active
    return side_of(movement.moving_unit(state))


@rule
def choices_are_public(state: State, tables: Tables) -> bool:
    from_a_hand = state.phase in (Phase.COMMAND, Phase.DISCARD, Phase.KEEP)
    return not from_a_hand and not might_play(state, tables, player(state, tables))


@rule
def _mark_hexes(state: State, tables: Tables, seat: int, mask: Mask) -> None:
    here = state.units[movement.moving_unit(state)].hex
    offered = areas.without(movement.destinations(state, tables)[0], areas.just(here))
    for _ in range(areas.size(offered)):
        spot, offered = areas.take(offered)
        mask[actions.MOVE + seen_as(tables, seat, spot)] = True


@rule
def _mark_cards(mask: Mask, first: int, hand: Hand, places: Array[Place]) -> None:
    for index in range(hand.size):
        mask[first + place_in(hand, places, hand.cards[index])] = True


@rule
def _mark_card_choices(state: State, tables: Tables, mask: Mask) -> None:
    """The decisions that cannot be passed."""
    phase, side = state.phase, state.sides[state.active]
    if phase == Phase.COMMAND:
        _mark_cards(mask, actions.COMMAND, side.commands, tables.command_places)
    elif phase == Phase.DISCARD:
        _mark_cards(mask, actions.DISCARD, side.tactics, tables.tactic_places)
    elif phase == Phase.KEEP:
        _mark_cards(mask, actions.KEEP, state.scouted, tables.command_places)
    else:
        for card in range(tables.tactic_count):
            if is_removable(state, tables, card):
                mask[actions.DISCARD + tables.tactic_places[card].removal] = True


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    phase, seat = state.phase, player(state, tables)
    if seat < 0:
        return
    mask[actions.PASS] = True
    own, enemy = slot_of(seat, 0), slot_of(1 - seat, 0)
    if movement.offers_hexes(phase):
        _mark_hexes(state, tables, seat, mask)
        mask[actions.PASS] = phase != Phase.RETREAT or state.strike.flags <= state.strike.may_ignore
    elif phase == Phase.ORDER:
        mark(mask, orderable(state, tables), actions.ORDER - own)
    elif phase == Phase.PICK_MOVER:
        mark(mask, turns.movers(state, tables), actions.SELECT - own)
    elif phase == Phase.PICK_FIGHTER:
        mark(mask, turns.fighters(state, tables), actions.SELECT - own)
    elif phase == Phase.ATTACK:
        mark(mask, targets_of(state, tables, state.turn.unit), actions.ATTACK - enemy)
    elif phase == Phase.PICK_FRIEND or phase == Phase.PICK_ENEMY:
        mask[actions.PASS] = state.sides[seat].in_force[Effect.ORDERS] > 0
        offset = (
            actions.ATTACK - enemy
            if phase == Phase.PICK_ENEMY
            else actions.ORDER - own
            if mask[actions.PASS]
            else actions.SELECT - own
        )
        mark(mask, candidates(state, tables, tables.tactics[state.turn.tactic]), offset)
    elif phase == Phase.BUY:
        mask[actions.BUY] = True
    elif phase == Phase.DECLARE:
        mask[actions.PASS] = False
        mask[actions.DECLARE] = mask[actions.DECLARE + 1] = True
    elif phase < Phase.ANSWER_COMMAND:
        mask[actions.PASS] = False
        _mark_card_choices(state, tables, mask)
    hand = state.sides[seat].tactics
    for index in range(0 if state.sides[seat].played else hand.size):
        if is_playable(state, tables, seat, hand.cards[index]):
            mask[actions.PLAY + place_in(hand, tables.tactic_places, hand.cards[index])] = True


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
def _tell_who_is_left_out(state: State, tables: Tables, chance: Chance) -> None:
    """The other side is not told the name of an action, so a pass would otherwise leave no trace."""
    phase, slots, step = state.phase, 0, Phase.ATTACK
    if phase == Phase.ORDER:
        slots, step = orderable(state, tables), Phase.ORDER
    elif phase == Phase.PICK_MOVER:
        slots, step = turns.movers(state, tables), Phase.MOVE
    elif phase == Phase.PICK_FIGHTER:
        slots = turns.fighters(state, tables)
    elif phase == Phase.MOVE or phase == Phase.ATTACK:
        slots, step = 1 << state.turn.unit, phase
    if slots != 0:
        announce(chance, Event.LEFT_OUT, state.active, slots >> slot_of(state.active, 0), step)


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
        combat.ignore_flags(state, chance)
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
    slot = slot_of(state.active, action - (actions.ORDER if action < actions.SELECT else actions.SELECT))
    if state.phase == Phase.ORDER:
        turns.give_order(state, slot, chance)
        turns.next_order(state, tables, chance)
    elif state.phase != Phase.PICK_FRIEND:
        state.turn.unit = slot
        state.phase = Phase.MOVE if state.phase == Phase.PICK_MOVER else Phase.ATTACK
    elif action < actions.SELECT:
        tactics.detach(state, tables, slot, chance)
    else:
        tactics.rally(state, tables, slot, chance)


@rule
def _decide(state: State, tables: Tables, action: int, chance: Chance) -> None:
    seat = player(state, tables)
    if action == actions.PASS:
        _tell_who_is_left_out(state, tables, chance)
        _decline(state, tables, chance)
    elif action < actions.ORDER:
        turns.play_command(state, tables, card_of(state, tables, seat, action), chance)
    elif action < actions.MOVE:
        _choose_friend(state, tables, action, chance)
    elif action < actions.ATTACK:
        _go_to(state, tables, seen_as(tables, seat, action - actions.MOVE), chance)
    elif action < actions.PLAY and state.phase == Phase.ATTACK:
        combat.attack(state, tables, slot_of(1 - seat, action - actions.ATTACK), chance)
    elif action < actions.PLAY:
        tactics.bombard(state, tables, slot_of(1 - seat, action - actions.ATTACK), chance)
    elif action < actions.BUY:
        tactics.play(state, tables, seat, card_of(state, tables, seat, action), chance)
    elif action == actions.BUY:
        turns.buy(state, tables, chance)
    elif state.phase == Phase.REMOVE:
        set_up.remove_card(state, tables, card_of(state, tables, seat, action), chance)
    elif action < actions.KEEP:
        turns.discard_tactic(state, tables, card_of(state, tables, seat, action), chance)
    elif action < actions.DECLARE:
        turns.keep(state, tables, card_of(state, tables, seat, action), chance)
    else:
        turns.declare(state, tables, Declared.WING + action - actions.DECLARE, chance)


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    """A decision rolls the dice that it leads to, but a second roll, such as a battle back, is an event of its own."""
    south, north = banners_of(state, tables, SOUTH), banners_of(state, tables, NORTH)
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
    for side, before in ((SOUTH, south), (NORTH, north)):
        if banners_of(state, tables, side) != before:
            announce(chance, Event.BANNERS, side, banners_of(state, tables, side), tables.banners)
        if has_won(state, tables, side):
            state.phase = Phase.OVER
