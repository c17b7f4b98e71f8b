"""What the rules rely on, beyond each field's range. It vets hand-written positions too."""

from meeplegym.envs.games.battlelore.rules import areas
from meeplegym.envs.games.battlelore.rules.combat import has_attacker
from meeplegym.envs.games.battlelore.rules.lore import hand_limit
from meeplegym.envs.games.battlelore.rules.piles import can_draw
from meeplegym.envs.games.battlelore.rules.set_up import NO_BRANCH, branch_to_thin, cards_left, command_of
from meeplegym.envs.games.battlelore.rules.superiority import is_shared
from meeplegym.envs.games.battlelore.rules.timing import candidates, holds_a_tactic, needs_a_choice
from meeplegym.envs.games.battlelore.rules.units import distance, has, held_by, is_free, side_of, slot_of, zone_of
from meeplegym.envs.games.battlelore.rules.victory import has_won
from meeplegym.envs.games.battlelore.state import (
    ARMY_SIZE,
    CARDS_REMOVED,
    SCOUTED,
    SIDES,
    Blow,
    Declared,
    Duty,
    Effect,
    Leader,
    Phase,
    State,
)
from meeplegym.envs.games.battlelore.tables.records import Entering, Tables
from meeplegym.envs.kit import require, rule


@rule
def _check_units(state: State, tables: Tables, side: int) -> None:
    refilling = state.phase == Phase.DRAW or Phase.BUY <= state.phase <= Phase.KEEP
    in_turn = (_command_is_spent(state, tables) and not refilling) or state.phase == Phase.OVER
    for slot in range(slot_of(side, 0), slot_of(side, ARMY_SIZE)):
        unit = state.units[slot]
        kind = tables.kinds[unit.kind]
        require((unit.figures > 0) == has(state.sides[side].alive, slot), "a unit is alive while it has figures")
        if unit.figures == 0:
            require(unit.kind | unit.hex | unit.duty | unit.inspired == 0, "write a destroyed unit as {}")
            continue
        require(unit.figures <= kind.figures, "a unit has at most its full number of figures")
        require(tables.ground[unit.hex].entering != Entering.IMPASSABLE, "a unit stands in a river or off the board")
        require(state.occupants[unit.hex] == slot + 1, "two units stand on one hex")
        require(areas.holds(held_by(state, side), unit.hex), "a unit's hex is missing from its side's")
        require(unit.setting_up == 0 or kind.sets_up, "this kind of unit does not set up")
        ordered = side == state.active and in_turn
        require(unit.duty == Duty.IDLE or ordered, "only the active side has orders, between its command and its draw")
        declaring = state.phase == Phase.DECLARE and is_shared(zone_of(tables, side, unit.hex))
        require(unit.declared == Declared.NOT_YET or declaring, 'a unit on a shared hex is declared in "declare"')


@rule
def _check_side(state: State, tables: Tables, seat: int) -> None:
    side, phase = state.sides[seat], state.phase
    for amount in side.in_force:
        require(amount == 0 or side.played, 'effects in force need "played"')
    for count in side.to_remove:
        require(count == 0 or phase == Phase.REMOVE, 'cards are to be removed only in "remove"')
    if phase == Phase.COUNCIL:
        require(side.commands.size + side.tactics.size == 0, "cards are dealt after the councils are chosen")
        return
    require(side.council[Leader.COMMANDER] > 0, "a side needs a commander")
    spent = int(seat == state.active and _command_is_spent(state, tables))
    held = side.commands.size + spent
    require(held <= command_of(side), "a command hand, with the card in play, is at most 3 + the commander's level")
    dealt = phase != Phase.DEAL and phase != Phase.REMOVE and phase != Phase.OVER
    require(held > 0 or not dealt, "a side needs a command card")
    over = int(phase == Phase.DISCARD and seat == state.active)
    require(side.tactics.size <= hand_limit(tables, side) + over, "a tactical hand is over its limit")
    require(phase == Phase.OVER or not has_won(state, tables, seat), 'a side has won, so the phase is "over"')


@rule
def _command_is_spent(state: State, tables: Tables) -> bool:
    """Whether the active side has played its command card and not yet replaced it."""
    phase = tables.tactics[state.turn.tactic].moment if holds_a_tactic(state) else state.phase
    in_turn = phase == Phase.ROLL or phase == Phase.DRAW or Phase.COMMAND < phase != Phase.DECLARE
    return in_turn and state.strike.blow != Blow.BARRAGE


