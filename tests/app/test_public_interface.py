"""docs/api.md is the promise to users, so it must agree with the code."""

import ast
import re

import gymnasium as gym
import pytest

import meeplegym
from meeplegym.envs import kit
from tests.app.pages import PAGES, blocks
from tests.support import ROOT

MODULES = {
    "meeplegym": meeplegym,
    "meeplegym.envs.kit": kit,
    "meeplegym.envs.kit.pieces": kit.pieces,
    "meeplegym.envs.kit.palette": kit.palette,
}


def table(heading):
    """The rows of the table whose first column has this heading."""
    text = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    [body] = re.findall(rf"^\| {re.escape(heading)} \|.*\n\| ---.*\n((?:\|.*\n)+)", text, re.MULTILINE)
    return [line.strip("| ").split(" | ") for line in body.splitlines()]


def quoted(cell):
    return re.findall(r"`(\w+)`", cell)


@pytest.mark.parametrize("module", MODULES)
def test_the_page_lists_exactly_a_modules_public_names(module):
    listed = [name for row in table(f"`{module}`") for name in quoted(row[0])]
    assert sorted(listed) == sorted(MODULES[module].__all__)
    assert [name for name in listed if not hasattr(MODULES[module], name)] == []


def test_returned_objects_have_what_the_page_lists(tmp_path):
    game = meeplegym.load_game("Pig")
    view = game.view(game.initial(0))
    envs = {
        "a Gymnasium env": [gym.make("meeplegym/Pig-v0").unwrapped],
        "a Gymnasium vector env": [gym.make_vec("meeplegym/Pig-v0")],
        "an SB3 env": [meeplegym.make_sb3("Pig")],
        "a PettingZoo env": [meeplegym.make_aec("Pig")],
    }
    objects = envs | {
        "any environment": [env for [env] in envs.values()],
        "a game": [game],
        "a layout's block": [*game.action_layout.values(), *game.observation_layout.values()],
        "a view": [view],
        "an action": view.legal,
        "a picture": [view.picture],
        "a built-in agent": [meeplegym.make_agent(name, game) for name in ("random", "heuristic", "mcts")],
        "an evaluation's or an experiment's results": [
            meeplegym.evaluate(game, "random", episodes=2),
            meeplegym.compare("Pig", "random", episodes=2),
        ],
        "a training run": [meeplegym.train("Pig", steps=1, out=tmp_path / "run", threads=1, progress=False)],
    }
    promised = {label: quoted(cell) for label, cell in table("Object")}
    assert promised.keys() == objects.keys()
    for label, names in promised.items():
        assert [name for one in objects[label] for name in names if not hasattr(one, name)] == [], label


def reached(source):
    """The (module, name) pairs that some code takes from the package."""
    owners = {module.rpartition(".")[2]: module for module in MODULES}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("meeplegym"):
            yield from ((node.module, alias.name) for alias in node.names)
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in owners:
            yield owners[node.value.id], node.attr


def test_examples_use_only_public_names():
    scripts = [path for path in (ROOT / "examples").glob("*.py") if path.name != "demo.py"]
    sources = [path.read_text() for path in scripts] + [text for page in PAGES for text in blocks(page, "python")]
    used = {pair for source in sources for pair in reached(source)}
    public = {(module, name) for module, found in MODULES.items() for name in found.__all__}
    assert ("meeplegym.envs.kit", "rule") in used and used - public == set()
