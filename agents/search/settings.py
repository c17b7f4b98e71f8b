"""From a search's budget and playouts to the record that compiled code reads."""

from meeplegym.agents.heuristic import Heuristic
from meeplegym.agents.search.options import MOST_SIMULATIONS, Budget
from meeplegym.agents.search.simulation import Settings
from meeplegym.agents.search.tree import size_for
from meeplegym.envs.compiler.clock import clock_address
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.ratings import UNIFORM, LoadedRating, Rating

DEFAULT_SIMULATIONS = 400
MOST_NODES = 2**19  # past this, simulations go on without adding to the tree
_MOST_NODES_PER_SECOND = 500_000


def search_settings(model: Model, budget: Budget, heuristic: bool, depth: int, exploration: float) -> Settings:
    playout = LoadedRating(Rating(address=UNIFORM))
    if heuristic:
        playout = Heuristic("heuristic", Heuristic.options_for(model)(), model).load(model)
    seconds = budget.seconds
    simulations = budget.sims or (MOST_SIMULATIONS if seconds else DEFAULT_SIMULATIONS)
    nodes = min(simulations, MOST_NODES, int((seconds or MOST_NODES) * _MOST_NODES_PER_SECOND)) + 1
    settings = Settings(
        simulations=simulations,
        seconds=seconds or 0.0,
        clock=clock_address() if seconds else 0,
        depth=depth,
        exploration=exploration,
        playout=playout.rating,
        playout_room=playout.workspace_bytes,
        size=size_for(nodes, model.num_actions),
    )
    vars(settings)["owner"] = playout  # the copy of its rating points into memory that it owns
    return settings
