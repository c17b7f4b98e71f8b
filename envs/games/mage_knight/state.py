"""The state of a game, the tables that its rules read, and what they report."""

from enum import IntEnum
from typing import Annotated

from meeplegym.envs.games.mage_knight.board import HEXES, Board, Terrain
from meeplegym.envs.games.mage_knight.deck import CARD_KINDS, CHEST_POSITIONS, Treasure
from meeplegym.envs.games.mage_knight.features import Features
from meeplegym.envs.games.mage_knight.figures import HIRING_FACTIONS, Figures
from meeplegym.envs.kit import Array, Float32, Int8, Int16, Named, Record

SEATS = 4
ARMY_SIZE = 10
NOBODY = 0  # warriors count from 1, seat by seat
WARRIORS = 1 + SEATS * ARMY_SIZE
NO_SEAT = -1
MOST_SETTLEMENTS = 24
MOST_CHESTS = 4
MOST_FOLLOWERS = 4
MOST_GOLD = 9999
DICE_TOTALS = 11
NEARBY_HEXES = 12  # those two steps away

Hex = Annotated[Int16, Named("hex")]
Who = Annotated[Int8, Named("warrior")]
Facing = Annotated[Int8, Named("direction")]
Kind = Annotated[Int8, Named("figure")]


class Phase(IntEnum):
    MAP = 0
    DAWN = 1
    DRAW = 2
    OVER = 3
    CLAIM = 4
    CAPTAIN = 5
    HIRE = 6
    PLACE = 7
    CARD = 8
    COMMAND = 9
    ORDER = 10
    TARGET = 11
    MOVE = 12
    SPIN = 13
    GIVE = 14
    CHEST_ROW = 15
    CHEST_COLUMN = 16
    CHEST_FACING = 17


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
    level: Int8  # 0 for a troop
    wounds: Int8  # clicks past the start, which for a hero is his level's click
    captain: bool
    fatigue: Int8  # the turns running on which it has acted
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
    steps: Int8
    stepped: bool
    spinner: Who
    turned: bool
    changed_post: bool
    settlement: Int8
    recruit: Kind
    mustered: Int8
    chest: Int8
    row: Int8
    seats_asked: Int8
    levelled: Int16  # a bit for each place in the army that is being asked


class Index(Record):
    """What the rest of the state implies, kept for speed. A position leaves it out."""

    present: int  # a bit for each warrior in the game
    free: int  # likewise, without the captives
    carriers: int  # likewise, those with a chest
    occupant: Annotated[Array[Int8], HEXES]
    site: Annotated[Array[Int8], HEXES]  # one more than the settlement's number
    captive: Annotated[Array[Int8], WARRIORS]


class State(Record):
    phase: Phase
    round: Int16  # 0 during set-up
    first_seat: Int8
    turn: Int8
    mover: Int8  # differs from `turn` for a free turn or for Level Up
    actions: Int8
    card: Annotated[Int8, Named("card")]
    night: Int8  # the turns of darkness left
    laid: Int8  # in set-up, the pieces of the map so far, and then the captains
    gold: Annotated[Array[Int16], SEATS]
    out: Annotated[Array[bool], SEATS]
    winners: Annotated[Array[bool], SEATS]
    warriors: Annotated[Array[Warrior], WARRIORS, Named("warrior")]
    settlements: Annotated[Array[Settlement], MOST_SETTLEMENTS]
    terrain: Annotated[Array[Annotated[Int8, Named("terrain")]], HEXES, Named("hex")]
    chests: Annotated[Array[Chest], MOST_CHESTS]
    discards: Annotated[Array[Int8], CARD_KINDS, Named("card")]
    pending: Pending
    index: Index


class Tables(Record):
    players: Int8
    captains: Int8
    hero_captains: bool
    heroes_repeat: bool
    chests: Int8
    actions: Int8
    rounds: Int16
    gold: Int16
    settlements: Int8
    terrain_pieces: Int8
    captain_reserve: Int8
    deck: Annotated[Array[Int8], CARD_KINDS]
    cheapest: Annotated[Array[Int8], HIRING_FACTIONS]
    two_dice: Annotated[Array[Int8], DICE_TOTALS]
    at_least: Annotated[Array[Float32], DICE_TOTALS]  # the odds of each total or more
    terrain_odds: Annotated[Array[Int8], Terrain]
    treasures: Annotated[Array[Treasure], CHEST_POSITIONS]
    nearby: Annotated[Array[Int16], NEARBY_HEXES]  # grid offsets
    features: Features
    figures: Figures
    board: Board


class Statistic(IntEnum):
    LEVELS = 0
    CAPTURES = 1
    SLAVES_SOLD = 2
    CHESTS_OPENED = 3
    TRAPS = 4
    CHESTS_CASHED = 5
    CHESTS_GIVEN = 6
    CHESTS_SEIZED = 7
    CHESTS_DROPPED = 8
    CHESTS_RECLAIMED = 9
    HIRES = 10
    KILLS = 11


class Event(IntEnum):
    TURN = 0
    CARD = 1
    GOLD = 2
    ENTER = 3
    STEP = 4
    HELD = 5
    ROLL = 6
    DODGE = 7
    DAMAGE = 8
    HEAL = 9
    ELIMINATED = 10
    CAPTURE = 11
    FREED = 12
    SOLD = 13
    LEVEL = 14
    CHEST_PLACED = 15
    CHEST_OPENED = 16
    TRAP = 17
    CHEST_TAKEN = 18
    CHEST_DROPPED = 19
    CHEST_CASHED = 20
    OUT = 21
    FACE = 22
    BATON = 23
    WALLS = 24
    TOKEN = 25
