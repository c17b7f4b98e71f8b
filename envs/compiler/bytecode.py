"""A rule's bytecode as a short list of operations that is the same on every version of Python."""

import dis
import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any, NamedTuple

from meeplegym.envs.compiler.failures import refusal

NO_SELF = frozenset(["no self"])  # stands in the slot that a call keeps for a method's object
JUMPS = ("jump", "jump_if_true", "jump_if_false", "next_item")
_ENDS = ("jump", "return_value", "raise_error")
_IGNORED = {"RESUME", "NOP", "PRECALL", "EXTENDED_ARG", "NOT_TAKEN", "COPY_FREE_VARS", "END_FOR", "PUSH_EXC_INFO"}
_ONE_TO_ONE = {
    "LOAD_CONST": "load_constant",
    "LOAD_SMALL_INT": "load_constant",
    "LOAD_DEREF": "load_global",
    "STORE_ATTR": "store_attribute",
    "BINARY_SUBSCR": "load_item",
    "STORE_SUBSCR": "store_item",
    "COMPARE_OP": "compare",
    "CONTAINS_OP": "contains",
    "IS_OP": "identical",
    "POP_TOP": "discard",
    "COPY": "copy",
    "SWAP": "swap",
    "BUILD_TUPLE": "pack",
    "UNPACK_SEQUENCE": "unpack",
    "GET_ITER": "start_walk",
    "FOR_ITER": "next_item",
    "JUMP_FORWARD": "jump",
    "JUMP_BACKWARD": "jump",
    "JUMP_BACKWARD_NO_INTERRUPT": "jump",
    "CALL": "call",
    "RETURN_VALUE": "return_value",
    "RAISE_VARARGS": "raise_error",
}
_UNARY = {"UNARY_NEGATIVE": "-", "UNARY_POSITIVE": "+", "UNARY_INVERT": "~", "UNARY_NOT": "not"}
# By a word in the name of the instruction that gives each away.
_MISSING_FEATURES = {
    "SLICE": "a slice; use part()",
    "LIST": "a list; use a tuple or a scratch record",
    "MAP": "a dict",
    "SET": "a set",
    "FUNCTION_EX": "* or ** in a call",
    "UNPACK_EX": "* in an assignment",
    "FUNCTION": "an inner function or a comprehension",
    "CELL": "an inner function or a comprehension",
    "AND_CLEAR": "a comprehension",
    "FORMAT": "a formatted string",
    "CONVERT": "a formatted string",
    "STORE_GLOBAL": "a global that changes",
    "STORE_DEREF": "a nonlocal that changes",
    "GENERATOR": "yield",
    "EXC": "try or with",
    "RERAISE": "try or with",
    "WITH": "try or with",
    "SPECIAL": "try or with",
    "IMPORT": "import",
    "DELETE": "del",
    "MATCH": "a pattern other than a plain value",
}


class Step(NamedTuple):
    operation: str
    argument: Any  # for a jump, the number of the step that it goes to
    offset: int


@dataclass(frozen=True)
class Listing:
    steps: list[Step]
    live: list[frozenset[str]]  # before each step: the variables whose values may yet be read
    loops: dict[int, set[str]]  # by its first step: the variables that a loop assigns

    def loops_around(self, number: int) -> set[int]:
        later = self.steps[number:]
        return {step.argument for step in later if step.operation in JUMPS and step.argument <= number}


def _operations(code: CodeType, instruction: dis.Instruction) -> Iterator[tuple[str, Any]]:
    name, number, value = instruction.opname, instruction.arg or 0, instruction.argval
    words = name.split("_")
    if name in _ONE_TO_ONE:
        yield _ONE_TO_ONE[name], value
    elif "FAST" in words and not {"CLEAR", "DELETE"} & set(words):  # one or two loads and stores
        verbs = [word.lower() for word in words if word in ("LOAD", "STORE")]
        yield from zip([f"{verb}_variable" for verb in verbs], value if len(verbs) > 1 else [value], strict=True)
    elif name == "LOAD_GLOBAL":
        if number & 1:
            yield "load_constant", NO_SELF
        yield "load_global", value
    elif name in ("LOAD_ATTR", "LOAD_METHOD"):
        yield "load_attribute", value
        if name == "LOAD_METHOD" or (number & 1 and sys.version_info >= (3, 12)):
            yield "load_constant", NO_SELF
    elif name == "PUSH_NULL":
        yield "load_constant", NO_SELF
    elif name == "BINARY_OP":
        yield ("load_item", None) if instruction.argrepr == "[]" else ("binary", instruction.argrepr.rstrip("="))
    elif name in _UNARY or instruction.argrepr == "INTRINSIC_UNARY_POSITIVE":
        yield "unary", _UNARY.get(name, "+")
    elif name.startswith("POP_JUMP") and name.endswith("NONE"):
        yield from [("load_constant", None), ("identical", "NOT" in words), ("jump_if_true", value)]
    elif name.startswith("POP_JUMP"):
        yield f"jump_if_{words[-1].lower()}", value
    elif name.endswith("OR_POP"):
        yield from [("copy", 1), (f"jump_if_{words[2].lower()}", value), ("discard", None)]
    elif name == "RETURN_CONST":
        yield from [("load_constant", value), ("return_value", None)]
    elif name == "KW_NAMES":
        yield from [("load_constant", code.co_consts[number]), ("name_arguments", None)]
    elif name == "CALL_KW":
        yield from [("name_arguments", None), ("call", value)]
    elif name == "LOAD_ASSERTION_ERROR" or (name, instruction.argrepr) == ("LOAD_COMMON_CONSTANT", "AssertionError"):
        yield "load_constant", AssertionError
    elif name == "TO_BOOL":
        yield "unary", "bool"
    elif name not in _IGNORED:
        feature = next((text for word, text in _MISSING_FEATURES.items() if word in name), f"the operation {name}")
        raise refusal(code, instruction.offset, f"compiled code cannot have {feature}")


def _steps(code: CodeType) -> list[Step]:
    steps: list[Step] = []
    numbers, previous = {}, ""
    for instruction in dis.get_instructions(code):
        numbers[instruction.offset] = len(steps)
        # Here the end of a loop drops its iterator, which from Python 3.13 is an instruction of its own.
        if not (previous == "END_FOR" and sys.version_info >= (3, 13)):
            steps += [Step(*operation, instruction.offset) for operation in _operations(code, instruction)]
        previous = instruction.opname
    return [step._replace(argument=numbers[step.argument]) if step.operation in JUMPS else step for step in steps]


def _live_variables(steps: list[Step]) -> list[frozenset[str]]:
    live: list[frozenset[str]] = [frozenset()] * (len(steps) + 1)
    loops, settled = False, False
    while not settled:
        before = live.copy()
        for number in reversed(range(len(steps))):
            operation, argument, _ = steps[number]
            needed = frozenset() if operation in _ENDS else live[number + 1]
            if operation in JUMPS:
                needed, loops = needed | live[argument], loops or argument <= number
            elif operation == "load_variable":
                needed |= {argument}
            elif operation == "store_variable":
                needed -= {argument}
            live[number] = needed
        settled = not loops or live == before
    return live


@cache
def listing_of(code: CodeType) -> Listing:
    if code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
        raise refusal(code, 0, "compiled code cannot have * or ** among its parameters")
    steps = _steps(code)
    loops = {
        step.argument: {inner.argument for inner in steps[step.argument : end] if inner.operation == "store_variable"}
        for end, step in enumerate(steps)
        if step.operation in JUMPS and step.argument <= end
    }
    return Listing(steps, _live_variables(steps), loops)
