import pytest

import meeplegym
from tests.envs.games.homm3.fights import NO, YES, ZERO, Fight, unit
from tests.support import names

NAVAL = {"board": "naval"}
FAR = unit("neutral:trolls", "r4c3")


def test_a_ground_unit_walks_three_steps_and_cards_block_it():
    fight = Fight([unit("few:halberdiers", "r0c0"), unit("few:marksmen", "r0c1")], [FAR])
    assert fight.spaces() == {"r1c0", "r2c0", "r3c0", "r1c1", "r2c1", "r1c2"}


def test_a_flyer_passes_over_cards():
    fight = Fight([unit("few:griffins", "r0c0"), unit("few:marksmen", "r0c1"), unit("few:zealots", "r1c0")], [FAR])
    assert fight.spaces() == {"r0c2", "r0c3", "r1c1", "r1c2", "r2c0", "r2c1", "r3c0"}


def test_ground_units_go_round_the_naval_gap():
    fight = Fight([unit("few:halberdiers", "r1c1")], [FAR], rules=NAVAL)
    assert fight.spaces() == {"r0c0", "r0c1", "r0c2", "r0c3", "r1c0", "r1c2", "r1c3", "r2c0", "r2c3", "r3c0"}


def test_flyers_cross_the_gap_and_never_stop_in_it():
    spaces = Fight([unit("few:griffins", "r1c1")], [FAR], rules=NAVAL).spaces()
    assert {"r3c1", "r3c2", "r4c1"} <= spaces
    assert not {"r2c1", "r2c2", "r4c2"} & spaces


def test_a_ranged_unit_steps_once_and_not_into_the_gap_but_shoots_over_it():
    fight = Fight([unit("few:marksmen", "r1c1")], [unit("neutral:trolls", "r3c1")], rules=NAVAL)
    assert fight.spaces() == {"r0c1", "r1c0", "r1c2"}
    assert "attack D1" in fight.legal


def test_units_across_the_gap_are_not_adjacent():
    assert "attack D1" not in Fight([unit("few:griffins", "r1c1")], [unit("neutral:trolls", "r3c1")], rules=NAVAL).legal


def test_a_ground_unit_moves_and_then_attacks_orthogonally():
    fight = Fight([unit("few:halberdiers", "r0c0")], [unit("neutral:trolls", "r3c0"), unit("neutral:boars", "r3c1")])
    assert fight.do("move r2c0").legal == {"attack D1", "defend", "pass"}


def test_a_ranged_unit_shoots_before_it_steps_and_never_after():
    assert Fight([unit("few:marksmen", "r1c1")], [FAR]).do("move r1c2").legal == {"defend", "pass"}
    fight = Fight([unit("few:marksmen", "r1c1")], [FAR]).do("attack D1", ZERO)
    assert fight.legal == {"move r0c1", "move r2c1", "move r1c0", "move r1c2", "pass"}
    assert fight.do("move r0c1").player == 1


def test_an_adjacent_enemy_is_a_ranged_units_only_target():
    fight = Fight([unit("few:marksmen", "r1c1")], [FAR, unit("neutral:boars", "r2c1")])
    assert {name for name in fight.legal if "attack" in name} == {"attack D2"}


def test_an_enemy_that_activates_next_to_pack_dendroids_cannot_move():
    fight = Fight([unit("few:griffins", "r1c1")], [unit("pack:dendroids", "r2c1")], phase="next").do()
    assert fight.legal == {"attack D1", "defend", "pass"}


def test_harpies_may_fly_back_after_the_retaliation():
    fight = Fight([unit("few:harpies", "r0c0")], [unit("neutral:boars", "r3c0")])
    fight.do("move r2c0").do("attack D1", ZERO, ZERO)
    assert (fight["A1"].hp, fight.legal) == (1, {"move r0c0", "pass"})
    assert fight.do("move r0c0")["A1"].space == "r0c0"


def test_highest_initiative_first_and_the_sides_alternate_in_a_tie():
    attackers = [unit("few:halberdiers", "r0c0"), unit("few:skeletons", "r0c2")]  # both 4
    defenders = [unit("few:troglodytes", "r4c0"), unit("few:griffins", "r4c2")]  # 4 and 6
    fight = Fight(attackers, defenders, phase="next").do()
    assert fight.data.active.label == "D2"
    assert fight.do("pass").legal == {"activate A1", "activate A2"}
    order = [fight.do("activate A2").data.active.label] + [fight.do("pass").data.active.label for _ in range(3)]
    assert order == ["A2", "D1", "A1", "D2"]


def test_a_flip_lowers_initiative_at_once():
    defenders = [unit("pack:harpies", "r4c0", damage=2), unit("few:wolf_raiders", "r4c3")]  # 9, then 6; and 7
    fight = Fight([unit("few:marksmen", "r1c0")], defenders).do("attack D1", ZERO).do("pass")
    assert fight.data.active.label == "D2"


def test_defend_may_follow_a_move_and_never_comes_twice_running():
    fight = Fight([unit("few:griffins", "r0c0")], [unit("few:zombies", "r4c3")]).do("move r0c1").do("defend")
    assert fight["A1"].defending
    fight.do("pass")
    assert (fight.data.active.label, fight["A1"].defending, "defend" in fight.legal) == ("A1", False, False)
    assert "defend" in fight.do("pass").do("pass").legal


@pytest.mark.parametrize(("roll", "left"), [(YES, 6), (NO, 5)])
def test_a_defense_token_adds_one_on_a_plus_and_stays(roll, left):
    fight = Fight([unit("few:marksmen", "r1c0")], [unit("neutral:trolls", "r4c0", defending=True)])
    assert fight.odds("attack D1", "D1")[7] == pytest.approx(1 / 9)  # a -1, and the token's 1 in 3
    fight.do("attack D1", ZERO, roll)
    assert (fight["D1"].hp, fight["D1"].defending) == (left, True)


def test_the_attacker_deploys_everything_and_then_the_defender():
    game = meeplegym.load_game("NavalCombat", attacker="few:griffins, few:marksmen", defender="few:orcs")
    state = game.initial(0)
    assert names(game, state) == {f"deploy r{row}c{column}" for row in (0, 1) for column in range(4)} | {"pass"}
    state = game.step(state, "pass")
    assert "pass" not in names(game, state)  # somebody has to fight
    state = game.step(state, "deploy r0c0")
    assert game.player(state) == 1
    assert names(game, state) == {f"deploy r{row}c{column}" for row in (3, 4) for column in range(4)}
    data = game.view(game.advance(game.step(state, "deploy r4c1")), 0).data
    assert [(one.standing, one.space) for one in data.allies + data.enemies] == [
        ("reserve", None),
        ("fighting", "r0c0"),
        ("fighting", "r4c1"),
    ]


def test_both_seats_see_the_board_from_their_own_side():
    fight = Fight([unit("few:griffins", "r0c1")], [unit("few:griffins", "r4c2")], phase="next")
    block = fight.game.observation_layout["board"]
    boards = [fight.game.observe(fight.state, seat)[block.slice].reshape(block.shape) for seat in (0, 1)]
    assert (boards[0] == boards[1]).all()
    assert boards[0][block.labels.index("ally"), 0, 1] == 1
