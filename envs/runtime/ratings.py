"""Compiled policies: a rule that rates the legal actions, and the choice that follows from it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.primitives import call, copy_into, require, rule
from meeplegym.envs.compiler.records import Bytes, Record, bytes_of, point
from meeplegym.envs.core.chance import Chance, random_below
from meeplegym.envs.core.game import Mask, Values
from meeplegym.envs.runtime import calls
from meeplegym.envs.runtime.engine import Engine

UNIFORM = 0  # the address of no rating at all: any legal action will do


class Rating(Record):
    """A rule (state, tables, mask, values, options, chance, engine, workspace) that gives each legal action a value.

    It may leave off the last of these. Values start at 0, and the highest is played, with ties broken at random.
    """

    address: int
    options: Bytes


class Desk(Record):
    """One thread's scratch memory for compiled policies."""

    guess: Bytes
    values: Values
    workspace: Bytes


@rule
def rate(engine: Engine, rating: Rating, state: Bytes, mask: Mask, chance: Chance, values: Values, room: Bytes) -> None:
    for action in range(len(values)):
        values[action] = 0.0
    if rating.address != UNIFORM:
        call(rating.address, state, engine.tables, mask, values, rating.options, chance, engine, room)


@rule
def best_rated(mask: Mask, values: Values, chance: Chance) -> int:
    best, ties = -1, 0
    for action in range(len(mask)):
        if not mask[action]:
            continue
        if best < 0 or values[action] > values[best]:
            best, ties = action, 1
        elif values[action] == values[best]:
            ties += 1
            if random_below(chance, ties) == 0:
                best = action
    require(best >= 0, "the seat to move has no legal action")
    return best


@rule
def choose(engine: Engine, rating: Rating, state: Bytes, mask: Mask, chance: Chance, desk: Desk) -> int:
    """A policy's move. It is shown a resampled copy of the state, so no policy can read a secret."""
    if rating.address == UNIFORM:
        return calls.random_legal(mask, chance)
    copy_into(desk.guess, state)
    calls.resample(engine, desk.guess, calls.player(engine, state), chance)
    rate(engine, rating, desk.guess, mask, chance, desk.values, desk.workspace)
    return best_rated(mask, desk.values, chance)


@dataclass(frozen=True)
class LoadedRating:
    rating: Rating
    workspace_bytes: int = 0
    thinks_long: bool = False
    """It may take seconds over a move, and looks at the engine's `halt` meanwhile."""

    @classmethod
    def of(
        cls,
        label: str,
        function: Callable[..., None],
        options: Record | None = None,
        workspace_bytes: int = 0,
        *,
        interpret: bool = False,
        thinks_long: bool = False,
    ) -> "LoadedRating":
        rating = Rating(address=library.load(label, [function], interpret=interpret)[function].address)
        if options is not None:
            point(rating, options=bytes_of(options))
        return cls(rating, workspace_bytes, thinks_long)


def new_desk(engine: Engine, workspace_bytes: int) -> Desk:
    desk = Desk()
    guess, workspace = np.zeros(engine.state_size, np.uint8), np.zeros(workspace_bytes, np.uint8)
    point(desk, guess=guess, values=np.zeros(engine.actions), workspace=workspace)
    return desk
