"""The hero captains variant, set-up, the Conquest deck and the ways to win."""

import numpy as np
import pytest

import meeplegym
from meeplegym.envs.kit import hexes
from tests.envs.games.mage_knight.conquests import NO, YES, Conquest, die, hero, total, troop
from tests.support import names

HEROES = {
    *("Lord Oren", "Daren Brakensword", "Serillia Silverblade", "Zenephret", "Arman Gessep", "Oracle Matteo"),
    *("Mage-King Alment Lan", "Kamune The Mighty"),
}


def start(seed=0, **rules):
    game = meeplegym.load_game("HeroCaptains", **rules)
    return game, game.initial(seed)


def play(game, state, kind):
    return game.step(state, next(one for one in game.view(state).legal if one.kind == kind))


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(("captains", "gold"), [(1, 60), (2, 90), (3, 120), (4, 150), (5, 180)])
def test_every_size_starts_with_its_gold_and_one_town_per_captain(players, captains, gold):
    game, state = start(players=players, captains=captains)
    data = game.view(state).data
    assert [player.gold for player in data.players] == [gold] * players
    assert len(data.settlements) > players * captains
    assert (
        min(hexes.distance((a.q, a.r), (b.q, b.r)) for a in data.settlements for b in data.settlements if a != b) == 3
    )
    order, rng = [], np.random.default_rng(captains)
    while game.player(state) >= 0:
        mask = game.mask(state)
        if mask[game.action_layout["settlement"].slice].any():
            order.append(game.player(state))
        state = game.step(state, rng.choice(np.flatnonzero(mask)))
    assert order == [(order[0] + turn) % players for turn in range(players * captains)]
    data = game.view(state, 0).data
    assert [player.settlements for player in data.players] == [captains] * players
    leaders = [one for one in data.warriors if one.captain]
    assert len(leaders) == players * captains and {one.level for one in leaders} == {1}
    assert {one.name for one in leaders} <= HEROES and len(data.warriors) <= 4 * len(leaders)
    assert players * captains > 8 or len({one.name for one in leaders}) == len(leaders)


def test_a_hero_is_taken_only_once_and_only_heroes_are_captains():
    game, state = start()
    state = play(game, state, "claim")
    assert names(game, state) == {f"recruit {name}" for name in HEROES}
    state = play(game, game.step(game.step(state, "recruit Zenephret"), "stop hiring"), "claim")
    assert names(game, state) == {f"recruit {name}" for name in HEROES - {"Zenephret"}}


def test_a_level_one_hero_stands_on_the_fifth_click():
    oren = Conquest(W1=hero("lord_oren", "h8"))["W1"]
    assert (oren.attack, oren.defense, oren.damage, oren.life) == (9, 15, 3, 7)


def test_hiring_costs_points_follows_the_faction_and_never_offers_a_hero():
    at = Conquest(W1=hero("lord_oren", "h8"), towns=[{"hex": "h8", "faction": "Necropolis Sect"}], gold=[99])
    assert at.do("hire at h8").legal == {"recruit Zombie", "recruit Nightstalker", "recruit Seething Knight"}
    at.do("recruit Zombie", "place west")
    assert (at.gold[0], at["W2"].hex, at.data.actions) == (99 - 12, "g8", 2)
    assert "pick W2" not in at.legal


def test_an_alliance_adds_its_faction_for_what_can_be_afforded():
    at = Conquest(
        W1=hero("lord_oren", "h8"), towns=[{"hex": "h8", "faction": "Necropolis Sect"}], gold=[15], phase="draw"
    )
    assert at.draw("orc_alliance").do("hire at h8").legal == {"recruit Zombie", "recruit Goblin Volunteer"}


def test_income_is_two_for_each_settlement_held():
    at = Conquest(X1=troop("zombie", "h8"), X2=troop("imp", "k8"), towns=["h8", "k8"])
    assert at.do("end turn").gold == [0, 4]


@pytest.mark.parametrize(
    ("rules", "size", "present", "absent"),
    [
        ({}, 52, {"level_up", "lost_treasure"}, {"baton_pass", "nightfall"}),
        ({"hero_captains": False}, 49, {"baton_pass", "lost_treasure"}, {"level_up", "training", "nightfall"}),
        ({"chests": 0}, 46, {"level_up", "nightfall"}, {"baton_pass", "lost_treasure", "treasure_map"}),
    ],
)
def test_each_option_swaps_one_printed_card_and_takes_ours_with_it(rules, size, present, absent):
    deck = Conquest(rules=rules).data.deck
    assert sum(deck.values()) == size and {deck[card] for card in present} == {1} and not absent & deck.keys()
    assert [deck[card] for card in ("tribute", "sold_into_slavery", "day_trading", "death_of_an_aunt")] == [6, 4, 2, 1]


