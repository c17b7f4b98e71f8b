"""What an agent can be made to play without, in both games."""

from enum import IntEnum, auto

from meeplegym.envs.games.nerath.combat.actions import HEAL, RETREAT
from meeplegym.envs.games.nerath.tables.troops import LEVELS
from meeplegym.envs.kit import Mask, clear, part, rule


class Mechanic(IntEnum):
    """The heroes come first, as in `Piece`."""

    FIGHTERS = 0
    WIZARDS = auto()
    ROGUES = auto()
    PRIESTS = auto()
    HEALING = auto()
    RETREAT = auto()


@rule
def withhold_in_battle(mechanic: int, mask: Mask) -> None:
    if mechanic == Mechanic.HEALING:
        clear(part(mask, HEAL, LEVELS))
    elif mechanic == Mechanic.RETREAT:
        mask[RETREAT] = False
