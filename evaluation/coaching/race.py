"""Estimating a position's chances within a time budget, with most games spent on the moves still in contention."""

import math
import time
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.agents.specs import resolve_agent
from meeplegym.envs.core.data import Data
from meeplegym.envs.runtime.model import Model, State
from meeplegym.envs.runtime.policy import CompiledAgent
from meeplegym.envs.runtime.threads import core_count
from meeplegym.evaluation.coaching.playouts import Floats, Playouts
from meeplegym.evaluation.coaching.strength import has_network, strongest_search
from meeplegym.evaluation.matches.guard import Halted
from meeplegym.evaluation.statistics.intervals import outcome_interval, rate_interval

# Shares of the budget. What is left goes to fresh games after the best move.
_PILOT, _SEARCH, _ALSO_RANS, _RACE = 0.03, 0.06, 0.08, 0.25
_CONTENDERS = 4
_GAMES_A_SECOND = 30  # that a stronger search must leave time for
_FEWEST_GAMES_A_SECOND = 4  # a wide interval misleads less than a weak agent does
_FEWEST_SIMS, _MOST_SIMS, _TRIAL_SIMS = 40, 400, 4
_SLICE = 0.25  # seconds between looks at the clock
_MOST_GAMES = 50_000  # for one figure


def figures(results: Floats) -> Data:
    wins, losses, count = int((results > 0).sum()), int((results < 0).sum()), len(results)
    found = Data(value=(wins - losses) / count, value_ci=outcome_interval(wins, losses, count), episodes=count)
    for name, total in (("win", wins), ("draw", count - wins - losses), ("loss", losses)):
        found.update({f"{name}_probability": total / count, f"{name}_probability_ci": rate_interval(total, count)})
    return found


def searched(model: Model, state: State, seconds: float, seed: int) -> list[int]:
    """The legal actions in the order in which search prefers them."""
    search = resolve_agent(f"{strongest_search(model)}:seconds={min(max(seconds, 0.001), 3600):.3f}", model)
    assert isinstance(search, CompiledAgent)
    return [action.id for action, _ in search.analyse(model.view(state, rng=seed))]


