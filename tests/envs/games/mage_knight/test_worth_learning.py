"""Each estimate must lie in its band. benchmarks/mechanics measures the same with search, on more games."""

from functools import cache

import numpy as np
import pytest

import meeplegym
from meeplegym.evaluation.matches.match import make_match


@cache
def result(agent, episodes):
    return meeplegym.evaluate("HeroCaptains", agent, "heuristic", episodes, split="validation", workers=1)


def test_moving_first_wins_at_most_1_3_times_the_fair_share_and_most_games_have_chests_and_levels():
    game, episodes = meeplegym.load_game("HeroCaptains"), 400
    match = make_match(game, "heuristic", "heuristic", split="validation")
    batch = match.batch(episodes, 1)
    match.play(batch, np.arange(episodes))
    ends = [game.loaded.record(np.array(batch.state(index))) for index in range(episodes)]
    assert 0.35 <= np.mean([end.winners[end.first_seat] for end in ends]) <= 0.65
    assert np.mean([end.chests[0].lid > 0 for end in ends]) > 0.8
    assert np.mean([any(warrior.level > 1 for warrior in end.warriors) for end in ends]) > 0.8


@pytest.mark.parametrize("agent", ["random", "greedy"])
def test_no_simple_agent_comes_near_the_heuristic(agent):
    assert result(agent, 100).win_rate < 0.25


def test_search_beats_the_heuristic():
    assert result("mcts:sims=16,depth=30", 24).win_rate > 0.5


@pytest.mark.parametrize("mechanic", ["chests", "levels"])
def test_a_mechanic_is_worth_five_points_to_the_heuristic(mechanic):
    assert result("heuristic", 600).win_rate - result(f"heuristic:without={mechanic}", 600).win_rate >= 0.05


@pytest.mark.parametrize(("habit", "noise"), [("chests", 0), ("levels", 0), ("captures", 0.02)])
def test_no_switch_beats_the_heuristic(habit, noise):
    """Captures are about even, so that switch is allowed the noise of this many paired games."""
    assert result(f"heuristic:{habit}=false", 600).win_rate <= result("heuristic", 600).win_rate + noise
