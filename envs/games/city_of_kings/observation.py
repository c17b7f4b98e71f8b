"""The game as numbers, from one player's side."""

from typing import Annotated

from meeplegym.envs.games.city_of_kings.estimates import blow_of, lair_odds, lance_line, rounds_left, threatened
from meeplegym.envs.games.city_of_kings.rules import skills
from meeplegym.envs.games.city_of_kings.rules.creatures import bar_of, creature_slots, creature_tiles, has, life_left
from meeplegym.envs.games.city_of_kings.rules.heroes import health_left, in_range, stat
from meeplegym.envs.games.city_of_kings.rules.workers import load_of, resource_tiles
from meeplegym.envs.games.city_of_kings.state import Creature, Decision, Piece, State, chapter_of
from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.grid import FARTHEST, SIDE, TILES, around
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import (
    Ability,
    Character,
    Charge,
    Element,
    Resource,
    Space,
    Stat,
    Strength,
    Terrain,
    Time,
)
from meeplegym.envs.kit import (
    Array,
    Float32,
    Grid,
    Record,
    copy_into,
    count_bits,
    lowest_bit,
    mark,
    members,
    part,
    rule,
)

Plane = Annotated[Array[Float32], TILES]
Amounts = Annotated[Array[Float32], Resource]
_FULL_LIFE = 32
_FULL_BLOW = 8
_FULL_BAR = 12


class Planes(Record):
    land: Plane  # -1 for a Pit
    unexplored: Plane
    city_or_stable: Plane  # here and in the next two, the second kind is -1
    wood_or_ore: Plane
    fish_or_linen: Plane
    attention: Plane
    token: Annotated[Array[Plane], Element]  # a half for a weak one
    hero: Plane
    ally: Plane
    worker: Plane
    chelon: Plane
    tower: Plane
    site_or_lookout: Plane
    npc_a_or_b: Plane
    creature: Plane
    threat: Plane
    in_range: Plane  # a half where Deep Learnin's has just placed
    to_creature: Plane  # nearness by land, explored or not
    to_errand: Plane


class CreatureFeatures(Record):
    present: Float32
    row: Float32
    column: Float32
    distance: Float32
    health: Float32
    damage: Float32
    attack: Float32
    attack_all: Float32
    range: Float32
    chase: Float32
    heal: Float32
    shield: Float32
    reflect: Float32
    poison: Float32
    idle: Float32
    yours: Float32
    boss: Float32
    your_blow: Float32  # the share of its health left that the pending attack would take, before Luck
    ability: Annotated[Array[Float32], Ability]


class HeroFeatures(Record):
    neoba_or_rapuil: Float32
    health: Float32
    damage: Float32
    poison: Float32
    ward: Float32
    incoming: Float32
    raised: Annotated[Array[Float32], Stat]
    stat_points: Float32
    skill_tokens: Float32
    has_reset: Float32
    item: Annotated[Array[Float32], terms.ITEMS]
    worker_row: Float32
    worker_column: Float32
    cargo: Amounts
    has_tower: Float32


class SkillFeatures(Record):
    yours: Float32
    allys: Float32
    pending: Float32


class TurnFeatures(Record):
    decision: Annotated[Array[Float32], Decision]
    yours: Float32
    tokens: Float32
    used: Annotated[Array[Float32], Space]
    walker: Annotated[Array[Float32], Piece]
    steps: Float32
    placed: Float32
    boost: Float32
    threat: Float32  # to your hero where it stands, as a share of its health left


class StoryFeatures(Record):
    time: Annotated[Array[Float32], Time]
    places: Annotated[Array[Float32], Element]
    rounds_left: Float32
    morale: Float32
    experience: Float32
    next_bar: Float32
    lair_odds: Float32  # that the next tile explored is a Lair or a Den
    story: Annotated[Array[Float32], terms.MOST_STORIES]
    chapter: Annotated[Array[Float32], terms.MOST_CHAPTERS]
    chapters_left: Float32
    to_explore: Float32
    to_slay: Float32
    to_deliver: Amounts
    wants_a: Amounts
    wants_b: Amounts
    barn: Amounts
    charges: Annotated[Array[Float32], Charge]
    with_chelon: Float32


class Observation(Record):
    map: Annotated[Planes, Grid(SIDE, SIDE), "The map, north up. In a plane named `a_or_b`, a is 1 and b is -1."]
    creatures: Annotated[Array[CreatureFeatures], terms.CREATURES, "By slot. The first two are the chapter's own."]
    heroes: Annotated[Array[HeroFeatures], terms.MOST_HEROES, "Your hero and worker, then your ally's."]
    skills: Annotated[Array[SkillFeatures], terms.SKILLS, "The skill trees, in the order of the table of skills."]
    turn: Annotated[TurnFeatures, "The pending decision and the Action tokens."]
    story: Annotated[StoryFeatures, "The trackers, what the chapter still asks, the Old Barn and the Charge slots."]


