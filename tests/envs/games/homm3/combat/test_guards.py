from tests.envs.games.homm3.fights import MINUS, PLUS, ZERO, guarded, unit


def target(space, card="few:unicorns", **marks):
    """It cannot retaliate or act, and has 8 HP and 1 Defense."""
    return unit(card, space, **{"retaliated": True, **marks})


def test_a_guard_goes_for_the_nearest_and_stops_as_soon_as_it_can():
    fight = guarded([target("r3c0"), target("r0c2")], [unit("bank:nagas", "r0c0")]).do(None, ZERO)
    assert (fight["D1"].space, fight["A1"].hp, fight["A2"].hp) == ("r0c1", 8, 5)


def test_of_two_equal_spaces_a_guard_takes_the_lowest():
    assert guarded([target("r1c1")], [unit("bank:nagas", "r0c0")]).do(None, ZERO)["D1"].space == "r0c1"


def test_the_player_settles_a_tie():
    fight = guarded([target("r2c0"), target("r0c2"), target("r3c3")], [unit("bank:nagas", "r0c0")]).do()
    assert fight.legal == {"offer A1", "offer A2"}
    fight.do("offer A1", ZERO)
    assert (fight["D1"].space, fight["A1"].hp) == ("r1c0", 5)


def test_nearest_is_along_the_path_for_walkers_and_straight_for_flyers():
    units = [target("r3c1"), target("r0c3")]  # 2 and 3 as the crow flies; 4 and 3 on foot
    assert guarded(units, [unit("bank:nagas", "r1c1")], board="naval").do(None, ZERO)["A2"].hp == 5
    assert guarded(units, [unit("bank:griffins", "r1c1")], board="naval").do(None, ZERO)["A1"].hp == 6


def test_a_target_in_reach_comes_before_a_nearer_one_that_is_not():
    guards = [unit("bank:griffins", "r1c1"), unit("bank:nagas", "r0c1"), unit("bank:nagas", "r1c0")]
    fight = guarded([target("r0c0"), target("r3c2")], guards).do(None, ZERO)
    assert (fight["A1"].hp, fight["A2"].hp) == (8, 6)


def test_with_nobody_in_reach_it_advances_as_far_as_it_can():
    fight = guarded([target("r4c1")], [unit("bank:nagas", "r0c1")], board="naval").do()
    assert fight["D1"].space == "r2c0"


def test_with_no_path_it_gets_as_near_as_it_can_and_never_defends():
    guards = [unit("bank:nagas", "r0c1"), unit("bank:zombies", "r2c0"), unit("bank:zombies", "r2c3")]
    fight = guarded([target("r4c1")], guards, board="naval").do()
    assert (fight["D1"].space, fight["D1"].defending) == ("r1c1", False)


def test_a_ranged_guard_prefers_ranged_units_unless_an_enemy_is_adjacent():
    shooter = target("r3c3", "few:cyclopes")
    fight = guarded([target("r1c1"), shooter], [unit("bank:medusas", "r0c0")]).do(None, ZERO)
    assert (fight["A1"].hp, fight["A2"].hp, fight["D1"].space) == (8, 3, "r0c0")
    fight = guarded([target("r1c0"), shooter], [unit("bank:medusas", "r0c0")]).do(None, ZERO)
    assert (fight["A1"].hp, fight["A2"].hp) == (6, 6)


def test_a_guard_with_a_tier_takes_its_own_then_lower_then_higher_then_bank_units():
    units = [target("r2c1", "few:zealots"), target("r1c2", "few:goblins"), target("r0c2"), target("r1c0", "bank:nagas")]
    for first in range(4):
        fight = guarded(units[first:], [unit("neutral:nomads", "r0c0")]).do(None, ZERO)
        assert [one.hp < one.max_hp for one in fight.data.allies] == [True] + [False] * (3 - first)


def test_tied_guards_act_in_the_order_of_their_placement():
    guards = [unit("bank:nagas", "r0c3"), unit("bank:nagas", "r0c0")]
    assert guarded([unit("few:zombies", "r4c3")], guards, phase="next").do().data.active.label == "D1"


def test_a_guard_rerolls_when_that_helps():
    fight = guarded([target("r2c0")], [unit("pack:champions", "r0c0")]).do(None, MINUS, PLUS).do()
    assert fight["A1"].hp == 2
    assert guarded([target("r2c0")], [unit("pack:champions", "r0c0")]).do(None, ZERO)["A1"].hp == 3


def test_a_guards_second_attack_takes_an_enemy_before_an_ally():
    guards = [unit("neutral:liches", "r1c0"), unit("bank:nagas", "r3c2")]
    fight = guarded([target("r3c3", "few:cyclopes"), target("r4c3")], guards).do(None, ZERO, ZERO)
    assert (fight["A1"].hp, fight["A2"].hp, fight["D2"].hp) == (3, 7, 5)
