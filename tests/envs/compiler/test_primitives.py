"""The primitives give the same results, compiled or interpreted."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.failures import RuleError
from meeplegym.envs.compiler.primitives import (
    Counter,
    add_scaled,
    atomic_add,
    atomic_swap,
    mark,
    members,
    nonzero,
    part,
    rule,
)
from meeplegym.envs.compiler.records import Array, Float32, Int8

TOP_BIT = -(2**63)


@rule
def list_members(bits: int, found: Array[int]) -> int:
    count = 0
    for place, member in enumerate(members(bits)):
        found[place] = member
        count += 1
    return count


@rule
def first_pair_apart(bits: int, gap: int) -> int:
    for low in members(bits):
        bits &= ~1  # the walk is over the set as it was
        for high in members(bits):
            if high <= low:
                continue
            if high - low == gap:
                return 100 * low + high
    return -1


@rule
def mark_both(bits: int, mask: Array[bool], plane: Array[Float32]) -> None:
    mark(mask, bits, offset=2)
    mark(plane, bits)


@rule
def held(copies: Array[Int8], start: int, whole_word: bool) -> int:
    return nonzero(part(copies, start, 64)) if whole_word else nonzero(part(copies, start, 5))


@rule
def of_any_length(copies: Array[Int8]) -> int:
    return nonzero(copies)


@rule
def of_too_many(copies: Array[Int8]) -> int:
    return nonzero(part(copies, 0, 65))


@rule
def of_doubles(values: Array[float]) -> int:
    return nonzero(part(values, 0, 4))


@rule
def of_floats(plane: Array[Float32]) -> int:
    return nonzero(part(plane, 1, 6))


@rule
def add_thrice(total: Array[Float32], source: Array[Float32]) -> None:
    add_scaled(total, source, 3.0)


@pytest.fixture(scope="module", params=[False, True], ids=["compiled", "interpreted"])
def loaded(request):
    rules = [list_members, first_pair_apart, mark_both, held, of_floats, add_thrice]
    return library.load("test bit sets", rules, interpret=request.param)


@pytest.mark.parametrize(
    ("bits", "expected"), [(0, []), (0b10110, [1, 2, 4]), (TOP_BIT, [63]), (TOP_BIT | 1, [0, 63]), (-1, range(64))]
)
def test_members_come_lowest_first(loaded, bits, expected):
    found = np.zeros(64, np.int64)
    count = loaded[list_members](bits, found)
    assert found[:count].tolist() == list(expected)


def test_walks_nest_and_end_early(loaded):
    assert [loaded[first_pair_apart](0b1001011, gap) for gap in (1, 2, 3, 4, 5)] == [1, 103, 3, -1, 106]


def test_nonzero_gives_the_indexes_as_a_set(loaded):
    copies = np.zeros(66, np.int8)
    copies[[0, 2, 5, 6, 64]] = 1, 2, -128, 9, 1
    assert [loaded[held](copies, start, False) for start in (0, 1, 7)] == [0b101, 0b10010, 0]
    assert [loaded[held](copies, start, True) for start in (0, 1)] == [0b1100101, TOP_BIT | 0b110010]
    assert loaded[of_floats](np.array([1, 0, -0.0, 1e-40, np.nan, -2, 0, 1], np.float32)) == 0b11100


@pytest.mark.parametrize("length", [0, 1, 15, 16, 17, 50])
def test_add_scaled_reaches_the_last_number_and_no_further(loaded, length):
    total, source = np.ones(60, np.float32), np.arange(60, dtype=np.float32)
    loaded[add_thrice](total[:length], source[:length])
    assert total.tolist() == [1 + 3 * index * (index < length) for index in range(60)]


@pytest.mark.parametrize("misused", [of_any_length, of_too_many, of_doubles])
def test_nonzero_refuses_what_it_cannot_read_at_once(misused):
    with pytest.raises(RuleError, match="nonzero takes 1 to 64 one-byte numbers"):
        library.load("test refused bit sets", [misused])


def test_mark_fills_a_mask_or_a_plane(loaded):
    mask, plane = np.zeros(66, bool), np.zeros(64, np.float32)
    loaded[mark_both](TOP_BIT | 0b101, mask, plane)
    assert np.flatnonzero(mask).tolist() == [2, 4, 65]
    assert plane.tolist() == [1, 0, 1] + [0] * 60 + [1]
    with pytest.raises(IndexError):
        loaded[mark_both](TOP_BIT, mask[:65], plane)


@rule
def draw_tickets(counter: Counter, drawn: Array[int]) -> None:
    for place in range(len(drawn)):
        drawn[place] = atomic_add(counter, 1)


@rule
def restart(counter: Counter) -> int:
    return atomic_swap(counter, -5)


@pytest.mark.parametrize(("interpret", "each"), [(False, 200_000), (True, 2000)])
def test_threads_that_share_a_counter_never_draw_the_same_number(interpret, each):
    rules = library.load("test counters", [draw_tickets, restart], interpret=interpret)
    counter, drawn = Counter(), np.zeros((4, each), np.int64)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda row: rules[draw_tickets](counter, row), drawn))
    assert (np.sort(drawn, axis=None) == np.arange(4 * each)).all()
    assert (rules[restart](counter), counter.value) == (4 * each, -5)
