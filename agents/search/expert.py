"""`expert`."""

from pathlib import Path

from meeplegym.agents.base import BuiltIn
from meeplegym.agents.learned.agent import shipped_file, shipped_policy
from meeplegym.agents.search.guided_agents import Guided
from meeplegym.agents.search.options import Budget, Guidance
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.files import read_toml
from meeplegym.envs.runtime.model import Model

SETTINGS = Path(__file__).with_suffix(".toml")


class ExpertOptions(Guidance, Budget):
    pass


class Expert(Guided, BuiltIn):
    """Search guided by the game's shipped network."""

    options_type = ExpertOptions

    def __init__(self, name: str, options: ExpertOptions, game: Model) -> None:
        if not shipped_file(game.name).exists():
            raise BadInput(f"no network ships for {game.name}: use mcts, or train one and give mcts:policy=RUN")
        settings = read_toml(SETTINGS).get(game.name, {})
        super().__init__(name, shipped_policy(game), options.laid_over(settings), options, game)
