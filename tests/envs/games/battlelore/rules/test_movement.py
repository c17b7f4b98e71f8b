"""How far units go, and over what."""

import pytest

from tests.envs.games.battlelore.battles import Battle, field

FAR = "heavy_infantry a9"


@pytest.mark.parametrize(
    ("kind", "fighting", "marching"),
    [
        ("light_infantry", 2, 2),
        ("medium_infantry", 1, 2),
        ("heavy_infantry", 1, 1),
        ("light_cavalry", 4, 4),
        ("medium_cavalry", 3, 3),
        ("heavy_cavalry", 2, 2),
        ("light_artillery", 0, 2),
        ("medium_artillery", 0, 1),
        ("heavy_artillery", 0, 1),
        ("horse_artillery", 2, 2),
    ],
)
def test_how_far_each_unit_moves(kind, fighting, marching):
    battle = Battle(f"{kind} g5", FAR).order("S1")
    moves = [action for action in battle.game.view(battle.state).legal if action.kind == "move"]
    # There are 3n(n + 1) hexes within n steps.
    assert len(moves) == 3 * marching * (marching + 1)
    assert sum(move.may_fight for move in moves) == 3 * fighting * (fighting + 1)


def test_units_pass_through_neither_units_nor_rivers():
    battle = Battle("light_cavalry a1, heavy_infantry b1", FAR, game=field({"river": ["a2"]}))
    assert battle.order("S1").legal == {"stay"}


@pytest.mark.parametrize(
    ("terrain", "stops", "fights"),
    [
        ("woods", True, True),
        ("ford", True, True),
        ("rampart", True, False),
        ("hill", False, True),
        ("bridge", False, True),
    ],
)
def test_entering_terrain(terrain, stops, fights):
    battle = Battle("light_cavalry a1, heavy_infantry a2", FAR, game=field({terrain: ["b1"]})).order("S1")
    assert (battle.offered("move") == {"b1"}, battle.action("move to b1").may_fight) == (stops, fights)


def test_along_a_rampart_there_is_neither_stop_nor_ban():
    battle = Battle("light_infantry g5", FAR, game=field({"rampart": ["g5", "g6", "h7", "e5"]})).order("S1")
    assert battle.action("move to h7").may_fight
    assert not battle.action("move to e5").may_fight


def test_a_heavy_gun_needs_a_further_turn_to_set_up():
    battle = Battle("heavy_artillery g1", "heavy_infantry g6", commands=["forward", "forward", "leadership"])
    battle.order("S1").do("move to g2").finish_turn()
    fired = []
    for card in ("forward", "leadership"):
        battle.do(f"command {battle.data(1).commands[0].name}").finish_turn("patrol_left")
        fired.append(battle.order("S1", card=card).do("stay").phase == "attack")
        battle.finish_turn()
    assert fired == [False, True]
