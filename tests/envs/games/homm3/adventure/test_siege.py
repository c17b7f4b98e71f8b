"""An attack on a player in the Swampland. Seat 1 is Dungeon, whose town is B.c; seat 0 stands beside it."""

import json

import pytest

from meeplegym.envs.render.shapes import Text
from tests.envs.games.homm3.adventure.adventures import SWAMPLAND, Adventure, army, means
from tests.envs.games.homm3.fights import MINUS, PLUS, ZERO

CITADEL = {"bronze_dwelling": True, "citadel": True}
HALBERDIERS, MARKSMEN = army("castle_halberdiers_few"), army(None, "castle_marksmen_few")
GRIFFINS, CRUSADERS = army(None, None, "castle_griffins_few"), army(None, None, None, "castle_crusaders_few")
TROGLODYTES = army("dungeon_troglodytes_few")  # Attack 2, Defense 1, Initiative 4


def attacked(units=HALBERDIERS, rules=None, you=None, **other):
    defender = {"field": "B.w", "army": TROGLODYTES, "buildings": CITADEL, "resources": means(8)} | other
    attacker = {"field": "B.se", "army": units} | (you or {})
    return Adventure(SWAMPLAND, you=attacker, other=defender, rules={"combat": "play"} | (rules or {})).do("step B.c")


def besieged(units, attacker="r1c0", defender="r3c2", **more):
    """The Gate is on r2c3, and the Tower is about to shoot."""
    game = attacked(units, **more).do("defend the town", f"deploy {attacker}", f"deploy {defender}")
    game.state = game.game.advance(game.act("gate r2c3").state, 0)
    return game


def after_the_towers_shot(units, **more):
    """The Tower has had its activation, and has done no harm."""
    game = besieged(units, **more)

    def fired(state):
        state["agenda"].pop()
        state["combat"]["phase"] = "next"
        state["combat"]["siege"]["tower_activated"] = True

    game.state = game.game.advance(game.edit(fired).state, 0)
    return game


def with_siege(game, **siege):
    return game.edit(lambda state: state["combat"]["siege"].update(siege))


def test_an_attacked_player_may_use_its_tokens_first_and_they_stay_used():
    game = attacked(buildings={"bronze_dwelling": True}, resources=means(30, 5, 1)).do("defend the town")
    assert (game.player, game.data.decision) == (1, "prepare")
    game.do("build citadel", "recruit Pack Troglodytes", "recruit Few Harpies", "pass")
    assert [unit.name for unit in game.data.fight.enemies] == ["Pack Troglodytes", "Few Harpies"]
    assert game.other.marks == ["built", "recruited"]
    game.do("deploy r0c0", "deploy r4c0", "deploy r4c1")
    assert game.legal == {"gate r2c0", "gate r2c1", "gate r2c2", "gate r2c3"}


def test_a_hero_attacked_in_the_open_may_recruit_unless_it_has_done_so_in_this_round():
    def met(**marks):
        return Adventure(SWAMPLAND, other={"field": "A.ne", "army": TROGLODYTES, **marks}, rules={"combat": "play"})

    assert "recruit Few Harpies" in met().do("step A.ne").legal
    assert met(recruited=True, built=True).do("step A.ne").data.decision == "fight"


def test_a_citadel_gives_three_walls_a_gate_and_a_tower():
    fight = besieged(HALBERDIERS).data.fight
    assert (fight.walls, fight.tower_hp) == ({"r2c0": "wall", "r2c1": "wall", "r2c2": "wall", "r2c3": "gate"}, 3)


@pytest.mark.parametrize("changes", [{"buildings": {}}, {"rules": {"town_defences": False}}])
def test_without_a_citadel_or_the_rule_there_are_none(changes):
    game = attacked(**changes).do("defend the town", "deploy r1c0", "deploy r3c2")
    assert (game.data.fight.walls, game.data.fight.tower_hp) == ({}, 0)


def test_a_settlement_has_no_walls():
    held = {"A.ne": {"location": "settlement", "owner": "seat_1"}}
    other = {"army": TROGLODYTES, "buildings": CITADEL, "resources": means(8)}
    game = Adventure(SWAMPLAND, fields=held, you={"army": HALBERDIERS}, other=other, rules={"combat": "play"})
    assert game.do("step A.ne", "defend the town", "deploy r1c0", "deploy r3c2").data.fight.walls == {}


@pytest.mark.parametrize(("die", "left"), [(MINUS, 3), (ZERO, 2), (PLUS, 1)])
def test_the_tower_shoots_with_attack_4_before_slower_units(die, left):
    game = besieged(CRUSADERS)  # Defense 2, 4 HP, Initiative 5
    assert (game.player, game.legal) == (1, {"shoot A1 Few Crusaders"})
    assert game.act("shoot A1 Few Crusaders", die).data.fight.allies[0].hp == left


def test_at_initiative_9_the_attacker_comes_before_the_tower():
    game = besieged(army(None, None, "castle_griffins_pack"))
    assert game.data.fight.active.name == "Pack Griffins"
    game.state = game.game.advance(game.act("pass").state, 0)
    assert game.data.decision == "aim_tower"


