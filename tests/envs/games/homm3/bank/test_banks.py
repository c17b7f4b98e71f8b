from collections import Counter

import gymnasium as gym
import numpy as np
import pytest
from pytest import approx

import meeplegym
from meeplegym.envs.games.homm3.bank.tables import CONTENT, bank_rows
from meeplegym.envs.games.homm3.tables.units import card_numbers, card_rows, card_table
from tests.envs.games.homm3.fights import unit
from tests.support import names, position

PACK = CONTENT.built_in
GUARDS = {
    "imp_cache": [(1, 0, 2, 5)] * 4,
    "crypt": [(1, 0, 2, 4), (1, 0, 2, 3), (2, 0, 3, 5), (2, 0, 3, 6)],
    "shipwreck": [(2, 0, 3, 5)] * 4,
    "dragon_fly_hive": [(3, 0, 2, 8)] * 4,
    "medusa_stores": [(3, 0, 3, 6)] * 4,
    "dwarven_treasury": [(2, 1, 3, 3)] * 4,
    "griffin_conservatory": [(3, 0, 4, 8)] * 4,
    "derelict_ship": [(3, 0, 5, 6)] * 4,
    "pyramid": [(3, 1, 4, 4), (3, 1, 5, 5)] * 2,
    "naga_bank": [(4, 1, 5, 6)] * 4,
    "cyclops_stockpile": [(5, 1, 5, 8)] * 4,
    "dragon_utopia": [(5, 2, 5, 9), (5, 2, 6, 10), (6, 2, 6, 16), (4, 2, 6, 15)],
}


@pytest.mark.parametrize("bank", GUARDS)
def test_each_banks_guards_wait_unseen_while_the_player_deploys(bank):
    game = meeplegym.load_game("CreatureBank", bank=bank)
    guards = game.view(game.initial(0)).data.enemies
    assert sorted((one.attack, one.defense, one.hp, one.initiative) for one in guards) == sorted(GUARDS[bank])
    assert {(one.space, one.stack) for one in guards} == {(None, None)}


@pytest.mark.parametrize(("board", "middle"), [("regular", {"r2c1", "r2c2"}), ("naval", {"r2c0", "r2c3"})])
def test_the_players_zone(board, middle):
    game = meeplegym.load_game("CreatureBank", board=board, army="few:griffins")
    assert names(game, game.initial(0)) == {f"deploy {space}" for space in {"r1c1", "r1c2", "r3c1", "r3c2"} | middle}


def deployed(**rules):
    game = meeplegym.load_game("CreatureBank", **{"bank": "crypt", "army": "pack:archangels", **rules})
    return game, game.step(game.initial(0), "deploy r1c1")


def test_the_guards_take_the_corners_in_any_order():
    game, state = deployed()
    outcomes = game.outcomes(state)
    assert [probability for probability, _ in outcomes] == approx([1 / 24] * 24)
    for _, placed in outcomes:
        assert [one.space for one in game.view(placed).data.enemies] == ["r0c0", "r0c3", "r4c0", "r4c3"]


@pytest.mark.parametrize(("difficulty", "count"), [("easy", 1), ("normal", 2), ("hard", 3), ("impossible", 4)])
def test_tokens_go_to_different_guards_from_a_pool_of_two_of_each(difficulty, count):
    game, state = deployed(difficulty=difficulty)
    dealt = [[one.stack for one in view.data.enemies] for view in game.view(game.advance(np.full(200, state), 0))]
    assert {4 - tokens.count(None) for tokens in dealt} == {count}
    assert {(place, token) for tokens in dealt for place, token in enumerate(tokens) if token} == {
        (place, token) for place in range(4) for token in ("attack", "defense", "hp", "initiative")
    }
    assert max(tokens.count(token) for tokens in dealt for token in tokens if token) == min(count, 2)


def test_a_second_token_is_drawn_without_replacement():
    game, state = deployed()
    state = game.step(game.step(state, script=[0, 0, 0, 0]), script=[0, 1])  # the first guard takes +1 Attack
    odds = Counter()
    for probability, after in game.outcomes(state):
        odds[next(one.stack for one in game.view(after).data.enemies[1:] if one.stack)] += probability
    assert odds == approx({"attack": 1 / 7, "defense": 2 / 7, "hp": 2 / 7, "initiative": 2 / 7})


def test_a_stacked_unit_of_your_own_draws_a_token_for_the_fight():
    game, state = deployed(army="stacked:griffins", stack_pool="attack:0, defense:0, hp:0, initiative:3")
    assert game.view(game.advance(state, 0)).data.allies[0].initiative == 10


def last_blow(bank, difficulty, choices=(), lost=0, **settings):
    env = gym.make("meeplegym/CreatureBank-v0", bank=bank, difficulty=difficulty, **settings)
    state = {"attackers": [unit("few:cyclopes", "r1c1")], "defenders": [unit("bank:familiars", "r4c0", activated=True)]}
    env.reset(seed=0, options={"position": position("CreatureBank", state | {"worth_lost": [lost]})})
    for action in ("attack D1", *choices):
        _, reward, terminated, _, info = env.step(action)
    assert terminated
    parts = ("loot_", "extra_loot_")
    return reward, *(
        {key.removeprefix(part): info[key] for key in info if key.startswith(part) and info[key]} for part in parts
    )


