"""Splits a program into units, which LLVM compiles apart from each other.

A unit is one large function, with copies of the small ones that it calls. LLVM then optimises each line about once,
where a whole program has it go over a function again inside each caller. Units also spread over the cores, and
serve every library that needs them.
"""

import re
from collections import Counter
from collections.abc import Mapping

from meeplegym.envs.compiler.program import Function
from meeplegym.envs.compiler.writer import PREAMBLE

INLINED_LINES = 600  # with all that it inlines itself
INLINED_ONCE_LINES = 3000  # for a function that only one place calls, and so is not copied
_LINES_OF_A_FRAME = 12  # which inlining does away with


def _head(function: Function) -> str:
    return f"{function.returned} @{function.name}({function.parameters}) nounwind"


def _unit(root: Function, functions: Mapping[str, Function], inlined: set[str]) -> str:
    parts, waiting = {root.name: f"define {_head(root)} {{\n{root.body}\n}}"}, [root]
    while waiting:
        caller = waiting.pop()
        parts |= caller.globals
        for callee in (functions[name] for name in dict.fromkeys(caller.callees) if name not in parts):
            if callee.name in inlined:
                parts[callee.name] = f"define internal {_head(callee)} alwaysinline {{\n{callee.body}\n}}"
                waiting.append(callee)
            else:
                parts[callee.name] = f"declare {_head(callee)} {'' if callee.writes else 'memory(read)'}"
    return "\n".join([PREAMBLE, *parts.values()])


def units_of(functions: Mapping[str, Function]) -> list[str]:
    """Each unit, in LLVM's assembly language. A function must come after those that it calls."""
    calls = Counter(name for function in functions.values() for name in function.callees)
    sizes: dict[str, int] = {}
    for name, function in functions.items():
        size = function.body.count("\n") - _LINES_OF_A_FRAME + sum(sizes.get(callee, 0) for callee in function.callees)
        if calls[name] and size <= (INLINED_ONCE_LINES if calls[name] == 1 else INLINED_LINES):
            sizes[name] = size
    inlined = set(sizes)
    units = [_unit(function, functions, inlined) for name, function in functions.items() if name not in inlined]
    if any(function.reinterprets for function in functions.values()):  # then differently labelled places may overlap
        return [re.sub(r", !tbaa .*", "", unit) for unit in units]
    return units
