"""Automatic combat is a rule of the scenarios, so its choices are pinned like a golden playthrough."""

import hashlib

import numpy as np
import pytest

import meeplegym
from meeplegym.envs.games.homm3.combat.parameters import EARLIER_STALL_RULES
from meeplegym.envs.games.homm3.combat.rules.automatic.cards import rate_automatically
from meeplegym.envs.games.homm3.naval.actions import CARDS


def choices(seed, rules):
    game = meeplegym.load_game("NavalCombat", hero="catherine, mutare", hero_level=6, **rules)
    rng = np.random.default_rng(seed)
    state = game.initial(rng)
    while game.player(state) != game.OVER:
        record, mask, values = game.loaded.record(state), game.mask(state), np.zeros(game.num_actions)
        rate_automatically(record.combat, record.heroes, game.loaded.game.tables.combat, CARDS, mask, values)
        yield (action := int(np.where(mask, values, -np.inf).argmax()))
        state = game.advance(game.step(state, action, rng), rng)


@pytest.mark.parametrize(("rules", "digest"), [(EARLIER_STALL_RULES, "1992dae33b2d"), ({}, "72c0b12b065f")])
def test_automatic_combat_plays_as_it_did_at_each_revision(rules, digest):
    played = bytes(action for seed in range(3) for action in choices(seed, rules))
    assert hashlib.sha256(played).hexdigest()[:12] == digest, "raise the scenarios' revisions with this digest"
