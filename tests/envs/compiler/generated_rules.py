"""Random rules, as source text, over all that docs/rules-language.md allows."""

import random

HEADER = """
import math
from enum import IntEnum
from typing import Annotated, NamedTuple

from meeplegym.envs.compiler.primitives import *
from meeplegym.envs.compiler.records import *

class Suit(IntEnum):
    CLUBS = 0
    HEARTS = 1
    SPADES = 3

class Cell(Record):
    small: Int8
    byte: Byte
    wide: int
    single: Float32
    flag: bool

class Board(Record):
    count: Int16
    total: Int32
    double: float
    cell: Cell
    cells: Annotated[Array[Cell], 3]
    row: Annotated[Array[Int16], 4]
    grid: Annotated[Array[Annotated[Array[Int16], 4]], 2]
    plane: Annotated[Array[Float32], 4]
    copies: Annotated[Array[Int8], 5]

class Pair(NamedTuple):
    low: int
    high: int = 9

STEPS = (3, -1, 4, True)
WEIGHTS = (0.5, 2, -1.25, 0)
ROWS = ((1, 2), (-3, 40), (5, 2**40), (7, 0))
LIMIT = 7

@rule
def cell_at(board, index):
    return board.cells[index % 3] if index & 4 else board.cell

@rule
def bump(row, index, by=1, *, twice=False):
    row[index] += by * 2 if twice else by
    return row[0]

@rule
def split(number):
    if number < 0:
        return Pair(-number)
    return Pair(number % 5, high=number // 5)

@rule
def halved(number):
    return number / 2 if number > 3 else number
"""

# Each letter in braces stands for another expression: W whole, R real, B bool, N any number, I an index that
# is nearly always in range, S a small whole number, C a cell and A an array of Int16.
EXPRESSIONS = {
    "W": "{W} + {W}; {W} - {W}; {W} * {S}; {W} * {W}; {W} // {D}; {W} % {D}; {W} & {W}; {W} | {W}; {W} ^ {W}; "
    "-{W}; ~{W}; "
    "+{W}; {W} << {I}; {W} << {W} % 66; {W} >> {W} % 66; 1 << ({W} & 63); {W} * {W} & 0xFFFF; {S} ** {I}; {W} ** 2; "
    "abs({W}); min({W}, {W}); max({W}, {W}, {S}); int({N}); round({N}); math.floor({N}); math.ceil({N}); {B} + {B}; "
    "{W} if {B} else {W}; {W} and {W}; {W} or {B}; count_bits({W}); lowest_bit({W}); wrapping_add({W}, {W}); "
    "wrapping_multiply({W}, {W}); math.gcd({W}, {W}); divmod({W}, {D})[{I} & 1]; STEPS[{I} - 2]; ROWS[{I}][{I} & 1]; "
    "({W}, {W}, {B}, 2)[{I}]; {A}[{I}]; len({A}); {C}.small; {C}.byte; {C}.wide; split({W}).high; split({W})[0]; "
    "bump({A}, {I}); bump({A}, {I}, twice={B}, by={S}); Suit({I} | 1); (b := {W}); max(({W}, {S})); "
    "nonzero(board.copies)",
    "R": "{R} + {N}; {N} - {R}; {R} * {N}; {N} / {D}; {N} / {R}; {R} // {D}; {N} // {R}; {R} % {D}; {N} % {R}; -{R}; "
    "abs({R}); float({N}); {R} ** {S}; abs({N}) ** 0.5; {R} if {B} else {R}; math.sqrt(abs({N})); math.exp({S}); "
    "math.log(abs({N}) + 1); math.log(abs({N}) + 1, 3); math.sin({N}); math.tanh({N}); math.atan2({N}, {N}); "
    "math.fmod({N}, {D}); math.copysign({N}, {W}); math.radians({N}); math.pow({N}, {S}); {C}.single; board.plane[{I}]",
    "N": "{W}; {R}; {B}; {N} + {N}; {N} - {S}; {N} * {N}; {N} // {D}; {N} % {D}; {D} ** {S}; -{N}; abs({N}); "
    "min({N}, {N}); max({N}, {N}); {N} if {B} else {N}; {N} or {N}; WEIGHTS[{I}]; halved({N})",
    "B": "{N} < {N}; {N} >= {N}; {W} == {W}; {W} != 0; {N} != {N}; {W} <= {W} < {N}; not {N}; {B} and {B}; {B} or {B}; "
    "{B} & {B}; {B} ^ {B}; bool({N}); {N} in (0, 1, 2.5); {W} not in STEPS; {W} in range({S}, 6); {W} in {{1, 2}}; "
    "({W}, {N}) < ({W}, {N}); ({W}, {B}) == ({W}, {B}); math.isnan({N}); math.isfinite({N}); {C}.flag",
    "I": "{W} & 3; {W} % 4; {W} % 4; {W} % 4; {W} % 4; {W} & 3; {W} & 3; {W} & 3; {W} % 5 - {B}",
    "S": "{W} % 9 - 4; {W} & 7",
    "D": "{W} | 1; {W} | 1; {W} % 7 + 1; {W} % 7 - 8; {W}",
    "C": "board.cells[{W} % 3]; cell_at(board, {W})",
    "A": "board.grid[{W} & 1]; part(board.row, 0, 4)",
}
ATOMS = {
    "W": "a; b; a; b; c; 0; 1; 2; -3; 12; 255; LIMIT; Suit.SPADES; len(Suit); board.count; board.total; board.row[1]",
    "R": "x; x; y; 0.0; -0.0; 0.1; -2.5; 1e10; math.pi; board.double",
    "N": "m; m; a; x; 1; 0.5",
    "B": "p; p; True; False; board.cell.flag; a < b",
    "I": "0; 1; 3; a & 3",
    "S": "0; 1; 2; -1; -2; 5",
    "D": "1; 2; 3; 8; -1; -4; 7",
    "C": "board.cell; held",
    "A": "board.row; row",
}
STATEMENTS = (
    "a = {W}; b += {S}; c = {W}; c ^= {W}; a, b = b, {W}; x = {R}; y -= {N}; m = {N}; m += {N}; p = {B}; "
    "c, a = split({W}); board.count = {W}; board.total += {W}; board.double = {N}; {C}.small -= {W}; {C}.byte = {W}; "
    "{C}.wide = {W}; {C}.single = {N}; {C}.flag = {N}; {A}[{I}] = {W}; {A}[{I}] += {S}; board.plane[{I}] += {N}; "
    "row = {A}; held = {C}; held = scratch(Cell); board.cells[{W} % 3] = {C}; copy_into({A}, {A}); clear({C}); "
    "mark(board.plane, {W} & 7, {B}); require({B} or {B} or {B} or a != 2, 'no'); assert {B} or b != 1, 'never'; "
    "board.copies[{I}] = {S}; late = {W}; c = late if {B} and {B} else c"
)
LOOPS = (
    "for c in range({S}); for c in range({S}, {S}); for a in range({S}, {S}, {D}); for c in members({W} & 0x85); "
    "for b in {A}; for held in board.cells; for m in WEIGHTS; for c, y in enumerate(board.plane, {S}); "
    "for c, (a, b) in enumerate(ROWS); for a, c in zip({A}, range({S})); for m in ({N}, {N}); for c in Suit"
)


