"""One game as a Gymnasium environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.adapters import common, render_modes
from meeplegym.envs.runtime.batch import Batch, checked_seed
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.policy import Agent
from meeplegym.envs.runtime.view import View

Observation = NDArray[np.float32]


class GameEnv(common.Described, gym.Env[Observation, Any]):
    metadata: dict[str, Any] = render_modes.metadata()

    def __init__(self, model: Model, options: Options, opponents: Sequence[Agent], render_mode: str | None) -> None:
        self.render_mode = render_modes.checked(render_mode)
        self.observation_space = common.observation_space(model)
        self.action_space = gym.spaces.Discrete(model.num_actions)
        self._batch = Batch(model, 1, options, opponents, keep_journals=True)
        self._paths = common.statistic_paths(self._batch)
        self._action_count, self._playing = model.num_actions, False
        self._take_rows()

    def _take_rows(self) -> None:
        self._observation, self._mask = self._batch.observations[0], self._batch.masks[0]
        self._report = self._batch.reports.view(np.uint8)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._take_rows()  # a copy of a row is no longer part of the batch's array

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        seed = None if seed is None else checked_seed(seed)
        common.prepare_reset(self._batch, 0, seed, options)
        super().reset(seed=seed)
        self._batch.start()
        self._playing = True
        observation, _, _, _, info = self._result()
        return observation, info

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        batch = self._batch
        if not self._playing:
            raise gym.error.ResetNeeded("no game is in progress, so call reset()")
        if not (type(action) in (int, np.int64) and 0 <= action < self._action_count):
            action = common.one_action(batch, action)
        batch.actions[0] = action
        batch.step()
        return self._result()

    def _result(self) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        batch = self._batch
        reward, terminated, truncated, illegal, player, seed, episode_index = common.unpack_report(self._report)
        info = {
            "action_mask": self._mask.copy(),
            "player": player,
            "illegal_action": illegal,
            "split": batch.options.split,
            "seed": seed,
            "episode_index": episode_index,
        }
        if batch.all_seats:
            info["rewards"] = batch.rewards[0].copy()
        if terminated or truncated:
            self._playing = False
            info |= common.ending_info(self._paths, batch.outcomes[0, player], batch.final_tallies[0])
        if illegal:
            batch.warn_of_forfeit()
        if self.render_mode == "human":
            self.render()
        return self._observation.copy(), reward, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, in the form that sb3-contrib asks for."""
        return np.array(self._mask, bool)

    def _started(self) -> Batch:
        if not self._batch.started:
            raise gym.error.ResetNeeded("no game has been set up, so call reset()")
        return self._batch

    def view(self) -> View:
        """What an agent in the caller's seat would be given now."""
        return self._started().view(0)

    def position(self) -> str:
        """The game as JSON for `reset(options={"position": ...})`. It holds every seat's secrets."""
        return str(self.game.to_json(self._started().state(0)))

    def render(self) -> Any:
        return render_modes.render(self.render_mode, self.view)
