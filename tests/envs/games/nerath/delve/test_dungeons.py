"""Dungeon battles and the campaign around them."""

from collections import Counter

import pytest

import meeplegym
from meeplegym.envs.games.nerath.tables import content
from tests.envs.games.nerath.scenes import camp, delve

NO_TRAPS = {"traps": False}
GUARDIAN_ROWS, TREASURE_ROWS = (
    content.DELVE_CONTENT.built_in[table].values() for table in (content.GUARDIANS, content.TREASURES)
)
GUARDIANS = {row.name: number for number, row in enumerate(GUARDIAN_ROWS, 2)}  # as a script draws them
TREASURES = {row.name: number for number, row in enumerate(TREASURE_ROWS)}


def trap_hits(table):
    """For a party of a level 4 fighter and others, which always has hits to share out."""
    return table.odds(lambda after: after.get("hits", [0])[0])


def won(party, *slain, rules=None, **state):
    guards = [{"kind": kind, "dice": 0} for kind in slain]
    return delve(party, guards, rules, stage="search", phase="over", result="won", **state)


def test_a_d8_is_rolled_for_each_monster_and_a_horde_is_one():
    table = delve("fighter L4, wizard", ["orc_horde", "ogre"])
    assert trap_hits(table) == pytest.approx({0: 25 / 64, 1: 30 / 64, 2: 9 / 64})


def test_trap_hits_land_before_the_first_round_and_only_then():
    assert delve("wizard", ["ogre"]).roll(1)["spent"] is None
    table = delve("fighter L2", ["ogre"]).roll(1).roll(0).roll(0).do("press")
    assert (table["party"], table["phase"], table["volley"]) == ("fighter L2 W1", "roll", "main")


def test_only_the_highest_rogue_disarms_with_a_d10_a_level():
    """Two d10 give 0, 1 or 2 successes with 1/4, 1/2 and 1/4."""
    party, guards = "fighter L4, rogue L1, 2 rogue L2", ["ogre", "ogre"]
    two, one = 9 / 64 / 4, 30 / 64 / 4 + 9 / 64 / 2
    assert trap_hits(delve(party, guards)) == pytest.approx({0: 1 - one - two, 1: one, 2: two})
    one = 30 / 64 / 4 + 3 / 8 / 2
    early = delve(party, guards, {"disarm_cancels": "traps"})
    assert trap_hits(early) == pytest.approx({0: 1 - one - two, 1: one, 2: two})


def test_a_guardian_loses_a_die_for_each_hit_after_it_has_rolled():
    table = delve("4 fighter", ["troll"], NO_TRAPS).roll().roll(3).roll(3)
    assert (table["party"], table["guards"]) == ("fighter L1", [{"kind": "troll", "dice": 1}])


def test_a_guardian_s_first_strike_kills_before_heroes_roll():
    table = delve("2 fighter", ["giant_spider"], NO_TRAPS).roll().roll(1)
    assert table.odds(lambda after: after["guards"][0]["dice"]) == pytest.approx({2: 1 / 2, 1: 1 / 2})


def test_a_wizard_s_d6_cannot_pierce_armor():
    table = delve("wizard L4", ["gargoyle"], NO_TRAPS).roll()
    assert table.odds(lambda after: after["guards"][0]["dice"]) == pytest.approx({2: 6 / 10, 1: 4 / 10})


def test_the_party_shares_its_hits_among_the_guardians_that_they_pierce():
    table = delve("3 fighter", ["iron_golem", "troll"], NO_TRAPS).roll().roll(2, 1).roll(0, 0)  # a 6 or 7, and an 8+
    assert table.legal == {"strike 1 iron golem", "strike 2 troll"}
    assert [guard["dice"] for guard in table.do("strike 2 troll").do("strike 1 iron golem")["guards"]] == [1, 3]


def test_a_priest_heals_with_a_d8_a_level_whatever_the_armor_and_does_not_attack():
    table = delve("fighter L4 W3, priest L2", ["iron_golem"], NO_TRAPS).roll().do("heal with priest L2")
    wounds = table.odds(lambda after: after["party"].split(",")[0])
    assert wounds == pytest.approx({"fighter L4 W3": 25 / 64, "fighter L4 W2": 30 / 64, "fighter L4 W1": 9 / 64})
    table.roll(0).roll(0).roll(0).do("press")  # the party's volley is the fighter's d10 alone
    assert table.do("attack").roll(1, 0).roll(0)["guards"] == [{"kind": "iron_golem", "dice": 1}]


