"""Tactical cards: when they are played, what they do, and what stays secret."""

import numpy as np
import pytest

import meeplegym
from meeplegym.envs.games.battlelore.state import Effect
from tests.envs.games.battlelore.battles import FULL_COUNCIL, TACTICS, Battle, dice, field

FOOT, FOE = "medium_infantry g4", "medium_infantry g5"
SUPPORTED = "medium_infantry g5, heavy_infantry f5, heavy_infantry h5"


def holding(*cards, lore=9, **levels):
    return {"tactics": list(cards), "lore": lore, "council": FULL_COUNCIL | levels}


def test_each_leader_has_at_least_ten_cards_with_reactions_among_them():
    for leader in FULL_COUNCIL:
        cards = [card for card in TACTICS.values() if card.leader == leader]
        assert len({(card.moment, card.fight, card.text()) for card in cards}) >= 10
        assert any(card.reaction for card in cards)
    assert {effect for card in TACTICS.values() for effect in card.amounts(3)} == set(Effect)


def test_a_card_is_offered_only_at_its_moment_for_its_unit_and_if_it_can_be_paid_for():
    hand = holding("staff_conference", "forced_march", "double_time", "cold_steel", "thundering_charge", commander=3)
    battle, offers = Battle(FOOT, FOE, ours=hand), []
    for action in ("command forward", "order S1", "stay", "do not attack"):
        offers.append(battle.offered("play"))
        battle.do(action)
    assert offers == [{"staff_conference"}, {"forced_march"}, {"double_time"}, {"cold_steel"}]
    assert Battle(FOOT, FOE, ours=holding("cold_steel", lore=1)).engage().offered("play") == set()
    shooting = Battle("light_infantry g3", FOE, ours=holding("cold_steel", "aimed_volley")).engage()
    assert shooting.offered("play") == {"aimed_volley"}


def test_one_card_in_your_turn_and_one_in_your_opponents():
    theirs = holding("close_ranks", "fortune_of_war") | {"commands": ["forward"]}
    battle = Battle(FOOT, FOE, ours=holding("double_time", "cold_steel", "form_square"), theirs=theirs)
    battle.do("command forward", "pass", "order S1", "play double_time", "pass", "stay")
    assert battle.offered("play") == set()
    battle.do("attack N1", "pass", roll=dice(helmets=2)).do("play fortune_of_war", roll=dice(helmets=1))
    assert (battle.unit("N1").figures, battle.lore, battle.phase) == (3, (8, 7), "buy")
    battle.finish_turn().do("command forward", "pass", "order N1", "stay", "attack S1")
    assert (battle.mover, battle.legal) == (0, {"pass", "play form_square"})


@pytest.mark.parametrize(("level", "cost", "count"), [(0, 5, 5), (1, 2, 5), (2, 2, 6), (3, 2, 7)])
def test_a_card_acts_at_its_generals_level_and_costs_three_more_without_him(level, cost, count):
    battle = Battle(FOOT, FOE, ours=holding("cold_steel", infantry=level)).engage().do("play cold_steel")
    assert (battle.lore[0], battle.action("attack N1").dice, battle.data().tactic_discards) == (
        9 - cost,
        count,
        ["cold_steel"],
    )


def test_being_asked_for_a_reaction_tells_nothing_about_a_hand():
    shown = []
    for card in ("close_ranks", "canister"):
        battle, seen = Battle(FOOT, FOE, theirs=holding(card)), []
        for action in ("command forward", "pass", "order S1", "stay", "attack N1", "pass"):
            battle.do(action, roll=dice(helmets=1) if battle.phase == "answer_attack" else ())
            view = battle.game.view(battle.state, 0)
            seen.append((battle.mover, view.obs.tobytes(), view.text, view.picture.svg()))
        shown.append(seen)
        assert battle.legal == ({"pass", "play close_ranks"} if card == "close_ranks" else {"pass"})
    assert shown[0] == shown[1]


def test_an_environment_asks_even_when_passing_is_all_that_the_hand_allows():
    battle = Battle(FOOT, FOE, theirs=holding("canister"))
    env = meeplegym.make_aec("LoreBattle", scenario=battle.game.rules.scenario, content="revision_1")
    env.reset(seed=0, options={"position": battle.game.to_json(battle.state)})
    first = env.agent_selection
    env.step(battle.action("command forward").id)
    assert env.agent_selection != first
    assert np.flatnonzero(env.last()[0]["action_mask"]).tolist() == [0]


