"""What The City of Kings' heuristic works out before it acts: dangers, routes, a quarry and the worker's errand."""

from typing import Annotated

from meeplegym.envs.games.city_of_kings.estimates import blow_of, lance_line, threatened
from meeplegym.envs.games.city_of_kings.rules.creatures import life_left
from meeplegym.envs.games.city_of_kings.rules.elements import fire_at, strength_at
from meeplegym.envs.games.city_of_kings.rules.heroes import barn_has
from meeplegym.envs.games.city_of_kings.rules.workers import load_of
from meeplegym.envs.games.city_of_kings.state import Creature, State, chapter_of
from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.grid import TILES, distance, first_steps, one_step
from meeplegym.envs.games.city_of_kings.tables.records import Goods, Tables
from meeplegym.envs.games.city_of_kings.tables.terms import NOBODY, Element, Strength, Terrain
from meeplegym.envs.kit import Array, Int16, Record, holds, lowest_bit, members, only, rule

NEVER = -1.0
NO_WAY = 99
_BATCH = 2  # of a resource, worth a walk to the City
_DETOUR = 2  # the steps that it will add to a route rather than explore on the way


class Settings(Record):
    deep_learnins: bool  # if false it places no tokens, and picks skills that need none
    chelon: bool  # if false it leaves Chelon alone, and picks skills that do not need him


class Dangers(Record):
    blows: Annotated[Array[Int16], TILES]


@rule
def is_doomed(state: State, tables: Tables, creature: Creature) -> bool:
    return tables.damage[creature.poison] + fire_at(state, tables, creature.tile) >= life_left(tables, creature)


@rule
def _add(dangers: Dangers, area: int, damage: int) -> None:
    for tile in members(area):
        dangers.blows[tile] += damage


@rule
def find_dangers(state: State, tables: Tables, dangers: Dangers) -> None:
    for creature in state.creatures:
        if creature.bar > 0 and not is_doomed(state, tables, creature):
            _add(dangers, threatened(tables, creature), blow_of(state, tables, creature))
            _add(dangers, lance_line(state, tables, creature), tables.damage[Strength.STRONG])


@rule
def danger_at(state: State, tables: Tables, dangers: Dangers, tile: int) -> int:
    """The damage that a hero who ends the turn here can expect before the next."""
    poison = 0 if holds(state.terrain[Terrain.CITY], tile) else tables.damage[state.heroes[state.mover].poison]
    return dangers.blows[tile] + fire_at(state, tables, tile) + poison


@rule
def toll(state: State, tables: Tables, tile: int) -> int:
    """What entering a tile costs a hero. Poison goes on hurting."""
    poison = tables.damage[strength_at(state, Element.POISON, tile)] - tables.damage[state.heroes[state.mover].poison]
    return fire_at(state, tables, tile) + 3 * max(poison, 0)


@rule
def way_length(tile: int, goals: int, land: int, unexplored: int) -> int:
    reached = front = only(tile)
    length = 0
    while front != 0 and front & goals == 0:
        front = one_step(front, land, unexplored) & ~reached
        reached |= front
        length += 1
    return length if front != 0 else NO_WAY


@rule
def route(state: State, tile: int, goals: int, avoided: int) -> int:
    """The first steps towards the goals. They may be steps that need this tile explored first."""
    land, unexplored = state.land & ~avoided | only(tile), state.terrain[Terrain.UNEXPLORED]
    direct = way_length(tile, goals, land, 0)
    if direct > way_length(tile, goals, state.land, 0) + _DETOUR:
        land, direct = state.land, way_length(tile, goals, state.land, 0)
    known = way_length(tile, goals, land, unexplored) <= direct + _DETOUR
    return first_steps(tile, goals, land, unexplored if known else 0)


@rule
def worth_killing(state: State, tables: Tables, slot: int) -> int:
    creature, worth = state.creatures[slot], 0
    if slot < terms.STORY_CREATURES or state.slain < chapter_of(state, tables).slay:
        worth = 4
    for seat in range(tables.heroes):
        worth += 3 * int(state.heroes[seat].worker.tile == creature.tile)
    blocks = holds(state.site | state.lookout | state.tower, creature.tile)
    return worth + 3 * int(blocks)


@rule
def quarry(state: State, tables: Tables) -> int:
    """The creature to go for: one that the chapter needs dead, or one that is close anyway."""
    best, best_value = NOBODY, -NO_WAY
    for slot, creature in enumerate(state.creatures):
        if creature.bar == 0 or is_doomed(state, tables, creature):
            continue
        away, worth = distance(creature.tile, state.heroes[state.mover].tile), worth_killing(state, tables, slot)
        value = 2 * worth - 5 * away - life_left(tables, creature) // 2
        if (worth > 0 or away <= 2) and value > best_value:
            best, best_value = slot, value
    return best


