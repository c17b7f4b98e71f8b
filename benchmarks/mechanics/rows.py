"""A row of a game's table of mechanics, and the usual ways to measure one. All figures are in percent or points.

A rule set's module lists its `ROWS`:

    Row("Neoba", "Tokens on empty tiles are worth", at_least(15), worth("mcts:sims=30", "empty_tiles", 300))

Its page shows them with `<!-- generated: mechanics Neoba -->`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

import meeplegym
from meeplegym.evaluation.statistics.intervals import difference_interval, mean_interval, rate_interval

Columns = Mapping[str, NDArray[Any]]
Band = tuple[float | None, float | None]
STARTER, CHALLENGE = {"preset": "starter"}, {"preset": "challenge"}


@dataclass(frozen=True)
class Table:
    """Plays one game on one split, and remembers its matches, which several rows may share."""

    game: str
    split: str
    scale: float
    workers: int | None
    played: dict[str, Columns]

    def play(self, agent: Any, episodes: int, opponent: str | None = None, **settings: Any) -> Columns:
        """Each episode's row, as `evaluate` gives them. Allies are copies of the agent, and rivals the heuristic."""
        cooperative = meeplegym.load_game(self.game, **settings.get("rules", {})).cooperative
        given = {"agent": agent, "opponent": opponent or ("self" if cooperative else "heuristic"), **settings}
        given["episodes"] = max(2, round(episodes * self.scale))
        if repr(given) not in self.played:
            rows = meeplegym.evaluate(self.game, split=self.split, workers=self.workers, **given).table()
            self.played[repr(given)] = {name: rows[name].to_numpy() for name in rows.column_names}
        return self.played[repr(given)]


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float]
    episodes: int
    method: str


Measure = Callable[[Table], Estimate]


@dataclass(frozen=True)
class Row:
    game: str
    figure: str
    target: Band
    measure: Measure


def at_least(figure: float) -> Band:
    return figure, None


def at_most(figure: float) -> Band:
    return None, figure


def _percent(value: float, interval: Any, episodes: int, method: str) -> Estimate:
    return Estimate(100 * value, (100 * interval[0], 100 * interval[1]), episodes, method)


def gap(agent: Any, other: str, episodes: int, other_settings: Mapping[str, Any] = {}, **settings: Any) -> Measure:
    """How many points more of the same set-ups `agent` wins than `other`, which may have `rules` of its own."""

    def measure(table: Table) -> Estimate:
        first, second = (
            table.play(agent, episodes, **settings),
            table.play(other, episodes, **settings | other_settings),
        )
        gains = (first["outcome"] > 0).astype(int) - (second["outcome"] > 0)
        interval = difference_interval(np.bincount(2 * gains + 2, minlength=5))
        return _percent(gains.mean(), np.divide(interval, 2), len(gains), f"`{agent}` less `{other}`")

    return measure


def worth(agent: str, mechanic: str, episodes: int, **settings: Any) -> Measure:
    """The paired loss in win rate when the agent is denied a mechanic."""
    return gap(agent, f"{agent}{',' if '=' in agent else ':'}without={mechanic}", episodes, **settings)


def share(
    agent: str,
    episodes: int,
    counted: Callable[[Columns], NDArray[np.bool_]],
    among: Callable[[Columns], NDArray[np.bool_]] | None = None,
    **settings: Any,
) -> Measure:
    """The share of episodes, or of those `among` them, that are `counted`."""

    def measure(table: Table) -> Estimate:
        rows = table.play(agent, episodes, **settings)
        kept = counted(rows) if among is None else counted(rows)[among(rows)]
        return _percent(kept.mean(), rate_interval(kept.sum(), len(kept)), len(kept), f"`{agent}`")

    return measure


def win_rate(agent: str, episodes: int, **settings: Any) -> Measure:
    return share(agent, episodes, lambda rows: rows["outcome"] > 0, **settings)


def ratio(
    agent: str,
    episodes: int,
    part: Callable[[Columns], NDArray[Any]],
    whole: Callable[[Columns], NDArray[Any]],
    **settings: Any,
) -> Measure:
    """One count as a share of another, such as contested lore of all lore. The interval is by the delta method."""

    def measure(table: Table) -> Estimate:
        rows = table.play(agent, episodes, **settings)
        parts, wholes = part(rows), whole(rows)
        value = parts.sum() / wholes.sum()
        return _percent(
            value, mean_interval(value + (parts - value * wholes) / wholes.mean()), len(parts), f"`{agent}`"
        )

    return measure


class _StockPolicy:
    def __init__(self, game: str, steps: int) -> None:
        from sb3_contrib import MaskablePPO

        envs = meeplegym.make_sb3(game, num_envs=16, opponent="self", seed=0, **STARTER)
        self.model = MaskablePPO("MlpPolicy", envs, n_steps=128, batch_size=256, seed=0).learn(steps)

    def act_arrays(self, obs: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[np.int64]:
        return self.model.predict(obs, action_masks=masks, deterministic=True)[0]


def stock_learner(game: str, steps: int) -> Row:
    """What a newcomer's first learner makes of `starter`, with the plain outcome reward and a flat network."""

    def measure(table: Table) -> Estimate:
        policy = _StockPolicy(game, round(steps * table.scale))
        found = gap(policy, "random", 1000, rules=STARTER)(replace(table, workers=1))
        return replace(found, method=f"`MaskablePPO` after {policy.model.num_timesteps:,} steps, less `random`")

    # Random play wins at most 21% of any starter, so this gain also doubles it.
    return Row(game, "`starter`: a stock learner gains", at_least(21), measure)
