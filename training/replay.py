"""The newest decisions of expert iteration's games."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from meeplegym.training.selfplay import Samples


class ReplayBuffer:
    """It lies on the network's device, so that no gradient step waits for its samples to be sent."""

    def __init__(self, size: int, device: torch.device) -> None:
        self._size, self._device, self._added = size, device, 0
        self._stored: list[Tensor] = []

    def add(self, samples: Samples) -> None:
        columns = [torch.as_tensor(column[-self._size :], device=self._device) for column in samples]
        self._stored = self._stored or [column.new_empty(self._size, *column.shape[1:]) for column in columns]
        places = torch.arange(self._added, self._added + len(columns[0]), device=self._device) % self._size
        for stored, column in zip(self._stored, columns, strict=True):
            stored.index_copy_(0, places, column)
        self._added += len(places)

    def batches(self, count: int, size: int, rng: np.random.Generator) -> Iterator[list[Tensor]]:
        """Each has the columns of `Samples`. All are drawn and sent before the first is given."""
        drawn = rng.integers(min(self._added, self._size), size=(count, size))
        for rows in torch.as_tensor(drawn, device=self._device):
            yield [column.index_select(0, rows) for column in self._stored]
