"""Each scenario is worth learning: its estimates lie within their bands. benchmarks/mechanics measures search."""

import pytest

import meeplegym
from tests.envs.games.homm3.adventure.adventures import BREAKOUT, ISLAND, SWAMPLAND


def play(name, agent, episodes, opponent="self", **rules):
    return meeplegym.evaluate(name, agent, opponent, episodes, split="validation", workers=1, rules=rules)


@pytest.mark.parametrize("name", [ISLAND, BREAKOUT])
def test_the_heuristic_wins_a_fair_share_and_fewer_at_the_challenge(name):
    standard, challenge = (play(name, "heuristic", 150, preset=preset) for preset in ("standard", "challenge"))
    assert 0.2 <= standard.win_rate <= 0.8 and standard.truncated == 0
    assert challenge.win_rate > 0 and challenge.win_rate_ci[1] < standard.win_rate_ci[0]


@pytest.mark.parametrize("name", [ISLAND, BREAKOUT])
def test_random_sometimes_wins_the_starter(name):
    assert 0.01 <= play(name, "random", 200, preset="starter").win_rate <= 0.4


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_breakouts_starter_can_be_won_by_any_number_of_allies(players):
    assert play(BREAKOUT, "heuristic", 20, preset="starter", players=players).win_rate > 0.8


def test_mines_decide_a_third_of_the_swamplands_wins_and_the_seats_are_fair():
    rows = play(SWAMPLAND, "heuristic", 300, "heuristic").rows
    wins, decided = [row for row in rows if row["outcome"] > 0], [row for row in rows if row["outcome"]]
    assert sum(row["stats.wins_by_mines"] for row in wins) >= len(wins) / 3
    first_seats = sum((row["outcome"] > 0) == (row["seat"] == 0) for row in decided)
    assert 0.35 <= first_seats / len(decided) <= 0.65 and len(decided) > 0.7 * len(rows)


def test_a_rush_that_ignores_mines_loses_to_the_heuristic():
    assert play(SWAMPLAND, "heuristic:goal=0,conquest=999", 300, "heuristic").mean_return < 0
