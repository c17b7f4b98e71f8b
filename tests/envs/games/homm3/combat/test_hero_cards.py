"""A hero's cards in a fight. Few Crusaders (3/2/4) face Few Dendroids (4/2/5), unless a test says otherwise."""

import pytest

import meeplegym
from tests.envs.games.homm3.fights import MINUS, NO, PLUS, YES, ZERO, Fight, unit


def duel(hand, theirs=(), *, ours="few:crusaders", foe="few:dendroids", more=(), marks=None, foe_marks=None, **hero):
    heroes = [{"hand": hand, **hero}, {"hand": list(theirs)}]
    defenders = [unit(foe, "r2c0", **(foe_marks or {})), *more]
    return Fight([unit(ours, "r1c0", **(marks or {}))], defenders, rules={"hero": "catherine"}, heroes=heroes)


def hand(fight):
    return [card.name for card in fight.data.hero.hand]


@pytest.mark.parametrize(
    ("card", "action", "die", "damage"),
    [
        ("Attack", "play", ZERO, 2),
        ("Attack", "play_second", ZERO, 3),
        ("Catherine I", "play", ZERO, 3),
        ("Bloodlust", "play", ZERO, 2),
        ("Curse", "play", ZERO, 2),
        ("Prayer", "play", MINUS, 1),
        ("Centaur's Axe", "play", PLUS, 4),
    ],
)
def test_a_card_changes_one_strike(card, action, die, damage):
    fight = duel([card], expert_uses=1).do("attack D1").do(f"{action} {card}").do("pass", die, MINUS)
    assert (fight["D1"].hp, fight["A1"].hp) == (5 - damage, 3)


@pytest.mark.parametrize("card", ["Defense", "Stone Skin", "Weakness"])
def test_the_struck_side_has_its_say(card):
    fight = duel([], [card]).do("attack D1")
    assert fight.player == 1
    assert fight.do(f"play {card}").do("pass", PLUS, MINUS)["D1"].hp == 4


def test_bless_rolls_no_die_and_is_not_for_shooters():
    assert duel(["Bless"]).do("attack D1").do("play Bless").do("pass", MINUS)["D1"].hp == 4
    assert duel(["Bless"], ours="few:zealots").do("attack D1").legal == {"pass"}


def arrow(*boosts, cards=(), **more):
    fight = duel(["Magic Arrow", *boosts, *cards], **more).do("play Magic Arrow").do("aim D1")
    for boost in boosts:
        fight.do(f"{'play_second' if boost == 'Haste' else 'play'} {boost}")
    return fight.do("pass") if boosts or cards else fight


@pytest.mark.parametrize(("boosts", "damage"), [((), 1), (("Power",), 2), (("Power", "Haste"), 3)])
def test_magic_arrow_ignores_defense_and_grows_with_power(boosts, damage):
    assert arrow(*boosts)["D1"].hp == 5 - damage


def test_one_spell_a_round_and_knowledge_takes_it_back():
    assert "play Slow" not in arrow(cards=["Slow"]).legal
    fight = duel(["Magic Arrow", "Knowledge"], expert_uses=1).do("play Magic Arrow").do("aim D1")
    assert "play Magic Arrow" in fight.do("play_second Knowledge").do("pass").legal


def test_expert_mysticism_takes_back_the_spell_and_all_that_powered_it():
    fight = (
        duel(["Magic Arrow", "Power", "Magic Arrow", "Mysticism"], expert_uses=1).do("play Magic Arrow").do("aim D1")
    )
    fight.do("play Power").do("play_second Magic Arrow").do("play_second Mysticism").do("pass")
    assert sorted(hand(fight)) == ["Magic Arrow", "Magic Arrow", "Power"]


def test_units_that_resist_spells():
    assert arrow("Power", "Haste", foe="bank:gold_golems")["D1"].hp == 4 - 1
    assert arrow("Power", foe="pack:pegasi")["D1"].hp == 6 - 1
    assert "play Magic Arrow" not in duel(["Magic Arrow"], foe="bank:water_elementals").legal
    assert "play Haste" not in duel(["Haste"], foe="bank:faerie_dragons", foe_marks={"stack": "hp"}).legal
    for roll, hp in ((YES, 3), (NO, 2)):
        assert duel(["Magic Arrow"], foe="few:dwarves").do("play Magic Arrow").do("aim D1", roll)["D1"].hp == hp


