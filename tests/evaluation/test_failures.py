"""Runs that are killed, and agents that fail."""

import subprocess
import sys
import threading
import time

import gymnasium as gym
import pytest

import meeplegym
from meeplegym.envs.io.errors import BadInput
from tests.evaluation.players import SHORT_PIG, Faulty, duel, same_results, spec, steady, untimed

EPISODES = 12
pytestmark = pytest.mark.filterwarnings("ignore:an agent failed in")


@pytest.fixture
def switch(tmp_path):
    (tmp_path / "switch").touch()
    return tmp_path / "switch"


def episodes_with_a_six(count):
    """Found in the environment, by match and index."""
    found = []
    for seat in (0, 1):
        env = gym.make("meeplegym/Pig-v0", seat=seat, split="test", **SHORT_PIG).unwrapped
        for index in range(count):
            env.reset(seed=0, options={"episode_index": index})
            seen, over = False, False
            while not over:
                view = env.view()
                seen |= view.data.turn_total == 6 and view.legal[0].kind != "continue"
                over = env.step(steady(view))[2]
            found += [(seat, index)] * seen
    assert found
    return found


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("raise", "RuntimeError: the service is down (players.py"),
        ("exit", "SystemExit"),
        ("nothing", "an action id must be a whole number"),
    ],
)
def test_failures_are_losses_that_are_listed_apart_and_played_again_on_resume(tmp_path, switch, fault, cause):
    settings = {"episodes": EPISODES, "threads": 1, "out": tmp_path / "out"}
    broken, expected = duel(Faulty(fault, switch), **settings), episodes_with_a_six(EPISODES)
    assert [(one.match, one.episode_index) for one in broken.failures()] == expected
    assert all(one.agent == "mine" and cause in one.error for one in broken.failures())
    standings = {one.name: (one.games, one.errors) for one in broken.games[0].agents}
    assert standings == {"mine": (2 * EPISODES, len(expected)), "rival": (2 * EPISODES, 0)}
    sound = [
        row for row in duel(steady, episodes=EPISODES, threads=1).rows if (row.match, row.episode_index) not in expected
    ]
    wins = sum((row.outcome > 0) == (row.agent == "mine") for row in sound)
    assert broken.games[0].win_matrix.mine.rival.win_rate == pytest.approx(wins / (2 * EPISODES))
    failed = [row for row in broken.rows if row.ending == "failure"]
    assert [(row.match, row.episode_index, row.outcome) for row in failed] == [
        (*one, 2 * one[0] - 1) for one in expected
    ]
    with pytest.raises((RuntimeError, SystemExit, BadInput)):
        broken.rerun(*expected[0], agents={"mine": Faulty(fault, switch)})
    switch.unlink()
    same_results(duel(Faulty(fault, switch), resume=True, **settings), duel(steady, episodes=EPISODES, threads=1))
    assert not (tmp_path / "out/errors.jsonl").exists()


@pytest.mark.parametrize(("fault", "threads"), [("sleep", 1), ("spin", 1), ("sleep", 2)])
def test_an_agent_that_hangs_is_timed_out(switch, fault, threads):
    results = duel(Faulty(fault, switch, once=True), episodes=EPISODES, threads=threads, move_timeout=1.5)
    assert [one.error for one in results.failures()] == ["no move within 1.5 s"]
    assert results.episodes == 2 * EPISODES


@pytest.mark.parametrize("fault", ["raise", "nothing", "sleep"])
def test_a_retry_saves_the_move(switch, fault):
    results = duel(Faulty(fault, switch, once=True), episodes=EPISODES, threads=1, move_timeout=1.5, retries=1)
    assert not switch.exists()
    same_results(results, duel(steady, episodes=EPISODES, threads=1))


