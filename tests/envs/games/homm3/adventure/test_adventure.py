"""The map, the town and the shared decks. The hero starts with 10 gold, 4 materials and 3 movement."""

import pytest

from tests.envs.games.homm3.adventure.adventures import BREAKOUT, COMPACT, SWAMPLAND, Adventure, army, before, means

PLAY, VISIT = {"combat": "play"}, "step A.ne"
RICH = {"resources": means(99, 40, 20)}


def test_a_blocked_field_and_a_sealed_edge_stop_a_hero():
    assert "step A.nw" not in Adventure().legal
    laid = {"B": {"face": "F6"}}
    assert any(name.startswith("step B") for name in Adventure(tiles=laid, you={"field": "A.ne"}).legal)
    sealed = Adventure(tiles=laid, you={"field": "A.ne"}, fields={"A.ne": {"sealed": True}})
    assert not any(name.startswith("step B") for name in sealed.legal)


def test_discovery_costs_a_move_and_the_player_turns_the_tile_and_may_add_a_bank():
    game = Adventure(SWAMPLAND, rules=COMPACT, you={"field": "A.ne"})
    game.act(min(name for name in game.legal if name.startswith("discover C"))).act(None, 10)
    assert (game.data.tiles[2].face, game.you.moves) == ("F5", 2)
    game.do("turn 2")  # F5's blocked field is in the east, and its mine in the north-west
    assert (game["C.sw"].location, game["C.e"].location, game["C.e"].guard) == ("blocked", "gold_mine", 3)
    odds = game.game.outcomes(game.act("place a bank").state)
    banks = {next(one.bank for one in game.game.view(state, 0).data.fields if one.bank): p for p, state in odds}
    far = ("imp_cache", "crypt", "dwarven_treasury", "medusa_stores", "dragon_fly_hive", "shipwreck")
    assert banks == pytest.approx(dict.fromkeys(far, 1 / 6))


@pytest.mark.parametrize(
    ("location", "answers", "resources", "experience", "morale", "moves"),
    [
        ("water_wheel", [], means(13, 4), 0, 0, 2),
        ("windmill", [], means(10, 4, 1), 0, 0, 2),
        ("mystical_garden", ["2 gold"], means(12, 4), 0, 0, 2),
        ("learning_stone", [], means(10, 4), 1, 0, 2),
        ("tree_of_knowledge", ["pay 10 gold"], means(0, 4), 2, 0, 2),
        ("temple", [], means(10, 4), 0, 1, 2),
        ("fountain_of_youth", [], means(10, 4), 0, 1, 3),
        ("incantation_shrine", ["pay for a Spell"], means(7, 4), 0, 0, 2),
    ],
)
def test_a_visitable_location_works_once(location, answers, resources, experience, morale, moves):
    game = before(location, BREAKOUT).act(VISIT)
    for answer in answers:
        game.act(answer)
    you = game.you
    assert (you.resources, you.experience, you.hero.morale, you.moves) == (resources, experience, morale, moves)
    assert (
        before(location, BREAKOUT, marks={"used": True}).do(VISIT).you.resources == means(10, 4) and game["A.ne"].used
    )


def test_the_resource_die_and_a_reroll_for_morale():
    game = before("resource", hero={"morale": 1}).act(VISIT).act(None, 0)
    assert game.legal == {"3 gold", "reroll die 1"}
    assert (game.act("reroll die 1", 5).go_on().you.resources, game.you.hero.morale) == (means(10, 4, 2), 0)


def test_a_treasure_chest_keeps_one_of_two_dice():
    assert before("treasure_chest").act(VISIT).act(None, 0, 2).legal == {"experience", "an Artifact"}


def test_the_warriors_tomb_costs_the_hand_at_the_end_of_the_turn():
    game = before("warriors_tomb", hero={"hand": ["Attack"]}).do(VISIT, "pass", "pass")
    assert (game.you.hero.morale, game.hand) == (0, ["Attack"])
    assert game.act("end_turn").you.hero.discards == ["Attack"]


