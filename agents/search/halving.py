"""The first move of a guided search: Gumbel sampling with sequential halving (Danihelka and others, 2022).

The likeliest moves race in rounds, and the worse half drops out as the budget is spent. All moves in a round meet the
same luck, so a move's evidence is how far its results lay above its rounds' means. Playouts are too noisy for the
paper's rescaled mean values, which would let one lucky result outweigh any prior.
"""

import math

from meeplegym.envs.compiler.primitives import copy_into, part, rule, scratch
from meeplegym.envs.compiler.records import Array, Record


class Runner(Record):
    edge: int
    rating: float  # the logarithm of its prior, plus `trust` times its evidence
    noise: float
    latest: float


class Race(Record):
    runners: Array[Runner]  # the leaders first
    entered: int
    left: int
    turn: int
    rounds: int
    total: float  # of the rounds' means


@rule
def rank(runners: Array[Runner]) -> None:
    held = scratch(Runner)
    for index in range(1, len(runners)):
        copy_into(held, runners[index])
        place = index
        while place > 0 and runners[place - 1].rating + runners[place - 1].noise < held.rating + held.noise:
            runners[place] = runners[place - 1]
            place -= 1
        runners[place] = held


@rule
def _halvings(runners: int) -> int:
    return math.ceil(math.log2(runners))


@rule
def _close_round(race: Race, trust: float) -> None:
    """The mean is weighted by what was believed before the round, so it is an unbiased value of playing so."""
    ran, highest, weights, mean = part(race.runners, 0, race.turn), -math.inf, 0.0, 0.0
    for runner in ran:
        highest = max(highest, runner.rating)
    for runner in ran:
        weight = math.exp(runner.rating - highest)
        weights += weight
        mean += weight * runner.latest
    for runner in ran:
        runner.rating += trust * (runner.latest - mean / weights)
    race.total += mean / weights
    race.rounds += 1
    race.turn = 0
    rank(part(race.runners, 0, race.left))


@rule
def record(race: Race, result: float, trust: float, spent: float) -> None:
    """The result of the runner whose turn it was. `spent` is the share of the budget that is gone."""
    race.runners[race.turn].latest = result
    race.turn += 1
    another = race.turn + 1
    if race.rounds == 0 and race.turn >= 2 and spent * another / race.turn * _halvings(another) > 1 + 1e-9:
        race.entered = race.left = race.turn  # a wider first round would leave too little for the others
    if race.turn == race.left or spent >= 1:
        _close_round(race, trust)
        stage = int(min(spent, 1.0) * _halvings(race.entered) + 1e-9)
        race.left = max(((race.entered - 1) >> stage) + 1, 2)


@rule
def to_probabilities(runners: Array[Runner]) -> None:
    """Turn the ratings into the improved policy."""
    highest, total = -math.inf, 0.0
    for runner in runners:
        highest = max(highest, runner.rating)
    for runner in runners:
        runner.rating = math.exp(runner.rating - highest)
        total += runner.rating
    for runner in runners:
        runner.rating /= total
