"""The operations that need a loop, written as rules. A failure in one is reported at the line that called it."""

from meeplegym.envs.compiler.primitives import rule


@rule
def whole_power(base: int, exponent: int) -> int:
    result = base if exponent & 1 else 1
    while exponent > 1:
        exponent >>= 1
        base *= base
        if exponent & 1:
            result *= base
    return result


@rule
def common_divisor(first: int, second: int) -> int:
    while second != 0:
        first, second = second, first % second
    return abs(first)
