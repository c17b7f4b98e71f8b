"""The compiled form of each built-in function and function of `math` that a rule may call."""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from meeplegym.envs.compiler import arithmetic, iteration, prelude
from meeplegym.envs.compiler.arithmetic import binary, boolean, by_kind, c_function, compare, real, whole
from meeplegym.envs.compiler.failures import Failure, Unsupported
from meeplegym.envs.compiler.memory import LENGTH_BITS
from meeplegym.envs.compiler.values import WORD_BITS, Kind, Value, constant, described
from meeplegym.envs.compiler.writer import Writer

Form = Callable[..., Value]  # takes a writer, and then the call's arguments
_ZERO, _ONE, _FALSE = constant(0), constant(1), constant(False)
# Python hands these straight to the C library. It works out others itself, such as gamma and hypot.
_OF_ONE_FLOAT = (
    *("exp", "exp2", "expm1", "log2", "log10", "log1p", "cbrt", "erf", "erfc"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"),
)


def _extreme(better: str, writer: Writer, first: Value, /, *others: Value) -> Value:
    if not others and (first.kind != Kind.TUPLE or not first.items):
        raise Unsupported("min and max take several numbers, or a tuple of them")

    def keep(best: Value, other: Value) -> Value:
        best, other = writer.settled(best), writer.settled(other)
        return writer.select(compare(writer, better, other, best), other, best)

    return reduce(keep, (first, *others) if others else first.items)


def _intrinsic(name: str, writer: Writer, *arguments: Value) -> Value:
    typed = [real(writer, argument).typed for argument in arguments]
    return Value(Kind.FLOAT, writer.outside("double", f"llvm.{name}.f64", *typed))


def _absolute(writer: Writer, value: Value, /) -> Value:
    def magnitude(plain: Value) -> Value:
        if plain.kind == Kind.FLOAT:
            return _intrinsic("fabs", writer, plain)
        plain = writer.settled(plain)
        result = writer.outside("i64", "llvm.abs.i64", plain.typed, "i1 false")
        if plain.bits < WORD_BITS:
            return Value(Kind.INT, result, bits=plain.bits + 1)
        return Value(Kind.INT, result, overflow=writer.let(f"icmp slt i64 {result}, 0"))

    return by_kind(writer, value, magnitude)


def _rounded(how: str, writer: Writer, value: Value, /) -> Value:
    def to_whole(plain: Value) -> Value:
        if plain.kind == Kind.INT:
            return plain if plain.constant is None else constant(int(plain.constant))
        size = _intrinsic("fabs", writer, plain)
        writer.fail_if(writer.let(f"fcmp uge {size.typed}, {constant(2.0**63).operand}"), Failure.OVERFLOW)
        return Value(Kind.INT, writer.let(f"fptosi {_intrinsic(how, writer, plain).typed} to i64"))

    return by_kind(writer, value, to_whole)


def _length(writer: Writer, value: Value, /) -> Value:
    value = iteration.as_sequence(value)
    if value.kind not in (Kind.ARRAY, Kind.TUPLE):
        raise Unsupported(f"len takes an array, a tuple or an enum, not {described(value)}")
    length = value.items[1] if value.kind == Kind.ARRAY else constant(len(value.items))
    return length._replace(bits=min(length.bits, LENGTH_BITS))


def _range(writer: Writer, first: Value, second: Value | None = None, step: Value = _ONE, /) -> Value:
    items = tuple(whole(writer, value) for value in ((_ZERO, first, step) if second is None else (first, second, step)))
    writer.fail_if(compare(writer, "==", items[2], _ZERO), Failure.ZERO_STEP)
    return Value(Kind.RANGE, items=items)


def _enumerate(writer: Writer, iterable: Value, start: Value = _ZERO) -> Value:
    start = whole(writer, start)
    bits = min(max(start.bits, LENGTH_BITS) + 1, WORD_BITS)  # no loop lasts for more turns than an array has items
    return Value(Kind.ENUMERATE, items=(start, iteration.start_walk(iterable)), detail=bits)


def _zip(writer: Writer, first: Value, /, *others: Value, strict: Value = _FALSE) -> Value:
    if strict.constant is not False:
        raise Unsupported("zip cannot be strict")
    return Value(Kind.ZIP, items=tuple(map(iteration.start_walk, (first, *others))))


def _divide_with_rest(writer: Writer, left: Value, right: Value, /) -> Value:
    return Value(Kind.TUPLE, items=tuple(binary(writer, symbol, left, right) for symbol in ("//", "%")), detail=tuple)


def _square_root(writer: Writer, value: Value, /) -> Value:
    value = real(writer, value)
    writer.fail_if(writer.let(f"fcmp olt {value.typed}, 0.0"), Failure.DOMAIN)
    return _intrinsic("sqrt", writer, value)


def _logarithm(writer: Writer, value: Value, base: Value | None = None, /) -> Value:
    natural = c_function(writer, "log", value)
    return natural if base is None else binary(writer, "/", natural, c_function(writer, "log", base))


def _magnitude_is(order: str, writer: Writer, value: Value, /) -> Value:
    return boolean(arithmetic.magnitude_is(writer, order, real(writer, value)))


def _of_one(name: str, writer: Writer, value: Value, /) -> Value:
    return c_function(writer, name, value)


def _of_two(name: str, writer: Writer, first: Value, second: Value, /) -> Value:
    return c_function(writer, name, first, second)


def _common_divisor(writer: Writer, first: Value, second: Value, /) -> Value:
    return writer.call_rule(prelude.common_divisor, whole(writer, first), whole(writer, second))


def enum_member(kind: Any, writer: Writer, number: Value, /) -> Value:
    """Calling an `IntEnum` checks the number, and gives it back."""
    number, values = whole(writer, number), sorted(map(int, kind))
    unbroken = range(values[0], values[-1] + 1)
    allowed = constant(unbroken if len(unbroken) == len(values) else tuple(values))
    writer.fail_if(writer.negated(iteration.contains(writer, allowed, number)), Failure.NOT_A_MEMBER)
    return number


PYTHON_FORMS: dict[Any, Form] = {
    min: partial(_extreme, "<"),
    max: partial(_extreme, ">"),
    abs: _absolute,
    int: partial(_rounded, "trunc"),
    round: partial(_rounded, "rint"),
    float: lambda writer, value, /: real(writer, value),
    bool: lambda writer, value, /: arithmetic.unary(writer, "bool", value),
    pow: lambda writer, base, exp: binary(writer, "**", base, exp),
    divmod: _divide_with_rest,
    len: _length,
    range: _range,
    enumerate: _enumerate,
    zip: _zip,
    math.floor: partial(_rounded, "floor"),
    math.ceil: partial(_rounded, "ceil"),
    math.trunc: partial(_rounded, "trunc"),
    math.fabs: lambda writer, value, /: _intrinsic("fabs", writer, value),
    math.copysign: lambda writer, size, sign, /: _intrinsic("copysign", writer, size, sign),
    math.degrees: lambda writer, angle, /: binary(writer, "*", angle, constant(180 / math.pi)),
    math.radians: lambda writer, angle, /: binary(writer, "*", angle, constant(math.pi / 180)),
    math.isnan: partial(_magnitude_is, "uno"),
    math.isinf: partial(_magnitude_is, "oeq"),
    math.isfinite: partial(_magnitude_is, "one"),
    math.sqrt: _square_root,
    math.log: _logarithm,
    math.gcd: _common_divisor,
    **{getattr(math, name): partial(_of_one, name) for name in _OF_ONE_FLOAT},
    **{getattr(math, name): partial(_of_two, name) for name in ("atan2", "fmod", "pow")},
}
