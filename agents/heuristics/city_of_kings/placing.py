"""Where The City of Kings' heuristic puts the tokens of Deep Learnin's, and which it absorbs."""

from meeplegym.agents.heuristics.city_of_kings.plans import NEVER, quarry, toll
from meeplegym.envs.games.city_of_kings import actions
from meeplegym.envs.games.city_of_kings.rules import skills
from meeplegym.envs.games.city_of_kings.rules.creatures import bar_of, creature_tiles
from meeplegym.envs.games.city_of_kings.rules.elements import tokens_of
from meeplegym.envs.games.city_of_kings.rules.heroes import in_range
from meeplegym.envs.games.city_of_kings.state import State
from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import Element, Strength, Terrain
from meeplegym.envs.kit import Values, count_bits, holds, members, only, rule

ON_A_CREATURE = 3.0


@rule
def _stock_lacking(state: State, tables: Tables, element: int) -> int:
    """How many more tokens in range his Absorb skills could use: one to pay with, and those that they draw on."""
    hero, wanted = state.heroes[state.mover], 0
    for index in members(hero.skills):
        skill = tables.sheets[state.mover].skills[index]
        if skill.absorbs == element:
            wanted = max(wanted, 2 + 2 * terms.MOST_DRAWN_ON * int(skill.per_token > 0))
    return wanted - count_bits(in_range(tables, hero) & tokens_of(state, element))


@rule
def _on_creatures(state: State, tile: int, element: int) -> float:
    worth = 0.0
    for creature in state.creatures:
        if creature.bar > 0 and creature.tile == tile:
            worth += ON_A_CREATURE if element != Element.POISON or creature.poison == Strength.NONE else -1.0
    return worth


@rule
def _as_stock(state: State, tables: Tables, tile: int, prey: int) -> float:
    """Best where it stays in range as the fight moves, and where he has no need to tread."""
    hero, creature = state.heroes[state.mover], state.creatures[prey]
    away = tables.distances[tile][creature.tile]
    between = tables.distances[hero.tile][tile] + away == tables.distances[hero.tile][creature.tile]
    worth = 1.5 - 0.05 * away - 0.1 * tables.distances[hero.tile][tile]
    if holds(state.terrain[Terrain.PIT], tile):
        return worth + 0.3
    if between and not holds(in_range(tables, hero), creature.tile):
        return NEVER
    return worth + 0.4 * int(between and bar_of(tables, creature).chase > 0)


@rule
def rate_placing(state: State, tables: Tables, values: Values) -> float:
    """On a creature, and then as a stock to absorb; never on a hero. Gives the worth of the best tile."""
    element, best, prey = terms.NEOBA_PLACES[state.time], NEVER, quarry(state, tables)
    stocking = prey != terms.NOBODY and _stock_lacking(state, tables, element) > 0
    heroes = only(state.heroes[0].tile) | only(state.heroes[tables.heroes - 1].tile)
    for tile in members(skills.placeable(state, tables) & ~heroes):
        worth = _on_creatures(state, tile, element)
        if worth == 0:
            worth = _as_stock(state, tables, tile, prey) if stocking else NEVER
        values[actions.PLACE + tile] = worth
        best = max(best, worth)
    return best


@rule
def rate_absorbing(state: State, tables: Tables, values: Values) -> None:
    """A token that would hurt him goes first, and one under a creature last."""
    hero = state.heroes[state.mover]
    for tile in members(skills.absorbable(state, tables, skills.pending_skill(state, tables))):
        underfoot, hinders = tile == hero.tile, holds(creature_tiles(state), tile)
        values[actions.ABSORB + tile] = toll(state, tables, tile) + 5 * int(underfoot) - 5 * int(hinders)
