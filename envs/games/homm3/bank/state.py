"""A raid's state."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.homm3.combat.state import Combat
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.kit import Array, Int8, Named, Range, Record


class Stage(IntEnum):
    BANK = 0
    ARMY = auto()
    GUARDS = auto()
    TOKENS = auto()
    FIGHT = auto()
    LOOT = auto()
    DONE = auto()


class State(Record):
    stage: Stage
    bank: Annotated[Int8, Named("bank")]
    firsts_taken: Annotated[Int8, Range(0, lambda tables: tables.stacks)]
    seconds_taken: Annotated[Int8, Range(0, lambda tables: tables.stacks)]
    combat: Combat
    heroes: Annotated[Array[Hero], 1]
