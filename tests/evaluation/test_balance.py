import json
import shlex
import tomllib
from pathlib import Path

import pytest

import meeplegym
from meeplegym.evaluation.experiments.balance.proposals import propose
from meeplegym.evaluation.experiments.balance.ranges import read_range
from meeplegym.evaluation.figures.balance import miss, verdict
from meeplegym.evaluation.storage.plan import Measured, Target
from tests.envs.content.fair import Fair
from tests.evaluation.players import same_results, spec, untimed

SMALL = {"episodes": 200, "trials": 10, "workers": 1}


def first_seat_wins(goal):
    return meeplegym.solve("Pig", rules={"goal": goal}).win_probability


@pytest.mark.parametrize("goal", [7, 12])
def test_it_finds_the_goal_at_which_the_solver_gives_the_first_seat_this_chance(goal):
    """Up to 20, holding at 20 is never holding, which is best play. There are fewer trials than goals."""
    chance = first_seat_wins(goal)
    found = meeplegym.balance("Pig", {"goal": "2..20"}, {"seat.0": chance}, episodes=4000, trials=14, workers=1)
    [target] = found.targets
    assert found.answer == {"goal": goal} and len(found.trials) == 14
    assert target.answer.ci[0] < chance < target.answer.ci[1] and found.verdict == "met"
    assert target.start.mean < 0.56 and target.answer.games == 16_000


def test_the_sampler_homes_in_on_one_point_of_thousands():
    ranges, losses = [read_range(name, "0..99", None) for name in "xy"], {}
    while len(losses) < 96:
        for x, y in propose(ranges, losses, 8, 0, 96 - len(losses)):
            assert (x, y) not in losses
            losses[x, y] = abs(x - 71) + abs(y - 13)
    assert min(losses.values()) <= 1  # of 96 points drawn at random, one comes that near once in 20 tries


def test_a_band_is_reached_by_the_least_change_and_the_answer_meets_fresh_set_ups():
    assert first_seat_wins(20) < 0.62 and first_seat_wins(10) > 0.7 and first_seat_wins(2) > 0.8
    found = meeplegym.balance("Pig", {"goal": [2, 10, 20]}, {"seat.0": "65%.."}, episodes=1000, workers=1)
    assert found.answer.goal == 10
    searched = [meeplegym.load_results(folder) for folder in (found.folder / "search").iterdir()]
    assert {match.options["split"] for one in searched for match in one.matches} == {"validation"}
    direct = meeplegym.evaluate("Pig", "heuristic", seat=0, episodes=4000, rules=found.changed_rules)
    assert found.targets[0].answer.mean == direct.win_rate


def test_a_target_out_of_reach_is_reported_as_missed(cli):
    done = cli("balance", "Pig", "--vary", "goal=2..6", "--target", "fair-seats", "--episodes", 100, "--workers", 1)
    assert done.status == 0 and "missed" in done.out and "Nothing that was tried meets" in done.out


def test_a_cell_is_searched_and_the_printed_flags_play_the_answer(cli, tmp_path):
    game, ranges = "tests.envs.content.fair:Fair", ["--vary", "content.figures.goal=2..40:2"]
    flags = ["--set", "handicap=0", "--episodes", 300, "--workers", 1]
    done = cli("balance", game, *ranges, "--target", "length=15", *flags, "--out", tmp_path / "a b")
    found = meeplegym.load_results(tmp_path / "a b")
    goal = found.answer["content.figures.goal"]
    assert found.ranges["content.figures.goal"].start == 20 != goal and found.verdict != "missed"
    assert tomllib.loads((found.folder / "pack/figures.toml").read_text())["goal"] == goal
    played = cli("describe", game, *shlex.split(done.out.partition("To play it:")[2]), "--json").json()
    assert played["rules"] == found.rules and played["rules"]["content"] == {"figures": {"goal": goal}}


def test_combinations_that_the_game_refuses_are_listed_and_never_chosen():
    ranges = {"budget": [2, 20], "defender_bonus": [-10, 0]}
    found = meeplegym.balance("NerathBattle", ranges, "fair_seats", episodes=50, workers=1)
    [refused] = [one for one in found.trials if one.refused]
    assert refused["values"] == {"budget": 2, "defender_bonus": -10} and "at least" in refused.refused
    assert found.answer.defender_bonus == 0


