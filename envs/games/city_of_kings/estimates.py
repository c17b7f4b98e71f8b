"""How well a game is going, and where the danger lies."""

from meeplegym.envs.games.city_of_kings.rules.chapters import worker_tiles
from meeplegym.envs.games.city_of_kings.rules.creatures import bar_of, has
from meeplegym.envs.games.city_of_kings.rules.elements import fire_at, strength_at
from meeplegym.envs.games.city_of_kings.rules.heroes import stat
from meeplegym.envs.games.city_of_kings.rules.maps import left_in_deck
from meeplegym.envs.games.city_of_kings.rules.skills import free_slots
from meeplegym.envs.games.city_of_kings.state import Creature, Stage, State, chapter_of
from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.grid import FARTHEST, distance
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import Ability, Element, Stat, Terrain
from meeplegym.envs.kit import count_bits, holds, lowest_bit, only, rule


@rule
def threatened(tables: Tables, creature: Creature) -> int:
    """The tiles that it could attack after a chase, as the crow flies."""
    bar = bar_of(tables, creature)
    return 0 if creature.idle else tables.within[creature.tile][min(bar.range + bar.chase, FARTHEST)]


@rule
def blow_of(state: State, tables: Tables, creature: Creature) -> int:
    bar, chill = bar_of(tables, creature), strength_at(state, Element.FROST, creature.tile)
    return max(bar.attack - chill, 0) + max(bar.attack_all - chill, 0)


@rule
def lance_line(state: State, tables: Tables, creature: Creature) -> int:
    """Where its next lance would burn or poison, if it stayed put."""
    armed = has(creature, Ability.FIRE_LANCE) | has(creature, Ability.POISON_LANCE)
    if creature.idle or not (armed | has(creature, Ability.ELEMENTAL_LANCE)):
        return 0
    time = state.time if creature.owner > state.turn.seat else (state.time + 1) % terms.TIMES
    return tables.beyond[creature.tile][terms.DIRECTIONS[time]]


@rule
def lair_odds(state: State, tables: Tables) -> float:
    """That the next tile explored is a Lair or a Den."""
    cards = 0
    for terrain in range(terms.TERRAINS):
        cards += left_in_deck(state, tables, terrain)
    return (left_in_deck(state, tables, Terrain.LAIR) + left_in_deck(state, tables, Terrain.DEN)) / cards


@rule
def rounds_left(state: State) -> int:
    return state.hope * terms.TIMES - state.time


@rule
def _nearness(tables: Tables, area: int, goal: int) -> float:
    """1 when the area holds the goal, and less for each tile that it falls short."""
    away = 0
    while away < FARTHEST and tables.within[goal][away] & area == 0:
        away += 1
    return 1 - away / FARTHEST


@rule
def _weakened(state: State, tables: Tables, creature: Creature) -> float:
    """The share of its health that it has lost, or soon will. Never quite all of it."""
    if creature.bar == 0:
        return 0.0
    coming = 1.5 * tables.damage[creature.poison] + 0.75 * fire_at(state, tables, creature.tile)
    return 0.9 * min((creature.damage + coming) / bar_of(tables, creature).health, 1.0)


@rule
def _tower_share(state: State, tables: Tables) -> float:
    site, carriers, workers = lowest_bit(state.site), 0, 0
    for seat in range(tables.heroes):
        worker = state.heroes[seat].worker
        workers |= only(worker.tile)
        carriers |= only(worker.tile) if worker.has_tower else 0
    if state.tower == state.site:
        return 1.0
    if carriers != 0:
        return 0.35 + 0.55 * _nearness(tables, carriers, site)
    tower = lowest_bit(state.tower)
    return 0.3 * _nearness(tables, workers, tower) + 0.55 * (1 - distance(tower, site) / FARTHEST)


@rule
def chapter_share(state: State, tables: Tables) -> float:
    """How much of the chapter is done, from 0 to 1."""
    chapter, done, parts, heroes, weakest = chapter_of(state, tables), 0.0, 0, 0, 0.0
    for seat in range(tables.heroes):
        heroes |= only(state.heroes[seat].tile)
    for slot, creature in enumerate(state.creatures):
        share = _weakened(state, tables, creature)
        weakest = max(weakest, share)
        if slot < terms.STORY_CREATURES and chapter.creatures[slot].bar > 0:
            done += 3.0 if creature.bar == 0 else 2.7 * share + 0.3 * _nearness(tables, heroes, creature.tile)
            parts += 3
    done += 0.5 * state.explored + min(state.slain + weakest, chapter.slay)
    for resource in range(terms.RESOURCES):
        carried = state.heroes[0].worker.cargo[resource] + state.heroes[1].worker.cargo[resource]
        wanted = chapter.deliver[resource]
        done += 0.5 * (min(state.barn[resource], wanted) + min(state.barn[resource] + carried, wanted))
        parts += wanted
    if state.site != 0:
        done += 4 * _tower_share(state, tables)
        parts += 4
    if state.lookout != 0:
        done += 2 * _nearness(tables, worker_tiles(state, tables), lowest_bit(state.lookout))
        parts += 2
    for letter in range(terms.QUESTS):
        if chapter.quests[letter].distance > 0:
            npc = state.npcs[letter]
            done += 2.0 if npc == 0 else _nearness(tables, heroes, lowest_bit(npc))
            parts += 2
    return done / max(parts + chapter.slay + 0.5 * chapter.explore, 0.5)


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    """The share of the story that is done and the party's strength, against the time, Morale and health used up."""
    if state.stage < Stage.CHAPTER:
        return 0.0
    plot = tables.plots[state.story]
    share = 0.0 if state.stage == Stage.CHAPTER else chapter_share(state, tables)
    value = 1.1 * (state.chapter + share) / plot.length + 0.012 * state.experience - 0.25
    value -= 0.6 * (1 - rounds_left(state) / (plot.hope * terms.TIMES))
    wounds = float(plot.morale - state.morale)
    for index in range(tables.heroes):
        hero = state.heroes[index]
        hurt = hero.damage + hero.incoming + tables.damage[hero.poison]
        wounds += 0.5 * min(hurt / stat(tables, hero, Stat.HEALTH), 1.0)
        # A level counts for more once it is spent, and a step into the unknown is the first half of exploring.
        value += 0.002 * (count_bits(hero.skills) + holds(state.terrain[Terrain.UNEXPLORED], hero.tile))
        for raised in hero.raised:
            value += 0.004 * raised
    for creature in state.creatures:
        value += 0.012 * bar_of(tables, creature).experience * _weakened(state, tables, creature)
    value += 0.002 * (terms.CHARGE_SLOTS - free_slots(state) + 2 * state.turn.boost) - 0.4 * wounds / plot.morale
    return min(max(value, -0.95), 0.95)
