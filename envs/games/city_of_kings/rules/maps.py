"""Laying out a map, and exploring it."""

from meeplegym.envs.games.city_of_kings.events import Event
from meeplegym.envs.games.city_of_kings.rules.creatures import spawn
from meeplegym.envs.games.city_of_kings.rules.heroes import gain_experience
from meeplegym.envs.games.city_of_kings.state import Stage, State, chapter_of
from meeplegym.envs.games.city_of_kings.tables.grid import around, is_connected
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import TERRAINS, Terrain
from meeplegym.envs.kit import (
    Chance,
    announce,
    count_bits,
    counts_by,
    holds,
    lowest_bit,
    members,
    only,
    pick,
    rule,
    scratch,
    weighted,
)

_Deck = counts_by(Terrain)


@rule
def random_tile(area: int, chance: Chance) -> int:
    for _ in range(pick(chance, count_bits(area))):
        area &= ~only(lowest_bit(area))
    return lowest_bit(area)


@rule
def turn_up(state: State, tile: int, terrain: int) -> None:
    state.terrain[Terrain.UNEXPLORED] &= ~only(tile)
    state.terrain[terrain] |= only(tile)


@rule
def terrain_at(state: State, tile: int) -> int:
    """`TERRAINS` for a gap."""
    terrain = 0
    while terrain < TERRAINS and not holds(state.terrain[terrain], tile):
        terrain += 1
    return terrain


@rule
def lay_outline(state: State, tables: Tables, chance: Chance) -> None:
    state.story = pick(chance, tables.plot_count)
    outline, plot = tables.outlines[pick(chance, tables.outline_count)], tables.plots[state.story]
    state.land = state.terrain[Terrain.UNEXPLORED] = outline.land
    turn_up(state, outline.city, Terrain.CITY)
    for seat in range(tables.heroes):
        state.heroes[seat].tile = state.heroes[seat].worker.tile = outline.city
    state.hope = plot.hope
    state.morale = plot.morale
    state.stage = Stage.PITS


@rule
def dig_pit(state: State, tables: Tables, chance: Chance) -> None:
    """Pits lie face up, away from the City, and never cut the map in two."""
    places = 0
    if count_bits(state.terrain[Terrain.PIT]) < tables.pits:
        for tile in members(state.terrain[Terrain.UNEXPLORED] & ~around(state.terrain[Terrain.CITY])):
            places |= only(tile) if is_connected(state.land & ~only(tile)) else 0
    if places == 0:
        state.stage = Stage.RESOURCES
        return
    tile = random_tile(places, chance)
    turn_up(state, tile, Terrain.PIT)
    state.land &= ~only(tile)


@rule
def lay_resource(state: State, tables: Tables, chance: Chance) -> None:
    """One tile of each resource starts face up, the Forest beside the City."""
    for terrain in range(Terrain.FOREST, TERRAINS):
        beside = around(state.terrain[Terrain.CITY])
        places = state.terrain[Terrain.UNEXPLORED] & (beside if terrain == Terrain.FOREST else ~beside)
        if state.terrain[terrain] == 0 and places != 0:
            turn_up(state, random_tile(places, chance), terrain)
            return
    gain_experience(state, tables, tables.plots[state.story].experience, chance)
    state.stage = Stage.CHAPTER


@rule
def left_in_deck(state: State, tables: Tables, terrain: int) -> int:
    return max(tables.deck[terrain] - count_bits(state.terrain[terrain]), 0)


@rule
def explore(state: State, tables: Tables, tile: int, chance: Chance) -> None:
    """A Lair holds a creature, and a Den one with a further easy ability."""
    deck = scratch(_Deck)
    for kind in range(TERRAINS):
        deck.counts[kind] = left_in_deck(state, tables, kind)
    terrain = weighted(chance, deck.counts)
    turn_up(state, tile, terrain)
    state.explored = min(state.explored + 1, chapter_of(state, tables).explore)
    announce(chance, Event.EXPLORE, tile, terrain)
    if terrain in (Terrain.LAIR, Terrain.DEN):
        spawn(state, tables, tile, int(terrain == Terrain.DEN), chance)
