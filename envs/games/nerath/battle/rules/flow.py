"""The order of play in `NerathBattle`: the ground, the armies, and their battle."""

from meeplegym.envs.games.nerath.battle.actions import BUY
from meeplegym.envs.games.nerath.battle.rules.buying import buy, deal, levy, next_buyer, offers
from meeplegym.envs.games.nerath.battle.state import Stage, State
from meeplegym.envs.games.nerath.battle.tables import DRAWN, Retreat, Tables
from meeplegym.envs.games.nerath.combat.actions import RETREAT
from meeplegym.envs.games.nerath.combat.rules import flow as combat_flow
from meeplegym.envs.games.nerath.combat.rules.casualties import health_of
from meeplegym.envs.games.nerath.combat.state import Result
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, DEFENDER
from meeplegym.envs.games.nerath.tables.troops import FRESH
from meeplegym.envs.kit import SET_UP, Chance, Mask, copy_into, mark, pick, rule


@rule
def player(state: State, tables: Tables) -> int:
    if state.stage == Stage.FIGHT:
        return combat_flow.player(state.combat)
    return state.buyer if state.stage == Stage.BUY else SET_UP


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    if state.stage == Stage.BUY:
        mark(mask, offers(state, tables, state.buyer), BUY - FRESH)
    else:
        combat_flow.legal(state.combat, tables.combat, mask)


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    if state.stage == Stage.FIGHT:
        if action == RETREAT:  # judged now, before the wounds heal
            state.drawn = retreat_draws(state, tables, health_of(state.combat, tables.combat, ATTACKER))
        combat_flow.apply(state.combat, tables.combat, action, chance)
    elif state.stage == Stage.BUY:
        buy(state, tables, action - BUY + FRESH, chance)
        next_buyer(state, tables)
    elif state.stage == Stage.LEVY:
        levy(state, tables, chance)
    elif state.stage == Stage.DEAL:
        deal(state, tables, chance)
    else:
        state.combat.ground = pick(chance, 2) if tables.ground == DRAWN else tables.ground  # type: ignore[assignment]
        copy_into(state.combat.armies, tables.given)
        copy_into(state.gold, tables.budgets[state.combat.ground])
        state.stage, state.buyer = Stage.LEVY, DEFENDER


@rule
def retreat_draws(state: State, tables: Tables, health: float) -> bool:
    if tables.retreat == Retreat.ORDERLY:
        return 100 * health >= tables.orderly_percent * state.attacker_health
    return tables.retreat == Retreat.DRAW


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    if state.drawn:
        return 0.0
    return 1.0 if (state.combat.result == Result.WON) == (seat == ATTACKER) else -1.0