@pytest.mark.parametrize("fault", ["die", "hold", "block", "fork"])
def test_a_worker_that_dies_or_freezes_is_replaced(switch, fault, monkeypatch):
    monkeypatch.setattr("meeplegym.evaluation.workers.tasks._GRACE", 0.5)
    agent = spec("Faulty", fault=fault, switch=switch, once="true")
    results = duel(agent, episodes=EPISODES, workers=1, move_timeout=1.5)
    assert not switch.exists()
    same_results(results, duel(steady, episodes=EPISODES, threads=1))


def test_an_episode_that_always_kills_its_worker_is_an_error(switch):
    count = 2
    results = duel(spec("Faulty", fault="die", switch=switch), episodes=count, workers=1)
    assert [(one.match, one.episode_index) for one in results.failures()] == episodes_with_a_six(count)
    assert "the worker died" in results.failures()[0].error and results.failures()[0].agent == "mine"
    assert all((row.outcome < 0) == (row.agent == "mine") for row in results.rows if row.ending == "failure")


def test_a_batched_agent_loses_only_the_episodes_in_which_it_fails(switch):
    class Batched:
        def act_batch(self, views):
            return [Faulty("raise", switch).act(view) for view in views]

    failures = duel(Batched(), episodes=40, threads=1).failures()
    assert [(one.match, one.episode_index) for one in failures] == episodes_with_a_six(40)


def test_errors_fail_a_gate(cli, switch):
    flags = ["--agent", spec("Faulty", fault="raise", switch=switch), "--baseline", "random", "--threads", 1]
    done = cli("compare", "Pig", *flags, "--set", "goal=12", "--episodes", EPISODES, "--require", "not-worse")
    assert done.status == 1 and "the service is down" in done.out and "undecided" in done.out


@pytest.mark.parametrize(
    "command", ["eval", "tournament --agent random", "compare", "sweep --vary goal=9,12", "collect"]
)
def test_an_agent_that_always_fails_stops_the_run_with_its_traceback(cli, tmp_path, command):
    (tmp_path / "broken.py").write_text("def play(view):\n    return 1 / 0\n")
    name, *flags = command.split()
    flags += ["--agent", f"{tmp_path}/broken.py:play", "--episodes", 100_000, "--threads", 2, "--out", tmp_path / "out"]
    done = cli(name, "Pig", *flags)
    assert done.status == 2 and "failed every one of its first episodes" in done.err and "return 1 / 0" in done.err
    results = meeplegym.load_results(tmp_path / "out")
    assert 10 <= results.errors < 1000 and not results.finished
    assert "ZeroDivisionError" in meeplegym.report(results, tmp_path / "report.html").read_text()


def test_evaluate_counts_a_failure_as_a_loss_and_warns_with_the_traceback(switch):
    with pytest.warns(UserWarning, match=r"(?s)count as its losses.*in _raise"):
        result = meeplegym.evaluate("Pig", Faulty("raise", switch), episodes=40, seat=0, rules=SHORT_PIG)
    failed = {index for seat, index in episodes_with_a_six(40) if seat == 0}
    sound = meeplegym.evaluate("Pig", steady, episodes=40, seat=0, rules=SHORT_PIG).rows
    assert result.win_rate == sum(row.outcome > 0 for row in sound if row.episode_index not in failed) / 40
    assert (result.errors, result.win_rate + result.loss_rate) == (len(failed), 1)


def test_an_object_given_to_evaluate_plays_on_the_callers_own_thread():
    threads = set()
    meeplegym.evaluate("Pig", lambda view: threads.add(threading.get_ident()) or steady(view), episodes=3)
    assert threads == {threading.get_ident()}


def test_a_failed_episode_leaves_no_steps_in_a_dataset(switch):
    dataset = meeplegym.collect("Pig", Faulty("raise", switch), episodes=40, rules=SHORT_PIG, threads=1)
    kept = {index for batch in dataset.steps() for index in batch["episode_index"].tolist()}
    assert dataset.errors and kept and kept.isdisjoint(one.episode_index for one in dataset.failures())


