"""Expected values are worked out from the cards' figures: damage is Attack + die - Defense."""

import pytest
from pytest import approx

from meeplegym.envs.games.homm3.bank.tables import CONTENT
from meeplegym.envs.games.homm3.combat.tables import fresh_rows
from meeplegym.envs.games.homm3.tables.units import card_rows
from tests.envs.games.homm3.fights import MINUS, NO, PLUS, YES, ZERO, Fight, unit

HERE, NEXT, FAR = "r1c1", "r2c1", "r4c3"
LOWER_OF_TWO, HIGHER_OF_TWO, EVEN = (5 / 9, 3 / 9, 1 / 9), (1 / 9, 3 / 9, 5 / 9), (1 / 3, 1 / 3, 1 / 3)


def dummy(space, **marks):
    """5/1/8 with nothing that matters here. It has activated and retaliated, unless told otherwise."""
    return unit("few:unicorns", space, **{"activated": True, "retaliated": True, **marks})


def duel(attacker, defender, at=NEXT, mine=None, **marks):
    # The slow spare keeps the round open, so that nothing heals or activates before we look.
    return Fight(
        [unit(attacker, HERE, **(mine or {})), unit("few:dendroids", "r0c3")],
        [unit(defender, at, activated=True, **marks)],
    )


def hp(fight, *labels):
    return tuple(fight[label].hp if fight[label] else 0 for label in labels)


@pytest.mark.parametrize(
    ("attacker", "defender", "script", "left"),
    [
        ("few:crusaders", "few:minotaurs", (PLUS, MINUS), (3, 2)),  # 3+1-2, then 4-1-2
        ("few:halberdiers", "few:crusaders", (MINUS, MINUS), (1, 4)),  # no damage still draws a retaliation
        ("few:vampires", "few:minotaurs", (ZERO,), (4, 2)),  # ignores retaliation
        ("bank:nagas", "few:minotaurs", (ZERO,), (5, 2)),
        ("bank:dragon_flies", "neutral:boars", (ZERO, PLUS), (1, 1)),  # the answer is 2-2+1
        ("neutral:dread_knights", "few:unicorns", (ZERO, ZERO), (4, 4)),  # 5-(1+1)
        ("few:behemoths", "few:archangels", (ZERO, ZERO), (5, 4)),  # 6-(3-1)
        ("few:behemoths", "neutral:trolls", (ZERO, ZERO), (7, 1)),  # Defense stops at 0
        ("pack:manticores", "few:archangels", (ZERO, MINUS), (2, 3)),  # 5-0
        ("pack:ghost_dragons", "few:archangels", (PLUS, ZERO), (6, 2)),  # 7+2-3
        ("pack:dread_knights", "few:archangels", (ZERO, ZERO), (3, 4)),  # 6+1-3
        ("pack:dread_knights", "few:archangels", (MINUS, ZERO), (3, 6)),
        ("few:griffins", "few:zombies", (PLUS, ZERO), (2, 2)),  # 2+1-(1+1)
        ("few:griffins", "pack:zombies", (ZERO, ZERO), (2, 3)),  # 2-(1+1)
        ("few:griffins", "few:zombies", (ZERO, ZERO), (2, 2)),
        ("neutral:mummies", "neutral:boars", (), (4, 1)),  # no die for them, and the answer's is -1: 2-1-1
        ("few:crusaders", "neutral:mummies", (ZERO,), (3, 3)),  # 3-1-1; their retaliation does roll
        ("neutral:minotaurs", "few:unicorns", (MINUS, MINUS, ZERO), (1, 7)),  # the second -1 stands
        ("neutral:minotaurs", "neutral:mummies", (PLUS, ZERO), (3, 1)),  # a reroll undoes the forced -1
        ("neutral:champions", "few:unicorns", (PLUS, PLUS, ZERO), (3, 3)),  # 4+1+1-1
        ("neutral:champions", "neutral:manticores", (ZERO, PLUS, ZERO), (4, 5)),  # each die adds 1 Defense
        ("pack:wolf_raiders", "neutral:trolls", (PLUS, MINUS, ZERO), (1, 2)),  # 3, the answer, then 2
        ("pack:wolf_raiders", "neutral:trolls", (PLUS, ZERO), (3, 4)),  # flipped by the answer, so no second strike
        ("pack:thunderbirds", "few:unicorns", (ZERO, YES, ZERO), (2, 4)),  # 3 and a bolt
        ("pack:thunderbirds", "few:unicorns", (ZERO, NO, ZERO), (2, 5)),
        ("few:unicorns", "pack:thunderbirds", (ZERO, ZERO, YES), (4, 2)),  # lightning follows a retaliation too
    ],
)
def test_an_exchange(attacker, defender, script, left):
    assert hp(duel(attacker, defender).do("attack D1", *script), "A1", "D1") == left


