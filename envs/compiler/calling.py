"""The one calling convention of every library, compiled or interpreted.

A function takes a pointer to 64-bit words and returns a status, which is 0 unless it failed. Word 0 receives its
result. Each argument then has two words: a number, or an address and a length. A function may declare fewer
arguments than it is given, and a record may stand for its bytes or the reverse.
"""

import ctypes
import inspect
import struct
import threading
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from meeplegym.envs.compiler.arrays import array_of, check_indexes
from meeplegym.envs.compiler.failures import PYTHON_EXCEPTION, exception_of, refusal
from meeplegym.envs.compiler.records import Shape, locate, shape_of

RESULT, FIRST_ARGUMENT = 0, 1
WORDS_PER_ARGUMENT = 2

_Function = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)  # releases the GIL while it runs
_pending = threading.local()


@dataclass(frozen=True)
class Signature:
    arguments: tuple[Shape, ...]
    result: object

    @classmethod
    def of(cls, function: Callable[..., Any]) -> "Signature":
        hints = typing.get_type_hints(function, include_extras=True)
        names = list(inspect.signature(function).parameters)
        missing = [name for name in (*names, "return") if name not in hints]
        if missing:
            raise refusal(function.__code__, 0, f"a type annotation is needed for {', '.join(missing)}")
        return cls(tuple(shape_of(hints[name]) for name in names), hints["return"])


def _float_bits(value: float) -> int:
    return int(struct.unpack("q", struct.pack("d", value))[0])


def _bits_float(bits: int) -> float:
    return float(struct.unpack("d", struct.pack("q", bits))[0])


class Call:
    """A call with its arguments packed, which costs very little to repeat."""

    __slots__ = ("_arguments", "_float_result", "_function", "_pointer", "_words")

    def __init__(self, address: int, arguments: Sequence[Any], float_result: bool = False) -> None:
        words = [0] * FIRST_ARGUMENT
        for argument in arguments:
            if isinstance(argument, float):
                words += _float_bits(argument), 0
            elif isinstance(argument, int | np.integer):
                words += int(argument), 0
            else:
                words += locate(argument)
        self._arguments = arguments  # keeps their memory alive
        self._words = (ctypes.c_int64 * len(words))(*words)
        self._pointer = ctypes.c_void_p(ctypes.addressof(self._words))
        self._function = _Function(address)
        self._float_result = float_result

    def __call__(self) -> Any:
        status = self._function(self._pointer)
        if status:
            raise _pending.__dict__.pop("exception") if status == PYTHON_EXCEPTION else exception_of(status)
        return _bits_float(self._words[RESULT]) if self._float_result else self._words[RESULT]


def _unpacked(shape: Shape, value: int, length: int) -> Any:
    if shape.item is not None:
        return (shape.ctype or array_of(shape.item.ctype, length)).from_address(value)
    if shape.is_record:
        return shape.ctype.from_address(value)
    if shape.ctype is ctypes.c_bool:
        return value != 0
    return _bits_float(value) if shape.ctype in (ctypes.c_float, ctypes.c_double) else value


def interpreted(function: Callable[..., Any]) -> tuple[int, object]:
    """An address at which compiled code can call this Python function, and the object that keeps it valid."""
    signature = Signature.of(function)
    layout = ctypes.c_int64 * (FIRST_ARGUMENT + WORDS_PER_ARGUMENT * len(signature.arguments))

    def enter(pointer: int) -> int:
        try:
            check_indexes()
            words = layout.from_address(pointer)
            pairs = zip(signature.arguments, words[FIRST_ARGUMENT::2], words[FIRST_ARGUMENT + 1 :: 2], strict=True)
            result = function(*(_unpacked(*pair) for pair in pairs))
            words[RESULT] = 0 if result is None else _float_bits(result) if signature.result is float else result
        except BaseException as exception:  # it cannot cross compiled frames, so the outermost call raises it again
            _pending.exception = exception
            return PYTHON_EXCEPTION
        return 0

    callback = _Function(enter)
    return ctypes.cast(callback, ctypes.c_void_p).value or 0, callback
