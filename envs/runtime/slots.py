"""What a batch holds for each of its games, and what they share. Python and the compiled driver both use it."""

from enum import IntEnum
from typing import Annotated

from meeplegym.envs.compiler.records import Array, Bytes, Float32, Int8, Int16, Int32, Record
from meeplegym.envs.core.chance import Entry
from meeplegym.envs.core.game import MOST_SEATS, Mask
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.ratings import Rating

CONTINUE = 0  # the action id offered when a game has ended before the caller's first move
GAVE_UP = -2  # in place of a Python agent's reply
CALLER = -1  # in place of an index in the line-up
DRAWN_SEAT, ROTATED_SEAT = -1, -2
FALLBACK_PENALTY = 0.1
JOURNAL_LENGTH = 2048  # a slot pauses at half of this, which leaves room for any one apply


class Stream(IntEnum):
    """Labels for an episode's separate streams. Each seat's agent has AGENT + seat."""

    SET_UP = 0
    PLAY = 1
    SEATING = 2
    AGENT = 3
    NOISE = 3 + MOST_SEATS  # and up, by seat, so that noise leaves the agents' own draws alone
    RULES = 3 + 2 * MOST_SEATS


class Reward(IntEnum):
    OUTCOME = 0
    SHAPED = 1
    OWN = 2  # and up: the game's own rewards


class Illegal(IntEnum):
    FORFEIT = 0
    RAISE = 1
    FALLBACK = 2


class Autoreset(IntEnum):
    NEVER = 0
    NEXT_STEP = 1
    SAME_STEP = 2


class Ending(IntEnum):
    NONE = 0
    RULES = 1
    CAP = 2
    FORFEIT = 3
    FAILURE = 4  # an agent gave no action, which costs what a forfeit does


class Wait(IntEnum):
    """What a slot needs before it can go on."""

    CALLER = 0
    RESET = 1  # the episode's end has been reported
    AGENT = 2  # a Python agent's reply
    READER = 3  # its journal emptied
    START = 4
    WITNESS = 5  # the decision in its `reply` noted, before it is played


class Player(IntEnum):
    """How a member of the line-up moves."""

    COMPILED = 0
    BY_VIEWS = 1
    BY_ARRAYS = 2


class SeatState(Record):
    policy: Int16
    stream: int
    decisions: Int32
    illegal_actions: Int32
    potential: float
    penalty: float
    nanoseconds: int  # spent on its decisions, if the batch has a clock


class Episode(Record):
    key: int
    set_up_stream: int
    play_stream: int
    rules: Int32  # its place in `Shared.variants`, which moves when the batch's rules change
    variant: Int16  # the combination of `vary` that it drew
    opponent: Int16  # the place in the pool that it drew
    seat: Int8  # the caller's, or that of the agent under evaluation
    mover: Int8
    actor: Int8  # the caller's seat that acted last
    ending: Ending
    forfeiter: Int8
    opening: bool  # the caller has not been shown this episode yet
    illegal: bool
    steps: Int32  # that the caller has taken
    journalled: Int32
    seats: Annotated[Array[SeatState], MOST_SEATS]


class Slot(Record):
    seed: int
    episode_index: int
    wait: Wait
    reply: Int32
    intended: Int32  # the agent's own choice, before any noise
    explored: bool
    from_position: bool
    position_variant: Int16
    episode: Episode


class Report(Record):
    """What a step gives back, besides the observation and the mask."""

    reward: float
    terminated: bool
    truncated: bool
    illegal_action: bool
    player: Int8
    seed: int
    episode_index: int
    variant: Int16
    opponent: Int16
    outcome: float


class Columns(Record):
    """The reports again, as an array for each field, which Python copies far faster than it picks out a field."""

    reward: Array[float]
    terminated: Array[bool]
    truncated: Array[bool]
    illegal_action: Array[bool]
    player: Array[int]
    seed: Array[int]
    episode_index: Array[int]
    variant: Array[int]
    opponent: Array[int]
    outcome: Array[float]
    statistics: Array[Int32]  # a row for each: zeros until an episode's last step


class Variant(Record):
    """All that depends on an episode's rules."""

    engine: Engine
    lineup: Array[Rating]
    max_steps: int
    worst: float  # what a forfeit pays


class Shared(Record):
    """A batch's settings, and the arrays that Python reads."""

    split: int
    seat: int
    own_policy: int
    all_seats: bool  # the caller moves for everybody
    in_order: bool  # the opponents sit in the line-up's order, after the agent
    witnessed: int  # how many seats, from the agent's on, have their decisions noted
    noise: float
    uncached: bool  # a thread's share of the observations outgrows its core's cache
    clock: int
    reward: int
    gamma: float
    illegal: Illegal
    autoreset: Autoreset
    time_limit: int  # on the caller's steps in an episode; 0 for none
    seats: int  # the width of the arrays with a column for each seat
    statistics: int
    variants: Array[Variant]
    drawn_variants: int  # the first so many; the rest last only as long as their episodes
    players: Array[Int8]  # a Player for each of the line-up
    opponent_odds: Array[float]  # cumulative, over the line-up
    slots: Array[Slot]
    states: Bytes
    masks: Mask
    tallies: Array[Int32]
    journals: Array[Entry]
    actions: Array[int]
    observations: Array[Float32]
    agent_observations: Array[Float32]
    reports: Array[Report]
    rewards: Array[float]
    outcomes: Array[float]
    final_tallies: Array[Int32]
    final_observations: Array[Float32]
    final_reports: Array[Report]
    columns: Columns  # empty unless they are wanted
