"""A unit is compiled once, on whichever core is free, from any kind of process."""

import os
import runpy
import sys

import pytest

from meeplegym.envs.compiler import assembler, library, workers
from tests.support import python

# Each of these sums is too long to be inlined in two places, so is a unit of its own.
SUMS = "from meeplegym.envs.kit import rule\n" + "".join(
    f"@rule\ndef sum_{name}(n): return {' + '.join(f'(n ^ {base + term})' for term in range(160))}\n"
    for name, base in (("a", 0), ("b", 200), ("c", 400))
)
TOTAL = 3 * sum(range(160)) + 160 * (200 + 400)  # of all three, at n = 0
ENTRY, EACH_ONCE = SUMS + "@rule\ndef entry(n: int) -> int: return ", "sum_a(n) + sum_b(n) + sum_c(n)"
ALL_THREE = ENTRY + f"max({EACH_ONCE}, {EACH_ONCE})\n"
IN_A_DAEMON = """
import multiprocessing
from meeplegym.envs.compiler import library, workers
workers.CHARACTERS_PER_HELPER = 1
def work():
    print(library.load("sums", [entry])[entry](0), flush=True)
if __name__ == "__main__":
    daemon = multiprocessing.get_context("spawn").Process(target=work, daemon=True)
    daemon.start()
    daemon.join()
"""
UNGUARDED = """
from meeplegym.envs.compiler import library, workers
workers.CHARACTERS_PER_HELPER = 1
print(library.load("sums", [entry])[entry](0))
"""


@pytest.fixture
def assembled(tmp_path, monkeypatch):
    """The units that this process assembles itself, from an empty cache."""
    units, assemble = [], assembler.assemble
    monkeypatch.setenv("MEEPLEGYM_CACHE", str(tmp_path))
    monkeypatch.setattr(library, "_objects", {})
    monkeypatch.setattr(library, "_addresses", {})
    monkeypatch.setattr(assembler, "assemble", lambda unit: units.append(unit) or assemble(unit))
    return units


def total(folder, label, source):
    (folder / "sums.py").write_text(source)
    entry = runpy.run_path(str(folder / "sums.py"))["entry"]
    return library.load(label, [entry])[entry](0)


def test_libraries_share_the_rules_that_they_have_in_common(assembled, tmp_path):
    assert total(tmp_path, "engine", ALL_THREE) == TOTAL
    assert len(assembled) == 4
    assert total(tmp_path, "heuristic", ENTRY + "max(sum_a(n), sum_a(n))") == sum(range(160))
    assert len(assembled) == 5


def test_a_rule_that_only_one_place_calls_joins_its_caller(assembled, tmp_path):
    assert total(tmp_path, "engine", ENTRY + EACH_ONCE) == TOTAL
    assert len(assembled) == 1


def test_an_edit_recompiles_only_the_rule_and_its_callers(assembled, tmp_path):
    total(tmp_path, "engine", ALL_THREE)
    library._objects.clear()  # as in a new process
    assert total(tmp_path, "engine", ALL_THREE.replace("(n ^ 400)", "(n ^ 1400)")) == TOTAL + 1000
    assert len(assembled) == 4 + 2


@pytest.mark.parametrize("works", [True, False])
def test_helpers_take_a_share_and_their_failure_only_costs_time(assembled, tmp_path, monkeypatch, works):
    monkeypatch.setattr(workers, "CHARACTERS_PER_HELPER", 1)
    monkeypatch.setattr(workers, "cpu_count", lambda: 3)
    if not works:
        monkeypatch.setattr(assembler, "__file__", str(tmp_path / "missing.py"))
    units = [f"define i64 @f{number}() {{ ret i64 {number} }}" for number in range(300)]
    shares = []
    made = workers.assemble_all(units, shares.append)
    assert (len(assembled) < len(units)) == works
    assert all(f"f{number}\0".encode() in made[unit] for number, unit in enumerate(units))
    assert 0.9 < max(shares) <= 1


@pytest.mark.parametrize("script", [IN_A_DAEMON, UNGUARDED], ids=["daemon", "unguarded"])
def test_any_script_can_compile(tmp_path, script):
    (tmp_path / "script.py").write_text(ALL_THREE + script)
    code = "import runpy; runpy.run_path('script.py', run_name='__main__')"
    done = python(code, cwd=tmp_path, env=os.environ | {"MEEPLEGYM_CACHE": str(tmp_path)})
    assert done.stdout == f"{TOTAL}\n", done.stderr


def test_a_rule_needs_no_source_file(tmp_path):
    done = python(ALL_THREE + UNGUARDED, env=os.environ | {"MEEPLEGYM_CACHE": str(tmp_path)})
    assert done.stdout == f"{TOTAL}\n", done.stderr


def test_a_terminal_is_shown_the_progress(assembled, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    total(tmp_path, "sums", ALL_THREE)
    assert "compiling sums (once) ... 100%\rmeeplegym: compiled sums in" in capsys.readouterr().err
