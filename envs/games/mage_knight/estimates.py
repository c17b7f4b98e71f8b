"""An estimate of who is ahead, from what each player's holdings are worth in gold."""

from meeplegym.envs.games.mage_knight.rules.dials import chests_in_use, life, points
from meeplegym.envs.games.mage_knight.rules.settlements import holdings
from meeplegym.envs.games.mage_knight.rules.warriors import army
from meeplegym.envs.games.mage_knight.state import NOBODY, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.deck import in_gold
from meeplegym.envs.kit import holds, members, rule

# In a troop's points, near to a logistic fit of who wins the heuristic's games against itself.
_SETTLEMENT_WORTH, _IDLE_GOLD, _CLEAR_LEAD = 11.0, 0.5, 60.0
_CAPTAIN_WORTH, _CAPTAINS_POINT = 85.0, 1.5
_TROOPS_BONUS, _CAPTAINS_BONUS = 2.0, 6.0  # for each point of attack or defense from a chest
_CAPTIVE_TROOP, _CAPTIVE_CAPTAIN = 0.2, 0.6


@rule
def _warrior_worth(state: State, tables: Tables, who: int) -> float:
    warrior, left, bonus = state.warriors[who], life(state, tables, who), 0
    for chest in members(chests_in_use(state, who)):
        treasure = tables.treasures[state.chests[chest].treasure]
        bonus += treasure.attack + treasure.defense
    if warrior.captain:
        worth = _CAPTAIN_WORTH + _CAPTAINS_POINT * points(state, tables, who) + _CAPTAINS_BONUS * bonus
    else:
        worth = points(state, tables, who) + _TROOPS_BONUS * bonus
    if warrior.captor != NOBODY:
        worth *= _CAPTIVE_CAPTAIN if warrior.captain else _CAPTIVE_TROOP
    return worth * left / (left + warrior.wounds)


@rule
def _strength(state: State, tables: Tables, seat: int) -> float:
    lateness = state.round / tables.rounds
    settlement_worth = _SETTLEMENT_WORTH * (1 + lateness * lateness)
    total = _IDLE_GOLD * state.gold[seat] + settlement_worth * holdings(state, seat)
    for who in members(state.index.present & army(seat)):
        total += _warrior_worth(state, tables, who)
    for chest in state.chests:
        if holds(army(seat), chest.holder):
            total += _IDLE_GOLD * in_gold(tables.treasures[chest.treasure].value)
    return total


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    if state.out[seat]:
        return -1.0
    rival = 0.0
    for other in range(tables.players):
        if other != seat:
            rival = max(rival, _strength(state, tables, other))
    lead = _strength(state, tables, seat) - rival
    return lead / (abs(lead) + _CLEAR_LEAD)
