"""The learner's moves, chosen by the compiled forward pass.

It skips zeros and pays nothing for each operation, so on a rollout's small batches it is quicker than torch.
"""

import math
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meeplegym.agents.learned.files import Tensors
from meeplegym.agents.learned.forward import Net, add_logits, compiled_net
from meeplegym.agents.learned.shape import Shape
from meeplegym.agents.learned.sums import Floats
from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.primitives import clear, copy_into, part, rule
from meeplegym.envs.compiler.records import Array
from meeplegym.envs.core.game import Mask, Values
from meeplegym.envs.runtime.threads import Crew

OWN_CHOICE = -1
MOST_COMPILED_WEIGHTS = 2**18  # it reads them all for each observation, so they must fit in a core's cache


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
def _drawn(mask: Mask, logits: Values, ticket: float) -> int:
    """Also turns the legal actions' logits into the logarithms of their probabilities."""
    highest, total, chosen = -math.inf, 0.0, -1
    for action in range(len(mask)):
        if mask[action]:
            highest = max(highest, logits[action])
    for action in range(len(mask)):
        if mask[action]:
            total += math.exp(logits[action] - highest)
    left, scale = ticket * total, highest + math.log(total) if total > 0 else math.nan
    for action in range(len(mask)):
        if mask[action]:
            if left > 0 or chosen < 0:
                left -= math.exp(logits[action] - highest)
                chosen = action
            logits[action] -= scale
    return chosen


@rule
def choose_each(
    net: Net,
    room: Floats,
    logits: Values,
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
        actions[index] = _drawn(mask, logits, tickets[index])
        if learnt[index] == OWN_CHOICE:
            learnt[index] = actions[index]
        log_probs[index] = logits[learnt[index]]
    return 0


@cache
def _entry() -> library.Entry:
    return library.load("the learner's moves", [choose_each])[choose_each]


class CompiledChooser:
    def __init__(self, shape: Shape, tensors: Tensors, threads: int) -> None:
        self._net, floats = compiled_net(shape, tensors)
        self._desks = [(np.zeros(floats, np.float32), np.zeros(shape.actions.size)) for _ in range(threads)]

    def __call__(self, observations: NDArray[np.float32], masks: NDArray[np.int8], choices: Choices) -> None:
        cuts = np.linspace(0, len(masks), min(len(self._desks), len(masks)) + 1).astype(int).tolist()
        shares = ([array[first:stop] for array in (observations, masks, *choices)] for first, stop in pairwise(cuts))
        Crew([_entry().bind(self._net, *desk, *share) for desk, share in zip(self._desks, shares, strict=False)])()
