"""Many games as one Gymnasium `VectorEnv`. It matches `SyncVectorEnv` over single environments step for step."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from numpy.typing import NDArray

from meeplegym.envs.adapters import common, render_modes
from meeplegym.envs.adapters.base import Adapter, PoolReader
from meeplegym.envs.adapters.guard import in_use
from meeplegym.envs.adapters.observations import ObservationForm
from meeplegym.envs.compiler.records import dtype_of
from meeplegym.envs.core.chance import Chance
from meeplegym.envs.io.errors import BadInput, match_name, whole_number
from meeplegym.envs.runtime import forward
from meeplegym.envs.runtime.batch import MOST_SEED, Batch
from meeplegym.envs.runtime.loaded import drivers
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.policy import Agent
from meeplegym.envs.runtime.slots import Autoreset

_AUTORESET = {
    AutoresetMode.NEXT_STEP: Autoreset.NEXT_STEP,
    AutoresetMode.SAME_STEP: Autoreset.SAME_STEP,
    AutoresetMode.DISABLED: Autoreset.NEVER,
}
_NO_TIME_LIMIT = (None, -1)  # as `gym.make` spells it
Info = dict[str, Any]


class GameVectorEnv(Adapter, VectorEnv[Any, Any, Any]):
    metadata: dict[str, Any] = render_modes.metadata() | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        model: Model,
        options: Options,
        opponents: Sequence[Agent],
        render_mode: str | None,
        num_envs: int,
        autoreset_mode: str | AutoresetMode,
        threads: int | None,
        *,
        weights: Sequence[float] | None = None,
        read_pool: PoolReader | None = None,
        observation: str = "flat",
        max_episode_steps: int | None = None,
    ) -> None:
        if not isinstance(autoreset_mode, AutoresetMode):
            autoreset_mode = AutoresetMode(
                match_name(autoreset_mode, [mode.value for mode in _AUTORESET], "autoreset mode")
            )
        self.autoreset_mode, self.render_mode = autoreset_mode, render_modes.checked(render_mode)
        self._form = ObservationForm(model.observation_layout, observation)
        unlimited = max_episode_steps in _NO_TIME_LIMIT
        batch = Batch(
            model,
            num_envs,
            options,
            opponents,
            weights=weights,
            autoreset=_AUTORESET[autoreset_mode],
            threads=threads,
            keep_journals=bool(render_mode),
            keep_columns=True,
            time_limit=0 if unlimited else whole_number(max_episode_steps, "max_episode_steps", 1, 10**9),
        )
        self._adopt(batch, read_pool)
        self.num_envs = batch.size
        self._never_resets = batch.autoreset == Autoreset.NEVER
        self._resets_at_once = batch.autoreset == Autoreset.SAME_STEP
        self.metadata = self.metadata | {"autoreset_mode": autoreset_mode}
        self.single_observation_space, self.observation_space = self._form.space(), self._form.space(self.num_envs)
        self.single_action_space = gym.spaces.Discrete(model.num_actions)
        self.action_space = gym.spaces.MultiDiscrete(np.full(self.num_envs, model.num_actions))
        self._statistics = common.statistic_keys(batch)
        self._numbers = [key for key in common.blank_info(batch) if key not in self._statistics]
        keys = [*self._numbers, "action_mask", *self._statistics, *["rewards"] * batch.all_seats]
        self._keys = dict.fromkeys([*keys, *(f"_{key}" for key in keys)])  # `fromkeys` is quickest on a dict
        self._everyone = np.ones(self.num_envs, bool)
        self._sampler = np.zeros(1, dtype_of(Chance))
        self._sampler["stream"] = np.random.default_rng().integers(2**63)
        self._sampled = np.zeros(self.num_envs, np.int64)
        self._sample: Callable[[], object] | None = None

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        """A single seed gives environment i the seed + i. `options["reset_mask"]` resets only some."""
        batch, options = self._batch, dict(options or {})
        chosen = np.asarray(options.pop("reset_mask", self._everyone))
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool or not (batch.started or chosen.all()):
            raise BadInput(f"reset_mask must be {self.num_envs} bools, and the first reset must cover them all")
        seeds = self._seeds(seed)
        seeded, others = chosen & (seeds >= 0), np.flatnonzero(~chosen)
        with self._guard:
            common.prepare_reset(batch, seeded, seeds[seeded], options)
            common.prepare_reset(batch, chosen & ~seeded, None, options)
            if seeded.any():
                self._sampler["stream"] = seeds[seeded][0]
                super().reset(seed=int(seeds[seeded][0]))
            batch.reclaim_observations()
            batch.observations[others] = batch.observe(others, batch.reports["player"][others])
            batch.start()
            return self._form(batch.lend_observations()), self._current_info(chosen)

    def _seeds(self, seed: Any) -> NDArray[np.int64]:
        """Each environment's seed, or -1 for none."""
        if seed is None:
            return np.full(self.num_envs, -1)
        if np.ndim(seed) == 0:
            first = whole_number(seed, "the seed", 0, common.LARGEST_SEED - self.num_envs + 1)
            if first + self.num_envs <= MOST_SEED:
                return first + np.arange(self.num_envs)
            seed = range(first, first + self.num_envs)
        if len(seed) != self.num_envs:
            raise BadInput(f"give one seed, or a list of {self.num_envs}")
        return np.array([-1 if one is None else common.narrowed_seed(one) for one in seed])

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        batch, columns = self._batch, self._batch.columns
        if not self._guard.acquire(False):
            raise in_use()
        try:
            if not batch.started or (self._never_resets and self._any_ended()):
                raise gym.error.ResetNeeded("some environment has no game in progress, so call reset()")
            common.load_actions(batch, actions)
            batch.step()
            terminated, truncated = columns["terminated"].copy(), columns["truncated"].copy()
            last = info = self._current_info(self._everyone)
            if self._resets_at_once and np.count_nonzero(ended := terminated | truncated):
                last = self._add_final(info, ended)
            if np.count_nonzero(last["illegal_action"]):
                batch.warn_of_forfeit()
            return self._form(batch.lend_observations()), columns["reward"].copy(), terminated, truncated, info
        finally:
            self._guard.release()

    def _any_ended(self) -> bool:
        return bool(np.count_nonzero(self._batch.columns["terminated"] | self._batch.columns["truncated"]))

    def _current_info(self, present: NDArray[np.bool_]) -> Info:
        batch, columns = self._batch, self._batch.columns
        return self._info(columns, batch.masks.copy(), columns["statistics"].copy(), batch.rewards, present)

    def _info(self, columns: Info, masks: Any, statistics: Any, rewards: Any, present: NDArray[np.bool_]) -> Info:
        # Gymnasium's `_key` masks are all one new array, because a copy each would slow a step by a tenth.
        info: Info = dict.fromkeys(self._keys, present.copy())
        for key in self._numbers:
            info[key] = columns[key].copy()
        info["action_mask"] = masks
        info.update(zip(self._statistics, statistics, strict=False))
        if self._batch.all_seats:
            info["rewards"] = rewards.copy()
        return info

    def _add_final(self, info: Info, ended: NDArray[np.bool_]) -> Info:
        """In same-step mode, `info` describes the new episodes, and the old ones' last step goes in `final_info`."""
        batch, rows = self._batch, np.flatnonzero(ended)
        last, reports = {key: np.zeros_like(info[key]) for key in self._numbers}, batch.final_reports.take(rows)
        for key, column in last.items():
            column[rows] = reports[key]
        statistics = np.zeros_like(batch.columns["statistics"])
        statistics[:, rows] = batch.final_tallies[rows].T
        last = self._info(last, np.zeros_like(batch.masks), statistics, batch.rewards * ended[:, None], ended)
        observations = np.full(self.num_envs, None, object)
        for index in rows.tolist():
            observations[index] = self._form(batch.final_observations[index].copy())
        if batch.all_seats:
            info["rewards"][rows] = 0.0
        info.update(final_obs=observations, _final_obs=ended, final_info=last, _final_info=ended.copy())
        return last

    def action_masks(self) -> NDArray[np.bool_]:
        return self._batch.masks.astype(bool)

    def random_actions(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each environment, far faster than sampling the action space."""
        if self._sample is None:
            self._sample = drivers()[forward.random_actions].bind(self._batch.masks, self._sampled, self._sampler)
        self._sample()
        return self._sampled.copy()

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return tuple(self._attribute(name, range(self.num_envs)))

    def set_attr(self, name: str, values: Any) -> None:
        """As in `SyncVectorEnv`, a list or tuple has a value for each environment; here they must all be equal."""
        if isinstance(values, list | tuple):
            if len(values) != self.num_envs or any(value != values[0] for value in values):
                raise BadInput(
                    f"the batched environments share their settings: give one value, or {self.num_envs} equal ones. "
                    "To mix rules use vary, and to mix opponents use set_opponent"
                )
            values = values[0]
        self._set_attribute(name, values)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_sample": None}  # it holds addresses

    def render(self) -> tuple[Any, ...] | None:
        frames = tuple(
            render_modes.render(self.render_mode, partial(self._batch.view, i)) for i in range(self.num_envs)
        )
        return None if self.render_mode is None else frames
