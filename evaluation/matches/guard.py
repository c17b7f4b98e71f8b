"""Keeping a user's agent from sinking a run: each move has a time limit and some more tries, and then it fails."""

import math
import signal
import threading
import time
import traceback
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.secrets import redacted
from meeplegym.envs.runtime.policy import Failure, PythonAgent, Unavailable
from meeplegym.envs.runtime.view import View

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 30.0  # seconds before another try, doubling, as a rate limit wants
_POLL = 0.2
_MOST_QUOTED, _MOST_TRACED = 1000, 6000
_local = threading.local()
Reply = tuple[Any, BaseException | None]


class _TooSlow(BaseException):
    """Not an Exception, so that an agent's own handlers let it through."""


class Halted(BaseException):
    """The run is stopping, which is no agent's fault."""


@dataclass
class Patience:
    move_timeout: float
    retries: int
    halt: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(1, bool))
    """Set when the run stops. Compiled search reads it too."""
    deadline: float = math.inf
    """Of the move under way on the main thread, by `time.monotonic`."""

    def __deepcopy__(self, memo: object) -> "Patience":
        return self


def _ring(*_: object) -> None:
    raise _TooSlow


def _under_an_alarm(call: Callable[[], Any], seconds: float, patience: Patience) -> Reply:
    """On the caller's own thread, so that its debugger and its `torch.no_grad()` hold for the agent."""
    earlier = signal.signal(signal.SIGALRM, _ring)
    try:
        try:
            patience.deadline = time.monotonic() + seconds
            signal.setitimer(signal.ITIMER_REAL, min(seconds, 1e8), 1.0)
            return call(), None
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # even `sys.exit()` is only this agent's failure
        return None, error
    finally:
        patience.deadline = math.inf
        signal.signal(signal.SIGALRM, earlier)


def _serve(calls: SimpleQueue[Callable[[], Any] | None], replies: SimpleQueue[Reply]) -> None:
    while (call := calls.get()) is not None:
        try:
            replies.put((call(), None))
        except BaseException as error:
            replies.put((None, error))


class _Caller:
    """A thread that makes the calls, so that another can walk away from one. It ends when that call does."""

    def __init__(self) -> None:
        self.calls: SimpleQueue[Callable[[], Any] | None] = SimpleQueue()
        self.replies: SimpleQueue[Reply] = SimpleQueue()
        threading.Thread(target=_serve, args=(self.calls, self.replies), daemon=True).start()
        weakref.finalize(self, self.calls.put, None)


def _on_another_thread(call: Callable[[], Any], seconds: float, patience: Patience) -> Reply:
    if not hasattr(_local, "caller"):
        _local.caller = _Caller()
    caller, deadline = _local.__dict__.pop("caller"), time.monotonic() + seconds
    caller.calls.put(call)
    while not patience.halt[0] and (left := deadline - time.monotonic()) > 0:
        try:
            reply: Reply = caller.replies.get(timeout=min(left, _POLL))
        except Empty:
            continue
        _local.caller = caller
        return reply
    return None, _TooSlow()


def _alarm_is_free() -> bool:
    in_main = threading.current_thread() is threading.main_thread()
    return in_main and hasattr(signal, "setitimer") and not signal.getitimer(signal.ITIMER_REAL)[0]


class Guarded(PythonAgent):
    """Answers with a `Failure` where the agent gives no action; if `strict`, also where it gives an illegal one."""

    def __init__(self, inner: PythonAgent, patience: Patience, strict: bool) -> None:
        self.agent, self.name, self.revision = inner.agent, inner.name, inner.revision
        self._built_in, self._patience, self._strict = inner.built_in, patience, strict
        self._failed_reset: Failure | None = None

    def _pause(self, attempt: int) -> None:
        again = time.monotonic() + min(_FIRST_PAUSE * 2 ** (attempt - 1), _LONGEST_PAUSE)
        while not self._patience.halt[0] and (left := again - time.monotonic()) > 0:
            time.sleep(min(left, _POLL))

    def _tried(self, call: Callable[[], Any]) -> Reply:
        patience, timed = self._patience, _under_an_alarm if _alarm_is_free() else _on_another_thread
        for attempt in range(patience.retries + 1):
            if attempt:
                self._pause(attempt)
            if patience.halt[0]:
                raise Halted
            result, error = timed(call, math.inf if self._built_in else patience.move_timeout, patience)
            if patience.halt[0]:
                raise Halted
            if error is None:
                break
            if self._built_in:
                raise error  # as when a game is too large to solve: no other episode would fare better
        if isinstance(error, Unavailable):
            raise error
        return result, error

    def _failure(self, error: BaseException) -> Failure:
        if isinstance(error, _TooSlow):
            return Failure(f"no move within {self._patience.move_timeout:g} s")
        # A reply that is no action is noticed in our own code, which is no place to send the agent's author.
        frames = [] if isinstance(error, BadInput) else traceback.extract_tb(error.__traceback__)
        where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        reason = f"{type(error).__name__}: {redacted(str(error))[:_MOST_QUOTED]}{where}"
        return Failure(reason, redacted("".join(traceback.format_exception(error)))[-_MOST_TRACED:])

    def _answers(self, ask: Callable[[slice], Any], rows: slice) -> Any:
        """If a call for several games raises, each half is asked alone, so that only the games at fault are lost."""
        replies, error = self._tried(partial(ask, rows))
        if error is None:
            return replies
        if (count := rows.stop - rows.start) == 1 or isinstance(error, _TooSlow):
            return [self._failure(error)] * count
        middle = rows.start + count // 2
        return [*self._answers(ask, slice(rows.start, middle)), *self._answers(ask, slice(middle, rows.stop))]

    def _checked_replies(self, views: Sequence[View], drawn: list[Any], rows: slice) -> list[Any]:
        if self.takes_arrays:
            masks = np.array([view.mask for view in views], bool)
            return list(self._checked_actions(np.array([view.obs for view in views]), masks, rows).tolist())
        for view, state in zip(views[rows], drawn[rows], strict=False):
            view.rng.bit_generator.state = state
        replies = super().act_batch(views[rows])
        for view, reply in zip(views[rows], replies, strict=True):
            action = view.action_id(reply, lenient=True)  # a reply that is no action at all earns another try
            if self._strict and (action < 0 or not view.mask[action]):
                raise BadInput(f"it chose the illegal action {reply!r}")
        return replies

    def _checked_actions(self, observations: NDArray[np.float32], masks: NDArray[np.bool_], rows: slice) -> Any:
        actions = super().act_arrays(observations[rows], masks[rows].copy())
        if self._strict and not masks[rows][np.arange(len(actions)), actions].all():
            raise BadInput("it chose an illegal action")
        return actions

    def reset(self) -> None:
        _, error = self._tried(super().reset)
        self._failed_reset = None if error is None else self._failure(error)

    def act_batch(self, views: Sequence[View]) -> list[Any]:
        if self._failed_reset is not None:
            return [self._failed_reset] * len(views)
        # A game that is asked about again, for another's fault, must draw the same numbers.
        drawn = [view.rng.bit_generator.state for view in views] if len(views) > 1 else []
        return list(self._answers(partial(self._checked_replies, views, drawn), slice(0, len(views))))

    def act_arrays(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[Any]:
        answers = self._answers(partial(self._checked_actions, observations, masks), slice(0, len(masks)))
        return answers if isinstance(answers, np.ndarray) else np.array(answers, object)
