"""Skill trees, and using a skill: its costs, then the token that it absorbs, then its target."""

from meeplegym.envs.games.city_of_kings.events import Event, Statistic
from meeplegym.envs.games.city_of_kings.rules.creatures import bar_of, creature_tiles, wound
from meeplegym.envs.games.city_of_kings.rules.elements import (
    map_tiles,
    place_token,
    remove_token,
    strength_at,
    tokens_of,
)
from meeplegym.envs.games.city_of_kings.rules.heroes import (
    cure,
    harm,
    in_range,
    luck,
    place_action_token,
    stat,
    stop_placing,
)
from meeplegym.envs.games.city_of_kings.state import Aim, Creature, Piece, State
from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.records import Skill, Tables
from meeplegym.envs.games.city_of_kings.tables.terms import NOBODY, ROOT, Character, Effect, Element, Stat, Strength
from meeplegym.envs.kit import Chance, announce, count_bits, holds, members, only, rule, tally


@rule
def learnable(state: State, tables: Tables, seat: int) -> int:
    """The first token goes on the root, and each later one beside a skill held. A reset tree keeps its ways in."""
    hero, joined = state.heroes[seat], 0
    if hero.skills == 0 and not hero.has_reset:
        return only(ROOT)
    for index in members(hero.skills | only(ROOT)):
        joined |= tables.sheets[seat].skills[index].links
    return joined & ~hero.skills & ~only(ROOT)


@rule
def can_reset(state: State, tables: Tables, seat: int) -> bool:
    return tables.sheets[seat].character == Character.NEOBA and holds(state.heroes[seat].skills, ROOT)


@rule
def learn(state: State, tables: Tables, seat: int, index: int, chance: Chance) -> None:
    hero = state.heroes[seat]
    hero.skill_tokens -= 1
    hero.skills |= only(index)
    announce(chance, Event.LEARN, seat, seat * terms.SKILLS + index)
    if tables.sheets[seat].skills[index].effect == Effect.CHELON:
        state.chelon.unlocked = True
        state.chelon.tile = hero.tile


@rule
def reset_skills(state: State, seat: int, chance: Chance) -> None:
    hero = state.heroes[seat]
    hero.skill_tokens += count_bits(hero.skills) - 1
    hero.skills = 0
    hero.has_reset = True
    announce(chance, Event.RESET, seat, hero.skill_tokens)


@rule
def free_slots(state: State) -> int:
    free = terms.CHARGE_SLOTS
    for count in state.chelon.charges:
        free -= count
    return free


@rule
def placeable(state: State, tables: Tables) -> int:
    """Any map tile in range that has neither had a token from this use nor holds one of the type."""
    taken = state.turn.placed | tokens_of(state, terms.NEOBA_PLACES[state.time])
    return in_range(tables, state.heroes[state.turn.seat]) & map_tiles(state) & ~taken


@rule
def absorbable(state: State, tables: Tables, skill: Skill) -> int:
    return in_range(tables, state.heroes[state.turn.seat]) & tokens_of(state, skill.absorbs)


@rule
def has_creature_in_range(state: State, tables: Tables) -> bool:
    return in_range(tables, state.heroes[state.turn.seat]) & creature_tiles(state) != 0


@rule
def can_use(state: State, tables: Tables, skill: Skill, spaces: int) -> bool:
    if skill.spaces == 0 or skill.spaces & ~spaces != 0 or count_bits(skill.spaces) > state.turn.tokens:
        return False
    if skill.resource != NOBODY and state.barn[skill.resource] == 0:
        return False
    if skill.absorbs != NOBODY and absorbable(state, tables, skill) == 0:
        return False
    if Effect.STRIKE <= skill.effect <= Effect.SWEEP:
        return has_creature_in_range(state, tables)
    if Effect.CHARGE_ATTACK <= skill.effect <= Effect.CHARGE_SHIELD:
        return free_slots(state) > 0
    return skill.effect != Effect.DEEP_LEARNINS or placeable(state, tables) != 0


@rule
def pending_skill(state: State, tables: Tables) -> Skill:
    """For a plain action this is the root, whose effect and amount change nothing."""
    return tables.sheets[state.turn.seat].skills[state.turn.skill]


@rule
def _power(state: State, tables: Tables, skill: Skill, unpaid: int) -> int:
    if skill.per_token == 0:
        return skill.amount
    others = max(count_bits(absorbable(state, tables, skill)) - unpaid, 0)
    return skill.amount + skill.per_token * min(others, terms.MOST_DRAWN_ON)


@rule
def power(state: State, tables: Tables, skill: Skill) -> int:
    """A skill's amount, with what it draws from the tokens in range besides the one that pays for it."""
    return _power(state, tables, skill, int(state.turn.aim == Aim.NONE))


@rule
def attack_damage(state: State, tables: Tables, seat: int, creature: Creature, bonus: int) -> int:
    hero = state.heroes[seat]
    shield = 0 if hero.skills & tables.sheets[seat].piercing != 0 else bar_of(tables, creature).shield
    return max(stat(tables, hero, Stat.ATTACK) + bonus - strength_at(state, Element.FROST, hero.tile) - shield, 0)


@rule
def aimed_damage(state: State, tables: Tables, seat: int, creature: Creature, skill: Skill) -> int:
    """What an attack with this skill and the Charge tokens spent so far would deal, before Luck."""
    if skill.effect == Effect.BOLT:
        return power(state, tables, skill)
    return attack_damage(state, tables, seat, creature, power(state, tables, skill) + state.turn.boost)


