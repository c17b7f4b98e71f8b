"""The compiled heart of every environment: a batch of episodes, each carried on to its caller's next decision."""

from meeplegym.envs.compiler.primitives import call, call_for_float, clear, copy_into, part, require, rule, scratch
from meeplegym.envs.compiler.records import Array, Byte, Bytes, Float32, Record
from meeplegym.envs.core.chance import Chance, Note, announce, random_below, random_fraction, substream
from meeplegym.envs.core.game import CHANCE, NO_ACTION, OVER, SET_UP, Mask
from meeplegym.envs.runtime import calls
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.forward import MOST_UNATTENDED_STEPS, state_at
from meeplegym.envs.runtime.ratings import Desk, choose
from meeplegym.envs.runtime.slots import (
    CALLER,
    CONTINUE,
    DRAWN_SEAT,
    FALLBACK_PENALTY,
    GAVE_UP,
    JOURNAL_LENGTH,
    ROTATED_SEAT,
    Autoreset,
    Ending,
    Episode,
    Illegal,
    Player,
    Report,
    Reward,
    Shared,
    Slot,
    Stream,
    Wait,
)


class Place(Record):
    """One slot's share of the batch's arrays."""

    index: int
    state: Array[Byte]
    mask: Mask
    chance: Chance


@rule
def _go_to(engine: Engine, shared: Shared, place: Place, index: int) -> None:
    place.index = index
    place.state = state_at(engine, shared.states, index)
    place.mask = part(shared.masks, index * engine.actions, engine.actions)
    counters = shared.seats * shared.statistics
    place.chance.statistics = shared.statistics
    place.chance.tallies = part(shared.tallies, index * counters, counters)
    if len(shared.journals) > 0:
        place.chance.journal = part(shared.journals, index * JOURNAL_LENGTH, JOURNAL_LENGTH)
        place.chance.written = shared.slots[index].episode.journalled


@rule
def _draw_opponent(shared: Shared, seating: Chance) -> int:
    ticket, index = random_fraction(seating), 0
    while ticket >= shared.opponent_odds[index]:
        index += 1
    return index


@rule
def _draw_variant(shared: Shared, key: int) -> int:
    luck = scratch(Chance)
    luck.stream = substream(key, Stream.RULES)
    return random_below(luck, shared.drawn_variants)


@rule
def _begin(shared: Shared, slot: Slot, place: Place) -> None:
    episode, seating = slot.episode, scratch(Chance)
    clear(episode)
    clear(place.chance.tallies)
    place.chance.written = 0
    if not slot.from_position:
        clear(place.state)
    episode.key = substream(substream(shared.split, slot.seed), slot.episode_index)
    episode.variant = slot.position_variant if slot.from_position else _draw_variant(shared, episode.key)
    episode.rules = episode.variant
    slot.from_position = False
    engine = shared.variants[episode.rules].engine
    episode.set_up_stream = substream(episode.key, Stream.SET_UP)
    episode.play_stream = substream(episode.key, Stream.PLAY)
    seating.stream = substream(episode.key, Stream.SEATING)
    drawn = random_below(seating, engine.players)
    rotated = slot.episode_index % engine.players
    episode.seat = drawn if shared.seat == DRAWN_SEAT else rotated if shared.seat == ROTATED_SEAT else shared.seat
    episode.actor = episode.seat
    episode.opening = True
    opponent = CALLER if shared.all_seats else _draw_opponent(shared, seating)
    episode.opponent = opponent
    for seat in range(engine.players):
        if shared.in_order:
            opponent = (seat + engine.players - episode.seat - 1) % engine.players
        episode.seats[seat].policy = shared.own_policy if seat == episode.seat else opponent
        episode.seats[seat].stream = substream(episode.key, Stream.AGENT + seat)


@rule
def _apply(engine: Engine, episode: Episode, place: Place, mover: int, action: int, chosen: bool) -> None:
    chance = place.chance
    announce(chance, Note.ACTION, mover, action, chosen)
    if mover == SET_UP:
        chance.stream = episode.set_up_stream
        calls.apply(engine, place.state, action, chance)
        episode.set_up_stream = chance.stream
    else:
        chance.stream = episode.play_stream
        calls.apply(engine, place.state, action, chance)
        episode.play_stream = chance.stream


