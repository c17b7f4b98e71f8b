"""Objectives, story files and positions."""

import json
import pickle

import pytest

import meeplegym
from tests.envs.games.city_of_kings.scenes import OPEN, Scene, creature, neoba, rapuil, story
from tests.support import position

TOWER = {"story": story({"tower": {"start": 1, "site": 2}})}
WON = "The story is won."
FILE = """\
name = "The café"
hope = 2

[[chapters]]
deliver = { wood = 2 }

[[chapters]]
[[chapters.creatures]]
bar = 3
distance = 2
boss = "ember_wyrm"
abilities = ["eerie_howl"]
"""


def builder(**worker):
    hero = {"worker": {"tile": "r3c0", **worker}}
    return Scene("Rapuil", hero, rules=TOWER, map=[*OPEN[:2], "W----", *OPEN[3:]], tower="r3c0", site="r2c0")


def test_a_worker_picks_the_tower_up_carries_it_and_sets_it_down_with_work_actions():
    scene = builder().do("pick up tower")
    assert (scene.data.tower, scene.hero.worker.has_tower, scene.data.turn.used.work) == (None, True, 1)
    scene.do("worker r2c0").next_turn()
    assert scene.legal & {"gather", "set down tower"} == {"set down tower"}  # no room for wood, and not yet built
    assert scene.do("set down tower").data.turn.used.work == 1
    assert scene.next_turn().data.prompt == WON


def test_a_worker_with_cargo_has_no_room_for_the_tower():
    assert "pick up tower" not in builder(cargo={"ore": 1}).legal


def test_a_tower_set_down_elsewhere_does_nothing():
    scene = builder().do("pick up tower", "worker r3c1").next_turn().do("set down tower").next_turn()
    assert (scene.data.tower, "pick up tower" in scene.legal) == ("r3c1", True)


def test_chelon_has_no_work_action():
    assert "pick up tower" not in Scene("Rapuil", rapuil("r3c0"), rules=TOWER, tower="r3c0", site="r2c0").legal


def test_set_up_puts_the_tower_and_its_site_face_up_at_their_distances():
    scene = Scene("Rapuil", rules=TOWER, map=["?????"] * 4 + ["C????"], stage="chapter")
    assert scene.odds(None, lambda data: data.tower) == pytest.approx({"r3c0": 0.5, "r4c1": 0.5})
    assert set(scene.step(0).odds(None, lambda data: data.site)) == {"r2c0", "r3c1", "r4c2"}
    assert scene.step(0).data.map[2:4] == ["-????", "-????"]


def test_an_npc_pair_ties_each_npc_to_its_own_quest():
    quests = [{"distance": 1, "wants": {"fish": 2}, "experience": 0}, {"distance": 2, "experience": 0}]
    setting = {"rules": {"story": story({"quests": quests})}, "npcs": {"a": "r3c0", "b": "r2c0"}}
    assert Scene("Neoba", neoba("r3c0"), barn={"fish": 1}, **setting).options("meet") == set()
    scene = Scene("Neoba", neoba("r3c0"), barn={"fish": 2}, **setting)
    assert scene.options("meet") == {"A"}
    scene.do("meet A", "move r2c0").next_turn()
    assert (scene.data.barn.fish, scene.data.objectives) == (0, ["meet NPC B on r2c0"])
    assert scene.do("meet B").next_turn().data.prompt == WON


def test_a_chapter_ends_when_all_its_objectives_hold_and_pays_its_rewards():
    first = {"deliver": {"wood": 2}, "slay": 1, "hope": 1, "experience": 1}
    rules = {"story": story(first, {"slay": 1}, hope=2)}
    assert Scene("Neoba", rules=rules, barn={"wood": 3}).next_turn().data.chapter == 1
    assert Scene("Neoba", rules=rules, barn={"wood": 1}, slain=1).next_turn().data.chapter == 1
    data = Scene("Neoba", rules=rules, barn={"wood": 3}, slain=1).next_turn().data
    assert (data.chapter, data.barn.wood, data.hope, data.experience, data.objectives) == (2, 1, 3, 1, ["slay 1 more"])


def test_a_chapters_supplies_are_of_one_random_resource():
    scene = Scene("Rapuil", rules={"story": story({"slay": 1, "supplies": 3})}, stage="chapter", barn={"ore": 29})
    assert scene.odds(None, lambda data: tuple(data.barn.values())) == pytest.approx(
        {(3, 29, 0, 0): 0.25, (0, 30, 0, 0): 0.25, (0, 29, 3, 0): 0.25, (0, 29, 0, 3): 0.25}  # the Old Barn holds 30
    )


def test_a_boss_adds_its_template_to_the_bar_and_must_die():
    rules = {"story": story({"creatures": [{"bar": 1, "distance": 8, "boss": "hollow_king"}]})}
    scene = Scene("Neoba", rules=rules, stage="chapter").step(0).run().next_turn()
    assert (scene[1].tile, scene[1].hp, scene[1].attack) == ("r0c4", 3 + 8, 2 + 1)
    assert (scene[1].abilities, scene.data.objectives) == (["elemental_lance", "eerie_howl"], ["slay creature 1"])


def test_ancient_allies_draws_one_of_three_stories():
    game = meeplegym.load_game("AncientAllies")
    assert {view.data.story for view in game.view(game.initial(0, count=30))} == {
        "Watchtower",
        "Two Crowns",
        "Lost Kin",
    }


@pytest.fixture
def story_file(tmp_path):
    (path := tmp_path / "mine.toml").write_text(FILE, encoding="utf-8")
    return path


