"""Both fights are worth learning. Each test fails on its estimate; benchmarks/mechanics has the intervals."""

import numpy as np
import pytest

import meeplegym


def played(game, agent, episodes, **settings):
    return meeplegym.evaluate(game, agent, episodes=episodes, split="validation", workers=1, **settings)


@pytest.mark.parametrize(("game", "episodes"), [("CreatureBank", 60), ("NavalCombat", 40)])
def test_search_beats_the_heuristic_which_beats_random_in_fights_that_end(game, episodes):
    random, heuristic = played(game, "random", 1000), played(game, "heuristic", 1000)
    assert random.win_rate_ci[1] < heuristic.win_rate_ci[0]
    assert max(random.truncated, heuristic.truncated) < 0.05 * 1000
    assert played(game, "mcts:sims=50", episodes).win_rate > played(game, "heuristic", episodes).win_rate


class Basher:
    """Attacks whenever it can, and else moves at random."""

    def __init__(self):
        self.rng = np.random.default_rng(0)

    def act_arrays(self, obs, masks):
        wishes = self.rng.random(masks.shape)
        wishes[:, 40:45] += 2
        wishes[:, 75:77] -= 1
        return np.where(masks, wishes, -np.inf).argmax(1)


@pytest.mark.parametrize("game", ["CreatureBank", "NavalCombat"])
def test_a_trivial_script_is_far_behind_the_heuristic(game):
    assert played(game, Basher(), 500).win_rate < played(game, "heuristic", 500).win_rate - 0.15


def test_the_bank_presets_run_from_a_signal_for_random_play_to_a_challenge_for_search():
    assert 0.01 < played("CreatureBank", "random", 1000, rules={"preset": "starter"}).win_rate < 0.4
    assert 0.2 < played("CreatureBank", "heuristic", 1000).win_rate < 0.8
    assert 0 < played("CreatureBank", "mcts:sims=100", 30, rules={"preset": "challenge"}).win_rate <= 0.5


def test_naval_combat_is_fair_and_seldom_stalls():
    result = played("NavalCombat", "heuristic", 1000, seat=0)
    assert 0.35 < result.win_rate < 0.65
    assert sum(row["stats.stalls"] for row in result.rows) < 0.02 * 1000