def test_necropolis_has_no_morale():
    assert before("temple", you={"faction": "necropolis"}).do(VISIT).you.hero.morale == 0


def test_the_magic_spring_reaches_three_discards():
    game = before("magic_spring", hero={"discards": ["Haste", "Slow", "Cure", "Bless"]}).do(VISIT)
    assert game.legal == {"take back Slow", "take back Cure", "take back Bless", "pass"}


def test_the_observatory_reveals_a_touching_tile_for_nothing():
    game = before("redwood_observatory").do(VISIT)
    assert game.legal == {"reveal B", "reveal C", "pass"}
    assert game.do("reveal C", "turn 0").you.moves == 2 and game.data.tiles[2].face


def test_a_step_between_two_stables_is_not_free():
    game = before("stables", fields={"A.e": {"location": "stables"}}).do(VISIT)
    assert (game.you.moves, game.do("step A.e").you.moves) == (3, 2)


def test_stables_and_trading_posts_work_again():
    assert before("stables").do(VISIT, "step A.c", VISIT).you.moves == 2
    game = before("trading_post", SWAMPLAND).do(
        VISIT, "trade", "6 gold for 1 valuable", "1 valuable for 2 materials", "pass"
    )
    assert (game.you.resources, game.do("visit").you.moves) == (means(10, 6, 1), 1)


def test_a_mine_pays_at_once_and_in_odd_rounds():
    game = before("materials_mine").do(VISIT)
    assert [game.you.resources, game.end_round().you.resources] == [means(10, 6)] * 2
    assert game.end_round().you.resources == means(20, 8)


def test_a_settlement_raises_an_income_or_reinforces():
    game = before("settlement").do(VISIT, "valuables income")
    assert (game.you.income.valuables, game.you.resources.valuables) == (1, 1)
    game = before("settlement").do(VISIT, "reinforce for free", "reinforce to Pack Griffins")
    assert "Pack Griffins" in game.you.army and game.you.resources == means(10, 4)


def test_one_building_a_round_and_dwellings_in_order():
    game = Adventure(you=RICH)
    assert "build gold_dwelling" not in game.legal
    assert game.do("build silver_dwelling").you.resources == means(91, 34, 17)
    assert not any(name.startswith("build") for name in game.legal)
    assert "build gold_dwelling" in game.end_round().legal


def test_recruiting_needs_the_dwelling_reinforcing_the_citadel_and_all_purchases_come_together():
    game = Adventure(you=RICH).do("build silver_dwelling")
    assert {name for name in game.legal if "recruit" in name} == {"recruit Few Crusaders", "recruit Few Zealots"}
    game.end_round().do("build citadel", "recruit Few Crusaders", "recruit Pack Crusaders")
    assert game.you.resources.gold == 99 - 8 - 8 - 6 - 10
    assert not any("recruit" in name for name in game.do(VISIT).legal)


def test_the_mage_guild_gives_two_searches_and_sells_one_a_round_later():
    game = Adventure(you=RICH).do("build mage_guild", "pass", "pass")
    assert game.data.decision == "turn" and "study" not in game.legal
    assert game.end_round().do("study").you.resources.gold == 99 - 4 - 6


def test_the_city_hall_pays_in_resource_rounds():
    game = Adventure(round=2, you={"buildings": {"city_hall": True}}).do("end_turn")
    assert game.legal == {"5 gold", "1 movement"}
    assert game.do("1 movement").you.moves == 4


def test_a_turn_opens_with_discarding_down_and_drawing_up_to_the_limit():
    game = Adventure(hero={"hand": ["Haste", "Slow", "Cure", "Bless", "Blind"]}).do("end_turn")
    assert "pass" not in game.legal
    assert len(game.do("discard Haste", "discard Slow", "pass").hand) == 4


def test_a_search_takes_the_top_discard_or_keeps_one_of_the_decks():
    decks = {"artifacts": {"cards": ["Rib Cage", "Speculum"], "discards": ["Angel Wings"]}}
    game = before("artifact", decks=decks).do(VISIT, "take Angel Wings")
    assert (game.hand, len(game.data.discards.artifacts)) == (["Angel Wings"], 1)
    game = before("artifact", decks=decks).do(VISIT, "search the deck", "keep Speculum")
    assert (game.hand, game.data.discards.artifacts) == (["Speculum"], ["Angel Wings", "Rib Cage"])


