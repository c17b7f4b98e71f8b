"""Python's operators on numbers: the same result as Python gives, or a failure."""

import contextlib
import operator
from collections.abc import Callable
from typing import Any

from meeplegym.envs.compiler import prelude
from meeplegym.envs.compiler.failures import Failure, Unsupported
from meeplegym.envs.compiler.values import NUMBERS, WORD_BITS, Kind, Value, constant, described
from meeplegym.envs.compiler.writer import Writer

_EXACT_BITS = 54  # a float holds every whole number of this many bits, its sign among them
_LARGEST_FOLDED_POWER = 1024
_IN_PYTHON: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_RING = {"+": "add", "-": "sub", "*": "mul"}
_BITWISE = {"&": "and", "|": "or", "^": "xor"}
_ORDERS = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}
_FLOAT_ORDERS = {"==": "oeq", "!=": "une", "<": "olt", "<=": "ole", ">": "ogt", ">=": "oge"}
INFINITY = constant(float("inf"))


def number(value: Value) -> Value:
    if value.kind not in NUMBERS:
        raise Unsupported(f"a number is needed, not {described(value)}")
    return value


def low_bits(writer: Writer, value: Value) -> Value:
    """A whole number, for a use to which only its low 64 bits matter."""
    if number(value).kind == Kind.FLOAT:
        raise Unsupported("a whole number is needed, not a float; use // or int()")
    if value.kind == Kind.MIXED:
        writer.fail_if(writer.negated(value.items[0].operand), Failure.NOT_WHOLE)
        return value.items[1]
    return writer.widened(value, Kind.INT)


def whole(writer: Writer, value: Value) -> Value:
    return writer.settled(low_bits(writer, value))


def real(writer: Writer, value: Value) -> Value:
    return writer.widened(number(value), Kind.FLOAT)


def boolean(condition: str) -> Value:
    return constant(condition == "true") if condition in ("true", "false") else Value(Kind.BOOL, condition)


def truth(writer: Writer, value: Value) -> str:
    if number(value).constant is not None:
        return str(bool(value.constant)).lower()
    if value.kind == Kind.BOOL:
        return value.operand
    if value.kind != Kind.INT:
        return writer.let(f"fcmp une {real(writer, value).typed}, 0.0")
    nonzero = writer.let(f"icmp ne {value.typed}, 0")
    if value.overflow != "false":
        writer.fail_if(writer.logic("and", value.overflow, writer.negated(nonzero)), Failure.OVERFLOW)
    return nonzero


def by_kind(writer: Writer, value: Value, work: Callable[[Value], Value]) -> Value:
    """Do the work on a whole number or on a float, whichever the number turns out to be."""
    if number(value).kind != Kind.MIXED:
        return work(value if value.kind == Kind.FLOAT else writer.widened(value, Kind.INT))
    is_whole, as_whole, as_real = value.items
    return writer.either(is_whole.operand, lambda: work(as_whole), lambda: work(as_real))


def _as_alike(writer: Writer, left: Value, right: Value, work: Callable[[Value, Value], Value]) -> Value:
    """Do the work on two whole numbers, unless either is a float."""
    if Kind.FLOAT in (left.kind, right.kind):
        return work(left, right)
    return by_kind(writer, left, lambda first: by_kind(writer, right, lambda second: work(first, second)))


def _inexact(writer: Writer, value: Value) -> str:
    """Whether a number may change on becoming a float."""
    value = value.items[1] if value.kind == Kind.MIXED else value
    if value.kind != Kind.INT or value.bits <= _EXACT_BITS:
        return "false"
    if value.constant is not None:
        return str(real(writer, value).constant != value.constant).lower()
    return writer.let(f"icmp ugt i64 {writer.let(f'add {value.typed}, {2**53}')}, {2**54}")


def c_function(writer: Writer, name: str, *arguments: Value) -> Value:
    """Call the C library, as Python does, and fail where Python raises an exception."""
    reals = [real(writer, argument) for argument in arguments]
    result = Value(Kind.FLOAT, writer.outside("double", name, *(value.typed for value in reals)))
    undefined, infinite = writer.let(f"fcmp uno {result.typed}, 0.0"), magnitude_is(writer, "oeq", result)
    for value in reals:
        undefined = writer.logic("and", undefined, writer.let(f"fcmp ord {value.typed}, 0.0"))
        infinite = writer.logic("and", infinite, magnitude_is(writer, "one", value))
    writer.fail_if(writer.logic("or", undefined, infinite), Failure.DOMAIN)
    return result


