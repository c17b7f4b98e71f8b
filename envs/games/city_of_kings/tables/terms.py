"""The game's vocabulary and its fixed sizes."""

from enum import IntEnum, auto

from meeplegym.envs.games.city_of_kings.tables.grid import Direction

MOST_HEROES = 2
STORY_CREATURES = 2  # in one chapter; they take the first slots
CREATURES = 6
MOST_BAR = 60  # the highest number that a stat bar can have
QUESTS = 2  # one for each NPC Pair
SKILLS = 13  # the tree's root, then its twelve skills
ROOT = 0
ITEMS = 4
CHARGE_SLOTS = 3
STORAGE = 6
MOST_PLACED = 5
MOST_DRAWN_ON = 4  # tokens that strengthen an Absorb skill: the rest of one full use of Deep Learnin's
ATTENTION_LIMIT = 4
MOST_EXPERIENCE = 24
MOST_IN_BARN = 30
MOST_HOPE = 12
MOST_DAMAGE = 120
MOST_COUNTED = 20  # of steps, Action tokens, tiles explored and the like
MOST_CHAPTERS = 6
MOST_STORIES = 3
NOBODY = -1


class Character(IntEnum):
    NEOBA = 0
    RAPUIL = auto()


class Terrain(IntEnum):
    UNEXPLORED = 0
    PLAINS = auto()
    CITY = auto()
    PIT = auto()
    STABLE = auto()
    LAIR = auto()
    DEN = auto()
    FOREST = auto()  # from here on, in the order of the resources that they yield
    MINE = auto()
    LAKE = auto()
    FIELD = auto()


class Resource(IntEnum):
    WOOD = 0
    ORE = auto()
    FISH = auto()
    LINEN = auto()


class Time(IntEnum):
    MIDNIGHT = 0
    EARLY_MORNING = auto()
    LATE_MORNING = auto()
    MIDDAY = auto()
    AFTERNOON = auto()
    EVENING = auto()


class Element(IntEnum):
    FIRE = 0
    FROST = auto()
    POISON = auto()


class Strength(IntEnum):
    NONE = 0
    WEAK = auto()
    STRONG = auto()


class Stat(IntEnum):
    HEALTH = 0
    ATTACK = auto()
    HEAL = auto()
    RANGE = auto()
    MOVE = auto()
    LUCK = auto()
    WORKER_MOVE = auto()
    GATHER = auto()


class Space(IntEnum):
    """Where an Action token can go."""

    MOVE = 0
    EXPLORE = auto()
    ATTACK = auto()
    HEAL = auto()
    INTERACT = auto()
    SPECIAL = auto()
    WORKER_MOVE = auto()
    WORK = auto()
    CHELON_MOVE = auto()
    LOAD = auto()


class Charge(IntEnum):
    ATTACK = 0
    HEAL = auto()
    SHIELD = auto()


class Effect(IntEnum):
    """What a skill does. `rulebook.py` explains each."""

    NONE = 0
    STRIKE = auto()
    SNARE = auto()
    BOLT = auto()
    SWEEP = auto()
    MEND = auto()
    DASH = auto()
    WARD = auto()
    CHARGE_ATTACK = auto()  # these three are in the order of `Charge`
    CHARGE_HEAL = auto()
    CHARGE_SHIELD = auto()
    DEEP_LEARNINS = auto()
    CHELON = auto()
    PIERCE = auto()


class Ability(IntEnum):
    FIRE_LANCE = 0  # the first three are in the order of `Element`
    FROST_LANCE = auto()
    POISON_LANCE = auto()
    ELEMENTAL_LANCE = auto()
    EERIE_HOWL = auto()
    PATROL = auto()
    POISON_TRAIL = auto()


class Bag(IntEnum):
    EASY = 0
    MEDIUM = auto()
    HARD = auto()


class Source(IntEnum):
    """Where a creature's ability came from, and so where its token returns."""

    NONE = 0
    EASY = auto()
    MEDIUM = auto()
    HARD = auto()
    STORY = auto()


TERRAINS, RESOURCES, TIMES, ELEMENTS = len(Terrain), len(Resource), len(Time), len(Element)
STATS, SPACES, ABILITIES, BAGS = len(Stat), len(Space), len(Ability), len(Bag)

# By Time.
DIRECTIONS = (Direction.NORTH, Direction.EAST, Direction.EAST, Direction.SOUTH, Direction.WEST, Direction.WEST)
NEOBA_PLACES = (Element.POISON, Element.FROST, Element.FIRE, Element.POISON, Element.FROST, Element.FIRE)
