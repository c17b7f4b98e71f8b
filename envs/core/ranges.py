"""The range of each state field, declared once beside the field.

    Seat = Annotated[Int8, Range(0, lambda tables: tables.players - 1)]

    class Hero(Record):
        owner: Seat
        damage: Annotated[Int8, Range(0, 12)]
        cargo: Annotated[Array[Int8], Resource, Range(0, 6)]  # of each item

An `IntEnum` field has a range already, and so has a `Named` one if the game defines `names`. `Game.check_state` holds
every position and every state of a soak run to the ranges, at any depth of records and arrays, before the game's
`invariants` run. So those may index by a field without checking it, and need say only how fields bear on each other.

A range holds at all times: also during set-up, in an empty slot and after the end. So it usually includes 0.
"""

import ctypes
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, cast

import numpy as np

from meeplegym.envs.compiler.primitives import rule
from meeplegym.envs.compiler.records import Array, Bytes, Int8, Int32, Named, Record, Shape, dtype_of, shape_of
from meeplegym.envs.io.errors import BadInput, together

Names = Callable[[str], Sequence[str]]
Bound = int | Callable[[Any], int]
ALL_IN_RANGE = -1
_Found = tuple[str, int, tuple[int, bool, int, int]]  # a number's path, its offset, and the rest of its `Limit`


@dataclass(frozen=True)
class Range:
    """Marks the least and the most that a whole number, or each one in an array, can be.

    Each bound is a number, or a function of the game's tables.
    """

    least: Bound
    most: Bound

    def under(self, tables: Any) -> tuple[int, int]:
        least, most = (bound(tables) if callable(bound) else bound for bound in (self.least, self.most))
        return least, most


def words_of(shape: Shape, names: Names) -> Mapping[int, str]:
    """The names of a number's values, or of an array's indexes. Empty if they are plain numbers."""
    named = shape.note(Named)
    if named is not None:
        return _numbered(tuple(names(named.kind)))
    return _member_words(shape.enum)


@lru_cache(maxsize=256)
def _numbered(words: tuple[str, ...]) -> dict[int, str]:
    return dict(enumerate(words))


@cache
def _member_words(kind: Any) -> dict[int, str]:
    return {int(member): member.name.lower() for member in kind or ()}


class Limit(Record):
    """Where one number lies in a state's bytes, and its range."""

    offset: Int32
    size: Int8
    signed: bool
    least: int
    most: int


@rule
def _value_at(state: Bytes, limit: Limit) -> int:
    """Little-endian, like every processor that the compiler runs on."""
    value = state[limit.offset + limit.size - 1]
    if limit.signed and value >= 128:
        value -= 256
    for place in range(limit.size - 2, -1, -1):
        value = value * 256 + state[limit.offset + place]
    return value


@rule
def first_out_of_range(state: Bytes, limits: Array[Limit]) -> int:
    """The index of the first limit that the state breaks, or ALL_IN_RANGE."""
    for index, limit in enumerate(limits):
        if not limit.least <= _value_at(state, limit) <= limit.most:
            return index
    return ALL_IN_RANGE


class Ranges:
    """Every range in a kind of state, under one game's tables and names."""

    def __init__(self, state: type[Record], tables: Record, names: Names) -> None:
        self._tables, self._names = tables, names
        found = list(self._limits_in(shape_of(state), None, "state", 0))
        self._paths = [path for path, _, _ in found]
        self.limits: Array[Limit] = (cast(Any, Limit) * len(found))()
        np.frombuffer(cast(Any, self.limits), dtype_of(Limit))[:] = [(offset, *rest) for _, offset, rest in found]

    def check(self, state: Record) -> None:
        if complaint := self.complaint(state):
            raise BadInput(complaint)

    def complaint(self, state: Record) -> str | None:
        """Names every field that is outside its range."""
        raw, limits = bytes(cast(Any, state)) + bytes(8), np.frombuffer(cast(Any, self.limits), dtype_of(Limit))
        # The eight bytes at each offset, less those beyond the number's own size.
        words = np.ndarray(len(raw) - 7, "<i8", raw, strides=1)[limits["offset"]]
        spare = 64 - 8 * limits["size"]
        values = np.where(limits["signed"], words << spare >> spare, words & 255)
        found = [
            f"{self._paths[at]} must be from {limits['least'][at]:,} to {limits['most'][at]:,}, not {values[at]:,}"
            for at in np.flatnonzero((values < limits["least"]) | (values > limits["most"]))
        ]
        return str(together(found)) if found else None

    def _limits_in(self, shape: Shape, outer: Range | None, path: str, offset: int) -> Iterator[_Found]:
        declared = shape.note(Range) or outer
        if declared and (shape.is_record or shape.ctype in (ctypes.c_bool, ctypes.c_float, ctypes.c_double)):
            raise TypeError(f"{path} has a Range, which is only for whole numbers and arrays of them")
        if shape.is_record:
            for name, field in shape.ctype._shapes_.items():
                yield from self._limits_in(field, None, f"{path}.{name}", offset + shape.ctype._offsets_[name])
            return
        words = words_of(shape, self._names)
        if shape.item is not None:
            stride = ctypes.sizeof(shape.item.ctype)
            places = [f"{path}.{words[at]}" if at in words else f"{path}[{at}]" for at in range(shape.ctype._length_)]
            first = list(self._limits_in(shape.item, declared, places[0], offset)) if places else []
            for index, place in enumerate(places):  # the items are alike
                for inner, start, rest in first:
                    yield place + inner[len(places[0]) :], start + index * stride, rest
        elif declared or words:
            least, most = declared.under(self._tables) if declared else (min(0, *words), max(words))
            size, signed = ctypes.sizeof(shape.ctype), shape.ctype is not ctypes.c_uint8
            yield path, offset, (size, signed, least, most)
