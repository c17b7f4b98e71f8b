"""The heuristic for The City of Kings.

A turn goes down a list: close in on the quarry, prepare with tokens or Chelon, strike, get out of deadly danger, run
the worker's errand, and spend what is left on healing and preparing. A value is a place on that list; 0 ends the turn.
"""

from meeplegym.agents.base import RulesOfThumb
from meeplegym.agents.heuristics.city_of_kings import plans
from meeplegym.agents.heuristics.city_of_kings.levels import rate_levels
from meeplegym.agents.heuristics.city_of_kings.placing import ON_A_CREATURE, rate_absorbing, rate_placing
from meeplegym.agents.heuristics.city_of_kings.plans import NEVER, Dangers, Settings, danger_at, route, toll, way_length
from meeplegym.envs.games.city_of_kings import actions
from meeplegym.envs.games.city_of_kings.estimates import blow_of
from meeplegym.envs.games.city_of_kings.rules import skills
from meeplegym.envs.games.city_of_kings.rules.creatures import bar_of, creature_tiles, life_left
from meeplegym.envs.games.city_of_kings.rules.elements import fire_at, tokens_of
from meeplegym.envs.games.city_of_kings.rules.heroes import health_left, in_range, open_spaces, stat
from meeplegym.envs.games.city_of_kings.rules.turns import targets
from meeplegym.envs.games.city_of_kings.state import Decision, Hero, Piece, State, chapter_of
from meeplegym.envs.games.city_of_kings.tables.grid import TILES, distance, first_steps, one_step
from meeplegym.envs.games.city_of_kings.tables.records import Skill, Tables
from meeplegym.envs.games.city_of_kings.tables.terms import (
    CREATURES,
    ITEMS,
    NOBODY,
    SKILLS,
    Character,
    Charge,
    Effect,
    Element,
    Space,
    Stat,
    Strength,
    Terrain,
)
from meeplegym.envs.kit import Mask, Values, count_bits, holds, lowest_bit, members, only, rule, scratch

_SPARE, _PREPARE, _DODGE, _ERRAND, _MEND, _TRAVEL, _SURVIVE, _STRIKE, _LOAD, _CLOSE_IN, _FREE = range(10, 120, 10)


@rule
def _rate_tiles(state: State, tables: Tables, values: Values, steps: int, value: float, dangers: Dangers) -> None:
    """A hero's steps, the less harmful first, and never one that kills."""
    health = health_left(tables, state.heroes[state.mover])
    for tile in members(steps):
        if fire_at(state, tables, tile) < health:
            rated = value - 0.5 * toll(state, tables, tile) - 0.1 * dangers.blows[tile]
            values[actions.MOVE + tile] = max(values[actions.MOVE + tile], rated)


@rule
def _hazards(state: State) -> int:
    return tokens_of(state, Element.FIRE) | tokens_of(state, Element.POISON)


@rule
def _steps_left(state: State, tables: Tables, spared_tokens: int) -> int:
    turn = state.turn
    moves = min(tables.spaces[Space.MOVE] - turn.used[Space.MOVE], max(turn.tokens - spared_tokens, 0))
    return moves * stat(tables, state.heroes[state.mover], Stat.MOVE) + (turn.steps if turn.walker == Piece.HERO else 0)


@rule
def _rate_retreat(state: State, tables: Tables, values: Values, dangers: Dangers, deadly: bool) -> None:
    hero, unexplored = state.heroes[state.mover], state.terrain[Terrain.UNEXPLORED]
    land, least, havens = state.land & ~_hazards(state), danger_at(state, tables, dangers, hero.tile), 0
    reached = front = only(hero.tile)
    for _ in range(min(_steps_left(state, tables, 0), 4 if deadly else 2)):
        front = one_step(front, land, unexplored) & ~reached
        reached |= front
        for tile in members(front):
            danger = danger_at(state, tables, dangers, tile)
            if danger < least:
                least, havens = danger, only(tile)
    free = state.turn.walker == Piece.HERO and not holds(open_spaces(state, tables), Space.ATTACK)
    value = _FREE if free else _SURVIVE if deadly else _DODGE
    _rate_tiles(
        state, tables, values, first_steps(hero.tile, havens, land | only(hero.tile), unexplored), value, dangers
    )


@rule
def _should_rest(state: State, tables: Tables, dangers: Dangers, prey: int) -> bool:
    """Wounded, safe for now, and unable to win the fight at a blow or to survive the answer."""
    hero, creature = state.heroes[state.mover], state.creatures[prey]
    health, heal = health_left(tables, hero), stat(tables, hero, Stat.HEAL)
    if hero.damage <= heal or dangers.blows[hero.tile] > 0 or hero.poison != Strength.NONE:
        return False
    blow = skills.attack_damage(state, tables, state.mover, creature, 1 + state.chelon.charges[Charge.ATTACK])
    return dangers.blows[creature.tile] >= health and life_left(tables, creature) > blow


