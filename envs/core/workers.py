"""Running a batch's slices on several threads. Compiled code holds no lock, so they really run at once."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache

MOST_THREADS = 256
_WORTH_SHARING = 400e-6  # seconds of work; below this, waking a thread costs more than it saves


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    # One per process id, because a forked child has none of its parent's threads.
    return ThreadPoolExecutor(MOST_THREADS, thread_name_prefix="meeplegym")


class Crew:
    """Runs the same jobs again and again, on threads whenever the last run took long enough to gain from them."""

    def __init__(self, jobs: Sequence[Callable[[], int]]) -> None:
        self._first, *self._others = jobs
        self._share = True

    def __call__(self) -> int:
        pool = _pool(os.getpid())
        futures = [pool.submit(job) for job in self._others] if self._share else []
        started = time.perf_counter()
        try:
            total = self._first()
            elapsed = time.perf_counter() - started
        finally:
            if futures:
                wait(futures)  # no thread may outlive the arrays that it writes
        total += sum(future.result() for future in futures) if futures else sum(job() for job in self._others)
        self._share = elapsed * (1 + len(self._others)) > _WORTH_SHARING
        return total
