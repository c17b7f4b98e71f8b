"""The rulebook's terms, as numbers."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.kit import Byte, Int8, Int16, Named, Range, Terms

MOST_TILES, SPOTS, SIDES = 18, 7, 6  # a tile's spots are its centre, and then its ring clockwise from the east
MOST_FIELDS = MOST_TILES * SPOTS
ARMY_SLOTS = 12  # the faction's seven cards, and then other units
NEUTRAL_TIERS, HIGHEST_GUARD, LONGEST_SEARCH = 4, 5, 5
STARTING_UNITS = 3
NO_OWNER = 0  # an owner is a seat plus one
Seat = Annotated[Int8, Range(0, lambda tables: tables.players - 1)]
UnitCard = Annotated[Byte, Named("card")]
FieldNumber = Annotated[Int8, Named("field")]
TileNumber = Annotated[Int8, Named("tile letter"), Range(0, lambda tables: tables.map.tiles - 1)]
ScriptNumber = Annotated[Int16, Named("script")]


class Resource(IntEnum):
    GOLD = 0
    MATERIALS = auto()
    VALUABLES = auto()


class Location(IntEnum):
    UNKNOWN = 0
    BLOCKED = auto()
    EMPTY = auto()
    SANCTUARY = auto()
    ENEMY_TOWN = auto()
    OBELISK = auto()
    TOWN = auto()  # these five take a flag
    SETTLEMENT = auto()
    GOLD_MINE = auto()
    MATERIALS_MINE = auto()
    VALUABLES_MINE = auto()
    STABLES = auto()  # these two can be visited again
    TRADING_POST = auto()
    BANK = auto()  # the rest take a black cube
    RESOURCE = auto()
    TREASURE = auto()
    TREASURE_CHEST = auto()
    PANDORAS_BOX = auto()
    ARTIFACT = auto()
    GESTURE_SHRINE = auto()
    INCANTATION_SHRINE = auto()
    WATER_WHEEL = auto()
    WINDMILL = auto()
    MYSTICAL_GARDEN = auto()
    LEARNING_STONE = auto()
    TREE_OF_KNOWLEDGE = auto()
    TEMPLE = auto()
    FOUNTAIN_OF_YOUTH = auto()
    WARRIORS_TOMB = auto()
    MAGIC_SPRING = auto()
    WITCH_HUT = auto()
    REDWOOD_OBSERVATORY = auto()


class Building(IntEnum):
    BRONZE_DWELLING = 0  # the dwellings are numbered like their tiers
    SILVER_DWELLING = auto()
    GOLD_DWELLING = auto()
    CITADEL = auto()
    CITY_HALL = auto()
    MAGE_GUILD = auto()


class Deck(IntEnum):
    """Numbered like the kinds of card."""

    ABILITIES = 0
    SPELLS = auto()
    ARTIFACTS = auto()


class Keyword(IntEnum):
    """What the story has noted down. The last four record first visits."""

    PACT = 0
    CRIME = auto()
    WART = auto()
    JOB = auto()
    WHEEL = auto()
    POST = auto()
    OLD_WITCH = auto()
    YOUNG_WITCH = auto()


class Bet(Terms):
    NO_MINUS = "neither shows -1"
    ANY_MINUS = "either shows -1"
    TWO_PLUSES = "both show +1"


class Price(Terms):
    """Of a reinforcement."""

    FULL = "at its price"
    FREE = "for free"
    HALF = "at half price"
    HALF_GOLD = "for half the gold"


class Foe(Terms):
    NONE = ""
    GUARDS = "the guards"
    BANK = "the bank's guards"
    GARRISON = "the garrison"
    TOWN = "the defenders"  # a player's units, without their hero
    HERO = "the enemy hero"


class Structure(IntEnum):
    WALL = 0
    GATE = auto()
    TOWER = auto()


class Ending(IntEnum):
    NONE = 0
    VICTORY = auto()
    DEFEAT = auto()
    DRAW = auto()
    SEAT_0_WINS = auto()
    SEAT_1_WINS = auto()
