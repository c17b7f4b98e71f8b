"""Stat bars, activation and the seven abilities."""

import pytest

from meeplegym.envs.games.city_of_kings.tables.content import BAGS, CONTENT, FIGURES
from meeplegym.envs.games.city_of_kings.tables.terms import Ability, Terrain
from tests.envs.games.city_of_kings.scenes import (
    CHASING,
    OPEN,
    RANGED,
    REFLECTING,
    SHIELDED,
    Scene,
    activation,
    creature,
    neoba,
    rapuil,
    story,
)

NORTH, EAST, SOUTH, WEST = ["r0c2", "r1c2"], ["r2c3", "r2c4"], ["r3c2", "r4c2"], ["r2c0", "r2c1"]
ELEMENTS = ("fire", "frost", "poison")


def strong(tiles):
    return dict.fromkeys(tiles, "strong")


def card(south, east):
    return CONTENT.built_in[FIGURES].position_cards.index((south, east))


@pytest.mark.parametrize(
    ("lance", "time", "tiles", "elements"),
    [
        ("elemental_lance", "afternoon", WEST, ELEMENTS),
        ("fire_lance", "late_morning", EAST, ["fire"]),
        ("frost_lance", "midnight", NORTH, ["frost"]),
        ("poison_lance", "midday", SOUTH, ["poison"]),
    ],
)
def test_the_printed_lance_examples(lance, time, tiles, elements):
    scene = activation(creature("r2c2", lance), time=time).run()
    for element in ELEMENTS:
        assert scene.tokens(element) == (strong(tiles) if element in elements else {})


@pytest.mark.parametrize(
    ("time", "tile"),
    [
        ("midnight", "r1c2"),
        ("early_morning", "r2c3"),
        ("late_morning", "r2c3"),
        ("midday", "r3c2"),
        ("afternoon", "r2c1"),
        ("evening", "r2c1"),
    ],
)
def test_patrol_follows_the_time_tracker(time, tile):
    assert activation(creature("r2c2", "patrol"), time=time).run()[3].tile == tile


@pytest.mark.parametrize("row", ["----L", "--LP-", "--L.-"])
def test_patrol_stays_put_at_an_edge_a_pit_or_a_gap(row):
    tile = f"r0c{row.index('L')}"
    assert activation(creature(tile, "patrol"), map=[row, *OPEN[1:]], time="early_morning").run()[3].tile == tile


def test_patrol_keeps_out_of_the_city():
    assert activation(creature("r4c1", "patrol"), hero={"tile": "r0c4"}, time="evening").run()[3].tile == "r4c1"


def test_a_lance_runs_over_pits_and_across_gaps_and_replaces_weak_tokens():
    scene = activation(creature("r0c0", "fire_lance"), map=["-P.?-", *OPEN[1:]], weak={"fire": ["r0c4"]}).run()
    assert scene.tokens("fire") == strong(["r0c1", "r0c3", "r0c4"])


def test_a_lance_burns_and_poisons_heroes_and_creatures_as_it_lands():
    lancer, other = creature("r2c0", "elemental_lance"), creature("r2c2", bar=SHIELDED)
    scene = activation(lancer, other, hero={"tile": "r2c4"}).step()
    assert (scene.hero.hp, scene.hero.poison) == (2, "strong")
    assert (scene[4].hp, scene[4].poison) == (6, "strong")
    assert scene.tokens("poison") == strong(["r2c1", "r2c3"])
    assert scene.tokens("fire") == strong(["r2c1", "r2c2", "r2c3", "r2c4"])


def test_poison_trail_covers_the_start_the_way_and_the_end():
    scene = activation(creature("r2c2", "poison_trail")).step(card(-1, 1))
    assert (scene[3].tile, scene[3].poison) == ("r1c3", "none")
    assert scene.tokens("poison") == strong(["r2c2", "r1c2", "r1c3"])


def test_poison_trail_stops_short_of_a_pit_and_poisons_a_hero_on_the_way():
    scene = activation(
        creature("r0c0", "poison_trail"), map=["--P--", *OPEN[1:]], hero={"tile": "r0c1", "raised": {"health": 4}}
    ).step(card(0, 2))
    assert (scene[3].tile, scene.hero.poison) == ("r0c1", "strong")
    assert scene.tokens("poison") == strong(["r0c0"])


