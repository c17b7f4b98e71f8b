"""Where tasks run. A task is a function of the run's shared work and some arguments of its own."""

import os
import pickle
import subprocess
import sys
import threading
import uuid
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import cloudpickle

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.threads import core_count
from meeplegym.evaluation.lab.settings import Settings

Task = Callable[..., Any]
_unpacked: dict[str, Any] = {}


class WorkerDied(Exception):
    pass


@dataclass(frozen=True)
class Parcel:
    """The shared work, for another process."""

    token: str
    paths: list[str]
    content: bytes

    @classmethod
    def of(cls, work: object) -> "Parcel":
        try:
            content = cloudpickle.dumps(work)
        except Exception as error:
            raise BadInput(f"an agent or a game cannot be sent to workers ({error}): name it as file.py:name") from None
        return cls(uuid.uuid4().hex, [os.path.abspath(path) for path in sys.path], content)

    def opened(self) -> Any:
        if self.token not in _unpacked:
            sys.path += [path for path in self.paths if path not in sys.path]
            _unpacked.clear()
            try:
                _unpacked[self.token] = pickle.loads(self.content)
            except Exception as error:
                raise BadInput(
                    f"a worker cannot load an agent or a game ({error}): put its code where every worker can import "
                    "it, or play in this process with --threads"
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


class Threads(Backend):
    """Compiled agents hold no lock, and agents that wait for a server need none."""

    def __init__(self, work: object, count: int) -> None:
        self._work, self._count, self._pool = work, count, ThreadPoolExecutor(count, "meeplegym-lab")

    @property
    def capacity(self) -> int:
        return self._count + 1  # one waits, so that no thread idles while results are written

    def submit(self, task: Task, *arguments: Any) -> Future[Any]:
        return self._pool.submit(self._run, task, arguments)

    def _run(self, task: Task, arguments: tuple[Any, ...]) -> Any:
        return task(self._work, *arguments)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class Processes(Threads):
    """Each thread drives a process. Unlike `ProcessPoolExecutor`, one may die alone, and no script is run again."""

    def __init__(self, parcel: Parcel, count: int) -> None:
        super().__init__(parcel, count)
        self._children: dict[int, subprocess.Popen[bytes]] = {}
        self._closed, self._lock = False, threading.Lock()

    def _child(self) -> subprocess.Popen[bytes]:
        own = threading.get_ident()
        if own not in self._children:
            with self._lock:
                if self._closed:
                    raise WorkerDied("the run is stopping")
                command = [sys.executable, "-P", "-m", "meeplegym.evaluation.lab.worker"]
                self._children[own] = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            try:
                self._ask(self._children[own], self._work)
            except WorkerDied as error:
                raise BadInput(f"a worker could not start ({error}): try --threads 1") from None
        return self._children[own]

    def _ask(self, child: subprocess.Popen[bytes], message: object) -> Any:
        assert child.stdin is not None and child.stdout is not None
        try:
            pickle.dump(message, child.stdin)
            child.stdin.flush()
            result, error = pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            _end(self._children.pop(threading.get_ident()))
            raise WorkerDied(f"its process ended with status {child.returncode}") from None
        if error is not None:
            raise error
        return result

    def _run(self, task: Task, arguments: tuple[Any, ...]) -> Any:
        return self._ask(self._child(), (task, arguments))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in list(self._children.values()):
                child.kill()
        super().close()
        for child in self._children.values():
            _end(child)


def _end(child: subprocess.Popen[bytes]) -> None:
    with suppress(subprocess.TimeoutExpired):
        child.wait(1)  # for its own status
    child.kill()
    with suppress(OSError), child:
        pass


def local_workers(settings: Settings) -> int:
    return settings.threads or settings.workers or core_count()


def open_backend(settings: Settings, work: object, *, runs_python: bool) -> Backend:
    """Python code gets processes of its own, for speed, and so that a crash in it costs only its own task."""
    if settings.backend == "ray":
        from meeplegym.evaluation.lab.cluster import Cluster

        return Cluster(Parcel.of(work), settings.address, settings.workers)
    if runs_python and settings.threads is None:
        try:
            return Processes(Parcel.of(work), local_workers(settings))
        except BadInput as error:
            warnings.warn(f"{error}. Playing in this process, one episode at a time.", stacklevel=2)
            return Threads(work, 1)
    return Threads(work, local_workers(settings))
