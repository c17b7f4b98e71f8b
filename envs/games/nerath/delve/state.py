"""All that can change in a campaign."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.nerath.combat.state import Combat, Count, GuardianNumber
from meeplegym.envs.games.nerath.tables.figures import DUNGEONS, MOST_COPIES, MOST_GUARDS, MOST_POINTS, TREASURE_KINDS
from meeplegym.envs.games.nerath.tables.troops import Army
from meeplegym.envs.kit import Array, Int8, Int16, Named, Range, Record

MOST_GOLD = 9999


class Stage(IntEnum):
    SET_UP = 0
    RUMOURS = auto()  # the guardians that are known from the start turn face up
    SWAP = auto()  # as CAMP, before anything but a swap has been done
    CAMP = auto()
    PARTY = auto()
    REVEAL = auto()
    FIGHT = auto()
    SEARCH = auto()
    TREASURE = auto()
    SCOUT = auto()
    DONE = auto()


Dungeon = Annotated[Array[GuardianNumber], MOST_GUARDS]


class State(Record):
    stage: Stage
    round: Annotated[Int8, Range(0, lambda tables: tables.rounds)]
    gold: Annotated[Int16, Range(0, MOST_GOLD)]
    points: Annotated[Int16, Range(0, TREASURE_KINDS * MOST_COPIES * MOST_POINTS)]
    ready: Army
    spent: Army  # those who have delved this round
    dungeons: Annotated[Array[Dungeon], DUNGEONS]  # during a battle, its guardians are the combat's guards instead
    visited: Annotated[Array[bool], DUNGEONS]
    dungeon: Annotated[Int8, Range(0, lambda tables: tables.dungeons - 1)]  # the chosen one
    treasures_due: Annotated[Int8, Range(0, 2)]
    treasures: Annotated[Array[Count], TREASURE_KINDS, Named("treasure")]
    extra_income: Count  # this, `scouting` and the combat's boons follow from the treasures
    scouting: bool
    combat: Combat
