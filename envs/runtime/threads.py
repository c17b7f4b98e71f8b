"""Running a batch's slices on several threads. Compiled code holds no lock, so they really run at once.

`ThreadPoolExecutor` would do, but its futures cost a tenth of a typical step.
"""

import os
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from queue import Empty, SimpleQueue

import numpy as np
from numpy.typing import NDArray

MOST_THREADS = 256
_POLL = 0.2  # seconds
_WORTH_SHARING = 250e-6  # seconds of work; below this, waking a thread costs more than it saves
_LEAD_STEP, _MOST_LEAD = 1 / 256, 128  # so the calling thread takes from a half to one and a half fair shares
Job = Callable[[], int]
Replies = SimpleQueue[int | BaseException]


def core_count() -> int:
    """The cores that this process may use, within its affinity and any container's CPU quota."""
    from loky import cpu_count  # only here, so that a lone environment starts without it

    return int(cpu_count())


def _serve(inbox: SimpleQueue[tuple[Job, Replies]]) -> None:
    while True:
        job, replies = inbox.get()
        try:
            replies.put(job())
        except BaseException as error:
            replies.put(error)
        del job  # an idle thread must not keep a batch alive


@cache
def _inbox(process: int, number: int) -> SimpleQueue[tuple[Job, Replies]]:
    """A thread that all crews share. A forked child has none of its parent's threads, hence the process id."""
    inbox: SimpleQueue[tuple[Job, Replies]] = SimpleQueue()
    threading.Thread(target=_serve, args=(inbox,), name=f"meeplegym-{number}", daemon=True).start()
    return inbox


def _total(results: Iterable[int | BaseException]) -> int:
    total = 0
    for result in results:
        if isinstance(result, BaseException):
            raise result
        total += result
    return total


def _and_then(job: Job, end: threading.Event) -> int:
    try:
        return job()
    finally:
        end.set()


def interruptibly(jobs: Sequence[Job], halt: NDArray[np.bool_]) -> int:
    """Run jobs that may take long. Ctrl-C cannot reach compiled code, so the main thread waits, and sets `halt`."""
    if threading.current_thread() is not threading.main_thread():
        return Crew(jobs)()
    replies: Replies = SimpleQueue()
    results: list[int | BaseException] = []
    ended = [threading.Event() for _ in jobs]  # the interrupt may come between taking a reply and keeping it
    for number, job in enumerate(jobs):
        _inbox(os.getpid(), number).put((partial(_and_then, job, ended[number]), replies))
    try:
        while len(results) < len(jobs):
            with suppress(Empty):  # a signal that lands on another thread does not wake this one
                results.append(replies.get(timeout=_POLL))
    except BaseException:
        halt[0] = True
        for end in ended:
            end.wait()  # no thread may outlive the arrays that it writes
        halt[0] = False
        raise
    return _total(results)


class Split:
    """Where each thread's slots begin and end. The calling thread starts before the others wake, so it takes more,
    unless its own core is the slower.

    Its share settles where it waits for them in one run out of five, since being woken again is slow too.
    """

    def __init__(self, size: int, threads: int) -> None:
        self._size, self._fair, self._lead = size, size / threads, 0
        self.cuts, self._first = np.arange(threads + 1) * size // threads, size // threads
        self._cells = self.cuts.data  # since NumPy's code is slow to fetch, once a step has filled the cache

    @property
    def first_share(self) -> float:
        """The calling thread's part of the work, from 0 to 1."""
        return self._first / self._size

    def adjust(self, waited: bool) -> None:
        self._lead = min(max(self._lead + (4 if waited else -1), -_MOST_LEAD), _MOST_LEAD)
        first = self._first = max(int(self._fair * (1 + self._lead * _LEAD_STEP)), 1)
        others = len(self._cells) - 2
        for number in range(others):
            self._cells[number + 1] = first + (self._size - first) * number // others


class Crew:
    """Runs the same jobs again and again, on threads whenever the last run took long enough to gain from them."""

    def __init__(self, jobs: Sequence[Job], split: Split | None = None) -> None:
        self._first, *self._others = jobs
        self._share, self._split = True, split

    def __call__(self) -> int:
        replies: Replies = SimpleQueue()
        shared = self._others if self._share else []
        for number, job in enumerate(shared):
            _inbox(os.getpid(), number).put((job, replies))
        started = time.perf_counter()
        try:
            total = self._first()
            portion = self._split.first_share if self._split else 1 / (1 + len(self._others))
            self._share = time.perf_counter() - started > _WORTH_SHARING * portion
        finally:
            waited = replies.qsize() < len(shared)
            results = [replies.get() for _ in shared]  # no thread may outlive the arrays that it writes
        if shared and self._split is not None:
            self._split.adjust(waited)
        return total + _total(results or [job() for job in self._others])
