"""The heuristic for CreatureBank."""

from meeplegym.agents.heuristics.homm3_combat import rate_fight
from meeplegym.envs.homm3.bank_raid import ITEMS, TAKE, Stage, State, Tables, bank_of
from meeplegym.envs.kit import Mask, Values, rule

REVISION = 1


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    if state.stage != Stage.LOOT:
        rate_fight(state.combat, tables.combat, mask, values)
        return
    bank = bank_of(state, tables)
    for item in range(ITEMS):
        values[TAKE] += tables.values[item] * bank.per_stack[item]
        values[TAKE + 1] += tables.values[item] * bank.per_stack_or[item]
