"""The order of play. A round checks the objectives, advances the Time Tracker, and gives each player a turn.

A turn activates that player's creatures, applies their hero's impairments, and then spends their Action tokens.
Damage, flight and levels can interrupt any of these, so `find_decision` looks for them after every `apply`.
"""

from meeplegym.envs.games.city_of_kings import actions
from meeplegym.envs.games.city_of_kings.events import Event, Statistic
from meeplegym.envs.games.city_of_kings.rules import activation, chapters, creatures, heroes, maps, skills, turns
from meeplegym.envs.games.city_of_kings.rules.activation import ways_out
from meeplegym.envs.games.city_of_kings.rules.elements import hero_enters
from meeplegym.envs.games.city_of_kings.rules.heroes import place_action_token, raisable
from meeplegym.envs.games.city_of_kings.rules.walking import walk
from meeplegym.envs.games.city_of_kings.state import Aim, Decision, Piece, Stage, State
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import NOBODY, TIMES, Charge, Space, Time
from meeplegym.envs.kit import CHANCE, OVER, SET_UP, Chance, Mask, announce, clear, holds, mark, rule


@rule
def player(state: State, tables: Tables) -> int:
    if state.decision > Decision.ABILITIES:
        return state.mover
    if state.stage >= Stage.WON:
        return OVER
    return SET_UP if state.stage <= Stage.CHAPTER else CHANCE


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    return 1.0 if state.stage == Stage.WON else -1.0


@rule
def _ask(state: State, decision: int, seat: int) -> None:
    state.decision = Decision(decision)
    state.mover = seat


@rule
def find_decision(state: State, tables: Tables) -> None:
    turn = state.turn
    if state.stage >= Stage.WON:
        return _ask(state, Decision.NONE, 0)
    for seat in range(tables.heroes):
        if state.heroes[seat].incoming > 0:
            return _ask(state, Decision.SHIELD, seat)
    if creatures.awaiting_abilities(state) != NOBODY:
        return _ask(state, Decision.ABILITIES, 0)
    if state.howl != 0:
        return _ask(state, Decision.FLEE, 0 if state.heroes[0].fleeing else 1)
    if turn.placing or turn.absorbing:
        return _ask(state, Decision.PLACE if turn.placing else Decision.ABSORB, turn.seat)
    if turn.aim != Aim.NONE:
        return _ask(state, Decision.ATTACK if turn.aim == Aim.CREATURE else Decision.HEAL, turn.seat)
    # Levels wait for a chapter's set-up, so that they are spent knowing what it asks.
    for seat in range(tables.heroes if state.stage > Stage.CHAPTER else 0):
        if state.heroes[seat].skill_tokens > 0 and skills.learnable(state, tables, seat) != 0:
            return _ask(state, Decision.LEARN, seat)
        if state.heroes[seat].stat_points > 0 and heroes.raisable(tables, state.heroes[seat]) != 0:
            return _ask(state, Decision.RAISE, seat)
    if state.stage == Stage.ACTIONS:
        return _ask(state, Decision.ACT, turn.seat)
    return _ask(state, Decision.NONE, 0)


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    decision, seat = state.decision, state.mover
    if decision == Decision.ACT:
        turns.allow_turn(state, tables, mask)
    elif decision == Decision.SHIELD:
        mask[actions.SPEND + Charge.SHIELD] = mask[actions.PASS] = True
    elif decision == Decision.FLEE:
        mark(mask, ways_out(state, state.heroes[seat].tile, state.howl), actions.MOVE)
    elif decision == Decision.PLACE:
        mark(mask, skills.placeable(state, tables), actions.PLACE)
        mask[actions.PASS] = True
    elif decision == Decision.ABSORB:
        mark(mask, skills.absorbable(state, tables, skills.pending_skill(state, tables)), actions.ABSORB)
    elif decision == Decision.ATTACK:
        turns.allow_attacks(state, tables, mask)
    elif decision == Decision.HEAL:
        turns.allow_heals(state, tables, mask)
    elif decision == Decision.LEARN:
        mark(mask, skills.learnable(state, tables, seat), actions.LEARN)
        mask[actions.RESET] = skills.can_reset(state, tables, seat)
    elif decision == Decision.RAISE:
        mark(mask, raisable(tables, state.heroes[seat]), actions.RAISE)


@rule
def _advance_time(state: State, tables: Tables, chance: Chance) -> None:
    """Each return to Midnight costs 1 Hope, and clears the map of fire, frost and poison."""
    state.time = Time((state.time + 1) % TIMES)
    if state.time == Time.MIDNIGHT:
        state.hope -= 1
        clear(state.weak)
        clear(state.strong)
        announce(chance, Event.CLEAR)
    announce(chance, Event.ROUND, state.time, state.hope)
    heroes.tally_for_all(tables, chance, Statistic.ROUNDS)
    state.stage = Stage.CREATURES


