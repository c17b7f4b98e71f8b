"""Which trials to play next. Only this file knows Optuna."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice, product

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, IntDistribution
from scipy.stats.qmc import LatinHypercube

from meeplegym.evaluation.experiments.balance.ranges import Range

Point = tuple[int, ...]  # a place in each range
_LAST_ROUNDS, _NEIGHBOURS = 2, 4  # rounds shrink, so that the last trials can walk on from each other's results
_TRIES = 8  # for each new point, since Optuna often proposes a good one again


@contextmanager
def _quietly() -> Iterator[None]:
    level = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(level)


def _distribution(one: Range) -> BaseDistribution:
    return IntDistribution(0, len(one.values) - 1) if one.ordered else CategoricalDistribution(range(len(one.values)))


def _suggested(ranges: Sequence[Range], losses: Mapping[Point, float], count: int, seed: int) -> Iterator[Point]:
    space = {one.name: _distribution(one) for one in ranges}
    sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=1, multivariate=True, constant_liar=True)
    study = optuna.create_study(sampler=sampler)
    for point, loss in losses.items():
        params = dict(zip(space, point, strict=True))
        study.add_trial(optuna.trial.create_trial(params=params, distributions=space, value=loss))
    for _ in range(_TRIES * count):
        trial = study.ask(space)
        yield (point := tuple(trial.params[name] for name in space))
        if point in losses:
            study.tell(trial, losses[point])


def _around_the_best(ranges: Sequence[Range], losses: Mapping[Point, float]) -> Iterator[Point]:
    """Along each ordered range, halfway to the next value that was tried: the widest gap first."""
    best, steps = min(losses, key=losses.__getitem__), []
    for at, one in enumerate(ranges):
        tried = {-1, len(one.values), *(point[at] for point in losses)}
        for way in (-1, 1) if one.ordered else ():
            gap = min(way * (place - best[at]) for place in tried if way * (place - best[at]) > 0)
            if 0 <= (place := best[at] + way * max(gap // 2, 1)) < len(one.values):
                steps.append((-gap / len(one.values), (*best[:at], place, *best[at + 1 :])))
    return (point for _, point in sorted(steps))


def propose(ranges: Sequence[Range], losses: Mapping[Point, float], count: int, seed: int, left: int) -> list[Point]:
    """Up to `count` new points, which depend on nothing but the arguments. `left` is how many trials remain."""
    sizes, rng = [len(one.values) for one in ranges], np.random.default_rng([seed, len(losses)])
    if not (exhaustive := math.prod(sizes) <= len(losses) + left):
        count = min(count, max(left // 2, _LAST_ROUNDS))

    def candidates() -> Iterator[Point]:
        if exhaustive:
            yield from product(*map(range, sizes))
            return
        if losses:  # the sampler's kernels are too wide to close in
            yield from islice(unseen(_around_the_best(ranges, losses)), _NEIGHBOURS)
        else:  # spread over every range, as random points are not
            yield from map(tuple, (LatinHypercube(len(sizes), seed=rng).random(count) * sizes).astype(int).tolist())
        yield from _suggested(ranges, losses, count, int(rng.integers(2**32)))
        while True:
            yield tuple(rng.integers(sizes).tolist())

    def unseen(points: Iterator[Point]) -> Iterator[Point]:
        seen = set(losses)
        for point in points:
            if point not in seen:
                seen.add(point)
                yield point

    with _quietly():
        return list(islice(unseen(candidates()), min(count, left)))
