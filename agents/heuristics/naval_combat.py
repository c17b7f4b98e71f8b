"""The heuristic for NavalCombat."""

from meeplegym.envs.homm3.heroes.policy import rate_fight_with_cards
from meeplegym.envs.homm3.naval_combat import CARDS, State, Tables
from meeplegym.envs.kit import Mask, Values, rule

REVISION = 1


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    rate_fight_with_cards(state.combat, state.heroes, tables.combat, CARDS, mask, values)
