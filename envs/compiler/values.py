"""What the translator knows of a value: its kind, and the LLVM operands that hold it."""

import struct
from collections.abc import Callable, Iterator
from enum import EnumType, Flag, IntEnum, StrEnum
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from meeplegym.envs.compiler.failures import Unsupported
from meeplegym.envs.compiler.records import Shape, shape_of

WORD_BITS = 64
VARIES = ""  # in place of an operand, in a pattern that several values fit


class Kind(StrEnum):
    BOOL = "a bool"
    INT = "a whole number"
    FLOAT = "a float"
    MIXED = "a number that may be a float"  # items: whether it is whole, that whole number or 0, and it as a float
    RECORD = "a record"  # detail: its class
    POINTER = "an address"  # detail: a label for the field or the type of item there, if it is a number
    ARRAY = "an array"  # detail: the shape of an item; items: a pointer and a length
    TUPLE = "a tuple"  # detail: its class
    RANGE = "a range"  # items: start, stop and step
    MEMBERS = "members()"  # items: the bits
    ENUMERATE = "enumerate()"  # items: the next count, and a walk
    ZIP = "zip()"  # items: walks
    WALK = "an iterator"  # items: a cursor, and what it runs over
    ERROR = "an exception"  # detail: its class and message
    STATIC = "a constant"  # detail: an object that exists only while compiling, such as a rule, a class or None
    UNSET = "an unassigned variable"


NUMBERS = (Kind.BOOL, Kind.INT, Kind.FLOAT, Kind.MIXED)
LLVM_TYPES = {Kind.BOOL: "i1", Kind.INT: "i64", Kind.FLOAT: "double", Kind.RECORD: "ptr", Kind.POINTER: "ptr"}


class Value(NamedTuple):
    kind: Kind
    operand: str = VARIES
    items: tuple["Value", ...] = ()
    detail: Any = None
    constant: Any = None  # the number itself, if it is known
    bits: int = WORD_BITS  # enough for a whole number and its sign, so most arithmetic on fields needs no check
    # An operand that is true if only the low 64 bits are right. It is checked once the rest could matter.
    overflow: str = "false"
    # Whose memory an address may be in: the step that made a scratch record, or ~n for the rule's nth operand.
    owners: frozenset[int] = frozenset()

    @property
    def typed(self) -> str:
        return f"{LLVM_TYPES[self.kind]} {self.operand}"


UNSET = Value(Kind.UNSET)
NONE = Value(Kind.STATIC)
_ANY_MIXED = Value(Kind.MIXED, items=(Value(Kind.BOOL), Value(Kind.INT), Value(Kind.FLOAT)))


def wrapped(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63


def constant(value: Any) -> Value:
    if isinstance(value, np.int64 | np.float64):
        value = value.item()
    if isinstance(value, bool):
        return Value(Kind.BOOL, str(value).lower(), constant=value)
    if isinstance(value, int) and not isinstance(value, Flag):
        bits = (~value if value < 0 else int(value)).bit_length() + 1
        overflow = str(bits > WORD_BITS).lower()
        return Value(Kind.INT, str(wrapped(value)), constant=value, bits=min(bits, WORD_BITS), overflow=overflow)
    if isinstance(value, float):
        return Value(Kind.FLOAT, "0x" + struct.pack(">d", value).hex(), constant=value)
    if isinstance(value, tuple):
        return Value(Kind.TUPLE, items=tuple(map(constant, value)), detail=type(value))
    if isinstance(value, range):
        return Value(Kind.RANGE, items=tuple(map(constant, (value.start, value.stop, value.step))))
    if isinstance(value, EnumType) and not issubclass(value, IntEnum):
        raise Unsupported(f"the enum {value.__name__} needs to be an IntEnum")
    if value is None or isinstance(value, str | frozenset | ModuleType) or callable(value):
        return Value(Kind.STATIC, detail=value)
    raise Unsupported(f"compiled code cannot read this {type(value).__name__}; use a number, a tuple or the tables")


def described(value: Value) -> str:
    if value.kind == Kind.RECORD:
        return f"a {value.detail.__name__} record"
    if value.kind == Kind.ARRAY:
        return f"an array of {value.detail.ctype.__name__.removeprefix('c_')}"
    if value.kind == Kind.TUPLE:
        return f"a tuple of {len(value.items)}"
    if value.kind == Kind.STATIC:
        return str(getattr(value.detail, "__name__", None) or repr(value.detail))
    return value.kind.value


def leaves(value: Value) -> Iterator[Value]:
    """The parts that each take one operand."""
    if value.kind in LLVM_TYPES:
        yield value
    for item in value.items:
        yield from leaves(item)


def with_leaves(value: Value, change: Callable[[Value], Value]) -> Value:
    if value.kind in LLVM_TYPES:
        return change(value)
    return value._replace(items=tuple(with_leaves(item, change) for item in value.items)) if value.items else value


def owners_of(value: Value) -> frozenset[int]:
    return frozenset().union(*(leaf.owners for leaf in leaves(value)))


def loosened(value: Value) -> Value:
    """The pattern of all values of this type."""
    return with_leaves(value, lambda leaf: Value(leaf.kind, detail=leaf.detail, owners=leaf.owners))


def filled(pattern: Value, operand_for: Callable[[Value], str]) -> Value:
    return with_leaves(pattern, lambda leaf: leaf if leaf.operand else leaf._replace(operand=operand_for(leaf)))


def joined(first: Value, second: Value) -> Value:
    """The narrowest pattern that both fit. What they share keeps its operand."""
    if first is second:
        return first
    if Kind.UNSET in (first.kind, second.kind):
        return loosened(second if first.kind == Kind.UNSET else first)
    if first.kind != second.kind and first.kind in NUMBERS and second.kind in NUMBERS:
        if {first.kind, second.kind} == {Kind.BOOL, Kind.INT}:
            return Value(Kind.INT, bits=max(first.bits if first.kind == Kind.INT else second.bits, 2))
        return _ANY_MIXED
    if (first.kind, first.detail, len(first.items)) != (second.kind, second.detail, len(second.items)):
        raise Unsupported(f"one value cannot be both {described(first)} and {described(second)}")
    if first.kind not in LLVM_TYPES:
        return first._replace(items=tuple(map(joined, first.items, second.items)))
    if first == second and first.operand == second.operand:
        return first
    bits, owners = max(first.bits, second.bits), first.owners | second.owners
    return Value(first.kind, detail=first.detail, bits=bits, owners=owners)


def type_text(value: Value, text_of: Callable[[Any], str]) -> str:
    """The same for any two values that compile alike, in every process."""
    if value.kind == Kind.RECORD:
        return shape_of(value.detail).signature()
    detail = value.detail.signature() if isinstance(value.detail, Shape) else text_of(value.detail)
    return f"{value.kind.name}:{detail}({','.join(type_text(item, text_of) for item in value.items)})"
