"""The intervals and tests keep their stated levels. `pytest -s` prints the rates that docs/lab.md quotes."""

import math
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import binomtest, trim_mean

import meeplegym
from meeplegym.evaluation.statistics import intervals, ratings, sequential
from meeplegym.evaluation.statistics.groups import GROUPS, Sums, grouped, interquartile_mean
from meeplegym.evaluation.statistics.totals import Differences, Totals

REPEATS = 2000


def covers(interval, truth):
    return interval[0] <= truth <= interval[1]


def check_coverage(name, hits):
    print(f"{name}: {np.mean(hits):.1%} of {len(hits)}")
    assert len(hits) >= 1000
    assert 0.93 <= np.mean(hits) <= 0.97


def repeats(results, match, size):
    """One long run, cut into runs of `size` episodes."""
    table = results.table().select(["match", "episode_index", "outcome", "return", "ending", "decisions"])
    columns = {name: table[name].to_numpy()[table["match"].to_numpy() == match] for name in table.column_names}
    columns["illegal_actions"] = columns["opponent_illegal_actions"] = np.zeros(len(columns["match"]))
    for start in range(0, len(columns["match"]), size):
        yield {name: values[start : start + size] for name, values in columns.items()}


def test_intervals_cover_the_solvers_values():
    # At these goals the best play is to roll until the goal is reached, and the heuristic does just that.
    goals, size = [2, 6], 200
    solved = [meeplegym.solve("Pig", rules={"goal": goal}) for goal in goals]
    assert solved[0].win_probability == pytest.approx(6 / 7)  # p = 5/6 + p/36
    results = meeplegym.sweep("Pig", {"goal": goals}, seat=0, episodes=REPEATS * size, workers=1)
    hits = {"win rate": [], "mean return": [], "paired win rate": [], "paired return": []}
    for baseline, cell in zip(repeats(results, 0, size), repeats(results, 1, size), strict=True):
        totals, differences = Totals(), Differences()
        totals.add(cell)
        differences.add(cell, baseline)
        alone, paired = totals.summary(), differences.summary()
        hits["win rate"].append(covers(alone.win_rate_ci, solved[1].win_probability))
        hits["mean return"].append(covers(alone.mean_return_ci, solved[1].value))
        hits["paired win rate"].append(
            covers(paired.win_rate_ci, solved[1].win_probability - solved[0].win_probability)
        )
        hits["paired return"].append(covers(paired.mean_return_ci, solved[1].value - solved[0].value))
    for name, flags in hits.items():
        check_coverage(name, flags)


def first_verdict(differences, alpha):
    counts = np.cumsum(differences[:, None] == intervals.DIFFERENCES, axis=0)
    for look in sequential.looks(len(differences)):
        for sign, seen in ((1, counts[look - 1]), (-1, counts[look - 1, ::-1])):
            if sequential.log_stake(seen, 0.0) > math.log(2 / alpha):
                return sign, look
    return 0, len(differences)


def test_between_equal_agents_the_sequential_test_keeps_its_error_rate():
    # One agent on two seeds: equally strong, and never the same games.
    size, games = 1000, []
    for seed in (0, 1):
        played = meeplegym.evaluate("Pig", "random", "random", 1000 * size, seed, rules={"goal": 6}, workers=1)
        games.append(played.table()["outcome"].to_numpy())
    differences = (games[0] - games[1]).reshape(-1, size)
    wrong = np.mean([first_verdict(one, 0.05)[0] != 0 for one in differences])
    looks = np.array([*sequential.looks(size)])
    scores = differences.cumsum(1)[:, looks - 1] / differences.std() / np.sqrt(looks)
    naive = np.mean((abs(scores) > 1.96).any(1))
    print(f"wrong verdicts: {wrong:.1%}; peeking at an ordinary interval: {naive:.1%}")
    assert wrong <= 0.05 < naive


def test_the_sequential_test_finds_a_real_difference_early():
    rng = np.random.default_rng(0)
    runs = [first_verdict(rng.choice([-2, 0, 2], 5000, p=[0.2, 0.5, 0.3]), 0.05) for _ in range(50)]
    assert {sign for sign, _ in runs} == {1}
    assert np.median([look for _, look in runs]) < 1000


