"""The heuristic for NavalCombat."""

from meeplegym.agents.base import RulesOfThumb
from meeplegym.agents.heuristics.homm3.fights import rate_fight
from meeplegym.envs.games.homm3.naval.actions import CARDS
from meeplegym.envs.games.homm3.naval.state import State
from meeplegym.envs.games.homm3.naval.tables import Tables
from meeplegym.envs.kit import Mask, Values, rule


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    rate_fight(state.combat, state.heroes, tables.combat, CARDS, mask, values)


NAVAL_COMBAT = RulesOfThumb(rate, revision=2)
