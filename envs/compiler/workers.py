"""Assembles units on all the cores.

llvmlite lets one thread at a time into LLVM, so the helpers are processes. They are plain subprocesses, because
`multiprocessing` would import the user's script again, and refuses to start from a daemonic worker.
"""

import contextlib
import marshal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable

from loky import cpu_count

from meeplegym.envs.compiler import assembler

MOST_HELPERS = 15
CHARACTERS_PER_HELPER = 150_000  # less is assembled before a helper has started


def _help(waiting: deque[str], finish: Callable[[str, bytes], None]) -> None:
    """Ends when no unit is left, or when its process fails: the caller's thread then does what remains."""
    command, pipe = [sys.executable, "-P", assembler.__file__], subprocess.PIPE
    with (
        contextlib.suppress(IndexError, OSError, EOFError, ValueError),
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as helper,
    ):
        assert helper.stdin and helper.stdout
        while unit := waiting.popleft():
            marshal.dump(unit, helper.stdin)
            helper.stdin.flush()
            finish(unit, marshal.load(helper.stdout))


def assemble_all(units: Iterable[str], report: Callable[[float], None]) -> dict[str, bytes]:
    """Each unit's object code. `report` is given the share that is done."""
    ordered, done = sorted(units, key=len, reverse=True), dict[str, bytes]()
    waiting, total = deque(ordered), sum(map(len, ordered))

    def finish(unit: str, code: bytes) -> None:
        done[unit] = code
        report(sum(map(len, done.copy())) / total)

    is_python = sys.executable and not getattr(sys, "frozen", False)
    count = min(cpu_count() - 1, total // CHARACTERS_PER_HELPER, MOST_HELPERS) if is_python else 0
    helpers = [threading.Thread(target=_help, args=(waiting, finish), daemon=True) for _ in range(count)]
    for helper in helpers:
        helper.start()
    try:
        with contextlib.suppress(IndexError):
            while unit := waiting.popleft():
                finish(unit, assembler.assemble(unit))
    finally:
        waiting.clear()  # so that an interrupt stops the helpers too
    for helper in helpers:
        helper.join()
    return done | {unit: assembler.assemble(unit) for unit in ordered if unit not in done}
