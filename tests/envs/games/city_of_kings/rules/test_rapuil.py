"""Chelon, his Charge slots, Resource skills and Rapuil's tree."""

import pytest

from meeplegym.envs.games.city_of_kings.tables.content import CONTENT, skill_rows
from meeplegym.envs.games.city_of_kings.tables.terms import Character
from tests.envs.games.city_of_kings.scenes import OPEN, REFLECTING, Scene, creature, neoba, rapuil, story


def charged(*skills, tile="r2c2", hero=None, game="Rapuil", ally=(), **state):
    charges = {kind: state.pop(kind) for kind in ("attack", "heal", "shield") if kind in state}
    return Scene(
        game, rapuil("r2c2", *skills, **(hero or {})), *ally, chelon={"tile": tile, "charges": charges}, **state
    )


def test_her_first_token_puts_chelon_on_her_tile_with_his_actions():
    assert Scene("Rapuil").options("chelon") == set()
    scene = Scene("Rapuil", {"tile": "r0c1", "skill_tokens": 1})
    assert (scene.legal, scene.data.chelon) == ({"learn chelon"}, None)
    assert scene.do("learn chelon").data.chelon.tile == "r0c1"
    assert scene.options("chelon") == {"r0c0", "r0c2", "r1c1"}


def test_chelon_connects_to_all_of_tier_1_and_the_three_columns_of_tier_2_and_there_is_no_reset():
    scene = Scene("Rapuil", rapuil(skill_tokens=1))
    places = sorted(
        row.place
        for row in skill_rows(CONTENT.built_in, Character.RAPUIL).values()
        if row.name in scene.options("learn")
    )
    assert [place[:6] for place in places[:4]] == ["tier 1"] * 4
    assert places[4:] == ["tier 2 left", "tier 2 middle", "tier 2 right"]
    assert "reset" not in scene.legal


def test_if_rapuil_has_4_move_chelon_has_4_move():
    scene = charged(tile="r0c0", hero={"raised": {"move": 4}})
    assert scene.hero.stats.move == 4
    assert scene.do("chelon r0c1", "chelon r0c2", "chelon r0c3").options("chelon")
    assert (scene.do("chelon r0c4").options("chelon"), scene.data.turn.tokens) == (set(), 3)


def test_chelon_moves_like_a_hero_and_a_worker_does_not():
    scene = charged(tile="r0c0", hero={"worker": {"tile": "r0c0"}}, map=["SP--S", *OPEN[1:]])
    assert (scene.options("chelon"), scene.options("worker")) == ({"r1c0", "r0c4"}, {"r1c0"})


def test_the_reinforce_example():
    scene = charged("reinforce", barn={"wood": 3}).do("use reinforce")
    assert (scene.data.barn.wood, scene.data.turn.used.special, scene.data.turn.tokens) == (2, 1, 3)
    assert scene.data.chelon.charges.shield == 3
    room_left = charged("reinforce", barn={"wood": 2}, turn={"used": {"special": 1}})
    assert "use reinforce" not in room_left.legal  # more wood buys no second use


def test_a_resource_skill_needs_its_resource_in_the_old_barn():
    scene = charged("reinforce", barn={"ore": 2}, hero={"worker": {"tile": "r2c2", "cargo": {"wood": 2}}})
    assert "use reinforce" not in scene.legal


def test_load_fills_the_free_slots_of_three():
    scene = charged("spear_rack", "shell_up", heal=1).do("use spear_rack")
    assert (scene.data.chelon.charges, scene.data.turn.used.load) == ({"attack": 2, "heal": 1, "shield": 0}, 1)
    assert scene.next_turn().options("use") == set()


@pytest.mark.parametrize("spent", [0, 1, 2, 3])
def test_each_attack_token_adds_1(spent):
    scene = charged(attack=3, creatures=[creature("r2c3", bar=3)]).do(*["spend attack"] * spent, "attack 3")
    assert (scene[3].hp, scene.data.chelon.charges.attack) == (6 - 1 - spent, 3 - spent)
    assert scene.data.turn.tokens == 3


def test_attack_tokens_improve_a_skills_attack_action_too():
    scene = charged("heavy_swing", attack=1, creatures=[creature("r2c3", bar=3)])
    assert scene.do("use heavy_swing", "spend attack", "attack 3")[3].hp == 6 - (1 + 2 + 1)


def test_each_heal_token_adds_1_for_her_or_for_an_ally():
    assert charged(heal=2, hero={"damage": 3}).do("spend heal", "heal self").hero.hp == 1 + 2
    scene = charged(heal=2, game="AncientAllies", ally=[neoba("r2c3", damage=3)])
    assert scene.do("spend heal", "spend heal", "heal ally").data.ally.hp == 1 + 3


def test_tokens_are_spent_only_on_chelons_tile():
    scene = charged(tile="r2c1", attack=1, heal=1, shield=1, hero={"damage": 1}, creatures=[creature("r2c3")])
    assert scene.options("spend") == set()
    assert (scene.next_turn().hero.hp, scene.data.decision) == (1, "act")


def test_neoba_cannot_spend_them_or_move_chelon():
    scene = charged(
        attack=1, shield=1, game="AncientAllies", ally=[neoba()], turn={"seat": 1}, weak={"fire": ["r2c2"]},
        stage="impairments", creatures=[creature("r2c3")],
    ).run()  # fmt: skip
    assert (scene.data.ally.hp, scene.options("spend"), scene.options("chelon")) == (3, set(), set())


@pytest.mark.parametrize(
    ("state", "actions"),
    [
        ({"stage": "creatures", "creatures": [creature("r2c3")]}, []),
        ({"stage": "creatures", "creatures": [creature("r2c0", "fire_lance")]}, []),
        ({"stage": "impairments", "hero": {"poison": "strong"}}, []),
        ({"creatures": [creature("r2c3", bar=REFLECTING)]}, ["attack 3"]),
        ({"tile": "r2c3", "strong": {"fire": ["r2c3"]}}, ["move r2c3"]),
    ],
    ids=["attack", "lance", "poison", "reflect", "fire"],
)
def test_each_shield_token_stops_1_of_2_damage_from_any_source(state, actions):
    for choices, health in ((["take damage"], 2), (["spend shield", "take damage"], 3), (["spend shield"] * 2, 4)):
        scene = charged(shield=3, **state).do(*actions).run()
        assert scene.legal == {"spend shield", "take damage"}
        assert scene.do(*choices).hero.hp == health
        assert scene.data.chelon.charges.shield == 3 - choices.count("spend shield")
        assert scene.data.decision != "shield"


def test_chelon_is_never_targeted_hurt_or_trapped():
    scene = charged(
        tile="r0c0", shield=1, stage="creatures", creatures=[creature("r0c0")], weak={"fire": "r0c1", "poison": "r0c1"}
    ).run()
    scene.do("chelon r0c1")
    assert (scene.hero.hp, scene.data.chelon.charges.shield, scene.tokens("poison")) == (4, 1, {"r0c1": "weak"})


def test_chelon_counts_as_a_worker_and_rapuil_does_not():
    lookout = {"rules": {"story": story({"lookout": 4})}, "lookout": "r2c2"}
    assert charged(**lookout).next_turn().data.prompt == "The story is won."
    assert charged(tile="r0c0", **lookout).next_turn().data.decision == "act"