@rule
def _share(value: int, full: int) -> float:
    return min(value, full) * (1 / full)


@rule
def _shares(features: Array[Float32], values: Array[int], full: int) -> None:
    for index, value in enumerate(values):
        features[index] = _share(value, full)


@rule
def _paint(plane: Array[Float32], area: int, value: float) -> None:
    for tile in members(area):
        plane[tile] = value


@rule
def _fill_plane(plane: Array[Float32], tables: Tables, area: int) -> None:
    """As `mark`, and quicker for a large area: eight tiles at a time."""
    for start in range(0, TILES - 1, 8):
        copy_into(part(plane, start, 8), tables.octets[area >> start & 255])
    plane[TILES - 1] = area >> (TILES - 1)


@rule
def _paint_nearness(plane: Array[Float32], goals: int, land: int) -> None:
    """1 on a goal, and an eighth less for each step. Each binary digit of the steps is kept as an area."""
    reached = ones = twos = fours = 0
    for steps in range(FARTHEST):
        reached |= goals
        ones |= goals * (steps & 1)
        twos |= goals * (steps >> 1 & 1)
        fours |= goals * (steps >> 2)
        goals = around(goals) & land & ~reached
    for tile in range(TILES):
        steps = (ones >> tile & 1) + 2 * (twos >> tile & 1) + 4 * (fours >> tile & 1)
        plane[tile] = (FARTHEST * (reached >> tile & 1) - steps) / FARTHEST


@rule
def _errand(state: State, seat: int) -> int:
    """The place that the chapter, or else a load of cargo, calls the worker to."""
    worker = state.heroes[seat].worker
    if worker.has_tower:
        return state.site
    if load_of(worker) > 0:
        return state.terrain[Terrain.CITY]
    return state.tower if state.tower != state.site else state.lookout


@rule
def _describe_ground(state: State, tables: Tables, planes: Planes) -> None:
    terrain = state.terrain
    _fill_plane(planes.land, tables, state.land)
    _fill_plane(planes.unexplored, tables, terrain[Terrain.UNEXPLORED])
    _fill_plane(planes.wood_or_ore, tables, terrain[Terrain.FOREST])
    _fill_plane(planes.fish_or_linen, tables, terrain[Terrain.LAKE])
    mark(planes.city_or_stable, terrain[Terrain.CITY])
    _paint(planes.land, terrain[Terrain.PIT], -1)
    _paint(planes.city_or_stable, terrain[Terrain.STABLE], -1)
    _paint(planes.wood_or_ore, terrain[Terrain.MINE], -1)
    _paint(planes.fish_or_linen, terrain[Terrain.FIELD], -1)
    for tile in members(resource_tiles(state)):
        planes.attention[tile] = state.attention[tile] / terms.ATTENTION_LIMIT
    for element in range(terms.ELEMENTS):
        _fill_plane(planes.token[element], tables, state.strong[element])
        _paint(planes.token[element], state.weak[element], 0.5)


@rule
def _describe_pieces(state: State, tables: Tables, seat: int, planes: Planes) -> None:
    hero, creatures, errand = state.heroes[seat], creature_tiles(state), _errand(state, seat)
    planes.hero[hero.tile] = planes.worker[hero.worker.tile] = 1
    planes.ally[state.heroes[1 - seat].tile] = tables.heroes > 1
    planes.chelon[state.chelon.tile] = state.chelon.unlocked
    mark(planes.tower, state.tower)
    mark(planes.site_or_lookout, state.site)
    _paint(planes.site_or_lookout, state.lookout, -1)
    mark(planes.npc_a_or_b, state.npcs[0])
    _paint(planes.npc_a_or_b, state.npcs[1], -1)
    _fill_plane(planes.in_range, tables, in_range(tables, hero))
    _paint(planes.in_range, state.turn.placed, 0.5)
    if creatures != 0:
        _paint_nearness(planes.to_creature, creatures, state.land)
    if errand != 0:
        _paint_nearness(planes.to_errand, errand, state.land)


@rule
def _add_threat(plane: Array[Float32], area: int, damage: int) -> None:
    share = damage / _FULL_BLOW
    for tile in members(area):
        plane[tile] = min(plane[tile] + share, 1.0)


@rule
def _describe_creature(state: State, tables: Tables, seat: int, creature: Creature, row: CreatureFeatures) -> None:
    bar, life, skill = bar_of(tables, creature), life_left(tables, creature), skills.pending_skill(state, tables)
    row.present = 1
    row.row, row.column = tables.rows[creature.tile], tables.columns[creature.tile]
    row.distance = _share(tables.distances[creature.tile][state.heroes[seat].tile], FARTHEST)
    row.health = _share(life, _FULL_LIFE)
    row.damage = _share(creature.damage, _FULL_LIFE)
    row.attack = _share(bar.attack, _FULL_BLOW)
    row.attack_all = _share(bar.attack_all, _FULL_BLOW)
    row.range = _share(bar.range, 4)
    row.chase = _share(bar.chase, 4)
    row.heal = _share(bar.heal, 4)
    row.shield = _share(bar.shield, 4)
    row.reflect = _share(bar.reflect, 4)
    row.poison = creature.poison / 2
    row.idle = creature.idle
    row.yours = creature.owner == seat
    row.boss = creature.boss > 0
    row.your_blow = _share(skills.aimed_damage(state, tables, seat, creature, skill), life)
    for ability in range(terms.ABILITIES):
        row.ability[ability] = has(creature, ability)