@rule
def _take(engine: Engine, shared: Shared, episode: Episode, place: Place, action: int) -> None:
    """Play an action that came from Python, and so may be illegal."""
    mover = episode.mover
    seat = episode.seats[mover]
    seat.decisions += 1
    if action == GAVE_UP:
        episode.ending = Ending.FAILURE
        episode.forfeiter = mover
        return
    if action < 0 or not place.mask[action]:
        seat.illegal_actions += 1
        episode.illegal |= seat.policy == CALLER
        if shared.illegal != Illegal.FALLBACK:
            episode.ending = Ending.FORFEIT
            episode.forfeiter = mover
            return
        seat.penalty += FALLBACK_PENALTY
        action = calls.nth_legal(place.mask, 0)
    _apply(engine, episode, place, mover, action, True)


@rule
def _observe(engine: Engine, place: Place, seat: int, observations: Array[Float32]) -> None:
    size = engine.observation_size
    calls.observe(engine, place.state, seat, part(observations, place.index * size, size))


@rule
def _is_witnessed(engine: Engine, shared: Shared, episode: Episode) -> bool:
    return (episode.mover + engine.players - episode.seat) % engine.players < shared.witnessed


@rule
def _advance(engine: Engine, shared: Shared, slot: Slot, place: Place, desk: Desk) -> Wait:
    """Go on through chance, forced moves and compiled policies."""
    episode, unattended, thought = slot.episode, 0, scratch(Chance)
    variant = shared.variants[episode.rules]
    while episode.ending == Ending.NONE:
        if place.chance.written > JOURNAL_LENGTH // 2:
            return Wait.READER
        mover, action = calls.player(engine, place.state), NO_ACTION
        unattended += 1
        if mover == OVER or unattended > MOST_UNATTENDED_STEPS:
            episode.ending = Ending.RULES if mover == OVER else Ending.CAP
            break
        if mover not in (CHANCE, SET_UP):
            episode.mover = mover
            seat = episode.seats[mover]
            calls.legal(engine, place.state, place.mask)
            choices = calls.count_legal(place.mask)
            require(choices > 0, "the seat to move has no legal action")
            if choices == 1 and calls.may_skip_forced_move(engine, place.state):
                action = calls.nth_legal(place.mask, 0)
            elif seat.decisions >= variant.max_steps:
                episode.ending = Ending.CAP
                break
            elif seat.policy == CALLER:
                return Wait.CALLER
            elif shared.players[seat.policy] != Player.COMPILED:
                if shared.players[seat.policy] == Player.BY_ARRAYS:
                    _observe(engine, place, mover, shared.agent_observations)
                return Wait.AGENT
            else:
                thought.stream = seat.stream
                started = call(shared.clock) if shared.clock != 0 else 0
                action = choose(engine, variant.lineup[seat.policy], place.state, place.mask, thought, desk)
                if shared.clock != 0:
                    seat.nanoseconds += call(shared.clock) - started
                seat.stream = thought.stream
                if shared.witnessed > 0 and _is_witnessed(engine, shared, episode):
                    slot.reply = action
                    return Wait.WITNESS
                seat.decisions += 1
                unattended = 0
        _apply(engine, episode, place, mover, action, unattended == 0)
    return Wait.CALLER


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
def _show(engine: Engine, slot: Slot, place: Place, report: Report, observations: Array[Float32]) -> None:
    episode = slot.episode
    if episode.ending != Ending.NONE:
        episode.mover = episode.actor
        clear(place.mask)
        place.mask[CONTINUE] = episode.opening
    report.player = episode.mover
    report.seed = slot.seed
    report.episode_index = slot.episode_index
    report.variant = episode.variant
    report.opponent = episode.opponent
    if len(observations) > 0:
        _observe(engine, place, episode.mover, observations)


@rule
def _report(engine: Engine, shared: Shared, episode: Episode, place: Place) -> None:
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
def _open_accounts(engine: Engine, shared: Shared, episode: Episode, place: Place) -> None:
    if shared.reward == Reward.SHAPED and episode.ending == Ending.NONE:
        for seat in range(engine.players):
            episode.seats[seat].potential = calls.score(engine, place.state, seat)