@pytest.mark.parametrize(
    ("attacker", "start", "target", "odds"),
    [
        ("few:zealots", "r1c1", "r4c1", EVEN),
        ("few:zealots", "r1c1", "r2c1", LOWER_OF_TWO),
        ("few:zealots", "r0c1", "r4c3", LOWER_OF_TWO),
        ("few:zealots", "r4c1", "r0c3", LOWER_OF_TWO),
        ("neutral:zealots", "r1c1", "r2c1", EVEN),
        ("neutral:zealots", "r0c1", "r4c1", LOWER_OF_TWO),
        ("neutral:sharpshooters", "r0c1", "r4c1", EVEN),
        ("neutral:sharpshooters", "r1c1", "r2c1", EVEN),
        ("neutral:crusaders", "r1c1", "r2c1", HIGHER_OF_TWO),
    ],
)
def test_which_die_is_kept(attacker, start, target, odds):
    fight = Fight([unit(attacker, start)], [dummy(target)])  # Attack 3 against Defense 1
    assert fight.odds("attack D1", "D1") == approx(dict(zip((7, 6, 5), odds, strict=True)))


def test_halflings_keep_the_higher_die_even_point_blank():
    fight = Fight([unit("neutral:halflings", HERE)], [dummy(NEXT)])
    assert fight.odds("attack D1", "D1") == approx({8: 1 / 9, 7: 3 / 9, 6: 5 / 9})


@pytest.mark.parametrize(
    ("attacker", "defender", "odds"),
    [
        ("few:goblins", "few:zealots", {2: 5 / 9, 1: 3 / 9, 0: 1 / 9}),  # a shooter retaliates with the penalty
        ("few:goblins", "neutral:sharpshooters", {2: 5 / 9, 1: 3 / 9, 0: 1 / 9}),
        ("few:goblins", "neutral:crusaders", {2: 1 / 9, 1: 3 / 9, 0: 5 / 9}),
        ("few:dread_knights", "few:unicorns", {5: 5 / 9, 4: 3 / 9, 3: 1 / 9}),
    ],
)
def test_the_retaliations_die(attacker, defender, odds):
    assert duel(attacker, defender).odds("attack D1", "A1") == approx(odds)


def test_higher_of_two_against_lower_of_two_is_one_die():
    # The Knights' 5 kills the Crusaders on a +1; otherwise the answer is 3 + die - 2.
    odds = duel("few:dread_knights", "neutral:crusaders").odds("attack D1", "A1")
    assert odds == approx({7: 1 / 3 + 2 / 9, 6: 2 / 9, 5: 2 / 9})


def test_neutral_champions_never_keep_a_minus():
    fight = Fight([unit("neutral:champions", HERE)], [dummy(NEXT)])
    assert fight.odds("attack D1", "D1") == approx({5: 1 / 4, 4: 1 / 2, 3: 1 / 4})


@pytest.mark.parametrize(
    ("defender", "script", "left"), [("neutral:boars", (MINUS,), 4), ("few:griffins", (MINUS, PLUS), 3)]
)
def test_only_griffins_retaliate_twice_in_a_round(defender, script, left):
    assert duel("few:crusaders", defender, retaliated=True).do("attack D1", *script)["A1"].hp == left