@rule
def _rate_travel(state: State, tables: Tables, values: Values, dangers: Dangers, prey: int, may_strike: bool) -> None:
    hero, chapter, unexplored = state.heroes[state.mover], chapter_of(state, tables), state.terrain[Terrain.UNEXPLORED]
    city, goals, value = state.terrain[Terrain.CITY], plans.npcs_to_meet(state, tables), float(_TRAVEL)
    seeking = state.explored < chapter.explore or (state.slain < chapter.slay and prey == NOBODY)
    engaged = prey != NOBODY and (goals == 0 or distance(state.creatures[prey].tile, hero.tile) <= 2)
    to_city = distance(hero.tile, lowest_bit(city))
    if (hero.poison == Strength.STRONG and to_city <= 4 and not engaged) or (
        not engaged and to_city <= 2 and (hero.poison != Strength.NONE or plans.can_shop(state, tables))
    ):
        goals = city
    elif engaged:
        goals = tables.within[state.creatures[prey].tile][stat(tables, hero, Stat.RANGE)] & state.land
        goals = goals & ~_hazards(state) if goals & ~_hazards(state) != 0 and not holds(goals, hero.tile) else goals
        near = way_length(hero.tile, goals, state.land, unexplored) <= _steps_left(state, tables, 1)
        if may_strike and near and not _should_rest(state, tables, dangers, prey):
            value = float(_CLOSE_IN)
    elif goals == 0:
        goals, value = unexplored, float(_TRAVEL if seeking else _SPARE)
        values[actions.EXPLORE] = _SPARE if state.turn.tokens > 1 and hero.damage == 0 else NEVER
    if seeking and prey == NOBODY:
        values[actions.EXPLORE] = _TRAVEL
    steps = route(state, hero.tile, goals, _hazards(state))
    if steps != 0 and steps & one_step(only(hero.tile), state.land, unexplored) == 0:
        values[actions.EXPLORE] = _TRAVEL
    for tile in members(steps if value != _CLOSE_IN else 0):
        if dangers.blows[tile] > 0 and (engaged or dangers.blows[tile] >= health_left(tables, hero)):
            steps &= ~only(tile)  # better to let it come, and strike first
    _rate_tiles(state, tables, values, steps, _FREE if state.turn.walker == Piece.HERO else value, dangers)


@rule
def _blow_worth(state: State, tables: Tables, slot: int, skill: Skill) -> float:
    creature, hero = state.creatures[slot], state.heroes[state.mover]
    damage, life = skills.aimed_damage(state, tables, state.mover, creature, skill), life_left(tables, creature)
    needed = 0.1 * plans.worth_killing(state, tables, slot) - 2 * int(plans.is_doomed(state, tables, creature))
    if damage >= life:
        return 8 + 0.1 * life + needed
    reflect = 0 if skill.effect == Effect.BOLT else bar_of(tables, creature).reflect
    snares = skill.effect == Effect.SNARE and creature.boss == 0 and not creature.idle
    if reflect >= health_left(tables, hero) or (damage == 0 and not snares):
        return -_FREE
    return min(0.5 * damage + 2 * damage / life + 0.5 * snares * blow_of(state, tables, creature), 7.0) + needed


@rule
def _rate_attacks(state: State, tables: Tables, mask: Mask, values: Values, options: Settings) -> None:
    best, skill, short = 0.0, skills.pending_skill(state, tables), False
    for slot in range(CREATURES):
        if mask[actions.ATTACK + slot]:
            values[actions.ATTACK + slot] = _STRIKE + _blow_worth(state, tables, slot, skill)
            if values[actions.ATTACK + slot] > best - _FREE:
                creature = state.creatures[slot]
                best = values[actions.ATTACK + slot] + _FREE
                short = skills.aimed_damage(state, tables, state.mover, creature, skill) < life_left(tables, creature)
                short &= bar_of(tables, creature).reflect < health_left(tables, state.heroes[state.mover])
    if options.chelon and short:
        values[actions.SPEND + Charge.ATTACK] = max(best - _FREE, _STRIKE) + 0.1


@rule
def _heal_worth(state: State, tables: Tables, dangers: Dangers, hero: Hero, amount: int) -> float:
    danger, health = danger_at(state, tables, dangers, hero.tile), health_left(tables, hero)
    value = _SURVIVE + 1 if health <= danger < health + min(amount, hero.damage) else _PREPARE + 1
    value = max(value, _MEND if 2 * hero.damage >= stat(tables, hero, Stat.HEALTH) else 0)
    return value + 0.1 * hero.damage + 0.3 * hero.poison


