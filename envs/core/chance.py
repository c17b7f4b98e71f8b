"""Dice and draws, and the record of what happened.

Every roll goes through these few rules, which either sample from a stream or follow a script. That is how tests
force dice, and how the outcomes of an `apply` are listed with exact probabilities, with no code in the game.
"""

from enum import IntEnum
from typing import Annotated

from meeplegym.envs.compiler.primitives import require, rule, wrapping_add, wrapping_multiply
from meeplegym.envs.compiler.records import Array, Int8, Int16, Int32, Record

MOST_DRAWS = 256  # in one apply
MOST_BRANCHES = 10_000  # of one apply
MOST_EVENT_FIELDS = 5
EVERYONE = -1
NO_MORE = -1

# SplitMix64's constants, as signed numbers.
_GOLDEN = 0x9E3779B97F4A7C15 - 2**64
_MIX_1 = 0xBF58476D1CE4E5B9 - 2**64
_MIX_2 = 0x94D049BB133111EB - 2**64


class Mode(IntEnum):
    SAMPLE = 0
    FORCE = 1  # the script gives every outcome
    EXPLORE = 2  # past the script's end, each draw takes its first possible outcome


class Draw(Record):
    outcome: Int32
    following: Int32  # the next possible outcome, or NO_MORE


class Script(Record):
    draws: Annotated[Array[Draw], MOST_DRAWS]


class Note(IntEnum):
    """The kinds of journal entry that the core writes. A game's own events count up from 0."""

    DRAW = -1
    ACTION = -2


class Entry(Record):
    kind: Int16
    audience: Int8
    values: Annotated[Array[Int32], MOST_EVENT_FIELDS]


class Chance(Record):
    """What an `apply` is handed besides the state. Its fields belong to the core."""

    stream: int
    mode: Mode
    script: Array[Draw]
    scripted: int
    drawn: int
    probability: float
    journal: Array[Entry]
    written: int
    tallies: Array[Int32]
    statistics: int


@rule
def _fold_down(value: int, bits: int) -> int:
    return value ^ ((value >> bits) & ((1 << (64 - bits)) - 1))


@rule
def scramble(value: int) -> int:
    value = wrapping_multiply(_fold_down(value, 30), _MIX_1)
    value = wrapping_multiply(_fold_down(value, 27), _MIX_2)
    return _fold_down(value, 31)


@rule
def substream(key: int, label: int) -> int:
    """The key of an unrelated stream, one for each label."""
    return scramble(wrapping_add(scramble(wrapping_add(key, _GOLDEN)), label))


@rule
def random_below(chance: Chance, bound: int) -> int:
    """A sample that no script can force: for agents and for resampling, never for a game's dice."""
    chance.stream = wrapping_add(chance.stream, _GOLDEN)
    return (((scramble(chance.stream) >> 32) & 0xFFFFFFFF) * bound) >> 32


@rule
def random_fraction(chance: Chance) -> float:
    return random_below(chance, 1 << 30) / (1 << 30)


@rule
def write_entry(chance: Chance, kind: int, audience: int, a: int, b: int, c: int, d: int, e: int) -> None:
    entry = chance.journal[chance.written]
    entry.kind = kind
    entry.audience = audience
    entry.values[0] = a
    entry.values[1] = b
    entry.values[2] = c
    entry.values[3] = d
    entry.values[4] = e
    chance.written += 1


@rule
def confide(chance: Chance, seat: int, kind: int, a: int = 0, b: int = 0, c: int = 0, d: int = 0, e: int = 0) -> None:
    """Tell one seat of an event: a member of the game's `Events`, then its fields in their declared order."""
    if len(chance.journal) > 0:
        write_entry(chance, kind, seat, a, b, c, d, e)


@rule
def announce(chance: Chance, kind: int, a: int = 0, b: int = 0, c: int = 0, d: int = 0, e: int = 0) -> None:
    """Tell every seat of an event."""
    confide(chance, EVERYONE, kind, a, b, c, d, e)


@rule
def tally(chance: Chance, statistic: int, seat: int, amount: int = 1) -> None:
    """Add to one of the episode's statistics, which live outside the state."""
    if len(chance.tallies) > 0:
        chance.tallies[seat * chance.statistics + statistic] += amount


