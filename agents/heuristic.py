"""`heuristic`: each game's own rules of thumb."""

import importlib
import typing
from typing import Any

from meeplegym.agents.base import AgentOptions, BuiltInAgent
from meeplegym.agents.baselines import Greedy
from meeplegym.envs.core.errors import snake_case, validated
from meeplegym.envs.core.model import Model
from meeplegym.envs.core.native.records import Record
from meeplegym.envs.core.policy import LoadedRating
from meeplegym.envs.core.registry import BUILT_IN


def _module(game: Model) -> Any:
    """The heuristic of the built-in game that this one is or derives from."""
    for kind in type(game._game).__mro__:
        if kind.__name__ in BUILT_IN and kind.__module__.startswith("meeplegym."):
            return importlib.import_module(f"meeplegym.agents.heuristics.{snake_case(kind.__name__)}")
    return None


class Heuristic(BuiltInAgent[AgentOptions]):
    """A competent player's rules of thumb; `greedy` in a game of your own that has none."""

    @classmethod
    def options_for(cls, game: Model) -> type[AgentOptions]:
        """A heuristic's module may have `Options`, which reach its `rate` as a record with the same fields."""
        return typing.cast(type[AgentOptions], getattr(_module(game), "Options", AgentOptions))

    def __init__(self, name: str, options: AgentOptions, game: Model) -> None:
        super().__init__(name, options, game)
        self.revision = getattr(_module(game), "REVISION", 1)
        # How far `mcts` follows this heuristic before it trusts the score estimate.
        self.playout_depth: int = getattr(_module(game), "PLAYOUT_DEPTH", 60)

    def load(self, model: Model) -> LoadedRating:
        rate = type(model._game).heuristic or getattr(_module(model), "rate", None)
        if rate is None:
            return Greedy(self.name, AgentOptions(), model).load(model)
        record: type[Record] | None = typing.get_type_hints(rate).get("options")
        options = validated(self.options_for(model), self.options.model_dump(), "heuristic option").model_dump()
        label = rate.__module__.removeprefix("meeplegym.agents.")
        return LoadedRating.of(
            label, rate, record(**options) if options and record else None, interpret=model._interpret
        )
