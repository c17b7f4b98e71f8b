"""The compiled heart of every environment: a batch of episodes, each carried on to its caller's next decision."""

from enum import IntEnum
from typing import Annotated

from meeplegym.envs.compiler.primitives import call, call_for_float, clear, copy_into, part, require, rule, scratch
from meeplegym.envs.compiler.records import Array, Byte, Bytes, Float32, Int8, Int16, Int32, Record
from meeplegym.envs.core.chance import Chance, Entry, Note, announce, random_below, random_fraction, substream
from meeplegym.envs.core.game import CHANCE, MOST_SEATS, NO_ACTION, OVER, SET_UP, Mask
from meeplegym.envs.runtime import engine as rules
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.forward import MOST_UNATTENDED_STEPS, state_at
from meeplegym.envs.runtime.policy import Desk, Rating, choose
from meeplegym.envs.runtime.view import CONTINUE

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


class Wait(IntEnum):
    """What a slot needs before it can go on."""

    CALLER = 0
    RESET = 1  # the episode's end has been reported
    AGENT = 2  # a Python agent's reply
    READER = 3  # its journal emptied
    START = 4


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
    seat: Int8  # the caller's, or that of the agent under evaluation
    mover: Int8
    actor: Int8  # the caller's seat that acted last
    ending: Ending
    forfeiter: Int8
    opening: bool  # the caller has not been shown this episode yet
    illegal: bool
    journalled: Int32
    seats: Annotated[Array[SeatState], MOST_SEATS]


class Slot(Record):
    seed: int
    episode_index: int
    wait: Wait
    reply: Int32
    from_position: bool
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


class Batch(Record):
    split: int
    seat: int
    own_policy: int
    all_seats: bool  # the caller moves for everybody
    in_order: bool  # the opponents sit in the line-up's order, after the agent
    clock: int
    reward: int
    gamma: float
    worst: float
    illegal: Illegal
    autoreset: Autoreset
    max_steps: int
    statistics: int
    lineup: Array[Rating]
    in_python: Array[bool]
    opponent_odds: Array[float]  # cumulative, over the line-up
    slots: Array[Slot]
    states: Bytes
    masks: Mask
    tallies: Array[Int32]
    journals: Array[Entry]
    actions: Array[int]
    observations: Array[Float32]
    reports: Array[Report]
    rewards: Array[float]
    outcomes: Array[float]
    final_tallies: Array[Int32]
    final_observations: Array[Float32]
    final_reports: Array[Report]


class Place(Record):
    """One slot's share of the batch's arrays."""

    index: int
    state: Array[Byte]
    mask: Mask
    chance: Chance


@rule
def _go_to(engine: Engine, batch: Batch, place: Place, index: int) -> None:
    place.index = index
    place.state = state_at(engine, batch.states, index)
    place.mask = part(batch.masks, index * engine.actions, engine.actions)
    counters = engine.players * batch.statistics
    place.chance.statistics = batch.statistics
    place.chance.tallies = part(batch.tallies, index * counters, counters)
    if len(batch.journals) > 0:
        place.chance.journal = part(batch.journals, index * JOURNAL_LENGTH, JOURNAL_LENGTH)
        place.chance.written = batch.slots[index].episode.journalled


@rule
def _draw_opponent(batch: Batch, seating: Chance) -> int:
    ticket, index = random_fraction(seating), 0
    while ticket >= batch.opponent_odds[index]:
        index += 1
    return index


@rule
def _begin(engine: Engine, batch: Batch, slot: Slot, place: Place) -> None:
    episode, seating = slot.episode, scratch(Chance)
    clear(episode)
    clear(place.chance.tallies)
    place.chance.written = 0
    if not slot.from_position:
        clear(place.state)
    slot.from_position = False
    episode.key = substream(substream(batch.split, slot.seed), slot.episode_index)
    episode.set_up_stream = substream(episode.key, Stream.SET_UP)
    episode.play_stream = substream(episode.key, Stream.PLAY)
    seating.stream = substream(episode.key, Stream.SEATING)
    drawn = random_below(seating, engine.players)
    rotated = slot.episode_index % engine.players
    episode.seat = drawn if batch.seat == DRAWN_SEAT else rotated if batch.seat == ROTATED_SEAT else batch.seat
    episode.actor = episode.seat
    episode.opening = True
    opponent = CALLER if batch.all_seats else _draw_opponent(batch, seating)
    for seat in range(engine.players):
        if batch.in_order:
            opponent = (seat + engine.players - episode.seat - 1) % engine.players
        episode.seats[seat].policy = batch.own_policy if seat == episode.seat else opponent
        episode.seats[seat].stream = substream(episode.key, Stream.AGENT + seat)


