"""The state of a game. A set of warriors is a number with a bit for each."""

from enum import IntEnum
from typing import Annotated

from meeplegym.envs.games.mage_knight.parameters import MOST_CHESTS
from meeplegym.envs.games.mage_knight.tables.board import HEXES, LINES, Terrain
from meeplegym.envs.games.mage_knight.tables.deck import MOST_CARDS, MOST_COPIES
from meeplegym.envs.games.mage_knight.tables.figures import MOST_CLICKS, TOP_LEVEL
from meeplegym.envs.kit import MOST_SEATS, Array, Int8, Int16, Int32, Named, Range, Record, Terms

ARMY_SIZE = 10
NOBODY = 0  # warriors count from 1, seat by seat
WARRIORS = 1 + MOST_SEATS * ARMY_SIZE
ARMY_LETTERS = "WXYZ"  # none of them starts a hex's name
WARRIOR_NAMES = ("nobody", *(f"{letter}{place + 1}" for letter in ARMY_LETTERS for place in range(ARMY_SIZE)))
NO_SEAT = -1
MOST_SETTLEMENTS = 24
MOST_FOLLOWERS = 4
MOST_GOLD = 9999
EXHAUSTED = 2  # the fatigue at which a warrior must rest
_MOST_ACTIONS, _MOST_STEPS = 38, 25  # with every bonus that any content can give

Hex = Annotated[Int16, Named("hex")]
Who = Annotated[Int8, Named("warrior")]
Facing = Annotated[Int8, Named("direction")]
Kind = Annotated[Int8, Named("figure")]
Seat = Annotated[Int8, Range(0, lambda tables: tables.players - 1)]


class Phase(Terms):
    """Each of the players' decisions has its prompt."""

    MAP = ""
    DAWN = ""
    DRAW = ""
    OVER = ""
    CLAIM = "Claim a starting settlement."
    CAPTAIN = "Choose a captain for {site}."
    HIRE = "Choose a troop to hire at {site}."
    PLACE = "Place the {recruit} beside {site}."
    CARD = "Use the card, or decline."
    COMMAND = "Pick a warrior, hire, or end the turn."
    ORDER = "Give {warrior} an order."
    TARGET = "Choose {warrior}'s target for {special}."
    MOVE = "{warrior} may step {steps} more, and then faces."
    SPIN = "{warrior} may turn to face the enemy that has moved beside it."
    GIVE = "Choose who gets {warrior}'s chest."
    CHEST_ROW = "Choose the new chest's row."
    CHEST_COLUMN = "Choose the new chest's hex."
    CHEST_FACING = "Choose the new chest's facing."


class Special(IntEnum):
    NONE = 0
    CAPTURE = 1
    WEAPON_MASTER = 2
    MAGIC_BLAST = 3
    FLAME = 4
    TWO_TARGETS = 5
    HEAL = 6
    SWEEP = 7
    REGENERATE = 8


class Walls(IntEnum):
    TOWN = 0
    FORT = 1
    CASTLE = 2


class Lid(IntEnum):
    UNUSED = 0
    CLOSED = 1
    OPEN = 2
    GONE = 3


class Warrior(Record):
    figure: Kind
    hex: Hex  # nowhere for a captive
    facing: Facing
    level: Annotated[Int8, Range(0, TOP_LEVEL)]  # 0 for a troop
    wounds: Annotated[Int8, Range(0, MOST_CLICKS - 1)]  # clicks past the start, which for a hero is his level's click
    captain: bool
    fatigue: Annotated[Int8, Range(0, EXHAUSTED)]  # the turns running on which it has acted
    acted: bool
    done: bool  # it cannot be picked again this turn
    gave: bool  # it gave a chest away this turn
    protected: bool
    captor: Who


class Settlement(Record):
    hex: Hex
    faction: Annotated[Int8, Named("faction")]
    walls: Annotated[Int8, Named("walls")]
    token: Annotated[Int8, Named("token")]  # one more than the seat whose Ghost Town it is


class Chest(Record):
    lid: Lid
    hex: Hex
    facing: Facing
    holder: Who
    treasure: Annotated[Int8, Named("treasure")]  # drawn only when the chest is opened
    declined: bool
    switched: bool  # its bonuses were declined or resumed this turn


class Pending(Record):
    """The compound choice under way. All zeros between them."""

    warrior: Who
    followers: Annotated[Array[Who], MOST_FOLLOWERS]
    special: Annotated[Int8, Named("special")]
    first_target: Who
    steps: Annotated[Int8, Range(0, _MOST_STEPS)]
    stepped: bool
    spinner: Who
    turned: bool
    changed_post: bool
    settlement: Annotated[Int8, Range(0, lambda tables: tables.settlements - 1)]
    recruit: Kind
    mustered: Annotated[Int8, Range(0, ARMY_SIZE - 1)]
    chest: Annotated[Int8, Range(0, lambda tables: max(tables.chests - 1, 0))]
    row: Annotated[Int8, Range(0, LINES - 1)]
    seats_asked: Annotated[Int8, Range(0, MOST_SEATS - 1)]
    levelled: Annotated[Int16, Range(0, 2**ARMY_SIZE - 1)]  # a bit for each place in the army that is being asked


class Index(Record):
    """What the rest of the state implies, kept for speed. A position leaves it out."""

    present: int  # a bit for each warrior in the game
    free: int  # likewise, without the captives
    carriers: int  # likewise, those with a chest
    captains: int
    held: Annotated[Array[Int32], MOST_SEATS]  # a bit for each settlement that the seat holds
    captive: Annotated[Array[Who], WARRIORS]
    occupant: Annotated[Array[Who], HEXES]
    site: Annotated[Array[Int8], HEXES, Range(0, MOST_SETTLEMENTS)]  # one more than the settlement's number


class State(Record):
    phase: Phase
    round: Annotated[Int16, Range(0, lambda tables: tables.rounds)]  # 0 during set-up
    first_seat: Seat
    turn: Seat
    mover: Seat  # differs from `turn` for a free turn or for Level Up
    actions: Annotated[Int8, Range(0, _MOST_ACTIONS)]
    card: Annotated[Int8, Named("card")]
    night: Annotated[Int8, Range(0, MOST_SEATS)]  # the turns of darkness left
    # In set-up, the pieces of the map so far, and then the captains.
    laid: Annotated[Int8, Range(0, lambda tables: tables.settlements + tables.terrain_pieces)]
    gold: Annotated[Array[Int16], MOST_SEATS, Range(0, MOST_GOLD)]
    out: Annotated[Array[bool], MOST_SEATS]
    winners: Annotated[Array[bool], MOST_SEATS]
    warriors: Annotated[Array[Warrior], WARRIORS, Named("warrior")]
    settlements: Annotated[Array[Settlement], MOST_SETTLEMENTS]
    terrain: Annotated[Array[Terrain], HEXES, Named("hex")]
    chests: Annotated[Array[Chest], MOST_CHESTS]
    discards: Annotated[Array[Int8], MOST_CARDS + 1, Named("card"), Range(0, MOST_COPIES)]
    pending: Pending
    index: Index
