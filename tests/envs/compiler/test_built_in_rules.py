"""This version of Python's bytecode, for every game that ships, becomes code that LLVM accepts."""

from llvmlite import binding as llvm

from meeplegym.envs.compiler.dependencies import Digests
from meeplegym.envs.compiler.program import Program
from meeplegym.envs.compiler.units import units_of
from meeplegym.envs.runtime.registry import BUILT_IN, load_model


def test_every_game_translates_and_no_unit_calls_a_rule_that_none_defines():
    program, defined, declared = Program(Digests()), set(), set()
    for name in BUILT_IN:
        for role, rule in vars(load_model(name).loaded.game.compiled).items():
            if rule is not None:
                program.add_entry(rule, f"{name}.{role}")
    for unit in units_of(program.functions):
        module = llvm.parse_assembly(unit)
        module.verify()
        for function in module.functions:
            if function.linkage == llvm.Linkage.external:
                (declared if function.is_declaration else defined).add(function.name)
    assert {f"{name}.apply" for name in BUILT_IN} <= defined
    assert {name for name in declared if name.startswith("rule.")} <= defined
