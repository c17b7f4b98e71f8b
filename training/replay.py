"""The newest decisions of expert iteration's games."""

import numpy as np

from meeplegym.training.selfplay import Samples


class ReplayBuffer:
    def __init__(self, size: int) -> None:
        self._size, self._added = size, 0
        self._stored: Samples | None = None

    def add(self, samples: Samples) -> None:
        if self._stored is None:
            self._stored = samples.rows(np.zeros(self._size, np.intp))
        samples = samples.rows(slice(-self._size, None))
        places = (self._added + np.arange(len(samples.values))) % self._size
        for name in Samples._fields:
            getattr(self._stored, name)[places] = getattr(samples, name)
        self._added += len(places)

    def draw(self, count: int, rng: np.random.Generator) -> Samples:
        assert self._stored is not None
        return self._stored.rows(rng.integers(min(self._added, self._size), size=count))
