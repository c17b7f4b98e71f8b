"""Many games as one Stable-Baselines3 `VecEnv`, with masks. Importing this module imports torch."""

import threading
import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from meeplegym.envs.adapters import common, render_modes
from meeplegym.envs.adapters.base import Adapter, PoolReader
from meeplegym.envs.adapters.guard import in_use
from meeplegym.envs.adapters.observations import ObservationForm
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.policy import Agent
from meeplegym.envs.runtime.slots import Autoreset

Info = dict[str, Any]
_CHANGING_WITH_THE_EPISODE = {"player", "episode_index", "variant", "opponent"}


class GameVecEnv(Adapter, VecEnv):
    """It reports episodes as SB3's `Monitor` does. An `info` has no mask, which `action_masks` gives."""

    def __init__(
        self,
        model: Model,
        options: Options,
        opponents: Sequence[Agent],
        render_mode: str | None,
        num_envs: int,
        threads: int | None,
        *,
        weights: Sequence[float] | None = None,
        read_pool: PoolReader | None = None,
        observation: str = "flat",
    ) -> None:
        self.render_mode = render_modes.checked(render_mode)
        self._form = ObservationForm(model.observation_layout, observation)
        batch = Batch(
            model,
            num_envs,
            options,
            opponents,
            weights=weights,
            autoreset=Autoreset.SAME_STEP,
            threads=threads,
            keep_journals=bool(render_mode),
            keep_columns=True,
        )
        self._adopt(batch, read_pool)
        self._statistics, self._blank = common.statistic_keys(batch), common.blank_info(batch)
        self._blank |= {"rewards": None} if batch.all_seats else {}
        self._infos: list[Info] = []  # what each step's `info` starts from
        self._returns, self._first_steps = np.zeros(batch.size), [0] * batch.size
        self._steps, self._made_at = 0, time.time()
        self._stepping: int | None = None  # the thread whose `step_async` awaits its `step_wait`
        super().__init__(batch.size, self._form.space(), gym.spaces.Discrete(model.num_actions))
        self.metadata = render_modes.metadata()

    def reset(self) -> Any:
        with self._guard:
            for index, (seed, options) in enumerate(zip(self._seeds, self._options, strict=True)):
                common.prepare_reset(self._batch, index, None if seed is None else common.narrowed_seed(seed), options)
            self._reset_seeds()
            self._reset_options()
            self._batch.start()
            self._infos = [common.episode_info(self._blank, report) for report in self._batch.reports.tolist()]
            self._returns[:], self._first_steps, self._stepping = 0.0, [self._steps] * self.num_envs, None
            return self._form(self._batch.observations.copy())

    def step_async(self, actions: NDArray[Any]) -> None:
        with self._guard:
            if self._stepping not in (None, threading.get_ident()):
                raise in_use()
            common.load_actions(self._started(), actions)
            self._stepping = threading.get_ident()

    def step_wait(self) -> VecEnvStepReturn:
        with self._guard:
            batch, self._stepping = self._started(), None
            batch.step()
            reports, infos = batch.columns, [*map(dict.copy, self._infos)]
            dones, rewards = reports["terminated"] | reports["truncated"], reports["reward"]
            self._returns += rewards
            self._steps += 1
            if batch.options.illegal == "fallback":  # otherwise an illegal action ends its episode
                for index in np.flatnonzero(reports["illegal_action"]).tolist():
                    infos[index]["illegal_action"] = True
            if batch.all_seats:
                for info, player, paid in zip(infos, reports["player"].tolist(), batch.rewards.copy(), strict=True):
                    info["player"] = player
                    info["rewards"] = paid
            if len(ended := dones.nonzero()[0]):
                self._finish(ended, infos)
            return self._form(batch.lend_observations()), rewards.astype(np.float32), dones, infos

    def _finish(self, ended: NDArray[np.intp], infos: list[Info]) -> None:
        batch, seconds = self._batch, round(time.time() - self._made_at, 6)
        last, following = batch.final_reports.take(ended), batch.columns
        endings = [last[name].tolist() for name in ("truncated", "illegal_action", "outcome")]
        for index, truncated, illegal, outcome, total in zip(
            ended.tolist(), *endings, self._returns[ended].tolist(), strict=True
        ):
            info = infos[index]
            info["outcome"], info["is_success"], info["illegal_action"] = outcome, outcome > 0, illegal
            info["terminal_observation"] = self._form(batch.final_observations[index].copy())
            info["TimeLimit.truncated"] = truncated
            info["episode"] = {"r": total, "l": self._steps - self._first_steps[index], "t": seconds}
            self._first_steps[index] = self._steps
            if self._statistics:
                info.update(zip(self._statistics, batch.final_tallies[index].tolist(), strict=True))
            if illegal:
                batch.warn_of_forfeit()
        for key in self._blank.keys() & _CHANGING_WITH_THE_EPISODE:
            for index, value in zip(ended.tolist(), following[key][ended].tolist(), strict=True):
                self._infos[index][key] = value
        self._returns[ended] = 0.0

    def action_masks(self) -> NDArray[np.bool_]:
        return self._batch.masks.astype(bool)

    def _chosen(self, indices: VecEnvIndices) -> list[int]:
        return list(self._get_indices(indices))

    def _everyone(self, indices: VecEnvIndices) -> list[None]:
        if len(set(chosen := self._chosen(indices))) < self.num_envs:
            raise BadInput("the batched environments share their settings, so change one for all of them")
        return [None] * len(chosen)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        if method_name == "action_masks":
            return list(self.action_masks()[self._chosen(indices)] if indices is not None else self.action_masks())
        if method_name == "render":
            return [render_modes.render(self.render_mode, partial(self._batch.view, i)) for i in self._chosen(indices)]
        if method_name == "rules_text":
            return [method() for method in self.get_attr(method_name, indices)]
        if method_name in ("set_rules", "set_opponent"):
            results = self._everyone(indices)
            getattr(self, method_name)(*args, **kwargs)
            return results
        raise AttributeError(
            "the batched environments have action_masks, render, rules_text, set_rules and set_opponent, "
            f"not {method_name!r}"
        )

    def get_images(self) -> Sequence[NDArray[np.uint8] | None]:
        return [self._batch.view(index).picture.rgb() for index in range(self.num_envs)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return self._attribute(attr_name, self._chosen(indices))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self._everyone(indices)
        self._set_attribute(attr_name, value)

    def env_is_wrapped(
        self, wrapper_class: type[gym.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        """SB3's evaluation trusts `info["episode"]`, and so undoes VecNormalize, only under a `Monitor`."""
        return [wrapper_class is Monitor] * len(self._chosen(indices))

    def close(self) -> None:
        """There is nothing to release."""
