"""An estimate of who is ahead, from what each player's holdings are worth in gold."""

from meeplegym.envs.games.mage_knight.rules.dials import life, points
from meeplegym.envs.games.mage_knight.rules.settlements import holdings
from meeplegym.envs.games.mage_knight.rules.warriors import army
from meeplegym.envs.games.mage_knight.state import NOBODY, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.deck import in_gold
from meeplegym.envs.kit import holds, members, rule

_SETTLEMENT_WORTH, _CAPTAIN_WORTH, _IDLE_GOLD, _CAPTIVE_SHARE, _CLEAR_LEAD = 12.0, 40.0, 0.6, 0.2, 60.0


@rule
def _strength(state: State, tables: Tables, seat: int) -> float:
    lateness = state.round / tables.rounds
    settlement_worth = _SETTLEMENT_WORTH * (1 + lateness * lateness)
    total = _IDLE_GOLD * state.gold[seat] + settlement_worth * holdings(state, seat)
    for who in members(state.index.present & army(seat)):
        warrior, left = state.warriors[who], life(state, tables, who)
        worth = points(state, tables, who) + (_CAPTAIN_WORTH if warrior.captain else 0.0)
        total += worth * left / (left + warrior.wounds) * (1.0 if warrior.captor == NOBODY else _CAPTIVE_SHARE)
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
