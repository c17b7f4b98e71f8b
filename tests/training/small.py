"""Settings that learn TakeAway in a second or two."""

from meeplegym.training.config import Config, changed
from meeplegym.training.plan import Plan
from meeplegym.training.trainer import Trainer
from tests.support import ROOT

FILE = ROOT / "tests" / "training" / "take_away.py"
TAKE_AWAY = f"{FILE}:TakeAway"
NETWORKS = ROOT / "tests" / "training" / "own_network.py"
SMALL = {
    "envs": 64,
    "threads": 1,
    "network": {"hidden": [32], "width": 4},
    "learning": {"rollout": 4, "batch": 128, "learning_rate": 0.01},
    "validation": {"times": 1, "episodes": 8},
}


def trainer(folder, game, **settings):
    return Trainer(Plan(changed(changed(Config(game=game), SMALL), settings), game), folder)
