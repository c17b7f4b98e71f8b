"""Policies whose network is a user's own torch module. Importing this module imports torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from meeplegym.agents.learned.files import Policy, Tensors
from meeplegym.agents.learned.shape import Shape
from meeplegym.agents.learned.value import expected_outcome
from meeplegym.envs.core.data import Action
from meeplegym.envs.io.errors import BadInput, quoted
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import PythonAgent
from meeplegym.envs.runtime.view import View

_ROWS = 64  # torch's rounding depends on a batch's size, so a policy is always given this many observations


class OwnNetwork(nn.Module):
    """A user's module, checked, behind the methods of the built-in network."""

    def __init__(self, kind: Any, shape: Shape) -> None:
        super().__init__()
        self.name, actions = shape.architecture.kind, shape.actions.size
        if not (isinstance(kind, type) and issubclass(kind, nn.Module)):
            raise BadInput(f"the network {self.name} must be a subclass of torch.nn.Module, not {quoted(kind)}")
        try:
            self.own = kind(shape.observation, shape.actions, **shape.architecture.options)
        except TypeError as error:
            raise BadInput(
                f"the network {self.name} cannot be made from the two layouts and network.options: {error}"
            ) from None
        with torch.no_grad():
            given = self.own.eval()(torch.zeros(2, shape.observation.size))
        parts = given if isinstance(given, tuple | list) else [given]
        shapes = [tuple(part.shape) if isinstance(part, Tensor) else type(part).__name__ for part in parts]
        if shapes not in ([(2, actions), (2,)], [(2, actions), (2, 1)]):
            raise BadInput(
                f"for 2 observations, the network {self.name} must give logits shaped (2, {actions}) and values "
                f"shaped (2,), not {' and '.join(map(str, shapes))}"
            )

    def forward(self, observations: Tensor, masks: Tensor | None = None) -> tuple[Tensor, Tensor]:
        logits, values = self.own(observations)
        return logits, values.reshape(-1, 1)

    def forward_actor(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[0]

    def forward_critic(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[1]

    def exported(self) -> Tensors:
        return {name: values.cpu().numpy().copy() for name, values in self.own.state_dict().items()}

    def load(self, tensors: Tensors) -> None:
        try:
            self.own.load_state_dict({name: torch.tensor(values) for name, values in tensors.items()})
        except RuntimeError as error:
            cause = " ".join(str(error).split()).partition(": ")[2]
            raise BadInput(f"the weights do not fit the network {self.name}: {cause}") from None


def unloaded(kind: Any, shape: Shape) -> OwnNetwork:
    """A network whose first weights do not matter, and so are drawn without moving torch's generator."""
    with torch.random.fork_rng(devices=[]):
        return OwnNetwork(kind, shape)


class Rater:
    def __init__(self, policy: Policy) -> None:
        checked = unloaded(policy.own, policy.shape)
        checked.load(policy.tensors)
        self.network = checked.own

    @torch.no_grad()
    def rate(self, observations: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        padded = torch.from_numpy(np.pad(observations, ((0, -len(observations) % _ROWS), (0, 0))))
        logits, values = zip(*map(self.network, padded.chunk(len(padded) // _ROWS)), strict=True)
        return torch.cat(logits).numpy()[: len(observations)], torch.cat(values).numpy().ravel()[: len(observations)]

    def _best(self, observations: Any, masks: Any, noise: Any = 0) -> NDArray[np.intp]:
        best: NDArray[np.intp] = np.where(masks, self.rate(observations)[0] + noise, -np.inf).argmax(1)
        return best


class _Likeliest(Rater):
    def act_arrays(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[np.intp]:
        return self._best(observations, masks)


class _Sampler(Rater):
    """The highest logit after Gumbel noise is a draw from the softmax. Only a view has its episode's generator."""

    def act_batch(self, views: Sequence[View]) -> list[int]:
        noise = np.array([view.rng.gumbel(size=len(view.mask)) for view in views])
        return list(self._best(np.array([view.obs for view in views]), [view.mask for view in views], noise).tolist())


class PastSelf(Rater):
    """An opponent in self-play. It samples from the run's generator, and so needs no views."""

    def __init__(self, policy: Policy, rng: np.random.Generator) -> None:
        super().__init__(policy)
        self._rng = rng

    def act_arrays(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[np.intp]:
        return self._best(observations, masks, self._rng.gumbel(size=masks.shape))


class OwnLearned(PythonAgent):
    """Has the methods of `Learned`."""

    def __init__(self, name: str, policy: Policy, game: Model, sample: bool = False) -> None:
        super().__init__((_Sampler if sample else _Likeliest)(policy), name)
        self.policy, self.revision, self._game_name = policy, policy.checksum, game.name

    def _check(self, view: View) -> None:
        if view.game.name != self._game_name:
            raise BadInput(f"the policy {self.name} is for {self._game_name}, not {view.game.name}")
        if not view.mask.any():
            raise BadInput("it is not this seat's move")

    def act(self, view: View) -> Action:
        self._check(view)
        chosen = super().act(view)
        return next(action for action in view.legal if action.id == chosen)

    def analyse(self, view: View) -> list[tuple[Action, float]]:
        """The legal actions with the probability that the policy gives each, its own choice first."""
        chosen, logits = self.act(view), self.agent.rate(view.obs[None])[0][0, view.mask == 1]
        odds = torch.from_numpy(logits).double().softmax(0).tolist()
        return sorted(zip(view.legal, odds, strict=True), key=lambda pair: (pair[0].id != chosen.id, -pair[1]))

    def value(self, view: View) -> float:
        """The outcome, from -1 to 1, that the policy expects for the seat to move."""
        self._check(view)
        return expected_outcome(self.name, self.policy, view, lambda seen: float(self.agent.rate(seen.obs[None])[1][0]))
