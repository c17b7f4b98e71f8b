"""Positions of `NerathBattle`, and what one may leave out."""

from collections.abc import Mapping
from typing import Any

from meeplegym.envs.games.nerath.battle.state import Stage, State
from meeplegym.envs.games.nerath.battle.tables import DRAWN, Tables
from meeplegym.envs.games.nerath.combat import position as combat_position
from meeplegym.envs.games.nerath.combat.rules.casualties import health_of
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, SIDE_NAMES, Ground
from meeplegym.envs.games.nerath.tables.figures import Piece
from meeplegym.envs.games.nerath.tables.troops import Troop, listed
from meeplegym.envs.kit import Names, fill, find_name, pack_of

_ARMIES = (*SIDE_NAMES, "market")


def write(state: State, tables: Tables, names: Names) -> dict[str, Any]:
    armies = dict(zip(SIDE_NAMES, state.combat.armies, strict=True))
    head = {"stage": "ground", "ground": Ground(state.combat.ground).name.lower()}
    written = combat_position.write(state, names, pack_of(tables), armies | {"market": state.market}, ("dealt",))
    if state.dealt:
        written.setdefault("market", "")  # sold out, which differs from having none
    return head | written | {"attacker_health": state.attacker_health}


def read(written: Mapping[str, Any], tables: Tables, names: Names) -> State:
    given = combat_position.respelled(written, State, _ARMIES, ("dealt",))
    *armies, market = (combat_position.army(given, name, pack_of(tables)) for name in _ARMIES)
    afloat = any(Troop(Piece.WARSHIP) in listed(army) for army in armies)
    usual = {"stage": "buy" if "gold" in given else "fight", "ground": "sea" if afloat else "land"}
    if tables.ground != DRAWN:
        usual["ground"] = Ground(tables.ground).name
    if find_name(given.get("stage", usual["stage"]), ["fight"]):
        usual["phase"] = "start"
    state = combat_position.read(State, usual | given, names, _ARMIES)
    fill(state.combat.armies, armies)
    state.market, state.dealt = market, "market" in given
    if "attacker_health" not in given and state.stage == Stage.FIGHT:
        state.attacker_health = health_of(state.combat, tables.combat, ATTACKER)
    return state