@rule
def _proceed(state: State, tables: Tables, chance: Chance) -> None:
    if state.decision == Decision.ABILITIES:
        creatures.draw_ability(state, tables, chance)
    elif state.stage == Stage.CREATURES:
        activation.activate(state, tables, chance)
    elif state.stage == Stage.IMPAIRMENTS:
        turns.suffer_impairments(state, tables, chance)
    elif state.stage == Stage.OBJECTIVES:
        chapters.check_objectives(state, tables, chance)
    elif state.stage == Stage.TIME:
        _advance_time(state, tables, chance)
    elif state.stage == Stage.CHAPTER:
        chapters.set_up_piece(state, tables, chance)
    elif state.stage == Stage.RESOURCES:
        maps.lay_resource(state, tables, chance)
    elif state.stage == Stage.PITS:
        maps.dig_pit(state, tables, chance)
    else:
        maps.lay_outline(state, tables, chance)


@rule
def _flee(state: State, tables: Tables, tile: int, chance: Chance) -> None:
    announce(chance, Event.WALK, state.mover, Piece.HERO, tile)
    hero_enters(state, tables, state.mover, tile, chance)
    state.heroes[state.mover].fleeing = holds(state.howl, tile)


@rule
def _pass(state: State, tables: Tables, chance: Chance) -> None:
    if state.decision == Decision.SHIELD:
        heroes.take_damage(state, tables, state.mover, chance)
    elif state.decision == Decision.PLACE:
        heroes.stop_placing(state)
    else:
        turns.end_turn(state, tables)


@rule
def _act(state: State, tables: Tables, action: int, chance: Chance) -> None:
    """Any action but a step. The tests follow the order of the action space."""
    seat = state.mover
    if action < actions.ABSORB:
        skills.place(state, tables, action - actions.PLACE, chance)
    elif action < actions.ATTACK:
        skills.absorb(state, tables, action - actions.ABSORB, chance)
    elif action < actions.HEAL:
        turns.begin_aim(state, Aim.CREATURE)
        skills.attack(state, tables, action - actions.ATTACK, chance)
    elif action < actions.USE:
        turns.begin_aim(state, Aim.HERO)
        skills.heal(state, tables, seat ^ (action - actions.HEAL), chance)
    elif action < actions.LEARN:
        skills.use(state, tables, action - actions.USE, chance)
    elif action < actions.RESET:
        skills.learn(state, tables, seat, action - actions.LEARN, chance)
    elif action == actions.RESET:
        skills.reset_skills(state, seat, chance)
    elif action < actions.SPEND:
        heroes.raise_stat(state, tables, action - actions.RAISE, chance)
    elif action < actions.BUY:
        turns.spend(state, action - actions.SPEND, chance)
    elif action < actions.MEET:
        turns.buy(state, tables, action - actions.BUY, chance)
    elif action < actions.EXPLORE:
        turns.meet(state, tables, action - actions.MEET, chance)
    elif action == actions.EXPLORE:
        place_action_token(state, Space.EXPLORE)
        maps.explore(state, tables, state.heroes[seat].tile, chance)
    elif action < actions.PASS:
        turns.work(state, tables, action, chance)
    else:
        _pass(state, tables, chance)


@rule
def _settle(state: State, tables: Tables, chance: Chance) -> None:
    for seat in range(tables.heroes):
        if state.heroes[seat].incoming > 0 and not heroes.awaits_shield(state, tables, seat):
            heroes.take_damage(state, tables, seat, chance)
    if not (state.heroes[0].fleeing or state.heroes[1].fleeing):
        state.howl = 0
    if min(state.hope, state.morale) == 0:
        state.stage = Stage.LOST
        announce(chance, Event.END, 0)
    find_decision(state, tables)


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    if state.decision <= Decision.ABILITIES:
        _proceed(state, tables, chance)
    elif state.decision == Decision.FLEE:
        _flee(state, tables, action - actions.MOVE, chance)
    elif action < actions.WORKER:
        walk(state, tables, Piece.HERO, action - actions.MOVE, chance)
    elif action < actions.CHELON:
        walk(state, tables, Piece.WORKER, action - actions.WORKER, chance)
    elif action < actions.PLACE:
        walk(state, tables, Piece.CHELON, action - actions.CHELON, chance)
    else:
        if state.decision == Decision.ACT:
            heroes.end_move(state)
        _act(state, tables, action, chance)
    _settle(state, tables, chance)
