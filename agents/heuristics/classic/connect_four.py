"""The heuristic for ConnectFour: win, block, never play under a threat, make threats, and prefer the centre."""

from meeplegym.agents.base import RulesOfThumb
from meeplegym.envs.games.classic.connect_four import (
    BOARD,
    COLUMN,
    COLUMNS,
    HEIGHT,
    State,
    Tables,
    landings,
    mover,
    winning_cells,
)
from meeplegym.envs.kit import Mask, Values, count_bits, rule


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    own, other = state.discs[mover(state)], state.discs[1 - mover(state)]
    empty = BOARD & ~(own | other)
    wins, threats = winning_cells(own, empty), winning_cells(other, empty)
    for column in range(COLUMNS):
        cell = landings(state) & COLUMN << column * HEIGHT
        urgency = 1000 * (cell & wins != 0) + 300 * (cell & threats != 0) - 100 * (cell << 1 & threats != 0)
        promise = 3 * count_bits(winning_cells(own | cell, empty & ~cell)) - 4 * (cell << 1 & wins != 0)
        values[column] = urgency + promise - abs(column - COLUMNS // 2)


CONNECT_FOUR = RulesOfThumb(rate)
