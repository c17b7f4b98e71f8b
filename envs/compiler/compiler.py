"""From Python rules to one object file.

Left to itself, Numba optimises and assembles every function again inside each of its callers. Here it only
translates each rule, and LLVM then optimises the linked whole once.
"""

import gc
import inspect
import math
from collections.abc import Callable, Sequence
from enum import EnumType, IntEnum
from functools import cache
from types import CellType, FunctionType, ModuleType
from typing import Any

from llvmlite import binding as llvm
from numba.core import compiler, ir, typed_passes, types, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.registry import cpu_target
from numba.core.typing.templates import AttributeTemplate, infer_getattr, signature
from numba.extending import lower_getattr_generic, models, register_model

from meeplegym.envs.compiler.calling import Signature
from meeplegym.envs.compiler.dependencies import named_values, used_members
from meeplegym.envs.compiler.lowering import FORMS, Form, emit_entry, widened
from meeplegym.envs.compiler.numba_types import RecordType, type_of
from meeplegym.envs.compiler.primitives import is_rule
from meeplegym.envs.compiler.records import Record

Rule = Callable[..., Any]
# The C library's functions that rules may end up calling. Anything else would need Python at run time.
_C_FUNCTIONS = {"memcpy", "memmove", "memset", "memcmp", "bcmp", "exp2", *dir(math)}


class _Unoptimised(JITCodeLibrary):
    """Keeps a function's LLVM as Numba wrote it."""

    def add_llvm_module(self, module: Any) -> None:
        self._final_module.link_in(module)

    def finalize(self) -> None:
        self._finalized = True


@register_pass(mutates_CFG=False, analysis_only=False)
class _NumbersAsConstants(FunctionPass):
    """Numba fixes the type of a variable that is given a global, so `best = NOBODY` could never change."""

    _name = "meeplegym_numbers_as_constants"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for statement in block.find_insts(ir.Assign):
                value = statement.value
                if isinstance(value, ir.Global | ir.FreeVar) and isinstance(value.value, int | float):
                    statement.value = ir.Const(value.value, value.loc)
        return True


class _Pipeline(compiler.CompilerBase):
    """Numba's pipeline without the passes for features that rules do not use."""

    def define_pipelines(self) -> list[Any]:
        passes = PassManager("rules")
        for stage in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            _NumbersAsConstants,
            typed_passes.NopythonTypeInference,
            typed_passes.InlineOverloads,
            typed_passes.IRLegalization,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(stage)
        passes.finalize()
        return [passes]


class _CallableType(types.Callable, types.Opaque):
    """A rule or a primitive, as the rules that call it see it."""

    def __init__(self, name: str, form: Callable[..., Form], parameters: inspect.Signature | None) -> None:
        self.form, self.parameters = form, parameters
        self.lowered: set[tuple[Any, ...]] = set()
        super().__init__(name)

    @property
    def key(self) -> Any:
        return self.form

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        if self.parameters is not None:
            bound = self.parameters.bind(*arguments, **dict(keywords))
            bound.apply_defaults()
            arguments = [
                kind if isinstance(kind, types.Type) else context.resolve_value_type(kind) for kind in bound.args
            ]
        result, kinds, emit = self.form(*arguments)
        if kinds not in self.lowered:
            self.lowered.add(kinds)

            def lower(target: Any, builder: Any, _: Any, values: Any) -> Any:
                value = emit(target, builder, *values)
                return target.get_dummy_value() if value is None else value

            cpu_target.target_context.insert_func_defn([(lower, (self, kinds), kinds)])
        return signature(result, *kinds).replace(pysig=self.parameters)

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, sig: Any) -> Any:
        return self, sig.args


class _EnumType(_CallableType):
    """An `IntEnum` class. Its members are plain numbers, and calling it gives the number back."""

    def __init__(self, name: str, members: dict[str, int]) -> None:
        self.members = members
        super().__init__(name, lambda _: (types.int64, (types.int64,), lambda context, builder, value: value), None)


@infer_getattr
class _EnumMembers(AttributeTemplate):
    key = _EnumType

    def generic_resolve(self, kind: _EnumType, name: str) -> Any:
        return types.int64 if name in kind.members else None


@lower_getattr_generic(_EnumType)
def _enum_member(context: Any, builder: Any, kind: _EnumType, _: Any, name: str) -> Any:
    return context.get_constant(types.int64, kind.members[name])


register_model(_CallableType)(models.OpaqueModel)
register_model(_EnumType)(models.OpaqueModel)


class _Typed:
    """Stands for a global whose Numba type we choose."""

    def __init__(self, kind: Any) -> None:
        self._numba_type_ = kind


@cache
def _primitive(function: Rule) -> _Typed:
    return _Typed(_CallableType(function.__name__, FORMS[function], None))


@cache
def _enum(kind: Any) -> _Typed:
    return _Typed(_EnumType(kind.__name__, {name: int(member) for name, member in kind.__members__.items()}))


