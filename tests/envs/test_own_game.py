"""A game in a user's file gets everything, and `check_game` finds its faults."""

from dataclasses import replace

import gymnasium as gym
import pytest

import meeplegym
from meeplegym.envs.kit import Chance, Data, Mask, pick, require, rule
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.registry import import_object
from tests.support import ROOT

SPEC = f"{ROOT / 'examples' / 'own_game.py'}:HighCard"
HighCard, State, Tables, Observation = (
    import_object(SPEC.replace(":HighCard", f":{name}")) for name in ("HighCard", "State", "Tables", "Observation")
)


@pytest.mark.parametrize("players", [2, 4])
def test_it_conforms(players):
    meeplegym.check_game(SPEC, {"players": players}, episodes=6)


def test_it_gets_an_env_id_and_the_commands(cli, own_registry):
    assert gym.make_vec(meeplegym.register_game(SPEC), num_envs=2).reset(seed=0)[0].shape == (2, 2)
    assert cli("describe", SPEC, "--json").json()["num_actions"] == 2
    assert cli("eval", SPEC, "--agent", "greedy", "--opponent", "random", "--json").json()["mean_return_ci"][0] > 0


@rule
def peeks(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    seen.card = state.cards[1 - seat] / 9


@rule
def overflows(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    seen.card = state.cards[seat]


@rule
def keeps_the_truth(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    pass


@rule
def remembers_the_truth(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    state.cards[1 - seat] = max(state.cards[1 - seat] - pick(chance, 2), 1)


@rule
def always_public(state: State, tables: Tables) -> bool:
    return True


@rule
def no_fives(state: State, tables: Tables) -> None:
    require(state.cards[0] != 5, "a five")


@rule
def stuck(state: State, tables: Tables, mask: Mask) -> None:
    pass


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"observe": peeks}, "observation depends on what it cannot know"),
        ({"observe": overflows}, "outside -1 to 1"),
        ({"resample": keeps_the_truth}, "never changes anything"),
        ({"resample": remembers_the_truth}, "depends on the secrets"),
        ({"choices_are_public": always_public}, "would tell seat"),
        ({"invariants": no_fives}, "a five"),
        ({"legal": stuck}, "no legal action"),
    ],
)
def test_check_game_finds_a_fault(fault, message):
    class Faulty(HighCard):
        compiled = replace(HighCard.compiled, **fault)

    with pytest.raises((AssertionError, ValueError), match=message):
        meeplegym.check_game(Model(Faulty(Faulty.rules_type()()), interpret=True), checks=["states", "secrecy"])


def test_check_game_finds_a_secret_in_the_data():
    class Leaky(HighCard):
        def data(self, state, seat):
            return Data(cards=list(state.cards))

    with pytest.raises(AssertionError, match="data depends on what it cannot know"):
        meeplegym.check_game(Leaky, checks="secrecy")
