import gymnasium as gym
import numpy as np
import pytest
from sb3_contrib import QRDQN, MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import VecNormalize

import meeplegym


def positions(envs, steps=12):
    observations = envs.reset()
    for _ in range(steps):
        masks = envs.env_method("action_masks")
        observations = envs.step(np.array([np.flatnonzero(mask)[-1] for mask in masks]))[0]
    return observations, np.array(envs.env_method("action_masks"))


@pytest.mark.parametrize(("observation", "policy"), [("flat", "MlpPolicy"), ("dict", "MultiInputPolicy")])
def test_a_masked_model_plays_as_it_predicts_behind_its_normalizer(observation, policy):
    envs = VecNormalize(meeplegym.make_sb3("NavalCombat", 32, seed=0, observation=observation))
    model = MaskablePPO(policy, envs, n_steps=2, seed=0)
    normalized, masks = positions(envs)
    raw = envs.get_original_obs()
    flat = raw if observation == "flat" else np.hstack([block.reshape(32, -1) for block in raw.values()])
    expected, _ = model.predict(normalized, action_masks=masks, deterministic=True)
    assert (meeplegym.make_agent(model, "NavalCombat").act_arrays(flat, masks) == expected).all()
    assert len(set(expected)) > 3


@pytest.mark.parametrize("algorithm", [PPO, DQN, QRDQN])
def test_a_model_without_masks_plays_its_choice_if_that_is_legal_and_never_an_illegal_one(algorithm):
    envs = meeplegym.make_sb3("ConnectFour", 32, seed=0, opponent="random")
    model = algorithm("MlpPolicy", envs, seed=0, **({"n_steps": 2} if algorithm is PPO else {"buffer_size": 64}))
    observations, masks = positions(envs)
    agent, (own, _) = meeplegym.make_agent(model, "ConnectFour"), model.predict(observations, deterministic=True)
    assert (agent.act_arrays(observations, np.ones_like(masks)) == own).all()
    assert (agent.act_arrays(observations, np.arange(7) != own[:, None]) != own).all()


def test_a_model_is_evaluated_and_is_an_opponent():
    model = MaskablePPO("MlpPolicy", meeplegym.make_sb3("ConnectFour", 32), n_steps=2, seed=0)
    result = meeplegym.evaluate("ConnectFour", model, "random", 40, illegal="raise")
    assert (result.agent, result.episodes) == ("MaskablePPO", 40)
    envs = gym.make_vec("meeplegym/ConnectFour-v0", 8, opponent=[model, model.policy], seat=1, illegal="raise")
    assert (envs.reset(seed=0)[0].sum(1) == 1).all()


def test_a_model_that_cannot_play_is_explained():
    envs = meeplegym.make_sb3("ConnectFour", 32)
    with pytest.raises(ValueError, match=r"observes 84 numbers.*Pig has"):
        meeplegym.make_agent(PPO("MlpPolicy", envs, n_steps=2), "Pig")
    with pytest.raises(ValueError, match="has a memory"):
        meeplegym.make_agent(RecurrentPPO("MlpLstmPolicy", envs, n_steps=4), "ConnectFour")
