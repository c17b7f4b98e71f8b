"""The policy network in torch, and the Stable-Baselines3 policy around it. `learned_shape.py` gives its shape."""

from typing import Any

import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from meeplegym.agents.learned.files import Tensors
from meeplegym.agents.learned.shape import Encoder, Shape

_OUTPUT_GAIN = 0.01  # so that the first policy is nearly uniform


class Network(nn.Module):
    """Observations to (logits, values). All but `value` goes into the policy file."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        for name, sizes in (shape.layers | {"value": (shape.architecture.hidden[-1], 1)}).items():
            layer = nn.Linear(*sizes)
            gain = _OUTPUT_GAIN if name.startswith(("logits", "target", "value")) else nn.init.calculate_gain("relu")
            nn.init.orthogonal_(layer.weight, gain)
            nn.init.zeros_(layer.bias)
            self.add_module(name, layer)
        for index, encoder in enumerate(shape.encoders):
            self.register_parameter(f"place_{index}", nn.Parameter(torch.zeros(encoder.rows, shape.architecture.width)))
            # A space off the board reads the zero that `_codes` pads the block with.
            cells = torch.as_tensor(encoder.cells.reshape(-1) % (encoder.block.size + 1))
            self.register_buffer(f"cells_{index}", cells, persistent=False)
            firsts = torch.tensor([kind.start for kind in encoder.targets], dtype=torch.long)
            self.register_buffer(f"aimed_{index}", torch.arange(encoder.rows)[:, None] + firsts, persistent=False)

    def _layer(self, name: str, inputs: Tensor) -> Tensor:
        output: Tensor = getattr(self, name)(inputs)
        return output

    def _codes(self, index: int, encoder: Encoder, observations: Tensor) -> Tensor:
        block, layer = encoder.block, getattr(self, f"encode_{index}")
        values = observations[:, block.slice]
        if block.board and self.shape.architecture.neighbours:
            values = nn.functional.pad(values, (0, 1)).index_select(1, getattr(self, f"cells_{index}"))
        elif block.board:
            values = values.view(len(values), -1, encoder.rows).transpose(1, 2)
        codes = nn.functional.linear(values.reshape(-1, *encoder.cells.shape).contiguous(), layer.weight)
        return codes.add_(getattr(self, f"place_{index}") + layer.bias).relu_()

    def _some_codes(self, index: int, observations: Tensor, games: Tensor, rows: Tensor) -> Tensor:
        encoder = self.shape.encoders[index]
        cells = getattr(self, f"cells_{index}").view(encoder.rows, -1).index_select(0, rows)
        on_board = cells < encoder.block.size
        values = observations.take(cells * on_board + (games * observations.shape[1] + encoder.block.start)[:, None])
        codes = self._layer(f"encode_{index}", values * on_board)
        return codes.add_(getattr(self, f"place_{index}").index_select(0, rows)).relu_()

    def _rate_targets(
        self, index: int, observations: Tensor, codes: Tensor | None, hidden: Tensor, masks: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Places in the flattened logits, and what to add there. Most rows have no legal action, and are skipped."""
        aimed, (first, *others) = getattr(self, f"aimed_{index}"), self.shape.encoders[index].targets
        legal = masks[:, first.slice]
        for kind in others:
            legal = legal | masks[:, kind.slice]
        games, rows = legal.nonzero(as_tuple=True)
        if codes is None:
            mixed = self._layer(f"row_{index}", self._some_codes(index, observations, games, rows))
        else:
            mixed = self._layer(f"row_{index}", codes.flatten(0, 1).index_select(0, games * len(aimed) + rows))
        mixed = mixed.add_(self._layer(f"context_{index}", hidden).index_select(0, games)).relu_()
        places = aimed.index_select(0, rows) + games[:, None] * masks.shape[1]
        return places.flatten(), self._layer(f"target_{index}", mixed).flatten()

    def _trunk(self, observations: Tensor) -> tuple[Tensor, dict[int, Tensor]]:
        """The last hidden layer, and the codes of the blocks that it read."""
        shape, hidden = self.shape, observations
        codes = {index: self._codes(index, one, observations) for index, one in enumerate(shape.encoders) if one.pooled}
        if codes or shape.architecture.targets_only:
            pooled = [code.sum(1) * shape.encoders[index].pooling for index, code in codes.items()]
            hidden = torch.cat([*(observations[:, block.slice] for block in shape.direct), *pooled], 1)
        for index in range(len(shape.architecture.hidden)):
            hidden = self._layer(f"trunk_{index}", hidden).relu_()
        return hidden, codes

    def forward(self, observations: Tensor, masks: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """With `masks`, only the legal actions' logits are complete."""
        hidden, codes = self._trunk(observations)
        logits = self._layer("logits", hidden)
        masks = torch.ones_like(logits, dtype=torch.bool) if masks is None else masks
        aiming = [index for index, encoder in enumerate(self.shape.encoders) if encoder.targets]
        if rated := [self._rate_targets(index, observations, codes.get(index), hidden, masks) for index in aiming]:
            places, terms = map(torch.cat, zip(*rated, strict=True))
            logits = logits.flatten().index_add(0, places, terms).view_as(logits)
        return logits, self._layer("value", hidden)

    def forward_actor(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[0]

    def forward_critic(self, observations: Tensor) -> Tensor:
        return self._layer("value", self._trunk(observations)[0])

    def exported(self) -> Tensors:
        state = self.state_dict()
        return {name: state[name].cpu().numpy().copy() for name in self.shape.tensors}


class NetworkPolicy(MaskableActorCriticPolicy):
    """The network stands in for SB3's extractor and both its heads, so every stock method works unchanged."""

    mlp_extractor: Network  # type: ignore[assignment]

    def __init__(self, *arguments: Any, shape: Shape, **keywords: Any) -> None:
        self.shape = shape
        super().__init__(*arguments, **keywords)

    def _build(self, lr_schedule: Schedule) -> None:
        self.mlp_extractor = Network(self.shape)
        self.action_net = self.value_net = nn.Identity()  # type: ignore[assignment]
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-5, fused=True)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | {"shape": self.shape}
