"""What cannot give Python's value is refused with its file, line and reason. Each case marks that line with `#!`."""

import re
import runpy
import textwrap

import pytest

from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.python_forms import PYTHON_FORMS
from meeplegym.envs.io.errors import BadInput
from tests.support import ROOT

HEADER = """
import math, numpy
from enum import IntEnum
from typing import Annotated
from meeplegym.envs.compiler.primitives import *
from meeplegym.envs.compiler.records import *

class Suit(IntEnum):
    CLUBS = 0
    SPADES = 3

class Pair(Record):
    low: int
    cards: Annotated[Array[Int8], 3]

class Window(Record):
    cards: Array[Int8]

TABLE, NAMES = numpy.arange(3), [1, 2]

def unmarked(n): return n

@rule
def same(pair): return pair

@rule
def aim(window, pair): window.cards = pair.cards

@rule
def entry(pair: Pair, window: Window, n: int) -> int:
"""
WHEN_COMPILED = {
    "return scratch(Pair) #!": "cannot be returned",
    "made = scratch(Pair)\nreturn n, part(same(made if n else pair).cards, 0, 2) #!": "cannot be returned",
    "aim(window, scratch(Pair)) #!": "left pointing into a scratch record",
    "own = scratch(Window)\naim(own, scratch(Pair))\ncopy_into(window, own) #!": "left pointing into a scratch",
    "own = scratch(Window)\nfor _ in range(n):\n    aim(own, scratch(Pair)) #!": "left pointing into a scratch",
    "last = pair\nfor _ in range(n):\n    new = scratch(Pair) #!\n    new.low = last.low\n    last = new": "last pass",
    "return math.gamma(n) #!": "math.gamma needs Python",
    "print(n) #!": "print needs Python",
    "return sum(pair.cards) #!": "sum needs Python",
    "return round(n / 3, 2) #!": "round cannot be called in this way",
    "return same(pair, n).low #!": "same cannot be called in this way",
    "return unmarked(n) #!": "unmarked is called, so it needs @rule too",
    "return entry(pair, window, n) #!": "no recursion",
    "return TABLE[n] #!": "cannot read this ndarray",
    "return NAMES[n] #!": "cannot read this list",
    "return missing #!": "the name missing is not defined",
    "return pair.high #!": "a Pair record has no field high",
    "pair.low = n / 2 #!": "a whole number is needed, not a float",
    "return pair.cards[n / 2] #!": "a whole number is needed, not a float",
    "return n < 2**64 #!": "does not fit in 64 bits",
    "return pair == pair #!": "== does not work on a Pair record",
    "return n is pair.low #!": "`is` only compares with None",
    "held = pair if n else pair.cards; return held #!": "cannot be both a Pair record and an array",
    "pair.cards = pair.cards #!": "use copy_into",
    "mark(pair, n) #!": "an array is needed",
    "once = enumerate(pair.cards) #!": "only be used on the spot",
    "return pair.cards[n:][0] #!": "a slice",
    "return [n][0] #!": "a list",
    "return len({n: 1}) #!": "a dict",
    "return max(card for card in pair.cards) #!": "comprehension",
    "require(n > 0, f'{n}') #!": "a formatted string",
    "global NAMES\nNAMES = n #!": "a global that changes",
    "try:\n    pair.low = 1 // n\nexcept ZeroDivisionError: #!\n    pass": "try or with",
}
# With n = -1, and what plain Python does there.
WHEN_RUN = {
    "return pair.cards[n] #!": (IndexError, "index out of range", IndexError),
    "part(pair.cards, 1, 2)[n] = 1 #!": (IndexError, "index out of range", IndexError),
    "return (4, 5)[n - 2] #!": (IndexError, "index out of range", IndexError),
    "mark(pair.cards, 1, n) #!": (IndexError, "index out of range", IndexError),
    "return 1 // (n + 1) #!": (ZeroDivisionError, "division by zero", ZeroDivisionError),
    "return 1 << n #!": (ValueError, "a shift is not by 0 to 63", ValueError),
    "return int(math.sqrt(n)) #!": (ValueError, "no real, finite result", ValueError),
    "return Suit(n + 2) #!": (ValueError, "not a member", ValueError),
    "for _ in range(0, 3, n + 1): #!\n    pass": (ValueError, "a step of 0", ValueError),
    "if n > 0:\n    late = 1\nreturn late #!": (UnboundLocalError, "before it has a value", UnboundLocalError),
    "return pair.cards[max(n, 0.0)] #!": (TypeError, "a float stands where", TypeError),
    "big = n * 2**62 * 4 #!\nreturn big // 8": (OverflowError, "does not fit in 64 bits", -(2**61)),
    "return (3 - n) ** 32 // 2**10 #!": (OverflowError, "does not fit in 64 bits", 2**54),
}


