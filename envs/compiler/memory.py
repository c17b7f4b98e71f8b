"""Reading and writing records, arrays and tuples."""

import ctypes
from enum import EnumType, IntEnum
from functools import reduce
from types import ModuleType

from meeplegym.envs.compiler.arithmetic import low_bits, real, truth, whole
from meeplegym.envs.compiler.dependencies import layout_digest
from meeplegym.envs.compiler.failures import Failure, Unsupported
from meeplegym.envs.compiler.records import Shape
from meeplegym.envs.compiler.values import LLVM_TYPES, Kind, Value, constant, described, filled, joined, leaves
from meeplegym.envs.compiler.writer import Writer

LENGTH_BITS = 57  # no processor has wider addresses
_FLOATS = {ctypes.c_float: "float", ctypes.c_double: "double"}


def pointer(operand: str, owners: frozenset[int] = frozenset()) -> Value:
    return Value(Kind.POINTER, operand, owners=owners)


def array(item: Shape, start: Value, length: Value) -> Value:
    return Value(Kind.ARRAY, items=(start, length), detail=item)


def stride(items: Value) -> int:
    return ctypes.sizeof(items.detail.ctype)


def extent(writer: Writer, memory: Value) -> tuple[Value, str]:
    """The address of a record or an array, and its size in bytes."""
    if memory.kind == Kind.RECORD:
        return pointer(memory.operand, memory.owners), str(ctypes.sizeof(memory.detail))
    if memory.kind != Kind.ARRAY:
        raise Unsupported(f"a record or an array is needed, not {described(memory)}")
    return memory.items[0], writer.let(f"mul nuw nsw {memory.items[1].typed}, {stride(memory)}")


def advanced(writer: Writer, start: Value, size: int, count: str = "1") -> Value:
    """The address that lies `count` times `size` bytes further on."""
    if size == 0:
        return pointer(start.operand, start.owners)
    return pointer(writer.let(f"getelementptr inbounds [{size} x i8], {start.typed}, i64 {count}"), start.owners)


def _has_pointers(shape: Shape) -> bool:
    if shape.is_record:
        return any(map(_has_pointers, shape.ctype._shapes_.values()))
    return shape.ctype is None or (shape.item is not None and _has_pointers(shape.item))


def copy(writer: Writer, to: Value, source: Value) -> None:
    origin, size = extent(writer, source)
    if _has_pointers(Shape(source.detail) if source.kind == Kind.RECORD else source.detail):
        writer.links.append((to.owners, origin.owners))
    writer.outside("void", "llvm.memmove.p0.p0.i64", to.typed, origin.typed, f"i64 {size}", "i1 false")


def read(writer: Writer, shape: Shape, place: Value) -> Value:
    """The value at an address. Records and arrays are not copied."""
    if shape.is_record:
        return Value(Kind.RECORD, place.operand, detail=shape.ctype, owners=place.owners)
    if shape.item is not None and shape.ctype is not None:
        return array(shape.item, place, constant(shape.ctype._length_))
    if shape.item is not None:
        start = pointer(writer.let(f"load ptr, {place.typed}, align 1"), place.owners)
        length = writer.let(f"load i64, {advanced(writer, place, 8).typed}, align 1")
        return array(shape.item, start, Value(Kind.INT, length, bits=LENGTH_BITS))
    bits = 8 * ctypes.sizeof(shape.ctype)
    stored = _FLOATS.get(shape.ctype, f"i{bits}")
    loaded = writer.load(stored, place)
    if shape.ctype is ctypes.c_bool:
        return Value(Kind.BOOL, writer.let(f"icmp ne i8 {loaded}, 0"))
    if shape.ctype in _FLOATS:
        return Value(Kind.FLOAT, loaded if stored == "double" else writer.let(f"fpext float {loaded} to double"))
    if shape.ctype is ctypes.c_uint8:
        return Value(Kind.INT, writer.let(f"zext i8 {loaded} to i64"), bits=bits + 1)
    return Value(Kind.INT, loaded if stored == "i64" else writer.let(f"sext {stored} {loaded} to i64"), bits=bits)


def write(writer: Writer, shape: Shape, place: Value, value: Value) -> None:
    if shape.is_record:
        if value.kind != Kind.RECORD or value.detail is not shape.ctype:
            raise Unsupported(f"a {shape.ctype.__name__} record is needed, not {described(value)}")
        copy(writer, place, value)
    elif shape.item is not None:
        if shape.ctype is not None or value.kind != Kind.ARRAY or value.detail != shape.item:
            raise Unsupported("an array cannot be assigned; use copy_into")
        writer.links.append((place.owners, value.items[0].owners))
        for offset, item in zip((0, 8), value.items, strict=True):
            writer.store(item.typed, advanced(writer, place, offset))
    else:
        writer.store(_narrowed(writer, shape, value), place)


