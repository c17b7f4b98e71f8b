"""How well a raid is going."""

from meeplegym.envs.games.homm3.bank.state import State
from meeplegym.envs.games.homm3.bank.tables import Tables
from meeplegym.envs.games.homm3.combat.estimates import balance
from meeplegym.envs.kit import rule


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    return balance(state.combat, tables.combat, seat)
