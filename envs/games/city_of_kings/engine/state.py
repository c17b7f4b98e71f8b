"""All that can change in a game. Nothing is hidden: a face-down tile is drawn from the deck when it is explored."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.city_of_kings.engine.grid import TILES
from meeplegym.envs.games.city_of_kings.engine.tables import Goods
from meeplegym.envs.games.city_of_kings.engine.terms import (
    CREATURES,
    ITEMS,
    MOST_HEROES,
    QUESTS,
    Ability,
    Bag,
    Charge,
    Element,
    Source,
    Space,
    Stat,
    Strength,
    Terrain,
    Time,
)
from meeplegym.envs.kit import Array, Int8, Int16, Int32, Named, Record

Tile = Annotated[Int8, Named("tile")]
Area = Int32


class Stage(IntEnum):
    MAP = 0
    PITS = auto()
    RESOURCES = auto()
    CHAPTER = auto()
    OBJECTIVES = auto()
    TIME = auto()
    CREATURES = auto()
    IMPAIRMENTS = auto()
    ACTIONS = auto()
    WON = auto()
    LOST = auto()


class Decision(IntEnum):
    """What is waiting to be settled. All but the first two fall to a player."""

    NONE = 0
    ABILITIES = auto()
    SHIELD = auto()
    FLEE = auto()
    PLACE = auto()
    ABSORB = auto()
    ATTACK = auto()
    HEAL = auto()
    LEARN = auto()
    RAISE = auto()
    ACT = auto()


class Step(IntEnum):
    """A creature's activation, in order."""

    IMPAIRMENTS = 0
    PATROL = auto()
    POISON_TRAIL = auto()
    CHASE = auto()
    HEAL = auto()
    ATTACK = auto()
    ATTACK_ALL = auto()
    FIRE_LANCE = auto()  # from here on, in the order of `Ability`
    FROST_LANCE = auto()
    POISON_LANCE = auto()
    ELEMENTAL_LANCE = auto()
    EERIE_HOWL = auto()
    DONE = auto()


class Piece(IntEnum):
    NONE = 0
    HERO = auto()
    WORKER = auto()
    CHELON = auto()


class Aim(IntEnum):
    NONE = 0
    CREATURE = auto()
    HERO = auto()


class Worker(Record):
    tile: Tile
    cargo: Goods
    has_tower: bool


class Hero(Record):
    tile: Tile
    damage: Int8
    poison: Strength
    ward: Int8
    incoming: Int8  # damage that Shield tokens may still reduce
    fleeing: bool
    raised: Annotated[Array[Int8], Stat]
    stat_points: Int8
    skills: Int16  # one bit each
    skill_tokens: Int8
    has_reset: bool
    items: Annotated[Array[bool], ITEMS, Named("item")]
    worker: Worker


class Chelon(Record):
    unlocked: bool
    tile: Tile
    charges: Annotated[Array[Int8], Charge]


class Creature(Record):
    bar: Int8  # from 1; 0 is an empty slot
    boss: Annotated[Int8, Named("boss")]
    tile: Tile
    owner: Int8
    damage: Int8
    poison: Strength
    idle: bool  # it sits out its next activation
    abilities: Annotated[Array[Source], Ability]
    undrawn: Annotated[Array[Int8], Bag]


class Turn(Record):
    seat: Int8
    creature: Int8  # the slot that is activating
    step: Step
    tokens: Int8
    used: Annotated[Array[Int8], Space]
    walker: Piece  # whose Move is under way
    steps: Int8
    placing: bool
    placed: Area
    skill: Int8  # the one being resolved; the root needs no such record, so 0 is none
    absorbing: bool
    aim: Aim
    boost: Int8  # Charge tokens spent on this action


class State(Record):
    stage: Stage
    story: Annotated[Int8, Named("story")]
    chapter: Int8  # from 0
    laid: Int8  # how many of the chapter's pieces have been set up
    time: Time
    hope: Int8
    morale: Int8
    experience: Int8
    terrain: Annotated[Array[Area], Terrain]
    weak: Annotated[Array[Area], Element]
    strong: Annotated[Array[Area], Element]
    attention: Annotated[Array[Int8], TILES, Named("tile")]
    barn: Goods
    heroes: Annotated[Array[Hero], MOST_HEROES]
    chelon: Chelon
    creatures: Annotated[Array[Creature], CREATURES]
    bars_taken: Int16  # one bit for each bar that has left the pile
    explored: Int8  # towards this chapter's objectives
    slain: Int8
    tower: Area
    site: Area
    lookout: Area
    npcs: Annotated[Array[Area], QUESTS]
    howl: Area  # the tiles that heroes are fleeing from
    turn: Turn
    # These follow from the rest, and are kept because every step reads them.
    land: Area
    decision: Decision
    mover: Int8
