"""What an agent can be made to play without, to measure its worth."""

from enum import IntEnum, auto

from meeplegym.envs.games.homm3.adventure import actions
from meeplegym.envs.games.homm3.adventure.rules.agenda import pending
from meeplegym.envs.games.homm3.adventure.rules.flow import debtor, is_fighting
from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.state.steps import Do
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.combat.state import NOBODY
from meeplegym.envs.kit import Mask, rule


class Mechanic(IntEnum):
    TOWN_DEFENCE = 0  # paying to defend a home, and buying when attacked
    EMPOWERED_TOKENS = auto()
    PLACING_BANKS = auto()


@rule
def withhold(state: State, tables: Tables, mechanic: int, mask: Mask) -> None:
    """Each is a question, which is then passed."""
    if is_fighting(state) or debtor(state, tables) != NOBODY:
        return
    if mechanic == Mechanic.TOWN_DEFENCE:
        denied = pending(state) in (Do.DEFEND_TOWN, Do.PREPARE)
    else:
        denied = pending(state) == (Do.EMPOWER if mechanic == Mechanic.EMPOWERED_TOKENS else Do.PLACE_BANK)
    for action in range(actions.BUILD, len(mask) if denied else 0):
        mask[action] = False
