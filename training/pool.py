"""Self-play: the named agents and past policies that play the other seats."""

from collections.abc import Sequence

import numpy as np

from meeplegym.agents.learned.agent import Learned
from meeplegym.agents.learned.files import Policy
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import Agent
from meeplegym.training.config import Opponents


class Pool:
    """`past` holds the newest policies, by the step at which each was copied. They sample, for variety."""

    def __init__(self, settings: Opponents, named: Sequence[Agent], game: Model) -> None:
        self._settings, self.named, self._game = settings, list(named), game
        self.self_play = game.num_players > 1 and settings.self_play > 0
        self.past: dict[int, Learned] = {}

    def add(self, step: int, policy: Policy) -> None:
        self.past[step] = Learned(f"self at step {step}", policy, self._game, sample=True)
        self.past = dict(sorted(self.past.items())[-self._settings.keep :])

    def seat(self, batch: Batch) -> None:
        """Draw new episodes' opponents from the pool. An episode under way keeps its own, even a retired one."""
        if self._game.num_players == 1:
            return
        lineup, current = list(batch.opponents), list(self.past.values())
        playing = set(np.unique(batch.slots["episode"]["seats"]["policy"][:, : self._game.num_players]).tolist())
        for newcomer in (agent for agent in current if agent not in lineup):
            places = range(len(self.named), len(lineup))
            free = next((at for at in places if lineup[at] not in current and at not in playing), len(lineup))
            lineup[free : free + 1] = [newcomer]
        each = self._settings.self_play / max(len(current), 1)
        past = [each * (agent in current) for agent in lineup[len(self.named) :]]
        batch.set_opponents(lineup, [*self._settings.agents.values(), *past])