@rule
def _rate_heals(state: State, tables: Tables, mask: Mask, values: Values, dangers: Dangers, options: Settings) -> None:
    best, skill = NEVER, skills.pending_skill(state, tables)
    amount = stat(tables, state.heroes[state.mover], Stat.HEAL) + skills.power(state, tables, skill) + state.turn.boost
    for offset in range(tables.heroes):
        hero = state.heroes[state.mover ^ offset]
        if mask[actions.HEAL + offset]:
            values[actions.HEAL + offset] = _heal_worth(state, tables, dangers, hero, amount)
            if values[actions.HEAL + offset] > best:
                best = values[actions.HEAL + offset]
                values[actions.SPEND + Charge.HEAL] = best + 0.1 if options.chelon and hero.damage > amount else NEVER


@rule
def _mend_worth(state: State, tables: Tables, skill: Skill, dangers: Dangers) -> float:
    """A skill that heals is kept for poison, and for wounds that a plain Heal would leave open."""
    healer, best = state.heroes[state.mover], NEVER
    plain = stat(tables, healer, Stat.HEAL)
    amount = plain + skills.power(state, tables, skill)
    for seat in range(tables.heroes):
        hero = state.heroes[seat]
        if not holds(in_range(tables, healer), hero.tile):
            continue
        worth = _heal_worth(state, tables, dangers, hero, amount) + 1
        if hero.poison != Strength.NONE:
            best = max(best, worth, _MEND + 2)
        elif hero.damage > plain + int(skill.resource != NOBODY) or (hero.damage > 0 and worth > _SURVIVE):
            best = max(best, worth)
    return best


@rule
def _can_fetch_chelon(state: State, tables: Tables) -> bool:
    """Whether he is here, or one Move brings him."""
    turn, hero = state.turn, state.heroes[state.mover]
    steps = turn.steps if turn.walker == Piece.CHELON else 0
    if holds(open_spaces(state, tables), Space.CHELON_MOVE):
        steps += stat(tables, hero, Stat.MOVE)
    return way_length(state.chelon.tile, only(hero.tile), state.land, state.terrain[Terrain.UNEXPLORED]) <= steps


@rule
def _skill_worth(
    state: State, tables: Tables, skill: Skill, values: Values, dangers: Dangers, options: Settings
) -> float:
    hero, slots, effect = state.heroes[state.mover], targets(state, tables), skill.effect
    danger = danger_at(state, tables, dangers, hero.tile)
    if (
        skill.resource != NOBODY
        and plans.spare(state, tables, skill.resource) <= 0
        and danger < health_left(tables, hero)
    ):
        return NEVER
    fighting = slots != 0 and holds(open_spaces(state, tables), Space.ATTACK)
    if effect == Effect.DEEP_LEARNINS:
        worth = rate_placing(state, tables, values) if options.deep_learnins else NEVER
        if worth > 0 and fighting and state.turn.tokens > 1:
            return _LOAD
        return _ERRAND + 5 if worth >= ON_A_CREATURE else _PREPARE + 5 if worth > 0 else NEVER
    if effect <= Effect.SWEEP:
        best = NEVER
        for slot in members(slots):
            best = max(best, _STRIKE + _blow_worth(state, tables, slot, skill) + 0.2 - 0.3 * count_bits(skill.spaces))
        return best + (count_bits(slots) - 1 if effect == Effect.SWEEP else 0)
    if effect == Effect.MEND:
        return _mend_worth(state, tables, skill, dangers)
    if effect == Effect.WARD:
        if (
            danger
            >= health_left(tables, hero)
            > danger - skills.power(state, tables, skill) * max(count_bits(slots), 1)
        ):
            return _SURVIVE + 2
        return _MEND + 3 if danger > 1 and hero.ward == 0 and skill.amount > 1 else _DODGE - 1 if danger > 0 else NEVER
    if effect == Effect.DASH or not options.chelon:
        return NEVER
    near = _can_fetch_chelon(state, tables)
    tokens = state.turn.tokens - int(state.chelon.tile != hero.tile and state.turn.walker != Piece.CHELON)
    if effect == Effect.CHARGE_ATTACK:
        if fighting and near and tokens > 1 and skills.free_slots(state) > 1:
            return _LOAD
        return _PREPARE + 3 if skills.free_slots(state) > 1 and danger == 0 else _SPARE + 3
    if effect == Effect.CHARGE_SHIELD and danger > 0 and state.chelon.tile == hero.tile:
        gained = min(skill.amount, skills.free_slots(state))
        if danger >= health_left(tables, hero) + state.chelon.charges[Charge.SHIELD]:
            return _SURVIVE + 2 + 0.1 * gained
        return _MEND + 2 + 0.1 * gained if gained > 1 or skill.resource == NOBODY else NEVER
    return _PREPARE + 4 if effect == Effect.CHARGE_HEAL and hero.damage > 2 and near else NEVER


