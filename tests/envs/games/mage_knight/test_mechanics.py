"""What an agent is denied when it plays without a mechanic."""

import pytest

import meeplegym
from tests.envs.games.mage_knight.conquests import Conquest, held_chest, hero, troop


def choice(at, agent):
    return meeplegym.make_agent(agent, at.game).act(at.game.view(at.state)).name


@pytest.mark.parametrize(
    ("mechanic", "statistic"), [("levels", "levels"), ("captures", "captures"), ("chests", "chests_cashed")]
)
def test_a_withheld_mechanic_is_never_used(mechanic, statistic):
    agents = ("heuristic", f"heuristic:without={mechanic}")
    free, denied = (meeplegym.evaluate("HeroCaptains", one, episodes=60, split="validation") for one in agents)
    assert free.stats[statistic].mean > 0 == denied.stats[statistic].mean


def test_without_chests_a_bonus_is_declined_and_stays_so():
    at = Conquest(W1=hero("lord_oren", "h8"), chests=[held_chest("W1")])
    assert choice(at, "heuristic:without=chests") == "decline bonus chest 1"
    at.do("decline bonus chest 1").next_turn().next_turn()
    assert choice(at, "heuristic") == "resume bonus chest 1" != choice(at, "heuristic:without=chests")


def test_the_heuristic_arms_its_captain_and_cashes_what_has_no_bonus():
    army = {"W1": troop("imp", "h8"), "W2": hero("lord_oren", "g8"), "towns": ["h8"]}
    assert choice(Conquest(chests=[held_chest("W1", 1400)], **army), "heuristic") == "give chest 1"
    assert choice(Conquest(chests=[held_chest("W1", 1500)], **army), "heuristic") == "cash chest 1"
