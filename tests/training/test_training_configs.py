"""Configs, and the policies that ship."""

import json
import re

import numpy as np
import pytest

import meeplegym
from meeplegym.agents.learned import agent as learned
from meeplegym.envs.io.errors import BadInput, snake_case
from meeplegym.envs.runtime.registry import BUILT_IN
from meeplegym.training.algorithms import learning_rate
from meeplegym.training.config import changed, config_from, load_config
from meeplegym.training.plan import Plan
from meeplegym.training.runs import read_settings
from meeplegym.training.ship import recipes, ship
from tests.support import ROOT

BRIEF = {"steps": 1, "envs": 8, "threads": 1, "validation": {"episodes": 2}, "progress": False}


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_games_config_trains(name, tmp_path):
    run = meeplegym.train(name, out=tmp_path, **BRIEF)
    assert json.loads((tmp_path / "policy.json").read_text())["game"] == name
    assert meeplegym.evaluate(name, run, episodes=2).illegal_actions == 0


def test_a_games_name_means_its_file():
    assert load_config("creature-bank")[0] == load_config(ROOT / "configs" / "creature_bank.toml")[0]


def test_the_manuals_config_is_valid(tmp_path):
    (tmp_path / "doc.toml").write_text(
        re.search(r"```toml\n(.*?)```", (ROOT / "docs/training.md").read_text(), re.S)[1]
    )
    assert Plan(*load_config(tmp_path / "doc.toml")).rules_at(0).base.rules.board == "regular"


def test_a_config_from_windows_reads_like_a_clean_one(tmp_path):
    text = 'Game = "creature bank"\r\nAlgorithm = "Maskable-PPO"\r\nSteps = 1e6\r\n[Learning]\r\nGAE-Lambda = 0.5\r\n'
    (tmp_path / "My Run.TOML").write_text(text, encoding="utf-8-sig", newline="")
    config = Plan(*load_config(str(tmp_path / "My Run.TOML"))).config
    assert (config.game, config.steps, config.learning.gae_lambda) == ("CreatureBank", 10**6, 0.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("step = 5", "Did you mean 'steps'"),
        ("steps = 0", "steps=0"),
        ("steps = true", "steps=True"),
        ("version = 2", "upgrade"),
        ("steps = ", "not valid TOML"),
        ("learning.epoch = 1", "Did you mean 'epochs'"),
        ("rules.bank = 'cript'", "Did you mean 'crypt'"),
        ("reward = 'lot'", "Did you mean 'loot'"),
        ("device = 'gpu'", "cannot use the device 'gpu'"),
        ("vary.difficulty = 'easy'", "give difficulty a list"),
        ("vary.difficulty = ['easy', 'hardd']", "Did you mean 'hard'"),
        ("seat = 1", "from 0 to 0"),
        ("network = {kind = 'structured'}\nalgorithm = 'dqn'", 'kind = "flat"'),
        ("network.hidden = [4096, 4096, 4096, 4096]", "the limit is 33,554,432"),
        ("envs = 65536\nlearning.rollout = 4096", "lower envs or rollout"),
        ("imitation = {agent = 'heuristik', share = 0.5}", "Did you mean 'heuristic'"),
        ("opponents = {agents = [], self_play = 0}", "a weight above 0"),
        ("curriculum = [{until = 0.5, rules = {}}, {until = 0.2, rules = {}}]", "must end later"),
        ("curriculum = [{until = 0.5, rules = {difficulty = 'easi'}}]", "Did you mean 'easy'"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(text, message, tmp_path, cli):
    (tmp_path / "bad.toml").write_text(f'game = "CreatureBank"\n{text}\n')
    done = cli("train", tmp_path / "bad.toml", "--out", tmp_path / "run")
    assert (done.status, done.out) == (2, "") and message in done.err
    assert not (tmp_path / "run").exists()


def test_resuming_from_a_file_takes_its_new_steps_and_refuses_its_new_rules(tmp_path):
    config, folder = tmp_path / "run.toml", tmp_path / "run"
    text = 'game = "CreatureBank"\nenvs = 2\nseed = 1\nvalidation.episodes = 2\nsteps = {}\nrules.bank = "{}"'
    config.write_text(text.format(32, "crypt"))
    meeplegym.train(config, out=folder, seed=7, threads=1)
    config.write_text(text.format(64, "crypt"))
    assert meeplegym.train(config, out=folder, resume=True).steps == 64
    config.write_text(text.format(96, "imp_cache"))
    with pytest.raises(BadInput, match=r"rules\.bank='crypt', not 'imp_cache'"):
        meeplegym.train(config, out=folder, resume=True)


def test_a_run_of_the_first_release_keeps_adam_and_whole_rollouts():
    learning = read_settings(ROOT / "tests/formats/v1/runs/maskable_ppo").config.learning
    assert (learning.muon, learning.share) == (0, 1)


@pytest.mark.parametrize("name", [name for name, module in BUILT_IN.items() if not module.startswith("classic.")])
def test_a_shipped_policy_is_small_recorded_and_beats_random(name):
    assert sum(path.stat().st_size for path in learned.SHIPPED.glob(f"{snake_case(name)}.*")) <= 10**6
    record = json.loads(learned.shipped_file(name).with_suffix(".json").read_text())["training"]
    config, wanted = config_from(record["config"], name), changed(load_config(name)[0], recipes()[name])
    assert record["steps"] >= config.steps and 0 < record["seconds"] <= 30 * 60
    free = {"rules", "threads", "checkpoint_seconds"}  # a run spells its rules out
    assert config.model_dump(exclude=free) == wanted.model_dump(exclude=free)
    assert config.rules == meeplegym.load_game(name, **wanted.rules).rules.model_dump(mode="json")
    others = "self" if meeplegym.load_game(name).cooperative else "random"
    trained, untrained = (meeplegym.evaluate(name, agent, others, 50) for agent in ("ppo", "random"))
    assert trained.mean_return_ci[0] > untrained.mean_return_ci[1]


@pytest.mark.parametrize(("hidden", "fits"), [(16, True), (600, True), (900, False)])  # 669 weights for each unit
def test_shipping_makes_a_run_the_ppo_agent(hidden, fits, tmp_path, monkeypatch):
    monkeypatch.setattr(learned, "SHIPPED", tmp_path / "policies")
    with pytest.raises(BadInput, match="no ppo policy ships for CreatureBank"):
        meeplegym.make_agent("ppo", "CreatureBank")
    run = meeplegym.train("CreatureBank", out=tmp_path / "run", network={"kind": "flat", "hidden": [hidden]}, **BRIEF)
    if not fits:
        with pytest.raises(BadInput, match="fit in 1 MB"):
            ship(run.folder)
        return
    assert ship(run.folder).stat().st_size < 10**6
    shipped, trained = (meeplegym.make_agent(spec, "CreatureBank").policy.tensors for spec in ("ppo", run))
    np.testing.assert_allclose(shipped["trunk_0.weight"], trained["trunk_0.weight"], rtol=1e-3, atol=1e-7)
    with pytest.raises(BadInput, match="--replace"):
        ship(run.folder)


def test_the_warm_start_has_its_own_falling_rate():
    learning = {"learning_rate": 0.002, "final_learning_rate": 0.0}
    config = config_from(
        {"game": "Pig", "learning": learning, "imitation": {"share": 0.5, "learning_rate": 0.01}}, "test"
    )
    rates = [learning_rate(config, share) for share in (0, 0.25, 0.5, 0.75)]
    assert rates == pytest.approx([0.01, (0.01 + 0.0015) / 2, 0.001, 0.0005])
