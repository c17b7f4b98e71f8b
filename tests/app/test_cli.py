import json

import pytest

import meeplegym
from meeplegym.envs.runtime.registry import BUILT_IN
from tests.support import python


def test_list_names_every_game_and_agent(cli):
    listed = cli("list", "--json").json()
    assert [game["name"] for game in listed["games"]] == list(BUILT_IN)
    assert {"random", "greedy", "heuristic"} <= {agent["name"] for agent in listed["agents"]}
    assert "CreatureBank" in cli("LIST").out


def test_the_overview_has_the_version_and_cuts_no_summary_short(cli):
    assert cli("--version").out == f"meeplegym {meeplegym.__version__}\n"
    overview = cli("--help").out.partition("Commands:")[2]
    assert "tournament" in overview and "..." not in overview


def test_describe_takes_rules_and_covers_both_spaces(cli):
    described = cli("describe", "creature bank", "--set", "Board=Regular", "--json").json()
    assert described["rules"]["board"] == "regular"
    assert described["observation"][-1]["stop"] == described["observation_size"]
    assert described["actions"][-1]["stop"] == described["num_actions"]
    assert "stall_rounds" in cli("describe", "CreatureBank").out


def test_eval_prints_what_evaluate_returns_and_saves_it_once(cli, tmp_path):
    command = (
        "eval",
        "CreatureBank",
        "--agent",
        "greedy",
        "--episodes",
        50,
        "--seed",
        3,
        "--set",
        "army=pack:griffins",
    )
    summary = cli(*command, "--json", "--out", tmp_path / "out").json()
    direct = meeplegym.evaluate("CreatureBank", "greedy", episodes=50, seed=3, rules={"army": "pack:griffins"})
    assert summary == json.loads(json.dumps(direct.summary))
    saved = {path: path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()}
    again = cli(*command, "--out", tmp_path / "out")
    assert (again.status, "nothing is overwritten" in again.err) == (2, True)
    assert saved and saved == {path: path.read_bytes() for path in saved}
    assert f"{direct.win_rate:.1%}" in cli(*command).out


def test_a_chatty_agent_does_not_spoil_the_json(tmp_path):
    source = "print('loading')\nclass Bot:\n def __init__(self, pick=0): self.pick = pick\n"
    (tmp_path / "chatty.py").write_text(
        source + " def act(self, view):\n  print('hm')\n  return view.legal[self.pick]\n"
    )
    flags = ["--agent", f"{tmp_path / 'chatty.py'}:Bot:pick=-1", "--episodes", 2, "--workers", 1, "--json"]
    done = python("from meeplegym.cli import main; main()", "eval", "Pig", *flags)
    assert json.loads(done.stdout)["episodes"] == 2
    assert "hm" in done.stderr


def test_bench_reports_every_measure(cli):
    [result] = cli("bench", "Pig", "--seconds", 0.01, "--memory-envs", 8, "--no-compile", "--json").json()["games"]
    assert result["state_bytes"] == 2 * 2 + 2 + 1
    assert all(result[f"{name}_per_second"] > 0 for name in ("single_steps", "batched_steps", "playouts"))
    assert result["peak_memory_bytes"] > 10**7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["describe", "CreatureBnk"], "Did you mean 'CreatureBank'"),
        (["describe", "Pig", "--set", "gaol=5"], "Did you mean 'goal'"),
        (["describe", "Pig", "--set", "goal=lots"], "goal='lots'"),
        (["describe", "Pig", "--set", "goal"], "name=value"),
        (["describe", "Pig", "--set", "goal=5", "--set", "GOAL=6"], "twice"),
        (["describe", "nowhere.py:Game"], "no file"),
        (["describe", "json:loads"], "not a game"),
        (["eval", "Pig", "--agent", "gredy"], "Did you mean 'greedy'"),
        (["eval", "Pig", "--agent", "greedy:deep"], "name=value"),
        (["eval", "Pig", "--agent", "no_such_module:act"], "no Python module"),
        (["eval", "Pig", "--agent", "random", "--episodes", "0"], "setting episodes="),
        (["eval", "Pig", "--agent", "random", "--episodes", "99999999999"], "setting episodes="),
        (["eval", "Pig", "--agent", "random", "--seed", "-1"], "setting seed=-1"),
        (["eval", "Pig", "--agent", "random", "--workers", "0"], "setting workers=0"),
        (["eval", "Pig", "--agent", "random", "--position", "missing.json"], "cannot read missing.json"),
        (["eval", "CreatureBank", "--agent", "random", "--bank", "crypt"], "--set bank=VALUE"),
        (["solve", "pig", "--Goal=5"], "--set goal=VALUE"),
        (["compare", "Pig"], "with --agent"),
        (["sweep", "Pig"], "with --vary"),
        (["bench", "Pig", "--num-envs", "0"], "must be from 1"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(cli, arguments, message):
    done = cli(*arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err and "Traceback" not in done.err