@rule
def _show_witness(engine: Engine, shared: Shared, slot: Slot, place: Place) -> None:
    """Observe and pay as an environment would before this decision, and perhaps replace it with a random one."""
    episode, luck = slot.episode, scratch(Chance)
    if episode.opening:
        _open_accounts(engine, shared, episode, place)
        episode.opening = False
    else:
        _report(engine, shared, episode, place)
    _observe(engine, place, episode.mover, shared.observations)
    luck.stream = substream(
        substream(episode.key, Stream.NOISE + episode.mover), episode.seats[episode.mover].decisions
    )
    slot.intended = slot.reply
    slot.explored = random_fraction(luck) < shared.noise
    if slot.explored:
        slot.reply = calls.random_legal(place.mask, luck)


@rule
def _run(shared: Shared, slot: Slot, place: Place, desk: Desk) -> Wait:
    """Advance a slot and report on it, unless it has to wait for Python first."""
    episode, report = slot.episode, shared.reports[place.index]
    while True:
        engine = shared.variants[episode.rules].engine
        wait = _advance(engine, shared, slot, place, desk)
        if wait != Wait.CALLER:
            return wait
        if episode.opening and shared.own_policy == CALLER:
            _open_accounts(engine, shared, episode, place)
            _show(engine, slot, place, report, shared.observations)
            episode.opening = False
            return Wait.CALLER
        _report(engine, shared, episode, place)
        if episode.ending == Ending.NONE or shared.autoreset != Autoreset.SAME_STEP:
            _show(engine, slot, place, report, shared.observations)
            return Wait.CALLER if episode.ending == Ending.NONE else Wait.RESET
        _show(engine, slot, place, report, shared.final_observations)
        copy_into(shared.final_reports[place.index], report)
        report.illegal_action = False
        report.outcome = 0.0
        slot.episode_index += 1
        _begin(shared, slot, place)


@rule
def _tabulate(shared: Shared, slot: Slot, index: int) -> None:
    columns, report, size = shared.columns, shared.reports[index], len(shared.slots)
    ended = slot.wait == Wait.RESET
    if ended or columns.terminated[index] or columns.truncated[index]:
        for counter in range(shared.statistics):
            total = shared.final_tallies[index * shared.statistics + counter]
            columns.statistics[counter * size + index] = total if ended else 0
    columns.reward[index] = report.reward
    columns.terminated[index] = report.terminated
    columns.truncated[index] = report.truncated
    columns.illegal_action[index] = report.illegal_action
    columns.player[index] = report.player
    columns.outcome[index] = report.outcome
    if slot.episode.steps == 0:
        columns.seed[index] = report.seed
        columns.episode_index[index] = report.episode_index
        columns.variant[index] = report.variant
        columns.opponent[index] = report.opponent


@rule
def work(shared: Shared, first: int, stop: int, desk: Desk, stepping: bool) -> int:
    """Step these slots with the caller's actions, or else only start and resume those that ask for it.

    Returns how many now wait for Python.
    """
    waiting, place = 0, scratch(Place)
    for index in range(first, stop):
        slot = shared.slots[index]
        episode = slot.episode
        if not stepping and slot.wait in (Wait.CALLER, Wait.RESET):
            continue
        engine = shared.variants[episode.rules].engine
        _go_to(engine, shared, place, index)
        if slot.wait in (Wait.START, Wait.RESET):
            slot.episode_index += slot.wait == Wait.RESET
            clear(shared.reports[index])
            clear(part(shared.rewards, index * shared.seats, shared.seats))
            _begin(shared, slot, place)
        elif slot.wait == Wait.AGENT and slot.reply >= 0 and _is_witnessed(engine, shared, episode):
            slot.wait = Wait.WITNESS
            _show_witness(engine, shared, slot, place)
            waiting += 1
            continue
        elif slot.wait in (Wait.AGENT, Wait.WITNESS):
            _take(engine, shared, episode, place, slot.reply)
        elif slot.wait == Wait.CALLER:
            episode.steps += 1
            if episode.ending == Ending.NONE:
                episode.actor = episode.mover
                _take(engine, shared, episode, place, shared.actions[index])
        slot.wait = _run(shared, slot, place, desk)
        if slot.wait == Wait.WITNESS:
            _show_witness(shared.variants[episode.rules].engine, shared, slot, place)
        episode.journalled = place.chance.written
        if len(shared.columns.reward) > 0 and slot.wait in (Wait.CALLER, Wait.RESET):
            _tabulate(shared, slot, index)
        waiting += slot.wait in (Wait.AGENT, Wait.READER, Wait.WITNESS)
    return waiting
