import signal

import numpy as np
import pytest
import torch

import meeplegym
from meeplegym.envs.io.errors import BadInput
from meeplegym.training import runs
from meeplegym.training.config import Config, changed
from meeplegym.training.expert_iteration import ExpertIteration
from meeplegym.training.loop import borrowed_globals
from meeplegym.training.plan import Plan
from meeplegym.training.replay import ReplayBuffer
from meeplegym.training.selfplay import Samples, _Step, _targets
from tests.support import ROOT
from tests.training.networks import decisions
from tests.training.small import NETWORKS, TAKE_AWAY

SMALL = {
    "algorithm": "expert_iteration",
    "envs": 32,
    "threads": 1,
    "reward": "outcome",
    "network": {"kind": "flat", "hidden": [32]},
    "search": {"sims": 8, "mix": 0, "playout": "random"},
    "learning": {"batch": 64, "epochs": 2, "learning_rate": 0.02},
    "replay": {"size": 1000},
    "opponents": {"agents": []},
    "validation": {"times": 1, "episodes": 8, "opponent": "random"},
}


def train(out, game=TAKE_AWAY, **settings):
    return meeplegym.train(game, out=out, progress=False, **SMALL | {"imitation": {"share": 0}} | settings)


def generated(folder, game, **settings):
    with borrowed_globals(1):
        trainer = ExpertIteration(Plan(changed(changed(Config(game=game), SMALL), settings), game), folder)
        try:
            return trainer._generate()
        finally:
            trainer._backend.close()


@pytest.mark.parametrize("network", [SMALL["network"], {"kind": f"{NETWORKS}:Mine"}], ids=["built in", "own"])
def test_it_learns_best_play_and_its_values_from_nothing(network, tmp_path):
    run, game = train(tmp_path, steps=4000, network=network), meeplegym.load_game(TAKE_AWAY)
    agent = meeplegym.make_agent(run, game)
    views = {view.data.stones: view for view in decisions(game, 200) if view.data.stones > 1}
    assert len(views) == 14 and run.steps == 4000
    assert all(agent.act(view).id + 1 == stones % 4 for stones, view in views.items() if stones % 4)
    assert all((agent.value(view) > 0) == (stones % 4 > 0) for stones, view in views.items())
    assert meeplegym.evaluate(game, f"mcts:policy={run.folder},sims=4", "random", 60, threads=1).win_rate > 0.9


def test_value_targets_are_lambda_returns_of_each_seats_own_searches():
    def step(seats, values):
        samples = Samples(*np.zeros((3, 2, 1)), np.array(values, np.float32))
        return _Step(np.arange(2), np.array(seats), np.full(2, 0.25), samples)

    steps = [step([0, 0], [0.2, 0.2]), step([1, 0], [-0.6, 0.6]), step([0, 0], [0.6, 0.8])]
    _targets(steps, np.array([[1, -1], [np.nan, np.nan]]), 0.5, "shaped")  # the second game met its cap
    found = np.array([one.samples.values for one in steps]) + 0.25
    np.testing.assert_allclose(found, [[0.5, 0.45], [-0.8, 0.7], [0.8, 0.8]], rtol=1e-6)


def test_the_buffer_keeps_the_newest_decisions():
    buffer, rng = ReplayBuffer(5, torch.device("cpu")), np.random.default_rng(0)
    for first, stop, kept in [(1, 4, {1, 2, 3}), (4, 8, {3, 4, 5, 6, 7}), (8, 20, {15, 16, 17, 18, 19})]:
        buffer.add(Samples(*[np.arange(first, stop)] * 4))
        [(observations, _, _, values)] = buffer.batches(1, 200, rng)
        assert set(values.tolist()) == kept and (observations == values).all()


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        (f"{ROOT}/examples/own_game.py:HighCard", {"vary": {"players": [2, 3, 4]}}),
        ("Pig", {"opponents": {"agents": ["heuristic"]}, "rules": {"goal": 20}}),
    ],
)
def test_the_games_do_not_depend_on_how_they_are_shared_out(game, settings, tmp_path):
    alone, shared = (generated(tmp_path, game, threads=threads, **settings) for threads in (1, 3))
    np.testing.assert_equal(tuple(alone), tuple(shared))
    assert len(alone.values) >= 32 and not alone.policies[alone.masks == 0].any()
    np.testing.assert_allclose(alone.policies.sum(1), 1, rtol=1e-5)


def test_against_a_named_opponent_it_learns_from_its_own_seat_alone(tmp_path):
    opponents = {"agents": [f"{TAKE_AWAY.removesuffix('TakeAway')}best_play"], "self_play": 0}
    samples = generated(tmp_path, TAKE_AWAY, seat=1, opponents=opponents, learning={"gae_lambda": 1})
    lost = samples.observations.argmax(1) % 4 == 0  # best play never lets go of such a heap
    assert lost.mean() > 0.6 and (samples.values[lost] == -1).all()


def test_a_resumed_run_keeps_its_optimiser_and_deals_new_games(tmp_path):
    train(tmp_path, steps=300)
    before, stopped = runs.read_checkpoint(tmp_path)
    run = meeplegym.train(tmp_path, resume=True, steps=301, progress=False)
    after, ended = runs.read_checkpoint(tmp_path)
    assert [point.steps for point in run.validations] == [0, 300, 301]
    assert ended.games == stopped.games + 32
    assert after["optimiser/logits.bias/step"] == before["optimiser/logits.bias/step"] + 1


def test_it_starts_from_a_policy_without_a_value_head(tmp_path):
    old = ROOT / "tests/formats/v1/runs/maskable_ppo"
    config = runs.read_settings(old).config
    settings = {"algorithm": "expert_iteration", "envs": 8, "search": {"sims": 4}, "validation": {"episodes": 2}}
    run = meeplegym.train(config.game, init=old, steps=60, out=tmp_path, threads=1, progress=False, **settings)
    was, now = (meeplegym.make_agent(one, config.game).policy for one in (old, run))
    assert (was.value_of, now.value_of) == (None, "shaped")
    assert 0 < np.abs(now.tensors["logits.weight"] - was.tensors["logits.weight"]).max() < 0.01


def test_ray_plays_the_same_games_and_leaves_sigterm_alone(tmp_path):
    pytest.importorskip("ray")
    handler = signal.getsignal(signal.SIGTERM)
    here, there = (
        train(tmp_path / name, "Pig", steps=600, rules={"goal": 20}, **where)
        for name, where in {"here": {}, "there": {"backend": "ray", "workers": 2}}.items()
    )
    assert meeplegym.make_agent(here, "Pig").revision == meeplegym.make_agent(there, "Pig").revision
    assert signal.getsignal(signal.SIGTERM) is handler


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"imitation": {"share": 0.5}}, "imitation needs the algorithm maskable_ppo"),
        ({"reward": "loot"}, 'needs the reward "outcome" or "shaped"'),
        ({"algorithm": "maskable_ppo"}, r"under \[search\] need the algorithm expert_iteration"),
        ({"search": {"simz": 4}}, "Did you mean 'sims'"),
        ({"callback": lambda *_: True}, "a callback is for Stable-Baselines3"),
        ({"address": "127.0.0.1:1"}, "add --backend ray"),
        ({"replay": {"size": 10**8}, "steps": 10**8}, "lower the replay size"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(settings, message, tmp_path):
    with pytest.raises(BadInput, match=message):
        train(tmp_path / "run", "CreatureBank", **settings)
    assert not (tmp_path / "run").exists()
