"""A linear layer's arithmetic, a strip of outputs at a time. Each output adds its terms in the order of the inputs."""

from typing import Annotated

from meeplegym.envs.compiler.primitives import add_scaled, copy_into, members, nonzero, part, rule, scratch
from meeplegym.envs.compiler.records import Array, Float32, Int32, Record

Floats = Array[Float32]
STRIP = 64  # sums that stay in vector registers, and inputs that are searched at once for those that are not zero


class Span(Record):
    start: Int32
    length: Int32


class Dense(Record):
    """A linear layer. Its weights lie input by input, each padded to whole strips, so a zero input is skipped whole."""

    inputs: Span
    output: Span
    bias: Int32
    weights: Int32
    transposed: Int32  # where they lie output by output, in a network that learns


class Strip(Record):
    sums: Annotated[Floats, STRIP]


@rule
def at(values: Floats, span: Span) -> Floats:
    return part(values, span.start, span.length)


@rule
def onward(values: Floats, start: int) -> Floats:
    return part(values, start, len(values) - start)


@rule
def padded(length: int) -> int:
    return length + STRIP - 1 & -STRIP


@rule
def not_zero(room: Floats, span: Span, first: int) -> int:
    """Of the strip that starts `first` places into the span, as bits. It reads the whole strip, even past the span."""
    found, left = nonzero(part(room, span.start + first, STRIP)), span.length - first
    return found if left >= STRIP else found & ~(-1 << left)


@rule
def weigh(output: Floats, starts: Floats, weights: Floats, stride: int, inputs: Span, room: Floats) -> None:
    """The first strip of `output` becomes that of `starts`, plus that of each input's weights times the input."""
    strip = scratch(Strip)
    copy_into(strip.sums, part(starts, 0, STRIP))
    for first in range(0, inputs.length, STRIP):
        values, its = part(room, inputs.start + first, STRIP), onward(weights, first * stride)
        for place in members(not_zero(room, inputs, first)):
            add_scaled(strip.sums, part(its, place * stride, STRIP), values[place])
    copy_into(part(output, 0, STRIP), strip.sums)


@rule
def apply_strip(weights: Floats, layer: Dense, first: int, room: Floats) -> None:
    output, bias = onward(room, layer.output.start + first), onward(weights, layer.bias + first)
    weigh(output, bias, onward(weights, layer.weights + first), padded(layer.output.length), layer.inputs, room)


@rule
def apply(weights: Floats, layer: Dense, room: Floats) -> Floats:
    for first in range(0, layer.output.length, STRIP):
        apply_strip(weights, layer, first, room)
    return at(room, layer.output)


@rule
def multiply(values: Floats, factors: Floats) -> None:
    for index, factor in enumerate(part(factors, 0, len(values))):
        values[index] *= factor


@rule
def rectify(values: Floats) -> None:
    for index in range(len(values)):
        values[index] *= values[index] > 0  # `max` becomes a masked store, which is slow on AMD's processors
