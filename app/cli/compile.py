"""`meeplegym compile`."""

from typing import Annotated

import typer

from meeplegym.envs.compiler import cache, library
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.loaded import drivers
from meeplegym.envs.runtime.policy import CompiledAgent
from meeplegym.envs.runtime.registry import game_names, load_model
from meeplegym.factories import VectorEnv, make_agent

GamesArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[GAME]...", help="Names, or file.py:Class; by default, every game.")
]
_AGENTS = ("greedy", "mcts:seconds=1")  # the search also loads the game's heuristic, and the clock


def compile_command(games: GamesArgument = None) -> None:
    """Compile games and built-in agents ahead of time.

    No later run then waits, which suits a container image.
    """
    from meeplegym.agents.learned.forward import rate_by_network
    from meeplegym.agents.search.many import compiled_searches
    from meeplegym.agents.solver import solver

    models = {game: load_model(game) for game in games or game_names()}
    cache.require_writable()
    if library.wants_interpreted_rules():
        raise BadInput("MEEPLEGYM_INTERPRET is set, so no game would be compiled")
    for game, model in models.items():
        VectorEnv(game, 1).reset(seed=0)
        for agent in (make_agent(name, game) for name in _AGENTS):
            assert isinstance(agent, CompiledAgent)
            agent.load(model)
    drivers()
    solver.compiled_solver()
    compiled_searches()
    library.load("learned policies", [rate_by_network])
    print(f"Compiled {', '.join(model.name for model in models.values())} into {cache.folder()}")