class RuleWriter:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def choose(self, choices):
        return self.random.choice(choices.split("; "))

    def expand(self, template, depth):
        writer = self

        class Parts:
            def __getitem__(self, kind):
                nested = depth > 0 and writer.random.random() < 0.65
                return f"({writer.expand(writer.choose((EXPRESSIONS if nested else ATOMS)[kind]), depth - 1)})"

        return template.format_map(Parts())

    def block(self, depth, in_loop):
        lines = []
        for _ in range(self.random.randint(1, 3)):
            lines += self.statement(depth, in_loop)
        return ["    " + line for line in lines]

    def statement(self, depth, in_loop):
        roll = self.random.random() if depth > 0 else 1
        otherwise = ["else:", *self.block(depth - 1, in_loop)] if roll < 0.4 and self.random.random() < 0.3 else []
        if roll < 0.18:
            return [self.expand("if {B}:", 2), *self.block(depth - 1, in_loop), *otherwise]
        if roll < 0.33:
            return [self.expand(self.choose(LOOPS), 1) + ":", *self.block(depth - 1, True), *otherwise]
        if roll < 0.4:
            head = [f"fuel{depth} = 3", self.expand(f"while fuel{depth} > 0 and {{B}}:", 1), f"    fuel{depth} -= 1"]
            return [*head, *self.block(depth - 1, True), *otherwise]
        if self.random.random() < 0.15:
            leave = self.choose("break; continue" if in_loop else "return {N}")
            return [self.expand("if {B}: " + leave, 1)]
        return [self.expand(self.choose(STATEMENTS), 2)]

    def rule(self, name):
        """Every variable ends up in the record or the result, so that no wrong value can hide."""
        return "\n".join(
            [
                "@rule",
                f"def {name}(board: Board, a: int, b: int, x: float, p: bool) -> float:",
                "    c, y, m, row, held = 1, 0.25, 0, board.row, board.cell",
                "    if a != 1: late = 4",
                *self.block(2, False),
                *self.block(2, False),
                "    board.cells[0].wide ^= a ^ b * 3 ^ c * 5 ^ p ^ row[2] ^ held.small",
                "    board.double += x + y + m",
                self.expand("    return {N}", 3),
            ]
        )


def source_of(seed, count):
    """A module of `count` rules, which are named rule_0, rule_1 and so on."""
    writer = RuleWriter(seed)
    return "\n\n".join([HEADER, *(writer.rule(f"rule_{number}") for number in range(count))]) + "\n"
