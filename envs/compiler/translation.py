"""Translates one rule, for one mix of argument types, by running its bytecode on `Value`s in place of numbers.

Steps are taken in order. A path that jumps ahead waits until its step comes up. A path that jumps back must fit the
types with which the loop was entered; if it does not, they are widened and the translation starts again.
"""

import builtins
import inspect
import itertools
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import EnumType
from functools import cache, partial, reduce
from types import FunctionType, ModuleType
from typing import Any

from meeplegym.envs.compiler import arithmetic, iteration, memory, primitives
from meeplegym.envs.compiler.bytecode import NO_SELF, listing_of
from meeplegym.envs.compiler.dependencies import named_values
from meeplegym.envs.compiler.failures import Failure, Unsupported, refusal
from meeplegym.envs.compiler.primitive_forms import PRIMITIVE_FORMS, literal
from meeplegym.envs.compiler.python_forms import PYTHON_FORMS, enum_member
from meeplegym.envs.compiler.values import (
    NONE,
    UNSET,
    Kind,
    Value,
    constant,
    described,
    joined,
    leaves,
    loosened,
    owners_of,
    with_leaves,
)
from meeplegym.envs.compiler.writer import Block, Junction, Link, Writer

Rule = Callable[..., Any]
_signature = cache(inspect.signature)


@dataclass
class _Path:
    block: Block
    variables: dict[str, Value]
    stack: list[Value]


@dataclass
class Draft:
    """One attempt at a rule's translation. What it learns of the loops' types goes in `wider`."""

    wider: dict[tuple[int, str], Value]
    waiting: dict[int, list[_Path]] = field(default_factory=lambda: defaultdict(list))
    loops: dict[int, tuple[Junction, list[str]]] = field(default_factory=dict)
    returns: list[tuple[Block, Value, int]] = field(default_factory=list)
    links: set[Link] = field(default_factory=set)  # between parameters, for callers to check


class _TypesWidened(Exception):
    pass


def bound(function: Callable[..., Any], arguments: Sequence[Value], keywords: dict[str, Value]) -> list[Value]:
    """A call's arguments, one for each parameter."""
    signature = _signature(function)
    given = _checked(signature, function.__name__, arguments, keywords).arguments
    return [given[name] if name in given else constant(item.default) for name, item in signature.parameters.items()]


def _checked(signature: inspect.Signature, name: str, arguments: Sequence[Any], keywords: dict[str, Value]) -> Any:
    try:
        return signature.bind(*arguments, **keywords)
    except TypeError as error:
        raise Unsupported(f"{name} cannot be called in this way: {error}") from None