def test_healing_is_shared_among_fighters_before_first_strike_lands():
    table = delve("fighter L2 W1, fighter L3 W2, priest L3", ["wraith"], NO_TRAPS).roll()
    table.do("heal with priest L3").roll(2)
    assert table.legal == {"mend fighter L2 W1", "mend fighter L3 W2"}
    table.do("mend fighter L2 W1").roll(1)
    assert table.legal == {"hit fighter L2", "hit fighter L3 W1", "hit priest L3"}


def test_each_priest_declares_for_itself():
    table = delve("fighter L2 W1, 2 priest", ["troll"], NO_TRAPS).roll().do("heal with priest L1").do("attack").roll(0)
    assert max(table.odds(lambda after: after["rolls"][0] if "rolls" in after else 0)) == 2


def test_of_two_equal_priests_first_strike_kills_the_one_who_has_healed():
    table = delve("fighter L2 W1, 2 priest", ["wraith"], NO_TRAPS).roll().do("heal with priest L1").do("attack")
    table.roll(0).roll(1).do("hit priest L1")
    both_pierce = table.odds(lambda after: after["guards"][0]["dice"] == 0)
    assert both_pierce[True] == pytest.approx(4 / 10 * 2 / 8)  # the fighter's d10 and the other priest's d8, at 7+


def test_wounds_go_after_a_win():
    assert delve("fighter L4 W3", ["ogre"], NO_TRAPS).roll().roll(1).roll(0).do("press").roll(1).roll(0)["party"] == (
        "fighter L4"
    )


@pytest.mark.parametrize(
    ("slain", "gold", "after"),
    [
        (["skeletons"], 0, "fighter L1, fighter L4, wizard L2, priest L3"),
        (["skeletons", "gargoyle"], 0, "fighter L2, fighter L4, wizard L2, priest L3"),
        (["troll"], 2, "fighter L2, fighter L4, wizard L3, priest L3"),
        (["ogre", "orc_horde"], 2, "fighter L2, fighter L4, wizard L3, priest L4"),
        (["elder_wyrm", "lich"], 9, "fighter L2, fighter L4, wizard L3, priest L4"),
    ],
)
def test_survivors_gain_one_level_if_monsters_and_gold_exceed_it(slain, gold, after):
    table = won("fighter L1, wizard L2, priest L3, fighter L4", *slain, ready="fighter").roll()
    assert (table["spent"], table["ready"], table.data.gold) == (after, "fighter L1", gold)


def test_a_win_gives_one_treasure_and_restocks_two_face_down_guardians():
    table = won("fighter", "skeletons").roll().roll(TREASURES["jewelled_idol"])
    assert (table["points"], table["gold"], table["stage"]) == (2, 2, "camp")
    assert table["dungeons"][0] == ["face-down", "face-down"]


def test_the_highest_rogue_finds_a_second_treasure_on_any_six_before_it_gains_a_level():
    found = won("rogue L1, rogue L3", "elder_wyrm").odds(lambda after: after["treasures_due"])
    assert found == pytest.approx({1: (5 / 6) ** 3, 2: 1 - (5 / 6) ** 3})
    table = won("rogue L3", "ogre").roll(3).roll(TREASURES["lost_crown"]).roll(TREASURES["coin_hoard"])
    assert (table["points"], table["stage"]) == (4, "camp")


def test_after_a_retreat_the_slain_stay_dead_and_the_rest_recover():
    guards = [{"kind": "troll", "dice": 1}, {"kind": "hydra", "dice": 0}]
    table = delve("fighter L2 W1", guards, phase="press").do("retreat")
    assert (table["spent"], table["gold"], table["points"], table["dungeons"][0]) == ("fighter L2", 3, 0, ["troll"])
    assert table.do("rest").do("delve 1").do("send all")["guards"] == [{"kind": "troll", "dice": 4}]


def test_a_party_that_dies_with_the_last_guardian_gains_nothing():
    table = delve("fighter", [{"kind": "hydra", "dice": 1}], NO_TRAPS).roll().roll(1).roll(1)
    assert (table["stage"], table["gold"], table["points"]) == ("camp", None, 0)


