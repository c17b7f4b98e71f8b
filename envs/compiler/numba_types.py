"""Records and arrays as Numba types: a bare pointer, and a pointer with a length.

Numba's NumPy types would also work, but carry strides and reference counts through every access, and give a
rule a separate compilation for each integer width that it is called with.
"""

import ctypes
import operator
from functools import cache
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl, lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global, signature
from numba.extending import models, register_model

from meeplegym.envs.compiler.records import Shape

BYTE, WORD = ir.IntType(8), ir.IntType(64)
POINTER = BYTE.as_pointer()
SPAN = ir.LiteralStructType([POINTER, WORD])
_FLOATS = {ctypes.c_float: ir.FloatType(), ctypes.c_double: ir.DoubleType()}


class RecordType(types.Type):
    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(record.__name__)

    @property
    def key(self) -> Any:
        return self.record


class ArrayType(types.IterableType):
    def __init__(self, item: Shape) -> None:
        self.item = item
        self.stride = ctypes.sizeof(item.ctype)
        super().__init__(f"Array[{item.ctype.__name__}]")

    @property
    def key(self) -> Any:
        return self.item

    @property
    def iterator_type(self) -> Any:
        return ArrayIteratorType(self)


class ArrayIteratorType(types.SimpleIteratorType):
    def __init__(self, array: ArrayType) -> None:
        self.array = array
        super().__init__(f"iter({array})", type_of(array.item))

    @property
    def key(self) -> Any:
        return self.array


class MembersType(types.IterableType):
    """The set bits of a word."""

    @property
    def iterator_type(self) -> Any:
        return MembersIteratorType("iter(members)", types.int64)


class MembersIteratorType(types.SimpleIteratorType):
    """Points at the bits that are left, and at whether the walk is yet to start."""


MEMBERS = MembersType("members")


@register_model(MembersType)
class _MembersModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: MembersType) -> None:
        super().__init__(manager, kind, WORD)


@register_model(MembersIteratorType)
class _MembersIteratorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: MembersIteratorType) -> None:
        super().__init__(manager, kind, ir.LiteralStructType([WORD, ir.IntType(1)]).as_pointer())


@register_model(RecordType)
class _RecordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: RecordType) -> None:
        super().__init__(manager, kind, POINTER)


@register_model(ArrayType)
class _ArrayModel(models.StructModel):
    def __init__(self, manager: Any, kind: ArrayType) -> None:
        super().__init__(manager, kind, [("data", types.voidptr), ("length", types.int64)])


@register_model(ArrayIteratorType)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: ArrayIteratorType) -> None:
        super().__init__(manager, kind, [("array", kind.array), ("index", types.EphemeralPointer(types.int64))])


@cache
def type_of(shape: Shape) -> Any:
    """The type that a stored value has once it is read."""
    if shape.item is not None:
        return ArrayType(shape.item)
    if shape.is_record:
        return RecordType(shape.ctype)
    return types.boolean if shape.ctype is ctypes.c_bool else types.float64 if shape.ctype in _FLOATS else types.int64


def span(builder: Any, data: Any, length: Any) -> Any:
    return builder.insert_value(builder.insert_value(SPAN(ir.Undefined), data, 0), length, 1)


def unspan(builder: Any, array: Any) -> tuple[Any, Any]:
    return builder.extract_value(array, 0), builder.extract_value(array, 1)


def fail_if(context: Any, builder: Any, condition: Any, kind: type[Exception], message: str) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, kind, (message,))


def _stored_type(shape: Shape) -> Any:
    return SPAN if shape.ctype is None else _FLOATS.get(shape.ctype) or ir.IntType(8 * ctypes.sizeof(shape.ctype))


def _in_place(shape: Shape) -> bool:
    return shape.ctype is not None and (shape.is_record or shape.item is not None)


def _read(builder: Any, shape: Shape, address: Any) -> Any:
    if _in_place(shape):
        return address if shape.is_record else span(builder, address, WORD(shape.ctype._length_))
    value = builder.load(builder.bitcast(address, _stored_type(shape).as_pointer()), align=1)
    if shape.ctype is None:
        return value
    if shape.ctype is ctypes.c_bool:
        return builder.icmp_unsigned("!=", value, BYTE(0))
    if shape.ctype in _FLOATS:
        return builder.fpext(value, ir.DoubleType())
    return builder.zext(value, WORD) if shape.ctype is ctypes.c_uint8 else builder.sext(value, WORD)


