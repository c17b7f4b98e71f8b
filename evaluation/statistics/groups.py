"""Intervals for games that share their set-ups, and so are not independent.

Set-ups are dealt into a fixed number of groups, which are independent. Only each group's sums are kept.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.evaluation.statistics import intervals
from meeplegym.evaluation.statistics.intervals import Interval
from meeplegym.evaluation.statistics.ratings import Floats

GROUPS = 512
_RESAMPLES = 2000
_TRIMMED = 0.25


def grouped(episodes: NDArray[np.int64], values: NDArray[Any]) -> Floats:
    return np.bincount(episodes % GROUPS, values, GROUPS).astype(float)


class Sums:
    def __init__(self) -> None:
        self.games = 0
        self.weights = np.zeros(GROUPS)
        self.sums: dict[str, Floats] = defaultdict(lambda: np.zeros(GROUPS))
        self._set_ups = 0

    def add(self, episodes: NDArray[np.int64], weight: float, columns: Mapping[str, NDArray[Any]]) -> None:
        self.games += len(episodes)
        self._set_ups = max(self._set_ups, int(episodes.max(initial=-1)) + 1)
        self.weights += weight * grouped(episodes, np.ones(len(episodes)))
        for name, values in columns.items():
            self.sums[name] += weight * grouped(episodes, values)

    @property
    def groups(self) -> int:
        return int(np.count_nonzero(self.weights))

    def mean(self, name: str) -> float:
        return float(self.sums[name].sum() / self.weights.sum())

    def _variance(self, name: str) -> float:
        residuals = (self.sums[name] - self.mean(name) * self.weights) / self.weights.sum()
        return float(np.square(residuals).sum()) * self.groups / max(self.groups - 1, 1)

    def interval(self, name: str) -> Interval | None:
        return intervals.student_interval(self.mean(name), self._variance(name), self.groups)

    def _worth(self, name: str, spread: float) -> float:
        """How many independent games these are worth, given a single game's variance."""
        if self.games <= self._set_ups or spread < 1e-12 or self.groups < 2:
            return min(self._set_ups, self.games)
        return spread / (self._variance(name) + 4 * spread / self._set_ups**2)  # mirrored games may cancel exactly

    def rate_interval(self, name: str) -> Interval:
        rate = min(self.mean(name), 1.0)
        worth = self._worth(name, rate * (1 - rate))
        return intervals.rate_interval(rate * worth, worth)

    def outcome_interval(self) -> Interval:
        """From the columns `win`, `loss` and `outcome`."""
        wins, losses = min(self.mean("win"), 1.0), min(self.mean("loss"), 1.0)
        worth = self._worth("outcome", wins + losses - (wins - losses) ** 2)
        return intervals.outcome_interval(wins * worth, losses * worth, worth)


def interquartile_mean(games: Sequence[Sequence[Sums]], name: str) -> tuple[float, Interval]:
    """Over every game's runs, with a bootstrap that redraws the runs and the set-ups within each game."""
    from scipy.stats import trim_mean

    rng, redrawn = np.random.default_rng(0), []
    for runs in games:
        sums, weights = np.array([run.sums[name] for run in runs]), np.array([run.weights for run in runs])
        used = np.flatnonzero(weights.sum(0))
        counts = rng.multinomial(len(used), np.full(len(used), 1 / len(used)), _RESAMPLES)
        totals, sizes = (np.einsum("bg,rg->br", counts, array[:, used]) for array in (sums, weights))
        scores = np.divide(totals, sizes, np.tile([run.mean(name) for run in runs], (_RESAMPLES, 1)), where=sizes > 0)
        redrawn.append(np.take_along_axis(scores, rng.integers(len(runs), size=scores.shape), 1))
    tail = (1 - intervals.LEVEL) / 2
    low, high = np.quantile(trim_mean(np.hstack(redrawn), _TRIMMED, axis=1), [tail, 1 - tail])
    return float(trim_mean([run.mean(name) for runs in games for run in runs], _TRIMMED)), (float(low), float(high))
