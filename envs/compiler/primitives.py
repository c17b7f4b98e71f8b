"""The few operations that rules need beyond plain Python. `primitive_forms.py` has their compiled forms."""

import ctypes
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

import numpy as np

from meeplegym.envs.compiler import calling
from meeplegym.envs.compiler.arrays import RULE_CODE, array_of
from meeplegym.envs.compiler.records import Array, Float32, Record, RecordT

T = TypeVar("T")
FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])
Memory = Record | Array[Any]
_counting = threading.Lock()


def rule(function: FunctionT) -> FunctionT:
    """Marks a function as compilable. It stays an ordinary Python function as well."""
    function.__dict__["is_rule"] = True
    RULE_CODE.add(function.__code__)
    return function


def is_rule(value: object) -> bool:
    return callable(value) and getattr(value, "__dict__", {}).get("is_rule") is True


def require(condition: bool, message: str) -> None:
    """Raise a ValueError unless the condition holds. The message must be a literal."""
    if not condition:
        raise ValueError(message)


def scratch(kind: type[RecordT]) -> RecordT:
    """A zeroed record on the stack. It ends with the calling rule, or with the pass of the loop that made it."""
    return kind()


def clear(memory: Memory) -> None:
    """Zero a record or an array."""
    raw = cast(Any, memory)
    ctypes.memset(ctypes.addressof(raw), 0, ctypes.sizeof(raw))


def copy_into(target: Memory, source: Memory) -> None:
    """Overwrite a record or an array with another of the same size."""
    to, origin = cast(Any, target), cast(Any, source)
    require(ctypes.sizeof(to) == ctypes.sizeof(origin), "copy_into needs two things of one size")
    ctypes.memmove(ctypes.addressof(to), ctypes.addressof(origin), ctypes.sizeof(to))


def part(array: Array[T], start: int, length: int) -> Array[T]:
    """A stretch of an array, sharing its memory."""
    whole = cast(Any, array)
    if start < 0 or length < 0 or start + length > len(whole):
        raise IndexError("part of an array is out of range")
    return cast(Array[T], array_of(whole._type_, length).from_buffer(whole, start * ctypes.sizeof(whole._type_)))


def items_in(memory: Array[Any], kind: type[RecordT]) -> Array[RecordT]:
    """An array's memory, seen as records: as many as fit."""
    record = cast(Any, kind)
    count = ctypes.sizeof(cast(Any, memory)) // ctypes.sizeof(record)
    return cast(Array[RecordT], array_of(record, count).from_buffer(memory))


def add_scaled(total: Array[Float32], source: Array[Float32], scale: float) -> None:
    """`total += scale * source` in single precision, which the compiler vectorises without reordering sums."""
    require(len(total) == len(source), "add_scaled needs two arrays of one length")
    target = np.frombuffer(cast(Any, total), np.float32)
    target += np.float32(scale) * np.frombuffer(cast(Any, source), np.float32)


def prefetch(memory: Memory) -> None:
    """Start to bring memory that will soon be written into the processor's cache. It changes no result."""


def _wrapped(value: int) -> int:
    return (value + 2**63) % 2**64 - 2**63


def wrapping_add(left: int, right: int) -> int:
    return _wrapped(left + right)


def wrapping_multiply(left: int, right: int) -> int:
    return _wrapped(left * right)


def count_bits(bits: int) -> int:
    return (bits % 2**64).bit_count()


def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit; 64 if there is none."""
    return (bits & -bits).bit_length() - 1 if bits % 2**64 else 64


def members(bits: int) -> Iterable[int]:
    """The positions of the set bits, lowest first. A negative number has bit 63."""
    found, rest = [], bits % 2**64
    while rest:
        found.append(lowest_bit(rest))
        rest &= rest - 1
    return found


def nonzero(array: Array[Any]) -> int:
    """The set of indexes whose items are not 0, all read at once. It takes up to 64 bytes or Float32s."""
    return _wrapped(sum(1 << index for index, item in enumerate(array) if item))


@rule
def mark(array: Array[Any], bits: int, offset: int = 0) -> None:
    """Set `array[offset + member]` to 1 for each member, in a mask or a plane."""
    for member in members(bits):
        array[offset + member] = 1


def call(address: int, *arguments: Any) -> int:
    """Call a function of another library, which is how one compiled driver serves every game."""
    return calling.Call(address, arguments, float_result=False)()  # type: ignore[no-any-return]


def call_for_float(address: int, *arguments: Any) -> float:
    return calling.Call(address, arguments, float_result=True)()  # type: ignore[no-any-return]


def nanoseconds() -> int:
    """A monotonic clock, for drivers that keep time. A game's rules must not depend on it."""
    return time.perf_counter_ns()


class Counter(Record):
    """A number that a driver's threads share. It must lie at a multiple of 8 bytes."""

    value: int


def atomic_add(counter: Counter, amount: int) -> int:
    """Returns the value before. Whoever sees the change also sees all that this thread wrote before it."""
    with _counting:
        before, counter.value = counter.value, _wrapped(counter.value + amount)
    return before


def atomic_swap(counter: Counter, value: int) -> int:
    """As `atomic_add`, but it replaces the value."""
    with _counting:
        before, counter.value = counter.value, value
    return before


def yield_core() -> None:
    """Let any thread that is waiting for this core have it."""
    time.sleep(0)
