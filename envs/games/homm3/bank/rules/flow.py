"""Whose move it is in a raid, what is legal, and what each action does."""

from meeplegym.envs.games.homm3.bank.actions import CARDS, TAKE
from meeplegym.envs.games.homm3.bank.rules.loot import collect
from meeplegym.envs.games.homm3.bank.rules.set_up import set_up
from meeplegym.envs.games.homm3.bank.state import Stage, State
from meeplegym.envs.games.homm3.bank.tables import Tables
from meeplegym.envs.games.homm3.combat.rules import flow as fight_flow
from meeplegym.envs.games.homm3.combat.state import ATTACKER, Phase
from meeplegym.envs.kit import OVER, SET_UP, Chance, Mask, rule


@rule
def player(state: State, tables: Tables) -> int:
    if state.stage >= Stage.LOOT:
        return OVER if state.stage == Stage.DONE else ATTACKER
    return SET_UP if state.combat.phase == Phase.READY else fight_flow.player(state.combat, state.heroes, tables.combat)


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    if state.stage == Stage.LOOT:
        mask[TAKE] = mask[TAKE + 1] = True
    else:
        fight_flow.legal(state.combat, state.heroes, tables.combat, CARDS, mask)


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    combat = state.combat
    if state.stage == Stage.LOOT:
        state.firsts_taken += action == TAKE
        state.seconds_taken += action != TAKE
    elif combat.phase == Phase.READY:
        set_up(state, tables, chance)
    else:
        fight_flow.apply(combat, state.heroes, tables.combat, CARDS, action, chance)
    if combat.phase == Phase.OVER:
        state.stage = Stage.DONE
        if combat.winner == ATTACKER:
            collect(state, tables, chance)


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    return 1.0 if state.combat.winner == ATTACKER else -1.0
