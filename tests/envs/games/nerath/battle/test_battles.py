"""The engine on land and at sea. Hit chances: d6 1/6, d8 3/8, d10 1/2, d12 7/12, d20 3/4."""

import pytest

import meeplegym
from tests.envs.games.nerath.scenes import Table, battle

CHANCE = meeplegym.load_game("NerathBattle").CHANCE


def first_troop(table, side="own"):
    return table.data[side].troops[0]


@pytest.mark.parametrize(
    ("troop", "gold", "dice"),
    [
        ("footsoldier", 1, [6]),
        ("siege engine", 2, [8, 8]),
        ("fighter", 2, [10]),
        ("wizard", 3, [10]),
        ("rogue", 2, [8]),
        ("priest", 3, [8]),
        ("monster", 3, [12]),
        ("storm elemental", 3, [8]),
        ("dragon", 5, [20]),
        ("wizard L2", 4, [10, 6]),
        ("wizard L4", 6, [10, 6, 6, 6]),
        ("rogue L2", 3, [10]),
        ("rogue L3", 4, [12]),
        ("rogue L4", 5, [20]),
        ("priest L4", 6, [8]),
    ],
)
def test_an_attacker_s_price_and_dice_on_land(troop, gold, dice):
    table = battle(troop, "footsoldier", {"level_cost": 1})
    shown, misses = first_troop(table), 1.0
    assert (shown.worth, shown.dice, shown.first_strike) == (gold, dice, troop.startswith("wizard"))
    for sides in dice:
        misses *= 5 / sides
    assert table.odds(lambda after: "hits" not in after and "defender" in after)[True] == pytest.approx(misses)


def test_dice_that_depend_on_the_side_or_the_ground():
    assert first_troop(battle("fighter", "siege engine"), "enemy").dice == [8]
    assert first_troop(battle("fighter", "castle"), "enemy").dice == [20]
    sea = battle("warship", "storm elemental")
    assert (first_troop(sea).dice, first_troop(sea).worth, first_troop(sea, "enemy").dice) == ([8], 2, [8, 8])


def test_wizards_and_rogues_keep_their_dice_at_sea():
    assert [troop.dice for troop in battle("wizard L3, rogue L4, warship", "warship").data.own.troops] == [
        [10, 6, 6],
        [20],
        [8],
    ]


def test_what_first_strike_kills_never_rolls():
    assert battle("wizard", "monster").roll(1).returns == [1, -1]


def test_a_wizard_rolls_once_a_round_and_first_in_every_round():
    table = battle("monster", "wizard").roll(0).roll(0)
    assert table.legal == {"press", "retreat"}
    assert table.do("press").roll(1).returns == [-1, 1]


def test_opposing_first_strikes_land_together_and_the_defender_keeps_an_empty_space():
    table = battle("wizard", "wizard").roll(1).roll(1)
    assert (table["attacker"], table["defender"], table.returns) == (None, None, [-1, 1])


def test_each_side_chooses_its_own_casualties_after_both_have_rolled():
    table = battle("fighter, footsoldier", "monster, footsoldier").roll(0, 1).roll(1, 0)
    assert (table.player, table.legal) == (0, {"hit fighter L1", "hit footsoldier"})
    table.do("hit fighter L1")
    assert (table.player, table.legal) == (1, {"hit monster", "hit footsoldier"})
    table.do("hit footsoldier")
    assert (table["attacker"], table["defender"], table.player) == ("footsoldier", "monster", 0)


def test_a_dragon_dies_on_its_second_hit_and_recovers_from_one():
    def wounded():
        table = battle("dragon", "footsoldier").roll(0).roll(1)
        assert table["attacker"] == "dragon W1"
        return table.do("press")

    assert wounded().roll(0).roll(1).returns == [-1, 1]
    assert wounded().roll(1).roll(0)["attacker"] == "dragon"


def test_a_hit_silences_a_castle():
    table = battle("2 fighter", "castle, footsoldier").roll(1).roll(0, 0).do("hit castle")
    assert table.do("press").roll(0).roll(0).legal == {"press", "retreat"}  # a second draw would overrun the script


def test_a_fighter_has_its_hit_points_at_sea_but_not_on_land():
    assert battle("fighter L4", "monster").roll(0).roll(1).returns == [-1, 1]
    sea = battle("fighter L3, warship", "3 warship").roll(0, 0).roll(3)
    assert sea.do("hit fighter L3").do("hit fighter L3 W1")["attacker"] == "fighter L3 W2, warship"
    assert sea.do("hit fighter L3 W2")["attacker"] == "warship"


