"""Writes one function in LLVM's assembly language, and joins the paths that run through it."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce

from meeplegym.envs.compiler.failures import Failure, Unsupported, spelled, status_of
from meeplegym.envs.compiler.values import LLVM_TYPES, Kind, Value, constant, filled, joined, leaves

Link = tuple[frozenset[int], frozenset[int]]  # the owners of a record, and of what it points at
# The odds of a failure, and the root of the labels on loads and stores.
PREAMBLE = '!0 = !{!"branch_weights", i32 1, i32 1048575}\n!1 = !{!"memory"}'


@dataclass
class Block:
    label: str
    lines: list[str] = field(default_factory=list)
    phis: list[tuple[str, list[str]]] = field(default_factory=list)  # each one's head, and its incoming operands

    def text(self) -> str:
        phis = [f"{head} {', '.join(incoming)}" for head, incoming in self.phis]
        return "\n  ".join([f"{self.label}:", *phis, *self.lines])


@dataclass(frozen=True)
class Junction:
    """A block where paths meet, and the patterns that their values fit."""

    block: Block
    patterns: Sequence[Value]


class Writer:
    """A function returns a status, which is 0 unless it failed, and then its result's operands."""

    def __init__(self, call_rule: Callable[..., Value]) -> None:
        self.call_rule = call_rule
        self.site = 0  # where in which rule a failure would be
        self.globals: dict[str, str] = {}  # by name: the declarations and constants that the function needs
        self.can_fail = False
        self.writes = False  # to any memory, itself or through what it calls
        self.reinterprets = False  # whether it sees the same memory as two types
        self.links: list[Link] = []  # each time that a record is left pointing at memory
        self._blocks: list[Block] = []
        self._names = 0
        self._entry, self._failed, self.block = self.new_block(), self.new_block(), self.new_block()
        self._start = self.block
        self._statuses: list[str] = []

    def new_block(self) -> Block:
        self._blocks.append(Block(f"b{len(self._blocks)}"))
        return self._blocks[-1]

    def _name(self) -> str:
        self._names += 1
        return f"%v{self._names}"

    def do(self, line: str) -> None:
        self.block.lines.append(line)

    def let(self, expression: str) -> str:
        name = self._name()
        self.block.lines.append(f"{name} = {expression}")
        return name

    def _access(self, place: Value) -> str:
        """Tells LLVM that two places with different labels never overlap, so a store spoils fewer earlier loads."""
        if place.detail is None:
            return f"{place.typed}, align 1"
        label = f'!{{!"{place.detail}", !1}}'
        return f"{place.typed}, align 1, !tbaa !{{{label}, {label}, i64 0}}"

    def load(self, kind: str, place: Value) -> str:
        return self.let(f"load {kind}, {self._access(place)}")

    def store(self, typed: str, place: Value) -> None:
        self.do(f"store {typed}, {self._access(place)}")
        self.writes = True

    def reserve(self, size: int, first: str = "") -> str:
        """Bytes on the stack, and optionally a typed operand that they start as."""
        name = self._name()
        self._entry.lines.append(f"{name} = alloca [{size} x i8], align 16")
        if first:
            self._entry.lines.append(f"store {first}, ptr {name}")
        return name

    def outside(self, result: str, name: str, *arguments: str) -> str:
        """Call one of LLVM's intrinsics or a C function. LLVM must not swap the latter for its own arithmetic."""
        types = ", ".join(argument.split()[0] for argument in arguments)
        self.globals[name] = f"declare {result} @{name}({types}) {'' if '.' in name else 'nobuiltin nounwind'}"
        self.writes |= "ptr" in types
        call = f"call {result} @{name}({', '.join(arguments)})"
        if result == "void":
            self.do(call)
            return ""
        return self.let(call)

    def data(self, typed: str) -> str:
        name = "data." + hashlib.sha256(typed.encode()).hexdigest()[:16]
        self.globals[name] = f"@{name} = private unnamed_addr constant {typed}"
        return f"@{name}"

    def logic(self, operation: str, first: str, second: str) -> str:
        """`and` or `or` of two conditions."""
        idle = "true" if operation == "and" else "false"
        if idle in (first, second):
            return second if first == idle else first
        if first in ("true", "false") or second in ("true", "false"):
            return "false" if operation == "and" else "true"
        return self.let(f"{operation} i1 {first}, {second}")

    def negated(self, condition: str) -> str:
        return {"true": "false", "false": "true"}.get(condition) or self.let(f"xor i1 {condition}, true")

    def leave_if(self, condition: str, status: str) -> None:
        if condition != "false":
            onward = self.new_block()
            self.do(f"br i1 {condition}, label %{self._failed.label}, label %{onward.label}, !prof !0")
            self._statuses.append(f"[{status}, %{self.block.label}]")
            self.block, self.can_fail = onward, True

    def fail_if(self, condition: str, failure: Failure) -> None:
        self.leave_if(condition, str(status_of(self.site, failure)))

    def raise_if(self, condition: str, kind: type[BaseException], message: str) -> None:
        raw = spelled(kind, message)
        escaped = "".join(f"\\{byte:02x}" for byte in raw)
        address = self.data(f'[{len(raw)} x i8] c"{escaped}"')
        self.leave_if(condition, f"ptrtoint (ptr {address} to i64)")

    def pass_on(self, status: str) -> None:
        """Fail as a function that was called did, if it did."""
        self.leave_if(self.let(f"icmp ne i64 {status}, 0"), status)

    def fork(self, condition: str) -> tuple[Block, Block]:
        then, otherwise = self.new_block(), self.new_block()
        self.do(f"br i1 {condition}, label %{then.label}, label %{otherwise.label}")
        return then, otherwise

    def settled(self, value: Value) -> Value:
        """The value, past the point where it may have overflowed."""
        if value.overflow == "false":
            return value
        if value.constant is not None:
            raise Unsupported(f"{value.constant} does not fit in 64 bits")
        self.fail_if(value.overflow, Failure.OVERFLOW)
        return value._replace(overflow="false")

    def widened(self, value: Value, kind: Kind) -> Value:
        """A number as a more general kind: a bool, a whole number, a float, or either of those."""
        if value.kind == kind:
            return value
        if kind == Kind.MIXED:
            is_whole = value.kind != Kind.FLOAT
            whole = self.settled(self.widened(value, Kind.INT)) if is_whole else constant(0)
            return Value(
                kind, items=(constant(is_whole), whole, self.widened(whole if is_whole else value, Kind.FLOAT))
            )
        if value.kind == Kind.MIXED:
            return value.items[2]
        if value.constant is not None and value.constant.bit_length() < 1024:
            return constant(int(value.constant) if kind == Kind.INT else float(value.constant))
        if kind == Kind.INT:
            return Value(kind, self.let(f"zext {value.typed} to i64"), bits=2)
        return Value(kind, self.let(f"sitofp {self.settled(self.widened(value, Kind.INT)).typed} to double"))

    def operands(self, value: Value, pattern: Value) -> list[str]:
        """The value's operands for what varies in a pattern that it fits."""
        if value.kind == Kind.UNSET:
            return ["undef" for leaf in leaves(pattern) if not leaf.operand]
        if pattern.operand:
            return []
        value = self.widened(value, pattern.kind)
        if value.kind in LLVM_TYPES:
            return [self.settled(value).operand]
        pairs = zip(value.items, pattern.items, strict=True)
        return [operand for pair in pairs for operand in self.operands(*pair)]

    def junction(self, patterns: Sequence[Value]) -> tuple[Junction, list[Value]]:
        """A place for paths to meet, and the values that they have there."""
        block = self.new_block()

        def phi(leaf: Value) -> str:
            name = self._name()
            block.phis.append((f"{name} = phi {LLVM_TYPES[leaf.kind]}", []))
            return name

        return Junction(block, patterns), [filled(pattern, phi) for pattern in patterns]

    def arrive(self, junction: Junction, values: Sequence[Value]) -> None:
        pairs = zip(values, junction.patterns, strict=True)
        operands = [operand for pair in pairs for operand in self.operands(*pair)]
        for (_, incoming), operand in zip(junction.block.phis, operands, strict=True):
            incoming.append(f"[{operand}, %{self.block.label}]")
        self.do(f"br label %{junction.block.label}")

    def meet(self, paths: Sequence[tuple[Block, Value]]) -> Value:
        junction, [result] = self.junction([reduce(joined, (value for _, value in paths))])
        for block, value in paths:
            self.block = block
            self.arrive(junction, [value])
        self.block = junction.block
        return result

    def either(self, condition: str, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        if condition in ("true", "false"):
            return then() if condition == "true" else otherwise()
        paths = []
        for block, work in zip(self.fork(condition), (then, otherwise), strict=True):
            self.block = block
            value = work()
            paths.append((self.block, value))
        return self.meet(paths)

    def select(self, condition: str, then: Value, otherwise: Value) -> Value:
        if condition in ("true", "false"):
            return then if condition == "true" else otherwise
        pattern = joined(then, otherwise)
        pairs = zip(self.operands(then, pattern), self.operands(otherwise, pattern), strict=True)

        def choose(leaf: Value) -> str:
            return self.let(f"select i1 {condition}, " + ", ".join(f"{LLVM_TYPES[leaf.kind]} {x}" for x in next(pairs)))

        return filled(pattern, choose)

    def finish(self, results: Sequence[Value]) -> tuple[str, str]:
        """Return these from the current block. Gives the function's LLVM result type, and its body."""
        last, success = self.new_block(), self.block.label
        self.do(f"br label %{last.label}")
        self._entry.lines.append(f"br label %{self._start.label}")
        if self.can_fail:
            self._failed.phis.append(("%failure = phi i64", self._statuses))
        self._failed.lines.append(f"br label %{last.label}")
        # One return, of scalars, is what lets LLVM thread a failure straight out of an inlined call.
        self.block, types = last, ["i64", *(LLVM_TYPES[result.kind] for result in results)]
        returned, whole = "{" + ", ".join(types) + "}" if results else "i64", "poison"
        failed = ["%failure" if self.can_fail else "0", *["poison"] * len(results)]
        for place, operand in enumerate(["0", *(result.operand for result in results)]):
            incoming = [f"[{operand}, %{success}]", f"[{failed[place]}, %{self._failed.label}]"]
            last.phis.append((f"%result{place} = phi {types[place]}", incoming))
            whole = (
                self.let(f"insertvalue {returned} {whole}, {types[place]} %result{place}, {place}")
                if results
                else "%result0"
            )
        self.do(f"ret {returned} {whole}")
        return returned, "\n".join(block.text() for block in self._blocks)
