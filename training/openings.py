"""Mid-game starts: a share of episodes open with random moves, from which nothing is learnt."""

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.runtime.batch import Batch
from meeplegym.training.config import Opening

_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


def _fractions(keys: NDArray[np.uint64]) -> NDArray[np.float64]:
    mixed = keys * _SCRAMBLE
    return ((mixed ^ mixed >> 32) * _SCRAMBLE >> 11) / 2.0**53


def random_opening(batch: Batch, opening: Opening) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The games that are still in their opening, and a move for each. Both follow from the episode alone."""
    if not opening.share:
        return np.empty(0, np.intp), np.empty(0, np.intp)
    keys, steps = (batch.slots["episode"][name].astype(np.uint64) for name in ("key", "steps"))
    draws = _fractions(keys) / opening.share
    games = np.flatnonzero((draws < 1) & (steps < draws * opening.moves))
    counted = batch.masks[games].cumsum(1)
    return games, (counted > _fractions(keys[games] + steps[games] + 1)[:, None] * counted[:, -1:]).argmax(1)
