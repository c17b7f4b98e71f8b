"""Many games as one Gymnasium `VectorEnv`. It matches `SyncVectorEnv` over single environments step for step."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from numpy.typing import NDArray

from meeplegym.envs.adapters import common, render_modes
from meeplegym.envs.compiler.records import dtype_of
from meeplegym.envs.core.chance import Chance
from meeplegym.envs.io.errors import BadInput, match_name, whole_number
from meeplegym.envs.runtime import forward
from meeplegym.envs.runtime.batch import MOST_SEED, Batch, checked_seed
from meeplegym.envs.runtime.loaded import drivers
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.policy import Agent
from meeplegym.envs.runtime.slots import Autoreset, Wait

_AUTORESET = {
    AutoresetMode.NEXT_STEP: Autoreset.NEXT_STEP,
    AutoresetMode.SAME_STEP: Autoreset.SAME_STEP,
    AutoresetMode.DISABLED: Autoreset.NEVER,
}
Info = dict[str, Any]


@cache
def _mask_keys(keys: tuple[str, ...]) -> list[str]:
    return [f"_{key}" for key in keys]


def _with_presence(columns: Info, present: NDArray[np.bool_]) -> Info:
    """Add Gymnasium's `_key` masks. They are all one new array, because a copy each would slow a step by a tenth."""
    return columns | dict.fromkeys(_mask_keys(tuple(columns)), present.copy())


