"""All of a position's mistakes come at once."""

import json
import random

import pytest

import meeplegym
from meeplegym.conformance.trial import moves_of
from meeplegym.envs.kit import BadInput, match_keys, positions
from meeplegym.envs.runtime.registry import BUILT_IN
from tests.envs.games.battlelore.battles import Battle
from tests.envs.games.city_of_kings.scenes import Scene, creature, neoba
from tests.formats.test_edited_positions import places
from tests.support import position


def complaints(read, *arguments, **options):
    with pytest.raises(BadInput) as refusal:
        read(*arguments, **options)
    return str(refusal.value).split("\n- ")


def plant(state, rng):
    """A stray key, and up to four misspelt words or huge numbers. Gives the text that shows each."""
    leaves = [(node, key) for node, key, kind in places(state) if type(node[key]) in (int, str) and "map" not in kind]
    planted = ["'zzz'"]
    for number, (node, key) in enumerate(rng.sample(leaves, min(4, len(leaves)))):
        node[key] = f"{node[key]}q{number}" if isinstance(node[key], str) else 10**20 + number
        planted.append(f"q{number}" if isinstance(node[key], str) else str(node[key]))
    state["zzz"] = 1
    return planted


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name != "ConnectFour"])  # whose position is a diagram
def test_each_planted_mistake_is_listed_once_and_nothing_else(name):
    game, rng = meeplegym.load_game(name), random.Random(0)
    states = [state for state, action, _ in moves_of(game, "random", seed=0, episode=0) if action is not None]
    for state in rng.choices(states, k=25):
        document = json.loads(game.to_json(state))
        planted = plant(document["state"], rng)
        lines = complaints(game.from_json, document)[-len(planted) - 1 :]
        assert len(planted) == 1 or lines.pop(0) == f"there are {len(planted)} mistakes:", (planted, lines)
        assert all("state" in line for line in lines), lines
        assert [sum(text in line for line in lines) for text in planted] == [1] * len(planted), (planted, lines)


def test_a_typed_fight_gets_each_place_and_each_nearest_choice():
    state = {
        "attackers": [{"card": "pack:grifins", "space": "r1c0"}, {"card": "few:marksmen", "spaec": "r0c0", "hp": 9}],
        "defenders": [{"card": "few:skeletons", "space": "r4c9"}],
        "quiet_rounds": 9,
        "active": "A1",
    }
    lines = complaints(meeplegym.load_game("NavalCombat", stall_rounds=3).from_json, position("NavalCombat", state))
    assert lines[:2] == [
        "there are 5 mistakes:",
        "state.attackers[0].card: unknown pack unit 'grifins'. Did you mean 'griffins'?",
    ]
    assert lines[2].startswith("unknown key in state.attackers[1]: 'spaec'. Did you mean 'space'?")
    assert lines[3] == "state.attackers[1].hp must be from 1 to 2, not 9"
    assert lines[4].startswith("unknown value for state.defenders[0].space: 'r4c9'. Did you mean 'r4c")
    assert lines[5] == "state.quiet_rounds must be from 0 to 3, not 9"


def test_places_are_the_files_own_and_not_the_records():
    _, skill, tile = complaints(Scene, "Neoba", neoba("r2c2", "zap"), creatures=[creature("r9c9")])
    assert "state.creatures[0].tile: 'r9c9'" in tile and "state.heroes[0].skills[1]: 'zap'" in skill


def test_a_misspelt_card_is_not_also_a_copy_too_many():
    [line] = complaints(Battle, "heavy_infantry a1", "heavy_infantry a9", commands=["battlelor", "battlelore"])
    assert line == "unknown value for state.south.commands[0]: 'battlelor'. Did you mean 'battlelore'?"


def test_the_list_ends_at_twenty():
    state = {f"key{number}": 1 for number in range(100_000)}
    lines = complaints(meeplegym.load_game("Pig").from_json, position("Pig", state))
    assert lines[0] == "there are more than 20 mistakes:" and len(lines) == 21


def test_outside_a_reading_a_check_raises_at_once():
    complaints(meeplegym.load_game("Pig").from_json, position("Pig", {"scores": "many"}))
    assert complaints(positions.whole, 7, "cargo", 0, 6) == ["cargo must be from 0 to 6, not 7"]


def test_any_tables_unknown_keys_come_together():
    assert complaints(match_keys, {"gaol": 1, "Goal": 2, "goal": 3}, ["goal"], "rule") == [
        "there are 2 mistakes:",
        "unknown rule 'gaol'. Did you mean 'goal'? Choices: goal.",
        "rule 'goal' is given twice",
    ]