def magnitude_is(writer: Writer, order: str, value: Value) -> str:
    """Compare a float's magnitude with infinity."""
    return writer.let(
        f"fcmp {order} double {writer.outside('double', 'llvm.fabs.f64', value.typed)}, {INFINITY.operand}"
    )


def _ring(writer: Writer, symbol: str, left: Value, right: Value) -> Value:
    bits = left.bits + right.bits if symbol == "*" else max(left.bits, right.bits) + 1
    if bits <= WORD_BITS:
        return Value(Kind.INT, writer.let(f"{_RING[symbol]} nsw {left.typed}, {right.operand}"), bits=bits)
    pair = writer.outside("{i64, i1}", f"llvm.s{_RING[symbol]}.with.overflow.i64", left.typed, right.typed)
    result, overflow = (writer.let(f"extractvalue {{i64, i1}} {pair}, {place}") for place in (0, 1))
    earlier = writer.logic("or", left.overflow, right.overflow)
    return Value(Kind.INT, result, overflow=writer.logic("or", earlier, overflow))


def _bitwise(writer: Writer, symbol: str, left: Value, right: Value) -> Value:
    if left.kind == right.kind == Kind.BOOL:
        return Value(Kind.BOOL, writer.let(f"{_BITWISE[symbol]} {left.typed}, {right.operand}"))
    left, right = low_bits(writer, left), low_bits(writer, right)
    result = writer.let(f"{_BITWISE[symbol]} {left.typed}, {right.operand}")
    bits, overflow = max(left.bits, right.bits), writer.logic("or", left.overflow, right.overflow)
    for mask in (left, right) if symbol == "&" else ():  # one that is not negative cuts off whatever overflowed
        if mask.constant is not None and 0 <= mask.constant < 2**63:
            bits, overflow = min(bits, mask.bits), "false"
        elif overflow != "false":
            reaches_up = writer.logic("or", mask.overflow, writer.let(f"icmp slt {mask.typed}, 0"))
            overflow = writer.logic("and", overflow, reaches_up)
    return Value(Kind.INT, result, bits=bits, overflow=overflow)


def _shift(writer: Writer, symbol: str, left: Value, right: Value) -> Value:
    left, places = (low_bits if symbol == "<<" else whole)(writer, left), whole(writer, right)
    known = places.constant if places.constant is not None and 0 <= places.constant < WORD_BITS else None
    if known is None:
        writer.fail_if(writer.let(f"icmp uge {places.typed}, {WORD_BITS}"), Failure.SHIFT)
    if symbol == ">>":
        return Value(
            Kind.INT, writer.let(f"ashr {left.typed}, {places.operand}"), bits=max(left.bits - (known or 0), 1)
        )
    result = writer.let(f"shl {left.typed}, {places.operand}")
    if known is not None and left.bits + known <= WORD_BITS and left.overflow == "false":
        return Value(Kind.INT, result, bits=left.bits + known)
    if left.constant:
        lost = writer.let(f"icmp ugt {places.typed}, {WORD_BITS - left.bits}")
    else:
        lost = writer.let(f"icmp ne {left.typed}, {writer.let(f'ashr i64 {result}, {places.operand}')}")
    return Value(Kind.INT, result, overflow=writer.logic("or", left.overflow, lost))


