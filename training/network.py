"""The policy network in torch, and the Stable-Baselines3 policy around it. `learned_shape.py` gives its shape."""

from typing import Any

import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from meeplegym.agents.learned_files import Tensors
from meeplegym.agents.learned_shape import Encoder, Shape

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
            # A space off the board reads the zero that `_rows` pads the block with.
            cells = torch.as_tensor(encoder.cells.reshape(-1) % (encoder.block.size + 1))
            self.register_buffer(f"cells_{index}", cells, persistent=False)
        aimed = [kind.start + row for one in shape.encoders for row in range(one.rows) for kind in one.targets]
        self.aimed: Tensor
        self.register_buffer("aimed", torch.tensor(aimed, dtype=torch.long), persistent=False)

    def _layer(self, name: str, inputs: Tensor) -> Tensor:
        output: Tensor = getattr(self, name)(inputs)
        return output

    def _rows(self, index: int, encoder: Encoder, observations: Tensor) -> Tensor:
        values = observations[:, encoder.block.slice]
        if encoder.block.board:
            values = nn.functional.pad(values, (0, 1)).index_select(1, getattr(self, f"cells_{index}"))
        return values.reshape(-1, encoder.cells.shape[1])

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        shape, count = self.shape, len(observations)
        codes, features = [], [observations[:, block.slice] for block in shape.direct]
        for index, encoder in enumerate(shape.encoders):
            code = self._layer(f"encode_{index}", self._rows(index, encoder, observations)).view(
                count, encoder.rows, -1
            )
            codes.append((code + getattr(self, f"place_{index}")).relu_())
            features.append(codes[-1].sum(1) * encoder.pooling)
        hidden = torch.cat(features, 1) if codes else observations
        for index in range(len(shape.architecture.hidden)):
            hidden = self._layer(f"trunk_{index}", hidden).relu_()
        logits, aimed = self._layer("logits", hidden), []
        for index, encoder in enumerate(shape.encoders):
            if encoder.targets:
                mixed = self._layer(f"row_{index}", codes[index]) + self._layer(f"context_{index}", hidden)[:, None]
                aimed.append(self._layer(f"target_{index}", mixed.relu_()).flatten(1))
        if aimed:
            logits = logits.index_add(1, self.aimed, torch.cat(aimed, 1))
        return logits, self._layer("value", hidden)

    def forward_actor(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[0]

    def forward_critic(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[1]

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
