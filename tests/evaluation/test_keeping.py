"""Finished work is kept, and secrets are not."""

import errno
import gc
import os
import pickle
import shlex
import signal
import subprocess
import sys
import time

import pytest

import meeplegym
from meeplegym.envs.io.secrets import redacted
from meeplegym.evaluation.replays.files import play_back, read_replay
from tests.evaluation.players import SHORT_PIG, spec, steady

KEY = "made-up-0123456789abcdef"


def test_a_result_without_a_folder_survives_a_pickle():
    result = meeplegym.collect("Pig", episodes=5)
    rows, folder, stored = result.rows, result.folder, pickle.dumps(result)
    del result
    gc.collect()
    again = pickle.loads(stored)
    assert not folder.exists() and again.rows == rows and next(again.steps())["obs"].any()


def started(*arguments, **environment):
    return subprocess.Popen(
        [sys.executable, "-m", "meeplegym", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )


@pytest.mark.parametrize(("number", "where"), [(signal.SIGINT, "--threads"), (signal.SIGTERM, "--workers")])
def test_a_stopped_run_without_a_folder_keeps_its_episodes_and_says_how_to_resume(cli, tmp_path, number, where):
    flags = ["--agent", spec("Slow", seconds=0.01), "--set", "goal=12", "--episodes", 400, "--json", where, 1]
    with started("eval", "Pig", *flags, TMPDIR=str(tmp_path)) as run:
        while run.poll() is None and not list(tmp_path.glob("*/episodes/*/*.parquet")):
            time.sleep(0.05)
        run.send_signal(number)
        lines = run.communicate()[1].splitlines()
    assert run.returncode == 130
    command = shlex.split(next(line for line in lines if "--resume" in line))
    assert 0 < meeplegym.load_results(command[command.index("--out") + 1]).episodes < 400
    resumed = cli(*command[1:], "--workers", 1, "--threads", 32).json()
    assert resumed["win_rate"] == meeplegym.evaluate("Pig", steady, episodes=400, rules=SHORT_PIG).win_rate


@pytest.mark.parametrize("how", ["one worker", "two workers", "an opponent", "a hint"])
def test_ctrl_c_stops_a_search_that_would_take_hours(how):
    endless, game = "mcts:sims=1000000000", meeplegym.load_game("ConnectFour")
    meeplegym.evaluate(game, "mcts:sims=2", episodes=1)
    meeplegym.make_agent("mcts:sims=2", game).act(game.view(game.initial()))
    searches = {
        "one worker": lambda: meeplegym.evaluate(game, endless, workers=1),
        "two workers": lambda: meeplegym.evaluate(game, endless, workers=2),
        "an opponent": lambda: meeplegym.make_sb3(game, 4, opponent=endless, seat=1).reset(),
        "a hint": lambda: meeplegym.make_agent(endless, game).act(game.view(game.initial())),
    }
    if how == "an opponent":
        meeplegym.make_sb3(game)  # its import is slow
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 1.0)
        with pytest.raises(KeyboardInterrupt):
            searches[how]()
    finally:
        signal.signal(signal.SIGALRM, earlier)


@pytest.mark.parametrize(
    ("error", "words"), [(OSError(errno.ENOSPC, "No space left on device"), "no space left"), (MemoryError(), "memory")]
)
def test_a_full_disk_or_memory_gives_one_message(cli, monkeypatch, error, words):
    def fail(*_):
        raise error

    monkeypatch.setattr("meeplegym.evaluation.storage.store.write_part", fail)
    done = cli("eval", "Pig", "--agent", "random")
    assert done.status == 1 and words in done.err and len(done.err.splitlines()) == 1


def test_an_accented_title_works_under_an_ascii_locale(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    flags = ["--episodes", 2, "--title", "Café", "--report", tmp_path / "page.html"]
    with started("eval", "Pig", "--agent", "random", *flags, **ascii_only) as run:
        assert run.communicate()[0].startswith("Caf") and run.returncode == 0
    assert "Café" in (tmp_path / "page.html").read_text("utf-8")


LEAKY = """
class Bot:
    def __init__(self, api_key):
        self.token = api_key

    def act(self, view):
        if view.data.turn_total == 6:
            raise RuntimeError("refused " + self.token)
        return view.legal[0]
"""


@pytest.mark.parametrize(
    "command",
    ["eval --threads 1", "tournament --agent random --workers 1", f"sweep --threads 1 --vary agent.api_key={KEY}"],
)
def test_a_key_reaches_no_file_page_or_terminal(cli, tmp_path, command):
    (tmp_path / "leaky.py").write_text(LEAKY)
    name, *flags = command.split()
    flags += [
        "--out",
        tmp_path / "out",
        "--record",
        tmp_path / "games",
        "--report",
        tmp_path / "page.html",
        "--episodes",
        12,
    ]
    done = cli(name, "Pig", "--agent", f"{tmp_path}/leaky.py:Bot:api_key={KEY}", "--set", "goal=12", *flags)
    assert done.status == 0 and "refused ***" in done.out and KEY not in done.out + done.err
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]
    assert KEY not in repr(meeplegym.load_results(tmp_path / "out").rows)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a.py:B:password=hunter2,max_tokens=64", "a.py:B:password=***,max_tokens=64"),
        ("a.py:B:sort_key=hp,hfToken=0123456789abcdefgh", "a.py:B:sort_key=hp,hfToken=***"),
        ("url=https://me:pw@host/chat?api-key=1&n=2", "url=https://***@host/chat?api-key=***&n=2"),
        ("Authorization: Bearer abcdefghijkl", "Authorization: Bearer ***"),
    ],
)
def test_what_is_written_as_a_secret_is_hidden(text, shown):
    assert redacted(text) == shown


def test_a_training_config_may_hold_no_key(tmp_path):
    with pytest.raises(ValueError, match="from the environment") as refused:
        meeplegym.train("Pig", out=tmp_path, opponents={"agents": [f"bot.py:Bot:api_key={KEY}"]})
    assert KEY not in str(refused.value) and not list(tmp_path.iterdir())


def test_every_command_records_replays_that_name_each_seat(tmp_path):
    cup = meeplegym.tournament("Pig", ["random", "greedy"], episodes=3, rules=SHORT_PIG, record=tmp_path)
    for row in cup.rows:
        replay = read_replay(tmp_path / row.replay)
        assert replay.agents == [row.agent, row["opponent1.agent"]]
        assert play_back(replay).last and replay.outcomes[0] == row.outcome
    assert len(list(tmp_path.rglob("*.json"))) == 6
