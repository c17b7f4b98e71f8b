"""A comparison's summary: the paired difference, the verdict, and whether it passes a gate.

`exploit` is a comparison too: of a best response with the agent that it was trained against.
"""

from collections import Counter

import numpy as np

from meeplegym.envs.core.data import Data
from meeplegym.evaluation.columns import Columns, unsettled
from meeplegym.evaluation.figures.setting import setting_of
from meeplegym.evaluation.statistics import sequential
from meeplegym.evaluation.statistics.intervals import Interval, could_be_luck
from meeplegym.evaluation.statistics.totals import Differences, Totals
from meeplegym.evaluation.storage.plan import ComparisonDesign, ExploitDesign
from meeplegym.evaluation.storage.store import Store

NOT_WORSE_WITHIN = 0.2  # of mean return, which is 10 points of win rate
_FEWEST_PAIRS = 30  # for Student's interval on a reward that is not the outcome
_WORST, _AS_PLAYED, _BEST = _WAYS = -1, 0, 1


class Evidence:
    """The first `stop` pairs three ways: as played, and with capped and failed episodes at their worst and best."""

    def __init__(self, store: Store[ComparisonDesign], stop: int | None = None) -> None:
        self._store, self._design = store, store.plan.design
        self.totals, self.differences = (Totals(), Totals()), {way: Differences() for way in _WAYS}
        self.unsettled = self.forfeits = 0
        self._returns = {-1: -1.0, 1: 1.0}  # what an episode that went each way could have paid
        for block in store.blocks(stop):
            for match, columns in block.items():
                self.totals[match].add(columns)
                self.unsettled += int(unsettled(columns).sum())
                self._returns = {
                    way: way * max(way * self._returns[way], (way * columns["return"]).max()) for way in (-1, 1)
                }
            if 0 in block:
                self.forfeits += int(((block[0]["ending"] == "forfeit") & (block[0]["illegal_actions"] > 0)).sum())
            if len(block) == 2:
                self.differences[_AS_PLAYED].add(block[0], block[1])
        if not self.unsettled:
            self.differences = dict.fromkeys(_WAYS, self.differences[_AS_PLAYED])
            return
        for block in (one for one in store.blocks(stop) if len(one) == 2):
            for way in (_WORST, _BEST):
                self.differences[way].add(self._gone(block[0], way), self._gone(block[1], -way))

    def _gone(self, columns: Columns, way: int) -> Columns:
        outcomes = np.where(unsettled(columns), way, columns["outcome"])
        returns = np.where(unsettled(columns), self._returns[way], columns["return"])
        return {"episode_index": columns["episode_index"], "outcome": outcomes, "return": returns}

    def interval(self, way: int = _AS_PLAYED) -> Interval | None:
        differences = self.differences[way]
        if self._design.sequential and differences.outcomes.any():
            return sequential.anytime_interval(differences.outcomes, self._design.alpha)
        interval: Interval | None = differences.summary(1 - self._design.alpha).get("mean_return_ci")
        return interval

    def difference(self) -> Data:
        difference = self.differences[_AS_PLAYED].summary()
        return Data(difference, mean_return_ci=self.interval()) if difference.pairs else difference

    def sides(self) -> list[Data]:
        errors = Counter(failure.match for failure in self._store.failures())
        return [
            Data(name=match.agents[0].name, **self.totals[number].summary(), errors=errors[number])
            for number, match in enumerate(self._store.plan.matches)
        ]

    def _trusted_interval(self, way: int) -> Interval | None:
        differences = self.differences[way]
        return self.interval(way) if differences.plain or differences.outcomes.sum() >= _FEWEST_PAIRS else None

    def _verdict(self, way: int) -> str:
        design, differences, interval = self._design, self.differences[way], self._trusted_interval(way)
        if interval is None:
            return "undecided"
        low, high = interval
        differs = (low > 0 or high < 0) and (
            design.sequential or not differences.plain or not could_be_luck(differences.outcomes, design.alpha)
        )
        if differs and low > 0:
            return "better"
        if -design.margin < low and high < design.margin:
            return "equivalent"
        return "worse" if differs else "undecided"

    def verdict(self) -> str:
        found, *others = {self._verdict(way) for way in _WAYS}
        return "undecided" if others else found

    def _shortfall(self, way: int) -> str | None:
        gate, found, interval = self._design.require, self._verdict(way), self._trusted_interval(way)
        if found == "better" or (found == "equivalent" and gate != "better"):
            return None
        if found != "undecided" or gate != "not_worse":
            return f"the verdict is {found}"
        within = max(self._design.margin, NOT_WORSE_WITHIN)
        if interval is not None and interval[0] > -within:
            return None
        return f"there are too few episodes to rule out a loss of {within:g} in mean return"

    def shortfall(self, failures: int) -> str | None:
        """Why the gate is not passed, if it is not."""
        if failures:
            return f"{failures:,} episodes failed"
        if self.forfeits:
            return f"the agent forfeited {self.forfeits:,} episodes"
        if found := self._shortfall(_AS_PLAYED):
            return found
        if self._shortfall(_WORST) or self._shortfall(_BEST):
            return f"it rests on {self.unsettled:,} episodes that reached the cap"
        return None


def is_decided(store: Store[ComparisonDesign], look: int) -> bool:
    return Evidence(store, look).verdict() != "undecided"


def _stopping_point(store: Store[ComparisonDesign]) -> int | None:
    """A resumed run may hold episodes beyond the look that decides."""
    last = max((int(one["episode_index"][-1]) for block in store.blocks() for one in block.values()), default=0)
    looks = (look for look in sequential.looks(store.plan.episodes) if look <= last + 1)
    return next((look for look in looks if is_decided(store, look)), None)


def summarise(store: Store[ComparisonDesign]) -> Data:
    plan = store.plan
    stop = _stopping_point(store) if plan.design.sequential else None
    evidence = Evidence(store, stop)
    agent, baseline = evidence.sides()
    shortfall = evidence.shortfall(agent.errors + baseline.errors) if plan.design.require else None
    setting, baselines = map(setting_of, plan.matches)
    if setting.opponent != baselines.opponent:  # each played itself
        setting["opponent"] = "self"
    return Data(
        setting | plan.design.model_dump(),
        episodes=agent.episodes + baseline.episodes,
        agent=agent,
        baseline=baseline,
        difference=evidence.difference(),
        unsettled=evidence.unsettled,
        stopped_early=stop is not None and stop < plan.episodes,
        verdict=evidence.verdict(),
        passed=None if plan.design.require is None else shortfall is None,
        shortfall=shortfall,
    )


def summarise_exploit(store: Store[ExploitDesign]) -> Data:
    evidence = Evidence(store)
    response, itself = evidence.sides()
    least, _ = evidence.interval(_WORST) or (0.0, 0.0)
    return Data(
        setting_of(store.plan.matches[1]) | {"opponent": None},
        episodes=response.episodes + itself.episodes,
        response=Data(response, **store.plan.design.response.model_dump(exclude_none=True)),
        itself=itself,
        gain=evidence.difference(),
        at_least=max(0.0, least),  # the agent's own play is always a response, and gains nothing
        unsettled=evidence.unsettled,
    )
