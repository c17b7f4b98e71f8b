"""A guided search as an agent: inside the compiled batch, or from Python around a user's own network."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from meeplegym.agents.base import BuiltIn
from meeplegym.agents.learned.agent import shipped_file, shipped_policy
from meeplegym.agents.learned.files import Policy, checksum
from meeplegym.agents.search.guidance import guide_for
from meeplegym.agents.search.guided import rate_by_guided_search
from meeplegym.agents.search.inquiry import inquiry_bytes
from meeplegym.agents.search.many import Searches, compiled_searches
from meeplegym.agents.search.options import Budget, Guidance, SearchOptions
from meeplegym.envs.compiler.records import bytes_of, point
from meeplegym.envs.core.data import Action
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.files import read_toml
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import Agent, CompiledAgent, PythonAgent
from meeplegym.envs.runtime.ratings import LoadedRating, Rating
from meeplegym.envs.runtime.view import View

_MOST_AT_ONCE, _MOST_BYTES = 256, 2**30  # of the searches that wait for a network together


def _revision(policy: Policy, guidance: Guidance) -> int:
    """It covers the value head and the settings, which the agent's name need not show."""
    return zlib.crc32(guidance.model_dump_json().encode(), checksum(policy.tensors))


def _check_game(agent: str, trained_for: str, model: Model) -> None:
    if model.name != trained_for:
        raise BadInput(f"the policy of {agent} is for {trained_for}, not {model.name}")


class Guided(CompiledAgent):
    def __init__(self, name: str, policy: Policy, guidance: Guidance, budget: Budget, game: Model) -> None:
        self.name, self.revision, self._game_name = name, _revision(policy, guidance), game.name
        self.policy, self.guidance, self.budget = policy, guidance, budget

    def load(self, model: Model) -> LoadedRating:
        _check_game(self.name, self._game_name, model)
        guide = guide_for(model, self.policy, self.guidance, self.budget)
        rating = Rating(address=compiled_searches()[rate_by_guided_search].address)
        point(rating, options=bytes_of(guide))
        return LoadedRating(rating, inquiry_bytes(model.loaded.engine, guide), thinks_long=True)


class Expert(Guided, BuiltIn):
    """Search guided by the game's shipped network."""

    options_type = SearchOptions

    def __init__(self, name: str, options: SearchOptions, game: Model) -> None:
        if not shipped_file(game.name).exists():
            raise BadInput(f"no network ships for {game.name}: use mcts, or train one and give mcts:policy=RUN")
        settings = read_toml(Path(__file__).with_name("expert.toml")).get(game.name, {})
        super().__init__(name, shipped_policy(game), options.laid_over(settings), options, game)


class _Searcher:
    def __init__(self, policy: Policy, guidance: Guidance, budget: Budget) -> None:
        from meeplegym.agents.learned.own import Rater

        self._policy, self._guidance, self._budget = policy, guidance, budget
        self._rater = Rater(policy)
        self.network = self._rater.network

    def probabilities(self, views: Sequence[View]) -> np.ndarray:
        """The improved policy for each view."""
        found = np.array([view.mask for view in views], float)
        for model in dict.fromkeys(view.game for view in views):
            choosing = [at for at, view in enumerate(views) if view.game is model and view.mask.sum() > 1]
            guide = guide_for(model, self._policy, self._guidance, self._budget)
            most = min(max(_MOST_BYTES // inquiry_bytes(model.loaded.engine, guide), 1), _MOST_AT_ONCE)
            for first in range(0, len(choosing), most):
                places = choosing[first : first + most]
                guide.settings.seconds = (self._budget.seconds or 0) * len(places)  # they share the time
                searches, states = Searches([model], guide, len(places), self._rater), [views[at] for at in places]
                streams = [view.rng.integers(2**63) for view in states]
                searches.run(np.array([view._state for view in states]), True, streams)
                found[places] = searches.probabilities
        return found

    def act_batch(self, views: Sequence[View]) -> list[int]:
        return list(self.probabilities(views).argmax(1).tolist())


class OwnGuided(PythonAgent):
    """Has the methods of `Guided`."""

    def __init__(self, name: str, policy: Policy, guidance: Guidance, budget: Budget, game: Model) -> None:
        super().__init__(_Searcher(policy, guidance, budget), name)
        self.policy, self.revision, self._game_name = policy, _revision(policy, guidance), game.name

    def act(self, view: View) -> Action:
        return self.analyse(view)[0][0]

    def analyse(self, view: View) -> list[tuple[Action, float]]:
        _check_game(self.name, self._game_name, view.game)
        if not view.mask.any():
            raise BadInput("it is not this seat's move")
        odds = self.agent.probabilities([view])[0]
        return sorted(((action, float(odds[action.id])) for action in view.legal), key=lambda pair: -pair[1])


def guided_agent(name: str, policy: Policy, guidance: Guidance, budget: Budget, game: Model) -> Agent:
    return (OwnGuided if policy.own else Guided)(name, policy, guidance, budget, game)
