"""That the learner is MaskablePPO, and that self-play and imitation learn."""

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

import meeplegym
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.batch import Batch
from meeplegym.training.learner import Learner
from meeplegym.training.loop import borrowed_globals
from meeplegym.training.network import NetworkPolicy
from tests.training.small import FILE, NETWORKS, SMALL, TAKE_AWAY, trainer


@pytest.fixture(autouse=True)
def _own_globals():
    with borrowed_globals(1):
        yield


def test_an_update_equals_stock_maskable_ppos(tmp_path):
    learning = {"batch": 256, "epochs": 3, "entropy": 0.1, "clip": 0.02, "share": 1}
    one = trainer(tmp_path, "CreatureBank", learning=learning)
    ours = one.algorithm
    for _ in range(3):
        one.update()
    names = ("n_steps", "batch_size", "n_epochs", "gamma", "gae_lambda", "ent_coef", "vf_coef", "clip_range")
    settings = {name: getattr(ours, name) for name in names} | {"policy_kwargs": ours.policy_kwargs, "device": "cpu"}
    stock = MaskablePPO(NetworkPolicy, one.env, learning_rate=ours.lr_schedule, **settings)
    stock.set_logger(Logger(None, []))
    stock.policy.load_state_dict(ours.policy.state_dict())
    for model in (ours, stock):
        model.policy.optimizer = torch.optim.SGD(model.policy.parameters(), 1.0)
    before = torch.nn.utils.parameters_to_vector(ours.policy.parameters()).detach().clone()
    one.update()

    played = ours.rollout_buffer
    for step in range(ours.n_steps):
        observations, actions, masks = played.observations[step], played.actions[step], played.masks[step]
        assert masks[np.arange(64), actions].all()
        with torch.no_grad():
            values, logs, _ = stock.policy.evaluate_actions(torch.tensor(observations), torch.tensor(actions), masks)
        stock.rollout_buffer.add(
            observations, actions, played.rewards[step], played.episode_starts[step], values, logs, action_masks=masks
        )
    with torch.no_grad():
        last = stock.policy.predict_values(torch.tensor(ours._last_obs))
    stock.rollout_buffer.compute_returns_and_advantage(last, ours._last_episode_starts)
    stock.train()
    moved, expected = (torch.nn.utils.parameters_to_vector(one.policy.parameters()) - before for one in (ours, stock))
    assert expected.abs().max() > 1e-3
    torch.testing.assert_close(moved, expected, atol=1e-6, rtol=1e-3)


def test_a_capped_game_is_worth_its_value_and_an_ending_is_not(tmp_path):
    for cap, rewards in [(1, {0.25}), (None, {-1.0, 0.0, 1.0})]:  # nobody can win in one move
        one = trainer(tmp_path, TAKE_AWAY, max_steps=cap, reward="outcome", learning={"gamma": 0.5})
        value = one.algorithm.policy.mlp_extractor.value
        value.weight.data.zero_()
        value.bias.data.fill_(0.5)
        one.update()
        assert set(one.algorithm.rollout_buffer.rewards.ravel().tolist()) == rewards


def test_the_learner_saves_loads_and_predicts_as_an_sb3_model(tmp_path):
    one = trainer(tmp_path, "CreatureBank", imitation={"share": 1})
    one.update()
    one.algorithm.save(tmp_path / "model.zip")
    observations, masks = one.env.reset(), one.env.action_masks()
    models = (one.algorithm, Learner.load(tmp_path / "model.zip", device="cpu"))
    first, second = (model.predict(observations, action_masks=masks, deterministic=True)[0] for model in models)
    assert first.tolist() == second.tolist() and masks[np.arange(64), first].all()


def test_self_play_beats_random_from_either_seat(tmp_path):
    opponents = {"agents": [], "every": 4}
    run = meeplegym.train(TAKE_AWAY, out=tmp_path, steps=25_000, opponents=opponents, progress=False, **SMALL)
    for seat in (0, 1):
        assert meeplegym.evaluate(TAKE_AWAY, "random", "random", seat=seat).win_rate_ci[1] < 0.6
        assert meeplegym.evaluate(TAKE_AWAY, run, "random", seat=seat).win_rate_ci[0] > 0.9


