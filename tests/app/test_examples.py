"""The scripts in examples/ and the docs' shell commands, run on small budgets. test_docs.py runs the Python blocks."""

import io
import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from meeplegym.cli import app
from meeplegym.cli.flags import flags_of
from meeplegym.envs.runtime.sources import import_object
from tests.app.pages import PAGES, blocks
from tests.support import ROOT, position

FLAGS = flags_of(app)
SCRIPTS = {
    "own_agent.py": ({"episodes": 20}, "<focus_fire on CreatureBank"),
    "own_game.py": ({}, "<greedy on HighCard"),
    "pettingzoo_loop.py": ({"games": 2}, "Total rewards in 2 games"),
    "plain_sb3.py": ({"steps": 2000, "episodes": 5}, "<trained on CreatureBank"),
    "demo.py": ({"steps": 8192, "episodes": 20}, "Use the policy: meeplegym eval"),
}


@pytest.fixture
def away(tmp_path, monkeypatch):
    """A folder outside the checkout, with the files that the docs suppose the reader to have."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("examples").symlink_to(ROOT / "examples")
    for name in ("my_agent.py", "llm.py"):
        Path(name).write_text("def play(view):\n    return view.legal[0]\n\n\nagent = play\n")
    Path("shut_the_box.py").write_text("\n".join(blocks(ROOT / "docs/tutorial.md", "python")), encoding="utf-8")
    Path("my-game.json").write_text(json.dumps(position("ConnectFour", {"rows": ["..oo...", "..xx..."]})))


@pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "examples").glob("*.py")))
def test_a_script_runs(name, away, capsys):
    budget, printed = SCRIPTS[name]
    import_object(f"{ROOT / 'examples' / name}:main")(**budget)
    assert printed in capsys.readouterr().out


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("meeplegym ")]


def cheaply(words):
    """The same command on a small budget. Of a repeated flag, the last counts."""
    command, words = words[0], [re.sub(r"^(steps|seed)=[\d,]+$", r"\1=1", word) for word in words]
    if command == "replay":
        words[1] = str(min(Path(words[1]).parent.glob("*.json")))
    if "--backend" in words:  # tests/evaluation/test_cluster.py starts Ray, and the docs' cluster does not exist
        return [*words, "--help"]
    extra = {"train": ["--steps", "1", "--threads", "1"], "play": ["--terminal"]}.get(command, [])
    if words[:2] == ["solve", "Pig"]:  # test_solver.py solves the whole game
        extra += ["--set", "goal=20"]
    if "--train" in words:  # each worker imports torch
        extra += ["--workers", "1"]
    if "--episodes" in FLAGS[command] and "--losses-only" not in words:
        extra += (
            ["--episodes", "20", "--confirm", "20", "--trials", "2"] if command == "balance" else ["--episodes", "2"]
        )
    if command == "exploit":
        extra += ["--steps", "1", "--workers", "1"]
    if command == "worth" and "--of" not in words:  # test_worth.py takes every piece of a game
        extra += ["--of", "treasures"]
    return [*words, *extra]


# tests/evaluation/test_experiments.py runs the studies.
@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page) and page.stem != "studies"], ids=lambda page: page.stem
)
def test_a_pages_commands_run_in_order(page, away, cli, monkeypatch):
    for words in commands(page):
        if "runs/pig" in words:
            assert cli(*cheaply(["train", "Pig", "--out", "runs/pig"])).status == 0
        monkeypatch.setattr(sys, "stdin", io.StringIO("quit\n"))
        done = cli(*cheaply(words))
        too_few_for_a_verdict = done.status == 1 and "--require better is not met" in done.err
        assert done.status == 0 or too_few_for_a_verdict, (words, done.err)
        assert "ended in an error" not in done.err, words


def test_the_example_tournament_config_runs(away, cli):
    [text] = blocks(ROOT / "docs" / "lab.md", "toml")
    Path("cup.toml").write_text(text)
    for game in ("Pig", "ConnectFour"):
        assert cli(*cheaply(["train", game])).status == 0
    summary = cli(*cheaply(["tournament", "cup.toml", "--json"])).json()
    assert (len(summary["games"]), summary["errors"]) == (2, 0)


def test_the_example_pack_and_balance_config_are_as_the_page_has_them(away, cli):
    page = ROOT / "docs" / "balance.md"
    assert blocks(page, "csv") == [Path("examples/lions/units.csv").read_text()]
    Path("fair.toml").write_text(*blocks(page, "toml"))
    summary = cli(*cheaply(["balance", "fair.toml", "--json"])).json()
    assert [target["measure"] for target in summary["targets"]] == ["seat.0", "length"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_what_the_prose_tells_the_reader_to_type_exists(page, away):
    text = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    spans = re.findall(r"`([^`]+)`", text) + [line for block in blocks(page, "sh") for line in block.splitlines()]
    any_flag = {flag for flags in FLAGS.values() for flag in flags} | {"--help", "--version"}
    scripts = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "benchmarks").rglob("*.py"))
    for span in spans:
        first, second, *_ = words = [*span.partition(" #")[0].split(), "", ""]
        flags = {word for word in words if re.fullmatch(r"--\w[\w-]*", word)}
        if first == "meeplegym" and second.isalpha() and second.islower():
            assert flags <= set(FLAGS[second]), span
        elif first.startswith("--"):
            assert all(flag in any_flag or flag in scripts for flag in flags), span
        elif first == "make" and second:
            assert re.search(rf"^{second}:", (ROOT / "Makefile").read_text(), re.MULTILINE), span
        elif first in ("python", "pytest"):
            assert all((ROOT / word).is_file() or Path(word).is_file() for word in words if word.endswith(".py")), span
