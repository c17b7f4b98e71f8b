"""The ctypes class of an array, which can refuse a rule's negative index as compiled code does."""

import ctypes
import inspect
from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any

from meeplegym.envs.compiler.failures import Failure, failure_at

RULE_CODE: set[CodeType] = set()


class _Items:
    __slots__ = ()


@cache
def array_of(item: Any, length: int) -> Any:
    namespace = {"_type_": item, "_length_": length, "__module__": __name__}
    return type(f"{item.__name__}_Array_{length}", (_Items, ctypes.Array), namespace)


def _checked(access: Callable[..., Any]) -> Callable[..., Any]:
    def checked(array: Any, index: Any, *value: Any) -> Any:
        if isinstance(index, int) and index < 0:
            frame: Any = inspect.currentframe()
            if frame.f_back.f_code in RULE_CODE:
                raise failure_at(frame.f_back.f_code, frame.f_back.f_lasti, Failure.INDEX)
        return access(array, index, *value)

    return checked


@cache
def check_indexes() -> None:
    """From now on. It slows all access from Python, so it waits until a rule is interpreted."""
    for name in ("__getitem__", "__setitem__"):
        setattr(_Items, name, _checked(getattr(ctypes.Array, name)))


def stop_checking_indexes() -> None:
    """Until a rule is next interpreted."""
    for name in vars(_Items).keys() & {"__getitem__", "__setitem__"}:
        delattr(_Items, name)
    check_indexes.cache_clear()
