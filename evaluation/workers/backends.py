"""Where tasks run. A task is a function of the run's shared work and some arguments of its own."""

import os
import pickle
import sys
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import cloudpickle

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.secrets import redacted
from meeplegym.envs.runtime.sources import Sources, pin

Task = Callable[..., Any]
_unpacked: dict[str, Any] = {}


class WorkerDied(Exception):
    pass


@dataclass(frozen=True)
class Parcel:
    """The shared work, for another process, with the user's code as it was when the run began."""

    token: str
    paths: list[str]
    sources: Sources
    content: bytes

    @classmethod
    def of(cls, work: object, sources: Sources) -> "Parcel":
        try:
            content = cloudpickle.dumps(work)
        except Exception as error:
            raise BadInput(f"an agent or a game cannot be sent to workers ({error}): name it as file.py:name") from None
        return cls(uuid.uuid4().hex, [os.path.abspath(path) for path in sys.path], sources, content)

    def opened(self) -> Any:
        if self.token not in _unpacked:
            sys.path += [path for path in self.paths if path not in sys.path]
            _unpacked.clear()
            pin(self.sources)
            try:
                _unpacked[self.token] = pickle.loads(self.content)
            except Exception as error:
                raise BadInput(
                    f"a worker cannot load an agent or a game ({redacted(str(error))}): install what it imports "
                    "wherever workers run, or play in this process with --threads"
                ) from None
        return _unpacked[self.token]


class Backend(ABC):
    @property
    @abstractmethod
    def capacity(self) -> int:
        """How many tasks to keep submitted."""

    @abstractmethod
    def submit(self, task: Task, *arguments: Any) -> Future[Any]: ...

    def result(self, future: Future[Any]) -> Any:
        """The task's result, its exception, or `WorkerDied`."""
        return future.result()

    @abstractmethod
    def close(self) -> None: ...


class Caller(Backend):
    """The calling thread itself."""

    capacity = 1

    def __init__(self, work: object) -> None:
        self._work = work

    def submit(self, task: Task, *arguments: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(task(self._work, *arguments))
        return future

    def close(self) -> None:
        """There is nothing to release."""


class Threads(Backend):
    """Compiled agents hold no lock, and agents that wait for a server need none."""

    def __init__(self, work: object, count: int) -> None:
        self._work, self._count, self._pool = work, count, ThreadPoolExecutor(count, "meeplegym-worker")

    @property
    def capacity(self) -> int:
        return self._count + 1  # one waits, so that no thread idles while results are written

    def submit(self, task: Task, *arguments: Any) -> Future[Any]:
        return self._pool.submit(self._run, task, arguments)

    def _run(self, task: Task, arguments: tuple[Any, ...]) -> Any:
        return task(self._work, *arguments)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
