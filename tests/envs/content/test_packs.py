import json
import pickle
import shutil

import pytest

import meeplegym
from meeplegym.envs.content.export import write_pack
from meeplegym.envs.kit import BadInput, pack_of
from meeplegym.envs.runtime.variants import with_rules
from meeplegym.evaluation.matches.games import load_with_position
from tests.envs.content.fair import CONTENT, DICE, FAIRS, FIGURES, PRIZES, Fair


def folder_of(tmp_path, **files):
    for name, text in files.items():
        path = tmp_path / "pack" / name.replace("__", "/").replace("_", ".")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return tmp_path / "pack"


def pack_from(content, **rules):
    return meeplegym.load_game(Fair, content=content, **rules).rules.content


def refusal(content):
    with pytest.raises(BadInput) as caught:
        pack_from(content)
    return str(caught.value)


def test_an_unedited_pack_is_the_built_in_one(tmp_path):
    folder = meeplegym.write_content(Fair, tmp_path / "pack")
    assert pack_from(folder) is CONTENT.built_in
    assert "# What a win pays." in (folder / "prizes.toml").read_text()
    guide = (folder / "GUIDE.md").read_text()
    assert "| `sides` | 2 to 20 | needed | How many faces it has. |" in guide
    assert "room for 5" in guide
    assert "Rolled last." in guide


def test_a_pack_holds_only_what_it_changes_adds_or_removes(tmp_path):
    pack = pack_from(folder_of(tmp_path, dice_csv="name,sides,remove\nd10,10,\nPLAIN,7,\nd4,4,\nbig,,yes\n"))
    assert [(die.name, die.sides) for die in pack[DICE].values()] == [("plain", 7), ("d4", 4), ("d10", 10)]
    assert pack.changes == {
        "dice": {"plain": {"sides": 7}, "d4": {"sides": 4}, "d10": {"sides": 10}, "big": {"remove": True}}
    }
    assert pack[PRIZES] == CONTENT.built_in[PRIZES]


def test_an_empty_cell_has_the_default_and_a_missing_column_stays(tmp_path):
    big = pack_from(folder_of(tmp_path, dice_csv="name,note\nbig,\n"))[DICE]["big"]
    assert (big.note, big.colour) == ("", "red")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffName;SIDES;Colour\r\n\r\n;;\r\nBig;9;RED\r\n",
        "My dice,,\nname,sides,,\n big , 9.0 ,,\n",
        "name,Remarks,sides,_todo\nbig,too weak,9,ask",
        'sep=;\n"sides";"name"\n"9";"big"',
    ],
)
def test_a_sheet_as_a_spreadsheet_saves_it_reads_like_a_clean_one(tmp_path, text):
    folder = folder_of(tmp_path, Dice_CSV=text, dice_xlsx="", notes_txt="", **{"~$dice_csv": "", "_DS_Store": ""})
    assert pack_from(folder).changes == {"dice": {"big": {"sides": 9}}}


def test_all_mistakes_come_at_once_with_their_places_and_the_nearest_values(tmp_path):
    folder = folder_of(
        tmp_path,
        dice_csv="name,sides,colour,nose\nbig,99,rde,\n\nplain,six,,\nbig,3,,\n",
        prizes_toml='[mug]\ndie = "plian"\n[cap]\npays = {}\n',
        figure_toml="",
        fairs__autumn_toml="stalls = ",
    )
    message = refusal(folder).replace(f"{folder}/", "")
    for expected in (
        "dice.csv: unknown column 'nose'. Did you mean 'note'?",
        "dice.csv, row 2, column 'sides': input should be less than or equal to 20, not '99'. The nearest valid "
        "value is 20",
        "dice.csv, row 2, column 'colour': unknown colour 'rde'. Did you mean 'red'?",
        "dice.csv, row 4, column 'sides'",
        "dice.csv, row 5: 'big' is given twice",
        "prizes.toml, [mug], column 'die': unknown die 'plian'. Did you mean 'plain'?",
        "prizes.toml, [cap]: 'cap' is a new row, so it needs die. To change a row, did you mean 'cup'?",
        "unknown file 'figure.toml'. Did you mean 'figures.toml'?",
        "fairs/autumn.toml is not valid TOML",
    ):
        assert expected in message
    assert "there are 9 mistakes" in message


