"""The compiled heart of every environment: a batch of episodes, each carried on to its caller's next decision."""

from meeplegym.envs.compiler.primitives import call, clear, copy_into, part, prefetch, require, rule, scratch
from meeplegym.envs.core.chance import Chance, Note, announce, random_below, random_fraction, substream
from meeplegym.envs.core.game import CHANCE, NO_ACTION, OVER, SET_UP
from meeplegym.envs.runtime import calls, reports
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.forward import MOST_UNATTENDED_STEPS, state_at
from meeplegym.envs.runtime.ratings import Desk, choose
from meeplegym.envs.runtime.reports import Place
from meeplegym.envs.runtime.slots import (
    CALLER,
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
    Shared,
    Slot,
    Stream,
    Wait,
)

_PORTIONS = 4  # the calls of `prefetch_portion` in a typical step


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
def _look_ahead(engine: Engine, shared: Shared, place: Place, index: int) -> None:
    """Start to fetch the slot that comes next. The last step's observations have pushed all of it out of the cache."""
    prefetch(shared.slots[index])
    prefetch(state_at(engine, shared.states, index))
    prefetch(part(shared.masks, index * engine.actions, engine.actions))
    prefetch(shared.reports[index])
    size = engine.observation_size
    place.coming, place.portion = part(shared.observations, index * size, size), size // _PORTIONS + 1
    reports.prefetch_portion(place)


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
def _is_witnessed(engine: Engine, shared: Shared, episode: Episode) -> bool:
    return (episode.mover + engine.players - episode.seat) % engine.players < shared.witnessed


@rule
def _advance(engine: Engine, shared: Shared, slot: Slot, place: Place, desk: Desk) -> Wait:
    """Go on through chance, forced moves and compiled policies."""
    episode, unattended = slot.episode, 0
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
            reports.prefetch_portion(place)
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
                    reports.observe(engine, place, mover, shared.agent_observations)
                return Wait.AGENT
            else:
                thought = scratch(Chance)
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
def _show_witness(engine: Engine, shared: Shared, slot: Slot, place: Place) -> None:
    """Observe and pay as an environment would before this decision, and perhaps replace it with a random one."""
    episode, luck = slot.episode, scratch(Chance)
    if episode.opening:
        reports.open_accounts(engine, shared, episode, place)
        episode.opening = False
    else:
        reports.write_report(engine, shared, episode, place)
    reports.observe(engine, place, episode.mover, shared.observations)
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
            reports.open_accounts(engine, shared, episode, place)
            reports.show(engine, slot, place, report, shared.observations)
            episode.opening = False
            return Wait.CALLER
        if not reports.repeats_report(shared, episode, report):
            reports.write_report(engine, shared, episode, place)
        if episode.ending == Ending.NONE or shared.autoreset != Autoreset.SAME_STEP:
            reports.show(engine, slot, place, report, shared.observations)
            return Wait.CALLER if episode.ending == Ending.NONE else Wait.RESET
        reports.show(engine, slot, place, report, shared.final_observations)
        copy_into(shared.final_reports[place.index], report)
        report.illegal_action = False
        report.outcome = 0.0
        slot.episode_index += 1
        _begin(shared, slot, place)


@rule
def work(shared: Shared, first: int, end: int, desk: Desk, stepping: bool) -> int:
    """Step some of the slots with the caller's actions, or else only start and resume those that ask for it.

    Returns how many now wait for Python.
    """
    waiting, place = 0, scratch(Place)
    for index in range(first, end):
        slot = shared.slots[index]
        episode = slot.episode
        if not stepping and slot.wait in (Wait.CALLER, Wait.RESET):
            continue
        engine = shared.variants[episode.rules].engine
        _go_to(engine, shared, place, index)
        if stepping and shared.uncached and index + 1 < len(shared.slots):
            _look_ahead(engine, shared, place, index + 1)
        if slot.wait in (Wait.START, Wait.RESET):
            slot.episode_index += slot.wait == Wait.RESET
            clear(shared.reports[index])
            for seat in range(shared.seats):
                shared.rewards[index * shared.seats + seat] = 0.0
                shared.outcomes[index * shared.seats + seat] = 0.0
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
        reports.prefetch_portion(place)
        slot.wait = _run(shared, slot, place, desk)
        if slot.wait == Wait.WITNESS:
            _show_witness(shared.variants[episode.rules].engine, shared, slot, place)
        episode.journalled = place.chance.written
        if len(shared.columns.reward) > 0 and slot.wait in (Wait.CALLER, Wait.RESET):
            reports.tabulate(shared, slot, index)
        waiting += slot.wait in (Wait.AGENT, Wait.READER, Wait.WITNESS)
    return waiting