class GameVectorEnv(common.Described, VectorEnv[Any, Any, Any]):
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
    ) -> None:
        if not isinstance(autoreset_mode, AutoresetMode):
            autoreset_mode = AutoresetMode(
                match_name(autoreset_mode, [mode.value for mode in _AUTORESET], "autoreset mode")
            )
        self.render_mode = render_modes.checked(render_mode)
        self._batch = Batch(
            model,
            num_envs,
            options,
            opponents,
            autoreset=_AUTORESET[autoreset_mode],
            threads=threads,
            keep_journals=bool(render_mode),
        )
        self.num_envs = self._batch.size
        self.metadata = self.metadata | {"autoreset_mode": autoreset_mode}
        self.single_observation_space = common.observation_space(model)
        self.single_action_space = gym.spaces.Discrete(model.num_actions)
        self.observation_space = self._batched_box(self.single_observation_space)
        self.action_space = gym.spaces.MultiDiscrete(np.full(self.num_envs, model.num_actions))
        self._paths = common.statistic_paths(self._batch)
        self._everyone = np.ones(self.num_envs, bool)
        self._splits = np.full(self.num_envs, options.split, object)
        self._sampler = np.zeros(1, dtype_of(Chance))
        self._sampler["stream"] = np.random.default_rng().integers(2**63)
        self._sampled = np.zeros(self.num_envs, np.int64)
        self._sample: Callable[[], object] | None = None

    def _batched_box(self, single: "gym.spaces.Box[Any]") -> "gym.spaces.Box[Any]":
        """`batch_space` would store the bounds once per environment, in more memory than the games take."""
        box = gym.spaces.Box(-1.0, 1.0, (1, *single.shape), np.float32)
        box._shape = (self.num_envs, *single.shape)
        for name in ("low", "high", "bounded_below", "bounded_above"):
            setattr(box, name, np.broadcast_to(getattr(box, name), box.shape))
        return box

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], Info]:
        """A single seed gives environment i the seed + i. `options["reset_mask"]` resets only some."""
        batch, options = self._batch, dict(options or {})
        chosen = np.asarray(options.pop("reset_mask", self._everyone))
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool or not (batch.started or chosen.all()):
            raise BadInput(f"reset_mask must be {self.num_envs} bools, and the first reset must cover them all")
        seeds = self._seeds(seed)
        seeded = chosen & (seeds >= 0)
        common.prepare_reset(batch, seeded, seeds[seeded], options)
        common.prepare_reset(batch, chosen & ~seeded, None, options)
        if seeded.any():
            self._sampler["stream"] = seeds[seeded][0]
            super().reset(seed=int(seeds[seeded][0]))
        batch.observations[~chosen] = self._current_observations(~chosen)
        batch.start()
        return self._fresh_observations(), self._info(batch.reports, chosen, batch.masks.copy(), batch.rewards)

    def _seeds(self, seed: Any) -> NDArray[np.int64]:
        """Each environment's seed, or -1 for none."""
        if seed is None:
            return np.full(self.num_envs, -1)
        if np.ndim(seed) == 0:
            return whole_number(seed, "the seed", 0, MOST_SEED - self.num_envs) + np.arange(self.num_envs)
        if len(seed) != self.num_envs:
            raise BadInput(f"give one seed, or a list of {self.num_envs}")
        return np.array([-1 if one is None else checked_seed(one) for one in seed])

    def _current_observations(self, where: NDArray[np.bool_]) -> NDArray[np.float32]:
        states = self._batch.states[where].view(self.game.loaded.dtype)[:, 0]
        return self.game.observe(states, self._batch.reports["player"][where])

    def _fresh_observations(self) -> NDArray[np.float32]:
        observations = self._batch.observations
        self._batch.detach_observations()
        return observations

    def step(self, actions: Any) -> tuple[NDArray[np.float32], Any, Any, Any, Info]:
        batch = self._batch
        if not batch.started or (batch.autoreset == Autoreset.NEVER and (batch.slots["wait"] == Wait.RESET).any()):
            raise gym.error.ResetNeeded("some environment has no game in progress, so call reset()")
        common.load_actions(batch, actions)
        batch.step()
        reports = batch.reports
        terminated, truncated = reports["terminated"].copy(), reports["truncated"].copy()
        ended, observations = terminated | truncated, self._fresh_observations()
        info = self._info(reports, self._everyone, batch.masks.copy(), batch.rewards)
        if np.count_nonzero(ended):
            info |= self._final(ended, info) if batch.autoreset == Autoreset.SAME_STEP else self._ending(reports, ended)
        if np.count_nonzero(info.get("final_info", info)["illegal_action"]):
            batch.warn_of_forfeit()
        return observations, reports["reward"].copy(), terminated, truncated, info

    def _info(self, reports: Any, present: NDArray[np.bool_], masks: Any, rewards: Any) -> Info:
        columns = {
            "action_mask": masks,
            "player": reports["player"].astype(np.int64),
            "illegal_action": reports["illegal_action"].copy(),
            "split": self._splits.copy(),
            "seed": reports["seed"].copy(),
            "episode_index": reports["episode_index"].copy(),
        }
        if self._batch.all_seats:
            columns["rewards"] = rewards.copy()
        return _with_presence(columns, present)

    def _ending(self, reports: Any, ended: NDArray[np.bool_]) -> Info:
        batch, rows = self._batch, ended.nonzero()[0]
        outcomes, tallies = np.zeros(self.num_envs), np.zeros(batch.final_tallies.shape, np.int32)
        outcomes[rows] = batch.outcomes.take(rows * self.game.num_players + reports["player"][rows])
        if self._paths:
            tallies[rows] = batch.final_tallies.take(rows, 0)
        groups: dict[str, Info] = {}
        for (group, key), column in zip(self._paths, tallies.T, strict=True):
            groups.setdefault(group, {})[key] = column
        nested = {group: _with_presence(columns, ended) for group, columns in groups.items()}
        return _with_presence({"outcome": outcomes} | nested, ended)

    def _final(self, ended: NDArray[np.bool_], info: Info) -> Info:
        """In same-step mode, `info` describes the new episodes, and the old ones' last step goes in here."""
        batch = self._batch
        reports = np.where(ended, batch.final_reports, np.zeros_like(batch.final_reports))
        final_info = self._info(reports, ended, np.zeros_like(batch.masks), batch.rewards * ended[:, None])
        final_info["split"][~ended] = None
        final_obs = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(ended).tolist():
            final_obs[index] = batch.final_observations[index].copy()
        if batch.all_seats:
            info["rewards"][ended] = 0.0
        return _with_presence({"final_obs": final_obs, "final_info": final_info | self._ending(reports, ended)}, ended)

    def action_masks(self) -> NDArray[np.bool_]:
        return self._batch.masks.astype(bool)

    def random_actions(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each environment, far faster than sampling the action space."""
        if self._sample is None:
            self._sample = drivers()[forward.random_actions].bind(self._batch.masks, self._sampled, self._sampler)
        self._sample()
        return self._sampled.copy()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_sample": None}  # it holds addresses

    def render(self) -> tuple[Any, ...] | None:
        frames = tuple(
            render_modes.render(self.render_mode, partial(self._batch.view, i)) for i in range(self.num_envs)
        )
        return None if self.render_mode is None else frames
