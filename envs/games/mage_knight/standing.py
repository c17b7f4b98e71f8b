"""Who is out, who has won, and who is ahead."""

from meeplegym.envs.games.mage_knight.deck import in_gold
from meeplegym.envs.games.mage_knight.settlements import holder, holdings
from meeplegym.envs.games.mage_knight.state import NO_SEAT, NOBODY, Event, Phase, State, Tables
from meeplegym.envs.games.mage_knight.warriors import army, life, points, seat_of
from meeplegym.envs.games.mage_knight.wounds import eliminate
from meeplegym.envs.kit import Chance, announce, clear, lowest_bit, rule

_ABOVE_ANY_WEALTH = 100_000
# In gold, for the score estimate.
_SETTLEMENT_WORTH, _CAPTAIN_WORTH, _IDLE_GOLD, _CAPTIVE_SHARE, _CLEAR_LEAD = 12.0, 40.0, 0.6, 0.2, 60.0


@rule
def has_captain(state: State, seat: int) -> bool:
    """A captive captain still counts."""
    rest = state.index.present & army(seat)
    while rest:
        if state.warriors[lowest_bit(rest)].captain:
            return True
        rest &= rest - 1
    return False


@rule
def _disband(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    announce(chance, Event.OUT, seat)
    state.out[seat], state.gold[seat] = True, 0
    while state.index.present & army(seat):
        eliminate(state, tables, lowest_bit(state.index.present & army(seat)), NOBODY, chance)
    for settlement in state.settlements:
        if settlement.token == seat + 1:
            settlement.token = 0


@rule
def _finish(state: State, tables: Tables, winners: int) -> None:
    for seat in range(tables.players):
        state.winners[seat] = (winners >> seat) & 1 == 1
    state.phase = Phase.OVER
    clear(state.pending)


@rule
def is_decided(state: State, tables: Tables, chance: Chance) -> bool:
    """Put out whoever has no captain, and end the game if it is won. The last players draw if they fall together."""
    left, fallen = 0, 0
    for seat in range(tables.players):
        if has_captain(state, seat):
            left |= 1 << seat
        elif not state.out[seat]:
            fallen |= 1 << seat
            _disband(state, tables, seat, chance)
    if left & (left - 1) == 0:
        _finish(state, tables, left if left else fallen)
        return True
    lord = holder(state, 0)
    if lord != NO_SEAT and holdings(state, tables, lord) == tables.settlements:
        _finish(state, tables, 1 << lord)
        return True
    return False


@rule
def wealth(state: State, tables: Tables, seat: int) -> int:
    total, rest = state.gold[seat], state.index.free & army(seat)
    while rest:
        total += points(state, tables, lowest_bit(rest))
        rest &= rest - 1
    return total


@rule
def break_tie(state: State, tables: Tables) -> None:
    """At the round limit: most settlements, then most gold and points in free warriors."""
    best, winners = -1, 0
    for seat in range(tables.players):
        rank = holdings(state, tables, seat) * _ABOVE_ANY_WEALTH + wealth(state, tables, seat)
        if not state.out[seat] and rank >= best:
            winners = (winners if rank == best else 0) | 1 << seat
            best = rank
    _finish(state, tables, winners)


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    if not state.winners[seat]:
        return -1.0
    for other in range(tables.players):
        if other != seat and state.winners[other]:
            return 0.0
    return 1.0


@rule
def _strength(state: State, tables: Tables, seat: int) -> float:
    lateness = state.round / tables.rounds
    total = _IDLE_GOLD * state.gold[seat] + _SETTLEMENT_WORTH * (1 + lateness * lateness) * holdings(
        state, tables, seat
    )
    rest = state.index.present & army(seat)
    while rest:
        who = lowest_bit(rest)
        rest &= rest - 1
        warrior, left = state.warriors[who], life(state, tables, who)
        worth = points(state, tables, who) + (_CAPTAIN_WORTH if warrior.captain else 0.0)
        total += worth * left / (left + warrior.wounds) * (1.0 if warrior.captor == NOBODY else _CAPTIVE_SHARE)
    for chest in state.chests:
        if chest.holder != NOBODY and seat_of(chest.holder) == seat:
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
