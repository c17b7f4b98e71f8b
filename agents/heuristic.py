"""`heuristic`: each game's own rules of thumb."""

import pkgutil
import typing

from meeplegym.agents.base import AgentOptions, BuiltIn, RulesOfThumb
from meeplegym.agents.baselines import Greedy
from meeplegym.agents.heuristics import HEURISTICS
from meeplegym.envs.compiler.records import Record
from meeplegym.envs.io.errors import validated
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import CompiledAgent
from meeplegym.envs.runtime.ratings import LoadedRating


def _built_in(game: Model) -> RulesOfThumb:
    """The heuristic of the built-in game that this one is or derives from."""
    for kind in type(game.loaded.game).__mro__:
        if kind.__name__ in HEURISTICS and kind.__module__.startswith("meeplegym."):
            found: RulesOfThumb = pkgutil.resolve_name(f"meeplegym.agents.heuristics.{HEURISTICS[kind.__name__]}")
            return found
    return RulesOfThumb(None)


class Heuristic(BuiltIn, CompiledAgent):
    """A competent player's rules of thumb; `greedy` in a game of your own that has none."""

    playout_depth = 60
    """How far `mcts` follows a heuristic before it trusts the score estimate."""

    @classmethod
    def options_for(cls, game: Model) -> type[AgentOptions]:
        return _built_in(game).options

    def __init__(self, name: str, options: AgentOptions, game: Model) -> None:
        self.name, self.revision = name, _built_in(game).revision
        self._options = options.model_dump()  # their class is made as it is needed, and so cannot be pickled

    def load(self, model: Model) -> LoadedRating:
        rate = type(model.loaded.game).heuristic or _built_in(model).rate
        if rate is None:
            return Greedy(self.name, AgentOptions(), model).load(model)
        record: type[Record] | None = typing.get_type_hints(rate).get("options")
        options = validated(self.options_for(model), self._options, "heuristic option").model_dump()
        label = rate.__module__.removeprefix("meeplegym.agents.")
        return LoadedRating.of(
            label, rate, record(**options) if options and record else None, interpret=model.loaded.interpret
        )