def test_resistance_voids_a_weak_spell():
    fight = duel(["Magic Arrow"], ["Resistance"]).do("play Magic Arrow").do("aim D1")
    assert fight.do("play Resistance")["D1"].hp == 5


def test_a_tier_limits_blind_and_bank_units_escape_it():
    assert not duel(["Blind"]).do("play Blind").do("aim D1")["D1"].paralysed
    assert duel(["Blind", "Power"]).do("play Blind").do("aim D1").do("play Power").do("pass")["D1"].paralysed
    assert "play Blind" not in duel(["Blind"], foe="bank:nagas").legal


def test_chain_lightning_and_fireball_hit_friends_too():
    far = [unit("few:elves", "r4c3")]
    fight = duel(["Chain Lightning"], more=far).do("play Chain Lightning").do("aim D1").do("aim A1")
    assert (fight["D1"].hp, fight["A1"].hp, fight["D2"].hp) == (4, 3, 2)
    assert duel(["Fireball"], more=far).do("play Fireball").do("aim D1").legal == {"aim A1", "pass"}


@pytest.mark.parametrize(
    ("card", "target", "figure", "value"),
    [
        ("Haste", "A1", "initiative", 6),
        ("Slow", "D1", "initiative", 2),
        ("Catherine IV", "A1", "max_hp", 6),
        ("Crag Hack I", "A1", "attack", 4),
        ("Cure", "A1", "hp", 3),
    ],
)
def test_lasting_effects_and_healing(card, target, figure, value):
    assert duel([card], marks={"damage": 2}).do(f"play {card}").do(f"aim {target}")[target][figure] == value


def test_teleport_and_fire_shield():
    fight = duel(["Teleport"], ours="few:griffins").do("play Teleport").do("aim A1").do("move r4c3")
    assert fight["A1"].space == "r4c3"
    fight = duel(["Fire Shield"]).do("play Fire Shield").do("aim A1").do("attack D1", MINUS, MINUS)
    assert fight["D1"].hp == 4


def test_resurrection_cancels_a_lethal_strike_and_the_retaliation():
    fight = duel([], ["Resurrection"], foe="few:skeletons").do("attack D1", PLUS).do("play Resurrection")
    assert (fight["D1"].hp, fight["A1"].hp) == (2, 4)


def test_morale_rerolls_the_die():
    fight = duel([], morale=1).do("attack D1", MINUS).do("reroll", PLUS).do("pass", MINUS)
    assert (fight["D1"].hp, fight.data.hero.morale) == (3, 0)


def test_halberdiers_void_a_die_for_a_card():
    fight = duel([], ["Haste"], ours="few:skeletons", foe="pack:halberdiers").do("attack D1", PLUS).do("sacrifice")
    assert fight.do("discard Haste").do("pass", MINUS)["D1"].hp == 1


def test_a_cost_is_paid_and_a_played_card_cannot_draw_itself():
    fight = duel(["Titan's Gladius", "Haste"]).do("attack D1").do("play Titan's Gladius").do("discard Haste")
    assert fight.data.strike.extra_attack == 3
    assert hand(duel(["Offense"]).do("attack D1").do("play Offense").do()) == []


def test_bank_wraiths_cost_a_card_with_each_strike():
    assert duel(["Haste"], foe="bank:wraiths").do("attack D1", MINUS, MINUS).legal == {"discard Haste"}


def test_the_enemy_sees_only_the_size_of_a_hand():
    enemy = duel([], ["Haste", "Slow"]).data.enemy_hero
    assert (enemy.hand, enemy.hand_size) == (None, 2)


@pytest.mark.parametrize(("level", "cards", "uses"), [(1, 4, 0), (4, 5, 2), (7, 7, 3)])
def test_the_hero_parameter_deals_a_hand(level, cards, uses):
    game = meeplegym.load_game("CreatureBank", hero="Crag Hack", hero_level=level)
    hero = game.view(game.initial(0)).data.hero
    assert (hero.hand_size, hero.expert_uses) == (cards, uses)
