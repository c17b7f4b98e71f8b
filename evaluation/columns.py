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


def unsettled(columns: Columns) -> NDArray[np.bool_]:
    """The episodes whose result the rules did not give."""
    return np.isin(columns["ending"], ("cap", "failure"))


def seat_outcomes(columns: Columns, seats: int) -> NDArray[Any]:
    """By episode and seat. The columns go round the table from the first agent, whose seat changes."""
    by_place = np.stack([columns[f"{prefix(place)}outcome"] for place in range(seats)], 1)
    return np.take_along_axis(by_place, (np.arange(seats) - columns["seat"][:, None]) % seats, 1)
