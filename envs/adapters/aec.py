"""One game as a PettingZoo AEC environment, in which the caller moves for every seat."""

from typing import Any

import gymnasium as gym
import numpy as np
from pettingzoo import AECEnv

from meeplegym.envs.adapters import common, render_modes
from meeplegym.envs.adapters.base import LoneGame
from meeplegym.envs.adapters.common import unpack_step
from meeplegym.envs.adapters.guard import in_use
from meeplegym.envs.adapters.observations import ObservationForm
from meeplegym.envs.io.errors import find_name
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.view import View


class GameAECEnv(LoneGame, AECEnv):
    """Observations are `{"observation", "action_mask"}`, as in PettingZoo's own classic games."""

    def __init__(self, model: Model, options: Options, render_mode: str | None, observation: str = "flat") -> None:
        super().__init__()
        self.metadata = render_modes.metadata() | {"name": f"{model.name}_v0", "is_parallelizable": False}
        self.render_mode = render_modes.checked(render_mode)
        self._form = ObservationForm(model.observation_layout, observation)
        self._adopt(Batch(model, 1, options, threads=1, keep_journals=True))
        self._blank = common.blank_info(self._batch)
        self.possible_agents = [f"player_{seat}" for seat in range(self._batch.seats)]
        self.agents: list[str] = []
        self.observation_spaces = {
            agent: gym.spaces.Dict(
                observation=self._form.space(),
                action_mask=gym.spaces.Box(0, 1, (model.num_actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: gym.spaces.Discrete(model.num_actions) for agent in self.possible_agents}
        # Under these options nothing is paid before the end, so most steps need not look at rewards.
        self._pays_early = self._batch.reward_name == "shaped" or options.illegal == "fallback"

    def observation_space(self, agent: str) -> gym.spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gym.spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        with self._guard:
            self._reset(seed, options)

    def _reset(self, seed: int | None, options: dict[str, Any] | None) -> None:
        # PettingZoo's contract has unknown options ignored.
        known = {key: value for key, value in (options or {}).items() if find_name(key, common.RESET_OPTIONS)}
        common.prepare_reset(self._batch, 0, None if seed is None else common.narrowed_seed(seed), known)
        self._batch.start()
        info = common.episode_info(self._blank, common.unpack_report(self._report))
        player = info.pop("player")
        self.agents = self.possible_agents[: self.game.num_players]
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos = {agent: info.copy() for agent in self.agents}
        self._mover = self.agent_selection = self.possible_agents[player]
        self._playing, self._skip_agent_selection = True, None
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        if agent == self._mover:
            observation, mask = self._observation.copy(), self._mask.copy()
        else:
            game, seat, mask = self.game, self.possible_agents.index(agent), np.zeros_like(self._mask)
            seated = seat < game.num_players
            observation = game.observe(self._batch.state(0), seat) if seated else np.zeros_like(self._observation)
        return {"observation": observation if self._form.flat else self._form(observation), "action_mask": mask}

    def step(self, action: Any) -> None:
        batch, guard = self._batch, self._guard
        if not guard.acquire(False):
            raise in_use()
        try:
            if not self._playing:
                if not self.agents:
                    raise gym.error.ResetNeeded("no game is in progress, so call reset()")
                self._was_dead_step(action)
                return
            if not (type(action) in (int, np.int64) and 0 <= action < self._action_count):
                action = common.one_action(batch, action)
            self._action[0], actor = action, self._mover
            batch.step()
            _, terminated, truncated, illegal, player = unpack_step(self._report)
            self._mover = self.agent_selection = self.possible_agents[player]
            self.infos[actor] = info = self.infos[actor].copy()
            info["illegal_action"] = illegal
            if self._pays_early or terminated or truncated:
                self._cumulative_rewards[actor] = 0.0
                self.rewards = dict(zip(self.agents, self._rewards.tolist(), strict=False))
                self._accumulate_rewards()
            if terminated or truncated:
                self._finish(terminated, truncated)
        finally:
            guard.release()
        if illegal:
            batch.warn_of_forfeit()
        if self.render_mode == "human":
            self.render()

    def _finish(self, terminated: bool, truncated: bool) -> None:
        batch, self._playing = self._batch, False
        self.terminations = dict.fromkeys(self.agents, terminated)
        self.truncations = dict.fromkeys(self.agents, truncated)
        for agent, outcome, totals in zip(
            self.agents, batch.outcomes[0].tolist(), batch.tallies[0].tolist(), strict=False
        ):
            self.infos[agent] = info = self.infos[agent].copy()
            info.update(zip(self._statistics, totals, strict=True), outcome=outcome)

    def view(self, agent: str | None = None) -> View:
        """What that agent may know; by default, the one to move."""
        return self._started().view(0, self.possible_agents.index(agent or self.agent_selection))

    def render(self) -> Any:
        return render_modes.render(self.render_mode, self.view)

    def close(self) -> None:
        """There is nothing to release."""
