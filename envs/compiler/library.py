"""Loading a group of rules as machine code, or as interpreted Python behind the same calls."""

import hashlib
import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding as llvm

from meeplegym.envs.compiler import assembler, calling
from meeplegym.envs.compiler import cache as object_cache
from meeplegym.envs.compiler.dependencies import Digests

Rule = Callable[..., Any]


@dataclass(frozen=True)
class Entry:
    """A loaded rule. It trusts its arguments to match its annotations."""

    address: int
    float_result: bool

    def bind(self, *arguments: Any) -> calling.Call:
        return calling.Call(self.address, arguments, self.float_result)

    def __call__(self, *arguments: Any) -> Any:
        return self.bind(*arguments)()


Library = dict[Rule, Entry]
_addresses: dict[str, list[int]] = {}
_digests: dict[tuple[Rule, ...], Digests] = {}
_objects: object_cache.Objects = {}  # of every library so far, for those that share rules with them
_engines: list[object] = []  # addresses are valid for as long as these live
_lock = threading.RLock()
_interpreted = cache(calling.interpreted)


def wants_interpreted_rules() -> bool:
    return os.environ.get("MEEPLEGYM_INTERPRET", "0") not in ("", "0")


@cache
def _toolchain() -> bytes:
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    machine = llvmlite.__version__, sys.implementation.cache_tag, assembler.processor()
    return hashlib.sha256(repr((sources, machine)).encode()).digest()


def _key(text: str) -> str:
    return hashlib.sha256(_toolchain() + text.encode()).hexdigest()


def _entry_symbol(index: int) -> str:
    return f"entry.{index}"


def _compile(label: str, rules: Sequence[Rule], digests: Digests) -> object_cache.Objects:
    from meeplegym.envs.compiler import program, units, workers  # a warm start needs none of them

    heading, started = f"meeplegym: compiling {label} (once) ...", time.perf_counter()
    in_place = sys.stderr is not None and sys.stderr.isatty()

    def show(share: float) -> None:
        if in_place:
            print(f"{heading} {share:.0%}", end="\r", file=sys.stderr, flush=True)

    print(heading, end="\r" if in_place else "\n", file=sys.stderr, flush=True)
    translated = program.Program(digests)
    for index, rule in enumerate(rules):
        translated.add_entry(rule, _entry_symbol(index))
    needed = {_key(unit): unit for unit in units.units_of(translated.functions)}
    known = object_cache.latest(label) | _objects
    made = workers.assemble_all((unit for key, unit in needed.items() if key not in known), show)
    closing = f"meeplegym: compiled {label} in {time.perf_counter() - started:.1f} s"
    print(closing.ljust(len(f"{heading} 100%") if in_place else 0), file=sys.stderr, flush=True)
    return {key: known.get(key) or made[unit] for key, unit in needed.items()}


def _compiled(label: str, rules: Sequence[Rule]) -> list[int]:
    with _lock:
        earlier = _digests.pop(tuple(rules), None)
        digests = earlier if earlier and earlier.still_hold() else Digests()
        key = _key(digests.of_entries(rules))
        if key not in _addresses:
            objects = object_cache.fetch(label, key, lambda: _compile(label, rules, digests))
            _objects.update(objects)
            engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), assembler.target_machine())
            for code in objects.values():
                engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            engine.finalize_object()
            _engines.append(engine)
            _addresses[key] = [engine.get_function_address(_entry_symbol(index)) for index in range(len(rules))]
        _digests[tuple(rules)] = digests
        return _addresses[key]


def load(label: str, rules: Sequence[Rule], *, interpret: bool = False) -> Library:
    """Each rule's entry point. `MEEPLEGYM_INTERPRET=all` interprets every library, and not only the games'."""
    if interpret or os.environ.get("MEEPLEGYM_INTERPRET") == "all":
        addresses = [_interpreted(rule)[0] for rule in rules]
    else:
        addresses = _compiled(label, rules)
    return {
        rule: Entry(address, calling.Signature.of(rule).result is float)
        for rule, address in zip(rules, addresses, strict=True)
    }
