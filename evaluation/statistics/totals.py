"""Summaries of independent episodes, gathered a batch at a time so that memory does not grow with their number."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.core.data import Data
from meeplegym.evaluation.columns import STATS, Columns
from meeplegym.evaluation.statistics import intervals
from meeplegym.evaluation.statistics.intervals import Interval

RESULTS = ("win", "draw", "loss")


def result_flags(outcomes: NDArray[Any], capped: NDArray[np.bool_]) -> Columns:
    """A capped game is none of the three."""
    return {"win": outcomes > 0, "draw": (outcomes == 0) & ~capped, "loss": outcomes < 0}


class Moments:
    def __init__(self) -> None:
        self.count, self.total, self._squares = 0, 0.0, 0.0

    def add(self, values: NDArray[Any]) -> None:
        numbers = values.astype(float)
        self.count += len(numbers)
        self.total += float(numbers.sum())
        self._squares += float(np.square(numbers).sum())

    @property
    def mean(self) -> float:
        return self.total / self.count

    def interval(self, level: float = intervals.LEVEL) -> Interval | None:
        variance = (self._squares / self.count - self.mean**2) / max(self.count - 1, 1)
        return intervals.student_interval(self.mean, variance, self.count, level)


def _statistics(moments: dict[str, Moments]) -> Data:
    return Data(
        (name.removeprefix(STATS), Data(mean=one.mean, ci=one.interval()))
        for name, one in moments.items()
        if name.startswith(STATS)
    )


class Totals:
    """One agent's episodes."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._moments: dict[str, Moments] = defaultdict(Moments)
        self._plain = True  # every return so far is the outcome

    def add(self, columns: Columns) -> None:
        capped = columns["ending"] == "cap"
        illegal = {name: columns[name] for name in ("illegal_actions", "opponent_illegal_actions")}
        for name, values in (result_flags(columns["outcome"], capped) | illegal | {"truncated": capped}).items():
            self._counts[name] += int(values.sum())
        for name, values in columns.items():
            if name in ("return", "decisions", "seconds") or name.startswith(STATS):
                self._moments[name].add(values)
        self._plain &= np.array_equal(columns["return"], columns["outcome"])

    def summary(self) -> Data:
        counts, returns, decisions = self._counts, self._moments["return"], self._moments["decisions"]
        summary = Data(episodes=returns.count)
        if not returns.count:
            return summary
        for name in RESULTS:
            summary[f"{name}_rate"] = counts[name] / returns.count
            summary[f"{name}_rate_ci"] = intervals.rate_interval(counts[name], returns.count)
        of_outcomes = intervals.outcome_interval(counts["win"], counts["loss"], returns.count)
        summary.update(
            mean_return=returns.mean,
            mean_return_ci=of_outcomes if self._plain else returns.interval(),
            mean_decisions=decisions.mean,
            mean_decisions_ci=decisions.interval(),
            **{name: counts[name] for name in ("truncated", "illegal_actions", "opponent_illegal_actions")},
        )
        if "seconds" in self._moments:
            summary["seconds_per_decision"] = self._moments["seconds"].total / max(decisions.total, 1)
        summary["stats"] = _statistics(self._moments)
        return summary


def shared_episodes(first: Columns, second: Columns) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows of each that hold the episodes which both have."""
    _, here, there = np.intersect1d(
        first["episode_index"], second["episode_index"], assume_unique=True, return_indices=True
    )
    return here, there


class Differences:
    """One agent's or rule set's episodes less a baseline's, set-up by set-up."""

    def __init__(self) -> None:
        self.outcomes = np.zeros(len(intervals.DIFFERENCES), np.int64)
        self._wins = np.zeros(3, np.int64)  # pairs that only the baseline won, that agree, that only the other won
        self._moments: dict[str, Moments] = defaultdict(Moments)
        self.plain = True  # every difference in return so far is that in outcome

    def add(self, columns: Columns, baseline: Columns) -> None:
        here, there = shared_episodes(columns, baseline)
        ours, theirs = columns["outcome"][here], baseline["outcome"][there]
        self.outcomes += np.bincount(ours - theirs + 2, minlength=5)
        self._wins += np.bincount(1 + (ours > 0) - (theirs > 0).astype(int), minlength=3)
        for name in columns:
            if name in baseline and (name == "return" or name.startswith(STATS)):
                self._moments[name].add(columns[name][here] - baseline[name][there])
        self.plain &= np.array_equal(columns["return"][here] - baseline["return"][there], ours - theirs)

    def summary(self, level: float = intervals.LEVEL) -> Data:
        """`level` is that of the return's interval; the others are at 95%."""
        returns, (lost, _, gained) = self._moments["return"], self._wins.tolist()
        if not returns.count:
            return Data(pairs=0)
        of_outcomes = intervals.difference_interval(self.outcomes, level)
        return Data(
            pairs=returns.count,
            win_rate=(gained - lost) / returns.count,
            win_rate_ci=intervals.outcome_interval(gained, lost, returns.count),
            mean_return=returns.mean,
            mean_return_ci=of_outcomes if self.plain else returns.interval(level),
            stats=_statistics(self._moments),
        )
