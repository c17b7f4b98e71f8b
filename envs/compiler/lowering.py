"""The compiled form of each primitive, and of the calling convention."""

import ctypes
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import callconv, cgutils, types

from meeplegym.envs.compiler import primitives
from meeplegym.envs.compiler.calling import EXCEPTION, FIRST_ARGUMENT, RESULT, WORDS_PER_ARGUMENT, Signature
from meeplegym.envs.compiler.numba_types import (
    BYTE,
    MEMBERS,
    POINTER,
    WORD,
    ArrayType,
    RecordType,
    fail_if,
    span,
    type_of,
    unspan,
)
from meeplegym.envs.compiler.records import Shape

# A form takes the arguments' types. It gives the result's type, the types to cast them to, and a code generator.
Form = tuple[Any, tuple[Any, ...], Callable[..., Any]]
DOUBLE = ir.DoubleType()
_ENTRY = ir.FunctionType(ir.IntType(32), [WORD.as_pointer()])


def widened(kind: Any) -> Any:
    plain = types.unliteral(kind)
    return types.int64 if isinstance(plain, types.Integer) else plain


def _extent(builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    """The address and size in bytes of a record or an array."""
    if isinstance(kind, RecordType):
        return value, WORD(ctypes.sizeof(kind.record))
    data, length = unspan(builder, value)
    return data, builder.mul(length, WORD(kind.stride))


def _require(condition: Any, message: Any) -> Form:
    def emit(context: Any, builder: Any, holds: Any, _: Any) -> None:
        fail_if(context, builder, builder.not_(holds), ValueError, message.literal_value)

    return types.none, (types.boolean, message), emit


def _scratch(reference: Any) -> Form:
    size = ctypes.sizeof(reference.instance_type.record)

    def emit(context: Any, builder: Any, _: Any) -> Any:
        with builder.goto_entry_block():
            room = builder.alloca(BYTE, size)
            room.align = 16
        cgutils.memset(builder, room, WORD(size), 0)
        return room

    return reference.instance_type, (reference,), emit


def _clear(kind: Any) -> Form:
    def emit(context: Any, builder: Any, memory: Any) -> None:
        cgutils.memset(builder, *_extent(builder, kind, memory), 0)

    return types.none, (kind,), emit


def _copy_into(target_kind: Any, source_kind: Any) -> Form:
    def emit(context: Any, builder: Any, target: Any, source: Any) -> None:
        (to, size), (origin, source_size) = _extent(builder, target_kind, target), _extent(builder, source_kind, source)
        differ = builder.icmp_signed("!=", size, source_size)
        fail_if(context, builder, differ, ValueError, "copy_into needs two things of one size")
        cgutils.raw_memmove(builder, to, origin, size, 1)

    return types.none, (target_kind, source_kind), emit


def _part(kind: Any, *_: Any) -> Form:
    def emit(context: Any, builder: Any, array: Any, start: Any, length: Any) -> Any:
        data, whole = unspan(builder, array)
        late = builder.icmp_unsigned(">", start, whole)
        outside = builder.or_(late, builder.icmp_unsigned(">", length, builder.sub(whole, start)))
        fail_if(context, builder, outside, IndexError, "part of an array is out of range")
        return span(builder, builder.gep(data, [builder.mul(start, WORD(kind.stride))]), length)

    return kind, (kind, types.int64, types.int64), emit


def _items_in(kind: Any, reference: Any) -> Form:
    items = ArrayType(Shape(reference.instance_type.record))

    def emit(context: Any, builder: Any, memory: Any, _: Any) -> Any:
        data, size = _extent(builder, kind, memory)
        return span(builder, data, builder.udiv(size, WORD(items.stride)))

    return items, (kind, reference), emit


def _add_scaled(total_kind: Any, source_kind: Any, _: Any) -> Form:
    single = ir.FloatType()

    def emit(context: Any, builder: Any, total: Any, source: Any, scale: Any) -> None:
        (sums, length), (terms, source_length) = unspan(builder, total), unspan(builder, source)
        differ = builder.icmp_signed("!=", length, source_length)
        fail_if(context, builder, differ, ValueError, "add_scaled needs two arrays of one length")
        sums, terms = (builder.bitcast(data, single.as_pointer()) for data in (sums, terms))
        factor = builder.fptrunc(scale, single)
        with cgutils.for_range(builder, length) as loop:
            place = builder.gep(sums, [loop.index])
            term = builder.fmul(factor, builder.load(builder.gep(terms, [loop.index]), align=1))
            builder.store(builder.fadd(builder.load(place, align=1), term), place, align=1)

    return types.none, (total_kind, source_kind, types.float64), emit


def _on_words(operation: Callable[..., Any]) -> Callable[..., Form]:
    return lambda *kinds: (types.int64, (types.int64,) * len(kinds), lambda context, *rest: operation(*rest))


def _extreme(better: str) -> Callable[..., Form]:
    """`min` and `max`, which Numba would compile as a function of their own for each mix of types."""

    def form(*kinds: Any) -> Form:
        if len(kinds) < 2:
            raise TypeError("in a rule, min and max take two or more numbers")
        floating = any(isinstance(kind, types.Float) for kind in kinds)
        common = types.float64 if floating else types.int64

        def emit(context: Any, builder: Any, best: Any, *others: Any) -> Any:
            compare = builder.fcmp_ordered if floating else builder.icmp_signed
            for other in others:
                best = builder.select(compare(better, other, best), other, best)
            return best

        return common, (common,) * len(kinds), emit

    return form


def _word(builder: Any, words: Any, index: int) -> Any:
    return builder.gep(words, [WORD(index)])


def _to_words(builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    if isinstance(kind, RecordType | ArrayType):
        data, length = unspan(builder, value) if isinstance(kind, ArrayType) else _extent(builder, kind, value)
        return builder.ptrtoint(data, WORD), length
    return builder.bitcast(value, WORD) if kind == types.float64 else builder.zext(value, WORD), WORD(0)


def _from_words(builder: Any, shape: Shape, value: Any, length: Any) -> Any:
    kind = type_of(shape)
    if isinstance(kind, RecordType | ArrayType):
        data = builder.inttoptr(value, POINTER)
        return data if shape.is_record else span(builder, data, WORD(shape.ctype._length_) if shape.ctype else length)
    if kind == types.boolean:
        return builder.icmp_signed("!=", value, WORD(0))
    return builder.bitcast(value, DOUBLE) if kind == types.float64 else value


def _call(result: Any) -> Callable[..., Form]:
    def form(_: Any, *given: Any) -> Form:
        kinds = tuple(widened(kind) for kind in given)

        def emit(context: Any, builder: Any, address: Any, *values: Any) -> Any:
            with builder.goto_entry_block():
                words = builder.alloca(WORD, FIRST_ARGUMENT + WORDS_PER_ARGUMENT * len(values))
            packed = [word for pair in zip(kinds, values, strict=True) for word in _to_words(builder, *pair)]
            for index, word in enumerate(packed, FIRST_ARGUMENT):
                builder.store(word, _word(builder, words, index))
            status = builder.call(builder.inttoptr(address, _ENTRY.as_pointer()), [words])
            with cgutils.if_unlikely(builder, builder.icmp_signed("!=", status, status.type(0))):
                exception = builder.inttoptr(builder.load(_word(builder, words, EXCEPTION)), callconv.excinfo_ptr_t)
                builder.store(exception, context.call_conv._get_excinfo_argument(builder.function))
                builder.ret(status)
            returned = builder.load(_word(builder, words, RESULT))
            return builder.bitcast(returned, DOUBLE) if result == types.float64 else returned

        return result, (types.int64, *kinds), emit

    return form


def emit_entry(context: Any, module: Any, symbol: str, signature: Signature, compiled: Any) -> None:
    """Wrap a compiled rule in the calling convention."""
    function = ir.Function(module, _ENTRY, symbol)
    builder, words = ir.IRBuilder(function.append_basic_block()), function.args[0]
    values = []
    for position, shape in enumerate(signature.arguments):
        first = FIRST_ARGUMENT + WORDS_PER_ARGUMENT * position
        values.append(_from_words(builder, shape, *(builder.load(_word(builder, words, first + i)) for i in (0, 1))))
    status, result = context.call_internal_no_propagate(builder, compiled.fndesc, compiled.signature, values)
    with cgutils.if_unlikely(builder, status.is_error):
        builder.store(builder.ptrtoint(status.excinfoptr, WORD), _word(builder, words, EXCEPTION))
        builder.ret(status.code)
    word = WORD(0)
    if compiled.signature.return_type != types.none:
        wanted = types.float64 if signature.result is float else types.int64
        word, _ = _to_words(builder, wanted, context.cast(builder, result, compiled.signature.return_type, wanted))
    builder.store(word, _word(builder, words, RESULT))
    builder.ret(status.code.type(0))


FORMS: dict[Callable[..., Any], Callable[..., Form]] = {
    primitives.require: _require,
    primitives.scratch: _scratch,
    primitives.clear: _clear,
    primitives.copy_into: _copy_into,
    primitives.part: _part,
    primitives.items_in: _items_in,
    primitives.add_scaled: _add_scaled,
    primitives.wrapping_add: _on_words(lambda builder, left, right: builder.add(left, right)),
    primitives.wrapping_multiply: _on_words(lambda builder, left, right: builder.mul(left, right)),
    primitives.count_bits: _on_words(lambda builder, bits: builder.ctpop(bits)),
    primitives.lowest_bit: _on_words(lambda builder, bits: builder.cttz(bits, cgutils.false_bit)),
    primitives.members: lambda _: (MEMBERS, (types.int64,), lambda context, builder, bits: bits),
    primitives.call: _call(types.int64),
    primitives.call_for_float: _call(types.float64),
    min: _extreme("<"),
    max: _extreme(">"),
}