class Translation:
    """Has a method for each operation that `bytecode.py` lists."""

    def __init__(self, rule: Rule, writer: Writer, site_at: Callable[[int], int], draft: Draft) -> None:
        self.rule, self.writer, self.site_at, self.draft = rule, writer, site_at, draft
        self.listing, self.globals = listing_of(rule.__code__), vars(builtins) | named_values(rule)
        self.variables: dict[str, Value] = {}
        self.stack: list[Value] = []
        self.keywords: tuple[Value, ...] = ()
        self.assigned: dict[str, str] = {}  # for each variable that may be read too early, the address of a flag
        self.number, self.reachable = 0, True

    def run(self, parameters: dict[str, Value]) -> Value | None:
        """Write the rule's body, and give its result; or None if it must be written again with wider types."""
        self.variables = dict(parameters)
        early = sorted(self.listing.live[0] - parameters.keys())
        self.assigned = {name: self.writer.reserve(1, "i1 false") for name in early}
        try:
            for number, step in enumerate(self.listing.steps):
                self.number = number
                if self.number in self.draft.waiting or self.number in self.listing.loops:
                    self._gather()
                if self.reachable:
                    self.writer.site = self.site_at(step.offset)
                    getattr(self, step.operation)(step.argument)
                while self.writer.links:
                    self._check_link(*self.writer.links.pop())
            return self._result()
        except _TypesWidened:
            return None
        except Unsupported as reason:
            if self.site_at(0) == self.site_at(2):  # one of the compiler's own rules, so the caller is at fault
                raise
            raise refusal(self.rule.__code__, self.listing.steps[self.number].offset, str(reason)) from None

    def _here(self, block: Block) -> _Path:
        return _Path(block, dict(self.variables), list(self.stack))

    def _gather(self) -> None:
        """Bring together the paths that lead to this step."""
        paths = self.draft.waiting.pop(self.number, []) + ([self._here(self.writer.block)] if self.reachable else [])
        self.reachable, assigns = bool(paths), self.listing.loops.get(self.number)
        if len(paths) == 1 and assigns is None:
            self.writer.block, self.variables, self.stack = paths[0].block, paths[0].variables, paths[0].stack
        elif paths:
            names = sorted(self.listing.live[self.number])
            rows = [[path.variables.get(name, UNSET) for name in names] + path.stack for path in paths]
            patterns = [reduce(joined, column) for column in zip(*rows, strict=True)]
            if assigns is not None:
                self._loosen(names, assigns, patterns)
            junction, values = self.writer.junction(patterns)
            self.draft.loops[self.number] = junction, names
            for path, row in zip(paths, rows, strict=True):
                self.writer.block = path.block
                self.writer.arrive(junction, row)
            self.writer.block = junction.block
            self.variables, self.stack = dict(zip(names, values, strict=False)), values[len(names) :]

    def _loosen(self, names: list[str], assigns: set[str], patterns: list[Value]) -> None:
        for place, name in enumerate(names):
            if (self.number, name) in self.draft.wider:
                patterns[place] = loosened(joined(patterns[place], self.draft.wider[self.number, name]))
            elif name in assigns:
                patterns[place] = loosened(patterns[place])
        if self.listing.steps[self.number].operation == "next_item":
            patterns[-1] = iteration.under_way(patterns[-1])

    def _go(self, block: Block, target: int) -> None:
        if target > self.number:
            self.draft.waiting[target].append(self._here(block))
            return
        junction, names = self.draft.loops[target]
        values = [self.variables.get(name, UNSET) for name in names]
        misfits = {
            (target, name): loosened(wider)
            for name, pattern, value in zip(names, junction.patterns, values, strict=False)
            if (wider := joined(pattern, value)) != pattern
        }
        if misfits:
            self.draft.wider |= misfits
            raise _TypesWidened
        self.writer.block = block
        self.writer.arrive(junction, values + self.stack)

    def _result(self) -> Value:
        paths = []
        gives_value = any(value != NONE for _, value, _ in self.draft.returns)
        for block, value, number in self.draft.returns:
            self.writer.block, self.number = block, number
            self.writer.site = self.site_at(self.listing.steps[self.number].offset)
            if gives_value and value == NONE:
                self.writer.fail_if("true", Failure.NO_RESULT)
                self.writer.do("unreachable")
            else:
                paths.append((self.writer.block, value))
        if not paths:
            self.writer.block = self.writer.new_block()
        return self.writer.meet(paths) if paths else NONE

    def _take(self, count: int) -> list[Value]:
        taken = self.stack[len(self.stack) - count :]
        del self.stack[len(self.stack) - count :]
        return taken

    def _stop(self) -> None:
        self.writer.do("unreachable")
        self.reachable = False

    def lasting(self, value: Value) -> Value:
        """A value that is to be passed, returned or put in a tuple."""
        if value.kind in iteration.USED_UP or isinstance(value.detail, ModuleType):
            raise Unsupported(f"{described(value)} can only be used on the spot")
        return with_leaves(value, self.writer.settled)

    def _check_link(self, holders: frozenset[int], targets: frozenset[int]) -> None:
        around = self.listing.loops_around
        for holder, target in itertools.product(holders, targets):
            if target >= 0 and (holder < 0 or not around(target) <= around(holder)):
                raise Unsupported("a record would be left pointing into a scratch record that ends before it")
            if holder < 0:
                self.draft.links.add((frozenset([holder]), frozenset([target])))

    def load_constant(self, value: Any) -> None:
        self.stack.append(constant(value))

    def load_global(self, name: str) -> None:
        if name not in self.globals:
            raise Unsupported(f"the name {name} is not defined")
        self.load_constant(self.globals[name])

    def load_variable(self, name: str) -> None:
        self.stack.append(self.variables.get(name, UNSET))
        if self.stack[-1].kind == Kind.UNSET:
            self.writer.fail_if("true", Failure.UNASSIGNED)
            self._stop()
        elif name in self.assigned:
            unassigned = self.writer.negated(self.writer.let(f"load i1, ptr {self.assigned[name]}"))
            self.writer.fail_if(unassigned, Failure.UNASSIGNED)

    def store_variable(self, name: str) -> None:
        value, made_by = self.stack.pop(), self.listing.steps[self.number - 1]
        # The check waits for a bit pattern, so that `bit = 1 << 63` can still be tested, masked or stored.
        is_pattern = made_by.operation in ("binary", "unary") and made_by.argument in ("<<", "&", "|", "^", "~")
        self.variables[name] = value if is_pattern else self.lasting(value)
        if name in self.assigned:
            self.writer.do(f"store i1 true, ptr {self.assigned[name]}")

    def load_attribute(self, name: str) -> None:
        self.stack.append(memory.attribute(self.writer, self.stack.pop(), name))

    def store_attribute(self, name: str) -> None:
        value, record = self._take(2)
        memory.write(self.writer, *memory.field(self.writer, record, name), value)

    def load_item(self, _: None) -> None:
        self.stack.append(memory.item(self.writer, *self._take(2)))

    def store_item(self, _: None) -> None:
        value, items, index = self._take(3)
        place = memory.item_place(self.writer, items, index)
        memory.write(self.writer, items.detail, place, value)

    def binary(self, symbol: str) -> None:
        self.stack.append(arithmetic.binary(self.writer, symbol, *self._take(2)))

    def unary(self, symbol: str) -> None:
        self.stack.append(arithmetic.unary(self.writer, symbol, self.stack.pop()))

    def compare(self, symbol: str) -> None:
        self.stack.append(arithmetic.boolean(arithmetic.compare(self.writer, symbol, *self._take(2))))

    def contains(self, negated: int) -> None:
        found = iteration.contains(self.writer, self.stack.pop(), self.stack.pop())
        self.stack.append(arithmetic.boolean(self.writer.negated(found) if negated else found))

    def identical(self, negated: int) -> None:
        left, right = self._take(2)
        if NONE not in (left, right):
            raise Unsupported("`is` only compares with None; use ==")
        self.load_constant((left == right) != bool(negated))

    def discard(self, _: None) -> None:
        self.stack.pop()

    def copy(self, depth: int) -> None:
        self.stack.append(self.stack[-depth])

    def swap(self, depth: int) -> None:
        self.stack[-1], self.stack[-depth] = self.stack[-depth], self.stack[-1]

    def pack(self, count: int) -> None:
        self.stack.append(Value(Kind.TUPLE, items=tuple(map(self.lasting, self._take(count))), detail=tuple))

    def unpack(self, count: int) -> None:
        self.stack += reversed(iteration.unpacked(self.stack.pop(), count))

    def jump(self, target: int) -> None:
        self._go(self.writer.block, target)
        self.reachable = False

    def _jump_if(self, condition: str, target: int) -> None:
        if condition == "true":
            self.jump(target)
        elif condition != "false":
            taken, onward = self.writer.fork(condition)
            self._go(taken, target)
            self.writer.block = onward

    def jump_if_true(self, target: int) -> None:
        self._jump_if(arithmetic.truth(self.writer, self.stack.pop()), target)

    def jump_if_false(self, target: int) -> None:
        self._jump_if(self.writer.negated(arithmetic.truth(self.writer, self.stack.pop())), target)

    def start_walk(self, _: None) -> None:
        self.stack.append(iteration.start_walk(self.stack.pop()))

    def next_item(self, end: int) -> None:
        more, advance = iteration.step_walk(self.writer, self.stack.pop())
        self._jump_if(self.writer.negated(more), end)
        if self.reachable:
            self.stack += reversed(advance())

    def return_value(self, _: None) -> None:
        value = self.lasting(self.stack.pop())
        if any(owner >= 0 for owner in owners_of(value)):
            raise Unsupported("a scratch record ends with its rule, so cannot be returned; let the caller pass one in")
        self.draft.returns.append((self.writer.block, value, self.number))
        self.reachable = False

    def raise_error(self, count: int) -> None:
        error = self.stack.pop() if count == 1 else NONE
        error = self._called(error.detail, [], {}) if isinstance(error.detail, type) else error
        if error.kind != Kind.ERROR:
            raise Unsupported("raise takes a built-in exception with a constant message")
        self.writer.raise_if("true", *error.detail)
        self._stop()

    def name_arguments(self, _: None) -> None:
        self.keywords = self.stack.pop().items

    def call(self, count: int) -> None:
        callee, *arguments = [value for value in self._take(count + 2) if value.detail is not NO_SELF]
        keywords = {name.detail: arguments.pop() for name in reversed(self.keywords)}
        self.keywords = ()
        if callee.kind != Kind.STATIC or not callable(callee.detail):
            raise Unsupported(f"{described(callee)} cannot be called")
        result = self._called(callee.detail, arguments, keywords)
        self.stack.append(self._fresh(result) if callee.detail is primitives.scratch else result)

    def _fresh(self, record: Value) -> Value:
        """Each pass of a loop reuses the same memory, where Python would make a new record."""
        alive = [self.variables.get(name, UNSET) for name in self.listing.live[self.number + 1]]
        if any(self.number in leaf.owners for value in alive + self.stack for leaf in leaves(value)):
            raise Unsupported("the scratch record from the loop's last pass is still in use; copy_into another one")
        return record._replace(owners=frozenset([self.number]))

    def _called(self, callee: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        name = getattr(callee, "__name__", type(callee).__name__)
        if primitives.is_rule(callee):
            return self.writer.call_rule(callee, *bound(callee, arguments, keywords))
        if callee in PRIMITIVE_FORMS:
            call = _checked(_signature(callee), name, arguments, keywords)
            return PRIMITIVE_FORMS[callee](self.writer, *call.args)
        if form := partial(enum_member, callee) if isinstance(callee, EnumType) else PYTHON_FORMS.get(callee):
            _checked(_signature(form), name, [self.writer, *arguments], keywords)
            return form(self.writer, *arguments, **keywords)
        if isinstance(callee, type) and issubclass(callee, tuple) and hasattr(callee, "_fields"):
            return Value(Kind.TUPLE, items=tuple(map(self.lasting, bound(callee, arguments, keywords))), detail=callee)
        if isinstance(callee, type) and issubclass(callee, Exception) and callee.__module__ == "builtins":
            if len(arguments) > 1 or keywords:
                raise Unsupported("an exception takes one constant message")
            return Value(Kind.ERROR, detail=(callee, literal(arguments[0]) if arguments else ""))
        if callee is print:  # which Ray replaces with a function of its own
            raise Unsupported("print needs Python, so cannot be compiled")
        if isinstance(callee, FunctionType):
            raise Unsupported(f"{name} is called, so it needs @rule too")
        module = getattr(callee, "__module__", None) or "builtins"
        raise Unsupported(f"{name if module == 'builtins' else f'{module}.{name}'} needs Python, so cannot be compiled")
