"""All that can change in `NerathBattle`."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.nerath.battle.parameters import MOST_GOLD
from meeplegym.envs.games.nerath.combat.state import Combat, Side
from meeplegym.envs.games.nerath.tables.troops import Army
from meeplegym.envs.kit import Array, Int8, Int16, Range, Record


class Stage(IntEnum):
    GROUND = 0
    LEVY = auto()
    DEAL = auto()
    BUY = auto()
    FIGHT = auto()


class State(Record):
    stage: Stage
    buyer: Side
    gold: Annotated[Array[Int8], 2, Range(0, MOST_GOLD)]
    attacker_health: Annotated[Int16, Range(0, 2**15 - 1)]  # at the battle's start
    drawn: bool
    dealt: bool  # if not, every troop is on sale singly
    market: Army  # equal troops are one lot
    combat: Combat