@rule
def _describe_hero(state: State, tables: Tables, seat: int, row: HeroFeatures) -> None:
    hero = state.heroes[seat]
    row.neoba_or_rapuil = 1 if tables.sheets[seat].character == Character.NEOBA else -1
    row.health = _share(health_left(tables, hero), 16)
    row.damage = hero.damage / stat(tables, hero, Stat.HEALTH)
    row.poison = hero.poison / 2
    row.ward = _share(hero.ward, 4)
    row.incoming = _share(hero.incoming, _FULL_BLOW)
    _shares(row.raised, hero.raised, 10)
    row.stat_points = _share(hero.stat_points, 4)
    row.skill_tokens = _share(hero.skill_tokens, 4)
    row.has_reset = hero.has_reset
    for item in range(terms.ITEMS):
        row.item[item] = hero.items[item]
    row.worker_row, row.worker_column = tables.rows[hero.worker.tile], tables.columns[hero.worker.tile]
    _shares(row.cargo, hero.worker.cargo, terms.STORAGE)
    row.has_tower = hero.worker.has_tower


@rule
def _describe_turn(state: State, seat: int, features: TurnFeatures) -> None:
    turn = state.turn
    features.decision[state.decision] = 1
    features.yours = turn.seat == seat
    features.tokens = _share(turn.tokens, 8)
    _shares(features.used, turn.used, 2)
    features.walker[turn.walker] = 1
    features.steps = _share(turn.steps, 8)
    features.placed = _share(count_bits(turn.placed), terms.MOST_PLACED)
    features.boost = _share(turn.boost, terms.CHARGE_SLOTS)


@rule
def _describe_story(state: State, tables: Tables, seat: int, features: StoryFeatures) -> None:
    chapter = chapter_of(state, tables)
    features.time[state.time] = features.places[terms.NEOBA_PLACES[state.time]] = 1
    features.story[state.story] = features.chapter[state.chapter] = 1
    features.rounds_left = _share(rounds_left(state), 36)
    features.morale = _share(state.morale, 6)
    features.experience = _share(state.experience, terms.MOST_EXPERIENCE)
    features.next_bar = _share(lowest_bit(tables.pile & ~state.bars_taken), _FULL_BAR)
    features.lair_odds = lair_odds(state, tables)
    features.chapters_left = _share(tables.plots[state.story].length - state.chapter, terms.MOST_CHAPTERS)
    features.to_explore = _share(chapter.explore - state.explored, 8)
    features.to_slay = _share(chapter.slay - state.slain, 4)
    _shares(features.to_deliver, chapter.deliver, 8)
    _shares(features.barn, state.barn, 8)
    if state.npcs[0] != 0:
        _shares(features.wants_a, chapter.quests[0].wants, 8)
    if state.npcs[1] != 0:
        _shares(features.wants_b, chapter.quests[1].wants, 8)
    if state.chelon.unlocked:
        _shares(features.charges, state.chelon.charges, terms.CHARGE_SLOTS)
        features.with_chelon = state.chelon.tile == state.heroes[seat].tile


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    hero = state.heroes[seat]
    _describe_ground(state, tables, seen.map)
    _describe_pieces(state, tables, seat, seen.map)
    for slot in members(creature_slots(state)):
        creature = state.creatures[slot]
        _describe_creature(state, tables, seat, creature, seen.creatures[slot])
        seen.map.creature[creature.tile] = min(seen.map.creature[creature.tile] + 0.5, 1.0)
        _add_threat(seen.map.threat, threatened(tables, creature), blow_of(state, tables, creature))
        _add_threat(seen.map.threat, lance_line(state, tables, creature), tables.damage[Strength.STRONG])
    for offset in range(tables.heroes):
        _describe_hero(state, tables, seat ^ offset, seen.heroes[offset])
    for index in members(hero.skills):
        seen.skills[index].yours = 1
    for index in members(state.heroes[1 - seat].skills):
        seen.skills[index].allys = 1
    seen.skills[state.turn.skill].pending = state.turn.skill != 0
    _describe_turn(state, seat, seen.turn)
    seen.turn.threat = min(seen.map.threat[hero.tile] * _FULL_BLOW / health_left(tables, hero), 1.0)
    _describe_story(state, tables, seat, seen.story)
