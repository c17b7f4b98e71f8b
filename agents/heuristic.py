"""`heuristic`: each game's own rules of thumb."""

import pkgutil
import typing

from meeplegym.agents.base import AgentOptions, BuiltInAgent, RulesOfThumb
from meeplegym.agents.baselines import Greedy
from meeplegym.agents.heuristics import HEURISTICS
from meeplegym.envs.compiler.records import Record
from meeplegym.envs.io.errors import validated
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.ratings import LoadedRating


def _built_in(game: Model) -> RulesOfThumb | None:
    """The heuristic of the built-in game that this one is or derives from."""
    for kind in type(game.loaded.game).__mro__:
        if kind.__name__ in HEURISTICS and kind.__module__.startswith("meeplegym."):
            found: RulesOfThumb = pkgutil.resolve_name(f"meeplegym.agents.heuristics.{HEURISTICS[kind.__name__]}")
            return found
    return None


class Heuristic(BuiltInAgent[AgentOptions]):
    """A competent player's rules of thumb; `greedy` in a game of your own that has none."""

    playout_depth = 60
    """How far `mcts` follows a heuristic before it trusts the score estimate."""

    @classmethod
    def options_for(cls, game: Model) -> type[AgentOptions]:
        found = _built_in(game)
        return found.options if found else AgentOptions

    def __init__(self, name: str, options: AgentOptions, game: Model) -> None:
        super().__init__(name, options, game)
        found = _built_in(game)
        self.revision = found.revision if found else 1

    def load(self, model: Model) -> LoadedRating:
        found = _built_in(model)
        rate = type(model.loaded.game).heuristic or (found.rate if found else None)
        if rate is None:
            return Greedy(self.name, AgentOptions(), model).load(model)
        record: type[Record] | None = typing.get_type_hints(rate).get("options")
        options = validated(self.options_for(model), self.options.model_dump(), "heuristic option").model_dump()
        label = rate.__module__.removeprefix("meeplegym.agents.")
        return LoadedRating.of(
            label, rate, record(**options) if options and record else None, interpret=model.loaded.interpret
        )
