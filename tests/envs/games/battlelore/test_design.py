"""The default battle is a game worth learning. benchmarks/mechanics measures it closely, and with search."""

import pytest

import meeplegym


def played(agent, opponent, episodes, **settings):
    return meeplegym.evaluate("LoreBattle", agent, opponent, episodes, split="validation", **settings)


@pytest.mark.parametrize("scenario", ["three_fronts", "the_redoubt"])
def test_the_seats_are_fair_and_battles_end_by_banners(scenario):
    result = played("heuristic", "heuristic", 400, seat=0, rules={"scenario": scenario})
    assert 0.43 < result.win_rate < 0.57
    assert sum(row["stats.turns"] >= 40 for row in result.rows) < 0.05 * 400


@pytest.mark.parametrize("other", ["random", "greedy"])
def test_no_simple_agent_comes_near_the_heuristic(other):
    assert played("heuristic", other, 30).win_rate > 0.8


@pytest.mark.parametrize("habit", ["contest=0", "without=saving", "without=buying", "without=declaring"])
def test_the_heuristic_beats_a_fixed_habit_by_five_points(habit):
    assert played("heuristic", f"heuristic:{habit}", 600).win_rate >= 0.55


def test_and_a_copy_that_never_plays_a_card():
    result = played("heuristic:without=tactics", "heuristic", 100)
    assert (result.win_rate < 0.4, result.summary["stats"]["cards_played"]["mean"]) == (True, 0)


def test_an_agent_without_reactions_plays_cards_only_in_its_own_turn():
    stats = played("heuristic:without=reactions", "heuristic", 20).summary["stats"]
    assert stats["cards_played"]["mean"] > stats["reactions_played"]["mean"] == 0
