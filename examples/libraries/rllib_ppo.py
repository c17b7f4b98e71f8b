"""Masked PPO in RLlib, on a Ray that keeps to this machine: `python examples/libraries/rllib_ppo.py`."""

import gymnasium as gym
import numpy as np
import ray
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule

import meeplegym
from meeplegym.evaluation.workers.cluster import LOOPBACK, loopback_only, without_accelerators

GAME = "ConnectFour"


class Masked(gym.ObservationWrapper):
    """RLlib's masking module looks for the mask in the observation."""

    def __init__(self, config=None):
        super().__init__(gym.make(f"meeplegym:meeplegym/{GAME}-v0", opponent="random", illegal="raise"))
        mask = gym.spaces.Box(0.0, 1.0, (self.action_space.n,))
        self.observation_space = gym.spaces.Dict(observations=self.observation_space, action_mask=mask)

    def observation(self, observation):
        return {"observations": observation, "action_mask": self.unwrapped.action_masks().astype(np.float32)}


class Trained:
    def __init__(self, module):
        self.module = module

    @torch.no_grad()
    def act_arrays(self, obs, masks):
        seen = {"observations": torch.as_tensor(obs), "action_mask": torch.as_tensor(masks).float()}
        return self.module.forward_inference({Columns.OBS: seen})[Columns.ACTION_DIST_INPUTS].argmax(1).numpy()


def main(iterations=20, episodes=1000):
    config = (
        PPOConfig()
        .environment(Masked)
        .env_runners(num_env_runners=0, num_envs_per_env_runner=16)
        .rl_module(rl_module_spec=RLModuleSpec(ActionMaskingTorchRLModule, model_config={"fcnet_hiddens": [128]}))
        .training(train_batch_size_per_learner=2048, minibatch_size=256, num_epochs=4, lr=3e-3)
        .debugging(seed=0)
    )
    # On a cluster of your own, a plain ray.init() does for these two lines.
    with loopback_only(), ray.init("local", num_cpus=1, _node_ip_address=LOOPBACK, **without_accelerators()):
        ppo = config.build_algo()
        for _ in range(iterations):
            ppo.train()
        module = ppo.get_module()
        ppo.stop()
    return meeplegym.evaluate(GAME, Trained(module), "random", episodes)


if __name__ == "__main__":
    print(main())
