"""Loading a group of rules as machine code, or as interpreted Python behind the same calls."""

import hashlib
import importlib.metadata
import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm

from meeplegym.envs.compiler import cache as object_cache
from meeplegym.envs.compiler import calling, dependencies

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
_engines: list[object] = []  # addresses are valid for as long as these live
_lock = threading.RLock()
_interpreted = cache(calling.interpreted)


def _switched_on(variable: str) -> bool:
    return os.environ.get(variable, "0") not in ("", "0")


def wants_interpreted_rules() -> bool:
    return _switched_on("MEEPLEGYM_INTERPRET")


@cache
def _processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    cpu, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    # The relocation models that Numba's own engine uses on each architecture.
    relocation = "static" if target.name.startswith("x86") else "pic" if target.name.startswith("ppc") else "default"
    return target.create_target_machine(cpu, features, opt=2, reloc=relocation, codemodel="jitdefault", jit=True)


@cache
def _toolchain() -> bytes:
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    versions = [importlib.metadata.version(package) for package in ("numba", "llvmlite")]
    machine = (sys.implementation.cache_tag, llvm.get_process_triple(), _processor())
    return hashlib.sha256(repr((sources, versions, machine)).encode()).digest()


def entry_symbol(index: int) -> str:
    return f"meeplegym_entry_{index}"


def _compile(label: str, rules: Sequence[Rule]) -> bytes:
    print(f"meeplegym: compiling {label} (once) ...", file=sys.stderr, flush=True)
    started = time.perf_counter()
    from meeplegym.envs.compiler.compiler import compile_library

    code = compile_library(rules, [entry_symbol(index) for index in range(len(rules))], target_machine())
    print(f"meeplegym: compiled {label} in {time.perf_counter() - started:.1f} s", file=sys.stderr, flush=True)
    return code


def _compiled(label: str, rules: Sequence[Rule]) -> list[int]:
    with _lock:
        key = hashlib.sha256(_toolchain() + dependencies.digest(rules).encode()).hexdigest()
        if key not in _addresses:
            code = object_cache.fetch(label, key, lambda: _compile(label, rules))
            engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
            engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            engine.finalize_object()
            _engines.append(engine)
            _addresses[key] = [engine.get_function_address(entry_symbol(index)) for index in range(len(rules))]
        return _addresses[key]


def load(label: str, rules: Sequence[Rule], *, interpret: bool = False) -> Library:
    """Each rule's entry point. `NUMBA_DISABLE_JIT=1` interprets every library."""
    if interpret or _switched_on("NUMBA_DISABLE_JIT"):
        addresses = [_interpreted(rule)[0] for rule in rules]
    else:
        addresses = _compiled(label, rules)
    return {
        rule: Entry(address, calling.Signature.of(rule).result is float)
        for rule, address in zip(rules, addresses, strict=True)
    }
