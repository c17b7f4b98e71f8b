"""Self-play: the named agents and past policies that play the other seats."""

from collections.abc import Sequence

import numpy as np

from meeplegym.agents.learned.agent import Learned
from meeplegym.agents.learned.files import Policy
from meeplegym.agents.learned.own import PastSelf
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import Agent, PythonAgent
from meeplegym.training.config import Opponents


class Pool:
    """`past` holds the newest policies, by the step at which each was copied. They sample, for variety."""

    def __init__(self, settings: Opponents, named: Sequence[Agent], game: Model, rng: np.random.Generator) -> None:
        self._settings, self.named, self._game, self._rng = settings, list(named), game, rng
        self.self_play = game.num_players > 1 and settings.self_play > 0
        self.past: dict[int, tuple[Policy, Agent]] = {}

    def add(self, step: int, policy: Policy) -> None:
        name = f"self at step {step}"
        if policy.own is None:
            self.past[step] = policy, Learned(name, policy, self._game, sample=True)
        else:
            self.past[step] = policy, PythonAgent(PastSelf(policy, self._rng), name)
        self.past = dict(sorted(self.past.items())[-self._settings.keep :])

    def seat(self, batch: Batch) -> None:
        """Draw new episodes' opponents from the pool. An episode under way keeps its own, even a retired one."""
        if self._game.num_players == 1:
            return
        past = [agent for _, agent in self.past.values()]
        weights = [*self._settings.agents.values(), *(self._settings.self_play / len(past) for _ in past)]
        batch.set_opponents([*self.named, *past], weights)
