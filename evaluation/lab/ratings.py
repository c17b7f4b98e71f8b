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


def _imaginary_draws(agents: int) -> list[Table]:
    """One drawn game for each agent, spread over its rivals, keeps an unbeaten agent's rating finite."""
    share = np.full((1, 2), 0.5 / (agents - 1))
    return [Table((first, second), share) for first in range(agents) for second in range(first)]


def _odds(strengths: Floats, table: Table) -> Floats:
    weights = np.exp(strengths[list(table.agents)] - strengths[list(table.agents)].max())
    shares: Floats = weights / weights.sum()
    return shares


def _surprise(strengths: Floats, tables: Sequence[Table]) -> Floats:
    """Each agent's wins less those expected, by group: the gradient of the log-likelihood."""
    surprise = np.zeros((len(tables[0].wins), len(strengths)))
    for table in tables:
        excess = table.wins - table.wins.sum(1, keepdims=True) * _odds(strengths, table)
        for seat, agent in enumerate(table.agents):
            surprise[:, agent] += excess[:, seat]
    return surprise


def _information(strengths: Floats, tables: Sequence[Table]) -> Floats:
    information = np.zeros((len(strengths), len(strengths)))
    for table in tables:
        odds = _odds(strengths, table)
        np.add.at(
            information, np.ix_(table.agents, table.agents), table.wins.sum() * (np.diag(odds) - np.outer(odds, odds))
        )
    return information


def fit(agents: int, tables: Sequence[Table]) -> tuple[Floats, Floats]:
    """The ratings on the Elo scale, with a mean of 0, and their covariance.

    Games on one set-up are not independent, so the covariance is the sandwich estimate over groups of set-ups.
    """
    from scipy.optimize import minimize

    prior = _imaginary_draws(agents)
    pooled = [Table(table.agents, table.wins.sum(0, keepdims=True)) for table in tables] + prior
    games = sum(table.wins.sum() for table in pooled)
    centring = np.full((agents, agents), 1 / agents)  # only differences are determined

    def loss(strengths: Floats) -> float:
        fitted = sum(float(table.wins[0] @ np.log(_odds(strengths, table))) for table in pooled)
        return float(-fitted / games + strengths @ centring @ strengths / 2)

    strengths = minimize(
        loss,
        np.zeros(agents),
        jac=lambda at: centring @ at - _surprise(at, pooled)[0] / games,
        hess=lambda at: centring + _information(at, pooled) / games,
        method="trust-exact",
        tol=1e-4 / games,
    ).x
    bread = np.linalg.inv(_information(strengths, pooled) + centring) - centring
    surprise = _surprise(strengths, tables)
    meat = surprise.T @ surprise
    for table in prior:  # each imaginary half-win varies as a count does, or an unbeaten agent would look certain
        for seat, count in enumerate(table.wins[0]):
            (upset,) = _surprise(strengths, [Table(table.agents, np.eye(2)[[seat]])])
            meat += count * np.outer(upset, upset)
    return ELO * (strengths - strengths.mean()), ELO**2 * bread @ meat @ bread
