"""Runs generated rules both compiled and interpreted."""

import collections
import inspect
import math
import random
import re
import runpy
from pathlib import Path

from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.failures import Failure, RuleError
from meeplegym.envs.compiler.records import Record
from tests.envs.compiler.generated_rules import source_of

RULES_PER_LIBRARY, CALLS_PER_RULE = 60, 25
EDGES = (2**31, -(2**31), 2**53 + 1, 2**62, 2**63 - 1, -(2**63), 3_037_000_500)
FLOAT_EDGES = (0.0, -0.0, 0.5, 1.5, 2.5, 1e-300, 1e300, 2.0**63, math.inf, -math.inf, math.nan)
# Where Python goes on with a number that compiled code does not have.
LIMITS = (Failure.OVERFLOW, Failure.INEXACT, Failure.SHIFT, Failure.DOMAIN, Failure.TWO_NANS)


def contents(value):
    """Tells 0.0 from -0.0, but not one NaN from another."""
    if isinstance(value, Record):
        return [contents(getattr(value, name)) for name in value._shapes_]
    return [contents(item) for item in value] if hasattr(value, "__len__") else repr(value)


def outcome(entry, kind, raw, numbers):
    board = kind.from_buffer_copy(raw)
    try:
        return contents(entry(board, *numbers)), contents(board)
    except Exception as error:
        return error


def arguments(rng, kind):
    board = kind(count=rng.randint(-9, 9), total=rng.randint(-(10**6), 10**6), double=rng.uniform(-9, 9))
    for cell in (board.cell, *board.cells):
        cell.small, cell.byte, cell.wide = (rng.randint(-300, 300) for _ in range(3))
        cell.single, cell.flag = rng.uniform(-9, 9), rng.random() < 0.5
    for row in (board.row, *board.grid):
        row[:] = [rng.randint(-20, 20) for _ in row]
    wholes = [rng.choice(EDGES) if rng.random() < 0.08 else rng.randint(-12, 12) for _ in range(2)]
    real = rng.choice(FLOAT_EDGES) if rng.random() < 0.2 else rng.uniform(-20, 20)
    return bytes(board), (*wholes, real, rng.random() < 0.5)


def compiled_but_for_huge_constants(rules):
    """Now and then a rule's constants alone overflow, which is refused before it runs."""
    try:
        return library.load("generated rules", rules)
    except RuleError as error:
        huge = re.search(r"in the rule (rule_\d+), (-?\d+) does not fit in 64 bits", str(error))
        if huge is None or -(2**63) <= int(huge[2]) < 2**63:
            raise
        return compiled_but_for_huge_constants([rule for rule in rules if rule.__name__ != huge[1]])


def compare_library(seed, folder):
    """Counts how the calls ended, and raises an AssertionError at the first on which the two disagree."""
    path = Path(folder, f"generated_{seed}.py")
    path.write_text(source_of(seed, RULES_PER_LIBRARY))
    module, rng, endings = runpy.run_path(str(path)), random.Random(seed), collections.Counter()
    rules, kind = [module[f"rule_{number}"] for number in range(RULES_PER_LIBRARY)], module["Board"]
    compiled = compiled_but_for_huge_constants(rules)
    interpreted = library.load("generated rules", rules, interpret=True)
    endings["refused"] = CALLS_PER_RULE * (len(rules) - len(compiled))
    for rule in compiled:
        for _ in range(CALLS_PER_RULE):
            raw, numbers = arguments(rng, kind)
            ours = outcome(compiled[rule], kind, raw, numbers)
            if isinstance(ours, Exception) and any(limit.value[1] in str(ours) for limit in LIMITS):
                assert str(ours).startswith(f"{path}:")
                endings["refused"] += 1
                continue
            pythons = outcome(interpreted[rule], kind, raw, numbers)
            raised = isinstance(ours, Exception)
            alike = type(ours) is type(pythons) if raised else ours == pythons
            assert alike, f"{inspect.getsource(rule)}\n{numbers}\ncompiled: {ours!r}\nin Python: {pythons!r}"
            endings["raised alike" if raised else "equal"] += 1
    return endings
