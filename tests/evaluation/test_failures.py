"""Runs that are killed, and agents that fail."""

import subprocess
import sys
import threading
import time

import pytest

import meeplegym
from meeplegym.envs.io.errors import BadInput
from tests.evaluation.players import SHORT_PIG, Faulty, duel, same_results, spec, steady, untimed

EPISODES = 12


@pytest.fixture
def switch(tmp_path):
    (tmp_path / "switch").touch()
    return tmp_path / "switch"


def episodes_with_a_six(count):
    """Found without the lab, by match and index."""
    found = []
    for seat in (0, 1):
        seen, index = [], 0

        def spy(view, seen=seen):
            seen.append(view.data.turn_total == 6)
            return steady(view)

        def progress(_, seat=seat, seen=seen):
            nonlocal index
            found.extend([(seat, index)] * any(seen))
            seen.clear()
            index += 1

        meeplegym.evaluate("Pig", spy, episodes=count, rules=SHORT_PIG, seat=seat, progress=progress)
    assert found
    return found


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("raise", "RuntimeError: the service is down (lab_agents.py"),
        ("exit", "SystemExit"),
        ("nothing", "an action id must be a whole number"),
    ],
)
def test_errors_are_counted_apart_from_losses_and_rerun_on_resume(tmp_path, switch, fault, cause):
    settings = {"episodes": EPISODES, "threads": 1, "out": tmp_path / "out"}
    broken, expected = duel(Faulty(fault, switch), **settings), episodes_with_a_six(EPISODES)
    assert [(one.match, one.episode_index) for one in broken.failures()] == expected
    assert all(one.agent == "mine" and cause in one.error for one in broken.failures())
    standings = {one.name: (one.games, one.errors) for one in broken.games[0].agents}
    assert standings == {"mine": (2 * EPISODES - len(expected), len(expected)), "rival": (len(broken.rows), 0)}
    with pytest.raises((RuntimeError, SystemExit, BadInput)):
        broken.rerun(*expected[0], agents={"mine": Faulty(fault, switch)})
    switch.unlink()
    same_results(duel(Faulty(fault, switch), resume=True, **settings), duel(steady, episodes=EPISODES, threads=1))


@pytest.mark.parametrize("fault", ["sleep", "spin"])
def test_an_agent_that_hangs_is_timed_out(switch, fault):
    results = duel(Faulty(fault, switch, once=True), episodes=EPISODES, threads=1, move_timeout=1.5)
    assert [one.error for one in results.failures()] == ["no move within 1.5 s"]
    assert results.episodes == 2 * EPISODES - 1


@pytest.mark.parametrize("fault", ["raise", "nothing", "sleep"])
def test_a_retry_saves_the_move(switch, fault):
    results = duel(Faulty(fault, switch, once=True), episodes=EPISODES, threads=1, move_timeout=1.5, retries=1)
    assert not switch.exists()
    same_results(results, duel(steady, episodes=EPISODES, threads=1))


@pytest.mark.parametrize("fault", ["die", "hold"])
def test_a_worker_that_dies_or_freezes_is_replaced(switch, fault):
    agent = spec("Faulty", fault=fault, switch=switch, once="true")
    results = duel(agent, episodes=EPISODES, workers=1, move_timeout=1.5)
    assert not switch.exists()
    same_results(results, duel(steady, episodes=EPISODES, threads=1))


def test_an_episode_that_always_kills_its_worker_is_an_error(switch):
    count = min(index for _, index in episodes_with_a_six(EPISODES)) + 1
    results = duel(spec("Faulty", fault="die", switch=switch), episodes=count, workers=1)
    assert [(one.match, one.episode_index) for one in results.failures()] == episodes_with_a_six(count)
    assert "the worker died" in results.failures()[0].error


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


def test_an_agent_that_always_fails_still_gets_a_report(tmp_path):
    agents = {"broken": lambda view: 1 / 0, "random": "random", "greedy": "greedy"}
    runs = [
        meeplegym.tournament(["Pig", "CreatureBank"], agents, episodes=3, threads=1),
        meeplegym.compare("Pig", agents["broken"], episodes=3, threads=1, sequential=True),
        meeplegym.sweep("Pig", {"agent": [agents["broken"], "random"]}, episodes=3, threads=1),
        meeplegym.collect("Pig", agents["broken"], episodes=3, threads=1),
    ]
    assert [one.errors for one in runs] == [15, 3, 3, 3]
    assert [one.name for one in runs[0].overall] == ["greedy", "random"]
    assert meeplegym.report(runs, tmp_path / "report.html").read_text().count("ZeroDivisionError") == 4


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


def test_a_damaged_file_is_named_and_its_episodes_can_be_played_again(tmp_path):
    duel("random", episodes=20, out=tmp_path)
    part = next(tmp_path.glob("episodes/*/*.parquet"))
    part.write_bytes(part.read_bytes()[:100])
    with pytest.raises(BadInput, match=f"{part.name} is damaged"):
        duel("random", episodes=20, out=tmp_path, resume=True)
    part.unlink()
    same_results(duel("random", episodes=20, out=tmp_path, resume=True), duel("random", episodes=20))