def test_the_deck_is_reshuffled_after_its_last_card():
    full = Conquest().data.deck
    at = Conquest(phase="draw", discards={**full, "tribute": 5})
    assert len(at.game.outcomes(at.state)) == 1
    assert at.draw("tribute").data.deck == full


@pytest.mark.parametrize(
    ("card", "dice", "gold", "actions"),
    [
        ("tribute", [], 3, 2),
        ("death_of_an_aunt", [die(5)], 6, 2),
        ("bandits", [], 0, 2),
        ("harvest", [], 2, 2),
        ("rally", [], 1, 3),
    ],
)
def test_cards_without_a_choice(card, dice, gold, actions):
    at = Conquest(W1=troop("zombie", "h8"), towns=["h8"], phase="draw", gold=[1]).draw(card, *dice)
    assert (at.gold[0], at.data.actions, at.data.phase) == (gold, actions, "command")


def test_cards_that_help_warriors():
    def after(card):
        return Conquest(W1=troop("zombie", "h8", wounds=3, fatigue=2), phase="draw").draw(card)

    assert (after("war_cry")["W1"].attack, after("dry_roads")["W1"].speed) == (6 + 1, 2 + 1)
    assert "pick W1" in after("second_wind").legal - after("quiet_day").legal
    assert after("field_surgeon").do("field surgeon W1")["W1"].wounds == 1


def test_day_trading_swaps_the_actions_for_four_gold():
    at = Conquest(phase="draw").draw("day_trading").do("trade")
    assert (at.gold[0], at.legal) == (4, {"end turn"})


def test_a_ghost_town_pays_until_an_enemy_walks_in():
    at = Conquest(W1=troop("zombie", "h8"), X1=troop("zombie", "j8"), towns=["h8"], phase="draw").draw("ghost_town")
    at.do("ghost town h8", "pick W1", "step west", "step west", "face west")
    assert at.next_turn().next_turn().gold[0] == 2
    at.next_turn().do("pick X1", "step west", "step west", "face west")
    assert (at.data.settlements[0].holder, at.data.settlements[0].token) == (1, False)


def test_fortify_makes_a_fort():
    at = Conquest(W1=troop("zombie", "h8"), towns=["h8"], phase="draw").draw("fortify").do("fortify h8")
    assert at.data.settlements[0].kind == "fort"


def test_nightfall_stops_shots_until_the_drawer_plays_again():
    archers = {"W1": troop("noble_archer", "h8"), "X1": troop("noble_archer", "k8", "west")}
    at = Conquest(rules={"chests": 0}, phase="draw", **archers).draw("nightfall").next_turn().do("pick X1")
    assert "attack W1" not in at.legal
    assert "attack X1" in at.do("stand down").next_turn().do("pick W1").legal


def test_baton_pass_moves_the_rank():
    at = Conquest(rules={"hero_captains": False}, W1=troop("imp", "h8"), phase="draw").draw("baton_pass")
    at.do("baton pass W10", "baton pass W1")
    assert (at["W1"].captain, at["W10"].captain) == (True, False)


@pytest.mark.parametrize("card", ["level_up", "training"])
def test_level_up_counts_from_the_last_level_and_is_open_to_everyone(card):
    heroes = {"W1": hero("lord_oren", "h8", level=2, wounds=5), "X1": hero("zenephret", "k8")}
    at = Conquest(phase="draw", gold=[12, 5], **heroes).draw(card).do("level up W1")
    assert (at["W1"].level, at["W1"].wounds, at["W1"].attack, at["W1"].damage) == (3, 0, 11, 4)
    assert at.legal == {"decline"}, "one level for each captain"
    at.do("decline")
    assert at.player == 1
    at.do("level up X1", "decline")
    assert (at["X1"].level, at.gold, at.player, at.data.phase) == (2, [7, 0], 0, "command")


def test_each_captain_levels_for_five_gold_while_it_lasts():
    heroes = {f"W{n}": hero(name, f"h{6 + n}") for n, name in enumerate(["lord_oren", "zenephret", "arman_gessep"], 1)}
    at = Conquest(phase="draw", gold=[14], **heroes).draw("level_up").do("level up W3", "level up W1")
    assert ([at[name].level for name in heroes], at.gold[0], at.legal) == ([2, 1, 2], 4, {"decline"})


