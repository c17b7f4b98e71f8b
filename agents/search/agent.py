"""`mcts`."""

from pydantic import Field

from meeplegym.agents.base import BuiltIn
from meeplegym.agents.heuristic import Heuristic
from meeplegym.agents.search.options import SearchOptions
from meeplegym.agents.search.settings import search_settings
from meeplegym.agents.search.simulation import rate_by_search, room_needed
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import Agent, CompiledAgent
from meeplegym.envs.runtime.ratings import LoadedRating

_PLAIN = {"sims", "seconds", "playout", "depth", "exploration"}


class MctsOptions(SearchOptions):
    policy: str | None = Field(None, description="`ppo`, a run folder or a policy file, to guide the search.")
    network: str | None = Field(None, description="The file or module that has the class of a network of your own.")


class Mcts(BuiltIn, CompiledAgent):
    """Monte Carlo tree search over resampled states."""

    options_type = MctsOptions

    def __init__(self, name: str, options: MctsOptions, game: Model) -> None:
        self.name, self.options = name, options

    @classmethod
    def make(cls, name: str, options: MctsOptions, game: Model) -> Agent:
        if options.policy is not None:
            from meeplegym.agents.learned.agent import named_policy
            from meeplegym.agents.search.guided_agents import guided_agent

            policy = named_policy(options.policy, options.network, game)
            return guided_agent(name, policy, options.laid_over(policy.search), options, game)
        needy = sorted(options.model_fields_set - _PLAIN) + ["playout=policy"] * (options.playout == "policy")
        if needy:
            raise BadInput(f"the mcts option {needy[0]} needs a policy, as in mcts:policy=ppo")
        return cls(name, options, game)

    def load(self, model: Model) -> LoadedRating:
        options = self.options
        depth = Heuristic.playout_depth if options.depth is None else options.depth
        settings = search_settings(model, options, options.playout == "heuristic", depth, options.exploration)
        room = room_needed(model.loaded.engine, settings)
        return LoadedRating.of("the search", rate_by_search, settings, room, thinks_long=True)
