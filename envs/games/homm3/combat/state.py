"""A fight's state. A game that embeds it keeps its `CombatTables` in `tables.combat`."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.homm3.heroes.state import MOST_OWNED
from meeplegym.envs.games.homm3.heroes.tables.cards import FIRST, SECOND, HeroCard
from meeplegym.envs.games.homm3.heroes.tables.effects import Moment
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE
from meeplegym.envs.kit import MOST_SEATS, Array, Int8, Int16, Named, Range, Record

ROWS, COLUMNS = 5, 4
SPACES = ROWS * COLUMNS
SPACE_NAMES = tuple(f"r{row}c{column}" for row in range(ROWS) for column in range(COLUMNS))
ATTACKER, DEFENDER = 0, 1
UNITS = 2 * SIDE_SIZE  # the attacker's slots come first
NOBODY = -1
BOOST_ROUNDS = 2  # counting the current one
TOWER_ATTACK, TOWER_DEFENSE, TOWER_HP, TOWER_INITIATIVE = 4, 2, 3, 9

Side = Annotated[Int8, Range(ATTACKER, DEFENDER)]
Slot = Annotated[Int8, Range(0, UNITS - 1)]
SlotOrNobody = Annotated[Int8, Range(NOBODY, UNITS - 1)]
Space = Annotated[Int8, Range(0, SPACES - 1)]
# More than the built-in cards can give. The rules hold what a pack's cards add up to within these.
MOST_BONUS, MOST_EXTRA, MOST_CHANGE, MOST_POWER = 9, 30, 50, 99
MOST_DAMAGE = 120  # which takes both lives of any unit
Bonus = Annotated[Int8, Range(0, MOST_BONUS)]
Extra = Annotated[Int8, Range(0, MOST_EXTRA)]
Change = Annotated[Int8, Range(-MOST_CHANGE, MOST_CHANGE)]
Damage = Annotated[Int8, Range(0, MOST_DAMAGE)]


class Board(IntEnum):
    REGULAR = 0
    NAVAL = 1
    GRAPPLED = 2  # the naval board, once a stall has closed its gap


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
    damage: Damage
    stack: Stack
    activated: bool
    retaliated: bool
    defending: bool
    paralysed: bool
    corroded: bool
    power_spent: bool  # its once-a-fight ability
    boost: Bonus  # an Attack token
    boost_rounds: Annotated[Int8, Range(0, BOOST_ROUNDS)]
    extra_attack: Extra  # these last come from heroes' cards
    extra_hp: Extra
    extra_initiative: Change
    fire_shield: Extra
    silenced: bool
    warded: bool


class Turn(Record):
    """The activation in progress."""

    unit: Slot
    origin: Space
    cannot_defend: bool
    rooted: bool
    attack_bonus: Bonus
    target: Slot
    target_space: Space
    cancelled: bool  # the first strike was, so it draws no retaliation
    greeted: bool  # its abilities that act on the enemy hero are done


class Strike(Record):
    """The die roll in progress."""

    attacker: Slot
    target: Slot
    blow: Blow
    die: Annotated[Int8, Range(-1, 1 + MOST_BONUS)]
    second_die: Annotated[Int8, Range(-1, 1)]
    rerolled: bool
    damage: Damage
    cleared: Phase  # the last phase before which the heroes have had their say
    extra_attack: Change
    extra_defense: Change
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
    side: Side
    card: HeroCard
    way: Annotated[Int8, Range(FIRST, SECOND)]
    power: Annotated[Int8, Range(0, MOST_POWER)]
    target: SlotOrNobody
    second: SlotOrNobody
    boosts: Annotated[Int8, Range(0, MOST_OWNED)]  # cards played with it, or fed to it
    recall: Annotated[Int8, Range(0, 2)]
    spent: Annotated[Int8, Range(0, MOST_OWNED)]  # the hero's count of spent cards once this one was laid down


class Command(Record):
    """What one side's cards have left in force."""

    spells: Change  # cast in this round, less any further casts allowed
    early_spells: Bonus
    archery: Bonus  # each of these four is for this round or for the next
    archery_next: Bonus
    swift: Bonus
    swift_next: Bonus
    cards_as_attack: bool
    trapped: bool


class Cardplay(Record):
    heroes: Annotated[Int8, Range(0, 2)]  # none, the attacker's, or both sides'
    opened: bool
    window: Moment  # a pause in which `side` may play cards
    side: Side
    asked: Annotated[Int8, Range(0, 2)]  # how many sides have had this pause
    casting: Casting
    commands: Annotated[Array[Command], 2]


class Siege(Record):
    """A Citadel's defences. All is zero in any other fight."""

    walls: Annotated[Int8, Range(0, 2**COLUMNS - 1)]  # a bit for each column of the middle row, the Gate's included
    gate: Annotated[Int8, Range(0, COLUMNS - 1)]  # its column
    tower_hp: Annotated[Int8, Range(0, TOWER_HP)]
    tower_activated: bool


class Combat(Record):
    phase: Phase
    board: Board
    guarded: bool  # the rulebook's AI runs the defenders
    at_bank: bool
    neutral: bool  # the defenders are guards that another player runs
    limited: bool  # each round ends at READY, where the game may end the fight or begin another round
    attacker_seat: Annotated[Int8, Range(0, MOST_SEATS - 1)]
    units: Annotated[Array[Unit], UNITS]
    turn: Turn
    strike: Strike
    defender_next_at: Annotated[Int8, Range(0, 99)]  # the Initiative at which the attacker has just had its turn
    quiet_rounds: Annotated[Int8, Range(0, lambda tables: tables.combat.stall_rounds)]
    damage_this_round: bool
    winner: Side
    worth_lost: Annotated[Array[Int16], 2, Range(0, 5000)]
    cards: Cardplay
    siege: Siege
