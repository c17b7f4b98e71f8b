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
from meeplegym.agents.learned.shape import OFF_BOARD, Shape
from meeplegym.training.optimiser import Muon, inner_matrices

_OUTPUT_GAIN = 0.01  # so that the first policy is nearly uniform
_RIDGE = 0.01
Indexes = NDArray[np.int64]


class Network(nn.Module):
    """Observations to (logits, values). `agents/learned/shape.py` gives its shape.

    Given masks on the CPU, it skips the rows that are empty or have no legal action. Elsewhere it computes every row,
    because finding out which to skip would make the device wait for the host.
    """

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        for name, sizes in (shape.layers | {"value": (shape.architecture.hidden[-1], 1)}).items():
            layer = nn.Linear(*sizes)
            gain = _OUTPUT_GAIN if name.startswith(("logits", "target", "value")) else nn.init.calculate_gain("relu")
            nn.init.orthogonal_(layer.weight, gain)
            nn.init.zeros_(layer.bias)
            self.add_module(name, layer)
        # For each action: the encoder that rates it (or -1), the row that it is about, and its kind there.
        self._raters, self._rows, self._kinds = np.full((3, shape.actions.size), -1)
        for index, encoder in enumerate(shape.encoders):
            self.register_parameter(f"place_{index}", nn.Parameter(torch.zeros(encoder.rows, shape.architecture.width)))
            # A space off the board reads the zero that `_inputs` pads the block with.
            cells = torch.as_tensor(encoder.cells.reshape(-1) % (encoder.block.size + 1))
            self.register_buffer(f"cells_{index}", cells, persistent=False)
            firsts = torch.tensor([kind.start for kind in encoder.targets], dtype=torch.long)
            self.register_buffer(f"aimed_{index}", torch.arange(encoder.rows)[:, None] + firsts, persistent=False)
            for number, kind in enumerate(encoder.targets):
                self._raters[kind.slice], self._kinds[kind.slice] = index, number
                self._rows[kind.slice] = np.arange(encoder.rows)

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

    def _codes(self, index: int, inputs: Tensor, places: Tensor) -> Tensor:
        layer = getattr(self, f"encode_{index}")
        return nn.functional.linear(inputs.contiguous(), layer.weight).add_(places + layer.bias).relu_()

    def _pooled(self, index: int, observations: Tensor, sparing: bool) -> Tensor:
        encoder, inputs = self.shape.encoders[index], self._inputs(index, observations)
        places, used = getattr(self, f"place_{index}"), encoder.rows
        if sparing and not encoder.block.board:
            used = 1 + int(np.flatnonzero(np.any(inputs.numpy().any(0), 1)).max(initial=-1))
        total = self._codes(index, inputs[:, :used], places[:used]).sum(1)
        if used < encoder.rows:  # rows that are empty in every game have the same codes in each
            total = total + (places[used:] + getattr(self, f"encode_{index}").bias).relu().sum(0)
        return total * encoder.pooling

    def features(self, observations: Tensor, sparing: bool = False) -> Tensor:
        """The last hidden layer."""
        shape, hidden = self.shape, observations
        pooled = [self._pooled(index, observations, sparing) for index, one in enumerate(shape.encoders) if one.pooled]
        if pooled or shape.architecture.targets_only:
            hidden = torch.cat([*(observations[:, block.slice] for block in shape.direct), *pooled], 1)
        for index in range(len(shape.architecture.hidden)):
            hidden = self._layer(f"trunk_{index}", hidden).relu_()
        return hidden

    def _rate_all(self, index: int, observations: Tensor, hidden: Tensor) -> Tensor:
        codes = self._codes(index, self._inputs(index, observations), getattr(self, f"place_{index}"))
        mixed = self._layer(f"row_{index}", codes) + self._layer(f"context_{index}", hidden)[:, None]
        return self._layer(f"target_{index}", mixed.relu_())

    def _rate_some(self, index: int, observations: Tensor, hidden: Tensor, games: Indexes, actions: Indexes) -> Tensor:
        encoder, rows = self.shape.encoders[index], self._rows[actions]
        cells = encoder.cells[rows]
        inputs = observations.numpy().take(cells + (games * observations.shape[1] + encoder.block.start)[:, None])
        inputs[cells == OFF_BOARD] = 0
        places = getattr(self, f"place_{index}").index_select(0, torch.from_numpy(rows))
        mixed = self._layer(f"row_{index}", self._codes(index, torch.from_numpy(inputs), places))
        concerned, among = map(torch.from_numpy, np.unique(games, return_inverse=True))
        context = self._layer(f"context_{index}", hidden.index_select(0, concerned))
        rated = self._layer(f"target_{index}", mixed.add_(context.index_select(0, among)).relu_())
        return rated.gather(1, torch.from_numpy(self._kinds[actions, None]))[:, 0]

    def _add_legal_targets(self, logits: Tensor, observations: Tensor, hidden: Tensor, masks: Tensor) -> Tensor:
        legal = np.flatnonzero(masks.numpy() != 0)
        games, actions = np.divmod(legal, masks.shape[1])
        raters, places, terms = self._raters[actions], [], []
        for index in range(len(self.shape.encoders)):
            if len(its := np.flatnonzero(raters == index)):
                places.append(legal[its])
                terms.append(self._rate_some(index, observations, hidden, games[its], actions[its]))
        if not terms:
            return logits
        return logits.flatten().index_add(0, torch.from_numpy(np.concatenate(places)), torch.cat(terms)).view_as(logits)

    def forward(self, observations: Tensor, masks: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """With `masks`, only the legal actions' logits need be complete."""
        legal = masks if observations.is_cpu else None
        hidden = self.features(observations, sparing=legal is not None)
        logits, values = self._layer("logits", hidden), self._layer("value", hidden)
        if legal is not None:
            return self._add_legal_targets(logits, observations, hidden, legal), values
        for index in (index for index, encoder in enumerate(self.shape.encoders) if encoder.targets):
            terms = self._rate_all(index, observations, hidden)
            logits = logits.index_add(1, getattr(self, f"aimed_{index}").flatten(), terms.flatten(1))
        return logits, values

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
