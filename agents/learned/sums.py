"""A linear layer's arithmetic, a strip of outputs at a time. Each output adds its terms in the order of the inputs."""

from typing import Annotated

from meeplegym.envs.compiler.primitives import add_scaled, copy_into, part, rule, scratch
from meeplegym.envs.compiler.records import Array, Float32, Int32, Record

Floats = Array[Float32]
STRIP = 64  # sums that LLVM keeps in vector registers; it unrolls a shorter strip into scalar code


class Term(Record):
    """An input that is not zero."""

    place: Int32
    value: Float32


class _Strip(Record):
    sums: Annotated[Floats, STRIP]


@rule
def weigh(output: Floats, weights: Floats, bias: int, first: int, stride: int, terms: Array[Term]) -> None:
    """A whole strip, even at the end of a layer, where it reads on into other weights and writes sums of no use."""
    strip = scratch(_Strip)
    copy_into(strip.sums, part(weights, bias, STRIP))
    for term in terms:
        add_scaled(strip.sums, part(weights, first + term.place * stride, STRIP), term.value)
    copy_into(part(output, 0, STRIP), strip.sums)
