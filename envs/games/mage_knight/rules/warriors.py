"""Whose a warrior is, whom it touches, and who is in its formation."""

from meeplegym.envs.games.mage_knight.state import ARMY_SIZE, EXHAUSTED, NOBODY, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import distance, in_front
from meeplegym.envs.kit import rule


@rule
def seat_of(who: int) -> int:
    return (who - 1) // ARMY_SIZE


@rule
def army(seat: int) -> int:
    return ((1 << ARMY_SIZE) - 1) << (1 + seat * ARMY_SIZE)


@rule
def whereabouts(state: State, who: int) -> int:
    """A captive is wherever its captor is."""
    captor = state.warriors[who].captor
    return state.warriors[who if captor == NOBODY else captor].hex


@rule
def around(state: State, tables: Tables, place: int) -> int:
    """The warriors in base contact with a hex."""
    found = 0
    for neighbour in tables.board.spots[place].neighbours:
        found |= 1 << state.index.occupant[neighbour]
    return found & ~(1 << NOBODY)


@rule
def friends_touching(state: State, tables: Tables, who: int) -> int:
    return around(state, tables, state.warriors[who].hex) & army(seat_of(who))


@rule
def enemies_touching(state: State, tables: Tables, who: int) -> int:
    return around(state, tables, state.warriors[who].hex) & ~army(seat_of(who))


@rule
def faces(state: State, tables: Tables, who: int, other: int) -> bool:
    """Whether its front arc touches the other warrior."""
    return in_front(tables.board, state.warriors[who].hex, state.warriors[who].facing, state.warriors[other].hex)


@rule
def is_close(state: State, tables: Tables, who: int, other: int) -> bool:
    return distance(tables.board, state.warriors[who].hex, state.warriors[other].hex) == 1


@rule
def is_ready(state: State, who: int) -> bool:
    warrior = state.warriors[who]
    return (not warrior.done) & (warrior.fatigue < EXHAUSTED)


@rule
def last_in_line(state: State) -> int:
    last = state.pending.warrior
    for follower in state.pending.followers:
        if follower != NOBODY:
            last = follower
    return last


@rule
def followers(state: State) -> int:
    found = 0
    for follower in state.pending.followers:
        found |= 1 << follower
    return found & ~(1 << NOBODY)


@rule
def party(state: State) -> int:
    """The acting warrior and its followers."""
    return followers(state) | 1 << state.pending.warrior