@rule
def _apply(engine: Engine, episode: Episode, place: Place, mover: int, action: int, chosen: bool) -> None:
    chance = place.chance
    announce(chance, Note.ACTION, mover, action, chosen)
    if mover == SET_UP:
        chance.stream = episode.set_up_stream
        rules.apply(engine, place.state, action, chance)
        episode.set_up_stream = chance.stream
    else:
        chance.stream = episode.play_stream
        rules.apply(engine, place.state, action, chance)
        episode.play_stream = chance.stream


@rule
def _take(engine: Engine, batch: Batch, episode: Episode, place: Place, action: int) -> None:
    """Play an action that came from Python, and so may be illegal."""
    mover = episode.mover
    seat = episode.seats[mover]
    seat.decisions += 1
    if action < 0 or not place.mask[action]:
        seat.illegal_actions += 1
        episode.illegal |= seat.policy == CALLER
        if batch.illegal != Illegal.FALLBACK:
            episode.ending = Ending.FORFEIT
            episode.forfeiter = mover
            return
        seat.penalty += FALLBACK_PENALTY
        action = rules.nth_legal(place.mask, 0)
    _apply(engine, episode, place, mover, action, True)


@rule
def _advance(engine: Engine, batch: Batch, episode: Episode, place: Place, desk: Desk) -> Wait:
    """Go on through chance, forced moves and compiled policies."""
    unattended, thought = 0, scratch(Chance)
    while episode.ending == Ending.NONE:
        if place.chance.written > JOURNAL_LENGTH // 2:
            return Wait.READER
        mover, action = rules.player(engine, place.state), NO_ACTION
        unattended += 1
        if mover == OVER or unattended > MOST_UNATTENDED_STEPS:
            episode.ending = Ending.RULES if mover == OVER else Ending.CAP
            break
        if mover not in (CHANCE, SET_UP):
            episode.mover = mover
            seat = episode.seats[mover]
            rules.legal(engine, place.state, place.mask)
            choices = rules.count_legal(place.mask)
            require(choices > 0, "the seat to move has no legal action")
            if choices == 1 and rules.may_skip_forced_move(engine, place.state):
                action = rules.nth_legal(place.mask, 0)
            elif seat.decisions >= batch.max_steps:
                episode.ending = Ending.CAP
                break
            elif seat.policy == CALLER:
                return Wait.CALLER
            elif batch.in_python[seat.policy]:
                return Wait.AGENT
            else:
                thought.stream = seat.stream
                started = call(batch.clock) if batch.clock != 0 else 0
                action = choose(engine, batch.lineup[seat.policy], place.state, place.mask, thought, desk)
                if batch.clock != 0:
                    seat.nanoseconds += call(batch.clock) - started
                seat.stream = thought.stream
                seat.decisions += 1
                unattended = 0
        _apply(engine, episode, place, mover, action, unattended == 0)
    return Wait.CALLER


@rule
def _final_outcome(engine: Engine, episode: Episode, state: Bytes, seat: int) -> float:
    if episode.ending == Ending.RULES:
        return rules.outcome(engine, state, seat)
    if episode.ending != Ending.FORFEIT:
        return 0.0
    if seat == episode.forfeiter or engine.cooperative:
        return -1.0
    return 1.0 if engine.players == 2 else 0.0  # among several rivals, nobody has earned the win


@rule
def _settle(engine: Engine, batch: Batch, episode: Episode, state: Bytes, seat: int, outcome: float) -> float:
    """A seat's reward since it was last paid."""
    account, reward = episode.seats[seat], outcome
    if batch.reward == Reward.SHAPED:
        playing_on = episode.ending in (Ending.NONE, Ending.CAP)
        potential = rules.score(engine, state, seat) if playing_on else 0.0
        reward += batch.gamma * potential - account.potential
        account.potential = potential
    elif batch.reward >= Reward.OWN and episode.ending == Ending.RULES:
        reward = call_for_float(engine.payoff, state, engine.tables, seat, batch.reward - Reward.OWN)
    elif batch.reward >= Reward.OWN:
        reward = batch.worst if outcome < 0 else 0.0
    reward -= account.penalty
    account.penalty = 0.0
    return reward


