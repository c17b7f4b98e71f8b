"""A batch's step on several threads. Each takes chunks of its own share of the slots, and then of the others'.

So no step waits for a thread that is slow to wake. Waking one costs a tenth of a typical step, and on a busy virtual
machine a whole one. So while steps follow closely on each other, the helpers stay in compiled code and watch for the
next, until another job comes for their thread.
"""

import os
from collections.abc import Sequence
from functools import cache, partial
from queue import SimpleQueue
from typing import Annotated

import numpy as np

from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.primitives import Counter, atomic_add, atomic_swap, nanoseconds, rule, yield_core
from meeplegym.envs.compiler.records import Array, Byte, Record, dtype_of, point
from meeplegym.envs.runtime.episodes import work
from meeplegym.envs.runtime.ratings import Desk
from meeplegym.envs.runtime.slots import Shared
from meeplegym.envs.runtime.threads import SUMMONSES, WORTH_SHARING_NS, Replies, hand_over, total_of

_MOST_CHUNKS = 64  # in a share
# Waking the helpers lengthens the gap before a step, so under a tighter limit those that slept once would always sleep.
_CLOSE_GAP_NS = 1_000_000
_LONGEST_WATCH_NS = 5_000_000  # that a thread waits without sleeping; a busy host takes a core away for about that long
_UNFINISHED = -1


class Share(Record):
    unclaimed: Counter  # chunks
    attended: Counter  # 1 while its helper is at work or on the way
    padding: Annotated[Array[Byte], 112]  # which keeps two shares out of one cache line


class Sharing(Record):
    unfinished: Counter  # chunks, of all the shares
    waiting: Counter  # slots that now need Python
    watch: Counter  # nanoseconds for which a helper watches for the next step
    shares: Array[Share]
    chunks: int
    ended: int  # when the last step did
    gap: int  # before the last step
    duration: int  # of the last step, had one thread done it all


@rule
def _take_chunks(shared: Shared, sharing: Sharing, own: int, desk: Desk) -> int:
    """Until none is left. Returns how many it took."""
    size, threads = len(shared.slots), len(sharing.shares)
    total, taken, waiting = threads * sharing.chunks, 0, 0
    for offset in range(threads):
        number = (own + offset) % threads
        while (unclaimed := atomic_add(sharing.shares[number].unclaimed, -1)) > 0:
            chunk = (number + 1) * sharing.chunks - unclaimed
            waiting += work(shared, size * chunk // total, size * (chunk + 1) // total, desk, True)
            taken += 1
    atomic_add(sharing.waiting, waiting)
    atomic_add(sharing.unfinished, -taken)
    return taken


@rule
def lead(shared: Shared, sharing: Sharing, desk: Desk) -> int:
    """Returns what `work` does, unless a helper keeps it waiting."""
    started, total = nanoseconds(), len(sharing.shares) * sharing.chunks
    if sharing.duration < WORTH_SHARING_NS:
        waiting = work(shared, 0, len(shared.slots), desk, True)
        sharing.duration = nanoseconds() - started
        return waiting
    gap = started - sharing.ended
    atomic_swap(sharing.watch, _LONGEST_WATCH_NS if min(gap, sharing.gap) < _CLOSE_GAP_NS else 0)
    sharing.gap = gap
    atomic_swap(sharing.waiting, 0)
    atomic_swap(sharing.unfinished, total)
    for share in sharing.shares:
        atomic_swap(share.unclaimed, sharing.chunks)
    taken = _take_chunks(shared, sharing, 0, desk)
    sharing.ended = nanoseconds()
    sharing.duration = (sharing.ended - started) * total // max(taken, 1)
    while atomic_add(sharing.unfinished, 0) > 0:
        if nanoseconds() > sharing.ended + _LONGEST_WATCH_NS:
            return _UNFINISHED
        yield_core()
    return atomic_add(sharing.waiting, 0)


@rule
def _another_step_comes(sharing: Sharing, share: Share, summons: Counter) -> bool:
    began = nanoseconds()
    while nanoseconds() < began + atomic_add(sharing.watch, 0) and atomic_add(summons, 0) == 0:
        if atomic_add(share.unclaimed, 0) > 0:
            return True
        yield_core()
    return False


@rule
def assist(shared: Shared, sharing: Sharing, own: int, desk: Desk, summonses: Array[Counter]) -> None:
    _take_chunks(shared, sharing, own, desk)
    while _another_step_comes(sharing, sharing.shares[own], summonses[own - 1]):
        _take_chunks(shared, sharing, own, desk)
    atomic_swap(sharing.shares[own].attended, 0)


@cache
def driver() -> library.Library:
    return library.load("the batch driver", [work, lead, assist])


class SharedStep:
    """Steps every slot, with a thread for each desk, and returns how many now wait for Python."""

    def __init__(self, shared: Shared, size: int, desks: Sequence[Desk]) -> None:
        self._sharing = Sharing(chunks=min(size // len(desks), _MOST_CHUNKS), duration=WORTH_SHARING_NS)
        self._shares = np.zeros(len(desks), dtype_of(Share))
        point(self._sharing, shares=self._shares)
        self._lead = driver()[lead].bind(shared, self._sharing, desks[0])
        assisting = partial(driver()[assist].bind, shared, self._sharing)
        self._assists = {number: assisting(number, desks[number], SUMMONSES) for number in range(1, len(desks))}
        self._attended = self._shares["attended"]["value"].data  # NumPy's code is slow to fetch after a step
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._shares.fill(0)
        self._process, self._unanswered = os.getpid(), 0
        self._replies: Replies = SimpleQueue()

    def _wake_helpers(self) -> None:
        for number, job in self._assists.items():
            if not self._attended[number]:
                self._attended[number] = 1
                hand_over(number - 1, job, self._replies)
                self._unanswered += 1

    def _collect(self, count: int) -> None:
        self._unanswered -= count
        total_of([self._replies.get() for _ in range(count)])

    def _wait_for_helpers(self) -> None:
        """A failure may leave chunks unclaimed, which the next helper to arrive must not find."""
        self._sharing.watch.value = 0
        try:
            self._collect(self._unanswered)
        finally:
            self._start_afresh()

    def __call__(self) -> int:
        if self._process != os.getpid():  # a forked child has none of its parent's threads
            self._start_afresh()
        if self._sharing.duration >= WORTH_SHARING_NS:
            self._wake_helpers()
        waiting: int = _UNFINISHED
        try:
            waiting = self._lead()
        finally:
            if waiting == _UNFINISHED:  # no thread may go on writing once the step has ended
                self._wait_for_helpers()
        if answered := self._replies.qsize():
            self._collect(answered)
        return self._sharing.waiting.value if waiting == _UNFINISHED else waiting
