"""The built-in policy network in torch, and the Stable-Baselines3 policy around it or around a user's own."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from meeplegym.agents.learned.files import Tensors
from meeplegym.agents.learned.own import OwnNetwork
from meeplegym.agents.learned.shape import Shape
from meeplegym.training.optimiser import Muon, inner_matrices
from meeplegym.training.passes import Passes

_GAINS = {"logits": 0.01, "target": 0.01, "value": 0.01, "gate": 0.5}  # so that the first policy is nearly uniform
_RIDGE = 0.01
MOST_COMPILED_WEIGHTS = 2**19  # each observation reads them afresh, so beyond a core's cache torch is the quicker


class Network(nn.Module):
    """Observations to (logits, values). `agents/learned/shape.py` gives its shape.

    Given masks on the CPU, a network with encoders takes the compiled passes, which skip zeros, empty rows and illegal
    actions. Otherwise it computes every row. A flat network has too little to skip.
    """

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, self._gated = shape, shape.architecture.kind == "gated"
        for name, sizes in (shape.layers | {"value": (shape.architecture.hidden[-1], 1)}).items():
            layer = nn.Linear(*sizes)
            role = name.partition("_")[0]
            nn.init.orthogonal_(layer.weight, _GAINS.get(role, nn.init.calculate_gain("relu")))
            nn.init.constant_(layer.bias, role == "gate")
            self.add_module(name, layer)
        self._passes: Passes | None = None
        for index, encoder in enumerate(shape.encoders):
            self.register_parameter(f"place_{index}", nn.Parameter(torch.zeros(encoder.rows, shape.architecture.width)))
            # A space off the board reads the zero that `_inputs` pads the block with.
            cells = torch.as_tensor(encoder.cells.reshape(-1) % (encoder.block.size + 1))
            self.register_buffer(f"cells_{index}", cells, persistent=False)
            firsts = torch.tensor([kind.start for kind in encoder.targets], dtype=torch.long)
            self.register_buffer(f"aimed_{index}", torch.arange(encoder.rows)[:, None] + firsts, persistent=False)

    @property
    def is_compiled(self) -> bool:
        return self.get_parameter("value.bias").is_cpu and self.shape.weights <= MOST_COMPILED_WEIGHTS

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = super().__getstate__()  # type: ignore[no-untyped-call]
        return state | {"_passes": None}  # which holds addresses

    def _layer(self, name: str, inputs: Tensor) -> Tensor:
        output: Tensor = getattr(self, name)(inputs)
        return output

    def _inputs(self, index: int, observations: Tensor) -> Tensor:
        """What an encoder reads, by game and row."""
        encoder = self.shape.encoders[index]
        values = observations[:, encoder.block.slice]
        if encoder.block.board and self.shape.architecture.neighbours:
            values = nn.functional.pad(values, (0, 1)).index_select(1, getattr(self, f"cells_{index}"))
        elif encoder.block.board:
            return values.view(len(values), -1, encoder.rows).transpose(1, 2)
        return values.view(len(values), *encoder.cells.shape)

    def _codes(self, index: int, observations: Tensor) -> tuple[Tensor, Tensor]:
        """Each row's code, and what the trunk may read of them."""
        inputs = self._inputs(index, observations).contiguous()
        codes = (self._layer(f"encode_{index}", inputs) + getattr(self, f"place_{index}")).relu_()
        if not self.shape.encoders[index].pooled:
            return codes, codes[:, 0, :0]
        if self._gated:
            return codes, (codes * inputs.any(2, keepdim=True)).amax(1)
        return codes, codes.sum(1) * self.shape.encoders[index].pooling

    def _trunk(self, observations: Tensor, pooled: list[Tensor]) -> Tensor:
        hidden = torch.cat([*(observations[:, block.slice] for block in self.shape.direct), *pooled], 1)
        for index in range(len(self.shape.architecture.hidden)):
            hidden = self._layer(f"trunk_{index}", hidden).relu_()
        return hidden

    def features(self, observations: Tensor) -> Tensor:
        """The last hidden layer."""
        read = (index for index, encoder in enumerate(self.shape.encoders) if encoder.pooled)
        return self._trunk(observations, [self._codes(index, observations)[1] for index in read])

    def _rate(self, index: int, codes: Tensor, hidden: Tensor) -> Tensor:
        mixed = self._layer(f"row_{index}", codes)
        if self._gated:
            mixed = mixed * self._layer(f"gate_{index}", hidden)[:, None]
        return self._layer(f"target_{index}", (mixed + self._layer(f"context_{index}", hidden)[:, None]).relu_())

    def forward(self, observations: Tensor, masks: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """With `masks`, only the legal actions' logits need be complete."""
        if masks is not None and self.is_compiled and self.shape.encoders:
            tensors = dict(self.named_parameters())
            self._passes = self._passes or Passes(self.shape, tensors, torch.get_num_threads())
            return self._passes(tensors, observations, masks)
        encoded = [self._codes(index, observations) for index in range(len(self.shape.encoders))]
        hidden = self._trunk(observations, [pooled for _, pooled in encoded])
        logits = self._layer("logits", hidden)
        for index, (codes, _) in enumerate(encoded):
            if self.shape.encoders[index].targets:
                terms = self._rate(index, codes, hidden).flatten(1)
                logits = logits.index_add(1, getattr(self, f"aimed_{index}").flatten(), terms)
        return logits, self._layer("value", hidden)

    def forward_actor(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[0]

    def forward_critic(self, observations: Tensor) -> Tensor:
        return self._layer("value", self.features(observations))

    @torch.no_grad()
    def fit_value(self, observations: Tensor, errors: NDArray[np.float32]) -> None:
        """Correct the value head by ridge regression on the last hidden layer, which leaves the policy as it is."""
        hidden = self.features(observations).cpu().numpy().astype(np.float64)
        inputs = np.column_stack([hidden, np.ones(len(hidden))])
        ridge = _RIDGE * np.square(inputs).mean() * len(inputs) * np.eye(inputs.shape[1])
        change = np.linalg.solve(inputs.T @ inputs + ridge, inputs.T @ errors).astype(np.float32)
        self.get_parameter("value.weight").add_(torch.as_tensor(change[:-1], device=observations.device))
        self.get_parameter("value.bias").add_(torch.as_tensor(change[-1:], device=observations.device))

    def exported(self) -> Tensors:
        return {name: values.cpu().numpy().copy() for name, values in self.state_dict().items()}

    def load(self, tensors: Tensors) -> None:
        """A policy's weights, which may lack the value head."""
        self.load_state_dict(self.state_dict() | {name: torch.tensor(values) for name, values in tensors.items()})


class NetworkPolicy(MaskableActorCriticPolicy):
    """The network stands in for SB3's extractor and both its heads, so every stock method works unchanged."""

    mlp_extractor: Network | OwnNetwork  # type: ignore[assignment]

    def __init__(
        self, *arguments: Any, shape: Shape, own: type | None = None, muon: float = 0.0, **keywords: Any
    ) -> None:
        self.shape, self.own, self.muon = shape, own, muon
        super().__init__(*arguments, **keywords)

    def _build(self, lr_schedule: Schedule) -> None:
        self.mlp_extractor = Network(self.shape) if self.own is None else OwnNetwork(self.own, self.shape)
        self.action_net = self.value_net = nn.Identity()  # type: ignore[assignment]
        matrices = inner_matrices(self, self.shape.actions.size) if self.muon else []
        self.optimizer = Muon(self.parameters(), matrices, lr_schedule(1), self.muon)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        named = {"shape": self.shape, "own": self.own, "muon": self.muon}
        return super()._get_constructor_parameters() | named
