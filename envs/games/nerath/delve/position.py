"""Positions of a campaign, and what one may leave out."""

from collections.abc import Mapping
from typing import Any

from meeplegym.envs.games.nerath.combat import position as combat_position
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, FACE_DOWN, Ground
from meeplegym.envs.games.nerath.delve.rules import dungeons
from meeplegym.envs.games.nerath.delve.state import Stage, State
from meeplegym.envs.games.nerath.delve.tables import Tables
from meeplegym.envs.kit import Names, find_name, pack_of, positions

_ARMIES = ("ready", "spent", "party")
_DERIVED = ("ground", "extra_income", "scouting")


def write(state: State, tables: Tables, names: Names) -> dict[str, Any]:
    armies = dict(zip(_ARMIES, (state.ready, state.spent, state.combat.armies[ATTACKER]), strict=True))
    written = combat_position.write(state, names, pack_of(tables), armies, _DERIVED)
    if "guards" in written:
        written["guards"] = [guard | {"dice": guard.get("dice", 0)} for guard in written["guards"]]
    if Stage.PARTY <= state.stage <= Stage.SEARCH or state.dungeon:
        written["dungeon"] = state.dungeon + 1
    # These have defaults other than zero, so they are always written.
    always = {"stage": "set_up", "round": 0, "points": 0, "dungeons": []}
    return always | written


def read(written: Mapping[str, Any], tables: Tables, names: Names) -> State:
    given = combat_position.respelled(written, State, _ARMIES, _DERIVED)
    usual: dict[str, Any] = {"stage": "fight" if "guards" in given else "camp", "round": 1}
    if find_name(given.get("stage", usual["stage"]), ["fight"]):
        usual["phase"] = "start"
    guards = given.get("guards")
    if isinstance(guards, list):
        given["guards"] = [{"kind": guard} if isinstance(guard, str) else guard for guard in guards]
    given["dungeon"] = positions.whole(given.get("dungeon", 1), "state.dungeon", 1, tables.dungeons) - 1
    state = combat_position.read(State, usual | given, names, _ARMIES)
    state.ready, state.spent, state.combat.armies[ATTACKER] = (
        combat_position.army(given, key, pack_of(tables)) for key in _ARMIES
    )
    if state.stage != Stage.SET_UP:
        _complete(state, tables, given)
    return state


def _complete(state: State, tables: Tables, given: Mapping[str, Any]) -> None:
    """Add what a position need not say."""
    state.combat.ground = Ground.DUNGEON
    state.visited[state.dungeon] |= Stage.PARTY <= state.stage <= Stage.SEARCH
    for guard, entry in zip(state.combat.guards, given.get("guards", ()), strict=False):
        if not find_name("dice", entry):
            guard.dice = tables.combat.guardians[guard.kind].dice
    for number in range(0 if "dungeons" in given else tables.dungeons):
        if number != state.dungeon or "guards" not in given:
            state.dungeons[number][0] = FACE_DOWN
    for kind, count in enumerate(state.treasures):
        for _ in range(min(count, tables.treasures[kind].copies)):
            dungeons.keep(state, tables, kind)
            state.points += 0 if "points" in given else tables.treasures[kind].points
