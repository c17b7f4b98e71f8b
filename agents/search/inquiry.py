"""What a guided search is told, and what it keeps while it waits for the network."""

from typing import Annotated

from meeplegym.agents.learned.packing import Net
from meeplegym.agents.learned.sums import Floats
from meeplegym.agents.search.halving import Race, Runner
from meeplegym.agents.search.simulation import Search, Settings, lay_out, room_needed
from meeplegym.envs.compiler.primitives import call, clear, items_in, part, rule
from meeplegym.envs.compiler.records import Array, Bytes, Record, size_of
from meeplegym.envs.core.game import MOST_SEATS, Mask, Values
from meeplegym.envs.runtime.engine import Engine

_LINE = 64  # bytes; each part of the room starts a line of the cache


class Guide(Record):
    settings: Settings
    net: Net
    compiled: bool  # else the caller answers for the network
    floats: int  # in the network's room
    typing: int  # the address of `give_types`
    valued: bool
    shaped: bool  # the value head gives the outcome less the score estimate
    shared: bool  # one seat's value gives every seat's
    plays_out: bool  # the network does, in place of `settings.playout`
    sampled: bool
    mix: float
    trust: float
    blend: float
    breadth: int
    reach: int


class Inquiry(Record):
    """One search, at the start of its own room."""

    search: Search
    race: Race
    root: Bytes
    floats: Floats  # the network's room, with the observation at its start
    logits: Values
    value: float
    answered: bool  # `logits` and `value` are of `search.state`
    seat: int
    luck: int
    began: int
    simulations: int
    finished: bool
    key: int
    in_tree: bool
    at_leaf: bool
    left: int
    applies: int
    owed: Annotated[Array[float], MOST_SEATS]  # the share of each seat's result that is still to come


_INQUIRY_BYTES, _RUNNER_BYTES = size_of(Inquiry), size_of(Runner)


@rule
def _lines(size: int) -> int:
    return (size + _LINE - 1) & -_LINE


@rule
def _sizes(engine: Engine, guide: Guide) -> tuple[int, int, int, int, int]:
    """Of the inquiry itself, the network's room, each array of ratings, the runners and the root's state."""
    ratings, runners = _lines(8 * engine.actions), _lines(_RUNNER_BYTES * engine.actions)
    return _lines(_INQUIRY_BYTES), _lines(4 * guide.floats), ratings, runners, _lines(engine.state_size)


def inquiry_bytes(engine: Engine, guide: Guide) -> int:
    own, floats, ratings, runners, root = _sizes(engine, guide)
    return own + floats + 3 * ratings + runners + root + _lines(room_needed(engine, guide.settings))


@rule
def give_types(inquiry: Inquiry, floats: Floats, logits: Values, values: Values, mask: Mask) -> None:
    """Called by its address with plain bytes, which is how they come to be seen as numbers."""
    inquiry.floats = part(floats, 0, len(floats) // 4)
    inquiry.logits, inquiry.search.values = part(logits, 0, len(mask)), part(values, 0, len(mask))
    inquiry.search.mask = mask


@rule
def inquiry_in(room: Bytes) -> Inquiry:
    return items_in(room, Inquiry)[0]


@rule
def open_inquiry(engine: Engine, guide: Guide, room: Bytes) -> Inquiry:
    inquiry = inquiry_in(room)
    clear(inquiry)
    own, floats, ratings, runners, root = _sizes(engine, guide)
    at = own + floats
    logits, values = part(room, at, ratings), part(room, at + ratings, ratings)
    call(guide.typing, inquiry, part(room, own, floats), logits, values, part(room, at + 2 * ratings, engine.actions))
    at += 3 * ratings
    inquiry.race.runners = items_in(part(room, at, runners), Runner)
    inquiry.root = part(room, at + runners, engine.state_size)
    at += runners + root
    lay_out(engine, guide.settings, inquiry.search, part(room, at, len(room) - at))
    return inquiry
