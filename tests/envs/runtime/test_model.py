import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meeplegym
from meeplegym.envs.io.errors import BadInput
from tests.support import position, written


@pytest.fixture(scope="module")
def pig():
    return meeplegym.load_game("pig", goal=10)


@pytest.fixture(scope="module")
def bank():
    return meeplegym.load_game("creature-bank", bank="crypt")


def test_a_step_leaves_its_input_alone_and_follows_a_script(pig):
    start = pig.initial()
    key = pig.key(start)
    assert written(pig, pig.step(start, "roll", script=[3])) == {"turn_total": 4}
    assert pig.key(start) == key


def test_equal_outcomes_are_merged(pig):
    state = pig.from_json(position("Pig", {"turn_total": 6}))
    odds = sorted((probability, pig.returns(after)[0]) for probability, after in pig.outcomes(state, "roll"))
    assert np.allclose(odds, [(1 / 6, 0)] * 3 + [(1 / 2, 1)])  # a 4, 5 or 6 wins alike


@pytest.mark.parametrize(
    ("script", "message"), [([], "ran out"), ([6], "cannot happen"), ([1, 1], "only 1 were drawn")]
)
def test_a_script_must_fit(pig, script, message):
    with pytest.raises(ValueError, match=message):
        pig.step(pig.initial(), "roll", script=script)


@pytest.mark.parametrize("action", [1, 2, -2, None, 0.0, "hold", True])
def test_only_a_legal_action_is_taken(pig, action):
    with pytest.raises(BadInput):
        pig.step(pig.initial(), action)


def test_a_batch_plays_out_and_finished_games_stay_put(pig):
    states, rng = pig.initial(count=50), np.random.default_rng(0)
    for _ in range(200):
        states = pig.step(states, np.zeros(50, int), rng)
    assert (pig.player(states) == pig.OVER).all() and not pig.mask(states).any()
    assert {tuple(row) for row in pig.returns(states)} == {(1, -1), (-1, 1)}
    assert pig.observe(states, 0).shape == (50, 3)
    assert (pig.from_json(pig.to_json(states)) == states).all()


def test_another_games_state_is_refused(pig, bank):
    with pytest.raises(BadInput, match="neither a Pig state"):
        pig.mask(bank.initial(0))


UNIT = {"card": "castle_griffins_pack", "space": "r1c1"}
GUARD = {"card": "bank_crypt_zombies", "space": "r4c0"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"attackers": [UNIT | {"card": "castle_grifins_pack"}]}, "Did you mean 'castle_griffins_pack'"),
        ({"attackers": [UNIT | {"space": "r2c1"}]}, "gap"),
        ({"attackers": [UNIT | {"damage": 4}]}, "less than its HP"),
        ({"attackers": [UNIT | {"damage": 999}]}, "damage must be from 0 to"),
        ({"attackers": [UNIT | {"damge": 1}]}, "Did you mean 'damage'"),
        ({"attackers": [UNIT | {"stack": "hp"}]}, "only bank units"),
        ({"attackers": [{"card": "castle_griffins_pack"}]}, "space"),
        ({"attackers": [UNIT, UNIT]}, "one space"),
        ({"attackers": [UNIT] * 6}, "at most 5"),
        ({"attackers": []}, "needs a unit"),
        ({"bank": "pyramid"}, "not the rules' bank"),
        ({"phase": "act", "turn": {"unit": -1}}, "from 0 to 9"),
    ],
)
def test_a_bad_position_is_explained(bank, change, message):
    with pytest.raises(BadInput, match=message):
        bank.from_json(position("CreatureBank", {"attackers": [UNIT], "defenders": [GUARD]} | change))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"game": "ConnectFour"}, "is for ConnectFour"),
        ({"version": 2}, "upgrade"),
        ({"format": "other"}, "not a meeplegym position"),
        ({"rules": {"goal": 50}}, "goal=50"),
        ({"stat": {}}, "Did you mean 'state'"),
    ],
)
def test_a_foreign_position_is_explained(pig, change, message):
    with pytest.raises(BadInput, match=message):
        pig.from_json(position("Pig", {}) | change)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_position_saved_on_windows_reads_like_a_clean_one(pig, tmp_path, encoding):
    document = {"Format": "meeplegym.position", "Version": 1, "Game": "PIG", "note": "café", "State": {"Turn Total": 4}}
    text = json.dumps(document, indent=1, ensure_ascii=False)
    (tmp_path / "p.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert written(pig, pig.from_json(tmp_path / "p.json")) == {"turn_total": 4}


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    if path:
        yield path


junk = st.one_of(
    st.integers(-3, 25), st.none(), st.booleans(), st.floats(), st.text(max_size=3), st.just([]), st.just({})
)


@given(seed=st.integers(0, 999), steps=st.integers(0, 25), data=st.data())
def test_a_damaged_position_is_refused_or_plays_to_the_end(bank, seed, steps, data):
    rng, state = np.random.default_rng(seed), bank.initial(seed)
    for _ in range(steps):
        if bank.player(state) == 0:
            state = bank.advance(bank.step(state, rng.choice(np.flatnonzero(bank.mask(state))), rng), rng)
    document = place = json.loads(bank.to_json(state))
    *path, last = data.draw(st.sampled_from(list(leaves(document))))
    for key in path:
        place = place[key]
    place[last] = data.draw(junk)
    try:
        result = meeplegym.evaluate(bank, "random", episodes=4, position=document)
    except BadInput:
        return
    assert result.truncated == 0
