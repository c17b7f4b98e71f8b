"""Playing on from a position, with nothing but what one seat can know."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.agents.learned.agent import Learned
from meeplegym.agents.learned.value import ValueHead
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.model import Model, State, States
from meeplegym.evaluation.matches.guard import Halted
from meeplegym.evaluation.matches.match import make_match

Floats = NDArray[np.float64]
_LARGEST_BATCH = 4096


class Playouts:
    """`agent` plays the seat, and `opponent` the others. Past `horizon` decisions, an estimate is the result."""

    def __init__(
        self,
        model: Model,
        seat: int,
        agent: Any,
        opponent: Any = "self",
        *,
        horizon: int | None = None,
        threads: int | None = None,
        halt: NDArray[np.bool_] | None = None,
    ) -> None:
        self._match = make_match(model, agent, opponent, seat=seat, max_steps=horizon)
        self._model, self._seat, self._horizon, self._threads = model, seat, horizon, threads
        self._halt = np.zeros(1, bool) if halt is None else halt
        self._batches: dict[int, Batch] = {}
        self.player = self._match.players[0]
        self.decisions = 0.0
        """The seat's, in the mean, in the latest games."""

    def results(self, state: State, action: int | None, luck: int, count: int) -> Floats:
        """The seat's results in `count` games after this action. One `luck` gives every action the same dice."""
        starts = range(0, count, _LARGEST_BATCH)
        return np.concatenate([self._play(state, action, luck + at, min(_LARGEST_BATCH, count - at)) for at in starts])

    def _play(self, state: State, action: int | None, luck: int, count: int) -> Floats:
        model, rng = self._model, np.random.default_rng(luck)
        states = model.resample(np.full(count, state), self._seat, rng)
        if action is not None:
            states = model.step(states, action, rng)
        if count not in self._batches:
            self._batches = dict(list(self._batches.items())[-2:])
            self._batches[count] = self._match.batch(count, self._threads, halt=self._halt)
        batch, match = self._batches[count], replace(self._match, position=states, seed=luck % 2**62)
        try:
            columns = match.play(batch, np.arange(count)).columns
        except ValueError:
            if not self._halt[0]:
                raise
        if self._halt[0]:
            raise Halted
        self.decisions = float(columns["decisions"].mean())
        if self._horizon is None:
            return columns["outcome"].astype(float)
        estimates = self._estimates(batch.states.view(model.loaded.dtype)[:, 0])
        return np.where(columns["ending"] == "cap", estimates, columns["outcome"])

    @cached_property
    def _value_head(self) -> ValueHead | None:
        """It speaks for the seat to move, which among three rivals says too little about another."""
        agent, two_sides = self.player.agent, self._model.cooperative or self._model.num_players <= 2
        if two_sides and isinstance(agent, Learned) and agent.policy.value_of == "shaped":
            return ValueHead(agent.policy)
        return None

    def _estimates(self, states: States) -> Floats:
        """The score estimate, plus the change in it that a policy expects: alone it misses what pays only later."""
        model = self._model
        estimates, movers = model.score(states)[:, self._seat], model.player(states)
        if self._value_head is not None and (going := movers >= 0).any():
            signs = np.where((movers[going] == self._seat) | model.cooperative, 1, -1)
            estimates[going] += signs * self._value_head(model.observe(states[going]))
        return np.clip(estimates, -1, 1)
