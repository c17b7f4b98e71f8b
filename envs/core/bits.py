"""Sets as the bits of a whole number. `members`, `mark` and `count_bits` are built into the compiler."""

from meeplegym.envs.compiler.primitives import rule


@rule
def only(member: int) -> int:
    return 1 << member


@rule
def holds(bits: int, member: int) -> bool:
    return (bits >> member) & 1 == 1