def test_a_row_with_a_mistake_is_not_also_reported_as_unknown():
    assert "unknown die" not in refusal({"dice": {"odd": {"sides": 1}}, "prizes": {"cup": {"die": "odd"}}})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"dice": {f"d{n}": {"sides": n} for n in range(2, 7)}}, "7 rows with the built-in ones, and the limit is 5"),
        ({"dice": {"plain": {"remove": True}}}, "prizes.toml, 'cup', column 'die'"),
        ({"dice": {"bog": {"remove": True}}}, "Did you mean 'big'?"),
        ({"dice": {"a\nb": {"sides": 3}}}, "one line"),
        ({"fairs": {"../up": {"stalls": 3}}}, "names a file"),
        ({"die": {}}, "Did you mean 'dice'?"),
        ({"dice.big.size": 3}, "Did you mean 'sides'?"),
        ({"figures.steps.2": 3}, "has no part '2'"),
        ("no_such_folder", "there is no folder"),
        (3, "a folder's path or a table"),
    ],
)
def test_bad_content_is_refused_with_its_cause(content, message):
    assert message in refusal(content)


def test_a_workbook_with_no_csv_file_is_not_passed_over(tmp_path):
    assert "save it as dice.csv" in refusal(folder_of(tmp_path, dice_xlsx=""))


def test_a_file_in_a_folder_is_its_whole_row(tmp_path):
    fairs = pack_from(folder_of(tmp_path, fairs__spring_toml="", fairs__winter_toml="stalls = 4"))[FAIRS]
    assert {name: fair.stalls for name, fair in fairs.items()} == {"spring": 1, "winter": 4}


def test_one_cell_is_set_like_a_rule():
    cells = {"content.dice.BIG.sides": "12", "content.prizes.cup.pays.gems": 1, "content.figures.steps.1": 5}
    pack = pack_from({"figures": {"goal": 30}}, **cells)
    assert [pack.cell(name.removeprefix("content.")) for name in cells] == [12, 1, 5]
    assert (pack[PRIZES]["cup"].pays, pack[FIGURES].goal) == ({"gold": 3, "gems": 1}, 30)
    assert CONTENT.built_in[FIGURES].steps == [1, 2]


@pytest.mark.parametrize("only_changes", [False, True])
def test_a_written_pack_reads_back_and_its_names_stay_text(tmp_path, only_changes):
    changes = {
        "dice": {"=cmd()": {"sides": 3, "note": "caf\u00e9"}, "big": {"remove": True}},
        "prizes": {"cup": {"pays": {}}},
        "figures": {"goal": 9},
        "fairs": {"spring": {"remove": True}, "summer": {"stalls": 3}},
    }
    folder = write_pack(pack_from(changes), tmp_path / "pack", "Fair", only_changes=only_changes)
    assert "\n'=cmd()," in (folder / "dice.csv").read_text(encoding="utf-8")
    assert pack_from(folder).changes == changes


def test_a_preset_lies_under_what_the_user_sets():
    assert meeplegym.load_game(Fair, preset="Starter").rules.goal == 10 + 5
    assert meeplegym.load_game(Fair, preset="starter", handicap=1).rules.goal == 10 + 1
    game = meeplegym.load_game(Fair, preset="starter", content={"figures": {"goal": 20}})
    assert meeplegym.load_game(Fair, **game.rules.model_dump(mode="json")).rules.goal == 20 + 5


