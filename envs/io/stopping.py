"""Long work on a folder: keeping other processes out, and stopping when asked to."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from meeplegym.envs.io.errors import BadInput

LOCK_FILE = ".lock"
_USUAL = (signal.SIG_DFL, signal.default_int_handler)


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Keep other processes out. The lock dies with its process, so `kill -9` leaves none behind."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / LOCK_FILE)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise BadInput(f"another process is working in {folder}") from None
    except OSError as error:
        raise BadInput(f"cannot write in {folder}: {error.strerror}") from None
    try:
        for leftover in folder.glob(".*.partial"):
            leftover.unlink()
        yield
    finally:
        lock.release()


@contextmanager
def on_stop(handler: Callable[[int, Any], object] = signal.default_int_handler) -> Iterator[None]:
    """Answer Ctrl-C and SIGTERM alike, by default with KeyboardInterrupt. A program's own handlers stay."""
    in_main = threading.current_thread() is threading.main_thread()
    numbers = [one for one in (signal.SIGINT, signal.SIGTERM) if in_main and signal.getsignal(one) in _USUAL]
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