@pytest.mark.parametrize("top", ["Rib Cage", "Speculum"])
def test_a_searcher_chooses_the_reject_that_lies_on_top(top):
    decks = {"artifacts": {"cards": ["Rib Cage", "Speculum", "Angel Wings"]}}
    game = Adventure(decks=decks, agenda=[{"do": "search", "deck": "artifacts", "cards": 3}]).go_on()
    game.do("search the deck", "keep Angel Wings", f"leave {top} on top")
    assert (game.hand, len(game.data.discards.artifacts), game.data.discards.artifacts[-1]) == (["Angel Wings"], 2, top)


@pytest.mark.parametrize(("answer", "left"), [("remove Haste", (1, 0)), ("remove Haste from your hand", (0, 1))])
def test_the_pyramid_removes_a_card_from_the_hand_or_from_the_discards(answer, left):
    game = Adventure(hero={"hand": ["Haste"], "discards": ["Haste"]}, agenda=[{"do": "swap_card"}]).do(answer)
    assert (len(game.hand), len(game.you.hero.discards)) == left


def test_the_pyramid_offers_every_card_however_many_there_are():
    fresh = Adventure().written["decks"]
    cards = list(dict.fromkeys(fresh["spells"]["cards"] + fresh["artifacts"]["cards"]))[:40]
    game, offered = Adventure(hero={"deck": [], "discards": cards}, agenda=[{"do": "swap_card"}]), set()
    while "more options" in game.legal:
        offered |= game.legal
        game.do("more options").edit(lambda state: None)
    assert offered | game.legal == {"pass", "more options", *(f"remove {card}" for card in cards)}
    assert game.do(f"remove {cards[-1]}").you.hero.discards == cards[:-1]


def levelling(cards, **more):
    decks = {"abilities": {"cards": cards, "discards": ["Luck"]}}
    game = before("learning_stone", decks=decks, you={"faction": "stronghold", "experience": 1, "tokens": 1}, **more)
    return game.do(VISIT).act("search the deck").act(None, 0).act(None, 0)


def test_the_rulebooks_example_crag_hack_empowers_offense_at_level_2():
    game = levelling(["Offense", "Wisdom"]).do("keep Offense", "take Empowered Offense")
    assert (game.hand, game.you.tokens, game.data.discards.abilities) == (["Empowered Offense"], 0, ["Luck", "Wisdom"])
    assert game.you.hero.expert_uses == 1


def test_there_is_one_copy_of_each_empowered_card():
    game = levelling(["Offense", "Wisdom"], empowered=["Empowered Offense"]).do("keep Offense")
    assert (game.hand, game.you.tokens) == (["Offense"], 1)


def test_another_faction_may_replace_necromancy():
    assert levelling(["Necromancy", "Offense", "Wisdom"]).do("replace Necromancy").legal == {
        "keep Offense",
        "keep Wisdom",
    }


def test_level_4_gives_the_specialty():
    assert before("learning_stone", you={"experience": 5}).do(VISIT).hand == ["Catherine IV"]


def test_a_higher_level_wins_a_quick_combat_without_experience():
    game = before("windmill", marks={"guard": 1}, you={"experience": 2}, rules=PLAY).do(VISIT)
    assert (game.you.resources.valuables, game.you.experience) == (1, 2)


@pytest.mark.parametrize(("guard", "experience"), [(2, 3), (3, 4)])
def test_guards_give_1_experience_at_the_heros_level_and_2_above_it(guard, experience):
    game = before("windmill", marks={"guard": guard}, you={"experience": 2}, rules=PLAY).do(VISIT).decide_fight(0)
    assert game.you.experience == experience


