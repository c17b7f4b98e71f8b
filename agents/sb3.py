"""Stable-Baselines3's and sb3-contrib's models as agents. Importing this module imports torch."""

import threading
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.policies import BasePolicy

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.model import Model

MODELS = (BaseAlgorithm, BasePolicy)
_asking = threading.Lock()  # a policy keeps its latest distribution in itself, so threads must take turns


class ModelAgent:
    """Plays the legal action that a model rates highest, whether or not it was trained with masks.

    It holds the model's own policy, so it follows any later training, and the model's `VecNormalize` if there is one.
    """

    def __init__(self, model: BaseAlgorithm | BasePolicy, game: Model | None = None) -> None:
        self.name = type(model).__name__
        self.policy: Any = model.policy if isinstance(model, BaseAlgorithm) else model
        self.normalizer = model.get_vec_normalize_env() if isinstance(model, BaseAlgorithm) else None
        if hasattr(self.policy, "lstm_actor"):
            raise BadInput(f"a {self.name} has a memory: wrap it in an agent with reset() and act(view)")
        if not any(hasattr(self.policy, part) for part in ("get_distribution", "q_net", "quantile_net")):
            raise BadInput(f"a {self.name} does not rate each action, so it cannot keep to the legal ones")
        space = self.policy.observation_space
        self.blocks: Any = {name: box.shape for name, box in space.items()} if isinstance(space, spaces.Dict) else None
        if game is not None:
            self._check_sizes(game.observation_layout.size, game.num_actions, game.name)
        if game is not None and self.blocks is not None:
            if self.blocks != (blocks := {name: block.shape for name, block in game.observation_layout.items()}):
                raise BadInput(f"the {self.name} observes {self.blocks}, and {game.name} gives {blocks}")
            self.blocks = blocks  # in the observation's order, which a wrapper may have sorted

    def _check_sizes(self, features: int, actions: int, game: str) -> None:
        seen, chosen = self.policy.observation_space, self.policy.action_space
        if spaces.flatdim(seen) != features or chosen != spaces.Discrete(actions):
            raise BadInput(
                f"the {self.name} observes {spaces.flatdim(seen)} numbers and chooses from {chosen}, "
                f"and {game} has {features} numbers and {actions} actions"
            )

    def _shaped(self, observations: NDArray[np.float32]) -> Any:
        if self.blocks is None:
            return observations.reshape(-1, *self.policy.observation_space.shape)
        parts = np.split(observations, np.cumsum([np.prod(shape) for shape in self.blocks.values()])[:-1], axis=1)
        return {name: part.reshape(-1, *shape) for (name, shape), part in zip(self.blocks.items(), parts, strict=True)}

    def _ratings(self, observations: Any) -> Any:
        policy = self.policy
        if hasattr(policy, "get_distribution"):
            return policy.get_distribution(observations).distribution.logits
        return policy.q_net(observations) if hasattr(policy, "q_net") else policy.quantile_net(observations).mean(1)

    def act_arrays(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[np.intp]:
        self._check_sizes(observations.shape[1], masks.shape[1], "this game")
        shaped = self._shaped(observations)
        if self.normalizer is not None:
            shaped = self.normalizer.normalize_obs(shaped)
        with _asking, torch.no_grad():
            training = self.policy.training
            self.policy.set_training_mode(False)
            ratings = self._ratings(self.policy.obs_to_tensor(shaped)[0]).cpu().numpy()
            self.policy.set_training_mode(training)
        chosen: NDArray[np.intp] = np.where(masks, ratings, -np.inf).argmax(1)
        return chosen
