"""The compiled form of each primitive."""

import ctypes
import sys
import time
from functools import partial
from typing import Any

from meeplegym.envs.compiler import memory, primitives
from meeplegym.envs.compiler.arithmetic import low_bits, real, truth, whole
from meeplegym.envs.compiler.calling import FIRST_ARGUMENT, WORDS_PER_ARGUMENT
from meeplegym.envs.compiler.failures import Failure, Unsupported
from meeplegym.envs.compiler.iteration import MEMBER_BITS
from meeplegym.envs.compiler.python_forms import Form
from meeplegym.envs.compiler.records import Record, Shape
from meeplegym.envs.compiler.values import LLVM_TYPES, NONE, WORD_BITS, Kind, Value, constant, described
from meeplegym.envs.compiler.writer import Writer

WORD = 8
_SECOND = 10**9
_CACHE_LINE = 64
_LANES = 16


def literal(message: Value) -> str:
    if message.kind != Kind.STATIC or not isinstance(message.detail, str):
        raise Unsupported(f"a message is a constant string, not {described(message)}")
    return message.detail


def _record_class(kind: Value) -> Any:
    if not (kind.kind == Kind.STATIC and isinstance(kind.detail, type) and issubclass(kind.detail, Record)):
        raise Unsupported(f"a Record class is needed, not {described(kind)}")
    return kind.detail


def _array(value: Value) -> Value:
    if value.kind != Kind.ARRAY:
        raise Unsupported(f"an array is needed, not {described(value)}")
    return value


def _require(writer: Writer, condition: Value, message: Value) -> Value:
    writer.raise_if(writer.negated(truth(writer, condition)), ValueError, literal(message))
    return NONE


def _scratch(writer: Writer, kind: Value) -> Value:
    record = _record_class(kind)
    made = Value(Kind.RECORD, writer.reserve(ctypes.sizeof(record)), detail=record)
    _clear(writer, made)
    return made


def _clear(writer: Writer, target: Value) -> Value:
    start, size = memory.extent(writer, target)
    writer.outside("void", "llvm.memset.p0.i64", start.typed, "i8 0", f"i64 {size}", "i1 false")
    return NONE


def _copy_into(writer: Writer, target: Value, source: Value) -> Value:
    (to, size), (_, source_size) = memory.extent(writer, target), memory.extent(writer, source)
    differ = writer.let(f"icmp ne i64 {size}, {source_size}")
    writer.raise_if(differ, ValueError, "copy_into needs two things of one size")
    memory.copy(writer, to, source)
    return NONE


def _part(writer: Writer, array: Value, start: Value, length: Value) -> Value:
    (first, total), start, length = _array(array).items, whole(writer, start), whole(writer, length)
    late = writer.let(f"icmp ugt {start.typed}, {total.operand}")
    long = writer.let(f"icmp ugt {length.typed}, {writer.let(f'sub {total.typed}, {start.operand}')}")
    writer.fail_if(writer.logic("or", late, long), Failure.PART)
    return memory.array(array.detail, memory.advanced(writer, first, memory.stride(array), start.operand), length)


def _items_in(writer: Writer, array: Value, kind: Value) -> Value:
    (start, size), record = memory.extent(writer, array), _record_class(kind)
    writer.reinterprets = True
    count = Value(Kind.INT, writer.let(f"udiv i64 {size}, {ctypes.sizeof(record)}"), bits=memory.LENGTH_BITS)
    return memory.array(Shape(record), start, count)