def test_threads_play_many_episodes_at_once_each_with_its_own_memory():
    meeting = threading.Barrier(6)

    class Waiting:
        def reset(self):
            self.thread = threading.get_ident()
            meeting.wait(60)

        def act(self, view):
            assert self.thread == threading.get_ident()
            return steady(view)

    together = meeplegym.tournament("CreatureBank", {"mine": Waiting()}, episodes=6, threads=6)
    same_results(together, meeplegym.tournament("CreatureBank", {"mine": steady}, episodes=6, threads=1))


def test_a_game_too_large_for_the_solver_stops_the_run():
    with pytest.raises(BadInput, match="states"):
        duel("optimal:max_states=5", episodes=3, threads=1)


def test_an_agent_that_cannot_be_pickled_plays_in_this_process():
    lock = threading.Lock()
    with pytest.warns(UserWarning, match="cannot be sent to workers"):
        assert duel(lambda view: lock and steady(view), episodes=3).episodes == 6


def test_a_killed_run_resumes_without_losing_or_repeating_an_episode(cli, tmp_path):
    agents = ["--agent", "mine=" + spec("Slow", seconds=0.004), "--agent", "rival=heuristic", "--set", "goal=12"]
    command = ["tournament", "Pig", *agents, "--episodes", "150", "--out", str(tmp_path)]
    with subprocess.Popen([sys.executable, "-m", "meeplegym", *command, "--threads", "1"]) as run:
        while run.poll() is None and not list(tmp_path.glob("episodes/*/*.parquet")):
            time.sleep(0.02)
        assert "another process" in cli(*command, "--resume").err
        run.kill()
    (tmp_path / "episodes/Pig/.000000-x.parquet.0.partial").write_bytes(b"PAR1 half")
    partial = meeplegym.load_results(tmp_path)
    kept = partial.rows
    assert not partial.finished and 0 < partial.episodes == len(kept) < 300
    assert cli(*command, "--resume", "--threads", 16, "--json").json()["finished"]
    resumed = meeplegym.load_results(tmp_path)
    same_results(resumed, duel(steady, episodes=150, threads=1))
    assert all(row in resumed.rows for row in kept[:5])  # with their own timings, so not played again
    assert stored_rows(tmp_path) == 300 and not list(tmp_path.rglob("*.partial"))


def stored_rows(folder):
    import pyarrow.parquet

    return len(pyarrow.parquet.read_table(folder / "episodes/Pig"))


def test_resuming_can_add_episodes_but_change_nothing_else(tmp_path):
    duel("random", episodes=20, out=tmp_path, resume=True)
    before = untimed(meeplegym.load_results(tmp_path).summary)
    for changes, message in [
        ({"resume": False}, "add --resume"),
        ({"seed": 1}, "seed=0, not 1"),
        ({"episodes": 10}, "as many or more"),
    ]:
        with pytest.raises(BadInput, match=message):
            duel("random", **{"episodes": 20, "out": tmp_path, "resume": True} | changes)
    assert untimed(meeplegym.load_results(tmp_path).summary) == before
    same_results(duel("random", episodes=50, out=tmp_path, resume=True), duel("random", episodes=50))
    assert stored_rows(tmp_path) == 100


def test_a_file_is_checked_again_if_it_changes_after_it_was_read(tmp_path):
    results = duel("random", episodes=20, out=tmp_path)
    assert len(results.table()) == 40
    part = next(tmp_path.glob("episodes/*/*.parquet"))
    part.write_bytes(part.read_bytes()[:-1] + b"0")
    with pytest.raises(BadInput, match=f"{part.name} is damaged"):
        results.table()


def test_a_damaged_file_is_named_and_its_episodes_can_be_played_again(tmp_path):
    duel("random", episodes=20, out=tmp_path)
    part = next(tmp_path.glob("episodes/*/*.parquet"))
    part.write_bytes(part.read_bytes()[:100])
    with pytest.raises(BadInput, match=f"{part.name} is damaged"):
        duel("random", episodes=20, out=tmp_path, resume=True)
    part.unlink()
    same_results(duel("random", episodes=20, out=tmp_path, resume=True), duel("random", episodes=20))