def written(folder, body):
    path, source = folder / "rules.py", HEADER + textwrap.indent(body, "    ")
    path.write_text(source)
    line = source[: source.index("#!")].count("\n") + 1 if "#!" in source else 0
    return runpy.run_path(str(path)), re.escape(f"{path}:{line}: in the rule entry, ")


def run(module, n, interpret=False):
    entry = module["entry"]
    return library.load("test refusals", [entry], interpret=interpret)[entry](module["Pair"](), module["Window"](), n)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MEEPLEGYM_CACHE", str(tmp_path))


@pytest.mark.parametrize(("body", "reason"), WHEN_COMPILED.items())
def test_refused_when_compiled(tmp_path, body, reason):
    module, place = written(tmp_path, body)
    with pytest.raises(BadInput, match=f"^{place}.*{re.escape(reason)}.*docs/rules-language.md"):
        library.load("test refusals", [module["entry"]])


@pytest.mark.parametrize(("body", "endings"), WHEN_RUN.items())
def test_refused_when_run(tmp_path, body, endings):
    (module, place), (error, reason, in_python) = written(tmp_path, body), endings
    with pytest.raises(error, match=f"^{place}.*{reason}"):
        run(module, -1)
    if isinstance(in_python, int):
        assert run(module, -1, interpret=True) == in_python
    else:
        with pytest.raises(in_python):
            run(module, -1, interpret=True)


@pytest.mark.parametrize("interpret", [False, True])
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("bit = 1 << n\npair.low |= bit\nreturn count_bits(pair.low) if pair.low & bit else -1", 1),
        ("return (n * 2**62 + 5) * 3 & 0xFF", 15),
        ("own = scratch(Window)\naim(own, scratch(Pair))\nown.cards[2] = n\nreturn own.cards[2]", 63),
        ("for _ in range(3):\n    new = scratch(Pair)\n    new.low += 1\n    n += new.low\nreturn n", 66),
        ("for card in range(n):\n    pass\nreturn card", 62),
        ("match n - 60:\n    case Suit.CLUBS | Suit.SPADES: return 1\n    case _: return 2", 1),
        ("return (4, 5)[n - 64]", 5),
        ("return Suit.SPADES.value + Suit(n - 60)", 6),
    ],
)
def test_what_only_looks_unsafe_is_accepted(tmp_path, body, expected, interpret):
    assert run(written(tmp_path, body)[0], 63, interpret) == expected


def test_a_moved_rule_is_not_compiled_again_and_reports_its_new_line(tmp_path, capsys):
    for blank_lines in (0, 5):
        module, place = written(tmp_path, "\n" * blank_lines + "return pair.cards[n + 77] #!")
        with pytest.raises(IndexError, match=place):
            run(module, 0)
    assert capsys.readouterr().err.count("compiling") == 1


def test_python_code_outside_rules_may_still_count_from_the_end(tmp_path):
    module, _ = written(tmp_path, "return 0")
    run(module, 0, interpret=True)
    pair = module["Pair"]()
    pair.cards[-1] = 7
    assert (pair.cards[-1], pair.cards[1:]) == (7, [0, 7])


def test_the_manual_lists_exactly_the_functions_that_compile():
    page = (ROOT / "docs" / "rules-language.md").read_text(encoding="utf-8")
    for source, module in (("Python", "builtins"), ("`math`", "math")):
        listed = re.findall(r"`(\w+)`", page.partition(f"\n| {source} |")[2].partition("\n")[0])
        assert set(listed) == {function.__name__ for function in PYTHON_FORMS if function.__module__ == module}