@rule
def _check_cards(state: State, tables: Tables) -> None:
    removed = 0
    for copies in state.removed:
        removed += copies
    for branch in range(len(state.sides[0].to_remove)):
        wanted = state.sides[0].to_remove[branch] + state.sides[1].to_remove[branch]
        require(wanted == 0 or wanted <= cards_left(state, tables, branch), "the pile has too few cards to remove")
        removed += wanted
    require(removed <= 3 * SIDES * CARDS_REMOVED, "at most 30 cards are removed")
    require(
        state.scouted.size == (SCOUTED if state.phase == Phase.KEEP else 0),
        'two cards are scouted in "keep", else none',
    )
    require(state.phase != Phase.BUY or can_draw(state.tactics), "there is no tactical card to buy")
    if state.phase == Phase.REMOVE:
        branch = branch_to_thin(state)
        require(branch != NO_BRANCH and state.sides[state.active].to_remove[branch] > 0, "no card is to be removed")


@rule
def _check_turn(state: State, tables: Tables) -> None:
    phase, turn = state.phase, state.turn
    if holds_a_tactic(state):
        tactic = tables.tactics[turn.tactic]
        require(tactic.moment < Phase.ANSWER_COMMAND and state.sides[state.active].played, "no card is being played")
        if needs_a_choice(tactic) or phase != Phase.ANSWER_TACTIC:
            require(needs_a_choice(tactic) and candidates(state, tables, tactic) != 0, "the card has nothing to choose")
        if phase != Phase.ANSWER_TACTIC:
            barrage = tactic.levels[0][Effect.BARRAGE] > 0
            require((phase == Phase.PICK_ENEMY) == barrage, "only a barrage picks an enemy")
            ordering = state.sides[state.active].in_force[Effect.ORDERS] > 0
            require(ordering == (tactic.moment == Phase.ORDER), "orders are in force while a card gives them")
        phase = tactic.moment
    unit = state.units[turn.unit]
    if phase == Phase.MOVE or Phase.ATTACK <= phase <= Phase.PURSUE or has_attacker(state.strike):
        require(unit.duty != Duty.IDLE, "turn.unit must be an ordered unit")
    if phase == Phase.DECLARE:
        require(unit.figures > 0 and is_shared(zone_of(tables, 0, unit.hex)), "turn.unit must be on a shared hex")
        require(unit.declared == Declared.NOT_YET, "turn.unit is declared already")


@rule
def _check_strike(state: State, tables: Tables) -> None:
    phase, strike = state.phase, state.strike
    rolling = phase == Phase.ROLL or phase >= Phase.ANSWER_ATTACK
    under_way = rolling or phase == Phase.RETREAT or phase == Phase.GAIN_GROUND
    require((strike.blow != Blow.NONE) == under_way, "a strike is under way from its dice to the gain of ground")
    if not under_way:
        return
    target, attacker = state.units[strike.target], state.units[strike.attacker]
    replying = strike.blow == Blow.BATTLE_BACK or strike.blow == Blow.FIRST_STRIKE
    require((side_of(strike.target) == state.active) == replying, "the strike's target is on the wrong side")
    require(phase < Phase.ANSWER_ATTACK or strike.blow == Blow.ATTACK, "only an attack is answered")
    if strike.blow != Blow.BARRAGE:
        require(attacker.figures > 0 and side_of(strike.attacker) != side_of(strike.target), "no such attacker")
        require(state.turn.unit == (strike.target if replying else strike.attacker), "turn.unit must be in the fight")
    if phase == Phase.GAIN_GROUND:
        near = distance(tables, attacker.hex, strike.hex) == 1 and is_free(state, tables, strike.hex)
        require(near and not replying and strike.blow != Blow.BARRAGE, "ground is gained into an empty adjacent hex")
    else:
        require(target.figures > 0 and (not rolling or target.hex == strike.hex), "the target is not at strike.hex")
        require(phase != Phase.RETREAT or strike.flags > 0, "a retreat needs a flag")
    if strike.melee:
        require(replying or distance(tables, attacker.hex, strike.hex) == 1, "a melee is between adjacent hexes")


@rule
def invariants(state: State, tables: Tables) -> None:
    if state.phase == Phase.MUSTER:
        require(state.sides[0].slots + state.sides[1].slots == 0, "the armies are on the field before they muster")
        return
    require(state.turns < tables.most_turns or state.phase == Phase.OVER, "the turn limit has passed")
    for side in range(len(state.sides)):
        _check_units(state, tables, side)
        _check_side(state, tables, side)
    _check_cards(state, tables)
    if state.phase != Phase.OVER:
        _check_turn(state, tables)
        _check_strike(state, tables)