def after_a_round(**you):
    """Archangels stand idle, and Peasants cannot hurt them."""
    lone = {"army": army(*[None] * 6, "castle_archangels_few"), **you}
    game = before("windmill", marks={"guard": 1}, neutrals=[{"cards": ["neutral_peasants"]}], you=lone, rules=PLAY)
    return game.do(VISIT, "deploy r0c3", "pass")


def test_each_further_round_costs_a_move_and_a_retreat_goes_back():
    assert after_a_round().do("fight on").you.moves == 1
    for game in (after_a_round().do("pass"), after_a_round(moves=1)):
        assert (game.you.field, game["A.ne"].guard, game.data.fight) == ("A.c", 1, None)


def test_a_routed_hero_goes_home_with_the_starting_units():
    you = {"field": "A.e", "army": army("castle_halberdiers_pack")}
    game = before("windmill", marks={"guard": 1}, you=you, rules=PLAY).do(VISIT).decide_fight(1)
    assert (game.you.field, game.you.army) == ("A.c", ["Few Halberdiers", "Few Marksmen", "Few Griffins"])


def test_five_units_fight_and_losing_them_with_one_in_reserve_is_a_retreat():
    creatures = ("halberdiers", "marksmen", "griffins", "crusaders", "zealots", "champions")
    you = {"field": "A.e", "army": army(*(f"castle_{name}_few" for name in creatures))}
    game = before("windmill", marks={"guard": 1}, you=you, rules=PLAY).do(VISIT, "bench 2 Few Marksmen").decide_fight(1)
    assert (game.you.field, game.you.army) == ("A.e", ["Few Marksmen"])


@pytest.mark.parametrize(
    ("bank", "answers", "gained", "morale", "unit", "searches"),
    [
        ("imp_cache", [], means(5), 0, None, []),
        ("crypt", [], means(10), 0, None, []),
        ("dwarven_treasury", [], means(13), 0, None, []),
        ("naga_bank", [], means(18, 0, 4), 0, None, []),
        ("cyclops_stockpile", [], means(0, 12, 4), 0, None, []),
        ("medusa_stores", ["3 gold", "1 valuables"], means(9, 0, 2), 0, None, []),
        ("shipwreck", [], means(9), -1, None, ["(2) the artifacts"]),
        ("derelict_ship", [], means(11), -1, None, ["(2) the spells"]),
        ("dragon_fly_hive", [], means(), 0, "Stacked Dragon Flies", []),
        ("griffin_conservatory", [], means(), 0, "Stacked Griffins", []),
        (
            "pyramid",
            ["remove Speculum", "remove Haste"],
            means(),
            0,
            None,
            ["(5) the spells", "(5) the artifacts", "(5) the spells"],
        ),
        (
            "dragon_utopia",
            ["1 artifact searches, 5 artifact cards", "1 spell searches, 5 spell cards"],
            means(40),
            0,
            None,
            ["(3) the artifacts", "(5) the artifacts", "(5) the spells"],
        ),
    ],
)
def test_each_bank_pays_its_reward_and_the_extras_for_two_stacked_guards(bank, answers, gained, morale, unit, searches):
    cards, you = {"discards": ["Speculum", "Haste"]}, {"resources": means(), "experience": 12}
    game = before("bank", marks={"bank": bank}, you=you, hero=cards, rules=PLAY | {"difficulty": "normal"})
    game.do(VISIT).decide_fight(0)
    answers, seen = list(answers), []
    while game.data.decision != "turn":
        searching = game.data.decision == "search"
        seen += [game.data.prompt.split(",")[0].removeprefix("Search ")] * searching
        game.do("pass" if searching else answers.pop(0))
    assert (game.you.resources, game.you.hero.morale, seen, game["A.ne"].used) == (gained, morale, searches, True)
    assert game.you.army[3:] == ([unit] if unit else [])


def test_with_one_stacked_guard_the_reward_unit_is_plain():
    assert (
        before("bank", marks={"bank": "griffin_conservatory"}, rules=PLAY).do(VISIT).decide_fight(0).you.army[3]
        == "Griffins"
    )


