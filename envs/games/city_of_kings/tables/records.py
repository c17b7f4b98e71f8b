"""The figures and the parameters, as compiled code reads them."""

from typing import Annotated

from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.grid import FARTHEST, TILES, Direction
from meeplegym.envs.games.city_of_kings.tables.terms import (
    Ability,
    Bag,
    Character,
    Effect,
    Resource,
    Space,
    Stat,
    Strength,
    Terrain,
)
from meeplegym.envs.kit import Array, Float32, Int8, Int16, Int32, Record

LONGEST_TRACK = 25
MOST_OUTLINES = 60
MOST_POSITION_CARDS = 60
MOST_BOSSES = 40
_SYMMETRIES = 8
Goods = Annotated[Array[Int8], Resource]


class Skill(Record):
    effect: Effect
    amount: Int8
    per_token: Int8  # added for each token of the absorbed element that is left in range
    spaces: Int16  # one bit for each space that takes an Action token
    absorbs: Int8  # an element, or NOBODY
    resource: Int8  # likewise
    links: Int16  # one bit for each skill that it connects to


class Sheet(Record):
    character: Character
    skills: Annotated[Array[Skill], terms.SKILLS]
    piercing: Int16  # one bit for each skill with that effect


class Track(Record):
    values: Annotated[Array[Int8], LONGEST_TRACK]  # from the starting box
    steps: Int8


class Item(Record):
    cost: Goods
    stat: Stat
    steps: Int8  # 0 where there is no such item


class Bar(Record):
    health: Int8
    attack: Int8
    attack_all: Int8
    range: Int8
    chase: Int8
    heal: Int8
    shield: Int8
    reflect: Int8
    experience: Int8
    draws: Annotated[Array[Int8], Bag]


Bars = Annotated[Array[Bar], terms.MOST_BAR + 1]  # by number; 0 is none
BAR_FIGURES = ("attack", "attack_all", "range", "chase", "heal", "shield", "reflect", "experience")


class Outline(Record):
    land: Int32
    city: Int8


class PositionCard(Record):
    south: Int8
    east: Int8


class Summons(Record):
    """A creature that a chapter sets up. Bars count from 1, and 0 is no creature."""

    bar: Int8
    boss: Int8
    distance: Int8
    abilities: Int8  # one bit each


class Quest(Record):
    distance: Int8
    wants: Goods
    experience: Int8


class Chapter(Record):
    """Its objectives. Places are distances from the City, and 0 is no such objective."""

    explore: Int8
    slay: Int8
    deliver: Goods
    tower: Int8
    site: Int8
    lookout: Int8
    quests: Annotated[Array[Quest], terms.QUESTS]
    creatures: Annotated[Array[Summons], terms.STORY_CREATURES]
    experience: Int8
    hope: Int8
    supplies: Int8


class Plot(Record):
    hope: Int8
    morale: Int8
    experience: Int8
    length: Int8
    chapters: Annotated[Array[Chapter], terms.MOST_CHAPTERS]


class Tables(Record):
    within: Annotated[Array[Annotated[Array[Int32], FARTHEST + 1]], TILES]  # by tile, then range
    beyond: Annotated[Array[Annotated[Array[Int32], Direction]], TILES]
    distances: Annotated[Array[Annotated[Array[Int8], TILES]], TILES]
    octets: Annotated[Array[Annotated[Array[Float32], 8]], 256]  # each byte's bits, as an observation holds them
    rows: Annotated[Array[Float32], TILES]  # from 0 to 1, likewise
    columns: Annotated[Array[Float32], TILES]
    heroes: Int8
    sheets: Annotated[Array[Sheet], terms.MOST_HEROES]
    tracks: Annotated[Array[Track], Stat]
    spaces: Annotated[Array[Int8], Space]
    action_tokens: Int8
    extra_token_at: Int8
    gives_skill: Annotated[Array[bool], terms.MOST_EXPERIENCE + 1]
    items: Annotated[Array[Item], terms.ITEMS]
    damage: Annotated[Array[Int8], Strength]
    pile: int  # one bit for the number of each stat bar
    bags: Annotated[Array[Annotated[Array[Int8], Ability]], Bag]
    position_cards: Annotated[Array[PositionCard], MOST_POSITION_CARDS]
    position_card_count: Int8
    outlines: Annotated[Array[Outline], MOST_OUTLINES * _SYMMETRIES]
    outline_count: Int16
    pits: Int8
    deck: Annotated[Array[Int8], Terrain]
    plots: Annotated[Array[Plot], terms.MOST_STORIES]
    plot_count: Int8
    bars: Annotated[Array[Bars], MOST_BOSSES + 1]  # by boss; 0 is none
