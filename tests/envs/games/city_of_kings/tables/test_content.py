"""Content packs: what they add is seen in play, and what cannot be played is refused."""

import json

import pytest

import meeplegym
from meeplegym.envs.render.shapes import Text
from tests.envs.games.city_of_kings.scenes import OPEN, Scene, creature, neoba, rapuil, story
from tests.support import position

ODD = "<b>Ævar's {0} & a name that is too long for a box</b>"
FLARE = {"follows": "deep_learnins", "spaces": "interact", "absorbs": "fire", "effect": "bolt", "amount": 2}
BAR = {"health": 7, "attack": 5}
BOOTS = {"cost": {"fish": 1}, "stat": "move", "steps": 2}


def swapped(name="flare", **cells):
    return {"skills": {"neoba/staff_blow": {"remove": True}, f"neoba/{name}": FLARE | cells}}


def test_a_new_skill_takes_the_number_that_is_free_and_is_played():
    scene = Scene(
        "Neoba", neoba(skill_tokens=2), rules={"content": swapped()}, weak={"fire": ["r1c2"]},
        creatures=[creature("r2c3")],
    )  # fmt: skip
    assert scene.options("learn") == {"absorption", "lava_net", "venom_dart", "icicle", "flare", "cinder_shot"}
    usual = Scene("Neoba", neoba(skill_tokens=1))
    ids = [{action.name: action.id for action in one.game.view(one.state).legal} for one in (scene, usual)]
    assert (ids[0]["learn flare"], ids[0]["learn icicle"]) == (ids[1]["learn staff_blow"], ids[1]["learn icicle"])
    assert scene.do("learn flare", "learn icicle", "use flare", "absorb r1c2", "attack 3")[3].hp == 3 - 2
    assert "flare (Interact + Absorb Fire; connected to deep_learnins): 2 damage" in scene.game.rules_text()


def test_the_heuristic_takes_up_a_strong_new_skill():
    usual, helped = (
        meeplegym.evaluate("Neoba", "heuristic", episodes=200, workers=1, rules={"content": content}).win_rate
        for content in (None, swapped(absorbs=None, amount=20))
    )
    assert helped > usual + 0.1


def test_a_folder_adds_a_story_with_its_own_boss_bar_and_map(tmp_path):
    (tmp_path / "stories").mkdir()
    (tmp_path / "stories/ferry.toml").write_text(
        'name = "The ferry"\n[[chapters]]\ncreatures = [{ bar = 40, distance = 2, boss = "River Troll" }]\n'
    )
    (tmp_path / "bosses.toml").write_text('[river_troll]\nhealth = 4\nabilities = ["Frost Lance"]\n')
    (tmp_path / "bars.csv").write_text("Heroes;Number;Health;Attack\n1;40;7;5\n2;40;9;5\n")
    (tmp_path / "maps.toml").write_text('[quay]\nrows = ["C???.", "????.", ".....", ".....", "....."]\n')
    game = meeplegym.load_game("Rapuil", content=tmp_path, story="Ferry", pits=0)
    views = game.view(game.initial(0, count=100))
    troll = views[0].data.creatures[0]
    assert (troll.boss, troll.bar, troll.max_hp, troll.abilities) == ("river_troll", 40, 7 + 4, ["frost_lance"])
    assert 8 in {len(view.data.tiles) for view in views}
    assert game.from_json(game.to_json(game.initial(0))) == game.initial(0)


def test_there_is_room_for_dozens_of_bars_bosses_and_maps():
    content = {
        "bars": {f"{heroes}/{number}": BAR for heroes in (1, 2) for number in range(13, 61)},
        "bosses": {f"boss_{number}": {"health": number} for number in range(38)},
        "maps": {f"map_{n}": {"rows": ["C????", "?????", f"{n:05b}".translate({48: ".", 49: "?"}), ".....", "....."]}
                 for n in range(32)},
    }  # fmt: skip
    last = story({"creatures": [{"bar": 60, "distance": 1, "boss": "boss_37"}]})
    game = meeplegym.load_game("AncientAllies", content=content, story=last)
    data = game.view(game.initial(0)).data
    assert (data.creatures[0].max_hp, data.pile) == (7 + 37, list(range(1, 60)))


