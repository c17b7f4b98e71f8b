"""One game as a PettingZoo AEC environment, in which the caller moves for every seat."""

from typing import Any

import gymnasium as gym
import numpy as np
from pettingzoo import AECEnv

from meeplegym.envs.adapters import common, render_modes
from meeplegym.envs.io.errors import find_name
from meeplegym.envs.runtime.batch import Batch, checked_seed
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.view import View


class GameAECEnv(common.Described, AECEnv):
    """Observations are `{"observation", "action_mask"}`, as in PettingZoo's own classic games."""

    def __init__(self, model: Model, options: Options, render_mode: str | None) -> None:
        super().__init__()
        self.metadata = render_modes.metadata() | {"name": f"{model.name}_v0", "is_parallelizable": False}
        self.render_mode = render_modes.checked(render_mode)
        self._batch = Batch(model, 1, options, keep_journals=True)
        self._paths = common.statistic_paths(self._batch)
        self.possible_agents = [f"player_{seat}" for seat in range(model.num_players)]
        self.agents: list[str] = []
        self.observation_spaces = {
            agent: gym.spaces.Dict(
                observation=common.observation_space(model),
                action_mask=gym.spaces.Box(0, 1, (model.num_actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: gym.spaces.Discrete(model.num_actions) for agent in self.possible_agents}
        self._action_count = model.num_actions
        # Under these options nothing is paid before the end, so most steps need not look at rewards.
        self._pays_early = self._batch.reward_name == "shaped" or options.illegal == "fallback"
        self._playing = False
        self._take_rows()

    def _take_rows(self) -> None:
        self._observation, self._mask = self._batch.observations[0], self._batch.masks[0]
        self._report = self._batch.reports.view(np.uint8)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._take_rows()

    def observation_space(self, agent: str) -> gym.spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gym.spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        # PettingZoo's contract has unknown options ignored.
        known = {key: value for key, value in (options or {}).items() if find_name(key, common.RESET_OPTIONS)}
        common.prepare_reset(self._batch, 0, None if seed is None else checked_seed(seed), known)
        self._batch.start()
        *_, player, seed, episode_index = common.unpack_report(self._report)
        identity = {"split": self._batch.options.split, "seed": seed, "episode_index": episode_index}
        self.agents = self.possible_agents.copy()
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos = {agent: {"illegal_action": False, **identity} for agent in self.agents}
        self._mover = self.agent_selection = self.possible_agents[player]
        self._playing, self._skip_agent_selection = True, None
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        if agent == self._mover:
            return {"observation": self._observation.copy(), "action_mask": self._mask.copy()}
        observation = self.game.observe(self._batch.state(0), self.possible_agents.index(agent))
        return {"observation": observation, "action_mask": np.zeros_like(self._mask)}

    def step(self, action: Any) -> None:
        if not self._playing:
            if not self.agents:
                raise gym.error.ResetNeeded("no game is in progress, so call reset()")
            self._was_dead_step(action)
            return
        batch, actor = self._batch, self._mover
        if not (type(action) in (int, np.int64) and 0 <= action < self._action_count):
            action = common.one_action(batch, action)
        batch.actions[0] = action
        batch.step()
        _, terminated, truncated, illegal, player, _, _ = common.unpack_report(self._report)
        self._mover = self.agent_selection = self.possible_agents[player]
        self.infos[actor] = {**self.infos[actor], "illegal_action": illegal}
        if self._pays_early or terminated or truncated:
            self._cumulative_rewards[actor] = 0.0
            self.rewards = dict(zip(self.agents, batch.rewards[0].tolist(), strict=True))
            self._accumulate_rewards()
        if terminated or truncated:
            self._finish(terminated, truncated)
        if illegal:
            batch.warn_of_forfeit()
        if self.render_mode == "human":
            self.render()

    def _finish(self, terminated: bool, truncated: bool) -> None:
        batch, self._playing = self._batch, False
        self.terminations = dict.fromkeys(self.agents, terminated)
        self.truncations = dict.fromkeys(self.agents, truncated)
        for seat, agent in enumerate(self.agents):
            ending = common.ending_info(self._paths, batch.outcomes[0, seat], batch.tallies[0, seat])
            self.infos[agent] = self.infos[agent] | ending

    def view(self, agent: str | None = None) -> View:
        """What that agent may know; by default, the one to move."""
        if not self._batch.started:
            raise gym.error.ResetNeeded("no game has been set up, so call reset()")
        return self._batch.view(0, self.possible_agents.index(agent or self.agent_selection))

    def render(self) -> Any:
        return render_modes.render(self.render_mode, self.view)

    def close(self) -> None:
        """There is nothing to release."""