def _add_scaled(writer: Writer, total: Value, source: Value, scale: Value) -> Value:
    if any(_array(value).detail.ctype is not ctypes.c_float for value in (total, source)):
        raise Unsupported("add_scaled takes two arrays of Float32")
    length = total.items[1]
    differ = writer.let(f"icmp ne {length.typed}, {source.items[1].operand}")
    writer.raise_if(differ, ValueError, "add_scaled needs two arrays of one length")
    factor = writer.let(f"fptrunc {real(writer, scale).typed} to float")
    index = constant(0)
    for count in (_LANES, 1):  # LLVM's own vectors are half as wide, and it leaves a short loop without any
        lanes = f"<{count} x float>"
        loop, [reached] = writer.junction([Value(Kind.INT)])
        writer.arrive(loop, [index])
        writer.block, index = loop.block, reached
        stop = Value(Kind.INT, writer.let(f"add nuw nsw {index.typed}, {count}"))
        writer.block, done = writer.fork(writer.let(f"icmp sle {stop.typed}, {length.operand}"))
        places = [memory.advanced(writer, value.items[0], 4, index.operand) for value in (total, source)]
        so_far, terms = (writer.load(lanes, place) for place in places)
        first = writer.let(f"insertelement {lanes} poison, float {factor}, i64 0")
        factors = writer.let(f"shufflevector {lanes} {first}, {lanes} poison, <{count} x i32> zeroinitializer")
        result = writer.let(f"fadd {lanes} {so_far}, {writer.let(f'fmul {lanes} {factors}, {terms}')}")
        writer.store(f"{lanes} {result}", places[0])
        writer.arrive(loop, [stop])
        writer.block = done
    return NONE


def _prefetch(writer: Writer, target: Value) -> Value:
    start, size = memory.extent(writer, target)
    loop, [offset] = writer.junction([Value(Kind.INT)])
    writer.arrive(loop, [constant(0)])
    writer.block = loop.block
    writer.block, done = writer.fork(writer.let(f"icmp slt {offset.typed}, {size}"))
    line, for_writing, nearest_cache, as_data = memory.advanced(writer, start, 1, offset.operand), 1, 3, 1
    writer.outside("void", "llvm.prefetch.p0", line.typed, *(f"i32 {x}" for x in (for_writing, nearest_cache, as_data)))
    writer.arrive(loop, [Value(Kind.INT, writer.let(f"add nuw nsw {offset.typed}, {_CACHE_LINE}"))])
    writer.block = done
    return NONE


def _wrapping(operation: str, writer: Writer, left: Value, right: Value) -> Value:
    return Value(Kind.INT, writer.let(f"{operation} {low_bits(writer, left).typed}, {low_bits(writer, right).operand}"))


def _count_bits(writer: Writer, bits: Value) -> Value:
    return Value(Kind.INT, writer.outside("i64", "llvm.ctpop.i64", low_bits(writer, bits).typed), bits=MEMBER_BITS)


def _lowest_bit(writer: Writer, bits: Value) -> Value:
    lowest = writer.outside("i64", "llvm.cttz.i64", low_bits(writer, bits).typed, "i1 false")
    return Value(Kind.INT, lowest, bits=MEMBER_BITS)


def _members(writer: Writer, bits: Value) -> Value:
    return Value(Kind.MEMBERS, items=(Value(Kind.INT, low_bits(writer, bits).operand),))


def _nonzero(writer: Writer, array: Value) -> Value:
    start, count = _array(array).items[0], array.items[1].constant
    is_float = array.detail.ctype is ctypes.c_float
    is_byte = memory.stride(array) == 1 and not (array.detail.is_record or array.detail.item)
    if not (is_float or is_byte) or not 0 < (count or 0) <= WORD_BITS:
        raise Unsupported("nonzero takes 1 to 64 one-byte numbers or Float32s: a field, or a part of constant length")
    test, lanes = ("fcmp une", f"<{count} x float>") if is_float else ("icmp ne", f"<{count} x i8>")
    found = writer.let(f"{test} {lanes} {writer.load(lanes, memory.pointer(start.operand))}, zeroinitializer")
    bits = writer.let(f"bitcast <{count} x i1> {found} to i{count}")
    if count == WORD_BITS:
        return Value(Kind.INT, bits)
    return Value(Kind.INT, writer.let(f"zext i{count} {bits} to i64"), bits=count + 1)


