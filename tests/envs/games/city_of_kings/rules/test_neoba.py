"""Deep Learnin's, Absorb skills, Neoba's tree and his reset."""

import pytest

from meeplegym.envs.games.city_of_kings.tables.content import CONTENT, skill_rows
from meeplegym.envs.games.city_of_kings.tables.terms import Character
from tests.envs.games.city_of_kings.scenes import OPEN, SHIELDED, Scene, creature, neoba

RANGE_1 = {"r2c2", "r1c2", "r3c2", "r2c1", "r2c3"}
BESIDE_THE_ROOT = {"absorption", "lava_net", "venom_dart", "icicle", "staff_blow"}


def test_the_first_skill_token_goes_on_deep_learnins():
    scene = Scene("Neoba", {"skill_tokens": 1})
    assert scene.legal == {"learn deep_learnins"}
    assert "use deep_learnins" in scene.do("learn deep_learnins").legal
    assert "use deep_learnins" not in Scene("Neoba").legal


@pytest.mark.parametrize(
    ("time", "element"),
    [
        ("midnight", "poison"),
        ("early_morning", "frost"),
        ("late_morning", "fire"),
        ("midday", "poison"),
        ("afternoon", "frost"),
        ("evening", "fire"),
    ],
)
def test_the_time_of_day_gives_the_type(time, element):
    scene = Scene("Neoba", neoba(), time=time).do("use deep_learnins", "place r1c2", "stop placing")
    assert [tile.tokens for tile in scene.data.tiles if tile.tokens] == [{element: "weak"}]
    assert (scene.data.turn.tokens, scene.data.turn.used.special) == (3, 1)
    assert "use deep_learnins" not in scene.legal


def test_tokens_go_on_different_tiles_in_range_his_own_included():
    scene = Scene("Neoba", neoba(), time="midday", creatures=[creature("r2c3")]).do("use deep_learnins")
    assert scene.options("place") == RANGE_1
    assert scene.do("place r2c3").options("place") == RANGE_1 - {"r2c3"}  # although that token has left the map


def test_five_tokens_are_the_most():
    scene = Scene("Neoba", neoba(raised={"range": 2})).do("use deep_learnins")
    assert len(scene.options("place")) == 13
    scene.do(*(f"place r2c{column}" for column in range(5)))
    assert (len(scene.tokens("frost")), scene.data.decision) == (5, "act")


def test_he_places_on_pits_and_unexplored_tiles_but_not_on_gaps_or_the_same_element():
    scene = Scene("Neoba", neoba(), map=["-----", "--P--", "-.-?-", *OPEN[3:]], strong={"frost": ["r3c2"]})
    assert scene.do("use deep_learnins").options("place") == {"r1c2", "r2c2", "r2c3"}


def test_his_fire_burns_creatures_through_their_shields_and_himself_and_stays():
    scene = Scene("Neoba", neoba(), time="evening", creatures=[creature("r2c3", bar=SHIELDED)])
    scene.do("use deep_learnins", "place r2c3", "place r2c2")
    assert (scene[3].hp, scene.hero.hp, set(scene.tokens("fire"))) == (7, 3, {"r2c2", "r2c3"})


def test_his_poison_leaves_the_map_with_everyone_on_the_tile():
    scene = Scene("Neoba", neoba(), time="midday", creatures=[creature("r2c2")]).do("use deep_learnins", "place r2c2")
    assert (scene[3].poison, scene.hero.poison, scene.tokens("poison")) == ("weak", "weak", {})


def test_absorb_example_1():
    scene = Scene("Neoba", neoba("r2c2", "absorption", damage=3, poison="weak"), weak={"poison": ["r2c3"]})
    assert scene.hero.stats.range == 1
    scene.do("use absorption", "absorb r2c3", "heal self")
    assert (scene.data.turn.used.heal, scene.data.turn.tokens, scene.tokens("poison")) == (1, 3, {})
    assert (scene.hero.hp, scene.hero.poison) == (4, "none")


@pytest.mark.parametrize(("removed", "left"), [("r0c1", {"r2c4": "strong"}), ("r2c4", {"r0c1": "weak"})])
def test_absorb_example_2(removed, left):
    scene = Scene(
        "Neoba",
        neoba("r2c2", "lava_net", raised={"range": 4}),
        weak={"fire": ["r0c1"]},
        strong={"fire": ["r2c4"]},
        creatures=[creature("r2c3", bar=SHIELDED)],
    )
    assert scene.hero.stats.range == 3
    assert scene.do("use lava_net").legal == {"absorb r0c1", "absorb r2c4"}
    scene.do(f"absorb {removed}", "attack 3")
    assert (scene.data.turn.used.attack, scene.data.turn.tokens, scene.tokens("fire")) == (1, 3, left)
    assert scene[3].hp == 8 - (1 + 1 + 1 - 1)  # the token that is left adds 1, and the shield takes 1
    assert scene.next_turn().hero.hp == 4  # the net holds it for one activation
    assert scene.next_turn().hero.hp == 2


@pytest.mark.parametrize("tokens", [{}, {"poison": ["r2c4"]}, {"fire": ["r2c3"], "frost": ["r2c3"]}])
def test_an_absorb_skill_needs_its_own_type_in_range(tokens):
    assert "use absorption" not in Scene("Neoba", neoba("r2c2", "absorption", damage=1), weak=tokens).legal


def test_there_are_absorb_skills_for_all_three_elements():
    assert {row.absorbs for row in skill_rows(CONTENT.built_in, Character.NEOBA).values()} == {
        "fire",
        "frost",
        "poison",
        None,
    }