def test_a_found_creature_skips_a_bar_that_was_removed():
    rules = {"content": {"bars": {"1/1": {"remove": True}}}}
    scene = Scene("Neoba", neoba(), rules=rules, map=[*OPEN[:2], "--?--", *OPEN[3:]])
    assert set(scene.odds("explore hero", lambda data: tuple(one.bar for one in data.creatures))) == {(), (2,)}
    with pytest.raises(ValueError, match="no stat bar with that number"):
        Scene("Neoba", neoba(), rules=rules, creatures=[creature("r0c0", bar=1)])


def test_an_item_is_swapped_or_taken_off_sale():
    content = {"items": {"bow": {"remove": True}, "salve": {"remove": True}, "boots": BOOTS}}
    scene = Scene("Rapuil", rapuil("r4c0"), rules={"content": content}, barn={"fish": 1})
    assert scene.options("buy") == {"boots"}
    assert (scene.do("buy boots").hero.stats.move, scene.hero.equipment) == (3, ["boots"])


def test_odd_names_stay_text_and_keep_to_their_boxes():
    content = swapped(ODD) | {"bosses": {ODD: {}}, "items": {"bow": {"remove": True}, ODD: BOOTS}}
    scene = Scene("Neoba", neoba("r2c2", ODD), rules={"content": content}, creatures=[creature("r2c3", boss=ODD)])
    view = scene.game.view(scene.state)
    assert view.text.count(ODD) == 2 and scene.game.rules_text().count(ODD) == 3
    shown = [shape for shape in view.picture.shapes if isinstance(shape, Text) and "<b>" in shape.text.lower()]
    assert len(shown) == 3 and all(text.width <= 225 for text in shown)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"skills": {"neoba/flare": FLARE}}, "14 skills, and the actions have room for 13: give `remove` to 1 of abs"),
        (swapped(follows="icycle"), "column 'follows': unknown skill 'icycle'. Did you mean 'icicle'"),
        (swapped(follows=""), "nothing connects it"),
        (swapped(number=3), "lava_net has that number"),
        (swapped(spaces="atack"), "Did you mean 'attack'"),
        (swapped(spaces=""), "spaces must name one"),
        (swapped(effect="pierce"), "pierce is passive"),
        (swapped(effect="charge_heal"), "only Rapuil"),
        (swapped(absorbs=None, per_token=1), "absorbs must name one"),
        ({"skills": {"rapuil/chelon": {"remove": True}}}, "rapuil needs exactly one root"),
        ({"items": {"boots": BOOTS}}, "the limit is 4: take out 1"),
        ({"bars": {"2/9": {"remove": True}}}, "embers.*no bar 9 with heroes=2. The nearest is 8"),
        ({"bars": {f"1/{number}": {"remove": True} for number in range(1, 8)}}, "has 5 bars, and it needs 6"),
        ({"bosses": {"ember_wyrm": {"remove": True}}}, "unknown boss 'ember_wyrm'"),
        ({"bosses": {"None": {}}}, "no boss"),
        ({"stories": {"beacon": {"remove": True}}}, "changed but not removed"),
        ({"tracks": {"move": {"remove": True}}}, "changed but not removed"),
        ({"tracks": {"health": {"boxes": "4 3"}}}, "less than the one before"),
        ({"tracks": {"range": {"boxes": "1 9"}}}, "from 0 to 8"),
        ({"deck": {"lair": 0}}, "has 19 tiles, and needs 25"),
        ({"maps": {"split": {"rows": ["C????", "?????", ".....", "?????", "?????"]}}}, "one piece"),
        ({"maps": {"twin": {"rows": ["C???C"] + ["?????"] * 4}}}, "one C"),
    ],
)
def test_a_pack_that_could_not_be_played_names_its_fault(content, message):
    with pytest.raises(ValueError, match=message):
        meeplegym.load_game("Neoba", content=content)


def test_a_position_of_revision_1_keeps_the_skills_and_prices_of_its_time():
    state = {"map": OPEN, "heroes": [rapuil("r4c0", "shell_up")], "barn": {"ore": 2}}
    stored = position("Rapuil", state) | {"revision": 1, "rules": {}}
    scene = Scene("Rapuil", rules=meeplegym.load_game("Rapuil").loaded.game.rules_as_of(1, {"story": None}))
    scene.state = scene.game.from_json(json.dumps(stored))
    assert scene.do("use shell_up", "buy sword").data.chelon.charges.shield == 3
