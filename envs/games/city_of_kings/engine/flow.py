"""The order of play. A round checks the objectives, advances the Time Tracker, and gives each player a turn.

A turn activates that player's creatures, applies their hero's impairments, and then spends their Action tokens.
Damage, flight and levels can interrupt any of these, so `find_decision` looks for them after every `apply`.
"""

from meeplegym.envs.games.city_of_kings.engine import (
    actions,
    activation,
    chapters,
    creatures,
    heroes,
    maps,
    skills,
    workers,
)
from meeplegym.envs.games.city_of_kings.engine.elements import fire_at, hero_enters
from meeplegym.envs.games.city_of_kings.engine.grid import holds
from meeplegym.envs.games.city_of_kings.engine.heroes import place_action_token
from meeplegym.envs.games.city_of_kings.engine.state import Aim, Decision, Piece, Stage, State
from meeplegym.envs.games.city_of_kings.engine.tables import Tables
from meeplegym.envs.games.city_of_kings.engine.terms import (
    NOBODY,
    TIMES,
    Charge,
    Event,
    Space,
    Statistic,
    Strength,
    Terrain,
    Time,
)
from meeplegym.envs.games.city_of_kings.engine.walking import walk
from meeplegym.envs.kit import CHANCE, OVER, SET_UP, Chance, announce, clear, rule, tally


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
def _advance_time(state: State, tables: Tables, chance: Chance) -> None:
    """Each return to Midnight costs 1 Hope, and clears the map of fire, frost and poison."""
    state.time = Time((state.time + 1) % TIMES)
    if state.time == Time.MIDNIGHT:
        state.hope -= 1
        clear(state.weak)
        clear(state.strong)
    announce(chance, Event.ROUND, state.time, state.hope)
    heroes.tally_for_all(tables, chance, Statistic.ROUNDS)
    state.stage = Stage.CREATURES


@rule
def action_tokens(state: State, tables: Tables) -> int:
    return tables.action_tokens + int(state.experience >= tables.extra_token_at)


@rule
def _suffer_impairments(state: State, tables: Tables) -> None:
    hero = state.heroes[state.turn.seat]
    if holds(state.terrain[Terrain.CITY], hero.tile):
        hero.poison = Strength.NONE
    heroes.harm(hero, tables.damage[hero.poison])  # apart, because a ward meets each source
    heroes.harm(hero, fire_at(state, tables, hero.tile))
    hero.ward = 0
    state.turn.tokens = action_tokens(state, tables)
    state.stage = Stage.ACTIONS


@rule
def _end_turn(state: State, tables: Tables) -> None:
    following = (state.turn.seat + 1) % tables.heroes
    clear(state.turn)
    state.turn.seat = following
    state.stage = Stage.OBJECTIVES if following == 0 else Stage.CREATURES


@rule
def _proceed(state: State, tables: Tables, chance: Chance) -> None:
    if state.decision == Decision.ABILITIES:
        creatures.draw_ability(state, tables, chance)
    elif state.stage == Stage.CREATURES:
        activation.activate(state, tables, chance)
    elif state.stage == Stage.IMPAIRMENTS:
        _suffer_impairments(state, tables)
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
def _begin(state: State, aim: int) -> None:
    """A plain Attack or Heal takes its Action token now, unless a skill or a Charge token has begun it."""
    if state.turn.aim == Aim.NONE:
        place_action_token(state, Space.ATTACK if aim == Aim.CREATURE else Space.HEAL)
        state.turn.aim = Aim(aim)


@rule
def _spend(state: State, charge: int, chance: Chance) -> None:
    state.chelon.charges[charge] -= 1
    tally(chance, Statistic.CHARGES_SPENT, state.mover)
    if charge == Charge.SHIELD:
        state.heroes[state.mover].incoming -= 1
    else:
        _begin(state, Aim.CREATURE if charge == Charge.ATTACK else Aim.HERO)
        state.turn.boost += 1


@rule
def _buy(state: State, tables: Tables, index: int) -> None:
    hero, item = state.heroes[state.mover], tables.items[index]
    place_action_token(state, Space.INTERACT)
    heroes.pay_from_barn(state, item.cost)
    hero.items[index] = True
    hero.raised[item.stat] = min(hero.raised[item.stat] + item.steps, tables.tracks[item.stat].steps)


@rule
def _meet(state: State, tables: Tables, letter: int, chance: Chance) -> None:
    quest = chapters.chapter_of(state, tables).quests[letter]
    place_action_token(state, Space.INTERACT)
    heroes.pay_from_barn(state, quest.wants)
    heroes.gain_experience(state, tables, quest.experience)
    state.npcs[letter] = 0
    announce(chance, Event.QUEST, state.mover, letter)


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
        skills.stop_placing(state)
    else:
        _end_turn(state, tables)


@rule
def _work(state: State, tables: Tables, action: int, chance: Chance) -> None:
    place_action_token(state, Space.WORK)
    if action == actions.GATHER:
        workers.gather(state, tables, chance)
    elif action == actions.TOWER:
        workers.handle_tower(state, chance)
    else:
        maps.explore(state, tables, state.heroes[state.mover].worker.tile, chance)


@rule
def _act(state: State, tables: Tables, action: int, chance: Chance) -> None:
    """Any action but a step. The tests follow the order of the action space."""
    seat = state.mover
    if action < actions.ABSORB:
        skills.place(state, tables, action - actions.PLACE, chance)
    elif action < actions.ATTACK:
        skills.absorb(state, tables, action - actions.ABSORB, chance)
    elif action < actions.HEAL:
        _begin(state, Aim.CREATURE)
        skills.attack(state, tables, action - actions.ATTACK, chance)
    elif action < actions.USE:
        _begin(state, Aim.HERO)
        skills.heal(state, tables, seat ^ (action - actions.HEAL), chance)
    elif action < actions.LEARN:
        skills.use(state, tables, action - actions.USE, chance)
    elif action < actions.RESET:
        skills.learn(state, tables, seat, action - actions.LEARN)
    elif action == actions.RESET:
        skills.reset_skills(state, seat)
    elif action < actions.SPEND:
        state.heroes[seat].stat_points -= 1
        state.heroes[seat].raised[action - actions.RAISE] += 1
    elif action < actions.BUY:
        _spend(state, action - actions.SPEND, chance)
    elif action < actions.MEET:
        _buy(state, tables, action - actions.BUY)
    elif action < actions.EXPLORE:
        _meet(state, tables, action - actions.MEET, chance)
    elif action == actions.EXPLORE:
        place_action_token(state, Space.EXPLORE)
        maps.explore(state, tables, state.heroes[seat].tile, chance)
    elif action < actions.PASS:
        _work(state, tables, action, chance)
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
        announce(chance, Event.END, 0, state.hope)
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
