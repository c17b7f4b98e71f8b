import re

import pytest

import meeplegym
from tests.envs.games.mage_knight.conquests import Conquest, troop


def rules_text(**rules):
    return meeplegym.load_game("HeroCaptains", **rules).rules_text()


def text(at):
    return at.game.view(at.state).text


def test_each_direction_leads_where_the_rules_say():
    board = next(line for line in rules_text().splitlines() if line.startswith("The board"))
    told = dict(re.findall(r"(?:step|,|and) ((?:north-|south-)?(?:east|west)) [^(]*\((?:h8 to )?(\w+)\)", board))
    at = Conquest(W1=troop("zombie", "h8")).do("pick W1")
    assert told == {step.direction: step.hex for step in at.game.view(at.state).legal if step.kind == "step"}


@pytest.mark.parametrize(
    ("rules", "present", "absent"),
    [
        ({}, ["up to 2 actions", "has 1 captain.", "no hero is in play twice", "(4 in all)"], ["kept back"]),
        ({"hero_captains": False, "chests": 0}, ["A captain is a troop", "Nightfall"], ["Lord Oren", "Chests:"]),
        ({"players": 3, "captains": 3, "actions": 1}, ["W, X, Y,", "35 gold is kept", "1 action,"], ["in play twice"]),
    ],
)
def test_the_rules_follow_the_parameters(rules, present, absent):
    told = rules_text(**rules)
    assert [words for words in [*present, *absent] if words in told] == present


def test_the_position_tells_what_the_map_hides_and_the_cards_left():
    given = {"W1": troop("zombie", "h8", fatigue=1, wounds=2), "X1": troop("imp", captor="W1")}
    told = text(Conquest(terrain={"h8": "elevated"}, discards={"tribute": 2}, first_seat=1, **given))
    for words in ("^^ elevated: h8", "Tribute 4", "Seat 1 starts each round", "(Necropolis Sect, 12 points)"):
        assert words in told
    assert "2 wounds, captor of X1, fatigue 1 (would be pushed)" in told


def test_the_prompt_tells_the_choices_already_made():
    at = Conquest(W1=troop("noble_archer", "g8"), X1=troop("zombie", "j8"), X2=troop("zombie", "g11"))
    assert "W1's target for Two Targets, besides X1." in text(at.do("pick W1", "declare two targets", "attack X1"))
    at = Conquest(W1=troop("zombie", "h8"), towns=[{"hex": "h8", "faction": "Mage Spawn"}], gold=[5])
    assert "Place the Imp beside h8." in text(at.do("hire at h8", "recruit Imp"))


def test_the_night_ends_with_the_drawers_next_turn():
    at = Conquest(rules={"players": 3, "chests": 0}, phase="draw").draw("nightfall").next_turn()
    assert "until seat 0's turn" in text(at)
