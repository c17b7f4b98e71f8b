"""A monotonic clock that compiled code can `call` without the GIL."""

from functools import cache

from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.primitives import nanoseconds, rule


@rule
def _now() -> int:
    return nanoseconds()


@cache
def clock_address() -> int:
    return library.load("the clock", [_now])[_now].address
