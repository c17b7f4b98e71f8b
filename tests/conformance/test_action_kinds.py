"""A kind of action that a good player never takes is dead weight in a game's design."""

import numpy as np
import pytest

import meeplegym
from meeplegym.evaluation.matches.match import make_match

# Between them these armies have each ability that needs a decision, which drawn armies seldom do.
SPECIALISTS = {
    "hero": "catherine",
    "hero_level": 5,
    "attacker": "neutral:enchanters, pack:archangels, pack:liches, pack:ogres, pack:halberdiers",
    "defender": "pack:archangels, pack:liches, pack:crusaders, few:medusas, pack:thunderbirds",
}
# Each game's rules, episodes, and the kinds that the heuristic is known to leave out. The games' pages name them too.
CASES = {
    "NerathDelve": ({}, 1000, set()),
    "NerathBattle": ({}, 1000, {"drown"}),  # it follows only from sinking a laden warship of one's own
    "LoreBattle": ({}, 200, set()),
    "AncientAllies": ({}, 300, {"reset"}),
    "HeroCaptains": ({}, 300, {"bonus"}),
    "NavalCombat": (SPECIALISTS, 300, {"morale_exchange", "offer"}),  # only a bank's guards make an offer
}


def kinds_used(match, episodes):
    batch = match.batch(episodes, keep_journals=True)
    match.play(batch, np.arange(episodes))
    actions = {action for slot in range(episodes) for seat, action, _ in batch.journal(slot).moves if seat >= 0}
    return {match.game.action_layout.split(action)[0] for action in actions}


@pytest.mark.parametrize("name", CASES)
def test_the_heuristic_uses_every_kind_of_action(name):
    rules, episodes, left_out = CASES[name]
    match = make_match(meeplegym.load_game(name, **rules), "heuristic", "heuristic", split="validation")
    assert set(match.game.action_layout) - kinds_used(match, episodes) == left_out