def test_the_tower_shoots_once_in_each_round():
    game = after_the_towers_shot(CRUSADERS)
    for _ in ("Crusaders", "Troglodytes"):
        assert game.data.decision == "fight"
        game.state = game.game.advance(game.act("pass").state, 0)
    assert game.data.decision == "aim_tower"


def rows_reached(game):
    return {name[6] for name in game.legal if name.startswith("move")}


def test_walls_and_the_gate_stop_a_walking_attacker_but_not_a_flyer():
    assert rows_reached(after_the_towers_shot(HALBERDIERS, attacker="r1c3")) == {"0", "1"}
    assert rows_reached(after_the_towers_shot(GRIFFINS, attacker="r1c3")) == {"0", "1", "3", "4"}


def test_a_defender_may_stand_on_the_gate_or_cross_it():
    game = after_the_towers_shot(HALBERDIERS).do("pass")
    assert {name for name in game.legal if name[:7] in ("move r1", "move r2")} == {"move r2c3", "move r1c3"}


def test_a_defender_on_the_gate_has_to_be_beaten_first():
    game = after_the_towers_shot(CRUSADERS, attacker="r1c3")
    assert "destroy gate r2c3" in game.legal
    game.edit(lambda state: state["combat"]["units"][5].update(space="r2c3"))
    assert "destroy gate r2c3" not in game.legal and "attack D1" in game.legal


def test_an_adjacent_unit_destroys_a_wall_in_place_of_its_attack():
    game = after_the_towers_shot(HALBERDIERS)
    assert {name for name in game.legal if name.startswith(("destroy", "shoot"))} == {"destroy wall r2c0"}
    game.do("move r1c1", "destroy wall r2c1")
    assert list(game.data.fight.walls) == ["r2c0", "r2c2", "r2c3"]
    assert game.data.fight.active.name == "Few Troglodytes" and game.data.fight.damage_this_round


def test_the_tower_falls_with_the_last_wall():
    fight = with_siege(after_the_towers_shot(HALBERDIERS), walls=1).act("destroy wall r2c0").data.fight
    assert (fight.walls, fight.tower_hp) == ({}, 0)


@pytest.mark.parametrize(("walls", "damage"), [(0b0100, 1), (0b1011, 2)])
def test_a_wall_takes_1_from_a_shot_at_the_unit_behind_it(walls, damage):
    """Zealots have Attack 3, and the Troglodytes on r3c2 Defense 1."""
    game = with_siege(after_the_towers_shot(army(*[None] * 4, "castle_zealots_few")), walls=walls)
    [shot] = (action for action in game.game.view(game.state).legal if action.name == "attack D1")
    assert shot.arguments["detail"].startswith(f"deals {damage - 1}/{damage}/{damage + 1} ")


@pytest.mark.parametrize(("die", "left"), [(ZERO, 3), (PLUS, 2)])
def test_only_shots_reach_the_tower_which_has_defense_2_and_3_hp(die, left):
    game = after_the_towers_shot(MARKSMEN, attacker="r1c0")  # Attack 2
    assert not any(name.startswith("destroy") for name in game.legal)
    assert game.chances(lambda state: game.game.view(state, 0).data.fight.tower_hp, "shoot tower") == pytest.approx(
        {3: 2 / 3, 2: 1 / 3}  # with no penalty
    )
    assert game.act("shoot tower", die).data.fight.tower_hp == left


@pytest.mark.parametrize(("side", "at_tower"), [("few", "shoot tower"), ("pack", "destroy tower")])
def test_cyclopes_demolish_from_afar(side, at_tower):
    units, you = army(*[None] * 5, f"stronghold_cyclopes_{side}"), {"faction": "stronghold"}
    legal = after_the_towers_shot(units, attacker="r0c0", you=you, buildings=CITADEL, faction="dungeon").legal
    assert {"destroy wall r2c2", "destroy gate r2c3", at_tower} <= legal


def test_the_attacker_wins_without_destroying_the_tower():
    game = after_the_towers_shot(GRIFFINS, attacker="r1c2", defender="r3c3")
    game.edit(lambda state: state["combat"]["units"][5].update(damage=1))
    assert game.do("move r3c2").act("attack D1", PLUS).go_on()["B.c"].owner == 0


def test_under_auto_a_siege_is_fought_to_its_end():
    strong = army("castle_halberdiers_pack", None, None, "castle_crusaders_pack", None, "castle_champions_pack")
    game = attacked(strong, rules={"combat": "auto"}).do("defend the town")
    assert (game.data.fight, game["B.c"].owner) == (None, 0)


def test_a_siege_is_told_drawn_and_saved():
    game = after_the_towers_shot(HALBERDIERS)
    view = game.game.view(game.state)
    assert "r2 ## ## ## []" in view.text and "Arrow Tower has 3 HP" in view.text
    assert [shape.text for shape in view.picture.shapes if isinstance(shape, Text)].count("Wall") == 3
    assert view.action_id("destroy wall r2c0") in {id for spot in view.picture.spots for id in spot.actions}
    assert game.game.from_json(json.loads(game.game.to_json(game.state))) == game.state


def test_a_unit_on_a_wall_is_refused():
    with pytest.raises(ValueError, match="no unit stands on a Wall"):
        after_the_towers_shot(HALBERDIERS).edit(lambda state: state["combat"]["units"][0].update(space="r2c0"))
