"""All that can change in a battle."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.nerath.combat.tables import ATTACKER, DEFENDER, CombatTables, Ground, SideFigures
from meeplegym.envs.games.nerath.tables.figures import ARMORS, DIE_SIDES, MOST_GUARDIAN_DICE, MOST_GUARDS
from meeplegym.envs.games.nerath.tables.troops import LEVELS, Army, TroopSet
from meeplegym.envs.kit import Array, Int8, Int16, Named, Range, Record, Terms, rule

GuardianNumber = Annotated[Int8, Named("guardian")]
Side = Annotated[Int8, Range(ATTACKER, DEFENDER)]
Count = Annotated[Int8, Range(0, 100)]


class Phase(Terms):
    """From DECLARE to DROWN, each phase is the attacker's and then the defender's. A choice has its prompt."""

    READY = ""  # no battle is on
    START = ""  # in a dungeon, the trap check
    DECLARE = "Have a priest heal this round, or let the rest attack."
    HEAL = ""
    MEND = "Choose a fighter to heal. Successes left: {mends}."
    ROLL = ""
    STRIKE = "Choose a guardian to hit. Rolls left: {rolls}."
    CASUALTIES = "Choose who takes a hit. Hits left: {hits}."
    DROWN = "Too few warships are left: choose a hero who drowns."
    PRESS = "Press on for another round, or retreat."
    OVER = ""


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
    dice: Annotated[Int8, Range(0, MOST_GUARDIAN_DICE)]


class Boons(Record):
    """What treasures do for the attacker in every battle."""

    first_strikers: TroopSet
    wands: Count  # each adds a d8 to First Strike
    wards: Count  # each stops one hit


class Combat(Record):
    phase: Phase
    ground: Ground
    side: Side  # whose phase it is
    volley: Volley
    next_die: Annotated[Int8, Range(0, len(DIE_SIDES) - 1)]  # a very large roll is made in parts, smallest first
    armies: Annotated[Array[Army], 2]
    hits: Annotated[Array[Int16], 2, Range(0, 1000)]  # that each side has yet to take
    healing: Annotated[Array[Annotated[Array[Count], LEVELS]], 2]  # priests, by level
    mends: Annotated[Array[Count], 2]
    guards: Annotated[Array[Guard], MOST_GUARDS]
    rolls: Annotated[Array[Count], ARMORS]  # the party's hits, by the best living armor that they pierce
    boons: Boons
    wards_used: Count
    result: Result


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
