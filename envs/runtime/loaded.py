"""A loaded game as the package's own code sees it. Users get the `Model` around it."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np

from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.records import record_from, size_of
from meeplegym.envs.core.game import AnyGame
from meeplegym.envs.runtime import forward
from meeplegym.envs.runtime.engine import Engine, start_engine


@cache
def drivers() -> library.Library:
    return library.load("the forward model", forward.DRIVERS)


class LoadedGame:
    def __init__(self, game: AnyGame, interpret: bool) -> None:
        self.game = game
        self.interpret = interpret or library.wants_interpreted_rules()
        self.state_type = game.state_type()
        self.dtype = np.dtype((np.void, size_of(self.state_type)))
        """Of a state as users hold it: opaque bytes."""
        self.fingerprint: dict[str, str] | None = None
        """Kept here once evaluation has worked it out."""

    @cached_property
    def engine(self) -> Engine:
        """The compiled rules. The first use compiles them, or loads them from the cache."""
        return start_engine(self.game, self.interpret)

    def drive(self, loop: Callable[..., Any], *arguments: Any) -> Any:
        """Run one of the forward model's compiled loops on this game."""
        return drivers()[loop](self.engine, *arguments)

    def record(self, state: Any) -> Any:
        """An opaque state's fields, secrets included."""
        return record_from(self.state_type, state.tobytes())
