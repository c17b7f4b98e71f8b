"""The HoMM3 scenarios: how the Swampland is won, and how hard the presets are."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from rows import CHALLENGE, STARTER, Columns, Row, at_least, gap, share, stock_learner, win_rate, worth

SEARCH, SEARCHED, PLAYED = "mcts:sims=16", 60, 1000
SWAMPLAND = "TentacleSwampland"


def won(rows: Columns) -> NDArray[np.bool_]:
    return rows["outcome"] > 0


def by_mines(rows: Columns) -> NDArray[np.bool_]:
    return rows["stats.wins_by_mines"] > 0


def decided(rows: Columns) -> NDArray[np.bool_]:
    return rows["outcome"] != 0


def won_by_seat_0(rows: Columns) -> NDArray[np.bool_]:
    return won(rows) == (rows["seat"] == 0)


def difficulty(game: str) -> Iterator[Row]:
    yield Row(game, "The heuristic wins", (20, 80), win_rate("heuristic", PLAYED))
    yield Row(game, "`starter`: random wins", (1, 40), win_rate("random", PLAYED, rules=STARTER))
    yield stock_learner(game, 100_000)
    yield Row(game, "`challenge`: the heuristic wins", (None, None), win_rate("heuristic", PLAYED, rules=CHALLENGE))
    yield Row(game, "`challenge`: search wins", (1, 50), win_rate(SEARCH, SEARCHED, rules=CHALLENGE))
    yield Row(
        game, "`challenge`: more search gains", at_least(1), gap(SEARCH, "mcts:sims=4", SEARCHED, rules=CHALLENGE)
    )


ROWS = [
    *difficulty("IslandOfFire"),
    *difficulty("BarbarianBreakout"),
    Row(SWAMPLAND, "The heuristic's wins that mines decide", at_least(33.4), share("heuristic", PLAYED, by_mines, won)),
    Row(SWAMPLAND, "Search's wins that mines decide", at_least(33.4), share(SEARCH, SEARCHED, by_mines, won)),
    Row(SWAMPLAND, "Search beats the heuristic", (None, None), win_rate(SEARCH, SEARCHED)),
    Row(SWAMPLAND, "Defending a home is worth", (None, None), worth("heuristic", "town_defence", PLAYED)),
    Row(SWAMPLAND, "Drawn games", (None, None), share("heuristic", PLAYED, lambda rows: ~decided(rows))),
    Row(SWAMPLAND, "Seat 0's share of the wins", (35, 65), share("heuristic", PLAYED, won_by_seat_0, decided)),
]
