"""The heuristic for Pig: hold at 20, where a roll stops adding to the expected total."""

from typing import Annotated

from pydantic import Field

from meeplegym.agents.base import RulesOfThumb
from meeplegym.envs.games.classic.pig import HOLD, State, Tables
from meeplegym.envs.kit import Mask, Record, Values, rule


class Settings(Record):
    hold_at: Annotated[int, Field(ge=1, le=1000)]  # the turn total at which it holds


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values, options: Settings) -> None:
    values[HOLD] = 1.0 if state.turn_total >= options.hold_at else -1.0


PIG = RulesOfThumb(rate, {"hold_at": 20})
