from dataclasses import replace

import numpy as np
import pytest

from meeplegym.conformance.soak import random_rules, soak
from meeplegym.envs.games.classic import pig
from meeplegym.envs.kit import Chance, require, rule
from meeplegym.envs.runtime.model import Model


@rule
def never_thirteen(state: pig.State, tables: pig.Tables) -> None:
    require(state.turn_total != 13, "thirteen")


class Unlucky(pig.Pig):
    compiled = replace(pig.Pig.compiled, invariants=never_thirteen)


def test_a_soak_finds_a_broken_invariant_and_gives_the_position():
    with pytest.raises(AssertionError, match=r"(?s)thirteen, at action 0 in.*turn_total"):
        soak(Model(Unlucky(pig.PigRules())), 10_000, seed=0)


@rule
def pass_to_a_third_seat(state: pig.State, tables: pig.Tables, action: int, chance: Chance) -> None:
    state.mover = 2


class Stray(pig.Pig):
    compiled = replace(pig.Pig.compiled, apply=pass_to_a_third_seat)


def test_a_soak_names_a_field_that_leaves_its_range():
    with pytest.raises(AssertionError, match=r"state\.mover must be from 0 to 1, not 2, at action 0"):
        soak(Model(Stray(pig.PigRules())), 10, seed=0)


def test_random_rules_reach_both_ends_of_a_range():
    rng = np.random.default_rng(0)
    assert {None, 2, 1000} < {random_rules(pig.Pig, rng).get("goal") for _ in range(60)}
