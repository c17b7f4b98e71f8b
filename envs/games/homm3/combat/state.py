"""A fight's state, its tables, and the names of what can happen in it."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.homm3.heroes.tables.cards import HeroCard
from meeplegym.envs.games.homm3.heroes.tables.effects import Moment
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE
from meeplegym.envs.kit import Array, Int8, Int16, Named, Record

ROWS, COLUMNS = 5, 4
SPACES = ROWS * COLUMNS
SPACE_NAMES = tuple(f"r{row}c{column}" for row in range(ROWS) for column in range(COLUMNS))


class Board(IntEnum):
    REGULAR = 0
    NAVAL = 1


ATTACKER, DEFENDER = 0, 1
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
    extra_attack: Int8  # these last come from heroes' cards
    extra_hp: Int8
    extra_initiative: Int8
    fire_shield: Int8
    silenced: bool
    warded: bool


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
    greeted: bool  # its abilities that act on the enemy hero are done


class Strike(Record):
    """The die roll in progress."""

    attacker: Int8
    target: Int8
    blow: Blow
    die: Int8
    second_die: Int8
    rerolled: bool
    damage: Int8
    cleared: Phase  # the last phase before which the heroes have had their say
    extra_attack: Int8
    extra_defense: Int8
    no_die: bool
    tripled: bool
    luck_spent: bool


class Step(IntEnum):
    """What the card being played still needs."""

    NONE = 0
    AIM = auto()
    AIM_AGAIN = auto()
    EMPOWER = auto()
    COUNTER = auto()
    TELEPORT = auto()
    FEED = auto()  # discard cards for +1 each
    EXCHANGE = auto()  # discard cards to draw as many


class Casting(Record):
    """The card being played."""

    step: Step
    side: Int8
    card: HeroCard
    way: Int8
    power: Int8
    target: Int8
    second: Int8
    boosts: Int8  # cards played with it, or fed to it
    recall: Int8
    spent: Int8  # the hero's count of spent cards once this one was laid down


class Command(Record):
    """What one side's cards have left in force."""

    spells: Int8  # cast in this round, less any further casts allowed
    early_spells: Int8
    archery: Int8  # each of these four is for this round or for the next
    archery_next: Int8
    swift: Int8
    swift_next: Int8
    cards_as_attack: bool
    trapped: bool


class Cardplay(Record):
    heroes: Int8  # none, the attacker's, or both sides'
    opened: bool
    window: Moment  # a pause in which `side` may play cards
    side: Int8
    asked: Int8  # how many sides have had this pause
    casting: Casting
    commands: Annotated[Array[Command], 2]


class Combat(Record):
    phase: Phase
    board: Board
    guarded: bool  # the rulebook's AI runs the defenders
    at_bank: bool
    neutral: bool  # the defenders are guards that another player runs
    limited: bool  # each round ends at READY, where the game may end the fight or begin another round
    attacker_seat: Int8
    units: Annotated[Array[Unit], UNITS]
    turn: Turn
    strike: Strike
    defender_next_at: Int8  # the Initiative at which the attacker has just had its turn
    quiet_rounds: Int8
    damage_this_round: bool
    winner: Int8
    worth_lost: Annotated[Array[Int16], 2]
    cards: Cardplay