def test_each_position_card_is_as_likely():
    odds = activation(creature("r2c2", "poison_trail")).odds(None, lambda data: data.creatures[0].tile)
    assert list(odds.values()) == pytest.approx([1 / 12] * 12)


def howl(tile, rows=OPEN, **state):
    """The first bar has range 1, and attacks for 2 before it howls."""
    hero = {"tile": tile, "raised": {"health": 6}}
    return activation(creature("r2c2", "eerie_howl"), hero=hero, map=rows, **state).run()


def test_the_player_chooses_among_the_closest_tiles_out_of_a_howls_range():
    scene = howl("r2c3")
    assert (scene.data.decision, scene.legal) == ("flee", {"move r1c3", "move r3c3", "move r2c4"})
    scene.do("move r2c4").run()
    assert (scene.hero.tile, scene.data.decision, scene.data.turn.tokens) == ("r2c4", "act", 4)


def test_a_howl_leaves_a_hero_out_of_range_alone():
    assert howl("r2c4").data.decision == "act"


def test_a_fleeing_hero_takes_the_fire_and_the_poison_on_the_way():
    scene = howl("r2c2", weak={"fire": ["r2c3"], "poison": ["r2c3"]}, strong={"fire": ["r2c4"]})
    scene.do("move r2c3", "move r2c4")
    assert (scene.hero.hp, scene.hero.poison) == (10 - 2 - 1 - 2, "weak")
    assert (scene.tokens("poison"), len(scene.tokens("fire"))) == ({}, 2)


def test_nobody_flees_into_a_pit_or_between_unexplored_tiles():
    assert howl("r2c3", ["-----", "---P-", "---??", "-----", "C----"]).legal == {"move r3c3"}


def test_a_hero_takes_the_long_way_when_the_short_ones_are_barred():
    scene = howl("r2c3", ["-----", "---P-", "---??", "---?-", "C----"])
    assert scene.legal == {"move r2c2"}
    assert scene.do("move r2c2").options("move") == {"r1c2", "r2c1", "r3c2"}


def test_a_hero_with_no_way_out_stays():
    scene = howl("r2c2", ["-----", "--?--", "-???-", "--?--", "C----"])
    assert (scene.hero.tile, scene.data.decision) == ("r2c2", "act")


def test_a_howl_drives_both_heroes_but_no_worker_and_not_chelon():
    first = rapuil("r2c3", worker={"tile": "r2c1"})
    scene = Scene("AncientAllies", first, neoba("r1c2"), stage="creatures", creatures=[creature("r2c2", "eerie_howl")])
    assert scene.run().player == 0
    assert scene.do("move r2c4").player == 1
    data = scene.do("move r0c2").run().data
    assert (data.decision, data.chelon.tile, data.hero.worker.tile) == ("act", "r2c3", "r2c1")


def test_the_first_bar_has_3_health_and_2_attack_and_the_second_reflects_2():
    scene = activation(creature("r2c3"), hero={"tile": "r2c2"}).run()
    assert (scene[3].hp, scene.hero.hp) == (3, 2)
    assert Scene("Neoba", neoba(), creatures=[creature("r2c3", bar=REFLECTING)]).do("attack 3").hero.hp == 2


def test_a_shield_takes_from_an_attack():
    scene = Scene("Neoba", neoba(raised={"attack": 2}), creatures=[creature("r2c3", bar=SHIELDED)])
    assert scene.do("attack 3")[3].hp == 8 - (3 - 1)


def test_a_creature_chases_through_tokens_and_then_attacks():
    scene = activation(creature("r2c4", bar=CHASING), hero={"tile": "r2c2"}, weak=dict.fromkeys(ELEMENTS, "r2c3"))
    scene.run()
    assert (scene[3].tile, scene[3].hp, scene[3].poison) == ("r2c3", 5, "weak")
    assert scene.hero.hp == 4 - (2 - 1)


def test_a_creature_suffers_poison_and_fire_before_it_heals():
    scene = activation(creature("r0c4", bar=RANGED, poison="strong"), weak={"fire": ["r0c4"]}).run()
    assert scene[3].hp == 12 - 2 - 1 + 1