class _Translator:
    """Translates rules on demand, once for each mix of record and array types."""

    def __init__(self) -> None:
        self.callables: dict[Rule, _Typed] = {}
        self.results: dict[tuple[Rule, tuple[Any, ...]], Any] = {}

    def stand_in(self, value: Any, user: Rule) -> Any:
        """What a rule's global means to Numba. Enums become plain numbers."""
        if is_rule(value):
            if value not in self.callables:
                self.callables[value] = _Typed(self.callable_type(value))
            return self.callables[value]
        if isinstance(value, ModuleType):
            module, members = ModuleType(value.__name__), used_members(value, user)
            vars(module).update({name: self.stand_in(member, user) for name, member in members.items()})
            return module
        if isinstance(value, EnumType):
            return _enum(value)
        if isinstance(value, type) and issubclass(value, Record):
            return _Typed(types.TypeRef(RecordType(value)))
        if type(value) is tuple:
            return tuple(self.stand_in(item, user) for item in value)
        if isinstance(value, IntEnum):
            return int(value)
        return _primitive(value) if callable(value) and value in FORMS else value

    def callable_type(self, rule: Rule) -> _CallableType:
        parameters = inspect.signature(rule)
        floats = [parameter.annotation in (float, "float") for parameter in parameters.parameters.values()]

        def form(*given: Any) -> Form:
            kinds = tuple(types.float64 if real else widened(kind) for kind, real in zip(given, floats, strict=True))
            compiled = self.translate(rule, kinds)

            def emit(context: Any, builder: Any, *values: Any) -> Any:
                context.add_linking_libs([compiled.library])
                return context.call_internal(builder, compiled.fndesc, compiled.signature, values)

            return compiled.signature.return_type, kinds, emit

        return _CallableType(rule.__qualname__, form, parameters)

    def translate(self, rule: Rule, kinds: tuple[Any, ...]) -> Any:
        if (rule, kinds) not in self.results:
            self.results[rule, kinds] = TypeError(f"the rule {rule.__qualname__} calls itself, which rules cannot")
            try:
                self.results[rule, kinds] = self.run_numba(rule, kinds)
            except Exception as error:
                self.results[rule, kinds] = error  # Numba asks again for each level of callers
        result = self.results[rule, kinds]
        if isinstance(result, Exception):
            raise result
        return result

    def run_numba(self, rule: Rule, kinds: tuple[Any, ...]) -> Any:
        values = {name: self.stand_in(value, rule) for name, value in named_values(rule).items()}
        known = {"__name__": rule.__module__, "min": _primitive(min), "max": _primitive(max)} | values
        closure = tuple(CellType(values[name]) for name in rule.__code__.co_freevars)
        twin = FunctionType(rule.__code__, known, rule.__name__, None, closure)
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt = False  # rules allocate nothing
        typing_context, target = cpu_target.typing_context, cpu_target.target_context
        library = _Unoptimised(target.codegen(), rule.__name__)
        return compiler.compile_extra(typing_context, target, twin, kinds, None, flags, {}, library, _Pipeline)


def _link(root: Any) -> Any:
    module, seen, waiting = root._final_module, set(), list(root._linking_libraries)
    while waiting:
        library = waiting.pop()
        if library not in seen:
            seen.add(library)
            if isinstance(library, _Unoptimised):
                module.link_in(library._final_module)
                waiting += library._linking_libraries
            else:
                module.link_in(library._get_module_for_linking(), preserve=True)
    return module


def _optimise(module: Any, symbols: Sequence[str], machine: Any) -> None:
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in symbols and not value.name.startswith("llvm."):
            value.linkage = "internal"
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_unrolling = True
    options.loop_vectorization = True
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
    outside = {value.name for value in (*module.functions, *module.global_variables) if value.is_declaration}
    foreign = sorted(name for name in outside - _C_FUNCTIONS if not name.startswith("llvm."))
    if foreign:
        raise TypeError(f"a rule uses a feature that needs Python, such as print or a string ({', '.join(foreign)})")


def compile_library(rules: Sequence[Rule], symbols: Sequence[str], machine: Any) -> bytes:
    """Object code that exports each rule under its symbol."""
    collecting = gc.isenabled()
    gc.disable()  # translation makes millions of long-lived objects, and scanning them takes much of its time
    try:
        with global_compiler_lock:
            target = cpu_target.target_context
            cpu_target.typing_context.refresh()
            target.refresh()
            translator, root = _Translator(), _Unoptimised(target.codegen(), "entries")
            entries = root.create_ir_module("entries")
            for rule, symbol in zip(rules, symbols, strict=True):
                entry = Signature.of(rule)
                compiled = translator.translate(rule, tuple(type_of(shape) for shape in entry.arguments))
                root.add_linking_library(compiled.library)
                emit_entry(target, entries, symbol, entry, compiled)
            root.add_ir_module(entries)
            module = _link(root)
            _optimise(module, symbols, machine)
            return bytes(machine.emit_object(module))
    finally:
        if collecting:
            gc.enable()
