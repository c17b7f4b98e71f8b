"""What a player is told: each action's detail, the state of the round, and the log."""

import re

import gymnasium as gym
import numpy as np
import pytest

import meeplegym
from tests.envs.games.homm3.fights import Fight, guarded, unit
from tests.support import position


def details(fight):
    return {action.name: action.arguments.get("detail") for action in fight.game.view(fight.state).legal}


@pytest.mark.parametrize(
    ("attacker", "defender", "detail"),
    [
        # Attack 3 against Defense 1, and back with Attack 2 against Defense 0.
        (
            unit("pack:griffins", "r1c1"),
            unit("few:halberdiers", "r2c1"),
            "deals 1/2/3 on a die of -1/0/+1; retaliation 1/2/3 on a die of -1/0/+1",
        ),
        (
            unit("few:marksmen", "r0c1"),
            unit("few:griffins", "r4c1", defending=True),
            "deals 1/2/3 on a die of -1/0/+1 (the lower of two), which a Defense roll may cut by 1; no retaliation",
        ),
        (
            unit("few:vampires", "r1c1"),
            unit("few:archangels", "r2c1"),
            "deals 0/1/2 on a die of -1/0/+1; no retaliation",
        ),
    ],
)
def test_an_attack_gives_its_damage_for_each_face(attacker, defender, detail):
    assert details(Fight([attacker], [defender]))["attack D1"] == detail


@pytest.mark.parametrize("card", ["few:crusaders", "neutral:mummies", "pack:manticores", "few:black_dragons"])
def test_the_stated_damage_is_what_the_rules_deal(card):
    fight = Fight([unit(card, "r1c1")], [unit("pack:archangels", "r2c1", retaliated=True)])
    stated = re.match(r"deals ([\d/]+)", details(fight)["attack D1"])[1].split("/")
    assert {10 - int(damage) for damage in stated} == set(fight.odds("attack D1", "D1"))


def test_a_move_says_what_it_leads_to():
    enemies = [unit("few:orcs", "r3c1"), unit("few:goblins", "r2c2")]
    walker = details(Fight([unit("few:halberdiers", "r1c1")], enemies))
    assert (walker["move r2c1"], walker["move r0c0"]) == ("then it may attack D1, D2", "no enemy to attack from there")
    assert details(Fight([unit("few:marksmen", "r1c1")], enemies))["move r1c2"] == "gives up its shot; next to D2"


def test_an_offer_says_where_the_guard_would_go():
    fight = guarded([unit("few:griffins", "r2c0"), unit("few:halberdiers", "r4c2")], [unit("bank:nagas", "r4c0")]).do()
    assert details(fight) == {
        "offer A1": "from r3c0, D1 deals 3/4/5 on a die of -1/0/+1; no retaliation",
        "offer A2": "from r4c1, D1 deals 2/3/4 on a die of -1/0/+1; no retaliation",
    }


def test_the_text_has_a_packs_other_side_and_the_state_of_the_round():
    attackers = [unit("pack:griffins", "r1c1", corroded=True), unit("few:griffins", "r0c0")]
    fight = Fight(attackers, [unit("few:vampires", "r4c1")], turn={"rooted": True}, quiet_rounds=2, defender_next_at=6)
    text = fight.game.view(fight.state).text
    assert "As a Few (flying): attack 2, defense 0, HP 4, initiative 6, worth 4; retaliates against every" in text
    for told in ("corroded", "rooted", "without damage before it: 2", "at initiative 6, the defender is next"):
        assert told in text


def test_the_rules_follow_the_parameters():
    text = meeplegym.load_game("CreatureBank", board="regular", stall_rounds=7, stack_pool="hp:5").rules_text()
    assert "After 7 rounds" in text and "5 hp" in text and "~~" not in text and "morale is" not in text.lower()


def told(state, *actions, **rules):
    """The log of seat 1 after seat 0's actions."""
    env = meeplegym.make_aec("NavalCombat", **rules)
    env.reset(seed=0, options={"position": position("NavalCombat", state)})
    for action in actions:
        env.step(action)
    return [event.text for event in env.unwrapped.view(env.possible_agents[1]).events]


def test_the_log_has_a_unit_that_is_left_out():
    waiting = [{"card": card, "standing": "waiting"} for card in ("few:orcs", "few:goblins")]
    state = {"phase": "deploy", "attackers": waiting, "defenders": waiting}
    assert told(state, "pass") == ["A1 Few Orcs is left out of the fight."]


def test_the_log_has_a_unit_that_wakes():
    state = {"active": "A1", "attackers": [unit("few:orcs", "r1c1")]}
    state["defenders"] = [unit("few:dendroids", "r3c1", paralysed=True)]
    assert "D1 Few Dendroids is no longer paralysed." in told(state, "attack D1")


def test_the_log_follows_a_spell_and_keeps_a_drawn_card_secret():
    state = {"active": "A1", "attackers": [unit("few:orcs", "r1c1")], "defenders": [unit("few:dendroids", "r3c1")]}
    state["heroes"] = [{"hand": ["Knowledge", "Sorcery", "Magic Arrow"], "deck": ["Attack"]}, {}]
    assert told(state, "play Magic Arrow", "aim D1", "play Sorcery", "play Knowledge", "pass", hero="mutare")[1:] == [
        "Magic Arrow is aimed at D1 Few Dendroids.",
        "Seat 0 plays Sorcery: +1 Power, draw 1.",
        "Seat 0 draws a card.",
        "Seat 0 plays Knowledge: take the Spell back.",
        "Seat 0 takes Magic Arrow back into its hand.",
        "Magic Arrow is cast with Power 1.",
        "D1 Few Dendroids takes 2 damage.",
    ]


@pytest.mark.parametrize(
    ("game", "rules"),
    [("CreatureBank", {"hero": "crag_hack", "hero_level": 7}), ("NavalCombat", {"hero": "mutare", "budget": 200})],
)
def test_no_text_in_a_picture_is_tiny_or_cut_off(game, rules):
    env, rng = gym.make(f"meeplegym/{game}-v0", opponent="self", render_mode="ansi", **rules), np.random.default_rng(0)
    _, info = env.reset(seed=0)
    for _ in range(40):
        picture = env.unwrapped.view().picture
        assert picture.width <= 1010 and picture.height <= 696  # the browser's room at 1366 by 768
        texts = [shape for shape in picture.shapes if hasattr(shape, "size")]
        assert texts and [text for text in texts if text.size < 10 or "…" in text.text] == []
        _, _, over, _, info = env.step(rng.choice(np.flatnonzero(info["action_mask"])))
        info = env.reset()[1] if over else info
