"""The heuristic for CreatureBank."""

from meeplegym.agents.base import RulesOfThumb
from meeplegym.envs.games.homm3.bank_raid import CARDS, ITEMS, TAKE, Stage, State, Tables, bank_of
from meeplegym.envs.games.homm3.heroes.policy import rate_fight_with_cards
from meeplegym.envs.kit import Mask, Values, rule


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    if state.stage != Stage.LOOT:
        rate_fight_with_cards(state.combat, state.heroes, tables.combat, CARDS, mask, values)
        return
    bank = bank_of(state, tables)
    for item in range(ITEMS):
        values[TAKE] += tables.values[item] * bank.per_stack[item]
        values[TAKE + 1] += tables.values[item] * bank.per_stack_or[item]


CREATURE_BANK = RulesOfThumb(rate)
