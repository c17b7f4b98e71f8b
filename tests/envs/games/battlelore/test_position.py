"""Hand-written positions."""

import contextlib
import json

import numpy as np
import pytest

import meeplegym
from meeplegym.conformance.trial import moves_of
from meeplegym.envs.games.battlelore.state import SIDE_NAMES, Phase
from meeplegym.envs.kit import BadInput
from tests.envs.games.battlelore.battles import Battle
from tests.support import position, written


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"north": "heavy_infantry a1"}, "two units stand on one hex"),
        ({"north": "heavy_infantry m2"}, "off the board"),
        ({"north": "light_cavalry a9 4"}, "full number of figures"),
        ({"commands": ["battlelore", "battlelore"]}, "more copies of battlelore"),
        ({"commands": []}, "needs a command card"),
        ({"ours": {"tactics": ["spur_on", "gabions", "canister", "remounts"]}}, "over its limit"),
        ({"ours": {"banners": 4}}, "has won"),
        ({"ours": {"lore": -1}}, "lore must be from 0 to 30,?000"),
        ({"turns": 80}, "the turn limit has passed"),
        ({"phase": "retreat", "commands": []}, "a strike is under way"),
    ],
)
def test_an_impossible_position_is_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        Battle(**{"south": "heavy_infantry a1", "north": "heavy_infantry a9"} | changes)


def _leaves(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield from _leaves(value) if isinstance(value, dict | list) else [(node, key)]


def _edited(state, donor, rng):
    """With a part of another position, a number changed, or another phase and mover."""
    state, style = json.loads(json.dumps(state)), rng.integers(4)
    if style == 0:
        return state | {"phase": Phase(rng.integers(len(Phase))).name, "active": rng.choice(SIDE_NAMES)}
    if style == 1:
        return state | {key: donor[key] for key in rng.choice(list(donor), 2)}
    leaves = list(_leaves(state))
    node, key = leaves[rng.integers(len(leaves))]
    alike = [other[name] for other, name in _leaves(donor) if name == key] or [node[key]]
    node[key] = int(rng.integers(-2, 13)) if type(node[key]) is int else alike[rng.integers(len(alike))]
    return state


def test_an_edited_position_is_refused_or_plays_on(edits=400):
    game = meeplegym.load_game("LoreBattle", starting_lore=30, council_levels=12, draw_price=0)
    played = [written(game, state) for state, _, _ in moves_of(game, "heuristic", seed=0, episode=0)][20:]
    rng, accepted = np.random.default_rng(0), []
    for first, second in rng.integers(len(played), size=(edits, 2)):
        with contextlib.suppress(BadInput):
            accepted.append(game.from_json(position("LoreBattle", _edited(played[first], played[second], rng))))
    assert 0.1 < len(accepted) / edits < 0.9
    states = np.array(accepted)
    for _ in range(30):
        assert np.abs(game.observe(states, 0)).max() <= 1
        masks = game.mask(states)
        assert (masks.any(1) == (game.player(states) >= 0)).all()
        states = game.step(states, (masks * rng.random(masks.shape)).argmax(1), rng)