def test_a_stacked_unit_draws_a_token_for_each_fight():
    you = {"army": [{}] * 7 + [{"card": "bank_griffin_conservatory_griffins", "stacked": True}]}
    game = before("bank", marks={"bank": "imp_cache"}, you=you, rules=PLAY).do(VISIT, "deploy r2c1")
    assert game.data.fight.allies[0].stack in ("attack", "defense", "hp", "initiative")


@pytest.mark.parametrize(("restack", "name"), [(True, "Stacked Griffins"), (False, "Griffins")])
def test_a_stacked_unit_that_loses_its_token_is_stacked_again_after_the_fight(restack, name):
    you = {"army": [{}] * 7 + [{"card": "bank_griffin_conservatory_griffins", "stacked": True}]}
    game = before("bank", marks={"bank": "imp_cache"}, you=you, rules=PLAY | {"restack": restack})
    game.do(VISIT, "deploy r2c1").edit(lambda state: state["combat"]["units"][0].update(stack="none", damage=0))
    assert game.decide_fight(0).you.army == [name]


@pytest.mark.parametrize(
    ("card", "action", "gold", "moves", "discarded"),
    [
        ("Estates", "play", 13, 3, True),
        ("Estates", "play_second", 16, 3, True),
        ("Endless Sack of Gold", "play_second", 18, 3, False),
        ("Logistics", "play_second", 10, 4, True),
    ],
)
def test_cards_on_the_map(card, action, gold, moves, discarded):
    game = Adventure(hero={"hand": [card], "expert_uses": 1}).do(f"{action} {card}")
    assert (game.you.resources.gold, game.you.moves, game.you.hero.discards) == (gold, moves, [card] * discarded)


def test_an_expert_way_needs_an_expert_use_and_an_empowered_card_does_not():
    game = Adventure(hero={"hand": ["Estates", "Empowered Estates"]})
    assert "play_second Estates" not in game.legal and game.do("play Empowered Estates").you.resources.gold == 16


def test_town_portal_with_2_power_gives_a_move():
    game = Adventure(you={"field": "A.e"}, hero={"hand": ["Town Portal", "Titan's Cuirass"]})
    game.do("play Town Portal", "play_second Titan's Cuirass")
    assert (game.you.field, game.you.moves) == ("A.c", 4)


def test_angel_wings_cross_anything_and_only_the_landing_counts():
    game = before("windmill", hero={"hand": ["Angel Wings"]}).do("play Angel Wings", "step A.nw")
    assert "visit" not in game.legal and game.do(VISIT).you.resources.valuables == 0
    assert "end_turn" not in game.legal
    assert game.do("visit").you.resources.valuables == 1


def test_diplomacy_passes_equal_guards_or_hires_a_neutral():
    cards = {"hand": ["Diplomacy"], "expert_uses": 1}
    game = before("windmill", marks={"guard": 1}, hero=cards).do(VISIT, "play_second Diplomacy")
    assert (game.you.resources.valuables, game.you.experience) == (1, 0)
    game = Adventure(round=2, hero=cards, neutrals=[{"cards": ["neutral_peasants"]}]).do(
        "play Diplomacy", "hire Neutral Peasants"
    )
    assert game.end_round().you.resources.gold == 10 - 3 + 10 + 3


@pytest.mark.parametrize("faction", ["necropolis", "castle"])
def test_only_necropolis_plays_necromancy(faction):
    game = before(
        "bank", marks={"bank": "imp_cache"}, you={"faction": faction}, hero={"hand": ["Necromancy"]}, rules=PLAY
    )
    assert ("play Necromancy" in game.do(VISIT).decide_fight(0).legal) == (faction == "necropolis")
    if faction == "necropolis":
        assert game.do("play Necromancy", "reinforce to Pack Skeletons").you.resources.gold == 10 - 1 + 4


def test_under_auto_the_agent_decides_nothing_in_a_bank_fight():
    strong = {"army": army(*[None] * 6, "castle_archangels_pack")}
    game = before("bank", marks={"bank": "imp_cache"}, you=strong).act(VISIT)
    game.state = game.game.advance(game.state, 0)
    assert (game.data.decision, game["A.ne"].used) == ("turn", True)