@rule
def npcs_to_meet(state: State, tables: Tables) -> int:
    """Those who can be paid now, and are no nearer to the ally."""
    area, hero, ally = 0, state.heroes[state.mover], state.heroes[(state.mover + 1) % tables.heroes]
    for letter in range(terms.QUESTS):
        npc = state.npcs[letter]
        if npc != 0 and barn_has(state, chapter_of(state, tables).quests[letter].wants):
            area |= npc if distance(hero.tile, lowest_bit(npc)) <= distance(ally.tile, lowest_bit(npc)) else 0
    return area


@rule
def spare(state: State, tables: Tables, resource: int) -> int:
    """What the Old Barn holds beyond the needs of this chapter and the next. Negative if it falls short."""
    plot, left = tables.plots[state.story], state.barn[resource]
    for index in range(state.chapter, min(state.chapter + 2, plot.length)):
        left -= plot.chapters[index].deliver[resource]
        for letter in range(terms.QUESTS):
            if index > state.chapter or state.npcs[letter] != 0:
                left -= plot.chapters[index].quests[letter].wants[resource]
    return left


@rule
def _is_nearest(state: State, tables: Tables, area: int) -> bool:
    other = (state.mover + 1) % tables.heroes
    lead = distance(state.heroes[other].worker.tile, lowest_bit(area))
    lead -= distance(state.heroes[state.mover].worker.tile, lowest_bit(area))
    return lead > 0 or (lead == 0 and state.mover <= other)


@rule
def errand(state: State, tables: Tables) -> int:
    """Where the story needs the worker, if anywhere."""
    worker, city = state.heroes[state.mover].worker, state.terrain[Terrain.CITY]
    if worker.has_tower:
        return state.site
    if state.tower not in (0, state.site) and _is_nearest(state, tables, state.tower):
        return city if load_of(worker) > 0 else state.tower
    sources, useful = 0, False
    for resource in range(terms.RESOURCES):
        wanted = -spare(state, tables, resource)
        useful |= wanted > 0 and worker.cargo[resource] > 0
        if wanted > state.heroes[0].worker.cargo[resource] + state.heroes[1].worker.cargo[resource]:
            sources |= state.terrain[Terrain.FOREST + resource]
    if sources != 0 and load_of(worker) < terms.STORAGE and not (useful and not holds(sources, worker.tile)):
        return sources
    if useful or (sources != 0 and load_of(worker) > 0):
        return city
    return state.lookout if state.lookout != 0 and _is_nearest(state, tables, state.lookout) else 0


@rule
def restocking(state: State, tables: Tables) -> int:
    """Where the worker goes to keep the hero's Resource skills paid for, if that is near the City."""
    hero, city, sources = state.heroes[state.mover], state.terrain[Terrain.CITY], 0
    for index in members(hero.skills):
        resource = tables.sheets[state.mover].skills[index].resource
        if resource == NOBODY:
            continue
        carried, tiles = hero.worker.cargo[resource], state.terrain[Terrain.FOREST + resource]
        if carried >= _BATCH or (carried > 0 and not holds(tiles, hero.worker.tile)):
            return city
        sources |= tiles & tables.within[lowest_bit(city)][2] if spare(state, tables, resource) < _BATCH else 0
    return sources if load_of(hero.worker) < terms.STORAGE else city


@rule
def shopping(state: State, tables: Tables) -> int:
    """With nothing else to do, the worker fetches the price of the item that is quickest to get."""
    hero, sources = state.heroes[state.mover], 0
    for index, item in enumerate(tables.items):
        for resource in range(terms.RESOURCES):
            short = 0 if hero.items[index] else item.cost[resource] - state.barn[resource]
            if 0 < short <= hero.worker.cargo[resource] or load_of(hero.worker) == terms.STORAGE:
                return state.terrain[Terrain.CITY]
            sources |= state.terrain[Terrain.FOREST + resource] if short > 0 else 0
    return sources


@rule
def can_shop(state: State, tables: Tables) -> bool:
    for index, item in enumerate(tables.items):
        if item.steps > 0 and not state.heroes[state.mover].items[index] and is_spare(state, tables, item.cost):
            return True
    return False


@rule
def is_spare(state: State, tables: Tables, goods: Goods) -> bool:
    """Whether the Old Barn can pay this and still meet the story's needs."""
    for resource in range(terms.RESOURCES):
        if goods[resource] > 0 and spare(state, tables, resource) < goods[resource]:
            return False
    return True
