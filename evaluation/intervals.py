"""95% confidence intervals. SciPy is imported on first use, because it is slow to load."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

LEVEL = 0.95
Interval = tuple[float, float]


def rate_interval(successes: int, trials: int) -> Interval:
    """Wilson's interval, which keeps its coverage near 0% and 100%."""
    from scipy.stats import binomtest

    low, high = binomtest(successes, trials).proportion_ci(LEVEL, method="wilson")
    return float(low), float(high)


def mean_interval(values: ArrayLike) -> Interval | None:
    """Student's interval; None for a single value, which shows no spread."""
    from scipy.stats import t

    sample = np.asarray(values, float)
    if len(sample) < 2:
        return None
    margin = t.ppf((1 + LEVEL) / 2, len(sample) - 1) * sample.std(ddof=1) / math.sqrt(len(sample))
    return float(sample.mean() - margin), float(sample.mean() + margin)


def outcome_interval(wins: int, losses: int, trials: int) -> Interval:
    """For the mean of outcomes of 1, 0 and -1: the score interval, which is Wilson's when nothing is drawn.

    Student's interval would shrink to a point after a run of wins. This one holds each mean that the data do not
    reject, with the variance estimated under that mean (Tango's method).
    """
    from scipy.optimize import brentq

    z, observed = NormalDist().inv_cdf((1 + LEVEL) / 2), (wins - losses) / trials

    def excess(mean: float) -> float:
        linear = -wins - losses + (2 * trials - wins + losses) * mean
        root = math.sqrt(max(linear**2 + 8 * trials * losses * mean * (1 - mean), 0.0))
        variance = (root - linear) / (2 * trials) + mean * (1 - mean)
        return trials * (observed - mean) ** 2 - z**2 * max(variance, 0.0)

    nudge = 1e-9 / trials  # off the observed mean, where the variance may be zero
    low = -1.0 if losses == trials else brentq(excess, -1.0, observed - nudge)
    high = 1.0 if wins == trials else brentq(excess, observed + nudge, 1.0)
    return float(low), float(high)
