"""The text says what each choice costs and does. Expected values are worked out from the rules text."""

import pytest

import meeplegym
from tests.envs.games.battlelore.battles import Battle, dice, field


def text(battle):
    return battle.game.view(battle.state).text


def test_an_attack_shows_its_dice_and_the_battle_back():
    # Woods cap 4 dice at 2, either way. Two dice hit on 2 faces in 6, and a unit of 4 figures is worth 6: 0.11.
    north = "medium_infantry g5, medium_infantry f6, medium_infantry g6"
    battle = Battle("heavy_infantry g4", north, game=field({"woods": ["g5"]})).engage()
    line = (
        "attack N1 | melee, 2 dice against medium_infantry at g5, 4/4 figures; shields hit; harm 0.11; it is bold 1; "
        "it cannot retreat; it battles back with 2 dice if it holds"
    )
    assert line in text(battle)


def test_a_move_shows_whom_it_could_attack_and_who_could_attack_it():
    battle = Battle("light_infantry g1", "medium_infantry g5").order("S1")
    assert battle.action("stay").detail == "at g1: open, centre; can attack N1 (2 dice); nearest enemy 4 away"
    moved = "open, centre; can attack N1 (1 die); nearest enemy 2 away; in reach of N1"
    assert battle.action("move to g3").detail == moved


def test_a_march_says_that_it_forgoes_the_fight():
    battle = Battle("medium_infantry g2", "light_cavalry g5").order("S1")
    assert battle.action("move to g4").detail == "open, centre; cannot fight; nearest enemy 1 away; in reach of N1"


@pytest.mark.parametrize(
    ("card", "detail"),
    [
        ("advance_centre", "order 3 in the centre; reaches 1 of your units"),
        ("mounted_charge", "order 3 cavalry; +1 die; but none of your units matches, so it only orders any 1"),
        ("counter_attack", "as patrol_right: order 2 on the right; reaches 0 of your units"),
    ],
)
def test_a_command_card_shows_what_it_would_do_now(card, detail):
    hand = ("advance_centre", "mounted_charge", "counter_attack")
    battle = Battle("medium_infantry g2", "light_cavalry g9", commands=hand, command="patrol_left")
    assert battle.action(f"command {card}").detail == detail


def test_a_tactical_card_shows_its_price_and_then_its_effect_in_words():
    ours = {"lore": 5, "tactics": ["flashing_sabres"]}
    battle = Battle("light_cavalry g4", "medium_infantry g5", ours=ours).engage()
    assert battle.action("play flashing_sabres").detail == "2 lore: lore faces hit instead of paying"
    assert "In force, in that side's words: lore faces hit instead of paying" in text(battle.do("play flashing_sabres"))


def test_units_are_under_a_card_only_if_its_effect_lasts():
    ours = {"lore": 9, "tactics": ["staff_conference", "forced_march"]}
    spent, lasting = (Battle("medium_infantry g2", "light_cavalry g9", ours=ours) for _ in range(2))
    assert "under the card" not in text(spent.do("play staff_conference"))
    assert "under the card" in text(lasting.do("command forward", "play forced_march"))


def test_a_pursuit_is_not_called_spent_while_it_is_on_offer():
    battle = Battle("medium_cavalry g4", "heavy_infantry g5 1, heavy_infantry g7").engage()
    offered = text(battle.do("attack N1", roll=dice(helmets=1)).do("advance to g5"))
    assert "one pursuit of the turn" in offered
    assert "cannot earn another pursuit" not in offered
    assert "cannot earn another pursuit" in text(battle.do("pursue to g6"))


def test_the_orders_that_dice_gave_stay_in_view():
    battle = Battle("medium_infantry g2", "light_cavalry g9", commands=("battlelore", "forward", "surround"))
    assert "left and right: 2 medium, 1 any" in text(battle.do("command battlelore", roll=[0, 2, 0, 1]))


def test_a_declaration_shows_the_lore_that_it_leads_to():
    battle = Battle("medium_infantry d4", "medium_infantry g9").order().finish_turn()
    assert [battle.action(f"count S1 for the {section}").lore for section in ("left", "centre")] == [1, 0]


def test_a_roll_is_shown_to_the_side_that_may_react():
    theirs = {"lore": 5, "tactics": ["close_ranks"]}
    battle = Battle("heavy_infantry g4", "medium_infantry g5", theirs=theirs)
    battle.do("command forward", "pass", "order S1", "stay", "attack N1")
    assert "Under way: attack (melee) on the unit at g5; dice to roll 4" in text(battle)
    assert "hits 2, flags 1, lore faces 1" in text(battle.do("pass", roll=dice(1, 1, 1, 1)))


def test_the_rules_text_follows_the_parameters():
    rules = meeplegym.load_game("LoreBattle", draw_price=7, surcharge=11, scenario="grand_battle").rules_text()
    assert all(phrase in rules for phrase in ("card for 7 lore", "costs 11 more", "first to 7 banners"))
    assert "crossbowmen | infantry | light" in rules