@rule
def _show(engine: Engine, slot: Slot, place: Place, report: Report, observations: Array[Float32]) -> None:
    episode, size = slot.episode, engine.observation_size
    if episode.ending != Ending.NONE:
        episode.mover = episode.actor
        clear(place.mask)
        place.mask[CONTINUE] = episode.opening
    report.player = episode.mover
    report.seed = slot.seed
    report.episode_index = slot.episode_index
    if len(observations) > 0:
        rules.observe(engine, place.state, episode.mover, part(observations, place.index * size, size))


@rule
def _report(engine: Engine, batch: Batch, episode: Episode, place: Place) -> None:
    report, first = batch.reports[place.index], place.index * engine.players
    for seat in range(engine.players):
        outcome = _final_outcome(engine, episode, place.state, seat)
        batch.outcomes[first + seat] = outcome
        if batch.all_seats or batch.in_order or seat == episode.seat:
            batch.rewards[first + seat] = _settle(engine, batch, episode, place.state, seat, outcome)
    report.reward = batch.rewards[first + episode.actor]
    report.terminated = episode.ending in (Ending.RULES, Ending.FORFEIT)
    report.truncated = episode.ending == Ending.CAP
    report.illegal_action = episode.illegal
    episode.illegal = False
    if episode.ending != Ending.NONE:
        count = batch.statistics
        totals = part(place.chance.tallies, episode.actor * count, count)
        copy_into(part(batch.final_tallies, place.index * count, count), totals)


@rule
def _run(engine: Engine, batch: Batch, slot: Slot, place: Place, desk: Desk) -> Wait:
    """Advance a slot and report on it, unless it has to wait for Python first."""
    episode, report = slot.episode, batch.reports[place.index]
    while True:
        wait = _advance(engine, batch, episode, place, desk)
        if wait != Wait.CALLER:
            return wait
        if episode.opening and batch.own_policy == CALLER:
            if batch.reward == Reward.SHAPED and episode.ending == Ending.NONE:
                for seat in range(engine.players):
                    episode.seats[seat].potential = rules.score(engine, place.state, seat)
            _show(engine, slot, place, report, batch.observations)
            episode.opening = False
            return Wait.CALLER
        _report(engine, batch, episode, place)
        if episode.ending == Ending.NONE or batch.autoreset != Autoreset.SAME_STEP:
            _show(engine, slot, place, report, batch.observations)
            return Wait.CALLER if episode.ending == Ending.NONE else Wait.RESET
        _show(engine, slot, place, report, batch.final_observations)
        copy_into(batch.final_reports[place.index], report)
        report.illegal_action = False
        slot.episode_index += 1
        _begin(engine, batch, slot, place)


@rule
def work(engine: Engine, batch: Batch, first: int, stop: int, desk: Desk, stepping: bool) -> int:
    """Step these slots with the caller's actions, or else only start and resume those that ask for it.

    Returns how many now wait for Python.
    """
    waiting, place = 0, scratch(Place)
    for index in range(first, stop):
        slot = batch.slots[index]
        episode = slot.episode
        if not stepping and slot.wait in (Wait.CALLER, Wait.RESET):
            continue
        _go_to(engine, batch, place, index)
        if slot.wait in (Wait.START, Wait.RESET):
            slot.episode_index += slot.wait == Wait.RESET
            clear(batch.reports[index])
            clear(part(batch.rewards, index * engine.players, engine.players))
            _begin(engine, batch, slot, place)
        elif slot.wait == Wait.AGENT:
            _take(engine, batch, episode, place, slot.reply)
        elif slot.wait == Wait.CALLER and episode.ending == Ending.NONE:
            episode.actor = episode.mover
            _take(engine, batch, episode, place, batch.actions[index])
        slot.wait = _run(engine, batch, slot, place, desk)
        episode.journalled = place.chance.written
        waiting += slot.wait in (Wait.AGENT, Wait.READER)
    return waiting
