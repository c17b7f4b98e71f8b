"""The line beside each action. Figures are those of the printed dials, at three inches a hex."""

import pytest

from tests.envs.games.mage_knight.conquests import Conquest, held_chest, hero, troop

ZOMBIE = troop("zombie", "h8")  # speed 6 inches, attack 9, damage 2
KNIGHT = troop("liege_knight", "i8", "west")  # defense 17, seven clicks


def detail(at, name):
    return next(action.detail for action in at.game.view(at.state).legal if action.name == name)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, "To g8; 1 step left; costs 1 action."),
        ({"terrain": {"g8": "hindering"}}, "To g8 (hindering); 0 steps left; costs 1 action."),
        ({"towns": ["g8"], "X1": troop("imp", "f8")}, "To the town at g8; 1 step left; beside X1; costs 1 action."),
        ({"X1": KNIGHT}, "To g8; needs 4 or more on a die to break away; 1 step left; costs 1 action."),
        ({"chests": [{"lid": "closed", "hex": "f8"}]}, "To g8; 1 step left; opens chest 1; costs 1 action."),
        ({"W1": troop("imp", "h8"), "terrain": {"g8": "blocking"}}, "To f8; 1 step left; costs 1 action."),
        ({"W1": troop("shade", "h8", fatigue=1)}, "To g8; 3 steps left; costs no action, and pushes W1 for 1 damage."),
    ],
)
def test_a_step_names_its_destination_and_cost(given, expected):
    assert detail(Conquest(**{"W1": ZOMBIE, **given}).do("pick W1"), "step west") == expected


def test_a_column_stops_when_a_follower_must():
    at = Conquest(W1=ZOMBIE, W2=troop("zombie", "i8"), terrain={"i8": "elevated"}).do("pick W1", "join W2")
    assert "0 steps left" in detail(at, "step west")


def test_a_facing_names_the_enemies_in_front():
    at = Conquest(W1=troop("zombie", "g8"), W2=troop("imp", "h9"), X1=KNIGHT).do("pick W1", "step east")
    assert detail(at, "face south-east") == "Ends the move; has X1 in front."
    assert detail(at, "face west") == "Ends the move."


@pytest.mark.parametrize(
    ("given", "moves", "expected"),
    [
        ({}, [], "Close attack on Liege Knight, life 7; needs 8 or more on 2d6 (42%); deals 2 damage; costs 1 action."),
        ({"X1": troop("steam_golem", "i8", "west")}, [], "deals 1 damage"),
        ({"W1": hero("zenephret", "h8"), "X1": troop("liege_knight", "i8")}, [], "deals 4 damage"),
        ({"W1": troop("crystal_bladesman", "h8")}, ["declare weapon master"], "deals 1 to 6 damage"),
        ({"W1": troop("amotep_gunner", "f8")}, ["declare flame"], "Shot at Liege Knight, life 7; needs 8 or more"),
        ({"W1": troop("amotep_gunner", "f8")}, ["declare flame"], "deals 1 damage"),
        ({"W1": troop("leech_medic", "h8", wounds=3)}, [], "needs 12 or more on 2d6 (3%)"),
        ({"X1": hero("zenephret", "i8", "west", level=5)}, [], "half of all hits are dodged"),
    ],
)
def test_an_attack_gives_its_roll_and_damage(given, moves, expected):
    assert expected in detail(Conquest(**{"W1": ZOMBIE, "X1": KNIGHT, **given}).do("pick W1", *moves), "attack X1")


def test_a_captain_is_offered_with_its_price_and_its_fifth_click():
    at = Conquest()
    at.state = at.game.initial(0)
    at.do(at.game.view(at.state).legal[0].name)
    assert detail(at, "recruit Lord Oren") == (
        "28 gold; level 1; life 7, speed 3, attack 9, defense 15, damage 3, range 0, Battle Armor, Sweep."
    )


def test_hiring_lists_what_can_be_afforded():
    at = Conquest(W1=ZOMBIE, towns=[{"hex": "h8", "faction": "Necropolis Sect"}], gold=[15], phase="draw")
    assert "one of Zombie (12 gold), Goblin Volunteer (5 gold);" in detail(at.draw("orc_alliance"), "hire at h8")


@pytest.mark.parametrize(
    ("card", "name", "expected"),
    [
        ("level_up", "level up W10", "5 gold; level 2, fully healed: life 8, speed 3, attack 10, defense 16, damage 3"),
        ("sold_into_slavery", "sell X1", "you gain 5 gold"),
        ("day_trading", "trade", "Gain 4 gold, and give up this turn's 2 actions."),
        ("fortify", "fortify h8", "Becomes a fort: +1 defense"),
        ("quiet_day", "cash chest 1", "Gain 9 gold, and the chest (+1 attack, +1 defense) leaves play"),
        ("quiet_day", "decline bonus chest 1", "W1 loses +1 attack, +1 defense"),
    ],
)
def test_cards_and_chests_give_their_figures(card, name, expected):
    figures = {"W1": ZOMBIE, "X1": troop("imp", captor="W1")}
    at = Conquest(towns=["h8"], chests=[held_chest("W1")], gold=[5], phase="draw", **figures).draw(card)
    assert expected in detail(at, name)