@pytest.mark.parametrize("counts", [[0, 0, 0, 0, 1], [0, 0, 500, 0, 0], [30, 5, 100, 8, 60], [400, 0, 0, 0, 0]])
def test_the_anytime_interval_ends_where_the_stake_reaches_its_goal(counts):
    counts = np.array(counts)
    low, high = sequential.anytime_interval(counts, 0.05)
    assert -2 <= low <= counts @ intervals.DIFFERENCES / counts.sum() <= high <= 2
    assert low == -2 or sequential.log_stake(counts, low) == pytest.approx(math.log(40))
    assert sequential.anytime_interval(counts[::-1], 0.05) == pytest.approx((-high, -low))


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (3, 10), (10, 10), (517, 1000)])
def test_wilsons_interval_agrees_with_scipy(wins, games):
    expected = binomtest(wins, games).proportion_ci(method="wilson")
    assert intervals.rate_interval(wins, games) == pytest.approx(tuple(expected))


def test_three_wins_to_one_is_191_elo():
    elo, _ = ratings.fit(2, [ratings.Table((0, 1), np.array([[300_000.0, 100_000.0]]))])
    assert elo == pytest.approx(np.array([1, -1]) * 200 * math.log10(3), abs=0.01)


def test_an_unbeaten_agent_has_a_finite_rating_and_a_wide_interval():
    elo, covariance = ratings.fit(2, [ratings.Table((0, 1), np.tile([1.0, 0.0], (100, 1)))])
    assert elo[0] - elo[1] == pytest.approx(400 * math.log10(100.5 / 0.5), abs=0.1)
    assert math.sqrt(covariance[0, 0]) > 100


def shared_luck_tables(rng, strengths, seats, set_ups):
    """Luce's model, in which all the line-ups of a set-up draw the same luck for each agent."""
    form = strengths + rng.gumbel(size=(set_ups, len(strengths)))
    seatings = permutations(range(len(strengths)), seats)
    return [ratings.Table(seated, np.eye(seats)[form[:, seated].argmax(1)]) for seated in seatings]


@pytest.mark.parametrize("seats", [2, 3])
def test_rating_intervals_cover_the_true_ratings_on_shared_set_ups(seats):
    rng, strengths, hits = np.random.default_rng(seats), np.array([0.6, 0.0, -0.6]), []
    for _ in range(1000):
        elo, covariance = ratings.fit(3, shared_luck_tables(rng, strengths, seats, 200))
        hits.append(covers(intervals.student_interval(elo[0], covariance[0, 0], 200), 0.6 * ratings.ELO))
    check_coverage(f"ratings, {seats} seats", hits)


def test_a_win_rate_allows_for_games_that_share_a_set_up():
    rng, episodes, hits = np.random.default_rng(0), np.arange(200), []
    for _ in range(REPEATS):
        luck, sums = rng.choice([0.2, 0.9], 200), Sums()
        for _ in range(6):
            sums.add(episodes, 1.0, {"win": rng.random(200) < luck})
        hits.append(covers(sums.rate_interval("win"), 0.55))
    check_coverage("tournament win rate", hits)
    assert grouped(np.array([1, GROUPS + 1]), np.array([2, 3]))[1] == 5


def test_the_interquartile_mean_ignores_outliers_and_sees_the_spread_of_runs():
    def run(score):
        sums = Sums()
        sums.add(np.arange(50), 1.0, {"score": np.full(50, score)})
        return sums

    scores = [[0.0, 0.4, 0.5, 0.6], [0.3, 0.5, 0.7, 1.0]]
    mean, (low, high) = interquartile_mean([[*map(run, game)] for game in scores], "score")
    assert mean == pytest.approx((0.4 + 0.5 + 0.5 + 0.6) / 4) == pytest.approx(trim_mean(np.ravel(scores), 0.25))
    assert 0.1 < low < 0.45 and 0.55 < high < 0.9
    assert interquartile_mean([[run(0.2)] * 3, [run(0.8)] * 3], "score")[1] == pytest.approx((0.5, 0.5))
