"""Masked DQN in Tianshou: `python examples/libraries/tianshou_dqn.py`."""

import gymnasium as gym
import numpy as np
import torch
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Batch, Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import meeplegym

GAME, ENVS = "ConnectFour", 16


class Masked(gym.ObservationWrapper):
    """Tianshou looks for the mask in the observation."""

    def __init__(self):
        super().__init__(gym.make(f"meeplegym/{GAME}-v0", opponent="random", illegal="raise"))
        mask = gym.spaces.MultiBinary(int(self.action_space.n))
        self.observation_space = gym.spaces.Dict(obs=self.observation_space, mask=mask)

    def observation(self, observation):
        return {"obs": observation, "mask": self.unwrapped.action_masks()}


class Trained:
    def __init__(self, policy):
        self.q_learner = policy

    @torch.no_grad()
    def act_arrays(self, obs, masks):
        return self.q_learner(Batch(obs=Batch(obs=obs, mask=masks), info={})).act


def main(steps=50_000, episodes=1000):
    torch.manual_seed(0)
    np.random.seed(0)  # which Tianshou explores with
    envs, game = DummyVectorEnv([Masked] * ENVS), meeplegym.load_game(GAME)
    network = Net(state_shape=game.observation_layout.size, action_shape=game.num_actions, hidden_sizes=[128, 128])
    policy = DiscreteQLearningPolicy(model=network, action_space=envs.action_space[0], eps_training=0.2)
    dqn = DQN(policy=policy, optim=AdamOptimizerFactory(lr=1e-3), n_step_return_horizon=3, target_update_freq=50)
    envs.seed(0)
    dqn.run_training(
        OffPolicyTrainerParams(
            training_collector=Collector(dqn, envs, VectorReplayBuffer(20_000, ENVS), exploration_noise=True),
            max_epochs=1,
            epoch_num_steps=steps,
            collection_step_num_env_steps=10 * ENVS,
            update_step_num_gradient_steps_per_sample=0.05,
            batch_size=128,
            verbose=False,
            show_progress=False,
        )
    )
    return meeplegym.evaluate(GAME, Trained(policy), "random", episodes)


if __name__ == "__main__":
    print(main())
