"""Fixed-size, packed records, declared as annotated classes.

A record reads the same in Python (through ctypes) and in compiled code: every whole number comes out as a full
`int` and every float as a double, whatever its stored width, so the two cannot differ through narrow arithmetic.
"""

import ctypes
import typing
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeVar, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.compiler.arrays import array_of

T = TypeVar("T")

Int8 = Annotated[int, ctypes.c_int8]
Byte = Annotated[int, ctypes.c_uint8]
Int16 = Annotated[int, ctypes.c_int16]
Int32 = Annotated[int, ctypes.c_int32]
Int64 = Annotated[int, ctypes.c_int64]
Float32 = Annotated[float, ctypes.c_float]
Float64 = Annotated[float, ctypes.c_double]

_DEFAULT_WIDTHS: dict[object, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}
_SCALARS = (ctypes.c_int8, ctypes.c_uint8, ctypes.c_int16, ctypes.c_int32, ctypes.c_int64, ctypes.c_float)


class Array(Generic[T]):
    """`Annotated[Array[Unit], 10]` holds ten units in place; an `IntEnum` as the length gives one item per member.

    With no length it refers to memory held elsewhere. Indexes run from 0 and are checked.
    """

    if TYPE_CHECKING:

        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, value: T) -> None: ...
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[T]: ...


Bytes = Array[Byte]


@dataclass(frozen=True)
class Named:
    """Marks a number that a position spells as one of `Game.names(kind)`."""

    kind: str


@dataclass(frozen=True)
class Shape:
    """What an annotation stores: a scalar, a record, or an array of another shape."""

    ctype: Any  # None for an array held elsewhere
    item: "Shape | None" = None
    enum: type[IntEnum] | None = field(default=None, compare=False)  # a scalar's values, or an array's indexes
    notes: tuple[object, ...] = field(default=(), compare=False)

    @property
    def is_record(self) -> bool:
        return isinstance(self.ctype, _RecordType)

    def note(self, kind: type[T]) -> T | None:
        return next((note for note in self.notes if isinstance(note, kind)), None)

    def signature(self) -> str:
        """Text that changes whenever the memory layout does."""
        if self.item is not None:
            return f"{self.item.signature()}[{self.ctype._length_ if self.ctype else ''}]"
        return _record_signature(self.ctype) if self.is_record else str(self.ctype.__name__)


@cache
def _record_signature(record: "type[Record]") -> str:
    return "{" + ",".join(f"{name}:{shape.signature()}" for name, shape in record._shapes_.items()) + "}"


def _is_enum(value: object) -> typing.TypeGuard[type[IntEnum]]:
    return isinstance(value, type) and issubclass(value, IntEnum)


def shape_of(annotation: Any) -> Shape:
    base, *notes = get_args(annotation) if get_origin(annotation) is Annotated else (annotation,)
    if get_origin(base) is Array:
        item = shape_of(get_args(base)[0])
        length = next((note for note in notes if isinstance(note, int) or _is_enum(note)), None)
        if length is None:
            return Shape(None, item, notes=tuple(notes))
        if _is_enum(length):
            return Shape(array_of(item.ctype, len(length)), item, length, tuple(notes))
        return Shape(array_of(item.ctype, length), item, notes=tuple(notes))
    if isinstance(base, _RecordType):
        return Shape(base, notes=tuple(notes))
    width = next((note for note in notes if note in _SCALARS), None)
    if _is_enum(base):
        return Shape(width or (ctypes.c_int8 if max(base) < 128 else ctypes.c_int16), None, base, tuple(notes))
    if base in _DEFAULT_WIDTHS:
        return Shape(width or _DEFAULT_WIDTHS[base], notes=tuple(notes))
    raise TypeError(f"compiled code cannot hold {annotation!r}: use a number, a bool, an IntEnum, a Record or an Array")


def locate(value: Any) -> tuple[int, int]:
    """The address and length of a record (in bytes) or of an array (in items)."""
    if isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise ValueError("compiled code needs contiguous arrays")
        if value.size and value.flags.writeable and value.dtype.names is None:
            return ctypes.addressof(ctypes.c_char.from_buffer(value.data)), value.size  # quicker than `.ctypes`
        return value.ctypes.data, value.size
    return ctypes.addressof(value), len(value) if isinstance(value, ctypes.Array) else ctypes.sizeof(value)


