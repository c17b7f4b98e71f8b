"""The rulebook's terms, as numbers."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.kit import Byte, Int8, Int16, Named, Range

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


class Bet(IntEnum):
    NO_MINUS = 0
    ANY_MINUS = auto()
    TWO_PLUSES = auto()


class Price(IntEnum):
    """Of a reinforcement."""

    FULL = 0
    FREE = auto()
    HALF = auto()
    HALF_GOLD = auto()


class Foe(IntEnum):
    NONE = 0
    GUARDS = auto()
    BANK = auto()
    GARRISON = auto()
    TOWN = auto()  # a player's units, without their hero
    HERO = auto()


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
