"""Who is ahead in `NerathBattle`."""

from meeplegym.envs.games.nerath.battle.rules.flow import retreat_draws
from meeplegym.envs.games.nerath.battle.state import State
from meeplegym.envs.games.nerath.battle.tables import Tables
from meeplegym.envs.games.nerath.combat.estimates import Strength, attacker_odds
from meeplegym.envs.games.nerath.combat.state import Phase
from meeplegym.envs.games.nerath.combat.tables import ATTACKER
from meeplegym.envs.kit import rule, scratch


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    """Unspent gold counts as middling troops."""
    attacker, defender = scratch(Strength), scratch(Strength)
    for side in range(2):
        strength = attacker if side == ATTACKER else defender
        strength.pieces = strength.health = 0.5 * state.gold[side]
        strength.fire[0] = 0.18 * state.gold[side]
    value = 2 * attacker_odds(state.combat, tables.combat, attacker, defender) - 1
    if state.combat.phase == Phase.PRESS and retreat_draws(state, tables, attacker.health):
        value = max(value, 0.0)
    return value if seat == ATTACKER else -value
