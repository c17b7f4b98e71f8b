"""The board and the command cards."""

from collections import Counter

import pytest

from meeplegym.envs.games.battlelore.state import HEX_NAMES, SOUTH
from meeplegym.envs.games.battlelore.tables.board import ON_BOARD, Zone, geometry
from meeplegym.envs.games.battlelore.tables.content import COMMAND_CARDS, CONTENT
from tests.envs.games.battlelore.battles import Battle, dice

FAR = "heavy_infantry a9"
LINE = (
    "medium_infantry a1, medium_infantry b1, medium_infantry d2, light_infantry f1, light_cavalry g1, heavy_cavalry k1"
)


def test_the_board_has_113_hexes_in_three_sections():
    zones = {HEX_NAMES[spot]: geometry().outlooks[SOUTH][spot].zone for spot in ON_BOARD}
    assert len(zones) == 113
    assert [zones[f"{column}1"] for column in "abcdefghijklm"] == [0] * 4 + [2] * 5 + [4] * 4
    assert [zones[f"{column}2"] for column in "abcdefghijkl"] == [0, 0, 0, 1, 2, 2, 2, 2, 3, 4, 4, 4]
    assert Counter(zones.values())[Zone.LEFT_AND_CENTRE] == 4


def test_the_command_deck_has_60_cards():
    assert sum(card.copies for card in CONTENT.built_in[COMMAND_CARDS].values()) == 60


@pytest.mark.parametrize(
    ("card", "units"),
    [
        ("patrol_left", "S1 S2 S3"),
        ("patrol_centre", "S3 S4 S5"),
        ("scout_right", "S6"),
        ("surround", "S1 S2 S3 S6"),
        ("green_banners", "S4 S5"),
        ("red_banners", "S6"),
        ("mounted_charge", "S5 S6"),
        ("foot_onslaught", "S1 S2 S3 S4"),
        ("darken_the_sky", "S4"),
        ("leadership", "S1 S2 S3 S4 S5 S6"),
    ],
)
def test_what_each_card_orders(card, units):
    assert Battle(LINE, FAR, commands=[card]).do(f"command {card}").offered("order") == set(units.split())


def test_one_sides_left_is_the_others_right():
    battle = Battle("heavy_infantry a1", "heavy_infantry a9, heavy_infantry m9", active="north")
    assert battle.do("command patrol_left").offered("order") == {"N2"}


def test_a_shared_hex_takes_its_order_from_whichever_section_has_one_left():
    battle = Battle(LINE, FAR, commands=["on_the_march"]).do("command on_the_march", "order S3")
    assert battle.offered("order") == {"S1", "S2", "S4", "S5", "S6"}
    assert battle.do("order S1").offered("order") == {"S6"}


def test_equal_to_command_counts_the_card_being_played():
    battle = Battle(LINE, FAR, commands=["advance_left", "forward"]).do("command advance_left", "order S1")
    assert battle.phase == "order"
    assert battle.do("order S2").phase == "pick_mover"


def test_a_card_that_orders_nobody_skips_to_the_draw():
    assert Battle("heavy_infantry a1", FAR, commands=["attack_right"]).do("command attack_right").phase == "draw"


def test_a_card_by_kind_that_matches_nobody_orders_any_one_unit_without_its_bonus():
    battle = Battle("medium_infantry g4, heavy_infantry a1", "heavy_infantry g5", commands=["mounted_charge"])
    assert battle.do("command mounted_charge", "order S1", "stay").action("attack N1").dice == 3


@pytest.mark.parametrize("card", ["mounted_charge", "leadership"])
def test_cards_that_add_a_die(card):
    assert Battle("medium_cavalry g4", "heavy_infantry g5", commands=[card]).engage().action("attack N1").dice == 4


def test_foot_onslaught_orders_one_group_that_moves_two_and_fights_only_in_melee():
    army = "heavy_infantry g3, light_infantry h3, medium_infantry a1"
    battle = Battle(army, "heavy_infantry g6", commands=["foot_onslaught"]).do("command foot_onslaught", "order S1")
    assert battle.offered("order") == {"S2"}
    battle.do("order S2", "select S1", "move to g5", "stay")
    assert (battle.data().unit.name, battle.offered("attack")) == ("S1", {"N1"})


def test_darken_the_sky_shoots_twice_without_moving_and_not_at_point_blank():
    battle = Battle(
        "light_infantry g3, light_infantry a4", "heavy_infantry g5, heavy_infantry a5", commands=["darken_the_sky"]
    )
    battle.order("S1", "S2").do("attack N1", roll=dice(helmets=1)).do("attack N1", roll=dice(helmets=1))
    assert (battle.unit("N1").figures, battle.phase) == (2, "draw")


def test_counter_attack_repeats_the_last_card_with_wings_exchanged():
    battle = Battle(LINE, FAR, commands=["counter_attack"], command="scout_left").do("command counter_attack")
    assert battle.offered("order") == {"S6"}
    opening = Battle(LINE, FAR, commands=["counter_attack"]).do("command counter_attack")
    assert len(opening.offered("order")) == 6
    assert opening.do("order S1").phase == "move"


def test_a_scout_draws_two_and_keeps_one():
    battle = Battle("heavy_infantry a1", FAR, commands=["scout_right"]).do("command scout_right")
    battle.do(None, roll=[battle.card("forward"), battle.card("leadership")])
    assert battle.offered("keep") == {"forward", "leadership"}
    assert battle.data(1).scouted == []
    data = battle.do("keep leadership").data()
    assert ([card.name for card in data.commands], data.command_discards) == (
        ["leadership"],
        ["scout_right", "forward"],
    )


@pytest.mark.parametrize(("ordered", "lore"), [(["S6"], 1), (["S6", "S1"], 0)])
def test_the_battlelore_card_pays_only_for_lore_faces_that_order_nobody(ordered, lore):
    battle = Battle(LINE, FAR, commands=["battlelore", "forward"], command_discards=["surround"])
    battle.do("command battlelore", roll=[0, 0, 1, 1]).do(*(f"order {unit}" for unit in ordered))
    if battle.phase == "order":
        battle.do("end orders")
    assert battle.lore == (lore, 0)
    assert battle.finish_turn().data().command_discards == []


def test_an_empty_command_deck_is_rebuilt_from_the_discards():
    everything = [name for name, card in CONTENT.built_in[COMMAND_CARDS].items() for _ in range(card.copies)]
    everything.remove("forward"), everything.remove("patrol_left")
    data = Battle("heavy_infantry a1", FAR, command_discards=everything).order().finish_turn().data()
    assert ([card.name for card in data.commands], data.command_discards) == (["patrol_right"], [])
