"""Which built-in agents are the strongest in a game."""

import math
from typing import NamedTuple

import numpy as np

from meeplegym.agents.learned.agent import shipped_file
from meeplegym.envs.runtime.model import Model
from meeplegym.evaluation.matches.match import make_match

_TRIAL_GAMES = 200


class Coaches(NamedTuple):
    search: str
    quick: str


def has_network(model: Model) -> bool:
    return shipped_file(model.name).exists() and type(model.loaded.game).__module__.startswith("meeplegym.")


def strongest_search(model: Model) -> str:
    return "expert" if has_network(model) else "mcts"


def coaches(model: Model) -> Coaches:
    """The shipped network's agents, unless a repeatable trial shows that it is clearly the weaker under these rules."""
    if has_network(model):
        outcomes = []
        for agent in ("heuristic", "ppo"):
            match = make_match(model, agent, "self" if model.cooperative else "heuristic", split="validation")
            outcomes.append(match.play(match.batch(_TRIAL_GAMES), np.arange(_TRIAL_GAMES)).columns["outcome"])
        leads = outcomes[0] - outcomes[1]
        if leads.mean() <= 2 * leads.std() / math.sqrt(_TRIAL_GAMES):
            return Coaches("expert", "ppo")
    return Coaches("mcts", "heuristic")
