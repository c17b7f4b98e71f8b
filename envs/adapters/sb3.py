"""Many games as one Stable-Baselines3 `VecEnv`, with masks. Importing this module imports torch."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from meeplegym.envs.adapters import common, render_modes
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.batch import Batch, checked_seed
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.policy import Agent
from meeplegym.envs.runtime.slots import Autoreset


class GameVecEnv(common.Described, VecEnv):
    """To save time, an `info` has the episode's identity and statistics only on its last step, and never a mask."""

    def __init__(
        self,
        model: Model,
        options: Options,
        opponents: Sequence[Agent],
        render_mode: str | None,
        num_envs: int,
        threads: int | None,
    ) -> None:
        self.render_mode = render_modes.checked(render_mode)
        self._batch = Batch(
            model,
            num_envs,
            options,
            opponents,
            autoreset=Autoreset.SAME_STEP,
            threads=threads,
            keep_journals=bool(render_mode),
        )
        self._paths = common.statistic_paths(self._batch)
        super().__init__(self._batch.size, common.observation_space(model), gym.spaces.Discrete(model.num_actions))
        self.metadata = render_modes.metadata()

    def reset(self) -> NDArray[np.float32]:
        for index, (seed, options) in enumerate(zip(self._seeds, self._options, strict=True)):
            common.prepare_reset(self._batch, index, None if seed is None else checked_seed(seed), options)
        self._reset_seeds()
        self._reset_options()
        self._batch.start()
        return self._batch.observations.copy()

    def step_async(self, actions: NDArray[Any]) -> None:
        if not self._batch.started:
            raise gym.error.ResetNeeded("no games have been set up, so call reset()")
        common.load_actions(self._batch, actions)

    def step_wait(self) -> VecEnvStepReturn:
        batch = self._batch
        batch.step()
        reports = batch.reports
        dones = reports["terminated"] | reports["truncated"]
        infos: list[dict[str, Any]] = [{"illegal_action": flag} for flag in reports["illegal_action"].tolist()]
        if batch.all_seats:
            for info, player, rewards in zip(infos, reports["player"].tolist(), batch.rewards.copy(), strict=True):
                info.update(player=player, rewards=rewards)
        for index in np.flatnonzero(dones).tolist():
            infos[index] |= self._last_info(index)
        observations = batch.observations
        batch.detach_observations()
        return observations, reports["reward"].astype(np.float32), dones, infos

    def _last_info(self, index: int) -> dict[str, Any]:
        batch = self._batch
        _, _, truncated, illegal, player, seed, episode_index = batch.final_reports[index].item()
        if illegal:
            batch.warn_of_forfeit()
        outcome = float(batch.outcomes[index, player])
        return common.ending_info(self._paths, outcome, batch.final_tallies[index]) | {
            "terminal_observation": batch.final_observations[index].copy(),
            "TimeLimit.truncated": truncated,
            "is_success": outcome > 0,
            "illegal_action": illegal,
            "split": batch.options.split,
            "seed": seed,
            "episode_index": episode_index,
        }

    def action_masks(self) -> NDArray[np.bool_]:
        return self._batch.masks.astype(bool)

    def _chosen(self, indices: VecEnvIndices) -> list[int]:
        return list(self._get_indices(indices))

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        if method_name == "action_masks":
            return list(self.action_masks()[self._chosen(indices)] if indices is not None else self.action_masks())
        if method_name == "render":
            return [render_modes.render(self.render_mode, partial(self._batch.view, i)) for i in self._chosen(indices)]
        if method_name == "rules_text":
            return [self.rules_text()] * len(self._chosen(indices))
        raise AttributeError(f"the batched environments have action_masks, render and rules_text, not {method_name!r}")

    def get_images(self) -> Sequence[NDArray[np.uint8] | None]:
        return [self._batch.view(index).picture.rgb() for index in range(self.num_envs)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(self._chosen(indices))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if len(self._chosen(indices)) < self.num_envs:
            raise BadInput("the batched environments share their attributes, so set one for all of them")
        setattr(self, attr_name, value)

    def env_is_wrapped(
        self, wrapper_class: type[gym.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False] * len(self._chosen(indices))

    def close(self) -> None:
        """There is nothing to release."""