def _narrowed(writer: Writer, shape: Shape, value: Value) -> str:
    if shape.ctype is ctypes.c_bool:
        return "i8 " + writer.let(f"zext i1 {truth(writer, value)} to i8")
    if shape.ctype in _FLOATS:
        full = real(writer, value).typed
        return full if shape.ctype is ctypes.c_double else "float " + writer.let(f"fptrunc {full} to float")
    full, stored = low_bits(writer, value).typed, f"i{8 * ctypes.sizeof(shape.ctype)}"
    return full if stored == "i64" else f"{stored} " + writer.let(f"trunc {full} to {stored}")


def _labelled(place: Value, shape: Shape, label: str) -> Value:
    return place if shape.is_record or shape.item is not None else place._replace(detail=label)


def unchecked_place(writer: Writer, items: Value, index: Value) -> Value:
    place = advanced(writer, items.items[0], stride(items), index.operand)
    return _labelled(place, items.detail, f"item of {stride(items)} bytes, {items.detail.ctype in _FLOATS}")


def field(writer: Writer, record: Value, name: str) -> tuple[Shape, Value]:
    if record.kind != Kind.RECORD or name not in record.detail._shapes_:
        raise Unsupported(f"{described(record)} has no field {name}")
    shape, place = record.detail._shapes_[name], advanced(writer, record, record.detail._offsets_[name])
    # By layout, since records that are laid out alike share their machine code.
    return shape, _labelled(place, shape, f"{layout_digest(record.detail)[:12]}.{name}")


def attribute(writer: Writer, owner: Value, name: str) -> Value:
    known = owner.detail if owner.kind == Kind.STATIC else None
    if isinstance(known, ModuleType) and not isinstance(vars(known).get(name, known), ModuleType):
        return constant(vars(known)[name])
    if isinstance(known, EnumType) and name in known.__members__:
        return constant(known.__members__[name])
    if isinstance(owner.constant, IntEnum) and name == "value":
        return constant(int(owner.constant))
    if owner.kind == Kind.TUPLE and name in getattr(owner.detail, "_fields", ()):
        return owner.items[int(owner.detail._fields.index(name))]
    return read(writer, *field(writer, owner, name))


def item_place(writer: Writer, items: Value, index: Value) -> Value:
    if items.kind != Kind.ARRAY:
        raise Unsupported(f"an array is needed, not {described(items)}")
    index, length = whole(writer, index), items.items[1]
    if index.constant is None or length.constant is None or not 0 <= index.constant < length.constant:
        writer.fail_if(writer.let(f"icmp uge {index.typed}, {length.operand}"), Failure.INDEX)
    return unchecked_place(writer, items, index)


def tuple_item(writer: Writer, items: tuple[Value, ...], index: Value) -> Value:
    """The item at an index that is known to be in range."""
    if any(leaf.constant is None for item in items for leaf in leaves(item)):
        chosen = items[0]
        for place, item in enumerate(items[1:], 1):
            chosen = writer.select(writer.let(f"icmp eq {index.typed}, {place}"), item, chosen)
        return chosen
    pattern = reduce(joined, items)
    columns = zip(*(writer.operands(item, pattern) for item in items), strict=True)

    def look_up(leaf: Value) -> str:
        kind = LLVM_TYPES[leaf.kind]
        table = writer.data(f"[{len(items)} x {kind}] [{', '.join(f'{kind} {entry}' for entry in next(columns))}]")
        return writer.let(
            f"load {kind}, ptr " + writer.let(f"getelementptr inbounds {kind}, ptr {table}, {index.typed}")
        )

    return filled(pattern, look_up)


def item(writer: Writer, items: Value, index: Value) -> Value:
    if items.kind != Kind.TUPLE:
        place = item_place(writer, items, index)
        return read(writer, items.detail, place)
    index, length = whole(writer, index), len(items.items)
    if length == 0 or (index.constant is not None and not -length <= index.constant < length):
        raise Unsupported(f"an index lies outside {described(items)}")
    if index.constant is not None:
        return items.items[int(index.constant)]
    from_end = Value(Kind.INT, writer.let(f"add {index.typed}, {length}"))
    index = writer.select(writer.let(f"icmp slt {index.typed}, 0"), from_end, index)
    writer.fail_if(writer.let(f"icmp uge {index.typed}, {length}"), Failure.INDEX)
    return tuple_item(writer, items.items, index)
