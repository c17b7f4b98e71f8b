"""From LLVM's assembly language to object code for this processor.

Run as a script, it does that for each unit that it is sent. It imports nothing of the package, so starts at once.
"""

import contextlib
import marshal
import sys
from functools import cache
from typing import Any

from llvmlite import binding as llvm


@cache
def processor() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    triple, cpu, features = processor()
    target = llvm.Target.from_triple(triple)
    # The relocation models that Numba has found LLVM's loader to need on each architecture.
    relocation = "static" if target.name.startswith("x86") else "pic" if target.name.startswith("ppc") else "default"
    return target.create_target_machine(cpu, features, opt=2, reloc=relocation, codemodel="jitdefault", jit=True)


_machine_for_units = cache(target_machine)  # one that loads code belongs to its loader


def assemble(unit: str) -> bytes:
    machine, module = _machine_for_units(), llvm.parse_assembly(unit)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_unrolling = options.loop_vectorization = options.slp_vectorization = True
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    with contextlib.suppress(EOFError):
        while True:
            marshal.dump(assemble(marshal.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
