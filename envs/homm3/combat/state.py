"""A fight's state, its tables, and the names of what can happen in it."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.homm3.cards import Cards
from meeplegym.envs.homm3.combat.board import Board
from meeplegym.envs.homm3.combat.features import FreshRows
from meeplegym.envs.kit import Array, Int8, Int16, Named, Record

ATTACKER, DEFENDER = 0, 1
SIDE_SIZE = 5
UNITS = 2 * SIDE_SIZE  # the attacker's slots come first
NOBODY = -1


class Stack(IntEnum):
    NONE = 0
    ATTACK = auto()
    DEFENSE = auto()
    HP = auto()
    INITIATIVE = auto()
    UNDRAWN = auto()  # a Stacked unit, before the fight's tokens are dealt


class Standing(IntEnum):
    FIGHTING = 0
    WAITING = auto()  # to be deployed
    RESERVE = auto()  # left out of this fight


class Phase(IntEnum):
    READY = 0  # for the embedding game's own set-up
    DEPLOY = auto()
    NEXT = auto()  # find the next unit to activate
    ACTIVATE = auto()  # choose among units of equal Initiative
    HEAL = auto()
    ACT = auto()
    MOVED = auto()
    GUARD = auto()  # a unit that the rulebook's AI runs is about to act
    OFFER = auto()  # the player settles that unit's tie between targets
    ROLL = auto()
    REROLL = auto()
    HIT = auto()
    RESCUE = auto()
    LAND = auto()
    PUSH = auto()
    FOLLOW_UP = auto()
    SPLASH = auto()
    STEP = auto()  # a ranged unit's step after its shot
    RETURN = auto()
    OVER = auto()


class Blow(IntEnum):
    """The strikes that one attack can lead to, in the order in which they come."""

    FIRST = 0
    SECOND_SHOT = auto()
    SPLASH = auto()
    RETALIATION = auto()
    SECOND_STRIKE = auto()


class Unit(Record):
    card: Annotated[Int16, Named("card")]
    space: Annotated[Int8, Named("space")]
    standing: Standing
    damage: Int8
    stack: Stack
    activated: bool
    retaliated: bool
    defending: bool
    paralysed: bool
    corroded: bool
    power_spent: bool  # its once-a-fight ability
    boost: Int8  # an Attack token
    boost_rounds: Int8


class Turn(Record):
    """The activation in progress."""

    unit: Int8
    origin: Int8
    cannot_defend: bool
    rooted: bool
    attack_bonus: Int8
    target: Int8
    target_space: Int8
    cancelled: bool  # the first strike was, so it draws no retaliation


class Strike(Record):
    """The die roll in progress."""

    attacker: Int8
    target: Int8
    blow: Blow
    die: Int8
    second_die: Int8
    rerolled: bool
    damage: Int8


class Combat(Record):
    phase: Phase
    board: Board
    guarded: bool  # the rulebook's AI runs the defenders
    at_bank: bool
    units: Annotated[Array[Unit], UNITS]
    turn: Turn
    strike: Strike
    defender_next_at: Int8  # the Initiative at which the attacker has just had its turn
    quiet_rounds: Int8
    damage_this_round: bool
    winner: Int8
    worth_lost: Annotated[Array[Int16], 2]


class CombatTables(Record):
    units: Cards
    fresh: FreshRows
    stall_rounds: Int8
    stack_pool: Annotated[Array[Int8], Stack]


class Event(IntEnum):
    DEPLOY = 0
    STACK = auto()
    ROUND = auto()
    MOVE = auto()
    DEFEND = auto()
    PASS = auto()
    STRIKE = auto()
    CANCEL = auto()
    LIGHTNING = auto()
    FLIP = auto()
    UNSTACK = auto()
    REBIRTH = auto()
    DEATH = auto()
    PARALYSE = auto()
    SKIP = auto()
    CORRODE = auto()
    HEAL = auto()
    BOOST = auto()
    STALL = auto()
    END = auto()


class Statistic(IntEnum):
    ROUNDS = 0
    DAMAGE_DEALT = auto()
    DAMAGE_TAKEN = auto()
    UNITS_LOST = auto()
    PACKS_FLIPPED = auto()
    WORTH_LOST = auto()