def test_a_level_five_captain_is_healed_instead():
    at = Conquest(W1=hero("lord_oren", "h8", level=5, wounds=7), phase="draw", gold=[5]).draw("level_up")
    at.do("level up W1")
    assert (at["W1"].level, at["W1"].life, at["W1"].attack, at.gold[0]) == (5, 11, 12, 0)


def test_a_captive_captain_cannot_level_and_keeps_his_player_in():
    at = Conquest(W1=hero("zenephret", captor="X1"), X1=troop("zombie", "h8"), phase="draw", gold=[50])
    assert at.draw("level_up").legal == {"decline"}
    assert not at.data.players[0].out


@pytest.mark.parametrize(("level", "gold"), [(5, 62), (3, 43), (1, 23)])
def test_a_hero_is_sold_for_the_points_of_his_last_level(level, gold):
    """Zenephret's 62 points are level 5's; level 1 has 12/32 of them, and level 3 has 22/32."""
    captive = hero("zenephret", level=level, wounds=3, captor="W1")
    at = Conquest(W1=troop("zombie", "h8"), X1=captive, X2=hero("arman_gessep", "k8"), phase="draw")
    at.draw("sold_into_slavery").do("sell X1")
    assert (at.gold[0], at["X1"], at["W1"].captive, at.player) == (gold, None, None, 0)


def test_selling_the_last_captain_wins():
    at = Conquest(W1=troop("zombie", "h8"), X1=hero("zenephret", captor="W1"), phase="draw")
    assert at.draw("sold_into_slavery").do("sell X1").returns == [1, -1]


@pytest.mark.parametrize(("walls", "dice", "place"), [("town", [YES], "i8"), ("town", [NO], "h8"), ("fort", [], "h8")])
def test_a_captive_may_escape_except_from_a_fort(walls, dice, place):
    pair = {"W1": troop("imp", captor="X1"), "X1": troop("zombie", "h8")}
    at = Conquest(towns=[{"hex": "h8", "walls": walls}], phase="dawn", **pair).do(None, *dice)
    assert (at["W1"].hex, at["W1"].captor is None) == (place, place == "i8")


def dying(name, place):
    return hero(name, place, "west", wounds=5)


def test_a_player_is_out_only_with_its_last_captain():
    captains = {"X1": dying("zenephret", "i8"), "X2": dying("serillia_silverblade", "i9")}
    at = Conquest(W1=troop("zombie", "h8"), W2=troop("zombie", "h9"), **captains).do("pick W1", "attack X1", total(7))
    assert (at["X1"], at.player) == (None, 0)
    assert at.do("pick W2", "attack X2", total(7)).returns == [1, -1]


def test_an_eliminated_player_leaves_the_table_and_loses_at_the_end():
    armies = {"W1": troop("zombie", "h8"), "X1": dying("zenephret", "i8"), "X2": troop("imp", "k8")}
    at = Conquest(rules={"players": 3, "rounds": 1}, gold=[0, 500, 400], **armies).do("pick W1", "attack X1", total(7))
    assert (at["X2"], at.returns) == (None, [0, 0, 0])
    assert at.next_turn().player == 2
    assert at.do("end turn").returns == [-1, -1, 1]


def test_pushing_a_last_captain_to_death_passes_the_turn():
    at = Conquest(rules={"players": 3}, W1=hero("zenephret", "h8", wounds=5, fatigue=1)).do("pick W1", "face west")
    assert (at.data.players[0].out, at.data.turn) == (True, 1)


def test_holding_every_settlement_wins():
    towns = ["h8", "h4", "k4", "l6", "j10", "g12", "d12"]
    garrisons = {f"W{number}": troop("zombie", place) for number, place in enumerate(["g8", *towns[1:]], 1)}
    assert Conquest(towns=towns, **garrisons).do("pick W1", "step east", "face east").returns == [1, -1]


@pytest.mark.parametrize(("place", "gold", "returns"), [("h8", 90, [1, -1]), ("g8", 13, [-1, 1]), ("g8", 12, [0, 0])])
def test_the_round_limit_counts_settlements_and_then_wealth(place, gold, returns):
    armies = {"W1": troop("zombie", place), "W2": hero("zenephret", "d8"), "X1": hero("zenephret", "l8")}
    assert Conquest(towns=["h8"], round=30, turn=1, gold=[0, gold], **armies).do("end turn").returns == returns