def item_size(array: Any) -> int:
    return array.itemsize if isinstance(array, np.ndarray) else ctypes.sizeof(array._type_)


class _Span(ctypes.Structure):
    _fields_ = (("address", ctypes.c_int64), ("length", ctypes.c_int64))


def _span_property(name: str, item: Any) -> property:
    hidden, size = f"_{name}_", ctypes.sizeof(item)

    def read(record: Any) -> Any:
        span = getattr(record, hidden)
        return array_of(item, span.length).from_address(span.address)

    def point_at(record: Any, array: Any) -> None:
        address, length = locate(array)
        if item_size(array) != size:
            raise TypeError(f"{name} needs items of {size} bytes, not {item_size(array)}")
        setattr(record, hidden, (address, length))
        record.__dict__[hidden + "owner"] = array  # keeps the memory alive

    return property(read, point_at)


if TYPE_CHECKING:
    _StructureType = type
    _Structure = object  # hides ctypes' catch-all attributes, so that a misspelt field is a type error
else:
    _StructureType = type(ctypes.Structure)
    _Structure = ctypes.Structure


class _RecordType(_StructureType):
    def __init__(cls: Any, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> None:
        super().__init__(name, bases, namespace)
        if bases == (_Structure,):
            return
        hints = typing.get_type_hints(cls, include_extras=True)
        shapes = {field: shape_of(hint) for field, hint in hints.items() if not field.startswith("_")}
        if bases != (Record,) or any(field in namespace for field in shapes):
            raise TypeError(f"{name}: records start as zeros, so take no defaults, and nest instead of inheriting")
        stored = {field: field if shape.ctype else f"_{field}_" for field, shape in shapes.items()}
        cls._pack_, cls._layout_ = 1, "ms"  # no padding, so that equal states have equal bytes
        cls._fields_ = [(stored[field], shape.ctype or _Span) for field, shape in shapes.items()]
        cls._shapes_ = shapes
        cls._offsets_ = {field: getattr(cls, stored[field]).offset for field in shapes}
        for field_name, shape in shapes.items():
            if shape.item is not None and shape.ctype is None:
                setattr(cls, field_name, _span_property(field_name, shape.item.ctype))


class Record(_Structure, metaclass=_RecordType):
    """Subclass it and annotate the fields. A new record is all zeros."""

    _shapes_: ClassVar[dict[str, Shape]]
    _offsets_: ClassVar[dict[str, int]]

    if TYPE_CHECKING:

        def __init__(self, **fields: Any) -> None: ...


RecordT = TypeVar("RecordT", bound=Record)


def size_of(record: type[Record] | Record) -> int:
    return ctypes.sizeof(typing.cast(Any, record))


def record_from(kind: type[RecordT], raw: Any) -> RecordT:
    """A record with its own copy of these bytes."""
    return typing.cast(RecordT, typing.cast(Any, kind).from_buffer_copy(raw))


def bytes_of(record: Record) -> NDArray[np.uint8]:
    """The record's own memory, as NumPy sees it."""
    return np.frombuffer(typing.cast(Any, record), np.uint8)


_dtype_of: Any = cache(np.dtype)  # NumPy walks the fields in Python


def dtype_of(kind: type[Record]) -> np.dtype[np.void]:
    """For a NumPy array of these records, with a column per field."""
    return _dtype_of(typing.cast(Any, kind))  # type: ignore[no-any-return]


def side_by_side(records: Iterable[Record], kind: type[Record]) -> NDArray[np.void]:
    """Copies of these records in one array. The originals keep alive all that they point at."""
    return np.frombuffer(bytearray().join(bytes_of(record).data for record in records), dtype_of(kind))


def point(record: Record, **arrays: Any) -> None:
    """Aim a record's length-less `Array` fields at NumPy arrays, which it then keeps alive."""
    for name, array in arrays.items():
        if name not in record._shapes_:
            raise AttributeError(name)
        setattr(record, name, array)


def fill(array: Array[T], values: Iterable[T]) -> None:
    """Write values at the start of an array, when building a game's tables."""
    for index, value in enumerate(values):
        array[index] = value
