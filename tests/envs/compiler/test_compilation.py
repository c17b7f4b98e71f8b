"""Compiled rules do what the same Python does, and the cache never serves stale or damaged code."""

import math
import os
import subprocess
import sys
import time
import types
from enum import IntEnum
from typing import Annotated

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.clock import clock_address
from meeplegym.envs.compiler.primitives import call
from meeplegym.envs.compiler.records import dtype_of, size_of
from meeplegym.envs.core import chance
from meeplegym.envs.kit import (
    Array,
    Float32,
    Int8,
    Int16,
    Record,
    copy_into,
    count_bits,
    lowest_bit,
    part,
    require,
    rule,
    scratch,
)
from tests.support import python


class Colour(IntEnum):
    RED = 0
    BLUE = 1


class Piece(Record):
    size: Int8
    weight: Float32
    colour: Colour
    seen: bool


class Box(Record):
    pieces: Annotated[Array[Piece], 3]
    grid: Annotated[Array[Annotated[Array[Int16], 2]], Colour]


NOTHING = -1


@rule
def grow(piece: Piece, by: int = 100, times: float = 1.5) -> int:
    before = piece.size
    piece.size += by
    piece.weight += times / 3
    piece.colour, piece.seen = Colour.BLUE, not piece.seen
    return before * by


@rule
def mixed(box: Box, a: int, b: int) -> float:
    total = NOTHING
    for index, piece in enumerate(part(box.pieces, 1, 2)):
        total += grow(piece) + grow(piece, times=index, by=a)
    held = scratch(Piece)
    held.size = a // 7 + a % 7 + abs(b) + count_bits(a) + lowest_bit(b)
    copy_into(box.pieces[0], held)
    box.grid[Colour.BLUE][a & 1] = total
    return total + min(a, b, 3) + max(a, 0.5) + math.sqrt(abs(a)) + round(b / 2) + chance.scramble(a) % 1000


@rule
def fails(box: Box, how: int) -> int:
    require(how != 0, "asked for it")
    return box.pieces[how].size // (how - 1)


@rule
def through(address: int, box: Box, how: int) -> int:
    return call(address, box, how)


@pytest.fixture(scope="module")
def compiled():
    return library.load("test rules", [mixed, fails, through])


@given(a=st.integers(-(10**6), 10**6), b=st.integers(-300, 300))
def test_compiled_and_plain_python_agree(compiled, a, b):
    ours, theirs = Box(), Box()
    assert compiled[mixed](ours, a, b) == mixed(theirs, a, b)
    assert bytes(ours) == bytes(theirs)


def test_records_are_packed():
    assert size_of(Box) == dtype_of(Box).itemsize == 3 * (1 + 4 + 1 + 1) + 2 * 2 * 2


def test_the_generator_is_splitmix64():
    # The first output of the reference implementation from a state of 0.
    assert chance.scramble(0x9E3779B97F4A7C15 - 2**64) % 2**64 == 0xE220A8397B1DCDAF


@pytest.mark.parametrize(
    ("how", "error", "message"),
    [
        (0, ValueError, "asked for it"),
        (1, ZeroDivisionError, "zero"),
        (3, IndexError, "fails"),
        (-1, IndexError, "fails"),
    ],
)
def test_errors_come_out_of_compiled_code(compiled, how, error, message):
    with pytest.raises(error, match=message):
        compiled[through](compiled[fails].address, Box(), how)


def test_errors_come_out_of_interpreted_rules_under_a_compiled_driver(compiled):
    interpreted = library.load("test rules", [fails], interpret=True)
    with pytest.raises(ValueError, match="asked for it"):
        compiled[through](interpreted[fails].address, Box(), 0)


@rule
def elapsed(clock: int, started: int) -> int:
    return call(clock) - started


def test_the_clock_counts_nanoseconds():
    since = library.load("test clock", [elapsed])[elapsed]
    address, before = clock_address(), time.perf_counter_ns()
    started = since(address, 0)
    time.sleep(0.05)
    measured = since(address, started)
    assert 0.04e9 < measured < 1.1 * (time.perf_counter_ns() - before)


RUN = """
import sys
from meeplegym.envs.compiler import library
from outer import entry
print(library.load("tiny", [entry])[entry](10), "meeplegym.envs.compiler.program" in sys.modules)
"""


@pytest.fixture
def project(tmp_path):
    class Project:
        cache = tmp_path / "cache"
        environment = os.environ | {"MEEPLEGYM_CACHE": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}

        def write(self, body="number + STEP", step=1, comment=""):
            head = "from meeplegym.envs.kit import rule\n"
            (tmp_path / "inner.py").write_text(
                f"{head}{comment}\nSTEP = {step}\n@rule\ndef inner(number): return {body}\n"
            )
            (tmp_path / "outer.py").write_text(
                f"{head}import inner\n@rule\ndef entry(n: int) -> int: return inner.inner(n)\n"
            )

        def run(self):
            done = python(RUN, cwd=tmp_path, env=self.environment)
            assert done.returncode == 0, done.stderr
            answer, translated = done.stdout.split()
            assert ("compiling tiny" in done.stderr) == (translated == "True")
            return int(answer), translated == "True"

    Project().write()
    return Project()


def test_the_cache_follows_the_code_and_survives_damage(project, tmp_path):
    command = [sys.executable, "-c", RUN]
    cold = [
        subprocess.Popen(command, cwd=tmp_path, env=project.environment, stdout=subprocess.PIPE, text=True)
        for _ in range(3)
    ]
    assert sorted(process.communicate()[0] for process in cold) == ["11 False\n", "11 False\n", "11 True\n"]
    [stored] = project.cache.glob("*.objects")
    project.write(comment="# only a comment")
    assert project.run() == (11, False)
    stored.write_bytes(stored.read_bytes()[:-20])
    assert project.run() == (11, True)
    project.write(step=2)
    assert project.run() == (12, True)
    project.write("number - STEP")
    assert project.run() == (9, True)


def test_a_cache_that_cannot_be_written_only_costs_time(project):
    project.cache.write_text("a file, where the folder should be")
    assert project.run() == (11, True)


def test_everything_plays_alike_with_the_drivers_interpreted_too():
    code = "import meeplegym as m; print(m.evaluate('CreatureBank', 'heuristic', episodes=3).rows)"
    plain, compiled = python(code, env=os.environ | {"MEEPLEGYM_INTERPRET": "all"}), python(code)
    assert "episode_index" in plain.stdout, plain.stderr
    assert plain.stdout == compiled.stdout


BONUS = 1
house = types.ModuleType("house")
house.stake = 10


@rule
def winnings() -> int:
    return BONUS + house.stake


@rule
def no_winnings() -> int:
    return 0


def test_a_rule_that_is_loaded_again_follows_what_was_changed_in_this_process(monkeypatch):
    def result():
        return library.load("winnings", [winnings])[winnings]()

    assert (result(), result()) == (11, 11)
    monkeypatch.setitem(globals(), "BONUS", 2)
    assert result() == 12
    monkeypatch.setattr(house, "stake", 20)
    assert result() == 22
    monkeypatch.setattr(winnings, "__code__", no_winnings.__code__)  # as a notebook's autoreload does
    assert result() == 0
