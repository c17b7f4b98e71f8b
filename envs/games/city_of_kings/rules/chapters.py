"""A story's chapters: setting each up, and checking its objectives."""

from meeplegym.envs.games.city_of_kings.events import Event, Statistic
from meeplegym.envs.games.city_of_kings.rules import heroes
from meeplegym.envs.games.city_of_kings.rules.creatures import set_up_creature, story_bar
from meeplegym.envs.games.city_of_kings.rules.maps import random_tile, turn_up
from meeplegym.envs.games.city_of_kings.state import Stage, State, chapter_of
from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.records import Chapter, Tables
from meeplegym.envs.games.city_of_kings.tables.terms import Source, Terrain
from meeplegym.envs.kit import Chance, announce, clear, holds, lowest_bit, members, only, pick, rule

# A chapter's pieces, in the order in which they are set up.
_TOWER, _SITE, _LOOKOUT, _FIRST_NPC = range(4)
_FIRST_CREATURE = _FIRST_NPC + terms.QUESTS
PIECES = _FIRST_CREATURE + terms.STORY_CREATURES


@rule
def _distance_for(chapter: Chapter, piece: int) -> int:
    if piece >= _FIRST_CREATURE:
        return chapter.creatures[piece - _FIRST_CREATURE].distance
    if piece >= _FIRST_NPC:
        return chapter.quests[piece - _FIRST_NPC].distance
    return (chapter.tower, chapter.site, chapter.lookout)[piece]


@rule
def _places_at(state: State, tables: Tables, wanted: int) -> int:
    """The free tiles at that distance from the City; failing that the next nearer ones, and then any."""
    rings = tables.within[lowest_bit(state.terrain[Terrain.CITY])]
    outside = state.land & ~state.terrain[Terrain.CITY]
    free = outside & ~(state.tower | state.site | state.lookout | state.npcs[0] | state.npcs[1])
    for away in range(wanted, 0, -1):
        if free & rings[away] & ~rings[away - 1] != 0:
            return free & rings[away] & ~rings[away - 1]
    return free if free != 0 else outside


@rule
def _summon(state: State, tables: Tables, slot: int, tile: int, chance: Chance) -> None:
    """It first acts in the next round. The players own such creatures in turn."""
    summons, creature = chapter_of(state, tables).creatures[slot], state.creatures[slot]
    set_up_creature(state, tables, slot, story_bar(state, tables, summons.bar), summons.boss, tile, chance)
    creature.owner = slot % tables.heroes
    creature.idle = True
    clear(creature.abilities)
    for ability in members(summons.abilities):
        creature.abilities[ability] = Source.STORY
        announce(chance, Event.GAIN, slot, ability)


@rule
def set_up_piece(state: State, tables: Tables, chance: Chance) -> None:
    """A face-down tile that gets a token becomes Plains. One that gets a creature stays as it is."""
    chapter, piece = chapter_of(state, tables), state.laid
    while piece < PIECES and _distance_for(chapter, piece) == 0:
        piece += 1
    if piece == PIECES:
        announce(chance, Event.CHAPTER, state.story, state.chapter)
        if chapter.supplies > 0:
            heroes.store_in_barn(state, pick(chance, terms.RESOURCES), chapter.supplies, chance)
        state.laid = 0
        state.stage = Stage.TIME
        return
    state.laid = piece + 1
    tile = random_tile(_places_at(state, tables, _distance_for(chapter, piece)), chance)
    if piece >= _FIRST_CREATURE:
        _summon(state, tables, piece - _FIRST_CREATURE, tile, chance)
        return
    if holds(state.terrain[Terrain.UNEXPLORED], tile):
        turn_up(state, tile, Terrain.PLAINS)
    announce(chance, Event.MARKER, piece, tile)
    if piece == _TOWER:
        state.tower = only(tile)
    elif piece == _SITE:
        state.site = only(tile)
    elif piece == _LOOKOUT:
        state.lookout = only(tile)
    else:
        state.npcs[piece - _FIRST_NPC] = only(tile)


@rule
def worker_tiles(state: State, tables: Tables) -> int:
    """Chelon counts as a worker."""
    area = only(state.chelon.tile) if state.chelon.unlocked else 0
    for seat in range(tables.heroes):
        area |= only(state.heroes[seat].worker.tile)
    return area


@rule
def objectives_met(state: State, tables: Tables) -> bool:
    chapter = chapter_of(state, tables)
    if state.creatures[0].bar | state.creatures[1].bar | state.npcs[0] | state.npcs[1] != 0:
        return False
    if state.tower != state.site or state.lookout & ~worker_tiles(state, tables) != 0:
        return False
    if state.explored < chapter.explore and state.terrain[Terrain.UNEXPLORED] != 0:
        return False
    return state.slain >= chapter.slay and heroes.barn_has(state, chapter.deliver)


@rule
def check_objectives(state: State, tables: Tables, chance: Chance) -> None:
    """A round begins with this. All of a chapter's objectives must hold together."""
    chapter = chapter_of(state, tables)
    state.stage = Stage.TIME
    if not objectives_met(state, tables):
        return
    heroes.pay_from_barn(state, chapter.deliver, chance)
    heroes.tally_for_all(tables, chance, Statistic.CHAPTERS)
    if state.chapter + 1 == tables.plots[state.story].length:
        state.stage = Stage.WON
        announce(chance, Event.END, 1)
        return
    heroes.gain_experience(state, tables, chapter.experience, chance)
    state.hope = min(state.hope + chapter.hope, terms.MOST_HOPE)
    announce(chance, Event.FINISH, state.chapter, state.hope)
    state.explored = state.slain = state.tower = state.site = state.lookout = 0
    state.chapter += 1
    state.stage = Stage.CHAPTER
