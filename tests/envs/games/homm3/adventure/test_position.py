"""Positions: the steps by name, the first release's operands, and what is refused."""

import json
import zlib
from pathlib import Path

import numpy as np
import pytest

import meeplegym
from meeplegym.envs.runtime.registry import game_class
from tests.envs.games.homm3.adventure.adventures import SWAMPLAND, Adventure, army, before

# Written by the first release in the middle of real games, with how that release played on from each.
RELEASED = [json.loads(line) for line in (Path(__file__).parent / "release_positions.jsonl").read_text().splitlines()]


def as_released(document):
    return meeplegym.load_game(document["game"], **game_class(document["game"]).rules_as_of(1, document["rules"]))


@pytest.mark.parametrize("stored", RELEASED, ids=lambda stored: stored["position"]["state"]["agenda"][-1]["do"])
def test_a_position_of_the_first_release_plays_on_as_it_did(stored):
    document = stored["position"]
    game = as_released(document)
    opened = game.from_json(document)
    assert game.from_json(game.to_json(opened)) == opened
    state = game.advance(opened, 0)
    for number, name in enumerate(stored["moves"]):
        assert game.view(state).legal[-1].name == name
        state = game.advance(game.step(state, name, number), number)
    assert zlib.crc32(np.rint(game.observe(state, 0) * 1021).astype("<i2").tobytes()) == stored["checksum"]


@pytest.mark.parametrize(
    ("operands", "named"),
    [
        ({"do": "gold", "a": -3}, {"amount": -3}),
        ({"do": "settle", "a": 2}, {"resource": "valuables"}),
        ({"do": "note", "a": 3}, {"keyword": "job"}),
        ({"do": "reveal", "a": 2}, {"tile": "C"}),
        ({"do": "search", "b": 2}, {"deck": "abilities", "cards": 2}),
        ({"do": "search", "a": 1, "b": 5}, {"deck": "spells", "cards": 5}),
        ({"do": "reinforce", "a": 1, "b": 2}, {"tier": "silver", "price": "half"}),
        ({"do": "recover", "a": 1}, {"any_spell": True}),
        ({"do": "choice", "a": 1}, {"script": "paragraph_1"}),
        (
            {"do": "bet", "a": 2, "b": 2, "c": 4},
            {"bet": "two_pluses", "if_won": "paragraph_1.1", "if_lost": "paragraph_2"},
        ),
    ],
)
def test_the_first_releases_operands_are_written_back_by_name(operands, named):
    assert Adventure(agenda=[operands]).written["agenda"] == [{"do": operands["do"], **named}]


def test_a_roll_is_written_with_its_dice():
    game = before("treasure_chest").act("step A.ne")
    assert game.written["agenda"] == [{"do": "roll", "script": "treasure_die", "dice": 2}]
    assert game.act(None, 0, 5).written["agenda"] == [
        {"do": "keep_die", "first": "treasure_die.1", "second": "treasure_die.6", "luck_spent": 0}
    ]


@pytest.mark.parametrize(
    ("state", "complaint"),
    [
        ({"you": {"field": "B.c"}}, "revealed field"),
        ({"you": {"army": army("dungeon_harpies_few")}}, "the faction's"),
        ({"you": {"experience": 13}}, "experience must be .*from 0 to 12"),
        ({"fields": {"A.ne": {"location": "bank"}}}, "says which"),
        ({"fields": {"Z.c": {}}}, "unknown key in state.fields"),
        ({"agenda": [{"do": "search", "a": 7}]}, "deck must be from 0 to 2"),
        ({"agenda": [{"do": "search", "tile": "B"}]}, "which is search"),
        ({"agenda": [{"do": "reveal", "tile": "H"}]}, "tile: 'H'.* Choices: A, B, C, D, E, F, G\\."),
        ({"agenda": [{"do": "reveal", "tile": "A"}]}, "only Far and Near tiles"),
        ({"agenda": [{"do": "rotate", "tile": "B"}]}, "revealed once, and first"),
        ({"agenda": [{"do": "roll", "script": "windmill"}]}, "has no choices"),
        ({"agenda": [{"do": "engage", "foe": "bank"}]}, "no bank to fight"),
        ({"agenda": [{"do": "engage", "foe": "hero"}]}, "no such foe"),
        ({"agenda": [{"do": "extend"}]}, "belongs to a battle"),
        ({"game": SWAMPLAND, "battle": {"foe": "hero"}}, "a task that can end it"),
        ({"seen_cards": ["Haste"]}, "only to keep one"),
    ],
)
def test_a_bad_position_is_refused(state, complaint):
    with pytest.raises(ValueError, match=complaint):
        Adventure(**state)


@pytest.mark.parametrize(
    "pending",
    [
        [{"do": "stack", "amount": 1}, {"do": "stack"}],
        [{"do": "stack", "amount": 5}, {"do": "bank_guards"}],
        [{"do": "stack", "amount": 3}, {"do": "stack", "amount": 2}, {"do": "bank_guards"}],
    ],
)
def test_stack_tokens_that_wait_behind_other_tasks_need_guards_too(pending):
    state = {
        "you": {"field": "A.ne"},
        "fields": {"A.ne": {"location": "bank", "bank": "crypt"}},
        "battle": {"foe": "bank"},
        "combat": {"guarded": True, "at_bank": True},
    }
    rounds = [{"do": "after_round"}, {"do": "open_round"}]
    Adventure(**state, agenda=[*rounds, {"do": "stack", "amount": 4}, {"do": "bank_guards"}])
    with pytest.raises(ValueError, match="each Stack token needs a guard"):
        Adventure(**state, agenda=[*rounds, *pending])


def test_a_banks_guards_are_refused_in_a_fight_with_other_guards():
    game = meeplegym.load_game(SWAMPLAND, combat="play")
    rng, state = np.random.default_rng(0), game.initial(0)
    while json.loads(game.to_json(state))["state"].get("battle", {}).get("foe") != "guards":
        state = game.advance(game.step(state, rng.choice(np.flatnonzero(game.mask(state))), rng), rng)
    document = json.loads(game.to_json(state))
    document["state"]["agenda"].append({"do": "bank_guards", "seat": game.player(state)})
    with pytest.raises(ValueError, match="placed only for its attacker"):
        game.from_json(document)