def test_priests_heal_at_sea_for_either_side_and_never_on_land():
    army = "fighter L2 W1, priest, warship"
    table = battle(army, army).do("heal with priest L1")
    assert (table.player, table.legal) == (1, {"attack", "heal with priest L1"})
    table.do("heal with priest L1").roll(0).roll(1)
    assert (table["attacker"], table["defender"]) == (
        "fighter L2 W1, priest L1, warship",
        "fighter L2, priest L1, warship",
    )
    assert battle("dragon W1, fighter L2, priest L4", "monster").player == CHANCE


def test_heroes_go_down_with_their_ship():
    table = battle("fighter L4, wizard, warship, storm elemental", "warship").roll(0).roll(0, 0).roll(1)
    assert table.do("hit warship")["attacker"] == "storm elemental"


def test_the_owner_chooses_who_is_left_without_a_berth():
    table = battle("fighter, 2 rogue, 2 warship", "warship").roll(0, 0).roll(1).do("hit warship")
    assert table.legal == {"drown fighter L1", "drown rogue L1"}
    assert table.do("drown rogue L1")["attacker"] == "fighter L1, rogue L1, warship"


@pytest.mark.parametrize(
    ("retreat", "losses", "returns"),
    [("orderly", 2, [0, 0]), ("orderly", 3, [-1, 1]), ("draw", 3, [0, 0]), ("loss", 0, [-1, 1])],
)
def test_what_a_retreat_gives(retreat, losses, returns):
    table = battle("4 fighter", "3 monster", {"retreat": retreat, "orderly_percent": 50}).roll(0).roll(losses)
    assert table.do("retreat").returns == returns


def test_wounds_count_against_an_orderly_retreat_although_they_heal():
    table = battle("dragon", "monster").roll(0).roll(1).do("retreat")
    assert (table["attacker"], table.returns) == ("dragon", [-1, 1])


def market(rules=None, **state):
    return Table("NerathBattle", rules, **({"gold": [9, 9]} | state))


def test_the_sides_buy_in_turn_until_neither_can():
    game = meeplegym.load_game(
        "NerathBattle", ground="land", budget=3, defender_bonus=1, market_percent=0, level_cost=1
    )
    state, buyers = game.initial(0), []
    for purchase in ("footsoldier", "rogue L2", "footsoldier", "fighter L1"):
        buyers.append(game.player(state))
        state = game.step(state, f"buy {purchase}")
    assert (buyers, game.player(state)) == ([1, 0, 1, 1], CHANCE)


def test_what_each_side_may_buy():
    def pieces(table):
        return {action.troop.piece for action in table.game.view(table.state).legal}

    heroes, land = {"fighter", "wizard", "rogue", "priest"}, {"footsoldier", "siege_engine", "monster"}
    assert pieces(market()) == heroes | land | {"storm_elemental", "dragon"}
    assert pieces(market(buyer=1)) == pieces(market()) | {"castle"}
    assert pieces(market(buyer=1, defender="castle")) == pieces(market())
    assert pieces(market(ground="sea")) == {"warship", "storm_elemental", "dragon"}
    assert pieces(market(buyer=1, defender="warship, rogue")) == heroes | {"warship", "storm_elemental"}
    assert pieces(market(attacker="warship, 2 rogue")) == pieces(market(ground="sea"))
    assert pieces(market(attacker="4 fighter, 2 rogue L3")) & heroes == {"wizard", "priest"}
    assert pieces(market({"hero_limit": False}, attacker="4 fighter, 2 rogue L3")) >= heroes


def test_the_levy_spends_no_more_than_its_share():
    game = meeplegym.load_game("NerathBattle", budget=20, defender_bonus=0, sea_bonus=0, levy=7)
    for view in game.view(game.initial(0, count=40)):
        for side in (view.data.own, view.data.enemy):
            assert side.gold in (13, 14)  # nothing at sea costs 1
            assert sum(troop.worth * troop.count for troop in side.troops) == 20 - side.gold


def test_the_largest_volley_is_rolled_in_parts_that_add_up():
    table = battle("30 footsoldier, 30 siege engine, 6 fighter, 30 monster, 30 dragon", "30 footsoldier")
    assert sum(table.odds(lambda after: 0).values()) == pytest.approx(1)
    table.roll(1, 2).roll(3, 4).roll(5).roll(0)
    assert table["defender"] == "15 footsoldier"
