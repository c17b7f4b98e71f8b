"""The forms in which an adapter gives observations: one flat array, or a dict of its named blocks."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from meeplegym.envs.core.layout import Layout
from meeplegym.envs.io.errors import match_name

FORMS = ("flat", "dict")


def _box(shape: tuple[int, ...], rows: tuple[int, ...]) -> "spaces.Box[Any]":
    """`batch_space` would store the bounds once per environment, in more memory than the games take."""
    box = spaces.Box(-1.0, 1.0, shape, np.float32)
    if rows:
        box._shape = (*rows, *shape)
        for name in ("low", "high", "bounded_below", "bounded_above"):
            setattr(box, name, np.broadcast_to(getattr(box, name), box.shape))
    return box


class ObservationForm:
    def __init__(self, layout: Layout, form: str) -> None:
        self.name = match_name(form, FORMS, "observation")
        self.flat, self._size = self.name == "flat", layout.size
        self._blocks = [(block.name, (..., block.slice), block.shape) for block in layout.values()]

    def space(self, *rows: int) -> "spaces.Space[Any]":
        if self.flat:
            return _box((self._size,), rows)
        return spaces.Dict([(name, _box(shape, rows)) for name, _, shape in self._blocks])

    def __call__(self, observations: NDArray[np.float32]) -> Any:
        """One observation, or rows of them. The blocks share this array's memory."""
        if self.flat:
            return observations
        rows = observations.shape[:-1]
        return {name: observations[part].reshape(rows + shape) for name, part, shape in self._blocks}
