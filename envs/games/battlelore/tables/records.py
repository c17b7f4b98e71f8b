"""The figures and parameters, as compiled rules read them."""

from enum import IntEnum
from typing import Annotated

from meeplegym.envs.games.battlelore.state import (
    ARMY_SIZE,
    HAND_SIZE,
    HEXES,
    MOST_CARDS,
    MOST_DICE,
    MOST_FIGURES,
    MOST_LEVEL,
    SIDES,
    SLOTS,
    Branch,
    Council,
    Effects,
    HexSet,
    Leader,
    Phase,
    Unit,
)
from meeplegym.envs.games.battlelore.tables.board import Geometry
from meeplegym.envs.kit import Array, Float32, Int8, Int16, Record

MOST_KINDS, MOST_TERRAINS = 96, 48
MOST_OBJECTIVES = 6
MOST_COUNCILS = 64
MOST_BANNER_DICE = 6  # before cards
EQUAL_TO_COMMAND = -1
DRAWN_SIDE = -1
MANY = 4  # in observations: figures, copies of a card, or faces of one kind
KILL_WORTH = 2  # in estimates, finishing a unit counts as this many more figures
Plane = Annotated[Array[Float32], HEXES]


class Weight(IntEnum):
    """The colour of a unit's banner: green, blue or red."""

    LIGHT = 0
    MEDIUM = 1
    HEAVY = 2


class Weapon(IntEnum):
    SHORT_SWORD = 0
    LONG_SWORD = 1
    BOW = 2
    CROSSBOW = 3
    GUN = 4


class Sorting(IntEnum):
    """How a command card divides an army into its three groups."""

    SECTION = 0
    WEIGHT = 1
    BRANCH = 2
    REACH = 3  # ranged units, and the rest


class KindFeatures(Record):
    """A kind of unit in an observation."""

    branch: Float32  # -1 for infantry, 0 for cavalry, 1 for artillery
    weight: Float32
    speed: Float32
    range: Float32


class Kind(Record):
    branch: Branch
    weight: Weight
    figures: Int8
    dice: Int8
    move: Int8  # and still fight
    march: Int8
    range: Int8
    weapon: Weapon
    sets_up: bool
    plain_faces: Int8  # of a die, that hit without a card, for estimates
    menace: Int8  # how far it can strike in a turn, for estimates
    groups: Annotated[Array[Int8], Sorting]  # for the cards that do not go by section
    features: KindFeatures


class Entering(IntEnum):
    FREE = 0
    STOP = 1
    CLIMB = 2  # stop and do not fight, unless coming from a hex of the same kind
    IMPASSABLE = 3


class Ground(Record):
    terrain: Int8
    entering: Entering
    blocks_sight: bool
    bold: bool
    hill: Int8  # the number of the connected hill, or 0
    objective: bool


class Cover(Record):
    """How a terrain caps the dice of an attack on it."""

    caps: Annotated[Array[Int8], MOST_TERRAINS]  # by the attacker's terrain
    tiers: Annotated[Array[HexSet], MOST_BANNER_DICE]  # the hexes with each cap that the board has, the highest first


class Style(IntEnum):
    PLAIN = 0
    SCOUT = 1
    ONSLAUGHT = 2
    VOLLEY = 3
    COUNTER = 4
    ROLLED = 5


class Command(Record):
    copies: Int8
    sorting: Sorting
    quotas: Annotated[Array[Int8], 3]
    free: Int8
    dice: Int8
    style: Style
    mirrored: Int8


class Fight(IntEnum):
    ANY = 0
    MELEE = 1
    RANGED = 2


class Tactic(Record):
    leader: Leader
    copies: Int8
    cost: Int8
    moment: Phase
    fight: Fight
    levels: Annotated[Array[Effects], MOST_LEVEL]


class Place(Record):
    """A card's among the actions and in an observation. One that owns none borrows the first that is free."""

    owned: bool
    removal: Int8  # among all its general's cards
    choices: Annotated[Array[Int8], HAND_SIZE]


class Moment(Record):
    """The tactical cards that name it."""

    count: Int8
    cards: Annotated[Array[Int8], MOST_CARDS]


class Councils(Record):
    """Those from which a side's is drawn."""

    count: Int8
    choices: Annotated[Array[Council], MOST_COUNCILS]


class Landscape(Record):
    """The scenario's fixed planes of an observation."""

    going: Plane
    cover: Plane
    objective: Plane


class Odds(Record):
    """What a target can expect to lose, in figures: by whether it cancels one shield, then by its figures."""

    worth: Annotated[Array[Annotated[Array[Float32], MOST_FIGURES + 1]], 2]


class Economy(Record):
    starting_lore: Int16
    draw_price: Int16
    hand_limit_base: Int8
    lore_per_face: Int8
    superiority_lore: Int8
    surcharge: Int16
    card_removal: bool
    declare_all: bool
    superior: Annotated[Array[Int16], ARMY_SIZE + 1]  # the units needed for superiority over so many


class Tables(Record):
    economy: Economy
    banners: Int8
    most_turns: Int16
    first: Int8
    objective_count: Int8
    objectives: Annotated[Array[Int8], MOST_OBJECTIVES]
    kinds: Annotated[Array[Kind], MOST_KINDS]
    commands: Annotated[Array[Command], MOST_CARDS]
    tactics: Annotated[Array[Tactic], MOST_CARDS]
    command_count: Int8
    tactic_count: Int8
    command_places: Annotated[Array[Place], MOST_CARDS]
    tactic_places: Annotated[Array[Place], MOST_CARDS]
    commands_in_place: Int8  # so many cards, from the first, have their own number as their place
    tactics_in_place: Int8
    moments: Annotated[Array[Moment], Phase]
    ground: Annotated[Array[Ground], HEXES]
    passable: HexSet
    stops: HexSet
    ramparts: HexSet
    covers: Annotated[Array[Cover], MOST_TERRAINS]
    armies: Annotated[Array[Unit], SLOTS]
    councils: Annotated[Array[Councils], SIDES]
    odds: Annotated[Array[Annotated[Array[Odds], 6]], MOST_DICE + 1]  # by dice, then by the faces that hit
    closeness: Annotated[Array[Float32], HEXES + 1]  # by distance
    figures: Annotated[Array[Annotated[Array[Float32], 2]], MOST_FIGURES + 1]  # as a plane shows yours, and the enemy's
    landscapes: Annotated[Array[Landscape], SIDES]
    geometry: Geometry
