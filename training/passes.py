"""The compiled forward and backward passes as one operation of torch's, for a batch on the CPU."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from meeplegym.agents.learned.forward import add_logits
from meeplegym.agents.learned.packing import Net, Packed, aligned, with_row_biases
from meeplegym.agents.learned.shape import Shape
from meeplegym.agents.learned.sums import Floats, at
from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.primitives import clear, copy_into, part, rule
from meeplegym.envs.compiler.records import point
from meeplegym.envs.core.game import Mask, Values
from meeplegym.envs.runtime.threads import Crew
from meeplegym.training.acting import share_out
from meeplegym.training.backward import Sheets, add_gradient

_NEGLIGIBLE = 1e-20  # an unlikely action's error would leave subnormal numbers, which are slow
Seen = tuple[NDArray[Any], ...]  # the observations, their masks and the trunk's layers


@rule
def _forward_each(
    net: Net,
    sheets: Sheets,
    sums: Values,
    observations: Floats,
    masks: Mask,
    kept: Floats,
    logits: Floats,
    values: Floats,
) -> int:
    size, count = len(observations) // len(values), len(sums)
    for index in range(len(values)):
        copy_into(part(sheets.room, 0, size), part(observations, index * size, size))
        clear(sums)
        values[index] = add_logits(net, part(masks, index * count, count), sums, sheets.room)
        copy_into(part(kept, index * net.layers.length, net.layers.length), at(sheets.room, net.layers))
        its = part(logits, index * count, count)
        for action in range(count):
            its[action] = sums[action]
    return 0


@rule
def _backward_each(
    net: Net,
    sheets: Sheets,
    sums: Values,
    observations: Floats,
    masks: Mask,
    kept: Floats,
    logits: Floats,
    values: Floats,
) -> int:
    """`logits` and `values` are their errors."""
    size, count = len(observations) // len(values), len(sums)
    clear(sheets.gradient)
    for index in range(len(values)):
        copy_into(part(sheets.room, 0, size), part(observations, index * size, size))
        copy_into(at(sheets.room, net.layers), part(kept, index * net.layers.length, net.layers.length))
        copy_into(at(sheets.errors, net.logits.output), part(logits, index * count, count))
        sheets.errors[net.value.output.start] = values[index]
        add_gradient(net, part(masks, index * count, count), sheets)
    return 0


@cache
def _entries() -> library.Library:
    return library.load("the learner's passes", [_forward_each, _backward_each])


class Passes:
    """Gives the logits of the legal actions, and the values."""

    def __init__(self, shape: Shape, tensors: Mapping[str, Tensor], threads: int) -> None:
        # Packing each weight's number in place of its value shows where it goes. The padding reads a zero before them.
        numbers, count = {}, 1
        for name, weights in with_row_biases(shape, tensors).items():
            numbers[name] = np.arange(count, count := count + weights.numel()).reshape(weights.shape)
        self._shape, self._packed = shape, Packed(shape, numbers, learns=True)
        self._arrays = self._packed.weights, self._packed.transposes
        self._sources = [array.astype(np.intp) for array in self._arrays]
        self._places = np.unique(self._sources[0], return_index=True)[1][1 - count :]
        self._gradients = [aligned(len(self._arrays[0])) for _ in range(threads)]
        self._desks = [(self._packed.net, Sheets(), np.zeros(shape.actions.size)) for _ in range(threads)]
        for (_, sheets, _), gradient in zip(self._desks, self._gradients, strict=True):
            room, errors = aligned(self._packed.floats), aligned(self._packed.floats)
            point(sheets, room=room, errors=errors, gradient=gradient, transposes=self._packed.transposes)

    def _run(self, which: Callable[..., int], *arrays: NDArray[Any]) -> int:
        """Gives the number of desks used."""
        jobs = share_out(_entries()[which], self._desks, arrays)
        Crew(jobs)()
        return len(jobs)

    def forward(self, weights: Tensor, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor, Seen]:
        flat = np.concatenate([np.zeros(1, np.float32), weights.numpy()])
        for array, sources in zip(self._arrays, self._sources, strict=True):
            flat.take(sources, out=array, mode="wrap")  # the default mode would write to a buffer first
        kept = np.empty((len(masks), self._packed.net.layers.length), np.float32)
        shown = np.ascontiguousarray(observations.numpy(), np.float32)
        seen = shown, np.ascontiguousarray(masks.numpy(), np.int8), kept
        logits, values = np.empty(masks.shape, np.float32), np.empty((len(masks), 1), np.float32)
        self._run(_forward_each, *seen, logits, values)
        return torch.from_numpy(logits), torch.from_numpy(values), seen

    def backward(self, seen: Seen, *errors: Tensor) -> Tensor:
        shrunk = (torch.nn.functional.hardshrink(one, _NEGLIGIBLE).contiguous().numpy() for one in errors)
        first, *others = self._gradients[: self._run(_backward_each, *seen, *shrunk)]
        return torch.from_numpy(sum(others, first).take(self._places))

    def __call__(self, tensors: Mapping[str, Tensor], observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        weights = torch.cat([one.flatten() for one in with_row_biases(self._shape, tensors).values()])
        outputs: tuple[Tensor, Tensor] = _Operation.apply(self, weights, observations, masks)  # type: ignore[no-untyped-call]
        return outputs


class _Operation(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, passes: Passes, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        logits, values, seen = passes.forward(*inputs)
        context.go_back = partial(passes.backward, seen)
        return logits, values

    @staticmethod
    def backward(context: Any, *errors: Tensor) -> tuple[Tensor | None, ...]:
        return None, context.go_back(*errors), None, None
