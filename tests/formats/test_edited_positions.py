"""A position that was edited by hand is either refused with a reason, or plays on without a crash.

Set MEEPLEGYM_EDITS for a longer run than the default.
"""

import copy
import json
import os
import random
from collections import defaultdict

import numpy as np
import pytest

import meeplegym
from meeplegym.conformance.trial import moves_of
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.registry import BUILT_IN

EDITS = int(os.environ.get("MEEPLEGYM_EDITS", "100"))
POSITIONS, STEPS = 40, 12
NUMBERS = (-1, 0, 1, 2, 3, 5, 7, 12, 30, 100, 127)


def places(node, kind=()):
    """Each container in a document with each of its keys, and the kind of place: its path without list indexes."""
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        below = (*kind, key) if isinstance(node, dict) else (*kind, "item")
        yield node, key, below
        yield from places(node[key], below)


class Editor:
    """Learns from valid positions what each kind of place can hold, so that most edits get past the reader."""

    def __init__(self, documents, rng):
        self.documents, self.rng, self.seen = documents, rng, defaultdict(list)
        for document in documents:
            for node, key, kind in places(document["state"]):
                self.seen[kind].append(node[key])

    def changed(self, value, kind):
        if isinstance(value, bool):
            return not value
        if isinstance(value, int | float):
            return self.rng.choice([value + 1, value - 1, self.rng.choice(NUMBERS)])
        other = copy.deepcopy(self.rng.choice(self.seen.get(kind, [value])))
        if isinstance(value, dict) and isinstance(other, dict):
            return other | value  # brings in what was left out for being zero or false
        return other

    def edited(self):
        document = copy.deepcopy(self.rng.choice(self.documents))
        for _ in range(self.rng.choice([1, 1, 2, 3])):
            # By kind first, or else a long list such as a board would draw nearly every edit.
            by_kind = defaultdict(list)
            for node, key, kind in places(document["state"]):
                by_kind[kind].append((node, key))
            if not by_kind:
                break
            kind = self.rng.choice(list(by_kind))
            node, key = self.rng.choice(by_kind[kind])
            if self.rng.random() < 0.1:
                del node[key]
            else:
                node[key] = self.changed(node[key], kind)
        return document


def valid_positions(game, rng):
    states = [state for agent in ("heuristic", "random") for state, _, _ in moves_of(game, agent, seed=0, episode=0)]
    return [json.loads(game.to_json(state)) for state in rng.sample(states, min(POSITIONS, len(states)))]


def play_on(game, state, rng):
    game.to_json(state)
    state = game.advance(state, rng)
    assert game.view(state, 0).picture.width > 0
    for _ in range(STEPS):
        seat = max(game.player(state), 0)
        view = game.view(state, seat)
        assert view.text
        if max(np.abs(view.obs).max(), np.abs(game.score(state)).max()) > 1:
            raise ValueError(f"the score, or the observation at {np.abs(view.obs).argmax()}, is outside -1 to 1")
        if game.player(state) == game.OVER:
            break
        assert view.legal, "the seat to move has no legal action"
        game.resample(state, seat, rng)
        state = game.advance(game.step(state, rng.choice(np.flatnonzero(view.mask)), rng), rng)


@pytest.mark.parametrize("name", BUILT_IN)
def test_an_edited_position_is_refused_or_plays_on(name):
    game, rng = meeplegym.load_game(name), random.Random(0)
    editor = Editor(valid_positions(game, rng), rng)
    for document in editor.documents:
        game.from_json(document)
    refused, crashes = 0, []
    for number in range(EDITS):
        document, state = editor.edited(), None
        try:
            state = game.from_json(document)
            play_on(game, state, np.random.default_rng(number))
        except Exception as error:
            if isinstance(error, BadInput) and state is None:
                refused += 1
            else:
                crashes.append(f"edit {number}: {error!r} in {json.dumps(document['state'])}")
    assert not crashes, f"{len(crashes)} of {EDITS} crashed:\n" + "\n".join(crashes[:10])
    assert 0 < refused < EDITS, "the edits must reach both sides of the checks"


def test_a_positions_rules_are_checked_after_a_sound_one_was_read():
    game = meeplegym.load_game("Pig", goal=30)
    document = json.loads(game.to_json(game.initial(0)))
    game.from_json(document)
    with pytest.raises(BadInput, match="the position is for goal=31"):
        game.from_json(document | {"rules": document["rules"] | {"goal": 31}})
