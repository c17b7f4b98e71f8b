"""Within a game, a key has one type in `view.data`, events and actions' arguments alike."""

from collections import defaultdict

import numpy as np
import pytest

import meeplegym
from meeplegym.envs.runtime.registry import BUILT_IN

# Users' agents read each of these in both of its documented forms, so neither can change. In a HoMM3 fight, `unit` and
# `target` are a label in events, and a dict elsewhere.
FIGHT = {"unit", "target"}
SCENARIO = {"discards", "fields", *FIGHT}
TWO_TYPES = {
    "CreatureBank": FIGHT,
    "NavalCombat": FIGHT,
    "IslandOfFire": SCENARIO,
    "BarbarianBreakout": SCENARIO,
    "TentacleSwampland": SCENARIO,
    "NerathDelve": {"dice", "dungeon", "target"},
    "LoreBattle": {"terrain"},
    "HeroCaptains": {"holder", "settlement", "settlements", "warrior"},
    "Neoba": {"tokens"},
    "Rapuil": {"tokens"},
    "AncientAllies": {"tokens"},
}
DECISIONS = 250
NESTED = (dict, list, tuple)


def note_types(found, node, place):
    if isinstance(node, dict):
        for key, value in node.items():
            if value is not None:
                found[key].setdefault(dict if isinstance(value, dict) else type(value), place)
            if isinstance(value, NESTED):
                note_types(found, value, f"{place}.{key}")
    elif isinstance(node, list | tuple):
        for item in node:
            note_types(found, item, place)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_key_has_one_type(name):
    game, found, decisions = meeplegym.load_game(name), defaultdict(dict), []

    def observer(view):
        decisions.append(view.seat)
        note_types(found, view.data, "data")
        for event in view.events:
            note_types(found, event, f"the event {event.kind}")
        for action in view.legal:
            note_types(found, action.arguments, f"the action {action.kind}")
        return view.rng.choice(np.flatnonzero(view.mask))

    while len(decisions) < DECISIONS:
        result = meeplegym.evaluate(game, observer, episodes=2, seed=len(decisions), workers=1, max_steps=DECISIONS)
        assert result.errors == 0
    assert "text" in found
    known = TWO_TYPES.get(name, ())
    assert {key: types for key, types in found.items() if len(types) > 1 and key not in known} == {}
