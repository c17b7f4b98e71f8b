"""Attacks, captures, healing and their abilities. Figures are those of the printed dials."""

import pytest

from tests.envs.games.mage_knight.conquests import NO, YES, Conquest, die, hero, total, troop

KNIGHT = troop("liege_knight", "i8", "west")  # defense 17


def order(**given):
    return Conquest(**given).do("pick W1")


@pytest.mark.parametrize(("roll", "theirs", "ours"), [(7, 0, 0), (8, 2, 0), (12, 3, 0), (2, 0, 1)])
def test_two_dice_and_attack_must_reach_defense(roll, theirs, ours):
    at = order(W1=troop("zombie", "h8"), X1=KNIGHT).do("attack X1", total(roll))
    assert (at["X1"].wounds, at["W1"].wounds, at.data.actions) == (theirs, ours, 1)


def test_the_odds_of_an_attack_are_those_of_two_dice():
    at = order(W1=troop("zombie", "h8"), X1=KNIGHT)
    odds = sorted(36 * odds for odds, _ in at.game.outcomes(at.state, "attack X1"))
    assert odds == pytest.approx([1, 1, 14, 20])


def test_a_12_always_hits_and_a_2_always_misses():
    hopeless = order(W1=troop("leech_medic", "h8", wounds=3), X1=KNIGHT)
    assert hopeless.needs("attack X1") == 13 and hopeless.do("attack X1", total(12))["X1"].wounds == 2
    certain = order(W1=troop("nightstalker", "h8"), X1=troop("zombie", "i8", "west"))
    assert certain.needs("attack X1") == 1 and certain.do("attack X1", total(2))["X1"].wounds == 0


@pytest.mark.parametrize(("facing", "allowed"), [("east", True), ("north-east", True), ("north-west", False)])
def test_close_attacks_need_the_front_arc(facing, allowed):
    assert ("attack X1" in order(W1=troop("zombie", "h8", facing), X1=KNIGHT).legal) == allowed


@pytest.mark.parametrize(
    ("more", "needs"),
    [
        ({"X1": troop("liege_knight", "i8", "east")}, 7),
        ({"terrain": {"i8": "elevated"}}, 9),
        ({"terrain": {"i8": "elevated", "h8": "elevated"}}, 8),
        ({"terrain": {"i8": "hindering"}}, 8),
        ({"towns": [{"hex": "i8", "walls": "castle"}]}, 10),
        ({"X1": troop("imp", "i8", "west"), "X2": troop("liege_knight", "j8")}, 8),
    ],
    ids=["rear", "uphill", "level", "woods", "castle", "defend"],
)
def test_close_modifiers(more, needs):
    assert order(**{"W1": troop("zombie", "h8"), "X1": KNIGHT, **more}).needs("attack X1") == needs


def shooting(**more):
    """A crossbowman, attack 7 and range 8 inches, three hexes from defense 12."""
    return order(**{"W1": troop("utem_crossbowman", "g8"), "X1": troop("zombie", "j8"), **more})


@pytest.mark.parametrize(
    ("more", "needs"),
    [
        ({}, 5),
        ({"terrain": {"h8": "deep_water", "i8": "shallow_water"}}, 5),
        ({"terrain": {"h8": "hindering", "i8": "hindering"}}, 6),
        ({"terrain": {"j8": "elevated"}}, 6),
        ({"terrain": {"g8": "elevated", "h8": "elevated"}}, 5),
        ({"towns": ["j8"]}, 6),
        ({"X1": troop("slasher", "j8")}, 15 + 2 - 7),
        ({"X1": troop("nightstalker", "j8")}, 16 - 7),
        ({"X1": troop("zombie", "h9"), "terrain": {"h8": "blocking"}}, 5),
    ],
    ids=["plain", "water", "woods", "uphill", "downhill", "on watch", "armor", "stealth in the open", "along an edge"],
)
def test_shot_modifiers(more, needs):
    assert shooting(**more).needs("attack X1") == needs


