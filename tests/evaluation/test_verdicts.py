"""No verdict or gate rests on failed episodes, capped ones, or too few."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import multinomial

import meeplegym
from meeplegym.evaluation.statistics.intervals import could_be_luck, difference_interval


def quitter(view):
    if view.data.other_score >= 60 and view.data.other_score > view.data.own_score:
        raise TimeoutError
    return "hold" if view.data.turn_total >= 12 else "roll"


@pytest.mark.filterwarnings("ignore:an agent failed in")
def test_an_agent_that_fails_when_behind_is_not_better_and_tops_no_tournament():
    result = meeplegym.compare("Pig", quitter, episodes=200, threads=1, require="not_worse")
    assert result.agent.win_rate < 0.5 and result.agent.errors == result.unsettled > 50
    assert (result.verdict, result.passed) == ("undecided", False)
    cup = meeplegym.tournament("Pig", {"quitter": quitter, "plain": "heuristic"}, episodes=100, threads=1)
    assert [one.name for one in cup.games[0].agents] == ["plain", "quitter"]


@pytest.mark.parametrize("sequential", [False, True])
@pytest.mark.parametrize("gate", ["as_good", "not_worse"])
def test_capped_games_pass_no_gate(gate, sequential):
    result = meeplegym.compare("Pig", "random", max_steps=15, margin=0.05, require=gate, sequential=sequential)
    assert result.agent.truncated > 900 and (result.verdict, result.passed) == ("undecided", False)


def test_capped_games_are_no_draws_in_ratings_or_the_win_matrix():
    game = meeplegym.tournament("ConnectFour", ["random", "heuristic"], episodes=200, max_steps=3).games[0]
    cell = game.win_matrix.random.heuristic
    assert (cell.win_rate, cell.draw_rate, cell.capped_rate) == (0, 0, 1)
    assert all(one.elo_ci[0] < -400 and one.elo_ci[1] > 400 for one in game.agents)  # either may have won them all


def test_too_few_episodes_pass_no_gate(cli):
    done = cli("compare", "Pig", "--agent", "random", "--episodes", 5, "--require", "not-worse")
    assert done.status == 1 and "too few episodes" in done.err


def test_one_forfeit_fails_a_gate():
    def careless(view):
        return "resign" if view.rng.random() < 0.002 else "hold" if view.data.turn_total >= 20 else "roll"

    result = meeplegym.compare("Pig", careless, "random", episodes=100, threads=1, require="better")
    assert result.agent.illegal_actions and (result.verdict, result.passed) == ("better", False)


@pytest.mark.parametrize("pairs", [4, 8, 12, 20])
@pytest.mark.parametrize("odds", [(0.25, 0, 0.5, 0, 0.25), (0.5, 0, 0, 0, 0.5), (0.1, 0.25, 0.3, 0.25, 0.1)])
def test_equal_agents_get_a_wrong_verdict_at_most_alpha_of_the_time(pairs, odds):
    every = product(*(range(pairs + 1) if share else [0] for share in odds[:2] + odds[3:]))
    counts = np.array([(a, b, pairs - a - b - c - d, c, d) for a, b, c, d in every if a + b + c + d <= pairs])
    chances = multinomial.pmf(counts, pairs, odds)
    counts, chances = counts[chances > 1e-6], chances[chances > 1e-6]
    wrong = [np.prod(difference_interval(one)) > 0 and not could_be_luck(one, 0.05) for one in counts]
    assert chances @ wrong <= 0.05


def test_the_exact_test_is_the_sign_test_when_differences_are_alike():
    assert not could_be_luck([0, 0, 3, 0, 6], 0.032) and could_be_luck([0, 0, 3, 0, 6], 0.031)  # 2 / 2^6
    assert not could_be_luck([0, 8, 0, 1, 0], 0.04) and could_be_luck([0, 8, 0, 1, 0], 0.039)  # 2 * 10 / 2^9


@pytest.mark.parametrize("opponent", ["self", "heuristic", "greedy"])
def test_a_comparison_names_the_opponent_that_both_sides_had(cli, opponent):
    flags = "--agent", "heuristic", "--baseline", "random", "--opponent", opponent, "--episodes", 5, "--threads", 1
    assert f"Comparison on Pig against {opponent}" in cli("compare", "Pig", *flags).out