def test_swaps_are_one_for_one_and_only_at_set_up():
    game = meeplegym.load_game("NerathDelve", gold=3)
    assert "swap fighter for rogue" in [action.name for action in game.view(game.initial(0)).legal]
    table = camp(stage="swap", ready="2 fighter, wizard", gold=3).do("swap wizard for priest")
    assert "swap wizard for priest" not in table.legal
    assert (table.do("swap fighter for rogue")["ready"], table["gold"]) == ("fighter L1, rogue L1, priest L1", 3)
    assert not any(name.startswith("swap") for name in table.do("recruit wizard").legal)


@pytest.mark.parametrize(("hero", "cost"), [("fighter", 2), ("rogue", 2), ("wizard", 3), ("priest", 3)])
def test_recruits_start_at_level_one(hero, cost):
    assert f"recruit {hero}" not in camp(gold=cost - 1).legal
    table = camp(gold=10).do(f"recruit {hero}")
    assert (table["ready"], table["gold"]) == (f"{hero} L1", 10 - cost)


def test_there_are_six_figures_for_each_pair_of_types():
    assert camp(gold=9, ready="4 fighter L2, 2 rogue, 5 wizard").do("recruit priest").legal == {
        "rest",
        *(f"delve {number}" for number in (1, 2, 3, 4)),
    }
    assert won("6 fighter", "skeletons").roll().roll(TREASURES["freed_captive"])["spent"] == "6 fighter L1"
    assert won("5 fighter", "skeletons").roll().roll(TREASURES["freed_captive"])["spent"] == "6 fighter L1"


def test_a_hero_and_a_dungeon_have_one_delve_a_round():
    table = camp(NO_TRAPS, ready="fighter, wizard", gold=9).do("delve 2")
    assert table.legal == {"send fighter L1", "send wizard L1", "send all"}
    table.do("send fighter L1").do("enter", GUARDIANS["ogre"]).roll().roll(0).roll(0).do("retreat")
    assert table.legal == {"delve 1", "delve 3", "delve 4", "rest"}
    assert table.do("delve 1").legal == {"send wizard L1", "send all"}


def test_a_face_down_guardian_is_any_token_that_is_not_face_up():
    dungeons = [["face-down"], ["elder_wyrm", "living_statue"], ["face-down"], ["face-down"]]
    table = camp(stage="reveal", party="fighter", dungeons=dungeons)
    drawn = table.odds(lambda after: after["guards"][0]["kind"])
    assert "elder_wyrm" not in drawn
    assert (drawn["living_statue"], drawn["troll"]) == pytest.approx((6 / 28, 1 / 28))


def test_the_campaign_ends_at_the_target_or_after_the_last_round():
    assert won("fighter", "ogre", rules={"target": 5}, points=4).roll().roll(0).returns == [1]
    table = camp({"rounds": 2, "income": 3}, treasures={"lost_crown": 1}).do("rest")
    assert (table["round"], table["gold"], table["points"]) == (2, 5, 3)
    assert table.do("rest").returns == [-1]


def test_an_empty_deck_gives_nothing():
    deck = {row.name: row.copies for row in TREASURE_ROWS}
    assert won("fighter", "ogre", treasures=deck, points=0).roll().roll()["points"] == 0


def test_wands_wards_and_blades_last():
    treasures = {"ember_wand": 2, "warding_amulet": 1, "quicksilver_blade": 1}
    table = delve("2 fighter", ["troll"], treasures=treasures).roll(1)  # the ward stops the trap
    assert table.roll(2, 1)["guards"] == [{"kind": "troll", "dice": 1}]  # 2d8 and the fighters' d10, in First Strike
    assert table.roll(1)["party"] == "fighter L1"


def test_scouting_turns_every_guardian_face_up():
    table = won("fighter", "ogre").roll().roll(TREASURES["seeing_stone"])
    assert "face-down" not in table.game.to_json(table.game.advance(table.state, 0))


def test_the_decks_are_in_scale_with_the_base_game():
    points = Counter(row.points for row in TREASURE_ROWS for _ in range(row.copies))
    assert (points, sum(row.copies for row in GUARDIAN_ROWS)) == ({1: 17, 2: 12, 3: 1}, 30)
    assert {row.armor for row in GUARDIAN_ROWS} == {6, 7, 8}


def test_the_statistics_count_what_happened():
    rules = {"party": "6 fighter L3, 6 wizard L4", "guardians": "hydra", "traps": False}
    stats = meeplegym.evaluate("NerathDelve", "heuristic", episodes=20, rules=rules, split="validation").stats
    assert [stats[name].mean for name in ("delves", "dungeons_cleared", "bonus_gold", "levels_gained")] == [1, 1, 3, 6]