@pytest.mark.parametrize(
    "more",
    [
        {"X1": troop("zombie", "k8")},
        {"X1": troop("zombie", "e8")},
        {"terrain": {"h8": "blocking"}},
        {"terrain": {"h8": "elevated"}},
        {"W2": troop("imp", "h8")},
        {"W2": troop("imp", "k8")},
        {"X2": troop("imp", "f8")},
        {"W2": troop("imp", captor="X1")},
        {"X1": troop("zombie", "j8", protected=True), "towns": ["j8"]},
        {"W1": troop("utem_crossbowman", "g8", protected=True), "towns": ["g8"]},
        {"X1": troop("nightstalker", "j8"), "terrain": {"i8": "hindering"}},
        {"W1": troop("shaman", "g8", wounds=4)},
        {"W1": troop("utem_crossbowman", "g8", wounds=3)},
        {"X1": troop("zombie", "h9"), "terrain": {"h8": "blocking", "g9": "blocking"}},
    ],
    ids=lambda more: "+".join(more),
)
def test_shots_that_are_not_allowed(more):
    assert "attack X1" not in shooting(**more).legal


def test_a_wide_arc_reaches_square_to_the_side():
    assert "attack X1" in order(W1=hero("mage_king_alment_lan", "h8"), X1=troop("zombie", "g10")).legal
    assert "attack X1" not in order(W1=hero("arman_gessep", "h8"), X1=troop("zombie", "g10")).legal


def test_taking_shelter_is_free():
    at = order(W1=troop("zombie", "h8"), towns=["h8"]).do("shelter", "stand down")
    assert (at["W1"].protected, at["W1"].fatigue, at.data.actions) == (True, 0, 2)


def test_two_targets_share_one_roll():
    at = order(W1=troop("noble_archer", "g8"), X1=troop("zombie", "j8"), X2=troop("liege_knight", "g11"))
    at.do("declare two targets", "attack X1", "attack X2", total(8))
    assert (at["X1"].wounds, at["X2"].wounds) == (1, 0)


def test_flame_deals_one_to_the_target_and_those_beside_it():
    others = {"X2": troop("zombie", "k8"), "X3": troop("nightstalker", "j9"), "X4": troop("zombie", "l8")}
    at = shooting(W1=troop("amotep_gunner", "g8"), **others).do("declare flame", "attack X1", total(4))
    assert [at[f"X{number}"].wounds for number in (1, 2, 3, 4)] == [1, 1, 0, 0]


def test_magic_blast_ignores_obstacles_but_not_immunity():
    mage = {"W1": hero("mage_king_alment_lan", "g8"), "terrain": {"h8": "blocking", "j8": "hindering"}}
    assert shooting(**mage).do("declare magic blast", "attack X1", total(4), die(4))["X1"].wounds == 4
    assert "declare magic blast" not in shooting(**mage, X1=troop("deep_spawn", "j8")).legal


@pytest.mark.parametrize(("target", "wounds"), [("zombie", 2), ("deep_spawn", 1)])
def test_magic_enhancement(target, wounds):
    assert shooting(W2=troop("shaman", "f8"), X1=troop(target, "j8")).do("attack X1", total(9))["X1"].wounds == wounds


def test_toughness_softens_attacks_but_not_pushing_or_a_2():
    at = order(W1=troop("zombie", "h8"), X1=troop("steam_golem", "i8", "west")).do("attack X1", total(8))
    assert at["X1"].wounds == 1
    assert order(W1=troop("steam_golem", "h8", fatigue=1), X1=KNIGHT).do("attack X1", total(2))["W1"].wounds == 2


def test_weapon_master_may_roll_for_damage():
    at = order(W1=troop("crystal_bladesman", "h8"), X1=KNIGHT).do(
        "declare weapon master", "attack X1", total(9), die(6)
    )
    assert at["X1"].wounds == 6


def test_sweep_strikes_everyone_in_front():
    enemies = {f"X{number}": troop("zombie", place, "west") for number, place in enumerate(["i8", "h9", "g8"], 1)}
    at = order(W1=hero("lord_oren", "h8"), **enemies).do("declare sweep", total(3))
    assert [at[name].wounds for name in enemies] == [3, 3, 0]


@pytest.mark.parametrize(("facing", "wounds"), [("east", 4), ("west", 2)])
def test_sneak_attack_doubles_damage_from_the_rear(facing, wounds):
    at = order(W1=hero("zenephret", "h8"), X1=troop("liege_knight", "i8", facing))
    assert at.do("attack X1", total(9))["X1"].wounds == wounds


@pytest.mark.parametrize(("dodges", "wounds"), [(YES, 0), (NO, 2)])
def test_dodge(dodges, wounds):
    at = order(W1=troop("zombie", "h8"), X1=hero("zenephret", "i8", "west", level=5))
    assert at.do("attack X1", total(7), dodges)["X1"].wounds == wounds


