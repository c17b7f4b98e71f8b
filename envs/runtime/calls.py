"""How drivers use a game's rules. They call through addresses, so each driver compiles once for all games."""

from typing import Annotated

from meeplegym.envs.compiler.primitives import (
    call,
    call_for_float,
    clear,
    count_bits,
    items_in,
    members,
    nonzero,
    part,
    rule,
    wrapping_add,
    wrapping_multiply,
)
from meeplegym.envs.compiler.records import Array, Bytes, Float32, Record
from meeplegym.envs.core.chance import Chance, random_below, scramble
from meeplegym.envs.core.game import OVER, Mask
from meeplegym.envs.runtime.engine import Engine

_EACH_BYTE = 0x0101010101010101
_STRETCH = 64  # entries of a mask that are read as one set


@rule
def player(engine: Engine, state: Bytes) -> int:
    return call(engine.player, state, engine.tables)


@rule
def legal(engine: Engine, state: Bytes, mask: Mask) -> None:
    clear(mask)
    call(engine.legal, state, engine.tables, mask)
    if engine.withheld != 0:
        _withhold(engine, state, mask)


@rule
def _withhold(engine: Engine, state: Bytes, mask: Mask) -> None:
    seat = player(engine, state)
    if seat < 0 or engine.withheld_from >> seat & 1 == 0:
        return
    for mechanic in members(engine.withheld):
        call(engine.withhold, state, engine.tables, mechanic, mask)
    if count_legal(mask) == 0:
        call(engine.legal, state, engine.tables, mask)


@rule
def apply(engine: Engine, state: Bytes, action: int, chance: Chance) -> None:
    call(engine.apply, state, engine.tables, action, chance)


@rule
def observe(engine: Engine, state: Bytes, seat: int, observation: Array[Float32]) -> None:
    clear(observation)
    call(engine.observe, state, engine.tables, seat, observation)


@rule
def outcome(engine: Engine, state: Bytes, seat: int) -> float:
    return call_for_float(engine.outcome, state, engine.tables, seat)


@rule
def score(engine: Engine, state: Bytes, seat: int) -> float:
    """The outcome of a finished game, or else the game's estimate of it."""
    if player(engine, state) == OVER:
        return outcome(engine, state, seat)
    return call_for_float(engine.score, state, engine.tables, seat)


@rule
def resample(engine: Engine, state: Bytes, seat: int, chance: Chance) -> None:
    if engine.resample != 0:
        call(engine.resample, state, engine.tables, seat, chance)


@rule
def may_skip_forced_move(engine: Engine, state: Bytes) -> bool:
    if engine.resample == 0:
        return True
    return engine.choices_are_public != 0 and call(engine.choices_are_public, state, engine.tables) != 0


class _Eight(Record):
    """Eight bytes of a mask or a state, read at once."""

    entries: int


class _Stretch(Record):
    entries: Annotated[Mask, _STRETCH]


@rule
def state_hash(state: Bytes) -> int:
    key = 0
    for eight in items_in(state, _Eight):
        key = scramble(wrapping_add(key, eight.entries))
    for index in range(len(state) & ~7, len(state)):
        key = wrapping_add(wrapping_multiply(key, 257), state[index])
    return scramble(key)


@rule
def same_state(first: Bytes, second: Bytes) -> bool:
    differences, others = 0, items_in(second, _Eight)
    for index, eight in enumerate(items_in(first, _Eight)):
        differences |= eight.entries ^ others[index].entries
    for index in range(len(first) & ~7, len(first)):
        differences |= first[index] ^ second[index]
    return differences == 0


@rule
def _past_stretches(mask: Mask) -> int:
    """The legal actions after the last whole stretch, as a set. They are read as the end of one that begins early."""
    overlap = _STRETCH - len(mask) % _STRETCH
    return nonzero(part(mask, len(mask) - _STRETCH, _STRETCH)) & wrapping_multiply(-1 << overlap - 1, 2)


@rule
def count_legal(mask: Mask) -> int:
    count = 0
    if len(mask) >= _STRETCH:
        for stretch in items_in(mask, _Stretch):
            count += count_bits(nonzero(stretch.entries))
        return count + count_bits(_past_stretches(mask))
    for eight in items_in(mask, _Eight):
        count += count_bits(eight.entries)
    for action in range(len(mask) & ~7, len(mask)):
        count += mask[action]
    return count


@rule
def _nth_of_eight(entries: int, place: int) -> int:
    """Without a branch: count the bytes, lowest first, whose running total has not passed `place`."""
    totals, guards = wrapping_multiply(entries, _EACH_BYTE), _EACH_BYTE << 6
    return count_bits(((place * _EACH_BYTE | guards) - totals) & guards)


@rule
def _nth_of_wide(mask: Mask, place: int) -> int:
    """Without a branch: keep the last stretch that starts at or before that action, and then halve it."""
    begins = found = rest = 0
    for number, stretch in enumerate(items_in(mask, _Stretch)):
        bits = nonzero(stretch.entries)
        begins, found, rest = (number * _STRETCH, bits, place) if place >= 0 else (begins, found, rest)
        place -= count_bits(bits)
    last = len(mask) - _STRETCH, _past_stretches(mask), place
    begins, found, rest = last if place >= 0 else (begins, found, rest)
    offset, rest = 0, rest % _STRETCH  # which it is already, but then no step below can overflow
    for half in (32, 16, 8, 4, 2, 1):
        lower = count_bits(found >> offset & (1 << half) - 1)
        passed = rest >= lower
        offset += half * passed
        rest -= lower * passed
    return begins + offset


@rule
def nth_legal(mask: Mask, place: int) -> int:
    if len(mask) >= _STRETCH:
        return _nth_of_wide(mask, place)
    start = 0
    for eight in items_in(mask, _Eight):
        if count_bits(eight.entries) > place:
            return start + _nth_of_eight(eight.entries, place)
        place -= count_bits(eight.entries)
        start += 8
    action = start
    for index in range(start, len(mask)):  # stopping early would cost a mispredicted branch
        place -= mask[index]
        action += place >= 0
    return action


@rule
def random_legal(mask: Mask, chance: Chance) -> int:
    return nth_legal(mask, random_below(chance, count_legal(mask)))


@rule
def random_in_row(masks: Mask, start: int, width: int, chance: Chance) -> int:
    """A legal action of one row of masks, or 0 if it has none."""
    if width < 8 and start + 8 <= len(masks):  # a narrow row is read at once, with the start of the next
        entries = items_in(part(masks, start, 8), _Eight)[0].entries & ((1 << 8 * width) - 1)
        return _nth_of_eight(entries, random_below(chance, count_bits(entries))) if entries != 0 else 0
    mask = part(masks, start, width)
    choices = count_legal(mask)
    return nth_legal(mask, random_below(chance, choices)) if choices > 0 else 0
