"""95% confidence intervals. SciPy is imported on first use, because it is slow to load."""

import math
from bisect import bisect
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

LEVEL = 0.95
Interval = tuple[float, float]
DIFFERENCES = np.arange(-2, 3)  # between two outcomes
_MOST_EXACT = 100_000  # pairs that differ; with more, the interval is as good as exact
_STEPS = 2**44  # in which the end of a score interval is sought
_Z = NormalDist().inv_cdf((1 + LEVEL) / 2)


def rate_interval(successes: float, trials: float) -> Interval:
    """Wilson's interval, which keeps its coverage near 0% and 100%. Unlike SciPy's, it takes effective counts."""
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    margin = _Z * math.sqrt(max(successes * (trials - successes), 0.0) / trials + _Z**2 / 4) / (trials + _Z**2)
    return 0.0 if successes <= 0 else centre - margin, 1.0 if successes >= trials else centre + margin


def student_interval(mean: float, variance: float, samples: int, level: float = LEVEL) -> Interval | None:
    """Given the variance of the mean itself. None for a single sample, which shows no spread."""
    from scipy.special import stdtrit

    if samples < 2:
        return None
    margin = stdtrit(samples - 1, (1 + level) / 2) * math.sqrt(max(variance, 0.0))
    return float(mean - margin), float(mean + margin)


def mean_interval(values: ArrayLike) -> Interval | None:
    sample = np.asarray(values, float)
    return student_interval(sample.mean(), sample.var() / max(len(sample) - 1, 1), len(sample))


def difference_interval(counts: ArrayLike, level: float = LEVEL) -> Interval:
    """For the mean of paired differences in outcome, given how many were -2, -1, 0, 1 and 2.

    One imaginary pair at each extreme (Bonett and Price's adjustment) keeps it wide when few pairs differ.
    """
    seen = np.asarray(counts, float)
    padded = seen + (abs(DIFFERENCES) == 2)
    mean = padded @ DIFFERENCES / padded.sum()
    variance = padded @ (DIFFERENCES - mean) ** 2 / padded.sum() ** 2
    low, high = student_interval(mean, variance, int(seen.sum()), level) or (-2.0, 2.0)
    return max(low, -2.0), min(high, 2.0)


def could_be_luck(counts: ArrayLike, alpha: float) -> bool:
    """The exact test that each paired difference was as likely to fall the other way, given the same counts.

    With few pairs, `difference_interval` alone would tell equal agents apart more often than `alpha`.
    """
    from scipy.stats import binom

    seen = np.asarray(counts, np.int64)
    small, large, total = seen[1] + seen[3], seen[0] + seen[4], abs(seen @ DIFFERENCES)
    if small + large > _MOST_EXACT:
        return False
    gains = np.arange(large + 1)  # among the large differences
    needed = np.ceil((total - 2 * (2 * gains - large) + small) / 2)  # gains among the small ones
    return bool(2 * binom.pmf(gains, large, 0.5) @ binom.sf(needed - 1, small, 0.5) > alpha)


def outcome_interval(wins: float, losses: float, trials: float) -> Interval:
    """For the mean of outcomes of 1, 0 and -1: the score interval, which is Wilson's when nothing is drawn.

    Student's interval would shrink to a point after a run of wins. This one holds each mean that the data do not
    reject, with the variance estimated under that mean (Tango's method).
    """
    if losses > wins:  # near a mean of -1, the root below would lose its precision
        low, high = outcome_interval(losses, wins, trials)
        return -high, -low
    observed = (wins - losses) / trials

    def excess(mean: float) -> float:
        linear = -wins - losses + (2 * trials - wins + losses) * mean
        root = math.sqrt(max(linear**2 + 8 * trials * losses * mean * (1 - mean), 0.0))
        variance = (root - linear) / (2 * trials) + mean * (1 - mean)
        return trials * (observed - mean) ** 2 - _Z**2 * max(variance, 0.0)

    def end(limit: float) -> float:
        """By bisection, as SciPy's root finders take longer to import than a short evaluation takes to play."""
        step = (limit - observed) / _STEPS
        return observed + step * bisect(range(_STEPS), 0.0, 1, key=lambda steps: excess(observed + step * steps))

    return float(end(-1.0)), 1.0 if wins >= trials else float(end(1.0))
