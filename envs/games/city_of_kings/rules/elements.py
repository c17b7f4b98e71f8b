"""Fire, frost and poison. A tile holds at most one token of each, and a strong one replaces a weak one."""

from meeplegym.envs.games.city_of_kings.events import Event
from meeplegym.envs.games.city_of_kings.rules.creatures import has, wound
from meeplegym.envs.games.city_of_kings.rules.heroes import cure, harm
from meeplegym.envs.games.city_of_kings.state import State
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import NOBODY, Ability, Element, Strength, Terrain
from meeplegym.envs.kit import Chance, announce, holds, only, rule


@rule
def map_tiles(state: State) -> int:
    return state.land | state.terrain[Terrain.PIT]


@rule
def tokens_of(state: State, element: int) -> int:
    return state.weak[element] | state.strong[element]


@rule
def strength_at(state: State, element: int, tile: int) -> int:
    """For frost this is also its effect: the steps that it costs, and what it takes off attacks made from it."""
    return (state.weak[element] >> tile & 1) + 2 * (state.strong[element] >> tile & 1)


@rule
def fire_at(state: State, tables: Tables, tile: int) -> int:
    return tables.damage[strength_at(state, Element.FIRE, tile)]


@rule
def remove_token(state: State, element: int, tile: int) -> None:
    state.weak[element] &= ~only(tile)
    state.strong[element] &= ~only(tile)


@rule
def _poison_hero(state: State, seat: int, strength: int, chance: Chance) -> None:
    state.heroes[seat].poison = Strength(max(state.heroes[seat].poison, strength))
    announce(chance, Event.POISON_HERO, seat, strength)


@rule
def _poison_creature(state: State, slot: int, strength: int, chance: Chance) -> None:
    state.creatures[slot].poison = Strength(max(state.creatures[slot].poison, strength))
    announce(chance, Event.POISON_CREATURE, slot, strength)


@rule
def place_token(
    state: State, tables: Tables, element: int, strength: int, tile: int, chance: Chance, spared: int = NOBODY
) -> None:
    """Fire burns every hero and creature there at once. Poison goes onto them instead of onto the tile."""
    announce(chance, Event.TOKEN, element, strength, tile)
    taken = False
    for seat in range(tables.heroes):
        if state.heroes[seat].tile == tile and element == Element.FIRE:
            harm(state.heroes[seat], tables.damage[strength])
        elif state.heroes[seat].tile == tile and element == Element.POISON:
            _poison_hero(state, seat, strength, chance)
            taken = True
    for slot, creature in enumerate(state.creatures):
        if creature.tile != tile or creature.bar == 0 or slot == spared:
            continue
        if element == Element.FIRE:
            wound(state, tables, slot, tables.damage[strength], chance)
        elif element == Element.POISON:
            _poison_creature(state, slot, strength, chance)
            taken = True
    if not taken and strength > strength_at(state, element, tile):
        remove_token(state, element, tile)
        (state.strong if strength == Strength.STRONG else state.weak)[element] |= only(tile)


@rule
def hero_enters(state: State, tables: Tables, seat: int, tile: int, chance: Chance) -> None:
    """Fire burns and stays; poison leaves the map with the hero; the City cures it."""
    hero, poison = state.heroes[seat], strength_at(state, Element.POISON, tile)
    hero.tile = tile
    harm(hero, fire_at(state, tables, tile))
    if poison > 0:
        remove_token(state, Element.POISON, tile)
        _poison_hero(state, seat, poison, chance)
    if holds(state.terrain[Terrain.CITY], tile):
        cure(state, seat, chance)


@rule
def creature_enters(state: State, tables: Tables, slot: int, tile: int, chance: Chance) -> None:
    """As for a hero, except that a creature with Poison Trail does not set off poison."""
    creature, poison = state.creatures[slot], strength_at(state, Element.POISON, tile)
    creature.tile = tile
    announce(chance, Event.PROWL, slot, tile)
    if poison > 0 and not has(creature, Ability.POISON_TRAIL):
        remove_token(state, Element.POISON, tile)
        _poison_creature(state, slot, poison, chance)
    if fire_at(state, tables, tile) > 0:
        wound(state, tables, slot, fire_at(state, tables, tile), chance)
