"""A battle's state, its tables, its actions, and the names of what can happen in it."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.nerath.figures import ARMORS, GUARDIAN_KINDS
from meeplegym.envs.games.nerath.troops import FRESH, HERO_TROOPS, LEVELS, TROOP_NAMES, TROOPS, Army
from meeplegym.envs.kit import Actions, Array, Float32, Int8, Int16, Int32, Named, Record, rule

ATTACKER, DEFENDER = 0, 1  # in a dungeon, the party and the guardians
MOST_GUARDS = 4
NO_GUARDIAN, FACE_DOWN, FIRST_GUARDIAN = 0, 1, 2
GUARDIAN_NUMBERS = FIRST_GUARDIAN + GUARDIAN_KINDS + MOST_GUARDS  # the last are for those that a user describes
GuardianNumber = Annotated[Int8, Named("guardian")]


def combat_actions(troops: int, block: str) -> Actions:
    """The actions that both games start with. `block` has a row for each of the first `troops` troops."""
    actions = Actions()
    actions.add("press", "Fight another round.")
    actions.add("retreat", "Leave the battle with all survivors.")
    actions.add("attack", "Your priests who have not declared healing will attack this round.")
    priests = [f"with priest L{level + 1}" for level in range(LEVELS)]
    actions.add("heal", "A priest of this level heals this round instead of attacking.", priests)
    actions.add("mend", "Spend one success at healing on this wounded fighter.", TROOP_NAMES[:FRESH])
    actions.add("hit", "This troop of yours takes one of the hits.", TROOP_NAMES[:troops], about=block)
    return actions


PRESS, RETREAT, ATTACK, HEAL, MEND, HIT = (block.start for block in combat_actions(TROOPS, "").values())
# Each game follows `hit` with the one of these that it needs.
STRIKE, DROWN = HIT + HERO_TROOPS, HIT + TROOPS


class Ground(IntEnum):
    LAND = 0
    SEA = auto()
    DUNGEON = auto()


class Phase(IntEnum):
    """From DECLARE to DROWN, each phase is the attacker's and then the defender's."""

    READY = 0  # no battle is on
    START = auto()  # in a dungeon, the trap check
    DECLARE = auto()  # which priests heal
    HEAL = auto()
    MEND = auto()
    ROLL = auto()
    STRIKE = auto()  # the party shares its hits among the guardians
    CASUALTIES = auto()
    DROWN = auto()
    PRESS = auto()  # or retreat
    OVER = auto()


class Volley(IntEnum):
    TRAPS = 0
    FIRST_STRIKE = auto()
    MAIN = auto()


class Result(IntEnum):
    """For the attacker."""

    UNDECIDED = 0
    WON = auto()
    LOST = auto()
    RETREATED = auto()


class Guard(Record):
    """A guardian in a battle. Its dice are its hit points."""

    kind: GuardianNumber
    dice: Int8


class Boons(Record):
    """What treasures do for the attacker in every battle."""

    first_strikers: Int32  # a bit for each troop
    wands: Int8  # each adds a d8 to First Strike
    wards: Int8  # each stops one hit


class Combat(Record):
    phase: Phase
    ground: Ground
    side: Int8  # whose phase it is
    volley: Volley
    next_die: Int8  # a very large roll is made in parts, from the smallest die up
    armies: Annotated[Array[Army], 2]
    hits: Annotated[Array[Int16], 2]  # that each side has yet to take
    healing: Annotated[Array[Annotated[Array[Int8], LEVELS]], 2]  # priests, by level
    mends: Annotated[Array[Int8], 2]
    guards: Annotated[Array[Guard], MOST_GUARDS]
    rolls: Annotated[Array[Int8], ARMORS]  # the party's hits, by the best living armor that they pierce
    boons: Boons
    wards_used: Int8
    result: Result


class TroopFeatures(Record):
    count: Float32
    health: Float32
    fire: Float32  # expected hits in a round
    piercing: Float32  # the same against armor 8
    first_strike: Float32
    worth: Float32


class TroopFigures(Record):
    """A troop on one ground and one side, under the house rules in force."""

    fire: Annotated[Array[float], ARMORS]  # expected hits in a round
    features: TroopFeatures
    level: Int8
    worth: Int8
    health: Int8  # the hits that remove it
    die: Int8
    dice: Int8
    extra_d6: Int8
    when_hit: Int8
    when_mended: Int8
    unwounded: Int8


class SideFigures(Record):
    troops: Annotated[Array[TroopFigures], TROOPS]
    allowed: Int32  # a bit for each troop that can be here
    first_strikers: Int32


class Menace(Record):
    """The sums from which guardians' strength is estimated."""

    dice: Annotated[Array[float], ARMORS]
    fire: float
    first_fire: float
    gold: float
    monsters: float


class GuardianFigures(Record):
    menace: Menace  # of a face-down guardian, the average
    hit_chance: float
    copies: Int8
    dice: Int8
    die: Int8
    armor: Int8  # 0 to 2, for 6 to 8
    first_strike: bool
    gold: Int8


class CombatTables(Record):
    sides: Annotated[Array[Annotated[Array[SideFigures], 2]], Ground]
    guardians: Annotated[Array[GuardianFigures], GUARDIAN_NUMBERS]
    hero_limit: Int8
    healing: bool
    traps: bool
    disarming: bool
    disarm_before_rolling: bool


class Event(IntEnum):
    TRAPS = 0
    DECLARE = auto()
    HEAL = auto()
    MEND = auto()
    ROLL = auto()
    PIERCE = auto()
    WARD = auto()
    STRIKE = auto()
    HIT = auto()
    WIPED_OUT = auto()
    DROWN = auto()
    END = auto()


class Statistic(IntEnum):
    BATTLE_ROUNDS = 0
    HITS_TAKEN = auto()
    WOUNDS_HEALED = auto()
    PIECES_LOST = auto()
    RETREATS = auto()


@rule
def figures(combat: Combat, tables: CombatTables, side: int) -> SideFigures:
    return tables.sides[combat.ground][side]


@rule
def first_strikers(combat: Combat, tables: CombatTables, side: int) -> int:
    return figures(combat, tables, side).first_strikers | (combat.boons.first_strikers if side == ATTACKER else 0)


@rule
def standing(combat: Combat, side: int) -> bool:
    if side == DEFENDER:
        for guard in combat.guards:
            if guard.dice > 0:
                return True
    return combat.armies[side].present != 0
