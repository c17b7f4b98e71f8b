"""The mechanics that an agent can be denied, to measure what each is worth."""

from enum import IntEnum

from meeplegym.envs.games.mage_knight import actions
from meeplegym.envs.games.mage_knight.rules.dials import drawn
from meeplegym.envs.games.mage_knight.state import Phase, Special, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.deck import Effect
from meeplegym.envs.kit import Mask, clear, rule


class Mechanic(IntEnum):
    CHESTS = 0
    LEVELS = 1
    CAPTURES = 2


@rule
def _withhold_chests(state: State, tables: Tables, mask: Mask) -> None:
    """It must decline every bonus, and never cashes or gives a chest.

    It may still open one. Barring the hexes in front of a chest would cost it ground too, and overstate the chest.
    """
    for number in range(tables.chests):
        if mask[actions.BONUS + number] and not state.chests[number].declined:
            clear(mask)
            mask[actions.BONUS + number] = True
            return
        mask[actions.CASH + number], mask[actions.GIVE + number], mask[actions.BONUS + number] = False, False, False


@rule
def withhold(state: State, tables: Tables, mechanic: int, mask: Mask) -> None:
    if mechanic == Mechanic.CHESTS:
        _withhold_chests(state, tables, mask)
    elif mechanic == Mechanic.CAPTURES:
        mask[actions.declaring(Special.CAPTURE)] = False
    elif state.phase == Phase.CARD and drawn(state, tables).effect == Effect.LEVEL_UP:
        for action in range(actions.ALLY, actions.ENEMY):
            mask[action] = False
