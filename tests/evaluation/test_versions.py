"""What plays is what the user means, and a resumed run never blends two versions of it."""

import json
import os
import shutil

import numpy as np
import pytest

import meeplegym
from meeplegym.evaluation.matches.fingerprints import Contents
from tests.support import ROOT, python

BOT = """
from limits_{n} import HOLD_AT

def play(view):
    return "hold" if view.data.turn_total >= HOLD_AT + {extra} else "roll"
"""


@pytest.fixture
def bot(tmp_path):
    """Writes an agent and the module that it imports. Every version has the same size and the same time."""
    name = tmp_path.name

    def write(hold_at, extra=0, comment=""):
        for file, text in (("limits", f"HOLD_AT = {hold_at:2}\n"), ("bot", BOT.format(n=name, extra=extra) + comment)):
            (tmp_path / f"{file}_{name}.py").write_text(text)
            os.utime(tmp_path / f"{file}_{name}.py", (1e9, 1e9))
        return f"{tmp_path}/bot_{name}.py:play"

    return write


@pytest.mark.parametrize("where", [{"threads": 1}, {"workers": 1}])
def test_an_edited_file_plays_its_new_code_in_the_same_process(bot, where):
    for hold_at, extra in ((2, 0), (20, 0), (20, 5)):
        expected = meeplegym.evaluate("Pig", f"heuristic:hold_at={hold_at + extra}", episodes=30)
        assert (
            meeplegym.evaluate("Pig", bot(hold_at, extra), episodes=30, **where).mean_decisions
            == expected.mean_decisions
        )


@pytest.mark.parametrize("command", ["eval", "compare"])
def test_a_resume_refuses_an_edited_agent_but_not_a_new_comment(cli, bot, tmp_path, command):
    def run(spec, episodes):
        return cli(
            command,
            "Pig",
            "--agent",
            spec,
            "--threads",
            1,
            "--out",
            tmp_path / "out",
            "--resume",
            "--episodes",
            episodes,
        )

    assert run(bot(2), 4).status == 0
    for edited in ((20, 0), (2, 9)):
        done = run(bot(*edited), 8)
        assert done.status == 2 and "has changed in its code" in done.err
    assert run(bot(2, comment="# as before\n"), 8).status == 0


class Tuned:
    def __init__(self, hold_at, weights=None, revision=None):
        self.hold_at, self.weights, self.moves = hold_at, weights, 0
        self.revision, self.name = revision, "tuned"

    def act(self, view):
        self.moves += 1
        return "hold" if view.data.turn_total >= self.hold_at else "roll"


def test_an_objects_options_weights_and_revision_count_but_not_what_play_changes(tmp_path):
    agent, settings = Tuned(20, np.ones(3)), {"out": tmp_path, "resume": True}
    meeplegym.evaluate("Pig", agent, episodes=3, **settings)
    assert agent.moves and meeplegym.evaluate("Pig", agent, episodes=6, **settings).episodes == 6
    for other, words in [
        (Tuned(9, np.ones(3)), "changed"),
        (Tuned(20, np.zeros(3)), "changed"),
        (Tuned(20, np.ones(3), 2), "revision"),
    ]:
        with pytest.raises(ValueError, match=words):
            meeplegym.evaluate("Pig", other, episodes=9, **settings)


def test_in_a_script_only_the_functions_that_play_count():
    def digest(limit, helper, rest):
        names = {"__name__": "__main__"}
        exec(f"LIMIT = {limit}\ndef helper(): return {helper}\ndef play(view): return helper() + LIMIT\n{rest}", names)
        return Contents(names["play"]).digest

    assert digest(1, 1, "episodes = 5") == digest(1, 1, "episodes = 50")
    assert len({digest(1, 1, ""), digest(2, 1, ""), digest(1, 2, "")}) == 3


def test_a_resume_refuses_an_edited_game_of_ones_own(cli, tmp_path):
    source, file = (ROOT / "examples/own_game.py").read_text(), tmp_path / "edited_game.py"
    command = ["eval", f"{file}:HighCard", "--agent", "random", "--episodes", 4, "--out", tmp_path / "out", "--resume"]
    file.write_text(source)
    assert cli(*command).status == 0
    file.write_text(source + "\nHighCard.max_steps += 0\n")
    assert "HighCard has changed in its code" in cli(*command).err


def test_a_resume_refuses_edited_data_and_allows_an_upgrade(cli, tmp_path):
    command = [
        "eval",
        "CreatureBank",
        "--agent",
        "random",
        "--episodes",
        "4",
        "--out",
        str(tmp_path / "out"),
        "--resume",
    ]
    assert cli(*command).status == 0
    plan = json.loads((tmp_path / "out/results.json").read_text())
    (tmp_path / "out/results.json").write_text(json.dumps(plan | {"meeplegym": "0.0.1"}))
    site = shutil.copytree(ROOT / "app", tmp_path / "site/meeplegym")
    for folder in ("envs", "agents", "evaluation", "training", "configs"):
        shutil.copytree(ROOT / folder, site / folder, ignore=shutil.ignore_patterns("policies"))
    code = f"import sys; sys.path.insert(0, {str(site.parent)!r}); from meeplegym.cli import main; main()"
    units = site / "envs/games/homm3/data/units.csv"
    units.write_bytes(units.read_bytes().replace(b"\n", b"\r\n"))
    assert python(code, *command).returncode == 0
    units.write_bytes(units.read_bytes().replace(b",3,", b",4,", 1))
    assert "CreatureBank has changed in its data" in python(code, *command).stderr


def test_a_policy_plays_under_its_training_rules_unless_others_are_set(cli):
    run = ROOT / "tests/formats/v1/runs/maskable_ppo"
    trained = json.loads((run / "policy.json").read_text())
    assert trained["game"] == "Pig" and (goal := trained["rules"]["goal"]) != 100
    done = cli("eval", "Pig", "--agent", run, "--episodes", 5)
    assert f"Pig is played with goal={goal}." in done.out and "away" not in done.out
    assert cli("analyse", "Pig", "--agent", run, "--json").json()["rules"] == {"goal": goal}
    for command in (["eval", "Pig", "--set", "goal=100"], ["tournament", "Pig", "--agent", "random"]):
        assert (
            f"away from its training at Pig, which had goal={goal}."
            in cli(*command, "--agent", run, "--episodes", 5).out
        )


@pytest.mark.parametrize(
    ("game", "rules", "had"),
    [
        ("CreatureBank", {"difficulty": "hard", "board": "regular"}, None),
        ("CreatureBank", {"difficulty": "hard", "stall_rounds": 3}, "stall_rounds=5"),
        ("Neoba", {"preset": "challenge"}, None),
        ("Neoba", {"preset": "challenge", "pits": 1}, "pits=2"),
        ("NerathBattle", {"budget": 20}, "budget=[18, 24, 30]"),
    ],
)
def test_rules_that_training_varied_over_are_not_away_from_it(game, rules, had):
    """configs/shipped.toml lists what each policy's training drew."""
    notes = meeplegym.evaluate(game, "ppo", episodes=1, rules=rules, threads=1).notes
    away = [note for note in notes if "away" in note]
    assert away == ([f"ppo plays away from its training at {game}, which had {had}."] if had else [])
