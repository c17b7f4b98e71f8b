"""The heuristic for NavalCombat."""

from meeplegym.agents.heuristics.homm3_combat import rate_fight
from meeplegym.envs.homm3.naval_combat import State, Tables
from meeplegym.envs.kit import Mask, Values, rule

REVISION = 1


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    rate_fight(state.combat, tables.combat, mask, values)
