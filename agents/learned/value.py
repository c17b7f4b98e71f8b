"""From a value head's estimate of the training reward to the outcome that it expects."""

from collections.abc import Callable

from meeplegym.agents.learned.files import Policy
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.view import View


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