def test_a_change_of_preset_is_not_masked_by_the_last_one():
    assert with_rules(meeplegym.load_game(Fair, preset="starter"), {"preset": "standard"}).rules.goal == 20 + 1


def test_what_is_stored_carries_its_pack(tmp_path):
    folder = folder_of(tmp_path, figures_toml="goal = 7")
    game = meeplegym.load_game(Fair, content=folder)
    position = game.to_json(game.initial(0))
    results = meeplegym.evaluate(Fair, "random", rules={"content": folder}, episodes=4, out=tmp_path / "results")
    shutil.rmtree(folder)
    assert load_with_position(Fair, None, position)[0].rules == game.rules
    assert pickle.loads(pickle.dumps(game)).rules == game.rules
    assert results.matches[0].rules["content"] == {"figures": {"goal": 7}}
    assert results.rerun(0, 1, game=Fair).episode_index == 1
    assert pack_of(game.loaded.game.tables) == game.rules.content


def test_results_carry_the_packs_and_presets_that_episodes_drew(tmp_path):
    folder = folder_of(tmp_path, figures_toml="goal = 2")
    vary = {"content": [None, folder], "preset": ["starter", "standard"]}
    results = meeplegym.evaluate(Fair, "random", "random", 12, vary=vary, out=tmp_path / "results")
    shutil.rmtree(folder)
    assert results.matches[0].options["vary"]["content"] == [None, {"figures": {"goal": 2}}]
    assert [results.rerun(0, index, game=Fair).decisions for index in range(12)] == [
        one.decisions for one in results.rows
    ]


def test_a_position_of_an_earlier_revision_gets_the_rules_that_it_had():
    game = meeplegym.load_game(Fair)
    stored = json.loads(game.to_json(game.initial(0))) | {"revision": 1, "rules": {}}
    rules = load_with_position(Fair, None, stored)[0].rules
    assert (rules.handicap, {name: die.sides for name, die in rules.content[DICE].items()}) == (0, {"plain": 4})
    assert pack_from("revision_1") == rules.content


def test_content_and_cells_are_axes_of_a_sweep(tmp_path):
    grid = {"content": [None, folder_of(tmp_path, dice_csv="name,sides\nbig,9")], "content.figures.goal": [5, 20]}
    results = meeplegym.sweep(Fair, grid, agent="random", opponent="random", episodes=4)
    nine = {"dice": {"big": {"sides": 9}}}
    five = {"figures": {"goal": 5}}
    assert [match.rules["content"] for match in results.matches] == [five, None, nine | five, nine]


@pytest.mark.parametrize(
    "agent", ["random:without=holding", "heuristic:without=Holding", "mcts:sims=8,without=holding"]
)
def test_an_agent_without_a_mechanic_never_uses_it(agent):
    game = meeplegym.load_game(Fair)
    state = game.from_json({"format": "meeplegym.position", "version": 1, "game": "Fair", "state": {"turn_total": 20}})
    player = meeplegym.make_agent(agent, game)
    assert {player.act(game.view(state, rng=seed)).name for seed in range(20)} == {"roll"}
    assert game.mask(state).tolist() == [1, 1]


def test_a_mechanic_stays_where_it_is_the_only_move():
    game = meeplegym.load_game(Fair)
    assert meeplegym.make_agent("random:without=rolling", game).act(game.view(game.initial(0))).name == "roll"
    with pytest.raises(BadInput, match="Did you mean 'holding'"):
        meeplegym.make_agent("mcts:without=hodling", game)


def test_changes_that_are_edited_between_loads_are_read_afresh():
    name = next(iter(CONTENT.built_in[DICE]))
    changes = {"dice": {name: {"sides": 19}}}
    first = pack_from(changes)
    changes["dice"][name]["sides"] = 17
    assert (first[DICE][name].sides, pack_from(changes)[DICE][name].sides) == (19, 17)
    assert pack_from({"dice": {name: {"sides": 19}}}) is first