def _floor_division(writer: Writer, symbol: str, left: Value, right: Value) -> Value:
    left, right = writer.settled(left), writer.settled(right)
    positive = right.constant is not None and right.constant > 0
    if positive and right.constant.bit_count() == 1:
        if symbol == "%":
            return _bitwise(writer, "&", left, constant(right.constant - 1))
        return _shift(writer, ">>", left, constant(right.bits - 2))
    if not positive:
        writer.fail_if(writer.let(f"icmp eq {right.typed}, 0"), Failure.ZERO_DIVISION)
    if not positive and left.bits == WORD_BITS:
        lowest, by_minus_one = writer.let(f"icmp eq {left.typed}, {-(2**63)}"), writer.let(f"icmp eq {right.typed}, -1")
        writer.fail_if(writer.logic("and", lowest, by_minus_one), Failure.OVERFLOW)
    # The processor rounds towards zero, and Python rounds down.
    rest = writer.let(f"srem {left.typed}, {right.operand}")
    if positive:
        too_high = writer.let(f"icmp slt i64 {rest}, 0")
    else:
        opposed = writer.let(f"icmp slt i64 {writer.let(f'xor {right.typed}, {rest}')}, 0")
        too_high = writer.logic("and", opposed, writer.let(f"icmp ne i64 {rest}, 0"))
    if symbol == "%":
        correction = writer.let(f"select i1 {too_high}, {right.typed}, i64 0")
        return Value(Kind.INT, writer.let(f"add nsw i64 {rest}, {correction}"), bits=right.bits)
    quotient, correction = writer.let(f"sdiv {left.typed}, {right.operand}"), writer.let(f"zext i1 {too_high} to i64")
    return Value(Kind.INT, writer.let(f"sub nsw i64 {quotient}, {correction}"), bits=min(left.bits + 1, WORD_BITS))


def _float_floor_division(writer: Writer, symbol: str, left: Value, right: Value) -> Value:
    def of(expression: str) -> Value:
        return Value(Kind.FLOAT, writer.let(expression))

    def zero_signed_as(model: Value) -> Value:
        return Value(Kind.FLOAT, writer.outside("double", "llvm.copysign.f64", "double 0.0", model.typed))

    rest = of(f"frem {left.typed}, {right.operand}")
    has_rest, negative = truth(writer, rest), [writer.let(f"fcmp olt {value.typed}, 0.0") for value in (rest, right)]
    too_high = writer.logic("and", has_rest, writer.let(f"xor i1 {negative[0]}, {negative[1]}"))
    if symbol == "%":
        corrected = writer.select(too_high, of(f"fadd {rest.typed}, {right.operand}"), rest)
        return writer.select(has_rest, corrected, zero_signed_as(right))
    quotient = of(f"fdiv {of(f'fsub {left.typed}, {rest.operand}').typed}, {right.operand}")
    quotient = writer.select(too_high, of(f"fsub {quotient.typed}, 1.0"), quotient)
    floor = Value(Kind.FLOAT, writer.outside("double", "llvm.floor.f64", quotient.typed))
    nearer_above = writer.let(f"fcmp ogt {of(f'fsub {quotient.typed}, {floor.operand}').typed}, 0.5")
    nearest = writer.select(nearer_above, of(f"fadd {floor.typed}, 1.0"), floor)
    return writer.select(truth(writer, quotient), nearest, zero_signed_as(of(f"fdiv {left.typed}, {right.operand}")))


def _on_floats(writer: Writer, symbol: str, left: Value, right: Value) -> Value:
    left, right = real(writer, left), real(writer, right)
    if symbol in _RING:
        return Value(Kind.FLOAT, writer.let(f"f{_RING[symbol]} {left.typed}, {right.operand}"))
    if symbol == "**":
        return c_function(writer, "pow", left, right)
    writer.fail_if(writer.negated(truth(writer, right)), Failure.ZERO_DIVISION)
    if symbol == "/":
        return Value(Kind.FLOAT, writer.let(f"fdiv {left.typed}, {right.operand}"))
    return _float_floor_division(writer, symbol, left, right)


def _on_numbers(writer: Writer, symbol: str, left: Value, right: Value) -> Value:
    if Kind.FLOAT in (left.kind, right.kind):
        return _on_floats(writer, symbol, left, right)
    if symbol in _RING:
        return _ring(writer, symbol, left, right)
    if symbol == "/":  # Python rounds once, so the two must not be rounded first
        writer.fail_if(writer.logic("or", _inexact(writer, left), _inexact(writer, right)), Failure.INEXACT)
        return _on_floats(writer, symbol, left, right)
    if symbol == "**":
        return writer.either(
            compare(writer, "<", right, constant(0)),
            lambda: _on_floats(writer, symbol, left, right),
            lambda: writer.call_rule(prelude.whole_power, left, right),
        )
    return _floor_division(writer, symbol, left, right)


