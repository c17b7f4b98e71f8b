"""Playing on from a position, with nothing but what one seat can know."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.model import Model, State
from meeplegym.evaluation.matches.guard import Halted
from meeplegym.evaluation.matches.match import make_match

Floats = NDArray[np.float64]
_LARGEST_BATCH = 4096


class Playouts:
    """`agent` plays the seat, and `opponent` the others. Past `horizon` decisions, the score estimate is the result."""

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
        estimates = model.score(batch.states.view(model.loaded.dtype)[:, 0])[:, self._seat]
        return np.where(columns["ending"] == "cap", estimates, columns["outcome"])
