"""Environments for language models: an observation is a prompt, and an action is the model's reply."""

import copy
from typing import Any

import gymnasium as gym

from meeplegym.envs.adapters.common import NO_MOVE
from meeplegym.envs.adapters.conversation import AnyText, Conversation


class TextEnv(gym.Env[str, str]):
    """Around a game's Gymnasium env. `info["unreadable"]` says that the reply named no one legal action."""

    def __init__(self, env: Any, options: dict[str, Any]) -> None:
        self._env, self._conversation = env, Conversation(env, options)
        self.metadata, self.render_mode = env.metadata, env.render_mode
        self.observation_space, self.action_space = AnyText(), AnyText()
        self._info: dict[str, Any] = {}

    def __getattr__(self, name: str) -> Any:
        """The game, its view and its position, as in any other environment."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._env, name)

    def has_wrapper_attr(self, name: str) -> bool:
        return hasattr(self, name) or bool(self._env.has_wrapper_attr(name))

    def get_wrapper_attr(self, name: str) -> Any:
        return getattr(self, name) if hasattr(self, name) else self._env.get_wrapper_attr(name)

    def set_wrapper_attr(self, name: str, value: Any, *, force: bool = True) -> bool:
        return bool(self._env.set_wrapper_attr(name, value, force=force))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, dict[str, Any]]:
        _, self._info = self._env.reset(seed=seed, options=options)
        super().reset(seed=seed)
        self._conversation.begin()
        return self._conversation.prompt(self._env.view()), self._info | {"unreadable": False}

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        view = self._env.view()
        if not view.legal:
            raise gym.error.ResetNeeded("no game is in progress, so call reset()")
        move = self._conversation.answer(action, view)
        if move is None:
            info: dict[str, Any] = copy.deepcopy(self._info) | {"unreadable": True, "illegal_action": False}
            if "rewards" in info:
                info["rewards"][:] = 0
            return self._conversation.prompt(view), 0.0, False, False, info
        _, reward, terminated, truncated, self._info = self._env.step(move)
        info = self._info | {"unreadable": move is NO_MOVE}
        return self._conversation.prompt(self._env.view()), reward, terminated, truncated, info

    def render(self) -> Any:
        return self._env.render()
