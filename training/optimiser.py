"""Muon (Jordan and others, 2024) for a network's inner matrices, and Adam for the rest of its weights.

`torch.optim.Muon` works in bfloat16, which is slow on most CPUs, and takes nothing but matrices.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

_MOMENTUM, _NEGLIGIBLE = 0.9, 1e-7
_LEAST_INNER = 16  # outputs; a narrower layer is taken for a head
_QUINTIC, _ITERATIONS = (3.4445, -4.775, 2.0315), 5


def orthogonalised(matrices: Tensor) -> Tensor:
    """A stack of wide matrices, with each one's singular values brought near 1 by Newton-Schulz iteration."""
    linear, cubic, quintic = _QUINTIC
    matrices = matrices / (torch.linalg.vector_norm(matrices, dim=(1, 2), keepdim=True) + 1e-12)
    # A dead unit's momentum decays for ever, and Intel's processors multiply subnormal numbers fifty times more slowly.
    matrices = nn.functional.hardshrink(matrices, _NEGLIGIBLE)
    for _ in range(_ITERATIONS):
        gram = matrices @ matrices.mT
        matrices = matrices.baddbmm(gram.baddbmm(gram, gram, beta=cubic, alpha=quintic), matrices, beta=linear)
    return matrices


def inner_matrices(network: nn.Module, actions: int) -> list[Tensor]:
    """The weights that Muon steps: those of linear layers, apart from the ones that give logits or the value."""
    layers = (layer for layer in network.modules() if isinstance(layer, nn.Linear))
    return [one.weight for one in layers if one.out_features >= _LEAST_INNER and one.out_features != actions]


class Muon(torch.optim.Adam):
    """A matrix's step has a root mean square near `size` times the rate. With no `matrices`, it is Adam."""

    def __init__(self, weights: Iterable[Tensor], matrices: Iterable[Tensor], rate: float, size: float) -> None:
        super().__init__(weights, rate, eps=1e-5, fused=True)
        self._matrices, self._size = list(matrices), size

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        alike: dict[Any, list[tuple[Tensor, Tensor]]] = defaultdict(list)
        for matrix in self._matrices:
            if matrix.grad is None:
                continue
            if not (state := self.state[matrix]):  # Adam loads no state without a `step`
                state.update(step=matrix.new_zeros(()), momentum=torch.zeros_like(matrix))
            ahead = matrix.grad.lerp(state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM)
            wide = (matrix, ahead) if matrix.shape[0] <= matrix.shape[1] else (matrix.T, ahead.T)
            alike[wide[0].shape].append(wide)
            matrix.grad = None  # so that Adam passes over it
        for (_, columns), pairs in alike.items():
            rate = self.param_groups[0]["lr"] * self._size * math.sqrt(columns)
            steps = orthogonalised(torch.stack([ahead for _, ahead in pairs]))
            for (matrix, _), step in zip(pairs, steps, strict=True):
                matrix.sub_(step, alpha=rate)
        super().step()