def test_retaliation_marks_clear_with_the_round():
    fight = duel("few:crusaders", "neutral:boars").do("attack D1", MINUS, MINUS)
    assert fight["D1"].retaliated
    assert not fight.do("pass")["D1"].retaliated


def test_pack_skeletons_that_take_three_become_a_few_with_one_damage_and_answer_as_a_few():
    fight = duel("few:thunderbirds", "pack:skeletons").do("attack D1", ZERO, ZERO)
    assert (fight["D1"].card, fight["D1"].hp, fight["A1"].hp) == ("necropolis_skeletons_few", 1, 4)


def test_enough_damage_goes_through_both_sides():
    fight = duel("few:thunderbirds", "pack:skeletons").do("attack D1", PLUS)
    assert fight["D1"] is None
    assert fight.game.returns(fight.state).tolist() == [1, -1]


@pytest.mark.parametrize(("earlier", "left"), [(0, 3), (2, 1), (3, 0)])
def test_nagas_with_the_hp_token_survive_8_damage_and_not_11(earlier, left):
    fight = duel("pack:black_dragons", "bank:nagas", stack="hp", damage=earlier, retaliated=True).do("attack D1", PLUS)
    assert hp(fight, "D1") == (left,)
    assert not left or fight["D1"].stack is None


@pytest.mark.parametrize(
    ("token", "figures"),
    [("attack", (5, 1, 5, 6)), ("defense", (4, 2, 5, 6)), ("hp", (4, 1, 6, 6)), ("initiative", (4, 1, 5, 8))],
)
def test_each_stack_token(token, figures):
    nagas = duel("few:goblins", "bank:nagas", stack=token)["D1"]
    assert (nagas.attack, nagas.defense, nagas.hp, nagas.initiative) == figures


def test_stacked_abilities_need_the_token():
    assert duel("few:goblins", "bank:black_dragons", stack="attack")["D1"].attack == 5 + 1 + 3
    assert duel("few:goblins", "bank:black_dragons")["D1"].attack == 5
    assert (
        duel("few:crusaders", "bank:dwarves", stack="attack", retaliated=True).do("attack D1", ZERO, YES)["D1"].hp == 2
    )
    assert duel("few:crusaders", "bank:dwarves", retaliated=True).do("attack D1", ZERO)["D1"].hp == 1
    assert duel("bank:medusas", "neutral:trolls", FAR, mine={"stack": "hp"}).do("attack D1", ZERO)["D1"].paralysed
    assert not duel("bank:medusas", "neutral:trolls", FAR).do("attack D1", ZERO)["D1"].paralysed


def test_bank_skeletons_rise_once_and_lose_their_token_first():
    fight = duel("pack:black_dragons", "bank:skeletons", stack="hp", retaliated=True).do("attack D1", ZERO)
    assert (fight["D1"].hp, fight["D1"].stack, fight["D1"].power_spent) == (1, None, True)
    assert duel("few:crusaders", "bank:skeletons", power_spent=True).do("attack D1", ZERO)["D1"] is None


@pytest.mark.parametrize(
    ("attacker", "at", "script", "left"),
    [
        ("pack:marksmen", FAR, (PLUS, MINUS), 3),
        ("pack:marksmen", NEXT, (PLUS,), 4),
        ("pack:elves", FAR, (MINUS, PLUS), 1),
        ("pack:elves", FAR, (PLUS,), 3),
    ],
)
def test_second_shots(attacker, at, script, left):
    assert duel(attacker, "neutral:trolls", at, retaliated=True).do("attack D1", *script)["D1"].hp == left


def test_a_breath_hits_whoever_is_behind_and_only_the_target_answers():
    fight = Fight([unit("few:gold_dragons", HERE), unit("few:goblins", "r3c1")], [dummy(NEXT, retaliated=False)])
    assert hp(fight.do("attack D1", ZERO, PLUS, ZERO), "A1", "A2", "D1") == (7, 1, 4)


