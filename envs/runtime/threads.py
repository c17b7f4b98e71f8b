"""Running jobs on several threads. Compiled code holds no lock, so they really run at once.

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
WORTH_SHARING_NS = 250_000  # of work; below this, waking a thread costs more than it saves
SUMMONSES = np.zeros(MOST_THREADS, np.int64)  # for each thread, 1 if a job awaits it, which compiled code can read
Job = Callable[[], int]
Replies = SimpleQueue[int | BaseException]


def core_count() -> int:
    """The cores that this process may use, within its affinity and any container's CPU quota."""
    from loky import cpu_count  # only here, so that a lone environment starts without it

    return int(cpu_count())


def _serve(inbox: SimpleQueue[tuple[Job, Replies]], number: int) -> None:
    while True:
        job, replies = inbox.get()
        SUMMONSES[number] = 0  # before looking, so that a job that comes meanwhile is not missed
        if not inbox.empty():
            SUMMONSES[number] = 1
        try:
            replies.put(job())
        except BaseException as error:
            replies.put(error)
        del job  # an idle thread must not keep a batch alive


@cache
def _inbox(process: int, number: int) -> SimpleQueue[tuple[Job, Replies]]:
    """A thread that all crews share. A forked child has none of its parent's threads, hence the process id."""
    inbox: SimpleQueue[tuple[Job, Replies]] = SimpleQueue()
    threading.Thread(target=_serve, args=(inbox, number), name=f"meeplegym-{number}", daemon=True).start()
    return inbox


def hand_over(thread: int, job: Job, replies: Replies) -> None:
    _inbox(os.getpid(), thread).put((job, replies))
    SUMMONSES[thread] = 1


def total_of(results: Iterable[int | BaseException]) -> int:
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
        hand_over(number, partial(_and_then, job, ended[number]), replies)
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
    return total_of(results)


class Crew:
    """Runs the same jobs again and again, on threads whenever the last run took long enough to gain from them."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._first, *self._others = jobs
        self._share = True

    def __call__(self) -> int:
        replies: Replies = SimpleQueue()
        shared = self._others if self._share else []
        for number, job in enumerate(shared):
            hand_over(number, job, replies)
        started = time.perf_counter_ns()
        try:
            total = self._first()
            self._share = (time.perf_counter_ns() - started) * (1 + len(self._others)) > WORTH_SHARING_NS
        finally:
            results = [replies.get() for _ in shared]  # no thread may outlive the arrays that it writes
        return total + total_of(results or [job() for job in self._others])