def test_vampirism_heals_on_dealing_damage():
    at = order(W1=troop("seething_knight", "h8", wounds=6), X1=KNIGHT)
    assert at.do("attack X1", total(11))["W1"].wounds == 5


@pytest.mark.parametrize(("healer", "place"), [("leech_medic", "i8"), ("mending_priestess", "j8")])
@pytest.mark.parametrize(("roll", "wounds"), [(2, 4), (3, 2), (12, 1)])
def test_healing_restores_two_clicks(healer, place, roll, wounds):
    at = order(W1=troop(healer, "h8"), W2=troop("zombie", place, wounds=4))
    assert at.do("declare heal", "heal W2", total(roll))["W2"].wounds == wounds


def test_healing_stops_at_a_heros_level_and_needs_peace():
    pair = {"W1": troop("leech_medic", "h8"), "W2": hero("lord_oren", "i8", wounds=1)}
    assert order(**pair).do("declare heal", "heal W2", total(12))["W2"].life == 7
    assert "declare heal" not in order(**pair, X1=troop("imp", "j8")).legal


@pytest.mark.parametrize(("face", "wounds"), [(1, 5), (2, 5), (6, 1)])
def test_regeneration(face, wounds):
    assert (
        order(W1=troop("troll_artillerist", "h8", wounds=5)).do("declare regenerate", die(face))["W1"].wounds == wounds
    )


def test_command_may_add_an_action_and_rallies_the_demoralized():
    figures = {"W2": troop("imp", "i8", wounds=1), "W3": troop("zombie", "g8", wounds=1)}
    at = Conquest(W1=hero("lord_oren", "h8", level=3), phase="dawn", **figures).do(None, YES)
    assert (at.data.actions, at["W2"].wounds, at["W3"].wounds) == (3, 0, 1)


@pytest.mark.parametrize(("roll", "captor"), [(9, None), (10, "W1")])
def test_capture_needs_two_more_and_does_no_damage(roll, captor):
    at = order(W1=troop("zombie", "h8"), X1=KNIGHT).do("declare capture", "capture X1", total(roll))
    assert (at["X1"].captor, at["X1"].wounds) == (captor, 0)


@pytest.mark.parametrize(
    "more",
    [
        {"X1": troop("slasher", "i8")},
        {"X1": troop("slasher", "i8", wounds=3)},
        {"X1": hero("lord_oren", "i8", level=3)},
        {"W1": troop("slasher", "h8")},
        {"W2": troop("imp", captor="X1")},
    ],
    ids=["fury", "berserk", "command", "furious captor", "a captor"],
)
def test_who_cannot_be_captured(more):
    legal = order(**{"W1": troop("zombie", "h8"), "X1": KNIGHT, **more}).legal
    assert "attack X1" in legal and "declare capture" not in legal


def test_a_captor_only_moves_at_the_slower_speed():
    pair = {"W1": troop("standard_bearer", "h8"), "X2": troop("zombie", captor="W1")}
    assert "attack X1" not in order(**pair, X1=KNIGHT).legal
    at = order(**pair).do("step west")
    assert (at.data.pending.steps, at["X2"].hex) == (1, "g8")


def test_killing_a_captor_frees_the_captive():
    at = order(W1=troop("zombie", "h8"), W2=troop("zombie", captor="X1"), X1=troop("imp", "i8", "west"))
    at.do("attack X1", total(5))
    assert (at["W2"].hex, at["W2"].captor) == ("i8", None)


def test_a_captor_that_goes_berserk_kills_its_captive():
    at = order(W1=troop("zombie", "h8"), W2=troop("imp", captor="X1"), X1=troop("slasher", "i8", "west", wounds=1))
    assert at.do("attack X1", total(5))["W2"] is None


def test_a_close_formation_adds_one_each_and_one_for_the_rear():
    at = order(W1=troop("zombie", "h8"), W2=troop("zombie", "j8", "west"), W3=troop("imp", "h9"), X1=KNIGHT)
    assert {name for name in at.legal if name.startswith("join")} == {"join W2"}
    at.do("join W2", "attack X1", total(8 - 2))
    assert (at["X1"].wounds, at["W2"].fatigue, at.data.actions) == (2, 1, 1)


def test_a_ranged_formation_adds_two_each():
    assert shooting(W2=troop("utem_crossbowman", "g9")).do("join W2").needs("attack X1") == 3
