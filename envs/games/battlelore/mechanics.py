"""What an agent can be made to play without."""

from enum import IntEnum

from meeplegym.envs.games.battlelore import actions
from meeplegym.envs.games.battlelore.rules.flow import player
from meeplegym.envs.games.battlelore.rules.superiority import superiority_if
from meeplegym.envs.games.battlelore.state import Declared, Phase, State
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.kit import Mask, rule


class Mechanic(IntEnum):
    TACTICS = 0
    REACTIONS = 1
    BUYING = 2
    SAVING = 3  # without it, a side buys whenever it can
    DECLARING = 4  # without it, a side makes the worse declaration


@rule
def withhold(state: State, tables: Tables, mechanic: int, mask: Mask) -> None:
    phase = state.phase
    if mechanic == Mechanic.TACTICS or (mechanic == Mechanic.REACTIONS and phase >= Phase.ANSWER_COMMAND):
        for action in range(actions.PLAY, actions.BUY):
            mask[action] = False
    elif mechanic == Mechanic.BUYING:
        mask[actions.BUY] = False
    elif mechanic == Mechanic.SAVING and phase == Phase.BUY:
        mask[actions.PASS] = False
    elif mechanic == Mechanic.DECLARING and phase == Phase.DECLARE:
        wing = superiority_if(state, tables, state.turn.unit, Declared.WING)
        centre = superiority_if(state, tables, state.turn.unit, Declared.CENTRE)
        if wing != centre:
            mask[actions.DECLARE + int((centre > wing) == (player(state, tables) == state.active))] = False
