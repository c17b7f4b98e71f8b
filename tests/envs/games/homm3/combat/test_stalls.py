"""The project's own rule for a fight in which nobody is hurt."""

import math
from pathlib import Path

import pytest

import meeplegym
from meeplegym.envs.games.homm3.combat.parameters import EARLIER_STALL_RULES
from meeplegym.evaluation.replays.files import play_back, read_replay
from tests.envs.games.homm3.fights import MINUS, PLUS, ZERO, Fight, guarded, unit
from tests.support import position

GRIFFINS, ZOMBIES, ORCS = "few:griffins", "few:zombies", "few:orcs"  # worth 4, 3 and 4


def idle(fight, rounds):
    for _ in range(2 * rounds):
        fight.do("pass")
    return fight


def standing_off(attacker, defender, **rules):
    return Fight([unit(attacker, "r0c0")], [unit(defender, "r4c3")], rules=rules)


@pytest.mark.parametrize(
    ("attacker", "defender", "returns"),
    [(GRIFFINS, ZOMBIES, [1, -1]), (ZOMBIES, GRIFFINS, [-1, 1]), (GRIFFINS, ORCS, [-1, 1])],
)
def test_a_stall_on_an_open_board_goes_to_the_greater_worth_or_else_to_the_defender(attacker, defender, returns):
    fight = idle(standing_off(attacker, defender), 4).do("pass")
    assert fight.player in (0, 1)
    assert fight.do("pass").returns == returns


def test_a_unit_in_reserve_adds_no_worth():
    reserve = {"card": "pack:archangels", "standing": "reserve"}
    assert idle(Fight([unit(ZOMBIES, "r0c0"), reserve], [unit(GRIFFINS, "r4c3")]), 5).returns == [-1, 1]


def test_the_first_stall_on_the_naval_board_closes_the_gap_and_the_second_ends_the_fight():
    fight = idle(standing_off(GRIFFINS, ZOMBIES, board="naval"), 4)
    assert (fight.data.gaps, fight.data.quiet_rounds, "r2c1" in fight.spaces()) == (["r2c1", "r2c2"], 4, False)
    idle(fight, 1)
    assert (fight.data.gaps, fight.data.quiet_rounds, "r2c1" in fight.spaces()) == ([], 0, True)
    assert idle(fight, 5).returns == [1, -1]


def test_a_position_keeps_the_closed_gap():
    fight = idle(standing_off(GRIFFINS, ZOMBIES, board="naval"), 5).do("move r2c1")
    assert fight.written["grappled"] is True
    assert fight.game.key(fight.game.from_json(fight.game.to_json(fight.state))) == fight.game.key(fight.state)
    for rules, message in (
        ({"board": "regular"}, "only the naval board"),
        ({"grapple": False}, "cannot have grappled"),
    ):
        with pytest.raises(ValueError, match=message):
            meeplegym.load_game("NavalCombat", **rules).from_json(position("NavalCombat", fight.written))


def test_under_the_rules_of_revision_1_the_attacker_loses_any_stall():
    assert idle(standing_off(GRIFFINS, ZOMBIES, board="naval", **EARLIER_STALL_RULES), 5).returns == [-1, 1]


def test_a_stall_that_the_release_recorded_still_goes_to_the_weaker_defender():
    playback = play_back(read_replay(Path(__file__).parent / "release_stall.json"))
    assert playback.model.returns(playback.steps[-1].state).tolist() == [-1, 1]


def test_a_bank_is_never_won_by_a_stall():
    guard = unit("bank:familiars", "r4c3", activated=True)
    fight = guarded([unit("pack:archangels", "r0c0")], [guard], phase="act", board="naval", stall_rounds=1)
    assert fight.do("pass").returns == [-1]


@pytest.mark.parametrize(("die", "quiet"), [(PLUS, 0), (MINUS, 4)])
def test_only_real_damage_restarts_the_count(die, quiet):
    fight = Fight([unit("few:marksmen", "r1c0")], [unit("few:halberdiers", "r4c3", activated=True)], quiet_rounds=3)
    fight.do("attack D1", die if die == MINUS else ZERO).do("pass")
    assert fight.data.quiet_rounds == quiet


def test_the_heuristic_strikes_an_enemy_that_it_cannot_hurt_rather_than_lose_by_a_stall():
    fight = Fight([unit("pack:goblins", "r2c1")], [unit("few:archangels", "r3c1", activated=True)], quiet_rounds=4)
    assert meeplegym.make_agent("heuristic", fight.game).act(fight.game.view(fight.state)).name == "attack D1"


def runner(view):
    """Never attacks, and goes where the enemy's way to it is longest."""
    [me], enemies = view.data.allies, [one for one in view.data.enemies if one.space]
    if not enemies:
        return "deploy r0c1"
    places = {(row, column) for row in range(5) for column in range(4) if f"r{row}c{column}" not in view.data.gaps}
    steps, edge = {}, {(enemies[0].row, enemies[0].column)}
    for count in range(10):
        steps |= dict.fromkeys(edge, count)
        edge = {one for one in places - steps.keys() for row, column in edge if math.dist(one, (row, column)) == 1}
    ways = {action.name: steps[action.row, action.column] for action in view.legal if action.kind in ("deploy", "move")}
    ways |= {"pass": steps[me.row, me.column]} if me.space else {}
    return max(ways, key=ways.get)


@pytest.mark.parametrize("seat", [0, 1])
def test_the_heuristic_catches_a_runner_once_the_gap_has_closed(seat):
    rules = {("attacker", "defender")[seat]: "few:goblins", ("defender", "attacker")[seat]: "pack:dendroids"}
    rows = meeplegym.evaluate("NavalCombat", runner, episodes=10, seat=seat, rules=rules, workers=1).rows
    assert any(row["stats.grapples"] for row in rows)
    assert {(row["outcome"], row["stats.stalls"]) for row in rows} == {(-1, 0)}