@rule
def _scripted_outcome(chance: Chance, first: int) -> int:
    if chance.drawn < chance.scripted:
        return chance.script[chance.drawn].outcome
    require(chance.mode == Mode.EXPLORE, "the script ran out of outcomes")
    return first


@rule
def _follow(chance: Chance, outcome: int, following: int, probability: float) -> None:
    require(probability > 0.0, "the script asks for an outcome that cannot happen")
    require(chance.drawn < len(chance.script), "one apply makes too many draws")
    chance.script[chance.drawn].outcome = outcome
    chance.script[chance.drawn].following = following
    chance.drawn += 1
    chance.probability *= probability


@rule
def _noted(chance: Chance, outcome: int) -> int:
    announce(chance, Note.DRAW, outcome)
    return outcome


@rule
def pick(chance: Chance, count: int) -> int:
    """One of 0 to count - 1, each as likely: a die, less one."""
    require(count > 0, "there is nothing to pick from")
    if chance.mode == Mode.SAMPLE:
        return _noted(chance, random_below(chance, count))
    outcome = _scripted_outcome(chance, 0)
    _follow(chance, outcome, outcome + 1 if outcome + 1 < count else NO_MORE, 1 / count if 0 <= outcome < count else 0)
    return _noted(chance, outcome)


@rule
def _next_weighted(weights: Array[int], start: int) -> int:
    for index in range(max(start, 0), len(weights)):
        if weights[index] > 0:
            return index
    return NO_MORE


@rule
def weighted(chance: Chance, weights: Array[int]) -> int:
    """An index, as likely as its whole-number weight: a card from a deck that is kept as counts."""
    total = 0
    for weight in weights:
        total += weight
    require(total > 0, "there is nothing to draw from")
    if chance.mode == Mode.SAMPLE:
        ticket, outcome = random_below(chance, total), 0
        while ticket >= weights[outcome]:
            ticket -= weights[outcome]
            outcome += 1
        return _noted(chance, outcome)
    outcome = _scripted_outcome(chance, _next_weighted(weights, 0))
    share = weights[outcome] / total if 0 <= outcome < len(weights) else 0.0
    _follow(chance, outcome, _next_weighted(weights, outcome + 1), share)
    return _noted(chance, outcome)


@rule
def binomial(dice: int, count: int, odds: float) -> float:
    """The probability of exactly `count` successes."""
    probability = 1.0
    for die in range(dice):
        probability *= odds * (dice - die) / (count - die) if die < count else 1 - odds
    return probability


@rule
def hits(chance: Chance, dice: int, winning: int, sides: int) -> int:
    """How many of these dice show one of their `winning` faces."""
    if chance.mode == Mode.SAMPLE:
        count = 0
        for _ in range(dice):
            count += random_below(chance, sides) < winning
        return _noted(chance, count)
    least, most = dice if winning >= sides else 0, dice if winning > 0 else 0
    count = _scripted_outcome(chance, least)
    share = binomial(dice, count, min(max(winning / sides, 0.0), 1.0)) if least <= count <= most else 0.0
    _follow(chance, count, count + 1 if count < most else NO_MORE, share)
    return _noted(chance, count)


@rule
def happens(chance: Chance, winning: int, sides: int) -> bool:
    """Whether one die shows a winning face. A script gives 1 for yes."""
    return hits(chance, 1, winning, sides) == 1


@rule
def begin_exploring(chance: Chance, script: Script) -> None:
    """Prepare for an apply's first branch. Repeat the apply on a fresh copy while `next_branch` finds more."""
    chance.mode = Mode.EXPLORE
    chance.script = script.draws
    chance.scripted = 0
    chance.drawn = 0
    chance.probability = 1.0


@rule
def next_branch(chance: Chance) -> bool:
    """Turn the script like an odometer."""
    for depth in range(chance.drawn - 1, -1, -1):
        draw = chance.script[depth]
        if draw.following != NO_MORE:
            draw.outcome = draw.following
            chance.scripted = depth + 1
            chance.drawn = 0
            chance.probability = 1.0
            return True
    return False
