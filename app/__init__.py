"""Modern tabletop games as Gymnasium environments. Importing this package registers them."""

import importlib
from typing import TYPE_CHECKING, Any

from meeplegym.envs.runtime.policy import Unavailable
from meeplegym.factories import load_game, make_aec, make_agent, make_sb3, register_game

if TYPE_CHECKING:
    from meeplegym.conformance import check_game
    from meeplegym.content import write_content
    from meeplegym.envs.runtime.replies import read_move
    from meeplegym.evaluation.coaching.analysis import analyse, solve
    from meeplegym.evaluation.experiments.balance.balance import balance
    from meeplegym.evaluation.experiments.collect import collect
    from meeplegym.evaluation.experiments.compare import compare
    from meeplegym.evaluation.experiments.evaluate import evaluate
    from meeplegym.evaluation.experiments.suite import suite
    from meeplegym.evaluation.experiments.tournament import tournament
    from meeplegym.evaluation.experiments.worth import worth
    from meeplegym.evaluation.matches.games import load_position
    from meeplegym.evaluation.results import load_results
    from meeplegym.lab import report, sweep
    from meeplegym.training.exploit import exploit
    from meeplegym.training.train import train

__all__ = [
    "Unavailable",
    "analyse",
    "balance",
    "check_game",
    "collect",
    "compare",
    "evaluate",
    "exploit",
    "load_game",
    "load_position",
    "load_results",
    "make_aec",
    "make_agent",
    "make_sb3",
    "read_move",
    "register_game",
    "report",
    "solve",
    "suite",
    "sweep",
    "tournament",
    "train",
    "worth",
    "write_content",
]

# These are imported on first use, so that a program that only steps a game starts quickly.
_LAZY = {
    "check_game": "meeplegym.conformance",
    "analyse": "meeplegym.evaluation.coaching.analysis",
    "solve": "meeplegym.evaluation.coaching.analysis",
    "evaluate": "meeplegym.evaluation.experiments.evaluate",
    "balance": "meeplegym.evaluation.experiments.balance.balance",
    "worth": "meeplegym.evaluation.experiments.worth",
    "exploit": "meeplegym.training.exploit",
    "collect": "meeplegym.evaluation.experiments.collect",
    "compare": "meeplegym.evaluation.experiments.compare",
    "load_position": "meeplegym.evaluation.matches.games",
    "load_results": "meeplegym.evaluation.results",
    "read_move": "meeplegym.envs.runtime.replies",
    "suite": "meeplegym.evaluation.experiments.suite",
    "report": "meeplegym.lab",
    "sweep": "meeplegym.lab",
    "tournament": "meeplegym.evaluation.experiments.tournament",
    "train": "meeplegym.training.train",
    "write_content": "meeplegym.content",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return importlib.import_module("importlib.metadata").version("meeplegym")
        if name not in _LAZY:
            raise AttributeError(f"module 'meeplegym' has no attribute {name!r}")
        return getattr(importlib.import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
