"""Everything that a rule's machine code depends on, and a digest of it.

The digest follows the rules' bytecode and the values that it names, not files. So an edit in any called rule, or
in a constant, always gives a new cache entry, and an edit in a comment or in a game's text view never does.
"""

import dis
import hashlib
import operator
import typing
from collections.abc import Callable, Iterable
from enum import EnumType
from functools import cache, partial
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from meeplegym.envs.compiler import failures
from meeplegym.envs.compiler.calling import Signature
from meeplegym.envs.compiler.primitives import is_rule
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
def layout_digest(kind: Any) -> str:
    """Of an enum or a record, which cannot change once it is made, and which hundreds of rules may name."""
    if isinstance(kind, EnumType):
        text = repr([(name, member.value) for name, member in typing.cast(Any, kind).__members__.items()])
    else:
        text = shape_of(kind).signature()
    return hashlib.sha256(text.encode()).hexdigest()


def _parts(function: Callable[..., Any]) -> list[Any]:
    keywords = (function.__kwdefaults__ or {}).values()
    return [function.__code__, function.__defaults__, *keywords, *named_values(function).values()]


def _members(module: ModuleType, function: Callable[..., Any]) -> list[Any]:
    return [*used_members(module, function).values()]


class Digests:
    """Each rule's digest, as its globals stand now."""

    def __init__(self) -> None:
        self._known: dict[Callable[..., Any], str] = {}
        self._read: list[tuple[Callable[[], list[Any]], list[Any]]] = []

    def still_hold(self) -> bool:
        """Whether every name is bound as it was, which is far quicker to see than the digests are to make."""
        return all(len(now := read()) == len(then) and all(map(operator.is_, now, then)) for read, then in self._read)

    def _note(self, read: Callable[[], list[Any]]) -> None:
        self._read.append((read, read()))

    def text(self, value: Any, user: Callable[..., Any]) -> str:
        """Stands for a value. One that no rule may read needs only its type, as the translator will refuse it."""
        if type(value) in (int, float):  # most values are
            return repr(value)
        if is_rule(value):
            return self.of(value)
        if isinstance(value, ModuleType):
            self._note(partial(_members, value, user))
            return repr([(name, self.text(member, user)) for name, member in used_members(value, user).items()])
        if isinstance(value, EnumType) or (isinstance(value, type) and issubclass(value, Record)):
            return layout_digest(value)
        if isinstance(value, tuple):
            return repr([getattr(value, "_fields", ()), *(self.text(item, user) for item in value)])
        if isinstance(value, frozenset):
            return repr(sorted(self.text(item, user) for item in value))
        if value is None or isinstance(value, int | float | str | range | np.generic):
            return repr(value)
        if isinstance(value, type) and hasattr(value, "_field_defaults"):
            return self.text((value._fields, tuple(value._field_defaults.items())), user)  # type: ignore[attr-defined]
        return f"{getattr(value, '__module__', '')}.{getattr(value, '__qualname__', type(value).__name__)}"

    def of(self, rule: Callable[..., Any]) -> str:
        if rule not in self._known:
            self._known[rule] = "recursion"
            self._note(partial(_parts, rule))
            code = rule.__code__
            defaults = rule.__defaults__, tuple((rule.__kwdefaults__ or {}).items())
            values = self.text((code.co_consts, defaults, tuple(named_values(rule).items())), rule)
            parts = (code.co_qualname, code.co_code, code.co_names, code.co_varnames, code.co_freevars)
            parameters = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount
            self._known[rule] = hashlib.sha256(repr((parts, parameters, values)).encode()).hexdigest()
            failures.remember(self._known[rule], code)
        return self._known[rule]

    def of_entries(self, rules: Iterable[Callable[..., Any]]) -> str:
        for rule, digest in self._known.items():  # a copy from another file may have been loaded since
            failures.remember(digest, rule.__code__)
        entries = []
        for rule in rules:
            if not is_rule(rule):
                raise failures.RuleError(f"{rule.__qualname__} needs @rule (see {failures.MANUAL})")
            signature = Signature.of(rule)
            shapes = [shape.signature() for shape in signature.arguments]
            entries.append((self.of(rule), shapes, signature.result is float))
        return repr(entries)