@rule
def _rate_chelon(state: State, tables: Tables, values: Values, may_strike: bool) -> None:
    hero, value = state.heroes[state.mover], _DODGE + 2
    if state.turn.walker == Piece.CHELON:
        value = _FREE
    elif may_strike and targets(state, tables) != 0 and _can_fetch_chelon(state, tables):
        value = _LOAD + 1 if state.turn.tokens > (1 if state.chelon.charges[Charge.ATTACK] > 0 else 2) else value
    steps = first_steps(state.chelon.tile, only(hero.tile), state.land, state.terrain[Terrain.UNEXPLORED])
    for tile in members(steps):
        values[actions.CHELON + tile] = value


@rule
def _rate_work(state: State, tables: Tables, values: Values) -> None:
    worker, goals, value = state.heroes[state.mover].worker, plans.errand(state, tables), _ERRAND
    if goals == 0 and plans.restocking(state, tables) != 0:
        goals, value = plans.restocking(state, tables), _PREPARE + 2
    elif goals == 0:
        goals, value = plans.shopping(state, tables), _SPARE + 1
    elif state.turn.used[Space.ATTACK] == 0 and state.creatures[0].bar | state.creatures[1].bar == 0:
        value = _TRAVEL - 2
    if holds(goals, worker.tile) and goals != state.lookout:
        values[actions.TOWER if goals in (state.site, state.tower) else actions.GATHER] = value
    steps = route(state, worker.tile, goals, creature_tiles(state))
    if steps != 0 and steps & one_step(only(worker.tile), state.land, state.terrain[Terrain.UNEXPLORED]) == 0:
        values[actions.EXPLORE + 1] = value
    for tile in members(steps & ~creature_tiles(state)):
        values[actions.WORKER + tile] = _FREE if state.turn.walker == Piece.WORKER else value


@rule
def _rate_turn(state: State, tables: Tables, mask: Mask, values: Values, dangers: Dangers, options: Settings) -> None:
    hero, spaces = state.heroes[state.mover], open_spaces(state, tables)
    danger, may_strike = danger_at(state, tables, dangers, hero.tile), holds(spaces, Space.ATTACK)
    shields = state.chelon.charges[Charge.SHIELD] if state.chelon.tile == hero.tile else 0
    deadly = danger - shields - hero.ward >= health_left(tables, hero)
    prey = plans.quarry(state, tables)
    if not (may_strike and targets(state, tables) != 0 and prey != NOBODY and holds(targets(state, tables), prey)):
        _rate_travel(state, tables, values, dangers, prey, may_strike)
    if deadly or (danger > shields and not may_strike):
        _rate_retreat(state, tables, values, dangers, deadly)
    _rate_attacks(state, tables, mask, values, options)
    _rate_heals(state, tables, mask, values, dangers, options)
    for index in range(SKILLS):
        if mask[actions.USE + index]:
            skill = tables.sheets[state.mover].skills[index]
            values[actions.USE + index] = _skill_worth(state, tables, skill, values, dangers, options)
    if options.chelon and state.chelon.unlocked and tables.sheets[state.mover].character == Character.RAPUIL:
        _rate_chelon(state, tables, values, may_strike)
    _rate_work(state, tables, values)
    values[actions.MEET] = values[actions.MEET + 1] = _FREE + 1
    for index in range(ITEMS):
        values[actions.BUY + index] = _FREE + 1 if plans.is_spare(state, tables, tables.items[index].cost) else NEVER


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values, options: Settings) -> None:
    decision, dangers = state.decision, scratch(Dangers)
    for action in range(actions.PASS):
        values[action] = NEVER
    if decision in (Decision.LEARN, Decision.RAISE):
        return rate_levels(state, tables, values, options)
    plans.find_dangers(state, tables, dangers)
    if decision == Decision.ACT:
        _rate_turn(state, tables, mask, values, dangers, options)
    elif decision == Decision.ATTACK:
        _rate_attacks(state, tables, mask, values, options)
    elif decision == Decision.HEAL:
        _rate_heals(state, tables, mask, values, dangers, options)
    elif decision == Decision.PLACE:
        rate_placing(state, tables, values)
    elif decision == Decision.SHIELD:
        values[actions.SPEND + Charge.SHIELD] = 1.0 if options.chelon else NEVER
    elif decision == Decision.ABSORB:
        rate_absorbing(state, tables, values)
    for tile in range(TILES if decision == Decision.FLEE else 0):
        values[actions.MOVE + tile] = -toll(state, tables, tile) - danger_at(state, tables, dangers, tile)
    return None


NEOBA = RulesOfThumb(rate, {"deep_learnins": True}, revision=2)
RAPUIL = RulesOfThumb(rate, {"chelon": True}, revision=2)
ANCIENT_ALLIES = RulesOfThumb(rate, {"chelon": True, "deep_learnins": True}, revision=2)
