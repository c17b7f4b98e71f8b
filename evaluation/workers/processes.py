"""Worker processes on this machine, from loky, which unlike `multiprocessing` never runs the user's script again."""

import os
import signal
import sys
import threading
import time
from concurrent.futures import wait
from contextlib import suppress
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor
from loky.backend.context import LokyContext

from meeplegym.envs.io.errors import BadInput
from meeplegym.evaluation.workers.backends import Parcel, Task, Threads, WorkerDied

_POLL = 0.1
_NO_RECYCLING = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}  # an agent that loads a model has no leak
_held: list[Parcel] = []


def _kill_group(leader: int) -> None:
    """A worker leads a group, so that the processes which its agent started end with it."""
    with suppress(OSError):
        os.killpg(leader, signal.SIGKILL) if hasattr(os, "killpg") else os.kill(leader, signal.SIGTERM)


def _end_with(parent: int) -> None:
    """A run that was killed must leave nothing training or calling a paid service."""
    while os.getppid() == parent:
        time.sleep(0.5)
    _kill_group(os.getpid())


def _settle_in(parcel: Parcel, parent: int) -> None:
    _held.append(parcel)
    if hasattr(os, "setsid"):
        os.setsid()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what an agent prints goes to stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _in_worker(task: Task | None, arguments: tuple[Any, ...]) -> Any:
    work = _held[0].opened()
    try:
        return None if task is None else task(work, *arguments)
    finally:
        sys.stdout.flush()


class _Worker(LokyContext):  # type: ignore[misc]
    """A pool of one, so that a death costs only one task. As the pool's context, it learns of the process."""

    def __init__(self, parcel: Parcel) -> None:
        self._process: Any = None
        self._pool = ProcessPoolExecutor(
            1, context=self, initializer=_settle_in, initargs=(parcel, os.getpid()), env=_NO_RECYCLING
        )

    def Process(self, *arguments: Any, **keywords: Any) -> Any:
        self._process = LokyContext.Process(*arguments, **keywords)
        return self._process

    def run(self, task: Task | None, arguments: tuple[Any, ...], closed: threading.Event) -> Any:
        try:
            future = self._pool.submit(_in_worker, task, arguments)
            # loky waits for a pipe to close, which a child of the dead worker may be holding open.
            while not closed.is_set() and (future.done() or self._process.is_alive()):
                if wait([future], _POLL).done:
                    return future.result()
        except BrokenProcessPool:
            pass
        self.end()
        raise WorkerDied(f"its process ended with status {self._process.exitcode}")

    def end(self) -> None:
        if self._process is not None and self._process.pid:
            _kill_group(self._process.pid)
        self._pool.shutdown(kill_workers=True)


class Processes(Threads):
    """Each thread drives a process."""

    def __init__(self, parcel: Parcel, count: int) -> None:
        super().__init__(parcel, count)
        self._parcel, self._closed = parcel, threading.Event()
        self._idle: list[_Worker] = []

    def _worker(self) -> _Worker:
        with suppress(IndexError):
            return self._idle.pop()
        worker = _Worker(self._parcel)
        try:
            worker.run(None, (), self._closed)
        except WorkerDied as error:
            raise BadInput(f"a worker could not start ({error}): try --threads 1") from None
        except BaseException:
            worker.end()
            raise
        return worker

    def _run(self, task: Task, arguments: tuple[Any, ...]) -> Any:
        worker, alive = self._worker(), True
        try:
            return worker.run(task, arguments, self._closed)
        except WorkerDied:
            alive = False
            raise
        finally:
            self._idle.extend([worker] * alive)

    def close(self) -> None:
        self._closed.set()
        super().close()
        for worker in self._idle:
            worker.end()
