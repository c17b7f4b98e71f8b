"""Who is ahead."""

from meeplegym.envs.games.homm3.combat.estimates import balance
from meeplegym.envs.games.homm3.naval.state import State
from meeplegym.envs.games.homm3.naval.tables import Tables
from meeplegym.envs.kit import rule


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    return balance(state.combat, tables.combat, seat)
