"""The examples for other libraries, against the libraries themselves, which the `examples` extra installs."""

import runpy

import gymnasium as gym
import pytest
import torch

import meeplegym
from tests.support import ROOT


@pytest.mark.parametrize(
    ("example", "effort"),
    [("cleanrl_ppo", 11), ("torchrl_ppo", 8), ("tianshou_dqn", 4000), ("rllib_ppo", 2), ("minari_cloning", 150)],
)
def test_an_example_trains_an_agent_that_beats_random_with_legal_moves(example, effort, monkeypatch, tmp_path):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # compiling Tianshou's helpers takes longer than its training
    if example == "rllib_ppo":  # which would log under the home folder
        monkeypatch.setattr("ray.tune.trainable.trainable.DEFAULT_STORAGE_PATH", str(tmp_path))
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        result = runpy.run_path(str(ROOT / "examples" / "libraries" / f"{example}.py"))["main"](effort, 400)
    finally:
        torch.set_num_threads(threads)
    assert result.win_rate_ci[0] > 0.55 and not any(row.illegal_actions for row in result.rows)


def test_torchrl_opens_an_id_a_same_step_batch_and_pettingzoo():
    from torchrl.envs import GymEnv, GymWrapper, PettingZooWrapper

    settings = {"illegal": "fallback", "max_steps": 3}
    batch = gym.make_vec("meeplegym/NavalCombat-v0", 2, autoreset_mode="SameStep", **settings)
    for env in (
        GymEnv("meeplegym/NavalCombat-v0", categorical_action_encoding=True, observation="dict", **settings),
        GymWrapper(batch, categorical_action_encoding=True),
        PettingZooWrapper(meeplegym.make_aec("NavalCombat", **settings), use_mask=True, categorical_actions=True),
    ):
        assert env.rollout(10)["next", "done"].any()