def test_opponents_come_by_weight_and_last_a_whole_episode(tmp_path):
    opponents = {"agents": {"random": 1, f"{FILE}:best_play": 0}, "self_play": 3, "keep": 2, "every": 1}
    one = trainer(tmp_path, TAKE_AWAY, opponents=opponents, learning={"rollout": 1})
    batch, met, seats = one.env._batch, {}, {}
    for _ in range(60):
        one.update()
        for episode in batch.slots["episode"]:
            opponent = batch.opponents[episode["seats"]["policy"][1 - episode["seat"]]]
            assert met.setdefault(int(episode["key"]), opponent) is opponent
            seats[int(episode["key"])] = episode["seat"]
    names = [opponent.name.partition(" ")[0] for opponent in met.values()]
    assert set(names) == {"random", "self"} and names.count("random") / len(names) == pytest.approx(0.25, abs=0.05)
    assert np.mean(list(seats.values())) == pytest.approx(0.5, abs=0.06)
    assert list(one.pool.past) == [59 * 64, 60 * 64] and len(batch.opponents) < 16  # places are reused


@pytest.mark.parametrize("teacher", [f"{FILE}:best_play", f"{NETWORKS}:ArrayTeacher"])
def test_imitation_copies_a_python_agent(teacher, tmp_path):
    imitation = {"agent": teacher, "share": 1}
    run = meeplegym.train(TAKE_AWAY, out=tmp_path, steps=12_000, imitation=imitation, progress=False, **SMALL)
    game = meeplegym.load_game(TAKE_AWAY)
    agent = meeplegym.make_agent(run, game)
    for view in game.view(game.initial(0, count=40)):
        assert agent.act(view).id + 1 == (view.data.stones % 4 or 1)


def test_an_anchor_pulls_towards_the_teacher_while_the_policy_learns_by_reward(tmp_path):
    imitation, game = {"agent": f"{FILE}:always_one", "anchor": 100}, meeplegym.load_game(TAKE_AWAY)
    run = meeplegym.train(TAKE_AWAY, out=tmp_path, steps=12_000, imitation=imitation, progress=False, **SMALL)
    agent = meeplegym.make_agent(run, game)
    assert {agent.act(view).id for view in game.view(game.initial(0, count=40))} == {0}


def test_a_compiled_teacher_advises_its_best_moves(tmp_path):
    one = trainer(tmp_path, "CreatureBank", imitation={"share": 1}, threads=2, vary={"board": ["regular", "naval"]})
    one.update()
    heuristic = meeplegym.make_agent("heuristic", one.plan.game)
    for index, advice in enumerate(one.algorithm.teacher(one.env._batch.observations)):
        values = {action.id: value for action, value in heuristic.analyse(one.env._batch.view(index))}
        assert values[advice] == max(values.values())


def test_a_teacher_of_arrays_is_given_the_whole_batch_and_no_views(tmp_path, monkeypatch):
    monkeypatch.delattr(next(kind for kind in Batch.__mro__ if "view" in vars(kind)), "view")
    one = trainer(tmp_path, TAKE_AWAY, imitation={"agent": f"{NETWORKS}:ArrayTeacher", "share": 1})
    one.update()
    assert one.plan.teacher.agent.sizes == {64}


def test_rules_vary_by_episode_except_where_a_stage_sets_them(tmp_path):
    vary = {"Difficulty": ["Easy", "hard"], "bank": ["crypt", "imp cache"]}
    stages = [{"until": 0.5, "rules": {"bank": "crypt"}}]
    one, seen = trainer(tmp_path, "CreatureBank", steps=512, vary=vary, curriculum=stages), []
    for _ in range(2):
        one.update()
        seen.append(
            {(rules.difficulty, rules.bank) for rules in (one.env._batch.model_at(at).rules for at in range(64))}
        )
    assert seen[0] == {("easy", "crypt"), ("hard", "crypt")}
    assert seen[1] == seen[0] | {("easy", "imp_cache"), ("hard", "imp_cache")}
    assert one.config.vary == {"difficulty": ["easy", "hard"], "bank": ["crypt", "imp_cache"]}


def test_a_teachers_illegal_move_is_named(tmp_path):
    with pytest.raises(BadInput, match="always_three, chose the illegal action 2"):
        trainer(tmp_path, TAKE_AWAY, imitation={"agent": f"{FILE}:always_three", "share": 1}).update()
