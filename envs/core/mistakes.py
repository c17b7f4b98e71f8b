"""All of a position's mistakes at once.

While a position is read, a check notes what is wrong and goes on with the nearest valid value, so that later checks
still run. The position is then refused with every note. Outside such a reading, a check raises at once.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from meeplegym.envs.io.errors import MOST_MISTAKES, BadInput, together


@dataclass
class Reading:
    tables: Any
    """For the bounds that depend on them. None if they are not known."""
    mistakes: list[str] = field(default_factory=list)


_current: ContextVar[Reading | None] = ContextVar("reading", default=None)


class _Enough(Exception):
    """Ends a reading that has found more than it will list."""


@contextmanager
def gathered(tables: Any = None) -> Iterator[Reading]:
    """Raises all that the block noted, when it ends. A block inside another adds to the outer one."""
    if outer := _current.get():
        yield outer
        return
    reading = Reading(tables)
    token = _current.set(reading)
    try:
        yield reading
    except Exception:
        if not reading.mistakes:  # or else it may be the fault of a value that stood in for a wrong one
            raise
    finally:
        _current.reset(token)
    if reading.mistakes:
        raise together(reading.mistakes) from None


def mistake(message: object) -> None:
    """Note one. The caller goes on as best it can."""
    with gathered() as reading:
        if str(message) not in reading.mistakes:
            reading.mistakes.append(str(message))
        if len(reading.mistakes) > MOST_MISTAKES:
            raise _Enough


@contextmanager
def noting(path: str) -> Iterator[None]:
    """Leaves the block at a `BadInput`, and notes that as a mistake at this place."""
    try:
        yield
    except BadInput as error:
        mistake(f"{path}: {error}")