def test_stalling_to_the_cap_is_no_way_to_a_target():
    half = Target(measure="seat.0", goal=0.5, low=0.45, high=0.55, scale=1.0)
    capped = meeplegym.balance("Pig", {"goal": [60, 100]}, "fair_seats", max_steps=25, episodes=400, workers=1)
    assert capped.answer.goal == 60 and capped.targets[0].start.unsettled > 200 and capped.verdict != "met"
    tight = Measured(mean=0.5, ci=[0.49, 0.51], games=100, unsettled=0)
    stalled = tight.model_copy(update={"unsettled": 30})
    assert (verdict(half, tight), verdict(half, stalled)) == ("met", "undecided")
    assert miss([half], {"seat.0": stalled}) > 10 * miss([half], {"seat.0": tight})


def test_a_search_that_is_stopped_resumes_to_the_same_results_on_any_workers(tmp_path):
    def search(**more):
        return meeplegym.balance("Pig", {"goal": "5..60"}, {"length": 20}, **SMALL | more)

    def stop(done, total):
        assert total == 200 * (10 + 16 + 8)
        if done > 1700:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        search(out=tmp_path, progress=stop)
    kept = set(tmp_path.rglob("*.parquet"))
    assert kept and not (tmp_path / "results.json").exists()
    for change, message in (({"trials": 11}, "trials=10, not 11"), ({"seed": 1}, "seed=0, not 1")):
        with pytest.raises(ValueError, match=message):
            search(out=tmp_path, resume=True, **change)
    same_results(search(out=tmp_path, resume=True), search(workers=2))
    assert kept < set(tmp_path.rglob("*.parquet"))
    assert search(out=tmp_path, resume=True, confirm=1000).targets[0].answer.games == 1000
    with pytest.raises(ValueError, match="nothing is overwritten"):
        search(out=tmp_path)


def test_a_config_tunes_an_opponent_against_a_python_agent_and_the_report_has_its_plots(cli, tmp_path):
    (tmp_path / "fit.toml").write_text(
        f'game = "Pig"\nagent = {json.dumps(spec("steady"))}\nopponent = "heuristic"\nepisodes = 20\nthreads = 1\n'
        "rules.goal = 20\n[ranges]\nopponent.hold_at = [1, 20]\n[targets]\nwin_rate = [0.4, 1]\n"
    )
    flags = ["--out", tmp_path / "out", "--report", tmp_path / "page.html", "--json"]
    summary = cli("balance", tmp_path / "fit.toml", *flags).json()
    assert summary["answer"] == {"opponent.hold_at": 1} and summary["opponent"] == "heuristic:hold_at=1"
    assert (tmp_path / "page.html").read_text().count("<img") == 1
    (tmp_path / "out/summary.json").unlink()
    assert untimed(meeplegym.load_results(tmp_path / "out").summary) == untimed(summary | {"finished": False})


@pytest.mark.parametrize(
    ("given", "start", "values"),
    [
        ("-1..2", 0, [-1, 0, 1, 2]),
        ("10 .. 21 : 5", None, [10, 15, 20]),
        ("0.1..0.4:0.1", None, [0.1, 0.2, 0.3, 0.4]),
        ("1..3", 2.0, [tenths / 10 for tenths in range(10, 31)]),
        (["8", "2", 2], 2, [2, 8]),
        (range(3), 0, [0, 1, 2]),
        (["hard", "easy"], "easy", ["hard", "easy"]),
    ],
)
def test_ranges_hold_round_values(given, start, values):
    assert read_range("x", given, start).values == values


@pytest.mark.parametrize(
    ("game", "ranges", "targets", "message"),
    [
        ("Pig", {"gaol": "2..9"}, "fair_seats", "Did you mean 'goal'"),
        ("Pig", {"goal": "0..9"}, "fair_seats", "goal=0"),
        ("Pig", {"goal": "9..2"}, "fair_seats", "must go upwards"),
        ("Pig", {"goal": "2-9"}, "fair_seats", "LOW..HIGH"),
        ("Pig", {"goal": "2..999999999999"}, "fair_seats", "from 1 to 10,000"),
        ("Pig", {"goal": "2..9"}, {"lenght": 9}, "Did you mean 'length'"),
        ("Pig", {"goal": "2..9"}, {"seat.0": 60}, "as 0.6 or as 60%"),
        ("Pig", {"goal": "2..9"}, {"length": "nan"}, "as a number"),
        ("Pig", {"goal": "2..9"}, "length", "a value"),
        ("Pig", {"goal": "2..9"}, {"win_rate": 0.6}, "plays itself"),
        ("CreatureBank", {"budget": "20..30"}, "fair_seats", "win or lose together"),
        ("HeroCaptains", {"players": "2..4"}, "fair_seats", "changes the seats"),
        (Fair, {"content.dice.plane.sides": "2..9"}, "fair_seats", "Did you mean 'plain'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(game, ranges, targets, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        meeplegym.balance(game, ranges, targets, out=tmp_path / "out")
    assert not Path(tmp_path / "out").exists()
