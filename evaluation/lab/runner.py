"""Handing out episodes to workers and storing what comes back. Nothing here can change a row."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from meeplegym.evaluation.lab.backends import Backend, WorkerDied, local_workers, open_backend
from meeplegym.evaluation.lab.guard import Patience
from meeplegym.evaluation.lab.jobs import Episodes, Job
from meeplegym.evaluation.lab.settings import Settings
from meeplegym.evaluation.lab.store import Store
from meeplegym.evaluation.lab.tasks import Done, Work, error_record, play_task

Progress = Callable[[int, int], object]  # told the episodes done, and the episodes in all
_TASK_SECONDS, _TASK_BYTES, _LARGEST_TASK, _GROWTH = 0.5, 16 * 2**20, 16384, 16
_FLUSH_SECONDS, _FLUSH_BYTES = 1.0, 32 * 2**20
_MOST_DEATHS = 2  # of workers that had a single episode, before that episode is held to be the cause


@dataclass(frozen=True)
class _Task:
    match: int
    episodes: Episodes
    deaths: int = 0


class Runner:
    def __init__(self, jobs: Sequence[Job], settings: Settings, store: Store, progress: Progress | None) -> None:
        self._settings, self._store, self._progress = settings, store, progress
        patience = Patience(settings.move_timeout, settings.retries)
        self._work = Work(jobs, patience, threads=settings.threads or 1)
        self._backend: Backend | None = None
        self._sizes = [1 if job.python_agents else 4 for job in jobs]
        self._again: deque[_Task] = deque()
        self._count, self._flushed = 0, time.monotonic()

    def _tell(self, count: int) -> None:
        self._count += count
        if self._progress is not None:
            self._progress(self._count, self._settings.episodes * len(self._work.jobs))

    def _missing(self, start: int, stop: int) -> Iterator[_Task]:
        """The matches take turns, so that a run which is cut short still has episodes to pair."""
        size = self._store.plan.block
        for block in range(start // size, (stop - 1) // size + 1):
            indexes = np.arange(max(start, block * size), min(stop, (block + 1) * size))
            done = self._store.done(block)[:, indexes % size]
            self._tell(int(done.sum()))
            turns = deque((match, indexes[~row]) for match, row in enumerate(done) if not row.all())
            share = max(int((~done).sum()) // local_workers(self._settings), 1)  # something for every worker
            while turns:
                match, left = turns.popleft()
                count = min(self._sizes[match], share)
                yield _Task(match, left[:count])
                if len(left) > count:
                    turns.append((match, left[count:]))

    def _take(self, task: _Task, done: Done) -> None:
        count, steps = len(task.episodes), None if done.played is None else done.played.steps
        room = min(_TASK_SECONDS / max(done.seconds, 1e-6), _GROWTH)
        if steps is not None:
            room = min(room, _TASK_BYTES / max(steps.nbytes, 1))
        self._sizes[task.match] = min(max(int(count * room), 1), _LARGEST_TASK)
        if done.played is not None:
            self._store.add(task.match, done.played.columns, steps)
        self._store.add_errors(done.errors)
        self._tell(count)

    def _retry(self, task: _Task, death: WorkerDied) -> None:
        if len(task.episodes) > 1:
            self._again.extend(_Task(task.match, half) for half in np.array_split(task.episodes, 2))
        elif task.deaths + 1 < _MOST_DEATHS:
            self._again.append(_Task(task.match, task.episodes, task.deaths + 1))
        else:
            reason = f"the worker died in this episode: {death}"
            self._store.add_errors([error_record(task.match, int(task.episodes[0]), None, reason)])
            self._tell(1)

    def _started(self) -> Backend:
        if self._backend is None:
            python = any(job.python_agents for job in self._work.jobs)
            self._backend = open_backend(self._settings, self._work, runs_python=python)
        return self._backend

    def play(self, start: int, stop: int) -> None:
        """Play and store those of these episodes that are not stored yet, for every match."""
        missing, running = self._missing(start, stop), dict[Future[Any], _Task]()
        while True:
            capacity = self._started().capacity if running else 1
            while len(running) < capacity and (task := self._again.popleft() if self._again else next(missing, None)):
                running[self._started().submit(play_task, task.match, task.episodes)] = task
                capacity = self._started().capacity if len(running) == 1 else capacity
            if not running:
                return self._store.flush()
            for future in wait(running, _FLUSH_SECONDS, FIRST_COMPLETED).done:
                task = running.pop(future)
                try:
                    self._take(task, self._started().result(future))
                except WorkerDied as death:
                    self._retry(task, death)
            if time.monotonic() - self._flushed >= _FLUSH_SECONDS or self._store.waiting_bytes > _FLUSH_BYTES:
                self._store.flush()
                self._flushed = time.monotonic()

    @contextmanager
    def working(self) -> Iterator["Runner"]:
        try:
            yield self
        finally:
            self._work.patience.halted = True
            try:
                self._store.flush()
            finally:
                if self._backend is not None:
                    self._backend.close()
