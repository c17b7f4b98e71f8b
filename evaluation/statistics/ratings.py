"""Bradley-Terry ratings, and Luce's extension of them to three or four seats.

A seat wins with a probability in proportion to its agent's strength, and seats that tie at the top share the win.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

ELO = 400 / math.log(10)  # points for each unit of log-strength
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Table:
    """One line-up's games."""

    agents: Sequence[int]  # by seat
    wins: Floats  # by group of set-ups, and by seat


class _Games:
    """Line-ups with the same number of seats, as arrays."""

    def __init__(self, agents: int, tables: Sequence[Table]) -> None:
        self.seated = np.eye(agents)[np.array([table.agents for table in tables])]  # by line-up, seat and agent
        self.wins = np.array([table.wins.sum(0) for table in tables])
        self.counts = self.wins.sum(1)

    def log_odds(self, strengths: Floats) -> Floats:
        by_seat = self.seated @ strengths
        logs: Floats = by_seat - np.logaddexp.reduce(by_seat, axis=1, keepdims=True)
        return logs

    def upsets(self, strengths: Floats) -> Floats:
        """By line-up, winning seat and agent: the agent's wins in that game, less those expected."""
        upsets: Floats = self.seated - np.exp(self.log_odds(strengths))[:, None] @ self.seated
        return upsets

    def spread(self, strengths: Floats, wins: Floats) -> Floats:
        upsets = self.upsets(strengths).reshape(wins.size, -1)
        spread: Floats = upsets.T @ (wins.reshape(-1, 1) * upsets)
        return spread

    def information(self, strengths: Floats) -> Floats:
        return self.spread(strengths, self.counts[:, None] * np.exp(self.log_odds(strengths)))


def _imaginary_draws(agents: int) -> _Games:
    """One drawn game for each agent, spread over its rivals, keeps an unbeaten agent's rating finite."""
    share = np.full((1, 2), 0.5 / (agents - 1))
    return _Games(agents, [Table((first, second), share) for first in range(agents) for second in range(first)])


def fit(agents: int, tables: Sequence[Table]) -> tuple[Floats, Floats]:
    """The ratings on the Elo scale, with a mean of 0, and their covariance.

    Games on one set-up are not independent, so the covariance is the sandwich estimate over groups of set-ups.
    """
    from scipy.optimize import minimize

    both = played, prior = _Games(agents, tables), _imaginary_draws(agents)
    count = played.counts.sum() + prior.counts.sum()
    centring = np.full((agents, agents), 1 / agents)  # only differences are determined

    def loss(at: Floats) -> float:
        return float(at @ centring @ at / 2 - sum((games.wins * games.log_odds(at)).sum() for games in both) / count)

    def gradient(at: Floats) -> Floats:
        slope: Floats = centring @ at - sum(np.tensordot(games.wins, games.upsets(at)) for games in both) / count
        return slope

    def curvature(at: Floats) -> Floats:
        curve: Floats = centring + (played.information(at) + prior.information(at)) / count
        return curve

    strengths = minimize(loss, np.zeros(agents), jac=gradient, hess=curvature, method="trust-exact", tol=1e-4 / count).x
    bread = (np.linalg.inv(curvature(strengths)) - centring) / count
    by_group = np.zeros((len(tables[0].wins), agents))
    for table, upsets in zip(tables, played.upsets(strengths), strict=True):
        by_group += table.wins @ upsets
    # Each imaginary half-win varies as a count does, or an unbeaten agent's rating would look certain.
    meat = by_group.T @ by_group + prior.spread(strengths, prior.wins)
    return ELO * (strengths - strengths.mean()), ELO**2 * bread @ meat @ bread
