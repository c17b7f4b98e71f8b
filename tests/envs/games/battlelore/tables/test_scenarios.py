"""Scenario files and councils."""

import json
import pickle

import pytest

import meeplegym
from meeplegym.envs.games.battlelore.tables.board import hex_named, turned
from meeplegym.envs.games.battlelore.tables.content import CONTENT, SCENARIOS

BUILT_IN = CONTENT.built_in[SCENARIOS]
AMBUSH = """\
name = "Ambush"
banners = 1
first = "north"

[terrain]
woods = ["f5", "h5"]

[south]
council = "commander:1, cavalry:2"
units = { light_cavalry = ["g3"], heavy_infantry = ["g2"] }

[north.units]
light_infantry = ["f5"]
"""


def load(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "ambush.toml"
    path.write_bytes(text.encode(encoding))
    return meeplegym.load_game("LoreBattle", scenario=path)


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_scenario_is_fought_to_its_end(name):
    result = meeplegym.evaluate("LoreBattle", "heuristic", "random", 10, rules={"scenario": name}, split="validation")
    assert result.win_rate == 1


@pytest.mark.parametrize("name", ["three_fronts", "skirmish", "river_crossing", "grand_battle"])
def test_the_even_scenarios_look_the_same_from_both_sides(name):
    scenario = BUILT_IN[name]
    pairs = [(spots, scenario.north.units[kind]) for kind, spots in scenario.south.units.items()]
    for ours, theirs in (*pairs, *((spots, spots) for spots in scenario.terrain.values())):
        assert {turned(hex_named(spot)) for spot in ours} == set(map(hex_named, theirs))


def test_a_users_scenario_is_played_as_written(tmp_path):
    game = load(tmp_path, AMBUSH)
    data = game.view(game.initial(0), 0).data
    assert (data.active, data.banners_to_win, data.terrain) == ("north", 1, {"f5": "woods", "h5": "woods"})
    assert [(unit.kind, unit.hex) for unit in data.own.units] == [("heavy_infantry", "g2"), ("light_cavalry", "g3")]
    assert data.own.council == {"commander": 1, "infantry": 0, "cavalry": 2, "artillery": 0}


def test_rules_keep_a_scenarios_contents_so_they_outlive_its_file(tmp_path):
    game = load(tmp_path, AMBUSH)
    state = game.initial(0)
    saved = json.dumps(json.loads(game.to_json(state)), sort_keys=True)
    assert "ambush.toml" not in saved
    edited = load(tmp_path, AMBUSH.replace("banners = 1", "banners = 2"))
    with pytest.raises(ValueError, match="the position is for scenario"):
        edited.from_json(saved)
    (tmp_path / "ambush.toml").unlink()
    for again in (meeplegym.load_game("LoreBattle", **json.loads(saved)["rules"]), pickle.loads(pickle.dumps(game))):
        assert (again.rules, hash(again.rules)) == (game.rules, hash(game.rules))
        assert again.from_json(saved) == state


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_in_any_letter_case_reads_alike(tmp_path, encoding):
    loose = (
        AMBUSH.replace("light_cavalry", "Light-Cavalry").replace('["f5", "h5"]', '"F5, H5"').replace("north", "North")
    )
    assert load(tmp_path, loose.replace("\n", "\r\n"), encoding).rules == load(tmp_path, AMBUSH).rules


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("woods", "wood", "Did you mean 'woods'"),
        ("light_cavalry", "light_cavalery", "Did you mean 'light_cavalry'"),
        ('"g2"', '"m2"', "there is no hex 'm2'"),
        ('"g2"', '"g3"', "g3 has more than one unit"),
        ("woods", "river", "f5 is a river"),
        ("banners = 1", "", "'banners' is missing"),
        ("banners = 1", "banners = 1\nversion = 2", "upgrade"),
        ("banners = 1", 'banners = 1\nobjectives = ["g2"]', "won already"),
        ("cavalry:2", "cavalry:4", "cavalry level must be from 0 to 3"),
        ("commander:1, ", "", "needs a commander"),
        ('["f5"]', "[]", "an army has 1 to 16 units"),
        ("[terrain]", "[terrain", "not valid TOML"),
    ],
)
def test_a_faulty_scenario_is_refused_with_the_cause(tmp_path, old, new, message):
    with pytest.raises(ValueError, match=message):
        load(tmp_path, AMBUSH.replace(old, new))


def test_an_unknown_scenario_or_a_missing_file_is_named(cli):
    assert "Did you mean 'skirmish'" in cli("describe", "LoreBattle", "--set", "scenario=skirmis").err
    assert "cannot read nowhere.toml" in cli("describe", "LoreBattle", "--set", "scenario=nowhere.toml").err
