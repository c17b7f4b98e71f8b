"""A clock that compiled code can `call` without the GIL: `time.perf_counter_ns`, straight from Python's C API."""

import ctypes
import sys
import threading
from functools import cache
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir

from meeplegym.envs.compiler.calling import RESULT
from meeplegym.envs.compiler.library import target_machine

_WORD, _STATUS = ir.IntType(64), ir.IntType(32)
_building = threading.Lock()  # a second engine would be dropped while its address was in use


@cache
def _engine() -> Any:
    module = ir.Module()
    entry = ir.Function(module, ir.FunctionType(_STATUS, [_WORD.as_pointer()]), "clock")
    builder = ir.IRBuilder(entry.append_basic_block())
    result = builder.gep(entry.args[0], [_WORD(RESULT)])

    def from_python(name: str, kind: Any) -> Any:
        address = ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value
        return builder.inttoptr(_WORD(address), kind.as_pointer())

    if sys.version_info >= (3, 13):
        builder.call(from_python("PyTime_PerfCounterRaw", entry.ftype), [result])
    else:
        builder.store(builder.call(from_python("_PyTime_GetPerfCounter", ir.FunctionType(_WORD, [])), []), result)
    builder.ret(_STATUS(0))
    machine = target_machine()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(str(module)), machine)
    engine.finalize_object()
    return engine


def clock_address() -> int:
    with _building:
        return int(_engine().get_function_address("clock"))
