"""Choosing the steps of a rollout that are worth a backward pass."""

import numpy as np
from numpy.typing import NDArray

_FLOOR = 0.2  # of the mean surprise. It bounds the weights, and lets the entropy bonus reach every step.
_RESCALINGS = 8


def chosen_steps(surprises: NDArray[np.float32], share: float) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """About this share of the steps, drawn by their surprise, and a weight for each.

    The weighted mean of any figure over the chosen steps is, on average, its mean over all of them.
    """
    count = len(surprises)
    if share == 1 or not (mean := surprises.mean()) > 0:
        return np.arange(count), np.ones(count, np.float32)
    wanted, odds = max(round(share * count), 2), surprises.astype(np.float64) + _FLOOR * mean
    for _ in range(_RESCALINGS):  # what a step would have above certainty goes to the others
        odds = np.minimum(odds * wanted / odds.sum(), 1)
    # Evenly spaced tickets give each step its odds, never twice, and hardly vary in number.
    steps = np.flatnonzero(np.diff(np.floor(odds.cumsum() + np.random.random()), prepend=0))
    return steps, (odds.mean() / odds[steps]).astype(np.float32)
