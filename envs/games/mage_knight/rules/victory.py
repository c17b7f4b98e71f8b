"""Who is out, and who has won."""

from meeplegym.envs.games.mage_knight.events import Event
from meeplegym.envs.games.mage_knight.rules.dials import points
from meeplegym.envs.games.mage_knight.rules.settlements import holdings
from meeplegym.envs.games.mage_knight.rules.warriors import army
from meeplegym.envs.games.mage_knight.rules.wounds import eliminate
from meeplegym.envs.games.mage_knight.state import NOBODY, Phase, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.kit import Chance, announce, clear, count_bits, holds, lowest_bit, members, rule

_ABOVE_ANY_WEALTH = 100_000


@rule
def has_captain(state: State, seat: int) -> bool:
    """A captive captain still counts."""
    return state.index.captains & army(seat) != 0


@rule
def _disband(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    announce(chance, Event.OUT, seat)
    state.out[seat], state.gold[seat] = True, 0
    while state.index.present & army(seat):
        eliminate(state, tables, lowest_bit(state.index.present & army(seat)), NOBODY, chance)
    for settlement in state.settlements:
        if settlement.token == seat + 1:
            settlement.token = 0
            announce(chance, Event.TOKEN_LOST, settlement.hex)
    state.index.held[seat] = 0


@rule
def _finish(state: State, tables: Tables, winners: int, chance: Chance) -> None:
    announce(chance, Event.END, winners)
    for seat in range(tables.players):
        state.winners[seat] = holds(winners, seat)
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
    if count_bits(left) <= 1:
        _finish(state, tables, left if left else fallen, chance)
        return True
    for seat in range(tables.players):
        if holdings(state, seat) == tables.settlements:
            _finish(state, tables, 1 << seat, chance)
            return True
    return False


@rule
def wealth(state: State, tables: Tables, seat: int) -> int:
    total = state.gold[seat]
    for who in members(state.index.free & army(seat)):
        total += points(state, tables, who)
    return total


@rule
def break_tie(state: State, tables: Tables, chance: Chance) -> None:
    """At the round limit: most settlements, then most gold and points in free warriors."""
    best, winners = -1, 0
    for seat in range(tables.players):
        rank = holdings(state, seat) * _ABOVE_ANY_WEALTH + wealth(state, tables, seat)
        if not state.out[seat] and rank >= best:
            winners = (winners if rank == best else 0) | 1 << seat
            best = rank
    _finish(state, tables, winners, chance)


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    if not state.winners[seat]:
        return -1.0
    for other in range(tables.players):
        if other != seat and state.winners[other]:
            return 0.0
    return 1.0
