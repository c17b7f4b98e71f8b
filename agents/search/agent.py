"""`mcts`."""

from typing import Literal

from pydantic import Field

from meeplegym.agents.base import AgentOptions, BuiltInAgent
from meeplegym.agents.heuristic import Heuristic
from meeplegym.agents.search.simulation import Settings, rate_by_search, room_needed
from meeplegym.agents.search.tree import size_for
from meeplegym.envs.compiler.clock import clock_address
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.ratings import UNIFORM, LoadedRating, Rating

DEFAULT_SIMULATIONS, MOST_SIMULATIONS = 400, 10**9
MOST_NODES = 2**19  # past this, simulations go on without adding to the tree
_MOST_NODES_PER_SECOND = 500_000


class MctsOptions(AgentOptions):
    sims: int | None = Field(
        None, ge=1, le=MOST_SIMULATIONS, description="Simulations per move; 400 without `seconds`."
    )
    seconds: float | None = Field(None, gt=0, le=3600, description="Time per move. Results then vary from run to run.")
    playout: Literal["heuristic", "random"] = Field(
        "heuristic", description="Who plays on beyond the tree. The heuristic also orders the moves within it."
    )
    depth: int | None = Field(
        None,
        ge=0,
        le=100_000,
        description="Decisions after which a playout stops at the score estimate; else the game's.",
    )
    exploration: float = Field(2.0, ge=0, le=100, description="The constant of the PUCT rule.")


class Mcts(BuiltInAgent[MctsOptions]):
    """Monte Carlo tree search over resampled states."""

    options_type = MctsOptions

    def load(self, model: Model) -> LoadedRating:
        options = self.options
        heuristic = Heuristic("heuristic", Heuristic.options_for(model)(), model)
        playout = heuristic.load(model) if options.playout == "heuristic" else LoadedRating(Rating(address=UNIFORM))
        simulations = options.sims or (MOST_SIMULATIONS if options.seconds else DEFAULT_SIMULATIONS)
        nodes = min(simulations, MOST_NODES, int((options.seconds or MOST_NODES) * _MOST_NODES_PER_SECOND)) + 1
        settings = Settings(
            simulations=simulations,
            seconds=options.seconds or 0.0,
            clock=clock_address() if options.seconds else 0,
            depth=heuristic.playout_depth if options.depth is None else options.depth,
            exploration=options.exploration,
            playout=playout.rating,
            playout_room=playout.workspace_bytes,
            size=size_for(nodes, model.num_actions),
        )
        vars(settings)["owner"] = playout  # the copy of its rating points into memory that it owns
        room = room_needed(model.loaded.engine, settings)
        return LoadedRating.of("the search", rate_by_search, settings, room, thinks_long=True)
