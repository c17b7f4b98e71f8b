"""All that can change in a game. Nothing is hidden: a face-down tile is drawn from the deck when it is explored."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.grid import EVERYWHERE, TILES
from meeplegym.envs.games.city_of_kings.tables.records import LONGEST_TRACK, Chapter, Goods, Tables
from meeplegym.envs.games.city_of_kings.tables.terms import (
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
from meeplegym.envs.kit import Array, Int8, Int16, Int32, Named, Range, Record, Terms, rule

Tile = Annotated[Int8, Named("tile")]
Area = Annotated[Int32, Range(0, EVERYWHERE)]
Seat = Annotated[Int8, Range(0, lambda tables: tables.heroes - 1)]
Levels = Annotated[Int8, Range(0, terms.MOST_EXPERIENCE)]
Damage = Annotated[Int8, Range(0, terms.MOST_DAMAGE)]
Tracker = Annotated[Int8, Range(0, terms.MOST_HOPE)]
Count = Annotated[Int8, Range(0, terms.MOST_COUNTED)]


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


class Decision(Terms):
    """What is waiting to be settled. All but the first two fall to a player, and have a prompt."""

    NONE = ""
    ABILITIES = ""
    SHIELD = "{incoming} damage is coming: spend a Shield token, or take it"
    FLEE = "flee from the Eerie Howl"
    PLACE = "place weak {places}, or stop"
    ABSORB = "choose the token to absorb"
    ATTACK = "choose the creature to attack"
    HEAL = "choose the hero to heal"
    LEARN = "place a Skill token"
    RAISE = "raise a stat"
    ACT = "take an action, or end the turn"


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
    cargo: Annotated[Goods, Range(0, terms.STORAGE)]
    has_tower: bool


class Hero(Record):
    tile: Tile
    damage: Damage
    poison: Strength
    ward: Damage
    incoming: Annotated[Int8, Range(0, 60)]  # damage that Shield tokens may still reduce
    fleeing: bool
    raised: Annotated[Array[Int8], Stat, Range(0, LONGEST_TRACK - 1)]
    stat_points: Levels
    skills: Annotated[Int16, Range(0, 2**terms.SKILLS - 1)]  # one bit each
    skill_tokens: Levels
    has_reset: bool
    items: Annotated[Array[bool], terms.ITEMS, Named("item")]
    worker: Worker


class Chelon(Record):
    unlocked: bool
    tile: Tile
    charges: Annotated[Array[Int8], Charge, Range(0, terms.CHARGE_SLOTS)]


class Creature(Record):
    bar: Annotated[Int8, Range(0, terms.MOST_BAR)]  # from 1; 0 is an empty slot
    boss: Annotated[Int8, Named("boss")]
    tile: Tile
    owner: Seat
    damage: Damage
    poison: Strength
    idle: bool  # it sits out its next activation
    abilities: Annotated[Array[Source], Ability]
    undrawn: Annotated[Array[Int8], Bag, Range(0, 7)]


class Turn(Record):
    seat: Seat
    creature: Annotated[Int8, Range(0, terms.CREATURES - 1)]  # the slot that is activating
    step: Step
    tokens: Count
    used: Annotated[Array[Count], Space]
    walker: Piece  # whose Move is under way
    steps: Count
    placing: bool
    placed: Area
    skill: Annotated[Int8, Range(0, terms.SKILLS - 1)]  # being resolved; the root needs no such record, so 0 is none
    absorbing: bool
    aim: Aim
    boost: Annotated[Int8, Range(0, terms.CHARGE_SLOTS)]  # Charge tokens spent on this action


class State(Record):
    stage: Stage
    story: Annotated[Int8, Named("story")]
    chapter: Annotated[Int8, Range(0, terms.MOST_CHAPTERS - 1)]  # from 0
    laid: Count  # how many of the chapter's pieces have been set up
    time: Time
    hope: Tracker
    morale: Tracker
    experience: Levels
    terrain: Annotated[Array[Area], Terrain]
    weak: Annotated[Array[Area], Element]
    strong: Annotated[Array[Area], Element]
    attention: Annotated[Array[Int8], TILES, Named("tile"), Range(0, terms.ATTENTION_LIMIT - 1)]
    barn: Annotated[Goods, Range(0, terms.MOST_IN_BARN)]
    heroes: Annotated[Array[Hero], terms.MOST_HEROES]
    chelon: Chelon
    creatures: Annotated[Array[Creature], terms.CREATURES]
    bars_taken: Annotated[int, Range(0, (2 << terms.MOST_BAR) - 2)]  # one bit for each bar that has left the pile
    explored: Count  # towards this chapter's objectives
    slain: Count
    tower: Area
    site: Area
    lookout: Area
    npcs: Annotated[Array[Area], terms.QUESTS]
    howl: Area  # the tiles that heroes are fleeing from
    turn: Turn
    # These follow from the rest, and are kept because every step reads them.
    land: Area
    decision: Decision
    mover: Seat


@rule
def chapter_of(state: State, tables: Tables) -> Chapter:
    return tables.plots[state.story].chapters[state.chapter]
