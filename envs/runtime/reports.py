"""What the compiled batch gives back from a slot: its observation, its rewards and how it ended."""

from meeplegym.envs.compiler.primitives import call, call_for_float, clear, copy_into, part, prefetch, rule
from meeplegym.envs.compiler.records import Array, Byte, Bytes, Float32, Record
from meeplegym.envs.core.chance import Chance
from meeplegym.envs.core.game import Mask
from meeplegym.envs.runtime import calls
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.slots import (
    CONTINUE,
    Ending,
    Episode,
    Illegal,
    Report,
    Reward,
    Shared,
    Slot,
    Wait,
)


class Place(Record):
    """One slot's share of the batch's arrays."""

    index: int
    state: Array[Byte]
    mask: Mask
    chance: Chance
    coming: Array[Float32]  # of the next slot's observation, what has not been prefetched
    portion: int


@rule
def prefetch_portion(place: Place) -> None:
    """A batch's observations outgrow the cache, so the next is fetched while this slot plays.

    It comes in portions, since the processor would stall if it were asked for many lines at once.
    """
    if len(place.coming) > 0:
        count = min(place.portion, len(place.coming))
        prefetch(part(place.coming, 0, count))
        place.coming = part(place.coming, count, len(place.coming) - count)


@rule
def observe(engine: Engine, place: Place, seat: int, observations: Array[Float32]) -> None:
    size = engine.observation_size
    observation = part(observations, place.index * size, size)
    clear(observation)
    prefetch_portion(place)
    call(engine.observe, place.state, engine.tables, seat, observation)


@rule
def _final_outcome(engine: Engine, episode: Episode, state: Bytes, seat: int) -> float:
    if episode.ending == Ending.RULES:
        return calls.outcome(engine, state, seat)
    if episode.ending < Ending.FORFEIT:
        return 0.0
    if seat == episode.forfeiter or engine.cooperative:
        return -1.0
    return 1.0 if engine.players == 2 else 0.0  # among several rivals, nobody has earned the win


@rule
def _settle(engine: Engine, shared: Shared, episode: Episode, state: Bytes, seat: int, outcome: float) -> float:
    """A seat's reward since it was last paid."""
    account, reward = episode.seats[seat], outcome
    if shared.reward == Reward.SHAPED:
        playing_on = episode.ending in (Ending.NONE, Ending.CAP)
        potential = calls.score(engine, state, seat) if playing_on else 0.0
        reward += shared.gamma * potential - account.potential
        account.potential = potential
    elif shared.reward >= Reward.OWN and episode.ending == Ending.RULES:
        reward = call_for_float(engine.payoff, state, engine.tables, seat, shared.reward - Reward.OWN)
    elif shared.reward >= Reward.OWN:
        reward = shared.variants[episode.rules].worst if outcome < 0 else 0.0
    reward -= account.penalty
    account.penalty = 0.0
    return reward


@rule
def show(engine: Engine, slot: Slot, place: Place, report: Report, observations: Array[Float32]) -> None:
    episode = slot.episode
    if episode.ending != Ending.NONE:
        episode.mover = episode.actor
        clear(place.mask)
        place.mask[CONTINUE] = episode.opening
    report.player = episode.mover
    if episode.steps == 0:
        report.seed = slot.seed
        report.episode_index = slot.episode_index
        report.variant = episode.variant
        report.opponent = episode.opponent
    if len(observations) > 0:
        observe(engine, place, episode.mover, observations)


@rule
def write_report(engine: Engine, shared: Shared, episode: Episode, place: Place) -> None:
    report, first = shared.reports[place.index], place.index * shared.seats
    out_of_time = 0 < shared.time_limit <= episode.steps
    if out_of_time and episode.ending == Ending.NONE:
        episode.ending = Ending.CAP
    for seat in range(engine.players, shared.seats):
        shared.outcomes[first + seat] = 0.0
        shared.rewards[first + seat] = 0.0
    for seat in range(engine.players):
        outcome = _final_outcome(engine, episode, place.state, seat)
        shared.outcomes[first + seat] = outcome
        if shared.all_seats or shared.in_order or seat == episode.seat:
            shared.rewards[first + seat] = _settle(engine, shared, episode, place.state, seat, outcome)
    report.reward = shared.rewards[first + episode.actor]
    report.terminated = episode.ending in (Ending.RULES, Ending.FORFEIT, Ending.FAILURE)
    report.truncated = episode.ending == Ending.CAP or out_of_time
    report.outcome = shared.outcomes[first + episode.actor]
    report.illegal_action = episode.illegal
    episode.illegal = False
    if episode.ending != Ending.NONE:
        count = shared.statistics
        totals = part(place.chance.tallies, episode.actor * count, count)
        copy_into(part(shared.final_tallies, place.index * count, count), totals)


@rule
def repeats_report(shared: Shared, episode: Episode, report: Report) -> bool:
    """Most steps pay nothing and end nothing, and nor did the one before."""
    pays_early = shared.reward == Reward.SHAPED or shared.illegal == Illegal.FALLBACK
    out_of_time = 0 < shared.time_limit <= episode.steps
    return not (pays_early or out_of_time or episode.ending != Ending.NONE or report.terminated or report.truncated)


@rule
def open_accounts(engine: Engine, shared: Shared, episode: Episode, place: Place) -> None:
    if shared.reward == Reward.SHAPED and episode.ending == Ending.NONE:
        for seat in range(engine.players):
            episode.seats[seat].potential = calls.score(engine, place.state, seat)


@rule
def tabulate(shared: Shared, slot: Slot, index: int) -> None:
    columns, report, size = shared.columns, shared.reports[index], len(shared.slots)
    columns.player[index] = report.player
    if slot.episode.steps > 1 and repeats_report(shared, slot.episode, report):
        return
    ended = slot.wait == Wait.RESET
    if ended or columns.terminated[index] or columns.truncated[index]:
        for counter, total in enumerate(part(shared.final_tallies, index * shared.statistics, shared.statistics)):
            if total != 0:  # each has a cache line of its own, and the next step clears the same few
                columns.statistics[counter * size + index] = total if ended else 0
    columns.reward[index] = report.reward
    columns.terminated[index] = report.terminated
    columns.truncated[index] = report.truncated
    columns.illegal_action[index] = report.illegal_action
    columns.outcome[index] = report.outcome
    if slot.episode.steps == 0:
        columns.seed[index] = report.seed
        columns.episode_index[index] = report.episode_index
        columns.variant[index] = report.variant
        columns.opponent[index] = report.opponent
