"""The text environment for PettingZoo, which is slow to import."""

from typing import Any

from pettingzoo.utils import BaseWrapper

from meeplegym.envs.adapters.common import NO_MOVE
from meeplegym.envs.adapters.conversation import AnyText, Conversation


class TextAECEnv(BaseWrapper):  # type: ignore[misc]
    """A seat whose reply could not be played stays selected, and its next prompt says why."""

    def __init__(self, env: Any, options: dict[str, Any]) -> None:
        super().__init__(env)
        self._conversation = Conversation(env, options)
        self.observation_spaces = {agent: AnyText() for agent in env.possible_agents}
        self.action_spaces = {agent: AnyText() for agent in env.possible_agents}

    def observation_space(self, agent: str) -> AnyText:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> AnyText:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.env.reset(seed, options)
        self._conversation.begin()
        for info in self.env.infos.values():
            info["unreadable"] = False

    def observe(self, agent: str) -> str:
        return self._conversation.prompt(self.env.view(agent))

    def step(self, action: Any) -> None:
        env, agent = self.env, self.env.agent_selection
        if not env.agents or env.terminations[agent] or env.truncations[agent]:
            env.step(action)
            return
        move = self._conversation.answer(action, env.view())
        if move is None:
            env._cumulative_rewards[agent] = 0.0
            env._clear_rewards()
        else:
            env.step(move)
        env.infos[agent] = env.infos[agent] | {"unreadable": move in (None, NO_MOVE)}
