"""Banners, and who has won."""

from meeplegym.envs.games.battlelore.rules.units import side_of
from meeplegym.envs.games.battlelore.state import State
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.kit import rule


@rule
def banners_of(state: State, tables: Tables, side: int) -> int:
    """An objective is a banner for as long as one of the side's units stands on it."""
    banners = state.sides[side].banners
    for index in range(tables.objective_count):
        holder = state.occupants[tables.objectives[index]] - 1
        banners += holder >= 0 and side_of(holder) == side
    return banners


@rule
def has_won(state: State, tables: Tables, side: int) -> bool:
    return banners_of(state, tables, side) >= tables.banners or state.sides[1 - side].alive == 0


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    """At the turn limit, the most banners win."""
    lead = int(has_won(state, tables, seat)) - int(has_won(state, tables, 1 - seat))
    if lead == 0:
        lead = banners_of(state, tables, seat) - banners_of(state, tables, 1 - seat)
    return 1.0 if lead > 0 else -1.0 if lead < 0 else 0.0