def test_results_and_positions_hold_the_story_itself_and_outlive_its_file(story_file, cli, tmp_path):
    game = meeplegym.load_game("AncientAllies", story=story_file)
    (saved := tmp_path / "position.json").write_text(game.to_json(game.initial(0)))
    first = cli(
        "eval", "AncientAllies", "--agent", "heuristic", "--episodes", 20, "--set", f"story={story_file}", "--json"
    )
    story_file.unlink()
    rules = first.json()["rules"]
    assert rules["story"]["chapters"][1]["creatures"][0]["boss"] == "ember_wyrm"
    assert "mine.toml" not in first.out + saved.read_text()
    again = meeplegym.evaluate("AncientAllies", "heuristic", episodes=20, rules=rules)
    assert again.mean_decisions == first.json()["mean_decisions"]
    assert cli("eval", "AncientAllies", "--agent", "random", "--episodes", 2, "--position", saved).status == 0
    assert pickle.loads(pickle.dumps(game)).rules == game.rules


def test_a_position_is_refused_once_its_story_file_has_changed(story_file):
    game = meeplegym.load_game("Neoba", story=story_file)
    saved = game.to_json(game.initial(0))
    story_file.write_text(FILE.replace("wood = 2", "wood = 3"), encoding="utf-8")
    with pytest.raises(ValueError, match="the position is for story="):
        meeplegym.load_game("Neoba", story=story_file).from_json(saved)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_story_saved_on_windows_and_spelled_loosely_reads_the_same(story_file, tmp_path, encoding):
    loose = FILE
    for word in ("chapters", "creatures", "wood", "ember_wyrm", "eerie_howl", "distance"):
        loose = loose.replace(word, word.title().replace("_", " "))
    (other := tmp_path / "other.toml").write_bytes(loose.replace("\n", "\r\n").encode(encoding))
    assert meeplegym.load_game("Neoba", story=other).rules == meeplegym.load_game("Neoba", story=story_file).rules


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("watchtowr", "Did you mean 'watchtower'"),
        ("missing.toml", "cannot read missing.toml"),
        (3, "a built-in story's name"),
        (story(), "chapters"),
        (story({"slay": 1}, {"name": "Idle"}), "chapter 2: it needs an objective"),
        (story({"slai": 1}), "chapter 1: unknown key 'slai'. Did you mean 'slay'"),
        (story({"deliver": {"wod": 1}}), "Did you mean 'wood'"),
        (story({"creatures": [{"bar": 13, "distance": 1}]}), "chapter 1: creature 1: .*no bar 13.* nearest is 12"),
        (story({"creatures": [{"bar": 1, "distance": 1, "boss": "wyrm"}]}), "Did you mean 'ember_wyrm'"),
        (story({"creatures": [{"bar": 1, "distance": 1, "abilities": ["howl"]}]}), "unknown ability 'howl'"),
        (story({"quests": [{"distance": 1}] * 3}), "at most 2"),
        (story({"slay": 1}, version=2), "upgrade"),
    ],
)
def test_a_bad_story_names_its_fault(given, message):
    with pytest.raises(ValueError, match=message) as raised:
        meeplegym.load_game("AncientAllies", story=given)
    assert len(str(raised.value)) < 400


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"map": OPEN[:4]}, "5 rows of 5"),
        ({"map": ["-----"] * 5}, "exactly one City"),
        ({"map": ["-P---", "P----", *OPEN[2:]]}, "one piece"),
        ({"map": ["P----", *OPEN[1:]], "heroes": [{"tile": "r0c0"}]}, "stand on land"),
        ({"heroes": [{}, {}]}, "at most 1"),
        ({"heroes": [{"skills": ["icicle"]}]}, "first Skill token"),
        ({"heroes": [{"skills": ["chelon"]}]}, r"skills\[0\]: 'chelon'"),
        ({"heroes": [{"damage": 4}]}, "less than their Health"),
        ({"heroes": [{"raised": {"attack": 10}}]}, "end of its track"),
        ({"heroes": [{"raised": {"health": 100}, "stat_points": 1}]}, "health must be from 0 to 24"),
        ({"creatures": [creature("r0c0"), creature("r0c1")]}, "same stat bar"),
        ({"creatures": [creature("r4c0")]}, "outside the City"),
        ({"creatures": [{"bar": 1}]}, 'needs a "tile"'),
        ({"creatures": [creature("r0c0", bar=13)]}, "bar must be from 1 to 12"),
        ({"chapter": 4}, "no such chapter"),
        ({"chapter": 7}, "from 1 to 6"),
        ({"barn": {"wood": 31}}, "barn.wood must be from 0 to 30"),
        ({"tower": "r0c0"}, "one tower and one site"),
        ({"turn": {"absorbing": True}}, "only an Absorb skill"),
        (
            {"heroes": [{"skills": ["deep_learnins", "lava_net"]}], "turn": {"absorbing": True, "skill": "lava_net"}},
            "needs a creature in range",
        ),
        ({"weak": {"fire": ["r0c0"]}, "strong": {"fire": ["r0c0"]}}, "one token of each"),
    ],
)
def test_a_bad_position_names_its_fault(state, message):
    with pytest.raises(ValueError, match=message):
        meeplegym.load_game("Neoba").from_json(json.dumps(position("Neoba", {"map": OPEN} | state)))


def test_a_position_cannot_have_spent_more_charges_than_chelon_holds():
    with pytest.raises(ValueError, match="Charge slot free"):
        Scene("Rapuil", rapuil(), chelon={"charges": {"attack": 1}}, turn={"aim": "creature", "boost": 3})
