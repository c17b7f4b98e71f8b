"""The rules text, the prompt, the actions' details and the log are enough to play from."""

import meeplegym
from meeplegym.factories import Env
from tests.envs.games.nerath.scenes import Table, battle, camp, delve
from tests.support import position


def details(table):
    return {action.name: action.detail for action in table.game.view(table.state).legal}


def test_a_battles_rules_follow_its_parameters():
    text = meeplegym.load_game("NerathBattle", attacker="2 monster", budget=9, levels=False).rules_text()
    assert "one space, on land, and" in text
    assert "The attacker has 2 monster. The defender has 13 gold for its army." in text
    assert "for each level" not in text
    assert "levy" not in meeplegym.load_game("NerathBattle", attacker="monster", defender="monster").rules_text()


def test_a_campaigns_rules_follow_its_parameters():
    text = meeplegym.load_game("NerathDelve", heroes="wizard L2", gold=7, dungeons=2, rogues=False).rules_text()
    assert "You start with wizard L2 and 7 gold." in text
    assert "one of 2 dungeons" in text
    assert "you may swap wizards for priests." in text


def test_a_hit_tells_what_is_lost():
    told = details(battle("warship, fighter L3, wizard", "3 warship", phase="casualties", volley="main", hits=[1]))
    assert told["hit fighter L3"] == "is wounded and fights on, with 2 HP"
    assert told["hit wizard L1"] == "you lose one: 1d10 (0.50 hits a round), 1 HP, First Strike"
    assert told["hit warship"].endswith("which leaves 2 berths too few")


def test_a_retreat_tells_what_it_brings():
    assert details(battle("3 monster", "monster", phase="press"))["retreat"] == "ends in a draw"
    assert details(battle("monster", "monster", phase="press", attacker_health=3))["retreat"] == "ends in a loss"


def test_a_purchase_tells_its_price_and_dice():
    table = Table("NerathBattle", attacker="monster", defender="monster", gold=[5, 0])
    assert details(table)["buy dragon"] == "5 gold: 1d20 (0.75 hits a round), 2 HP"
    assert details(camp(gold=2))["recruit fighter"] == "2 gold: 1d10 (0.50 hits a round), 1 HP"


def test_a_strike_tells_the_roll_that_it_spends():
    guards = [{"kind": "gargoyle", "dice": 1}, "troll"]
    told = details(delve("3 fighter", guards, phase="strike", volley="main", rolls=[1, 1]))
    assert told["strike 1 gargoyle"] == "spends a 7+ and slays it: 1d8, hit on 7+"
    assert told["strike 2 troll"] == "spends a 6+ and takes a die from it: 4d8, hit on 6+, 2 gold"


def test_the_last_rest_warns_of_the_end():
    assert details(camp(round=7))["rest"].endswith("you gain 3 gold")
    assert details(camp(round=8))["rest"] == "ends the campaign, which you lose"


def log(actions, **state):
    env = Env("NerathDelve")
    env.reset(seed=0, options={"position": position("NerathDelve", state)})
    for action in actions:
        env.step(env.view().action_id(action))
    return [event.text for event in env.view().events]


def test_the_log_tells_who_goes_and_what_a_retreat_undoes():
    assert log(["delve 2"], ready="2 rogue") == ["A party gathers for dungeon 2."]
    assert log(["delve 2", "send all"], ready="2 rogue")[0] == "2 x rogue L1 joins the party."
    assert log(
        ["retreat"],
        ready="rogue",
        party="fighter L2 W1",
        guards=[{"kind": "troll", "dice": 1}],
        phase="press",
        volley="main",
    ) == [
        "The party retreats.",
        "The party's survivors lose their wounds.",
        "The troll is back at 4 dice.",
    ]