class _Race:
    def __init__(
        self,
        model: Model,
        state: State,
        seat: int,
        seconds: float,
        seed: int,
        progress: Callable[[float], object] | None,
        halt: NDArray[np.bool_] | None,
    ) -> None:
        self.model, self.state, self.seat, self.seconds = model, state, seat, seconds
        self._rng, self._progress, self._halt = np.random.default_rng(seed), progress, halt
        self._search, self._started = strongest_search(model), time.monotonic()

    def playouts(self, agent: Any, opponent: Any = "self", horizon: int | None = None) -> Playouts:
        return Playouts(self.model, self.seat, agent, opponent, horizon=horizon, halt=self._halt)

    def warm_up(self, agent: Any) -> None:
        """Compiling is no part of the budget."""
        first = f"{self._search}:sims={_TRIAL_SIMS}" if agent is None else agent
        self.playouts(first, horizon=1).results(self.state, None, 0, 1)
        self._started = time.monotonic()

    def check_in(self) -> None:
        if self._halt is not None and self._halt[0]:
            raise Halted
        if self._progress is not None:
            self._progress(min(1 - self.left / self.seconds, 1.0))

    @property
    def left(self) -> float:
        return self.seconds - (time.monotonic() - self._started)

    def run(self, playouts: Playouts, actions: Collection[int | None], seconds: float) -> dict[int | None, Floats]:
        """As many paired games after each action as fit in the time, and at least one."""
        results: dict[int | None, list[Floats]] = {action: [] for action in actions}
        deadline, count, played = time.monotonic() + seconds, 1 if len(actions) > _CONTENDERS else core_count(), 0
        while True:
            began, luck = time.monotonic(), int(self._rng.integers(2**62))
            for action in actions:
                self.check_in()
                results[action].append(playouts.results(self.state, action, luck, count))
            played, now = played + count, time.monotonic()
            if now + (now - began) / 2 >= deadline or played >= _MOST_GAMES:
                return {action: np.concatenate(parts) for action, parts in results.items()}
            count *= 2 if now - began < min(_SLICE * len(actions), (deadline - now) / 3) else 1

    def strongest(self) -> str:
        """Search, with as many simulations as leave enough games, or else the better of the quick agents."""
        seconds, rule_of_thumb = self.seconds * _PILOT / 2, self.playouts("heuristic")
        plain = self.run(rule_of_thumb, [None], seconds)[None].mean()
        trial, began = self.playouts(f"{self._search}:sims={_TRIAL_SIMS}", horizon=10), time.monotonic()
        games = len(self.run(trial, [None], seconds)[None])
        per_simulation = (time.monotonic() - began) / games / max(trial.decisions, 1) / _TRIAL_SIMS
        # The trial's simulations are the longest, being the first, so on average a game's cost half as much.
        sims_a_second = 2 / (per_simulation * max(rule_of_thumb.decisions, 1))
        if sims_a_second >= _FEWEST_SIMS * _FEWEST_GAMES_A_SECOND:
            return f"{self._search}:sims={min(max(int(sims_a_second / _GAMES_A_SECOND), _FEWEST_SIMS), _MOST_SIMS)}"
        if not has_network(self.model):
            return "heuristic"
        learned = self.run(self.playouts("ppo", "heuristic"), [None], seconds)[None]
        return "ppo" if learned.mean() - plain > 2 / math.sqrt(len(learned)) else "heuristic"

    def rank(
        self, playouts: Playouts, ordered: list[int], trusted: bool, include: Collection[int]
    ) -> dict[int, Floats]:
        """Each move's results, best first, by sequential halving. A `trusted` order decides until games overturn it."""
        contenders = ordered[:_CONTENDERS] if trusted else list(ordered)
        results = {action: np.zeros(0) for action in ordered}
        if rest := [one for one in ordered if one not in (*contenders, *include)]:
            results |= self.run(playouts, rest, self.seconds * _ALSO_RANS)  # type: ignore[arg-type]
        dropped, rounds = ordered[len(contenders) :], max(math.ceil(math.log2(len(contenders))), 1)
        for _ in range(rounds):
            racing = dict.fromkeys([*contenders, *include])
            for action, more in self.run(playouts, racing, self.seconds * _RACE / rounds).items():
                results[action] = np.concatenate([results[action], more])  # type: ignore[index]
            favourite = results[contenders[0]]

            def lead(action: int, favourite: Floats = favourite) -> float:
                gains = results[action] - favourite
                doubt = 1.5 * math.sqrt((gains.var() * len(gains) + 4) / len(gains) ** 2) if gains.any() else 0.0
                return float(gains.mean() - doubt * trusted)

            contenders.sort(key=lambda action: -lead(action))
            kept = math.ceil(len(contenders) / 2)
            contenders, dropped = contenders[:kept], contenders[kept:] + dropped
        return {action: results[action] for action in (*contenders, *dropped)}


def chances(
    model: Model,
    state: State,
    seat: int,
    *,
    seconds: float,
    agent: Any = None,
    seed: int = 0,
    include: Collection[int] = (),
    progress: Callable[[float], object] | None = None,
    halt: NDArray[np.bool_] | None = None,
) -> Data:
    """What `agent` achieves from here in every seat, and after each of the seat's `moves`, from what it can know.

    By default that is the strongest built-in agent that fits the time. The actions in `include` stay in the race
    whatever their results. `progress` is told the share done, and setting `halt` raises `Halted`.
    """
    race = _Race(model, state, seat, seconds, seed, progress, halt)
    names = {one.id: one.name for one in model.view(state, seat).legal}
    race.warm_up(agent)
    playouts, ranked = race.playouts(race.strongest() if agent is None else agent), dict[int, Floats]()
    if len(names) > 1:
        ordered = searched(model, state, seconds * _SEARCH, seed) if agent is None else list(names)
        ranked = race.rank(playouts, ordered, agent is None, [one for one in include if one in names])
    best = next(iter(ranked or names), None)
    # The best of several estimates is too high, so the overall chances come from fresh games.
    fresh = race.run(playouts, [best], race.left)[best]
    if best is not None:
        ranked[best] = fresh
    moves = [Data(action=names[action], id=action, **figures(results)) for action, results in ranked.items()]
    return Data(figures(fresh), agent=playouts.player.name, trained_under=playouts.player.trained_under(), moves=moves)
