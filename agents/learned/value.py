"""From a value head's estimate of the training reward to the outcome that it expects."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from meeplegym.agents.learned.files import Policy
from meeplegym.agents.learned.forward import add_logits
from meeplegym.agents.learned.packing import compiled_net
from meeplegym.envs.compiler import library
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.view import View


class ValueHead:
    """A built-in network's estimate of the training reward to come, for each observation. One thread may use it."""

    def __init__(self, policy: Policy) -> None:
        (net, floats), actions = compiled_net(policy.shape, policy.tensors), policy.shape.actions.size
        self._room = np.zeros(floats, np.float32)
        entry = library.load("policies' values", [add_logits])[add_logits]
        self._estimate = entry.bind(net, np.zeros(actions, np.int8), np.zeros(actions), self._room)

    def __call__(self, observations: NDArray[np.float32]) -> NDArray[np.float64]:
        values = np.empty(len(observations))
        for row, observation in enumerate(observations):
            self._room[: len(observation)] = observation
            values[row] = self._estimate()
        return values


def expected_outcome(name: str, policy: Policy, view: View, estimate: Callable[[View], float]) -> float:
    if policy.value_of is None:
        raise BadInput(f"the policy {name} has no value head: train from it with init= to give it one")
    if policy.value_of not in ("outcome", "shaped"):
        raise BadInput(f"the policy {name} has no value of the outcome: it was trained for {policy.value_of!r}")
    if not view.mask.any():
        raise BadInput("it is not this seat's move, and a value head has learnt from no other positions")
    game = view.game
    # The score may read secrets, so they are drawn afresh, and by a fixed seed, so that asking changes no later move.
    state = game.resample(view._opaque, view.seat, 0)
    if game.player(state) == game.OVER:
        return float(game.returns(state)[view.seat])
    # Shaping pays for every change in the score, so the shaped rewards to come are the outcome less today's score.
    score = float(game.score(state)[view.seat]) if policy.value_of == "shaped" else 0.0
    return min(max(estimate(game.view(state, view.seat, 0)) + score, -1.0), 1.0)