def test_a_breath_does_not_wrap_round_the_edge():
    fight = Fight([unit("few:gold_dragons", "r1c2"), unit("few:goblins", "r2c0")], [dummy("r1c3")])
    assert hp(fight.do("attack D1", ZERO), "A2", "D1") == (4, 4)


def test_liches_must_hit_a_neighbour_of_the_target_of_their_choice():
    allies = [unit("pack:liches", "r1c0"), unit("few:goblins", "r3c3")]
    fight = Fight(allies, [dummy(FAR), dummy("r4c2"), dummy("r3c2")]).do("attack D1", ZERO)
    assert fight.legal == {"splash D2", "splash_ally A2"}
    assert hp(fight.do("splash D2", PLUS), "D1", "D2") == (5, 6)


def test_liches_hit_themselves_if_nobody_else_is_there():
    assert hp(duel("pack:liches", "few:unicorns", retaliated=True).do("attack D1", ZERO, PLUS), "A1", "D1") == (3, 5)


def test_pack_crusaders_may_reroll_each_zero():
    fight = duel("pack:crusaders", "few:unicorns", retaliated=True).do("attack D1", ZERO)
    assert fight.legal == fight.do("reroll", ZERO).legal == {"reroll", "pass"}
    assert fight.do("reroll", PLUS)["D1"].hp == 4
    assert duel("pack:crusaders", "few:unicorns", retaliated=True).do("attack D1", ZERO).do("pass")["D1"].hp == 5


def test_pack_champions_reroll_once_and_only_after_moving():
    assert duel("pack:champions", "few:unicorns", retaliated=True).do("attack D1", MINUS)["D1"].hp == 4
    fight = duel("pack:champions", "few:unicorns", "r3c1", retaliated=True).do("move r2c1").do("attack D1", MINUS)
    assert fight.do("reroll", ZERO)["D1"].hp == 3


def test_archangels_may_cancel_one_lethal_attack_on_another_unit():
    def attacked(**marks):
        defenders = [unit("few:goblins", NEXT, activated=True), unit("pack:archangels", FAR, activated=True, **marks)]
        return Fight([unit("few:unicorns", HERE), unit("few:dendroids", "r0c3")], defenders).do("attack D1", ZERO)

    assert (attacked().player, attacked().legal) == (1, {"rescue", "pass"})
    saved = attacked().do("rescue")
    assert (hp(saved, "A1", "D1"), saved["D2"].power_spent) == ((8, 4), True)
    assert attacked().do("pass")["D1"] is None
    assert attacked(power_spent=True)["D1"] is None
    assert duel("few:unicorns", "pack:archangels", damage=9, retaliated=True).do("attack D1", ZERO)["D1"].max_hp == 8


def test_paralysis_is_answered_costs_an_activation_and_ends_with_any_attack():
    fight = duel("neutral:azure_dragons", "few:behemoths").do("attack D1", MINUS, ZERO)
    assert (fight["D1"].paralysed, fight["A1"].hp) == (True, 7)
    fight = Fight([unit("few:zombies", "r0c0")], [unit("few:griffins", FAR, paralysed=True)], phase="next").do()
    assert (fight.data.active.label, fight["D1"].paralysed, fight["D1"].activated) == ("A1", False, True)
    woken = duel("few:goblins", "few:crusaders", paralysed=True).do("attack D1", MINUS, MINUS)
    assert (woken["D1"].hp, woken["D1"].paralysed, woken["A1"].hp) == (4, False, 2)


@pytest.mark.parametrize(
    ("attacker", "defender", "script", "paralysed"),
    [
        ("few:goblins", "pack:medusas", (ZERO, MINUS), True),
        ("few:goblins", "few:medusas", (ZERO, MINUS, YES), True),
        ("few:goblins", "few:medusas", (ZERO, MINUS, NO), False),
        ("neutral:troglodytes", "pack:medusas", (ZERO, MINUS), False),
    ],
)
def test_medusas_paralyse_when_they_retaliate(attacker, defender, script, paralysed):
    assert duel(attacker, defender).do("attack D1", *script)["A1"].paralysed == paralysed