@pytest.mark.parametrize(
    ("first", "second", "healths"),
    [
        ({"tile": "r2c3"}, {"tile": "r2c2"}, (4, 2)),
        ({"tile": "r2c3"}, {"tile": "r2c1", "damage": 1}, (4, 1)),
        ({"tile": "r2c3"}, {"tile": "r2c1"}, (2, 4)),
    ],
)
def test_the_priority_target_is_the_nearest_then_the_weakest_then_the_owner(first, second, healths):
    data = Scene("AncientAllies", first, second, stage="creatures", creatures=[creature("r2c2")]).run().data
    assert (data.hero.hp, data.ally.hp) == healths


def test_attack_all_hits_every_hero_in_range():
    scene = Scene(
        "AncientAllies", {"tile": "r2c2"}, {"tile": "r2c3"}, stage="creatures", creatures=[creature("r2c2", bar=4)]
    ).run()
    assert (scene.hero.hp, scene.data.ally.hp) == (4 - 2 - 1, 4 - 1)


def test_a_creature_acts_only_in_its_owners_turn():
    scene = Scene("AncientAllies", {"tile": "r2c2"}, stage="creatures", creatures=[creature("r2c2", owner=1)])
    assert scene.run().hero.hp == 4
    assert (scene.next_turn().hero.hp, scene.player) == (2, 1)


def summoned(bar, **state):
    rules = {"story": story({"creatures": [{"bar": bar, "distance": 1}]})}
    return Scene("Neoba", rules=rules, stage="chapter", **state).step(0)


def test_a_story_takes_a_used_bar_from_the_discards():
    scene = summoned(2, bars_taken=[1, 2, 3])
    assert (scene[1].bar, scene.data.pile[0]) == (2, 4)


def test_a_story_takes_a_bar_from_further_down_and_discards_none():
    scene = summoned(4, bars_taken=[1])
    assert (scene[1].bar, scene.data.pile[:4]) == (4, [2, 3, 5, 6])


def test_a_story_replaces_a_bar_in_play_with_the_closest_higher_in_the_pile():
    scene = summoned(3, bars_taken=[4], creatures=[creature("r0c4", bar=3)])
    assert (scene[1].bar, scene.data.pile[:3]) == (5, [1, 2, 6])


def test_with_no_higher_bar_in_the_pile_the_highest_free_one_serves():
    assert summoned(12, creatures=[creature("r0c4", bar=12)])[1].bar == 11


def test_a_storys_creature_first_acts_in_the_next_round():
    scene = summoned(1).step(Ability.FROST_LANCE).run()
    assert scene.hero.hp == 4
    assert scene.next_turn().hero.hp == 2


def test_the_bags_hold_the_packs_7_8_and_9_tokens_and_every_ability():
    bags = {row.bag: row.tokens for row in CONTENT.built_in[BAGS].values()}
    assert [sum(bags[bag].values()) for bag in ("easy", "medium", "hard")] == [7, 8, 9]
    assert {word for tokens in bags.values() for word in tokens} == {ability.name.lower() for ability in Ability}


def unexplored(**state):
    return Scene("Neoba", neoba("r0c0"), map=["?----", *OPEN[1:]], **state)


def test_a_lair_brings_the_next_bar_with_a_token_from_what_is_left_in_the_bag():
    holder = creature("r4c4") | {"abilities": {"patrol": "easy"}}
    scene = unexplored(creatures=[holder], bars_taken=[2]).do("explore hero", script=[Terrain.LAIR])
    assert (scene[4].bar, scene[4].tile) == (3, "r0c0")
    odds = scene.odds(None, lambda data: data.creatures[1].abilities[0])
    assert odds == pytest.approx({"patrol": 2 / 6, "frost_lance": 2 / 6, "poison_lance": 1 / 6, "poison_trail": 1 / 6})


def test_a_den_adds_a_different_ability():
    scene = unexplored().do("explore hero", script=[Terrain.DEN]).step(Ability.PATROL)
    odds = scene.odds(None, lambda data: data.creatures[0].abilities[0])
    assert odds == pytest.approx({"frost_lance": 2 / 4, "poison_lance": 1 / 4, "patrol": 1 / 4})
