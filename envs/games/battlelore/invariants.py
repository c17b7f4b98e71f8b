"""All that the rules rely on. It vets hand-written positions too."""

from meeplegym.envs.games.battlelore.board import SIDES
from meeplegym.envs.games.battlelore.lore import hand_limit, is_shared
from meeplegym.envs.games.battlelore.movement import SETTING_UP
from meeplegym.envs.games.battlelore.set_up import CARDS_REMOVED, NO_BRANCH, branch_to_thin, command_of
from meeplegym.envs.games.battlelore.state import (
    ARMY_SIZE,
    COMMANDS,
    MOST_LEVEL,
    MOST_LORE,
    TACTICS,
    Blow,
    Declared,
    Duty,
    Effect,
    Leader,
    Phase,
    State,
)
from meeplegym.envs.games.battlelore.tables import MOST_DICE, Entering, Tables
from meeplegym.envs.games.battlelore.timing import candidates, needs_a_choice
from meeplegym.envs.games.battlelore.units import distance, has_won, is_free, side_of, slots_of, zone_of
from meeplegym.envs.kit import require, rule

MOST_AMOUNT = 6
MOST_ATTACKS = 3


@rule
def _check_units(state: State, tables: Tables, side: int) -> None:
    refilling = state.phase == Phase.DRAW or Phase.BUY <= state.phase <= Phase.KEEP
    in_turn = (_command_is_spent(state, tables) and not refilling) or state.phase == Phase.OVER
    for slot in slots_of(state, side):
        unit = state.units[slot]
        kind = tables.kinds[unit.kind]
        require(0 <= unit.figures <= kind.figures, "a unit has at most its full number of figures")
        if unit.figures == 0:
            require(unit.kind | unit.hex | unit.duty | unit.inspired == 0, "write a destroyed unit as {}")
            continue
        require(tables.ground[unit.hex].entering != Entering.IMPASSABLE, "a unit stands in a river or off the board")
        require(state.occupants[unit.hex] == slot + 1, "two units stand on one hex")
        require(0 <= unit.setting_up <= SETTING_UP * kind.sets_up, "only a heavy gun sets up, for at most 2 turns")
        require(0 <= unit.attacks <= MOST_ATTACKS, "a unit has made from 0 to 3 attacks")
        ordered = side == state.active and in_turn
        require(unit.duty == Duty.IDLE or ordered, "only the active side has orders, between its command and its draw")
        shared = is_shared(zone_of(tables, side, unit.hex))
        declaring = state.phase == Phase.DECLARE and shared
        require(unit.declared == Declared.NOT_YET or declaring, 'a unit on a shared hex is declared in "declare"')


@rule
def _check_side(state: State, tables: Tables, seat: int) -> None:
    side, phase = state.sides[seat], state.phase
    require(0 <= side.lore <= MOST_LORE, "lore is from 0 to 30,000")
    require(0 <= side.banners <= ARMY_SIZE, "banners are from 0 to 16")
    for level in side.council:
        require(0 <= level <= MOST_LEVEL, "a leader's level is from 0 to 3")
    for amount in side.in_force:
        require(0 <= amount <= MOST_AMOUNT * side.played, 'effects are from 0 to 6, and need "played"')
    for count in side.to_remove:
        require(0 <= count <= CARDS_REMOVED * (phase == Phase.REMOVE), 'up to 5 cards are to be removed, in "remove"')
    if phase == Phase.COUNCIL:
        require(side.commands.size + side.tactics.size == 0, "cards are dealt after the councils are chosen")
        return
    require(side.council[Leader.COMMANDER] > 0, "a side needs a commander")
    spent = int(seat == state.active and _command_is_spent(state, tables))
    require(
        side.commands.size + spent <= command_of(side),
        "a command hand, with the card in play, is at most 3 + the commander's level",
    )
    dealt = phase != Phase.DEAL and phase != Phase.REMOVE and phase != Phase.OVER
    require(side.commands.size + spent > 0 or not dealt, "a side needs a command card")
    over = int(phase == Phase.DISCARD and seat == state.active)
    require(side.tactics.size <= hand_limit(tables, side) + over, "a tactical hand is over its limit")
    require(phase == Phase.OVER or not has_won(state, tables, seat), 'a side has won, so the phase is "over"')


@rule
def _is_melee_or_shot(state: State) -> bool:
    return state.strike.blow != Blow.NONE and state.strike.blow != Blow.BARRAGE


@rule
def _holds_a_tactic(state: State) -> bool:
    return state.phase == Phase.ANSWER_TACTIC or state.phase == Phase.PICK_FRIEND or state.phase == Phase.PICK_ENEMY


