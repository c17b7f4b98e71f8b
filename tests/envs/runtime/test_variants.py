import copy
from collections import Counter

import numpy as np
import pytest

import meeplegym
from meeplegym.envs.io.errors import BadInput, validated
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.slots import Autoreset
from tests.support import ROOT

HIGH_CARD = f"{ROOT / 'examples' / 'own_game.py'}:HighCard"


def played(size, rules=None, game="Pig", threads=1, **options):
    model = meeplegym.load_game(game, **rules or {})
    agent = meeplegym.make_agent("heuristic", model)
    batch = Batch(model, size, validated(Options, options, "option"), [agent], agent=agent, threads=threads)
    batch.prepare(slice(None), 7, np.arange(size))
    batch.start()
    return batch


def test_a_varied_episode_is_the_episode_of_that_seed_under_the_rules_that_it_drew():
    varied = played(300, vary={"goal": [10, 30, 60]})
    goals = varied.drawn()["goal"]
    assert all(70 < count < 130 for count in Counter(goals.tolist()).values())  # 100 each, give or take 8
    for goal in (10, 30, 60):
        under = goals == goal
        assert (varied.states[under] == played(300, {"goal": goal}).states[under]).all()
        assert {varied.model_at(slot).rules.goal for slot in np.flatnonzero(under)} == {goal}


def test_the_draw_depends_on_the_episode_alone():
    vary = {"difficulty": ["easy", "hard"], "bank": ["crypt", "Griffin Conservatory"]}
    one = played(40, game="CreatureBank", vary=vary).drawn()
    other = played(90, game="CreatureBank", threads=2, vary=dict(reversed(vary.items()))).drawn(slice(40))
    assert {name: column.tolist() for name, column in one.items()} == {k: v.tolist() for k, v in other.items()}
    assert len(set(zip(one["difficulty"].tolist(), one["bank"].tolist(), strict=True))) == 4


def test_episodes_with_fewer_players_leave_the_other_seats_empty():
    varied = played(60, game=HIGH_CARD, vary={"players": [2, 4]})
    for players in (2, 4):
        under = varied.drawn()["players"] == players
        assert (varied.outcomes[under, :players] == played(60, {"players": players}, HIGH_CARD).outcomes[under]).all()
        assert not varied.outcomes[under, players:].any()


def test_a_match_keeps_its_seats():
    model = meeplegym.load_game(HIGH_CARD)
    agent = meeplegym.make_agent("random", model)
    with pytest.raises(BadInput, match="same seats in every episode"):
        Batch(model, 1, Options(vary={"players": [2, 3]}), [agent] * 2, agent=agent, in_order=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": {"playrs": [2]}}, "Did you mean 'players'"),
        ({"vary": {"players": []}}, "a list of 1 to 256"),
        ({"vary": {"players": 3}}, "a list of 1 to 256"),
        ({"vary": {"players": {2, 3}}}, "a list of 1 to 256"),
        ({"vary": {"players": range(10**12)}}, "a list of 1 to 256"),
        ({"vary": {"players": [2, 9]}}, "'players': 9.*cannot be played"),
        ({"vary": {"players": [2, 4]}, "seat": 3}, "from 0 to 1"),
    ],
)
def test_bad_variations_are_explained(options, message):
    with pytest.raises(BadInput, match=message):
        played(1, game=HIGH_CARD, **options)


def test_too_many_combinations_are_refused():
    with pytest.raises(BadInput, match="400 combinations of rules, and the limit is 256"):
        played(1, game="CreatureBank", vary={"difficulty": ["easy"] * 20, "bank": ["crypt"] * 20})


def test_new_rules_wait_for_each_slots_next_episode_in_a_copy_too():
    batch = Batch(meeplegym.load_game("Pig", goal=8), 16, Options(), autoreset=Autoreset.SAME_STEP)
    batch.prepare(slice(None), np.arange(16))
    batch.start()
    batch.set_rules(meeplegym.load_game("Pig", goal=9))
    batch.set_rules(batch.model, {"goal": [11, 12]})
    batch, rng = copy.deepcopy(batch), np.random.default_rng(0)
    for _ in range(80):
        goals, first = batch.drawn()["goal"], batch.slots["episode_index"] == 0
        assert set(goals[first]) <= {8} and set(goals[~first]) <= {11, 12}
        assert [batch.view(slot).game.rules.goal for slot in range(16)] == goals.tolist()
        assert (batch.observe(np.arange(16), batch.slots["episode"]["mover"]) == batch.observations).all()
        batch.actions[:] = (batch.masks * rng.random(batch.masks.shape)).argmax(1)
        batch.step()
    assert set(goals) == {11, 12}