@rule
def _hit(state: State, tables: Tables, slot: int, bonus: int, chance: Chance) -> None:
    """A creature reflects an attack that it survives."""
    seat, creature = state.turn.seat, state.creatures[slot]
    wound(state, tables, slot, attack_damage(state, tables, seat, creature, bonus), chance)
    harm(state.heroes[seat], bar_of(tables, creature).reflect)


@rule
def _finish(state: State) -> None:
    state.turn.skill = state.turn.boost = 0
    state.turn.aim = Aim.NONE


@rule
def attack(state: State, tables: Tables, slot: int, chance: Chance) -> None:
    skill, creature = pending_skill(state, tables), state.creatures[slot]
    if skill.effect == Effect.BOLT:
        wound(state, tables, slot, power(state, tables, skill), chance)
    else:
        bonus = power(state, tables, skill) + state.turn.boost + luck(tables, state.heroes[state.turn.seat], chance)
        _hit(state, tables, slot, bonus, chance)
    if skill.effect == Effect.SNARE and creature.bar > 0 and creature.boss == 0:
        creature.idle = True
        announce(chance, Event.SNARE, slot)
    _finish(state)


@rule
def heal(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    skill, healer, hero = pending_skill(state, tables), state.heroes[state.turn.seat], state.heroes[seat]
    amount = stat(tables, healer, Stat.HEAL) + power(state, tables, skill) + state.turn.boost
    amount += luck(tables, healer, chance)
    announce(chance, Event.HEAL, seat, min(amount, hero.damage))
    hero.damage = max(hero.damage - amount, 0)
    if skill.effect == Effect.MEND:
        cure(state, seat, chance)
    _finish(state)


@rule
def _take_effect(state: State, tables: Tables, chance: Chance) -> None:
    turn, skill = state.turn, pending_skill(state, tables)
    hero, amount = state.heroes[turn.seat], _power(state, tables, skill, 0)
    if skill.effect <= Effect.BOLT or skill.effect == Effect.MEND:
        turn.aim = Aim.HERO if skill.effect == Effect.MEND else Aim.CREATURE
        return
    if skill.effect == Effect.SWEEP:
        bonus = amount + luck(tables, hero, chance)
        for slot, creature in enumerate(state.creatures):
            if creature.bar > 0 and holds(in_range(tables, hero), creature.tile):
                _hit(state, tables, slot, bonus, chance)
    elif skill.effect == Effect.DASH:
        turn.walker = Piece.HERO
        turn.steps = min(stat(tables, hero, Stat.MOVE) + amount, terms.MOST_COUNTED)
    elif skill.effect == Effect.WARD:
        hero.ward = max(hero.ward, amount)
        announce(chance, Event.WARD, turn.seat, hero.ward)
    elif skill.effect == Effect.DEEP_LEARNINS:
        turn.placing = True
        tally(chance, Statistic.PLACEMENTS, turn.seat)
    else:
        charge, amount = skill.effect - Effect.CHARGE_ATTACK, min(amount, free_slots(state))
        state.chelon.charges[charge] += amount
        announce(chance, Event.CHARGE, charge, amount)
    _finish(state)


@rule
def use(state: State, tables: Tables, index: int, chance: Chance) -> None:
    """A Resource skill pays its one resource from the Old Barn, and works once."""
    state.turn.skill = index
    skill = pending_skill(state, tables)
    announce(chance, Event.SKILL, state.turn.seat, state.turn.seat * terms.SKILLS + index)
    for space in members(skill.spaces):
        place_action_token(state, space)
    if skill.resource != NOBODY:
        state.barn[skill.resource] -= 1
        announce(chance, Event.PAY, skill.resource, 1)
        tally(chance, Statistic.RESOURCE_SKILLS_USED, state.turn.seat)
    if skill.absorbs != NOBODY:
        state.turn.absorbing = True
    else:
        _take_effect(state, tables, chance)


@rule
def absorb(state: State, tables: Tables, tile: int, chance: Chance) -> None:
    element = pending_skill(state, tables).absorbs
    announce(chance, Event.ABSORB, element, strength_at(state, element, tile), tile)
    tally(chance, Statistic.TOKENS_ABSORBED, state.turn.seat)
    remove_token(state, element, tile)
    state.turn.absorbing = False
    _take_effect(state, tables, chance)


@rule
def place(state: State, tables: Tables, tile: int, chance: Chance) -> None:
    """Deep Learnin's. The time of day cannot change within a turn, so neither can the type."""
    place_token(state, tables, terms.NEOBA_PLACES[state.time], Strength.WEAK, tile, chance)
    tally(chance, Statistic.TOKENS_PLACED, state.turn.seat)
    state.turn.placed |= only(tile)
    full = count_bits(state.turn.placed) == terms.MOST_PLACED
    tally(chance, Statistic.FULL_PLACEMENTS, state.turn.seat, int(full))
    if full or placeable(state, tables) == 0:
        stop_placing(state)


@rule
def usable(state: State, tables: Tables, spaces: int) -> int:
    """One bit for each skill that the player can use now."""
    found = 0
    for index in members(state.heroes[state.turn.seat].skills):
        if can_use(state, tables, tables.sheets[state.turn.seat].skills[index], spaces):
            found |= only(index)
    return found