@rule
def _command_is_spent(state: State, tables: Tables) -> bool:
    """Whether the active side has played its command card and not yet replaced it."""
    phase = tables.tactics[state.turn.tactic].moment if _holds_a_tactic(state) else state.phase
    in_turn = phase == Phase.ROLL or phase == Phase.DRAW or Phase.COMMAND < phase != Phase.DECLARE
    return in_turn and state.strike.blow != Blow.BARRAGE


@rule
def _check_cards(state: State, tables: Tables) -> None:
    for card in range(COMMANDS):
        counted = state.commands.deck[card] >= 0 and state.commands.discards[card] >= 0
        require(counted, "there are not that many copies of a command card")
    removed = 0
    for card in range(TACTICS):
        counted = state.tactics.deck[card] >= 0 and state.tactics.discards[card] >= 0 and state.removed[card] >= 0
        require(counted, "there are not that many copies of a tactical card")
        removed += state.removed[card]
    for branch in range(len(state.sides[0].to_remove)):
        wanted, left = state.sides[0].to_remove[branch] + state.sides[1].to_remove[branch], 0
        for card in range(TACTICS):
            left += state.tactics.deck[card] * int(tables.tactics[card].leader == branch)
        require(wanted <= left, "the pile has too few cards to remove")
        removed += wanted
    require(removed <= 3 * SIDES * CARDS_REMOVED, "at most 30 cards are removed")
    require(state.scouted.size == (2 if state.phase == Phase.KEEP else 0), 'two cards are scouted in "keep", else none')
    if state.phase == Phase.REMOVE:
        branch = branch_to_thin(state)
        require(branch != NO_BRANCH and state.sides[state.active].to_remove[branch] > 0, "no card is to be removed")


@rule
def _check_turn(state: State, tables: Tables) -> None:
    phase, turn = state.phase, state.turn
    for amount in (turn.orders.quotas[0], turn.orders.quotas[1], turn.orders.quotas[2], turn.orders.free):
        require(0 <= amount <= ARMY_SIZE, "a card gives from 0 to 16 orders")
    require(0 <= turn.orders.lore_faces <= MOST_DICE, "there are from 0 to 10 lore faces")
    if _holds_a_tactic(state):
        tactic = tables.tactics[turn.tactic]
        require(tactic.moment < Phase.ANSWER_COMMAND and state.sides[state.active].played, "no card is being played")
        if needs_a_choice(tactic) or phase != Phase.ANSWER_TACTIC:
            require(needs_a_choice(tactic) and candidates(state, tables, tactic) != 0, "the card has nothing to choose")
        if phase != Phase.ANSWER_TACTIC:
            require(
                (phase == Phase.PICK_ENEMY) == (tactic.levels[0][Effect.BARRAGE] > 0), "only a barrage picks an enemy"
            )
            ordering = state.sides[state.active].in_force[Effect.ORDERS] > 0
            require(ordering == (tactic.moment == Phase.ORDER), "orders are in force while a card gives them")
        phase = tactic.moment
    unit = state.units[turn.unit]
    if phase == Phase.MOVE or Phase.ATTACK <= phase <= Phase.PURSUE or _is_melee_or_shot(state):
        require(unit.duty != Duty.IDLE, "turn.unit must be an ordered unit")
    if phase == Phase.DECLARE:
        require(unit.figures > 0 and is_shared(zone_of(tables, 0, unit.hex)), "turn.unit must be on a shared hex")


@rule
def _check_strike(state: State, tables: Tables) -> None:
    phase, strike = state.phase, state.strike
    rolling = phase == Phase.ROLL or phase >= Phase.ANSWER_ATTACK
    under_way = rolling or phase == Phase.RETREAT or phase == Phase.GAIN_GROUND
    require((strike.blow != Blow.NONE) == under_way, "a strike is under way from its dice to the gain of ground")
    for amount in (strike.hits, strike.flags, strike.lore, strike.may_ignore):
        require(0 <= amount <= MOST_DICE, "hits, flags and lore faces are from 0 to 10")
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
        require(
            state.sides[0].slots + state.sides[1].slots == 0, 'a position with units needs a phase, such as "command"'
        )
        return
    require(0 <= state.turns < tables.most_turns + int(state.phase == Phase.OVER), "the turn limit has passed")
    for side in range(SIDES):
        _check_units(state, tables, side)
        _check_side(state, tables, side)
    _check_cards(state, tables)
    if state.phase != Phase.OVER:
        _check_turn(state, tables)
        _check_strike(state, tables)
