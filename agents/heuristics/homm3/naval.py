"""The heuristic for NavalCombat."""

from meeplegym.agents.base import RulesOfThumb
from meeplegym.envs.games.homm3.heroes.policy import rate_fight_with_cards
from meeplegym.envs.games.homm3.naval.game import CARDS, State, Tables
from meeplegym.envs.kit import Mask, Values, rule


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    rate_fight_with_cards(state.combat, state.heroes, tables.combat, CARDS, mask, values)


NAVAL_COMBAT = RulesOfThumb(rate)