@pytest.mark.parametrize("theirs", [holding(), holding("close_ranks", lore=0)])
def test_nobody_is_asked_whom_everyone_knows_to_be_unable(theirs):
    assert Battle(FOOT, FOE, theirs=theirs).engage().do("attack N1", roll=dice(helmets=1)).unit("N1").figures == 3


@pytest.mark.parametrize("seat", [0, 1])
def test_both_hands_are_secret(seat):
    game = meeplegym.load_game("LoreBattle")
    state = game.initial(3)
    twins = [game.resample(state, seat, seed) for seed in range(8)]
    for hand in ("commands", "tactics"):
        assert len({str(game.view(twin, 1 - seat).data[hand]) for twin in twins}) > 4
    assert len({(game.view(one, seat).text, game.observe(one, seat).tobytes()) for one in [state, *twins]}) == 1


def test_a_drawn_card_is_told_only_to_its_owner():
    told = []

    def watcher(view):
        told.extend((view.seat, event.side) for event in view.events if event.kind == "draw")
        return view.legal[-1]

    meeplegym.evaluate("LoreBattle", watcher, "heuristic", 2, split="validation", max_steps=25)
    assert set(told) == {(0, "south"), (1, "north")}


def test_gaining_and_taking_lore():
    assert Battle(FOOT, FOE, ours=holding("staff_conference", lore=0, commander=2)).do(
        "play staff_conference"
    ).lore == (3, 0)
    assert Battle(FOOT, FOE, ours=holding("spy_in_the_camp", lore=1), theirs={"lore": 1}).do(
        "play spy_in_the_camp"
    ).lore == (1, 0)


def test_a_rally_restores_no_more_than_was_lost():
    army = "medium_infantry g4 3, heavy_infantry a1, light_cavalry b1 1"
    battle = Battle(army, FOE, ours=holding("fresh_drafts", infantry=3)).do("play fresh_drafts")
    assert battle.legal == {"rally S1"}
    assert (battle.do("rally S1").unit("S1").figures, battle.phase) == (4, "command")


def test_a_barrage_needs_range_but_not_sight():
    battle = Battle(
        "light_artillery g1, heavy_infantry g3", f"{FOE}, heavy_infantry g9", ours=holding("opening_barrage")
    )
    assert battle.do("play opening_barrage").legal == {"bombard N1"}
    battle.do("bombard N1", roll=dice(helmets=1, shields=1, flags=1)).do("retreat to g6")
    assert (battle.unit("N1").figures, battle.phase) == (2, "command")


def test_more_orders_neither_use_nor_share_the_command_cards():
    battle = Battle(
        f"{FOOT}, light_cavalry a1, heavy_infantry m1", FOE, commands=["leadership"], ours=holding("the_line_advances")
    )
    assert battle.do("command leadership", "play the_line_advances").offered("order") == {"S1", "S3"}
    assert battle.do("order S1").offered("order") == {"S2", "S3"}
    assert battle.do("order S2", "end movement").action("attack N1").dice == 3


def test_cards_that_help_a_move():
    woods = field({"woods": ["b1"]})
    hemmed_in = Battle("heavy_cavalry a1, heavy_infantry a2", FOE, game=woods, ours=holding("spur_on")).order("S1")
    assert {"d1", "e1"} & hemmed_in.do("play spur_on").offered("move") == {"d1"}
    gun = Battle("heavy_artillery g1", FOE, ours=holding("limber_up")).order("S1").do("play limber_up", "move to g3")
    assert gun.do("attack N1", roll=dice(shields=1)).phase == "retreat"


