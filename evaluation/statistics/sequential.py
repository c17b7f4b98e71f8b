"""An interval for a paired difference in outcome that stays valid however often it is looked at.

For each candidate mean, imagine betting that the differences lie above it. If the candidate is true the bets are
fair, so by Ville's inequality the stake ever grows to 2 / alpha with a probability of at most alpha / 2. Likewise
below. A candidate is ruled out when either stake has grown that much. (Testing by betting, with a mixture of bets.)
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from meeplegym.evaluation.statistics.intervals import DIFFERENCES, Interval

_BETS = 0.9 * 0.5 ** np.arange(0, 10, 0.5)  # shares of the stake to risk: bold for large effects, shy for small
_FIRST_LOOK, _LOOK_GROWTH = 16, 1.25


def looks(most: int) -> Iterator[int]:
    """The numbers of pairs after which the test is tried. They are fixed, so where it stops depends on no timing."""
    count = _FIRST_LOOK
    while count < most:
        yield count
        count = math.ceil(count * _LOOK_GROWTH)
    yield most


def log_stake(counts: NDArray[np.int64], mean: float) -> float:
    """From a stake of 1, after betting that each difference exceeds `mean`."""
    logs = np.log1p(np.outer(_BETS, DIFFERENCES - mean) / (2 + mean)) @ counts
    return float(logs.max() + np.log(np.exp(logs - logs.max()).mean()))


def _lower_end(counts: NDArray[np.int64], alpha: float) -> float:
    from scipy.optimize import brentq

    least, needed = -2 + 1e-9, math.log(2 / alpha)
    if log_stake(counts, least) <= needed:
        return -2.0
    return float(brentq(lambda mean: log_stake(counts, mean) - needed, least, 2.0))


def anytime_interval(counts: NDArray[np.int64], alpha: float) -> Interval:
    """`counts` are those of the differences -2, -1, 0, 1 and 2."""
    return _lower_end(counts, alpha), -_lower_end(counts[::-1], alpha)
