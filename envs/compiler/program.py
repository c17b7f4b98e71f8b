"""Translates a library's rules, and all that they call, once for each mix of argument types."""

import ctypes
import hashlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from meeplegym.envs.compiler import arithmetic, memory, prelude, primitives
from meeplegym.envs.compiler.calling import FIRST_ARGUMENT, WORDS_PER_ARGUMENT, Signature
from meeplegym.envs.compiler.dependencies import Digests
from meeplegym.envs.compiler.failures import RuleError, Unsupported, refusal, site_of
from meeplegym.envs.compiler.primitive_forms import WORD
from meeplegym.envs.compiler.records import Shape
from meeplegym.envs.compiler.translation import Draft, Rule, Translation
from meeplegym.envs.compiler.values import NONE, Kind, Value, leaves, type_text, with_leaves
from meeplegym.envs.compiler.writer import Link, Writer

_OWN_RULES = (primitives.__name__, prelude.__name__)  # their failures are reported at the caller's line


@dataclass(frozen=True)
class Function:
    name: str  # differs whenever its code, or that of anything it calls, does
    returned: str
    parameters: str
    body: str
    globals: dict[str, str]
    callees: tuple[str, ...]  # one for each call
    writes: bool = True
    reinterprets: bool = False


@dataclass(frozen=True)
class _Callee:
    function: Function
    result: Value
    links: set[Link]
    can_fail: bool


class Program:
    def __init__(self, digests: Digests) -> None:
        self.digests = digests
        self.functions: dict[str, Function] = {}  # each after those that it calls
        self._callees: dict[object, _Callee | None] = {}

    def _translated(self, rule: Rule, arguments: Sequence[Value], caller_site: int) -> _Callee:
        types = tuple(with_leaves(value, lambda leaf: Value(leaf.kind, detail=leaf.detail)) for value in arguments)
        site = caller_site if rule.__module__ in _OWN_RULES else None
        key = rule, types, site
        if key not in self._callees:
            self._callees[key] = None
            self._callees[key] = self._translate(rule, types, site)
        callee = self._callees[key]
        if callee is None:
            raise Unsupported(f"{rule.__name__} would call itself, and compiled code has no recursion")
        return callee

    def _translate(self, rule: Rule, types: Sequence[Value], site: int | None) -> _Callee:
        digest, numbers = self.digests.of(rule), itertools.count()

        def as_parameter(leaf: Value) -> Value:
            number = next(numbers)
            return leaf._replace(operand=f"%p{number}", owners=frozenset([~number] if "ptr" in leaf.typed else []))

        parameters = [with_leaves(value, as_parameter) for value in types]
        named = dict(zip(rule.__code__.co_varnames, parameters, strict=False))
        wider: dict[tuple[int, str], Value] = {}
        result = None
        while result is None:
            draft, callees = Draft(wider), list[str]()
            writer = Writer(lambda *call: self._call(translation, callees, *call))  # noqa: B023
            translation = Translation(rule, writer, partial(site_of, digest) if site is None else lambda _: site, draft)
            result = translation.run(named)
        returned, body = writer.finish(list(leaves(result)))
        identity = repr((digest, site, [type_text(value, partial(self.digests.text, user=rule)) for value in types]))
        name = "rule." + hashlib.sha256(identity.encode()).hexdigest()[:24]
        listed = ", ".join(_declared(leaf) for value in parameters for leaf in leaves(value))
        self.functions[name] = Function(
            name, returned, listed, body, writer.globals, tuple(callees), writer.writes, writer.reinterprets
        )
        return _Callee(self.functions[name], result, draft.links, writer.can_fail)

    def _call(self, caller: Translation, callees: list[str], rule: Rule, *given: Value) -> Value:
        arguments = [caller.lasting(value) for value in given]
        try:
            callee = self._translated(rule, arguments, caller.writer.site)
        except RuleError as error:
            error.add_note(f"It is called by {caller.rule.__name__}, in {caller.rule.__code__.co_filename}.")
            raise
        callees.append(callee.function.name)
        passed = [leaf for value in arguments for leaf in leaves(value)]
        caller.writer.links += [(_in_caller(holder, passed), _in_caller(held, passed)) for holder, held in callee.links]
        return _write_call(caller.writer, callee, passed)

    def add_entry(self, rule: Rule, name: str) -> None:
        """Wrap a rule in the calling convention."""
        signature, writer = Signature.of(rule), Writer(lambda *_: NONE)
        writer.site, words = site_of(self.digests.of(rule), 0), memory.pointer("%words")
        arguments = [
            _argument(writer, shape, memory.advanced(writer, words, WORD * (FIRST_ARGUMENT + WORDS_PER_ARGUMENT * at)))
            for at, shape in enumerate(signature.arguments)
        ]
        try:
            callee = self._translated(rule, arguments, writer.site)
            result = _write_call(writer, callee, [leaf for value in arguments for leaf in leaves(value)])
            convert = arithmetic.real if signature.result is float else arithmetic.whole
            writer.do(f"store {'i64 0' if result == NONE else convert(writer, result).typed}, {words.typed}")
        except Unsupported as reason:
            raise refusal(rule.__code__, 0, f"as the result, {reason}") from None
        _, body = writer.finish([])
        self.functions[name] = Function(name, "i64", words.typed, body, writer.globals, (callee.function.name,))


def _declared(parameter: Value) -> str:
    """Told that all of a record can be read, LLVM may load a field ahead of the branch or loop that needs it."""
    size = ctypes.sizeof(parameter.detail) if parameter.kind == Kind.RECORD else 0
    return f"ptr dereferenceable({size}) {parameter.operand}" if size else parameter.typed


def _in_caller(owners: frozenset[int], passed: Sequence[Value]) -> frozenset[int]:
    return frozenset().union(*(passed[~owner].owners for owner in owners))


def _write_call(writer: Writer, callee: _Callee, passed: Sequence[Value]) -> Value:
    function, places = callee.function, itertools.count(1)
    whole = writer.let(f"call {function.returned} @{function.name}({', '.join(leaf.typed for leaf in passed)})")

    def extracted(place: int) -> str:
        return whole if function.returned == "i64" else writer.let(f"extractvalue {function.returned} {whole}, {place}")

    def received(leaf: Value) -> Value:
        place = next(places)
        if leaf.constant is not None:
            return leaf
        return leaf._replace(operand=extracted(place), owners=_in_caller(leaf.owners, passed))

    writer.writes |= function.writes
    if callee.can_fail:
        writer.pass_on(extracted(0))
    return with_leaves(callee.result, received)


def _argument(writer: Writer, shape: Shape, words: Value) -> Value:
    if shape.item is not None and shape.ctype is None:
        return memory.read(writer, shape, words)
    if shape.item is not None or shape.is_record:
        return memory.read(writer, shape, memory.pointer(writer.let(f"load ptr, {words.typed}")))
    is_float = shape.ctype in (ctypes.c_float, ctypes.c_double)
    number = memory.read(writer, Shape(ctypes.c_double if is_float else ctypes.c_int64), words)
    return arithmetic.unary(writer, "bool", number) if shape.ctype is ctypes.c_bool else number
