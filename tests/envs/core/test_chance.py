from collections import Counter
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meeplegym.envs.core.chance import Chance, Script, begin_exploring, hits, next_branch, pick, weighted


def explored(roll):
    chance, script, odds = Chance(), Script(), Counter()
    begin_exploring(chance, script)
    while True:
        result = roll(chance)
        odds[result] += chance.probability
        if not next_branch(chance):
            return dict(odds)


def test_two_dice():
    odds = explored(lambda chance: pick(chance, 6) + pick(chance, 6) + 2)
    assert odds == pytest.approx({total: (6 - abs(total - 7)) / 36 for total in range(2, 13)})


@given(st.lists(st.integers(0, 9), min_size=1, max_size=8).filter(any))
def test_weighted_draws_follow_their_weights(weights):
    expected = {index: weight / sum(weights) for index, weight in enumerate(weights) if weight}
    assert explored(lambda chance: weighted(chance, weights)) == pytest.approx(expected)


@given(st.integers(0, 12), st.integers(0, 8))
def test_hits_are_binomial(dice, winning):
    p = winning / 8
    expected = {count: comb(dice, count) * p**count * (1 - p) ** (dice - count) for count in range(dice + 1)}
    assert explored(lambda chance: hits(chance, dice, winning, 8)) == pytest.approx(
        {k: v for k, v in expected.items() if v}
    )


def test_samples_have_the_right_means():
    chance = Chance(stream=7)
    rolls = np.array([(pick(chance, 6), weighted(chance, [1, 0, 3]), hits(chance, 4, 3, 8)) for _ in range(4000)])
    assert rolls.mean(0) == pytest.approx([2.5, 1.5, 1.5], abs=0.08)