def armed(*skills, element, creatures, **hero):
    return Scene("Neoba", neoba("r2c2", *skills, **hero), weak={element: ["r1c2"]}, creatures=creatures)


@pytest.mark.parametrize(
    ("skill", "element", "others", "damage"),
    [
        ("venom_dart", "poison", [], 1 + 0 - 1),
        ("icicle", "frost", ["keen_eye"], 1 + 0),
        ("cinder_shot", "fire", [], 1),
        ("glacier", "frost", [], 1 + 2 - 1),
    ],
)
def test_skills_against_a_shield_of_1(skill, element, others, damage):
    scene = armed(skill, *others, element=element, creatures=[creature("r2c3", bar=SHIELDED)])
    assert scene.do(f"use {skill}", "absorb r1c2", "attack 3")[3].hp == 8 - damage


@pytest.mark.parametrize(("laid", "added"), [(1, 0), (2, 1), (5, 4), (7, 4)])
def test_each_other_token_in_range_adds_1_up_to_four(laid, added):
    frost = ["r0c2", "r1c1", "r1c2", "r1c3", "r2c0", "r2c1", "r3c2"][:laid]
    tokens = {"frost": [*frost, "r0c0"], "fire": ["r3c1"]}  # one is out of range, and one of another element
    scene = Scene(
        "Neoba", neoba("r2c2", "icicle", raised={"range": 2}), weak=tokens, creatures=[creature("r2c3", bar=3)]
    )
    scene.do("use icicle", "absorb r0c2")
    assert [action.damage for action in scene.game.view(scene.state).legal] == [1 + added]
    assert scene.do("attack 3")[3].hp == 6 - (1 + added)


def test_absorption_draws_on_poison_that_was_placed_at_another_time_of_day():
    scene = Scene("Neoba", neoba("r2c2", "absorption", raised={"health": 6}, damage=9), time="midday")
    scene.do("use deep_learnins", "place r1c2", "place r3c2", "place r2c1", "stop placing").next_turn()
    assert scene.do("use absorption", "absorb r1c2", "heal self").hero.hp == 1 + (1 + 2 + 2)


def test_a_boss_is_too_big_for_the_net():
    scene = armed("lava_net", element="fire", creatures=[creature("r2c3", boss="ember_wyrm")])
    assert not scene.do("use lava_net", "absorb r1c2", "attack 3")[3].idle


def test_miasma_hits_every_creature_in_range():
    creatures = [creature("r2c3", bar=3), creature("r2c1", bar=5), creature("r0c0")]
    scene = armed("miasma", element="poison", creatures=creatures).do("use miasma", "absorb r1c2")
    assert [one.hp for one in scene.data.creatures] == [6 - 3, 12 - 3, 3]


def test_ice_glide_is_a_longer_move():
    scene = armed("ice_glide", element="frost", creatures=[]).do("use ice_glide", "absorb r1c2")
    scene.do("move r1c2", "move r0c2", "move r0c3", "move r0c4")
    assert (scene.data.turn.tokens, scene.data.turn.steps) == (3, 0)


def test_rime_coat_lasts_until_his_next_actions():
    scene = armed("rime_coat", element="frost", creatures=[creature("r2c3")]).do("use rime_coat", "absorb r1c2")
    assert (scene.next_turn().hero.hp, scene.hero.ward) == (3, 0)


def test_rime_coat_meets_poison_and_fire_apart():
    tokens = {"frost": ["r1c2"], "fire": ["r2c2"]}
    scene = Scene("Neoba", neoba("r2c2", "rime_coat", poison="weak"), weak=tokens).do("use rime_coat", "absorb r1c2")
    before = scene.hero.hp
    assert scene.next_turn().hero.hp == before


def test_a_skill_with_two_actions_takes_a_token_on_each():
    scene = Scene("Neoba", neoba("r2c2", "staff_blow"), creatures=[creature("r2c3")]).do("use staff_blow", "attack 3")
    assert (scene.data.turn.tokens, scene.data.turn.used.attack, scene.data.turn.used.special) == (2, 1, 1)
    one_left = Scene("Neoba", neoba("r2c2", "staff_blow"), creatures=[creature("r2c3")], turn={"tokens": 1})
    assert "use staff_blow" not in one_left.legal


def test_deep_learnins_connects_to_each_sides_first_skill_and_the_second_row():
    places = {row.name: row.place for row in skill_rows(CONTENT.built_in, Character.NEOBA).values()}
    assert {places[name] for name in Scene("Neoba", neoba(skill_tokens=1)).options("learn")} == {
        "tier 1 left first",
        "tier 1 right first",
        "tier 1 row 2 left",
        "tier 1 row 2 middle",
        "tier 1 row 2 right",
    }


def test_a_token_goes_beside_a_skill_held():
    scene = Scene("Neoba", neoba(skill_tokens=2)).do("learn absorption")
    assert scene.options("learn") == BESIDE_THE_ROOT - {"absorption"} | {"rime_coat"}


def test_a_reset_returns_the_other_tokens_and_loses_deep_learnins_for_good():
    scene = Scene("Neoba", neoba("r2c2", "icicle", skill_tokens=1)).do("reset")
    assert (scene.hero.skills, scene.hero.skill_tokens) == ([], 2)
    assert scene.legal == {f"learn {name}" for name in BESIDE_THE_ROOT}
    assert scene.do("learn staff_blow").legal.isdisjoint({"reset", "learn deep_learnins"})
    assert "use deep_learnins" not in scene.do("learn cinder_shot").legal
