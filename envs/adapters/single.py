"""One game as a Gymnasium environment."""

import operator
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.adapters import common, render_modes
from meeplegym.envs.adapters.base import LoneGame, PoolReader
from meeplegym.envs.adapters.common import unpack_step
from meeplegym.envs.adapters.guard import in_use
from meeplegym.envs.adapters.observations import ObservationForm
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.policy import Agent
from meeplegym.envs.runtime.view import View

Step = tuple[Any, float, bool, bool, dict[str, Any]]


class GameEnv(LoneGame, gym.Env[Any, Any]):
    metadata: dict[str, Any] = render_modes.metadata()

    def __init__(
        self,
        model: Model,
        options: Options,
        opponents: Sequence[Agent],
        render_mode: str | None,
        *,
        weights: Sequence[float] | None = None,
        read_pool: PoolReader | None = None,
        observation: str = "flat",
    ) -> None:
        self.render_mode = render_modes.checked(render_mode)
        self._form = ObservationForm(model.observation_layout, observation)
        self.observation_space = self._form.space()
        self.action_space = gym.spaces.Discrete(model.num_actions)
        self._adopt(Batch(model, 1, options, opponents, weights=weights, threads=1, keep_journals=True), read_pool)
        self._info = {"action_mask": None} | common.blank_info(self._batch) | ({} if opponents else {"rewards": None})

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        with self._guard:
            common.prepare_reset(self._batch, 0, None if seed is None else common.narrowed_seed(seed), options)
            super().reset(seed=None if seed is None else operator.index(seed))
            self._batch.start()
            self._playing, self._info = True, common.episode_info(self._info, common.unpack_report(self._report))
            observation, _, _, _, info = self._result()
        return observation, info

    def step(self, action: Any) -> Step:
        batch, guard = self._batch, self._guard
        if not guard.acquire(False):
            raise in_use()
        try:
            if not self._playing:
                raise gym.error.ResetNeeded("no game is in progress, so call reset()")
            if not (type(action) in (int, np.int64) and 0 <= action < self._action_count):
                action = common.one_action(batch, action)
            self._action[0] = action
            batch.step()
            return self._result()
        finally:
            guard.release()

    def _result(self) -> Step:
        batch, info = self._batch, self._info.copy()
        reward, terminated, truncated, illegal, info["player"] = unpack_step(self._report)
        info["action_mask"] = self._mask.copy()
        if batch.all_seats:
            info["rewards"] = self._rewards.copy()
        if terminated or truncated:
            self._playing, info["outcome"] = False, common.unpack_report(self._report)[-1]
            info.update(zip(self._statistics, batch.final_tallies[0].tolist(), strict=True))
        if illegal:
            info["illegal_action"] = True
            batch.warn_of_forfeit()
        if self.render_mode == "human":
            self.render()
        observation = self._observation.copy()
        return observation if self._form.flat else self._form(observation), reward, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, in the form that sb3-contrib asks for."""
        return np.array(self._mask, bool)

    def view(self) -> View:
        """What an agent in the caller's seat would be given now."""
        return self._started().view(0)

    def position(self) -> str:
        """The game as JSON for `reset(options={"position": ...})`. It holds every seat's secrets."""
        return str(self.game.to_json(self._started().state(0)))

    def render(self) -> Any:
        return render_modes.render(self.render_mode, self.view)

    def has_wrapper_attr(self, name: str) -> bool:
        return self._setting(name) is not None or hasattr(self, name)

    def get_wrapper_attr(self, name: str) -> Any:
        # MaskablePPO asks for `action_masks` at every step, so the env's own attributes are not matched as names.
        return getattr(self, name) if hasattr(type(self), name) else self._attribute(name, [0])[0]

    def set_wrapper_attr(self, name: str, value: Any, *, force: bool = True) -> bool:
        if known := force or self.has_wrapper_attr(name):
            self._set_attribute(name, value)
        return known
