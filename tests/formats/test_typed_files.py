"""Files as people really type, paste and save them."""

import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import meeplegym
from meeplegym.envs.io.errors import BadInput, match_name
from meeplegym.envs.io.files import check_version, read_json, read_text, read_toml
from tests.formats.readers import V1, rules_of
from tests.support import position


def saved(tmp_path, text):
    (tmp_path / "file").write_bytes(text.encode())
    return tmp_path / "file"


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
@example("\u00d7\u00b2\u00a7\u20ac\u00bd\u00b1")
@example("# coding: cp1252\nname = 'Zo\u00eb'")
def test_unicode_is_never_taken_for_another_encoding(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "unicode"
    for raw in (text.encode(), text.encode("utf-8-sig"), text.encode("utf-16"), f"\ufeff{text}".encode("utf-16-be")):
        path.write_bytes(raw)
        assert read_text(path) == text


@pytest.mark.parametrize(
    "text", ["Zo\u00eb", "\u201c\u20ac5\u201d \u2013 \u00bd\u2026", "x" * 9000 + "\u00e9"], ids=len
)
def test_a_windows_file_reads_with_any_line_ending(text, tmp_path):
    (tmp_path / "file").write_bytes(f"{text}\r\n{text}\r".encode("cp1252"))
    assert read_text(tmp_path / "file") == f"{text}\n{text}\n"


def test_half_a_character_reads_as_a_question_mark_wherever_it_is(tmp_path):
    assert read_json(saved(tmp_path, r'{"a\ud83d": [["\ud83d\ude00\ud83d"]]}')) == {"a?": [["\U0001f600?"]]}


def test_a_valid_files_text_is_left_as_it_is(tmp_path):
    assert read_toml(saved(tmp_path, 'title = "Pig\u00a0cup"')) == {"title": "Pig\u00a0cup"}


@pytest.mark.parametrize(
    ("read", "text", "place"),
    [
        (read_json, '{\n// mine\n"goal": 20}', "line 2 column 1"),
        (read_toml, "game = \u201cPig\u201d", "line 1, column 8"),
        (read_toml, 'game = "Pig"\r\ngoal = twenty', "line 2, column 8"),
    ],
)
def test_a_slip_is_placed_by_its_line_and_column(read, text, place, tmp_path):
    with pytest.raises(BadInput, match=f"file is not valid .*{place}"):
        read(saved(tmp_path, text))


@pytest.mark.parametrize("typed", ["sentinel\u2019s\u00a0shield", "\uff33entinel's\u2013Shield"])
def test_a_name_matches_whatever_its_typography(typed):
    assert match_name(typed, ["Shield", "Sentinel's Shield"], "card") == "Sentinel's Shield"


def test_a_version_may_be_text_or_a_decimal_and_none_means_the_first():
    assert [check_version(one, "story", 3, "f") for one in ({}, {"Version": "2"}, {"version": 3.0})] == [1, 2, 3]
    for wrong in (True, 0, 1.5, 4):
        with pytest.raises(BadInput):
            check_version({"version": wrong}, "story", 3, "f")


@pytest.mark.parametrize("path", sorted(V1.glob("positions/*")), ids=lambda path: path.stem)
def test_a_position_reads_alike_with_decimal_points(path):
    game = meeplegym.load_game(path.stem, **rules_of(read_json(path)))
    assert game.from_json(json.loads(path.read_text(), parse_int=float)) == game.from_json(path)


@pytest.mark.parametrize(
    ("game", "state", "message"),
    [
        ("NavalCombat", {"defenders": [{"space": "r9c9"}]}, r"defenders\[0\]\.space"),
        ("NavalCombat", {"turn": {"origin": []}}, r"state\.turn\.origin"),
        ("NavalCombat", {"attackers": [{"standing": "reserve", "space": "r0c1"}]}, r'attackers\[0\] needs a "space"'),
        ("NavalCombat", {"attackers": [{"standing": "fighting"}]}, r'attackers\[0\] needs a "space"'),
        ("IslandOfFire", {"heroes": [{"hand": ["Wisdum"]}]}, r"heroes\[0\]\.hand\[0\]"),
        ("IslandOfFire", {"complete": "no"}, "must be true or false"),
        ("Pig", {"scores": [1, 2], "Scores": [3, 4]}, "'scores' is given twice"),
    ],
)
def test_a_mistake_in_a_position_is_named_by_its_place_in_the_file(game, state, message):
    with pytest.raises(BadInput, match=message):
        meeplegym.load_game(game).from_json(position(game, state))


def test_true_is_no_number_and_an_impossible_path_is_named():
    with pytest.raises(BadInput, match="not true or false"):
        meeplegym.load_game("Pig", goal=True)
    for path in ("x" * 5000, "a\0b"):
        with pytest.raises(BadInput, match="no usable path"):
            meeplegym.load_results(path)
