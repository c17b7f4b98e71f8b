import json
import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import safetensors.numpy
import torch
from scipy.stats import chisquare

import meeplegym
from meeplegym.agents.learned.files import read_tensors, write_policy, write_tensors
from meeplegym.agents.learned.shape import Architecture, Shape
from meeplegym.envs.io.errors import BadInput
from tests.training.networks import decisions, policy_of, random_network


@pytest.fixture
def saved(tmp_path):
    game = meeplegym.load_game("CreatureBank")
    write_policy(tmp_path / "policy.safetensors", policy_of(random_network(game, hidden=(16,), width=4)), game, {})
    return tmp_path


@pytest.mark.parametrize("name", ["CreatureBank", "NavalCombat"])
@pytest.mark.parametrize(
    "architecture",
    [
        {},
        {"kind": "structured", "width": 70, "hidden": (65,)},
        {"kind": "flat", "hidden": (24,)},
        {"neighbours": True, "raw": False, "width": 5, "hidden": (9, 7, 11)},
        {"neighbours": True, "targets_only": ("Board",), "width": 5},
    ],
)
def test_the_compiled_network_gives_torchs_probabilities(name, architecture, tmp_path):
    game = meeplegym.load_game(name)
    network = random_network(game, **architecture)
    write_policy(tmp_path / "mine.safetensors", policy_of(network), game, {})
    agent = meeplegym.make_agent(tmp_path / "mine.safetensors", game)
    for view in decisions(game, 80):
        observation, mask = torch.tensor(view.obs)[None], torch.tensor(view.mask)[None]
        logits, compiled = (network(observation, given)[0][0].detach().double() for given in (None, mask))
        torch.testing.assert_close(compiled[view.mask == 1], logits[view.mask == 1], atol=1e-5, rtol=1e-5)
        expected = logits[view.mask == 1].log_softmax(0).numpy()
        ranked = agent.analyse(view)
        found = [share for _, share in sorted(ranked, key=lambda pair: pair[0].id)]
        np.testing.assert_allclose(np.log(found), expected, atol=1e-4)
        assert agent.act(view).id == ranked[0][0].id == view.legal[expected.argmax()].id


def test_a_space_reads_its_neighbours_and_zeros_off_the_board():
    game = meeplegym.load_game("CreatureBank")
    shape = Shape(Architecture(neighbours=True), game.observation_layout, game.action_layout)
    board = next(encoder for encoder in shape.encoders if encoder.block.board)
    assert board.cells[0, :9].tolist() == [-1, -1, -1, -1, 0, 1, -1, 4, 5]  # a corner of 5 by 4
    assert board.cells[5, 9:18].tolist() == [20, 21, 22, 24, 25, 26, 28, 29, 30]  # r1c1 on the second plane
    assert [kind.name for kind in board.targets] == ["deploy", "move"]


def test_sampling_follows_the_probabilities(saved):
    game = meeplegym.load_game("CreatureBank")
    view = next(decisions(game, 1))
    odds = {action.id: share for action, share in meeplegym.make_agent(saved, game).analyse(view)}
    agent = meeplegym.make_agent(f"{saved}:sample=true", game)
    drawn = [agent.act(view).id for _ in range(3000)]
    assert chisquare([drawn.count(action) for action in odds], [3000 * share for share in odds.values()]).pvalue > 1e-3
    assert {action.id: share for action, share in agent.analyse(view)} == odds


@pytest.mark.parametrize("option", ["", ":sample=true"])
def test_episodes_depend_on_neither_batch_nor_threads_nor_pickling(saved, option):
    agent = meeplegym.make_agent(f"{saved}{option}", "CreatureBank")
    many = meeplegym.evaluate("CreatureBank", agent, episodes=200, workers=2)
    few = meeplegym.evaluate("CreatureBank", pickle.loads(pickle.dumps(agent)), episodes=5, workers=1)
    assert few.rows == many.rows[:5]
    assert many.illegal_actions == 0


def test_a_policy_plays_without_torch(saved):
    program = (
        f"import sys, meeplegym; meeplegym.evaluate('CreatureBank', {str(saved / 'policy.json')!r}, episodes=3)\n"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_policy_plays_under_other_rules_but_no_other_game(saved):
    assert meeplegym.evaluate("CreatureBank", saved, episodes=3, rules={"board": "regular"}).episodes == 3
    for agent in (saved, meeplegym.make_agent(saved, "CreatureBank")):
        with pytest.raises(BadInput, match="is for CreatureBank, not NavalCombat"):
            meeplegym.evaluate("NavalCombat", agent, episodes=1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda document: document.update(version=2), "upgrade"),
        (lambda document: document.update(format="other"), "not a meeplegym policy"),
        (lambda document: document.pop("architecture"), "'architecture' is missing"),
        (lambda document: document["architecture"].update(width=5), "do not have the shapes"),
        (lambda document: document["observation_layout"][0].update(shape=[6, 38]), r"it has allies\[6, 38\]"),
        (lambda document: document["action_layout"].pop(), "another action layout"),
    ],
)
def test_a_wrong_description_is_named(saved, change, message):
    document = json.loads((saved / "policy.json").read_text())
    change(document)
    (saved / "policy.json").write_text(json.dumps(document))
    with pytest.raises(BadInput, match=message):
        meeplegym.make_agent(saved, "CreatureBank")


def as_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("data", "{}")


def with_nan(path):
    tensors, _ = read_tensors(path)
    write_tensors(path, tensors | {"logits.bias": tensors["logits.bias"] * np.nan})


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4] + b"\0\0\0\0"), "checksum"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: safetensors.numpy.save_file({"x": np.zeros(1)}, path), "not written by meeplegym"),
        (lambda path: path.with_suffix(".json").unlink(), "policy.json, beside it"),
        (as_zip, "Stable-Baselines3"),
        (with_nan, "not finite"),
    ],
)
def test_wrong_weights_are_named(saved, spoil, message):
    spoil(saved / "policy.safetensors")
    with pytest.raises(BadInput, match=message):
        meeplegym.make_agent(saved / "policy.safetensors", "CreatureBank")


def test_other_mistakes_are_named(saved, tmp_path_factory):
    with pytest.raises(BadInput, match="not a run folder"):
        meeplegym.make_agent(tmp_path_factory.mktemp("empty"), "CreatureBank")
    with pytest.raises(BadInput, match="Did you mean 'sample'"):
        meeplegym.make_agent(f"{saved}:sampel=true", "CreatureBank")