def _write(context: Any, builder: Any, shape: Shape, address: Any, value: Any, value_type: Any) -> None:
    if isinstance(value_type, types.Float) and type_of(shape) == types.int64:
        raise TypeError("a whole-number field cannot take a float: use // or int()")
    value, stored = context.cast(builder, value, value_type, type_of(shape)), _stored_type(shape)
    if shape.is_record:
        cgutils.raw_memmove(builder, address, value, WORD(ctypes.sizeof(shape.ctype)), 1)
        return
    if _in_place(shape):
        raise TypeError("use copy_into to overwrite an array")
    if shape.ctype is ctypes.c_bool:
        value = builder.zext(value, stored)
    elif shape.ctype is not None:
        value = builder.fptrunc(value, stored) if shape.ctype in _FLOATS else builder.trunc(value, stored)
    builder.store(value, builder.bitcast(address, stored.as_pointer()), align=1)


@infer_getattr
class _Fields(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, kind: RecordType, name: str) -> Any:
        shape = kind.record._shapes_.get(name)
        return None if shape is None else type_of(shape)


def _field(builder: Any, kind: RecordType, record: Any, name: str) -> tuple[Shape, Any]:
    return kind.record._shapes_[name], builder.gep(record, [WORD(kind.record._offsets_[name])], inbounds=True)


@lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, kind: RecordType, record: Any, name: str) -> Any:
    return _read(builder, *_field(builder, kind, record, name))


@lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, sig: Any, values: Any, name: str) -> None:
    _write(context, builder, *_field(builder, sig.args[0], values[0], name), values[1], sig.args[1])


def _indexes_array(arguments: Any) -> bool:
    return isinstance(arguments[0], ArrayType) and isinstance(arguments[1], types.Integer | types.Boolean)


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        return signature(type_of(arguments[0].item), arguments[0], types.int64) if _indexes_array(arguments) else None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        return signature(types.none, arguments[0], types.int64, arguments[2]) if _indexes_array(arguments) else None


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        return signature(types.int64, arguments[0]) if isinstance(arguments[0], ArrayType) else None


def _item_address(builder: Any, kind: ArrayType, data: Any, index: Any) -> Any:
    return builder.gep(data, [builder.mul(index, WORD(kind.stride))], inbounds=True)


def _checked_address(context: Any, builder: Any, kind: ArrayType, array: Any, index: Any) -> Any:
    data, length = unspan(builder, array)
    message = f"index out of range in the rule {context.fndesc.qualname}"
    fail_if(context, builder, builder.icmp_unsigned(">=", index, length), IndexError, message)
    return _item_address(builder, kind, data, index)


@lower_builtin(operator.getitem, ArrayType, types.int64)
def _get_item(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return _read(builder, sig.args[0].item, _checked_address(context, builder, sig.args[0], *values))


@lower_builtin(operator.setitem, ArrayType, types.int64, types.Any)
def _set_item(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    address = _checked_address(context, builder, sig.args[0], values[0], values[1])
    _write(context, builder, sig.args[0].item, address, values[2], sig.args[2])
    return context.get_dummy_value()


@lower_builtin(len, ArrayType)
def _length(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return builder.extract_value(values[0], 1)


@lower_builtin("getiter", ArrayType)
def _iterate(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [values[0], cgutils.alloca_once_value(builder, WORD(0))])


@lower_builtin("iternext", ArrayIteratorType)
@iternext_impl(RefType.BORROWED)
def _next_item(context: Any, builder: Any, sig: Any, values: Any, result: Any) -> None:
    kind, counter = sig.args[0].array, builder.extract_value(values[0], 1)
    data, length = unspan(builder, builder.extract_value(values[0], 0))
    index = builder.load(counter)
    more = builder.icmp_signed("<", index, length)
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(_read(builder, kind.item, _item_address(builder, kind, data, index)))
        builder.store(builder.add(index, WORD(1)), counter)


@lower_builtin("getiter", MembersType)
def _iterate_members(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return cgutils.alloca_once_value(builder, cgutils.make_anonymous_struct(builder, [values[0], cgutils.true_bit]))


@lower_builtin("iternext", MembersIteratorType)
@iternext_impl(RefType.BORROWED)
def _next_member(context: Any, builder: Any, sig: Any, values: Any, result: Any) -> None:
    # The last member is dropped only now, as at the foot of a `while` loop: LLVM makes that its shortest loop.
    bits, first = (builder.extract_value(builder.load(values[0]), index) for index in (0, 1))
    rest = builder.select(first, bits, builder.and_(bits, builder.sub(bits, WORD(1))))
    builder.store(cgutils.make_anonymous_struct(builder, [rest, cgutils.false_bit]), values[0])
    result.set_valid(builder.icmp_signed("!=", rest, WORD(0)))
    result.yield_(builder.cttz(rest, cgutils.false_bit))
