"""The heuristic for CreatureBank."""

from meeplegym.agents.base import RulesOfThumb
from meeplegym.agents.heuristics.homm3.fights import rate_fight
from meeplegym.envs.games.homm3.bank.actions import CARDS, TAKE
from meeplegym.envs.games.homm3.bank.rules.loot import bank_of
from meeplegym.envs.games.homm3.bank.state import Stage, State
from meeplegym.envs.games.homm3.bank.tables import ITEMS, Tables
from meeplegym.envs.kit import Mask, Values, rule


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    if state.stage != Stage.LOOT:
        rate_fight(state.combat, state.heroes, tables.combat, CARDS, mask, values)
        return
    bank = bank_of(state, tables)
    for item in range(ITEMS):
        values[TAKE] += tables.values[item] * bank.per_stack[item]
        values[TAKE + 1] += tables.values[item] * bank.per_stack_or[item]


CREATURE_BANK = RulesOfThumb(rate)