def binary(writer: Writer, symbol: str, left: Value, right: Value) -> Value:
    if left.kind not in NUMBERS or right.kind not in NUMBERS or symbol not in _IN_PYTHON:
        raise Unsupported(f"{symbol} does not work on {described(left)} and {described(right)}")
    known = left.constant is not None and right.constant is not None
    if known and (symbol not in ("**", "<<") or right.constant <= _LARGEST_FOLDED_POWER):
        with contextlib.suppress(ArithmeticError, TypeError, ValueError, Unsupported):  # the code below reports these
            return constant(_IN_PYTHON[symbol](left.constant, right.constant))
    if symbol in _BITWISE:
        return _bitwise(writer, symbol, left, right)
    if symbol in ("<<", ">>"):
        return _shift(writer, symbol, left, right)
    return _as_alike(writer, left, right, lambda first, second: _on_numbers(writer, symbol, first, second))


def unary(writer: Writer, symbol: str, value: Value) -> Value:
    if symbol in ("bool", "not"):
        condition = truth(writer, value)
        return boolean(condition if symbol == "bool" else writer.negated(condition))
    if symbol == "~":
        return binary(writer, "^", low_bits(writer, value), constant(-1))

    def signed(plain: Value) -> Value:
        if plain.constant is not None:
            return constant(-plain.constant if symbol == "-" else +plain.constant)
        if symbol == "-" and plain.kind == Kind.FLOAT:
            return Value(Kind.FLOAT, writer.let(f"fneg {plain.typed}"))
        return _ring(writer, "-", constant(0), plain) if symbol == "-" else plain

    return by_kind(writer, value, signed)


def _compare_numbers(writer: Writer, symbol: str, left: Value, right: Value) -> Value:
    if Kind.FLOAT not in (left.kind, right.kind):
        if symbol in ("==", "!=") and right.constant == 0:
            return unary(writer, "bool" if symbol == "!=" else "not", left)
        left, right = writer.settled(left), writer.settled(right)
        return boolean(writer.let(f"icmp {_ORDERS[symbol]} {left.typed}, {right.operand}"))
    first, second = real(writer, left), real(writer, right)
    inexact = writer.logic("or", _inexact(writer, left), _inexact(writer, right))
    if inexact != "false":  # rounding keeps the order, and can only make a false tie
        tied = writer.let(f"fcmp oeq {first.typed}, {second.operand}")
        writer.fail_if(writer.logic("and", inexact, tied), Failure.INEXACT)
    return boolean(writer.let(f"fcmp {_FLOAT_ORDERS[symbol]} {first.typed}, {second.operand}"))


def compare(writer: Writer, symbol: str, left: Value, right: Value) -> str:
    if left.kind == right.kind == Kind.TUPLE:
        result = str(_IN_PYTHON[symbol](len(left.items), len(right.items))).lower()
        for first, second in reversed(list(zip(left.items, right.items, strict=False))):
            if first.kind == second.kind == Kind.FLOAT or Kind.MIXED in (first.kind, second.kind):
                _refuse_two_nans(writer, first, second)
            tied, decided = compare(writer, "==", first, second), compare(writer, symbol, first, second)
            result = writer.select(tied, boolean(result), boolean(decided)).operand
        return result
    if left.kind not in NUMBERS or right.kind not in NUMBERS:
        raise Unsupported(f"{symbol} does not work on {described(left)} and {described(right)}")
    if left.constant is not None and right.constant is not None:
        return str(_IN_PYTHON[symbol](left.constant, right.constant)).lower()
    return _as_alike(writer, left, right, lambda first, second: _compare_numbers(writer, symbol, first, second)).operand


def _refuse_two_nans(writer: Writer, first: Value, second: Value) -> None:
    """Inside a tuple, Python takes a NaN to equal itself if it is the very same object, which we cannot know."""
    undefined = [writer.let(f"fcmp uno {real(writer, value).typed}, 0.0") for value in (first, second)]
    writer.fail_if(writer.logic("and", *undefined), Failure.TWO_NANS)