def _words_of(writer: Writer, argument: Value) -> list[str]:
    if argument.kind == Kind.RECORD:
        return [argument.typed, f"i64 {ctypes.sizeof(argument.detail)}"]
    if argument.kind == Kind.ARRAY:
        return [item.typed for item in argument.items]
    return [argument.typed if argument.kind == Kind.FLOAT else whole(writer, argument).typed]


def _call(result: Kind, writer: Writer, address: Value, *arguments: Value) -> Value:
    words = memory.pointer(writer.reserve(WORD * (FIRST_ARGUMENT + WORDS_PER_ARGUMENT * len(arguments))))
    for position, argument in enumerate(arguments):
        for place, word in enumerate(_words_of(writer, argument), FIRST_ARGUMENT + WORDS_PER_ARGUMENT * position):
            # Or else LLVM copies two words at once, and the processor stalls if they were just stored apart.
            writer.store(f"volatile {word}", memory.advanced(writer, words, WORD * place))
    writer.writes = True
    function = writer.let(f"inttoptr {whole(writer, address).typed} to ptr")
    writer.pass_on(writer.let(f"call i64 {function}({words.typed})"))
    return Value(result, writer.let(f"load {LLVM_TYPES[result]}, {words.typed}"))


def _nanoseconds(writer: Writer) -> Value:
    first = memory.pointer(writer.reserve(2 * WORD))
    second = memory.advanced(writer, first, WORD)
    if sys.platform == "win32":
        writer.outside("i32", "QueryPerformanceCounter", first.typed)
        writer.outside("i32", "QueryPerformanceFrequency", second.typed)
        ticks, rate = (writer.let(f"load i64, {place.typed}") for place in (first, second))
        seconds, rest = (writer.let(f"{operation} i64 {ticks}, {rate}") for operation in ("udiv", "urem"))
        fraction = writer.let(f"udiv i64 {writer.let(f'mul i64 {rest}, {_SECOND}')}, {rate}")
    else:
        writer.outside("i32", "clock_gettime", f"i32 {time.CLOCK_MONOTONIC}", first.typed)
        seconds, fraction = (writer.let(f"load i64, {place.typed}") for place in (first, second))
    return Value(Kind.INT, writer.let(f"add i64 {writer.let(f'mul i64 {seconds}, {_SECOND}')}, {fraction}"))


def _atomic(operation: str, writer: Writer, counter: Value, operand: Value) -> Value:
    if counter.kind != Kind.RECORD or counter.detail is not primitives.Counter:
        raise Unsupported(f"a Counter is needed, not {described(counter)}")
    writer.writes = True
    operands = f"{counter.typed}, {whole(writer, operand).typed}"
    return Value(Kind.INT, writer.let(f"atomicrmw {operation} {operands} seq_cst"))


def _yield_core(writer: Writer) -> Value:
    writer.writes = True
    writer.outside("i32", "SwitchToThread" if sys.platform == "win32" else "sched_yield")
    return NONE


PRIMITIVE_FORMS: dict[Any, Form] = {
    primitives.require: _require,
    primitives.scratch: _scratch,
    primitives.clear: _clear,
    primitives.copy_into: _copy_into,
    primitives.part: _part,
    primitives.items_in: _items_in,
    primitives.add_scaled: _add_scaled,
    primitives.prefetch: _prefetch,
    primitives.wrapping_add: partial(_wrapping, "add"),
    primitives.wrapping_multiply: partial(_wrapping, "mul"),
    primitives.count_bits: _count_bits,
    primitives.lowest_bit: _lowest_bit,
    primitives.members: _members,
    primitives.nonzero: _nonzero,
    primitives.call: partial(_call, Kind.INT),
    primitives.call_for_float: partial(_call, Kind.FLOAT),
    primitives.nanoseconds: _nanoseconds,
    primitives.atomic_add: partial(_atomic, "add"),
    primitives.atomic_swap: partial(_atomic, "xchg"),
    primitives.yield_core: _yield_core,
}
