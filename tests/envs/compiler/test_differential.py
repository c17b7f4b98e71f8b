"""A rule gives the same value compiled and interpreted, or is refused. `make soak` runs fifty times as many."""

import itertools
import math
import operator
import os
import runpy

import pytest

from meeplegym.envs.compiler import library
from tests.envs.compiler.differential import compare_library

WHOLES = (0, 1, -1, 2, -2, 3, -7, 62, 63, 64, 2**31, 2**32, 2**53, 2**53 + 1, 2**62, 2**63 - 1, -(2**63), 1 - 2**63)
FLOATS = (0.0, -0.0, 1.0, -1.0, 0.1, 0.5, -2.5, 3.0, 1e-300, 1e300, 2.0**53, math.inf, -math.inf, math.nan)
RING = {"+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv, "%": operator.mod}
BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor, "<<": operator.lshift, ">>": operator.rshift}
ON_FLOATS = RING | {"/": operator.truediv, "**": operator.pow}
FUNCTIONS = "sqrt exp exp2 expm1 log log2 log10 log1p cbrt erf erfc sin cos tan asin acos atan sinh cosh tanh asinh "
FUNCTIONS += "acosh atanh fabs degrees radians floor ceil trunc isnan isinf isfinite"
EXPRESSIONS = [
    *((f"a {symbol} b", "int", "int") for symbol in RING | BITWISE),
    *((f"a {symbol} b", "float", "float") for symbol in ON_FLOATS),
    *((f"math.{name}(a)", "float", "float") for name in FUNCTIONS.split()),
    ("a ** b", "int", "int"),
    ("a ** b", "int", "float"),
    ("a / b", "int", "float"),
    ("a < float(b)", "int", "int"),
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("GENERATED_LIBRARIES", "2"))))
def test_generated_rules_agree_with_python(seed, tmp_path, monkeypatch):
    monkeypatch.setenv("MEEPLEGYM_CACHE", str(tmp_path))
    endings = compare_library(seed, tmp_path)
    assert endings["equal"] > 0.8 * endings.total()  # refusing everything is no way to agree


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "operators.py"
    rules = (
        f"@rule\ndef rule_{number}(a: {taken}, b: {taken}) -> {given}: return {text}\n"
        for number, (text, taken, given) in enumerate(EXPRESSIONS)
    )
    path.write_text("import math\nfrom meeplegym.envs.kit import rule\n" + "".join(rules))
    module = runpy.run_path(str(path))
    entries = library.load("test operators", [module[f"rule_{number}"] for number in range(len(EXPRESSIONS))])
    return dict(zip(EXPRESSIONS, entries.values(), strict=True))


def result(function, *arguments):
    """None for an error, or for a complex number."""
    try:
        value = function(*arguments)
    except (ArithmeticError, ValueError):
        return None
    return None if isinstance(value, complex) else value


@pytest.mark.parametrize("symbol", RING | BITWISE)
def test_whole_numbers_are_exact_whenever_the_result_fits(compiled, symbol):
    for a, b in itertools.product(WHOLES, repeat=2):
        beyond = (symbol in ("<<", ">>") and b > 63) or (symbol == "%" and (a, b) == (-(2**63), -1))
        expected = None if beyond else result((RING | BITWISE)[symbol], a, b)
        fits = expected is not None and -(2**63) <= expected < 2**63
        assert result(compiled[f"a {symbol} b", "int", "int"], a, b) == (expected if fits else None), (a, b)


@pytest.mark.parametrize("symbol", ON_FLOATS)
def test_floats_match_to_the_last_bit(compiled, symbol):
    for a, b in itertools.product(FLOATS, repeat=2):
        expected = result(ON_FLOATS[symbol], a, b)
        assert repr(result(compiled[f"a {symbol} b", "float", "float"], a, b)) == repr(expected), (a, b)


@pytest.mark.parametrize("name", FUNCTIONS.split())
def test_math_matches_to_the_last_bit(compiled, name):
    for a in FLOATS:
        expected = result(getattr(math, name), a)
        too_large = isinstance(expected, int) and abs(expected) >= 2**63
        expected = None if expected is None or too_large else float(expected)
        assert repr(result(compiled[f"math.{name}(a)", "float", "float"], a, 0.0)) == repr(expected), a


def test_a_power_is_whole_or_a_fraction_as_its_exponent_says(compiled):
    whole, real = compiled["a ** b", "int", "int"], compiled["a ** b", "int", "float"]
    assert [real(2, -2), real(-2, -3), real(5, 0)] == [0.25, -0.125, 1]
    assert [whole(3, 39), whole(-2, 63), whole(-1, 2**62 + 1)] == [4052555153018976267, -(2**63), -1]
    assert [result(whole, 3, 40), result(real, 0, -1)] == [None, None]
    with pytest.raises(TypeError, match="a float stands where a whole number is needed"):
        whole(2, -1)


def test_a_whole_number_that_no_float_holds_is_never_rounded_in_silence(compiled):
    divide, below = compiled["a / b", "int", "float"], compiled["a < float(b)", "int", "int"]
    assert [divide(2**53, 3), below(2**60 + 1, 2**61), below(2**53, 2**53)] == [2**53 / 3, True, False]
    assert [result(divide, 2**53 + 1, 3), result(below, 2**60 - 1, 2**60)] == [None, None]
