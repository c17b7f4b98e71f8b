"""Two threads inside one environment would corrupt its games, so the second is refused."""

import threading
from typing import Any


def in_use() -> RuntimeError:
    return RuntimeError(
        "this environment is already being stepped or reset: give each thread an environment of its own, or use a lock"
    )


class Guard:
    """A context manager. The hottest paths call `acquire(False)` and `release()` themselves, which costs far less."""

    __slots__ = ("acquire", "release")

    def __init__(self) -> None:
        lock = threading.Lock()
        self.acquire, self.release = lock.acquire, lock.release

    def __reduce__(self) -> tuple[Any, ...]:
        return Guard, ()

    def __enter__(self) -> None:
        if not self.acquire(False):
            raise in_use()

    def __exit__(self, *exception: object) -> None:
        self.release()
