"""A raid's state."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.homm3.combat.state import Combat
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.kit import Array, Int8, Named, Record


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
    firsts_taken: Int8
    seconds_taken: Int8
    combat: Combat
    heroes: Annotated[Array[Hero], 1]