def test_pack_behemoths_corrode_for_good():
    fight = duel("pack:behemoths", "pack:archangels", retaliated=True).do("attack D1", ZERO)
    assert (fight["D1"].hp, fight["D1"].defense) == (4, 2)


def test_neutral_halberdiers_shield_their_neighbours_and_not_themselves():
    defenders = [dummy(FAR), unit("neutral:halberdiers", "r4c2")]
    assert Fight([unit("few:zealots", HERE)], defenders).do("attack D1", ZERO, YES)["D1"].hp == 7
    assert Fight([unit("few:zealots", HERE)], defenders).do("attack D2", ZERO)["D2"].hp == 1


def test_vampires_heal_after_attacking_and_before_the_answer():
    assert duel("pack:vampires", "few:unicorns", mine={"damage": 3}).do("attack D1", ZERO)["A1"].hp == 3
    assert duel("bank:vampires", "few:goblins", mine={"damage": 2}).do("attack D1", ZERO, ZERO)["A1"].hp == 2


def test_trolls_regenerate_even_while_paralysed():
    fight = Fight([unit("neutral:trolls", HERE, damage=5, paralysed=True)], [unit("few:zombies", FAR)], phase="next")
    assert fight.do()["A1"].hp == 5


def test_enchanters_must_heal_another_unit_or_else_hit_harder():
    allies = [unit("neutral:enchanters", HERE, damage=1), unit("few:dendroids", "r0c0", damage=3)]
    fight = Fight(allies, [dummy(FAR)], phase="next").do()
    assert fight.legal == {"heal A2"}
    assert hp(fight.do("heal A2").do("attack D1", ZERO), "A2", "D1") == (4, 5)
    assert Fight(allies[:1], [dummy(FAR)], phase="next").do().do("attack D1", ZERO)["D1"].hp == 4


def test_ogres_boost_a_ground_or_flying_ally_for_two_rounds_counting_this_one():
    allies = [unit("pack:ogres", HERE), unit("few:dendroids", "r0c0"), unit("few:orcs", "r0c3", activated=True)]
    fight = Fight(allies, [dummy(FAR)])
    assert {name for name in fight.legal if "boost" in name} == {"boost A2"}
    attacks = [fight.do("boost A2")["A2"].attack] + [fight.do("pass")["A2"].attack for _ in range(5)]
    assert attacks == [6, 6, 6, 6, 6, 4]


def test_ghost_dragons_push_their_target_out_of_retaliation_and_its_owner_picks_the_space():
    fight = duel("neutral:ghost_dragons", "few:unicorns").do("attack D1", ZERO, YES)
    assert (fight.player, fight.spaces()) == (1, {"r2c0", "r2c2", "r3c1"})
    assert (fight.do("move r3c1")["D1"].space, fight["A1"].hp) == ("r3c1", 6)


def test_the_cards_are_those_of_five_factions_the_core_neutrals_and_the_banks():
    rows = card_rows(CONTENT.built_in).values()
    assert sum(row.side in ("few", "pack") for row in rows) == 5 * 7 * 2
    assert sum(row.side == "bank" for row in rows) == 19
    decks = [
        sum(row.copies for row in rows if (row.side, row.tier) == ("neutral", tier))
        for tier in ("bronze", "silver", "gold", "azure")
    ]
    assert decks == [14, 11, 12, 4]


def test_an_observation_tells_apart_any_two_sets_of_abilities():
    seen = {}
    for number, row in card_rows(CONTENT.built_in).items():
        traits = tuple(fresh_rows(CONTENT.built_in).rows[number].trait)
        assert max(map(abs, traits)) <= 1, row.id
        in_any_fight = {printed for printed in row.printed if printed.level}  # the others act on heroes alone
        assert seen.setdefault(traits, in_any_fight) == in_any_fight, row.id
