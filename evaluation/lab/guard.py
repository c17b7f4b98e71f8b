"""Keeping a user's agent from sinking a run: each move has a time limit and some more tries."""

import ctypes
import threading
import time
import traceback
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.policy import PythonAgent
from meeplegym.envs.runtime.view import View

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 30.0  # seconds before another try, doubling, as a rate limit wants
_POLL = 0.2
_local = threading.local()
Reply = tuple[Any, BaseException | None]


class AgentFailed(Exception):
    def __init__(self, agent: str, reason: str) -> None:
        super().__init__(agent, reason)
        self.agent, self.reason = agent, reason


class Refused(BadInput):
    """A built-in agent cannot play this game, as when it is too large to solve. No other episode would fare better."""


class _TooSlow(Exception):
    pass


class Halted(BaseException):
    """The run is stopping, which is no agent's fault."""


@dataclass
class Patience:
    move_timeout: float
    retries: int
    halted: bool = False

    def __deepcopy__(self, memo: object) -> "Patience":
        return self


def described(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {str(error)[:1000]}{where}"


def _serve(calls: SimpleQueue[Callable[[], Any] | None], replies: SimpleQueue[Reply]) -> None:
    while (call := calls.get()) is not None:
        try:
            replies.put((call(), None))
        except BaseException as error:  # even `sys.exit()` is only this agent's failure
            replies.put((None, error))


class _Stand:
    """A thread that makes the calls, so that the caller can walk away from one."""

    def __init__(self) -> None:
        self.calls: SimpleQueue[Callable[[], Any] | None] = SimpleQueue()
        self.replies: SimpleQueue[Reply] = SimpleQueue()
        self._thread = threading.Thread(target=_serve, args=(self.calls, self.replies), daemon=True)
        self._thread.start()
        weakref.finalize(self, self.calls.put, None)

    def abandon(self) -> None:
        """An endless loop would go on taking the GIL, so raise an exception in it."""
        ident = ctypes.c_ulong(self._thread.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(SystemExit))


def _in_time(call: Callable[[], Any], patience: Patience) -> Reply:
    if not hasattr(_local, "stand"):
        _local.stand = _Stand()
    stand, deadline = _local.stand, time.monotonic() + patience.move_timeout
    stand.calls.put(call)
    while not patience.halted and (left := deadline - time.monotonic()) > 0:
        try:
            reply: Reply = stand.replies.get(timeout=min(left, _POLL))
        except Empty:
            continue
        return reply
    stand.abandon()
    del _local.stand
    return None, _TooSlow(f"no move within {patience.move_timeout:g} s")


class Guarded(PythonAgent):
    def __init__(self, inner: PythonAgent, name: str, patience: Patience) -> None:
        vars(self).update(vars(inner))
        self.name, self.patience = name, patience

    def _tried(self, call: Callable[[], Any]) -> Any:
        for attempt in range(self.patience.retries + 1):
            again = time.monotonic() + (min(_FIRST_PAUSE * 2 ** (attempt - 1), _LONGEST_PAUSE) if attempt else 0)
            while not self.patience.halted and (left := again - time.monotonic()) > 0:
                time.sleep(min(left, _POLL))
            result, failure = (None, None) if self.patience.halted else _in_time(call, self.patience)
            if self.patience.halted:
                raise Halted
            if failure is None:
                return result
            if isinstance(failure, BadInput) and type(self.agent).__module__.startswith("meeplegym."):
                raise Refused(f"{self.name}: {failure}")
        assert failure is not None
        raise AgentFailed(self.name, str(failure) if isinstance(failure, _TooSlow) else described(failure))

    def _checked_replies(self, views: Sequence[View]) -> list[Any]:
        replies = super().act_batch(views)
        for view, reply in zip(views, replies, strict=True):
            view.action_id(reply, lenient=True)  # a reply that is no action at all earns another try
        return replies

    def reset(self) -> None:
        if self.remembers:
            self._tried(super().reset)

    def act_batch(self, views: Sequence[View]) -> list[Any]:
        return list(self._tried(partial(self._checked_replies, views)))