def test_cards_that_help_the_guns():
    blind = Battle("medium_artillery e5", FOE, game=field({"woods": ["f5", "g5"]}), ours=holding("plunging_fire"))
    assert blind.do("command forward", "play plunging_fire", "order S1", "stay").action("attack N1").dice == 3
    far = Battle("light_artillery b5", FOE, ours=holding("full_charge"))
    assert far.do("command forward", "play full_charge", "order S1", "stay").offered("attack") == {"N1"}
    twice = Battle("light_artillery e5", FOE, ours=holding("rapid_fire")).engage().do("play rapid_fire")
    assert twice.do("attack N1", roll=dice(1)).do("attack N1", roll=dice(1)).unit("N1").figures == 2
    assert twice.phase == "buy"


def test_flags_that_hit_and_an_attack_without_an_answer():
    canister = Battle("medium_artillery g4", FOE, ours=holding("canister")).engage()
    assert canister.do("play canister", "attack N1", roll=dice(shields=1, flags=1)).unit("N1").figures == 2
    storm = Battle(FOOT, SUPPORTED, ours=holding("storming_party")).engage()
    assert storm.do("play storming_party", "attack N1", roll=dice()).phase == "buy"


def test_a_cards_effect_ends_with_the_turn():
    battle = Battle(FOOT, FOE, ours=holding("cold_steel")).engage().do("play cold_steel").finish_turn()
    assert (battle.data().own.in_force, battle.unit("S1").inspired) == ({}, False)


def test_reactions_to_a_command_card():
    capped = Battle(f"{FOOT}, heavy_infantry a1", FOE, theirs=holding("captured_courier"))
    assert capped.do("command forward", "play captured_courier", "order S1").phase == "move"
    slowed = Battle("heavy_cavalry g1", "light_cavalry g9", theirs=holding("harassing_screen"))
    assert slowed.do("command forward", "play harassing_screen", "order S1").offered("move") == {"f1", "h1", "f2", "g2"}


def attacked(card, north=FOE, south=FOOT, **levels):
    return Battle(south, north, theirs=holding(card, **levels)).do(
        "command forward", "pass", "order S1", "stay", "attack N1"
    )


def test_a_cancelled_card_stays_paid_for():
    battle = Battle(FOOT, FOE, ours=holding("cold_steel", "battle_fury"), theirs=holding("countermand"))
    battle.do("command forward", "pass", "order S1", "stay", "play cold_steel", "play countermand")
    assert (battle.lore, battle.action("attack N1").dice, battle.offered("play")) == ((7, 7), 3, set())


def test_a_square_takes_dice_away_and_battles_back():
    battle = attacked("form_square")
    with pytest.raises(ValueError, match="cannot happen"):
        battle.do("play form_square", roll=dice(helmets=3))
    assert battle.do("play form_square", roll=dice(helmets=2)).data().strike.blow == "battle_back"


def test_a_first_strike_takes_the_place_of_the_battle_back():
    battle = attacked("stand_and_receive", SUPPORTED).do("play stand_and_receive", roll=dice(helmets=1))
    battle.do(None, roll=dice(helmets=2))
    assert (battle.unit("S1").figures, battle.unit("N1").figures, battle.phase) == (3, 2, "draw")
    driven = attacked("stand_and_receive").do("play stand_and_receive", roll=dice(flags=1)).do("retreat to g3")
    assert (driven.unit("N1").figures, driven.phase) == (4, "draw")


def test_a_feigned_flight_escapes_both_the_dice_and_a_pursuit():
    battle = attacked("feigned_flight", "light_cavalry g5", "medium_cavalry g4", cavalry=2).do("play feigned_flight")
    assert battle.legal == {"retreat to f6", "retreat to g6"}
    assert battle.do("retreat to g6", "stand firm", "advance to g5").phase == "draw"
    assert attacked("feigned_flight", "light_cavalry g9", "medium_cavalry g8").legal == {"pass"}


def test_reactions_to_a_roll():
    armoured = attacked("close_ranks", infantry=2).do("pass", roll=dice(helmets=3)).do("play close_ranks")
    assert armoured.unit("N1").figures == 3
    firm = attacked("not_one_step_back").do("pass", roll=dice(flags=1)).do("play not_one_step_back")
    assert firm.do("stand firm", roll=dice(helmets=1)).unit("S1").figures == 3
    again = attacked("fortune_of_war").do("pass", roll=dice(helmets=2, lore=1)).do("play fortune_of_war", roll=dice())
    assert (again.unit("N1").figures, again.lore) == (4, (0, 7))
