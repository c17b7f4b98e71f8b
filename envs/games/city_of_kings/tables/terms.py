"""The game's vocabulary and its fixed sizes."""

from enum import IntEnum, auto

from meeplegym.envs.games.city_of_kings.tables.grid import Direction
from meeplegym.envs.kit import Terms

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


class Space(Terms):
    """Where an Action token can go."""

    MOVE = "The hero's Move."
    EXPLORE = "The hero's Explore."
    ATTACK = "The hero's Attack."
    HEAL = "The hero's Heal."
    INTERACT = "Meeting an NPC, or buying an item."
    SPECIAL = "Only for skills."
    WORKER_MOVE = "The worker's Move."
    WORK = "The worker's Explore, gathering, and the tower."
    CHELON_MOVE = "Chelon's Move."
    LOAD = "Chelon's space for skills."


class Charge(IntEnum):
    ATTACK = 0
    HEAL = auto()
    SHIELD = auto()


class Effect(Terms):
    """What a skill does."""

    NONE = ""
    STRIKE = "attack with +{amount}"
    SNARE = "attack with +{amount}; unless it is a boss, the target sits out its next activation"
    BOLT = "{amount} damage to a creature in range, ignoring shield and reflect"
    SWEEP = "attack every creature in range with +{amount}"
    MEND = "heal with +{amount}, and cure poison"
    DASH = "Move with +{amount}"
    WARD = "take {amount} less from each source of damage until your next actions"
    CHARGE_ATTACK = "Attack tokens in up to {amount} of the free Charge slots"  # in the order of `Charge`
    CHARGE_HEAL = "Heal tokens in up to {amount} of the free Charge slots"
    CHARGE_SHIELD = "Shield tokens in up to {amount} of the free Charge slots"
    DEEP_LEARNINS = "up to five weak tokens of the time of day, on different tiles in range"
    CHELON = "Chelon appears on your tile"
    PIERCE = "your attacks ignore shields"


class Ability(Terms):
    """The first three are in the order of `Element`."""

    FIRE_LANCE = "Strong fire on every tile from it to the map's edge, in the Time Tracker's direction."
    FROST_LANCE = "The same with frost."
    POISON_LANCE = "The same with poison."
    ELEMENTAL_LANCE = "The same with all three."
    EERIE_HOWL = "Heroes in its range flee to the nearest tile beyond."
    PATROL = "It moves one tile in the Time Tracker's direction."
    POISON_TRAIL = "It moves by a Position card, and leaves strong poison all the way."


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
