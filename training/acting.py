"""The learner's moves, chosen by the compiled forward pass.

It skips zeros and pays nothing for each operation, so on a rollout's small batches it is quicker than torch.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from meeplegym.agents.learned.files import Tensors
from meeplegym.agents.learned.forward import add_logits
from meeplegym.agents.learned.packing import Net, aligned, compiled_net
from meeplegym.agents.learned.shape import Shape
from meeplegym.agents.learned.sums import Floats
from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.primitives import clear, copy_into, part, rule
from meeplegym.envs.compiler.records import Array
from meeplegym.envs.core.game import Mask, Values
from meeplegym.envs.runtime.threads import Crew, Job

OWN_CHOICE, LEAST_ODDS = -1, 1e-30


class Choices(NamedTuple):
    """An entry for each game. `tickets` and `learnt` are given, and all but `tickets` are written."""

    tickets: NDArray[np.float64]
    """Above 0 and at most 1, so that none lands on an action of probability 0."""
    actions: NDArray[np.int64]
    learnt: NDArray[np.int64]
    """The action that `log_probs` is of: a teacher's, or OWN_CHOICE, which the drawn one replaces."""
    log_probs: NDArray[np.float32]
    values: NDArray[np.float32]


@rule
def _listed(mask: Mask, spare: Array[int]) -> Array[int]:
    count = 0
    for action in range(len(mask)):  # without a branch, which the processor would often guess wrongly
        spare[count] = action
        count += mask[action]
    return part(spare, 0, count)


@rule
def _drawn(legal: Array[int], logits: Values, ticket: float) -> int:
    """Also turns the legal actions' logits into their probabilities."""
    highest, total, chosen = -math.inf, 0.0, -1
    for action in legal:
        highest = max(highest, logits[action])
    for action in legal:
        logits[action] = math.exp(logits[action] - highest)
        total += logits[action]
    left = ticket * total
    for action in legal:
        chosen = action if left > 0 or chosen < 0 else chosen
        left -= logits[action]
        logits[action] = logits[action] / total if total > 0 else math.nan
    return chosen


@rule
def choose_each(
    net: Net,
    room: Floats,
    logits: Values,
    spare: Array[int],
    observations: Floats,
    masks: Mask,
    tickets: Array[float],
    actions: Array[int],
    learnt: Array[int],
    log_probs: Floats,
    values: Floats,
) -> int:
    size = len(observations) // len(tickets)
    for index in range(len(tickets)):
        mask = part(masks, index * len(logits), len(logits))
        copy_into(part(room, 0, size), part(observations, index * size, size))
        clear(logits)
        values[index] = add_logits(net, mask, logits, room)
        actions[index] = _drawn(_listed(mask, spare), logits, tickets[index])
        if learnt[index] == OWN_CHOICE:
            learnt[index] = actions[index]
        log_probs[index] = math.log(max(logits[learnt[index]], LEAST_ODDS))
    return 0


@cache
def _entry() -> library.Entry:
    return library.load("the learner's moves", [choose_each])[choose_each]


def share_out(entry: library.Entry, desks: Sequence[Sequence[Any]], arrays: Sequence[NDArray[Any]]) -> list[Job]:
    """Calls of a rule, each with one thread's desk and its share of the arrays' rows."""
    count = min(len(desks), len(arrays[0]))
    cuts = [len(arrays[0]) * number // count for number in range(count + 1)]
    shares = ([array[first:stop] for array in arrays] for first, stop in pairwise(cuts))
    return [entry.bind(*desk, *share) for desk, share in zip(desks, shares, strict=False)]


class CompiledChooser:
    def __init__(self, shape: Shape, tensors: Tensors, threads: int) -> None:
        (net, floats), size = compiled_net(shape, tensors), shape.actions.size
        self._desks = [(net, aligned(floats), np.zeros(size), np.zeros(size, np.int64)) for _ in range(threads)]

    def __call__(self, observations: NDArray[np.float32], masks: NDArray[np.int8], choices: Choices) -> None:
        Crew(share_out(_entry(), self._desks, (observations, masks, *choices)))()
