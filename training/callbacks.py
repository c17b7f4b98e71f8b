"""Users' Stable-Baselines3 callbacks. The trainer calls `learn` for each update, and they must see one training."""

from typing import Any

from stable_baselines3.common.callbacks import BaseCallback, CallbackList, ConvertCallback

from meeplegym.envs.io.errors import BadInput, quoted


class Relay(BaseCallback):
    """Passes on the events of rollouts and steps, but not the start and end of each `learn`."""

    def __init__(self, callback: BaseCallback) -> None:
        super().__init__()
        self._callback, self.stopped = callback, False

    def update_locals(self, locals_: dict[str, Any]) -> None:
        self._callback.update_locals(locals_)

    def _on_rollout_start(self) -> None:
        self._callback.on_rollout_start()

    def _on_step(self) -> bool:
        self.stopped = not self._callback.on_step()
        return not self.stopped

    def _on_rollout_end(self) -> None:
        self._callback.on_rollout_end()


def as_callback(given: Any) -> BaseCallback | None:
    """From what `learn` takes: a callback, a list of them, or a function of the locals and the globals."""
    if given is None or isinstance(given, BaseCallback):
        return given
    if isinstance(given, list | tuple):
        return CallbackList([*filter(None, map(as_callback, given))])
    if isinstance(given, type) or not callable(given):
        raise BadInput(f"a callback is an instance of SB3's BaseCallback, a function or a list, not {quoted(given)}")
    return ConvertCallback(given)
