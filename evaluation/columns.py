"""Episodes as arrays: one for each column of their rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Columns = dict[str, NDArray[Any]]
Episodes = NDArray[np.int64]
STATS = "stats."


def prefix(place: int) -> str:
    """What the columns of the agent so many seats after the first begin with."""
    return f"opponent{place}." if place else ""


def joined(batches: list[Columns]) -> Columns:
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
