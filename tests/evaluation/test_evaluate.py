import numpy as np
import pytest
from pytest import approx
from scipy.stats import multinomial

import meeplegym
from meeplegym.evaluation.replays.files import play_back, read_replay
from meeplegym.evaluation.statistics.intervals import mean_interval, outcome_interval, rate_interval
from tests.support import ROOT


def test_wilsons_interval():
    z = 1.959964
    centre, half = (8 + z**2 / 2) / (10 + z**2), z * (8 * 2 / 10 + z**2 / 4) ** 0.5 / (10 + z**2)
    assert rate_interval(8, 10) == approx((centre - half, centre + half))


def test_students_interval():
    assert mean_interval([1, 2, 3]) == approx((2 - 4.302653 / 3**0.5, 2 + 4.302653 / 3**0.5))
    assert mean_interval([1]) is None


@pytest.mark.parametrize("wins", [0, 1, 13, 20])
def test_without_draws_the_returns_interval_is_the_win_rates(wins):
    assert outcome_interval(wins, 20 - wins, 20) == approx([2 * end - 1 for end in rate_interval(wins, 20)])


@pytest.mark.parametrize("games", [1, 7.5, 20_000_000, 10**8])
def test_no_run_of_wins_or_losses_shrinks_the_interval_to_a_point(games):
    width = 2 * 1.959964**2 / (games + 1.959964**2)  # Wilson's, doubled for outcomes from -1 to 1
    assert 1 - outcome_interval(games, 0, games)[0] == approx(width, rel=1e-4)
    assert 1 + outcome_interval(0, games, games)[1] == approx(width, rel=1e-4)


@pytest.mark.parametrize("odds", [(0.4, 0.3, 0.3), (0.9, 0.05, 0.05), (0.1, 0.8, 0.1)])
def test_with_draws_it_covers_the_true_mean(odds):
    trials, covered = 60, 0.0
    for wins in range(trials + 1):
        for losses in range(trials + 1 - wins):
            low, high = outcome_interval(wins, losses, trials)
            if low <= odds[0] - odds[2] <= high:
                covered += multinomial.pmf([wins, trials - wins - losses, losses], trials, odds)
    assert 0.93 < covered < 0.975


def test_agents_on_one_seed_meet_the_same_set_ups_with_seats_rotated():
    def openings(style):
        seen = []

        class Watching:
            def reset(self):
                self.fresh = True

            def act(self, view):
                if self.fresh:
                    seen.append((view.seat, [unit.card for unit in view.data.allies + view.data.enemies]))
                self.fresh = False
                return view.legal[style]

        meeplegym.evaluate("NavalCombat", Watching(), episodes=6, seed=5)
        return seen

    assert openings(0) == openings(-1)
    assert [seat for seat, _ in openings(0)] == [0, 1] * 3


def test_the_guards_and_tokens_do_not_depend_on_the_agent():
    def dealt(style):
        seen = []

        def watching(view):
            seen.extend(event.text for event in view.events if event.kind in ("deploy", "stack") and "D" in event.unit)
            return view.legal[style] if view.data.decision == "deploy" else view.legal[-1]

        meeplegym.evaluate("CreatureBank", watching, episodes=5, rules={"bank": "crypt", "army": "few:pegasi"})
        return seen

    assert dealt(0) == dealt(3) and len(dealt(0)) == 5 * 6


def test_an_episode_does_not_depend_on_how_many_are_played():
    assert (
        meeplegym.evaluate("Pig", "random", episodes=700).rows[:9]
        == meeplegym.evaluate("Pig", "random", episodes=9).rows
    )


def test_an_agent_may_answer_in_batches_with_ids_names_or_actions():
    class Batched:
        def act_batch(self, views):
            return np.array([view.legal[0].id for view in views])

    class Arrays:
        def act_arrays(self, obs, masks):
            return masks.argmax(1)

    agents = (Batched(), Arrays(), lambda view: view.legal[0], lambda view: view.legal[0].name.upper())
    results = [meeplegym.evaluate("ConnectFour", agent, "random", 40).table().drop_columns("agent") for agent in agents]
    assert all(one.equals(results[0]) for one in results)


def test_illegal_actions_are_counted_for_either_side():
    ours = meeplegym.evaluate("ConnectFour", lambda view: "resign", "random", 10)
    assert (ours.illegal_actions, ours.loss_rate, ours.rows[0].ending) == (10, 1, "forfeit")
    theirs = meeplegym.evaluate("ConnectFour", "random", lambda view: "resign", 10)
    assert (theirs.illegal_actions, theirs.opponent_illegal_actions, theirs.win_rate) == (0, 10, 1)
    with pytest.raises(ValueError, match="illegal action 'resign'"):
        meeplegym.evaluate("ConnectFour", lambda view: "resign", illegal="raise")
    with pytest.raises(ValueError, match=r"view\.legal"):
        meeplegym.evaluate("ConnectFour", lambda view: None)


def test_capped_games_are_counted_apart():
    result = meeplegym.evaluate("ConnectFour", "random", "random", 20, max_steps=3)
    assert (result.truncated, result.win_rate, result.draw_rate, result.loss_rate) == (20, 0, 0, 0)


def test_the_example_agent_beats_random():
    example = meeplegym.evaluate("CreatureBank", f"{ROOT / 'examples' / 'own_agent.py'}:focus_fire", episodes=150)
    assert example.illegal_actions == 0
    assert example.win_rate_ci[0] > meeplegym.evaluate("CreatureBank", "random", episodes=150).win_rate_ci[1]


def test_greedy_averages_over_the_dice():
    game = meeplegym.load_game("Pig")
    state = game.step(game.step(game.initial(), "roll", script=[5]), "roll", script=[5])
    ranking = meeplegym.make_agent("greedy", game).analyse(game.view(state))
    assert [(action.name, value) for action, value in ranking] == [
        ("roll", approx((5 * 12 + 20) / 600)),
        ("hold", approx(0.12)),
    ]


def test_hold_at_20_wins_its_known_share_from_the_first_seat():
    low, high = meeplegym.evaluate("Pig", "heuristic", "heuristic", 100_000, seat=0).win_rate_ci
    assert low < 0.5347 < high


def test_an_agent_given_an_observation_asks_for_a_view():
    game = meeplegym.load_game("Pig")
    with pytest.raises(ValueError, match=r"takes a view.*ndarray"):
        meeplegym.make_agent("heuristic", game).act(game.observe(game.initial(0), 0))


def test_each_episode_is_the_one_that_its_drawn_rules_give(cli, tmp_path):
    flags = ["--draw", "goal=5,40", "--episodes", 30, "--out", tmp_path / "out", "--record", tmp_path / "games"]
    assert "Each episode draws from goal=" in cli("eval", "Pig", "--agent", "greedy", *flags).out
    results = meeplegym.load_results(tmp_path / "out")
    fixed = {goal: meeplegym.evaluate("Pig", "greedy", episodes=30, rules={"goal": goal}).rows for goal in (5, 40)}
    assert {row["vary.goal"] for row in results.rows} == {5, 40}
    for row in results.rows:
        same = fixed[row["vary.goal"]][row.episode_index]
        assert (row.outcome, row.decisions) == (same.outcome, same.decisions)
        assert play_back(read_replay(tmp_path / "games" / row.replay)).model.rules.goal == row["vary.goal"]
    assert results.rerun(0, 7).decisions == results.rows[7].decisions