@pytest.mark.parametrize(
    ("bank", "reward", "extra"),
    [
        ("imp_cache", {"gold": 3}, {"gold": 3}),
        ("crypt", {"gold": 6}, {"gold": 6}),
        ("shipwreck", {"gold": 5, "morale": -1}, {"gold": 6, "artifact_searches": 1, "artifact_cards": 3}),
        ("derelict_ship", {"gold": 7, "morale": -1}, {"gold": 6, "spell_searches": 1, "spell_cards": 3}),
        ("pyramid", {"spell_searches": 1, "spell_cards": 5}, {"card_swaps": 3}),
        ("dragon_fly_hive", {"dragon_flies": 1}, {"stacked_units": 1}),
        ("griffin_conservatory", {"griffins": 1}, {"stacked_units": 1}),
        ("dwarven_treasury", {"gold": 7}, {"gold": 9}),
        ("naga_bank", {"gold": 6, "valuables": 2}, {"gold": 18, "valuables": 3}),
        ("cyclops_stockpile", {"materials": 8, "valuables": 2}, {"materials": 6, "valuables": 3}),
    ],
)
def test_loot_with_three_stacked_guards(bank, reward, extra):
    assert last_blow(bank, "hard") == (1, reward, extra)


@pytest.mark.parametrize(("difficulty", "extra"), [("easy", {}), ("normal", {"stacked_units": 1})])
def test_a_won_unit_is_stacked_from_two_stacked_guards(difficulty, extra):
    assert last_blow("griffin_conservatory", difficulty)[2] == extra


def test_the_player_chooses_each_extra():
    medusas = last_blow("medusa_stores", "hard", ["take gold", "take valuables", "take gold"])
    assert medusas == (1, {"gold": 6, "valuables": 1}, {"gold": 6, "valuables": 1})
    _, reward, extra = last_blow("dragon_utopia", "normal", ["take spell", "take artifact"])
    assert reward == {"gold": 40, "artifact_searches": 1, "artifact_cards": 3}
    assert extra == {"artifact_searches": 1, "artifact_cards": 5, "spell_searches": 1, "spell_cards": 5}


def test_the_loot_reward_is_the_loot_less_the_losses():
    assert last_blow("naga_bank", "easy", lost=5, reward="loot")[0] == 12 + 3 * 6 - 5
    assert last_blow("naga_bank", "easy", reward="loot", loot_values={"valuables": 3})[0] == 12 + 3 * 3


def test_losing_an_army_costs_its_price_and_pays_no_loot():
    rules = {"army": "pack:halberdiers, few:marksmen", "bank": "dragon_utopia"}
    result = meeplegym.evaluate("CreatureBank", "heuristic", episodes=20, rules=rules, reward="loot")
    assert {(row["return"], row["stats.loot_gold"], row["stats.units_lost"]) for row in result.rows} == {
        (-(2 + 3 + 3), 0, 2)
    }


def test_a_drawn_army_is_one_factions_and_spends_its_banks_budget():
    game, banks, factions = meeplegym.load_game("CreatureBank"), set(), set()
    for view in game.view(game.initial(0, count=300)):
        numbers = [card_numbers(PACK)[one.card] for one in view.data.allies]
        rows, budget = [card_rows(PACK)[number] for number in numbers], bank_rows(PACK)[view.data.bank].budget
        assert len({row.group for row in rows}) == 1 and len({row.creature for row in rows}) == len(rows)
        left = budget - sum(card_table(PACK).cards[number].worth for number in numbers)
        upgrades = [
            card_rows(PACK)[card_numbers(PACK)[row.id.replace("_few", "_pack")]] for row in rows if row.side == "few"
        ]
        assert 0 <= left < min((row.gold + 6 * row.valuables for row in upgrades), default=budget)
        banks.add(view.data.bank)
        factions.add(rows[0].group)
    assert (len(banks), len(factions)) == (12, 5)


@pytest.mark.parametrize("bank", GUARDS)
def test_each_banks_budget_makes_a_real_fight(bank):
    rates = [
        meeplegym.evaluate(
            "CreatureBank", "heuristic", rules={"bank": bank, "difficulty": level}, split="validation"
        ).win_rate
        for level in ("easy", "normal", "impossible")
    ]
    assert rates[0] > rates[1] > rates[2]
    assert 0.35 < rates[1] < 0.65


@pytest.mark.parametrize("army", ["Pack: Gold Dragons ; FEW:evil-eyes,", ["pack:gold_dragons", "few:evil_eyes"]])
def test_an_army_may_be_spelled_loosely(army):
    assert meeplegym.load_game("CreatureBank", army=army).rules.army == "pack:gold_dragons, few:evil_eyes"


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"army": "pack:grifins"}, "Did you mean 'griffins'"),
        ({"army": "griffins"}, "few:griffins"),
        ({"army": ""}, "1 to 5 units"),
        ({"army": ["few:orcs"] * 6}, "1 to 5 units"),
        ({"army": "few:orcs", "budget": 9}, "not both"),
        ({"bank": "cript"}, "Did you mean 'crypt'"),
        ({"difficulty": "hart"}, "Did you mean 'hard'"),
        ({"stack_pool": "attack:0, defense:0, hp:0, initiative:1"}, "needs 2 Stack tokens"),
        ({"stack_pool": "attack:1.5"}, "whole numbers"),
        ({"loot_values": "gold:nan"}, "from 0 to 1000"),
        ({"budget": 1}, "greater than or equal to 2"),
    ],
)
def test_bad_rules_are_explained(rules, message):
    with pytest.raises(ValueError, match=message):
        meeplegym.load_game("CreatureBank", **rules)
