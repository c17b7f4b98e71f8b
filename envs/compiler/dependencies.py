"""Everything that a rule's machine code depends on, and a digest of it.

The digest follows the rules' bytecode and the values that it names, not files. So an edit in any called rule, or
in a constant, always gives a new cache entry, and an edit in a comment or in a game's text view never does.
"""

import dis
import hashlib
import typing
from collections.abc import Callable, Iterable
from enum import EnumType
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from meeplegym.envs.compiler.calling import Signature
from meeplegym.envs.compiler.primitives import PRIMITIVES, is_rule
from meeplegym.envs.compiler.records import Record, shape_of


@cache
def _global_names(code: CodeType) -> tuple[str, ...]:
    # Cheaper than dis.get_instructions, which matters because every start-up walks every rule.
    load_global, names, extended = dis.opmap["LOAD_GLOBAL"], set(), 0
    for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == load_global:
            names.add(code.co_names[(extended | argument) >> 1])
        extended = (extended | argument) << 8 if operation == dis.EXTENDED_ARG else 0
    return tuple(sorted(names))


def named_values(function: Callable[..., Any]) -> dict[str, Any]:
    """The globals and closure variables that a function reads."""
    code, known = function.__code__, function.__globals__
    values = {name: known[name] for name in _global_names(code) if name in known}
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    return values | {name: cell.cell_contents for name, cell in cells}


def used_members(module: ModuleType, function: Callable[..., Any]) -> dict[str, Any]:
    members = vars(module)
    names = function.__code__.co_names
    return {name: members[name] for name in names if name in members and not isinstance(members[name], ModuleType)}


@cache
def _class_digest(kind: Any) -> str:
    """Of an enum or a record, which cannot change once it is made, and which hundreds of rules may name."""
    if isinstance(kind, EnumType):
        text = repr([(name, member.value) for name, member in typing.cast(Any, kind).__members__.items()])
    else:
        text = shape_of(kind).signature()
    return hashlib.sha256(text.encode()).hexdigest()


def digest(functions: Iterable[Callable[..., Any]]) -> str:
    hasher = hashlib.sha256()
    order: dict[Callable[..., Any], int] = {}

    def text_of(value: Any, user: Callable[..., Any]) -> str:
        if type(value) in (int, float):  # most values are
            return repr(value)
        if is_rule(value):
            return f"rule {visit(value)}"
        if isinstance(value, ModuleType):
            return repr([(name, text_of(member, user)) for name, member in used_members(value, user).items()])
        if isinstance(value, EnumType) or (isinstance(value, type) and issubclass(value, Record)):
            return _class_digest(value)
        if isinstance(value, tuple):
            return repr([getattr(value, "_fields", ()), *(text_of(item, user) for item in value)])
        if isinstance(value, frozenset):
            return repr(sorted(value))
        if value is None or isinstance(value, int | float | str | np.generic):
            return repr(value)
        if isinstance(value, FunctionType) and value not in PRIMITIVES:
            raise TypeError(f"the rule {user.__qualname__} calls {value.__qualname__}, which needs @rule too")
        if callable(value):
            return f"{getattr(value, '__module__', '')}.{value.__name__}"
        kind = "an inner function or comprehension" if isinstance(value, CodeType) else f"a {type(value).__name__}"
        raise TypeError(f"the rule {user.__qualname__} uses {kind}, which compiled rules cannot: see docs/own-game.md")

    def visit(function: Callable[..., Any]) -> int:
        if function not in order:
            order[function] = len(order)
            code = function.__code__
            constants = code.co_consts[1:] if function.__doc__ else code.co_consts
            values = (constants, function.__defaults__, tuple(named_values(function).items()))
            numbers = [hint in (float, "float") for hint in function.__annotations__.values()]
            parts = (function.__name__, code.co_code, code.co_names, code.co_varnames, numbers)
            hasher.update(repr((parts, text_of(values, function))).encode())
        return order[function]

    for function in functions:
        if not is_rule(function):
            raise TypeError(f"{function.__qualname__} needs @rule")
        signature = Signature.of(function)
        shapes = [shape.signature() for shape in signature.arguments]
        hasher.update(repr((visit(function), shapes, signature.result is float)).encode())
    return hasher.hexdigest()
