"""A policy network laid out in flat arrays, as compiled code reads it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.agents.learned.shape import OFF_BOARD, Encoder, Shape
from meeplegym.agents.learned.sums import STRIP, Dense, Floats, Span, padded
from meeplegym.envs.compiler.records import Array, Int32, Record, point, side_by_side


class Rows(Record):
    """One encoder, with the head that rates the actions about its rows."""

    count: Int32
    cells: Span  # of a board, whose inputs are gathered for each space; other rows are read where they lie
    pooled: Span  # empty if the trunk does not read these rows
    pooling: float
    targets: Span
    encode: Dense  # of the first row: each row has its own bias
    row: Dense
    gate: Dense
    context: Dense
    target: Dense


class Net(Record):
    """Offsets of weights are in `weights`, of cells and targets in `indexes`, and all others in the workspace."""

    sample: bool
    gated: bool
    layers: Span  # the trunk's inputs and outputs
    pooled: Span  # the end of its inputs
    logits: Dense
    value: Dense  # empty in a policy without a value head
    trunk: Array[Dense]
    encoders: Array[Rows]
    direct: Array[Span]
    indexes: Array[int]
    weights: Floats


def aligned(size: int, dtype: Any = np.float32) -> NDArray[Any]:
    """Zeros from the start of a cache line, since a vector that lies across two takes twice as long to read."""
    spare = np.zeros(size + STRIP, dtype)
    first = -spare.ctypes.data // spare.itemsize % STRIP
    return spare[first : first + size]


class _Heap:
    """Arrays laid end to end, with each row padded to whole strips."""

    def __init__(self, dtype: Any) -> None:
        self._dtype, self.size = dtype, 0
        self._parts: list[tuple[int, NDArray[Any]]] = []

    def reserve(self, length: int) -> Span:
        span = Span(start=self.size, length=length)
        self.size += padded(length)
        return span

    def add(self, values: Any) -> Span:
        rows = np.atleast_2d(values)
        self._parts.append((self.size, rows))
        return Span(start=self.reserve(len(rows) * padded(rows.shape[1])).start, length=rows.shape[1])

    def joined(self) -> NDArray[Any]:
        whole = aligned(self.size, self._dtype)
        for start, rows in self._parts:
            (count, length), stride = rows.shape, padded(rows.shape[1])
            whole[start : start + count * stride].reshape(count, stride)[:, :length] = rows
        return whole


def with_row_biases(shape: Shape, tensors: Mapping[str, Any]) -> dict[str, Any]:
    """Each encoder's bias added to its `place`s, which gives it a bias for each row."""
    merged = dict(tensors)
    for index in range(len(shape.encoders)):
        merged[f"encode_{index}.bias"] = merged.pop(f"place_{index}") + merged[f"encode_{index}.bias"]
    return merged


class Packed:
    """`tensors` are `with_row_biases`. A network that `learns` also has the `transposes` of its weights."""

    def __init__(self, shape: Shape, tensors: Mapping[str, NDArray[Any]], learns: bool = False) -> None:
        self._shape, self._tensors = shape, tensors
        self._weights, self._indexes, self._room = _Heap(np.float32), _Heap(np.int64), _Heap(np.float32)
        self._transposes = _Heap(np.float32) if learns else None
        self._room.reserve(shape.observation.size + STRIP)
        hidden = self._room.reserve(shape.layers["trunk_0"][0])
        net = self.net = Net(gated=shape.architecture.kind == "gated", layers=hidden)
        direct = sum(block.size for block in shape.direct)
        net.pooled = Span(start=hidden.start + direct, length=hidden.length - direct)
        trunk = []
        for index in range(len(shape.architecture.hidden)):
            trunk.append(self._dense(f"trunk_{index}", hidden))
            hidden = trunk[-1].output
        net.layers.length = self._room.size - net.layers.start
        net.logits, net.value = self._dense("logits", hidden), self._dense("value", hidden)
        encoders = [self._rows(index, encoder, hidden) for index, encoder in enumerate(shape.encoders)]
        blocks = (Span(start=block.start, length=block.size) for block in shape.direct)
        self.weights, self.floats = self._weights.joined(), self._room.size
        self.transposes = (self._transposes or _Heap(np.float32)).joined()
        point(net, trunk=side_by_side(trunk, Dense), encoders=side_by_side(encoders, Rows))
        point(net, direct=side_by_side(blocks, Span), indexes=self._indexes.joined(), weights=self.weights)

    def _dense(self, name: str, inputs: Span) -> Dense:
        if (matrix := self._tensors.get(f"{name}.weight")) is None:
            return Dense()
        return Dense(
            inputs=inputs,
            output=self._room.reserve(len(matrix)),
            bias=self._weights.add(self._tensors[f"{name}.bias"]).start,
            weights=self._weights.add(matrix.T).start,
            transposed=self._transposes.add(matrix).start if self._transposes else 0,
        )

    def _rows(self, index: int, encoder: Encoder, hidden: Span) -> Rows:
        shape, block, inputs = self._shape, encoder.block, encoder.cells.shape[1]
        cells = np.where(encoder.cells == OFF_BOARD, shape.observation.size, encoder.cells + block.start)
        first = self._room.reserve(inputs) if block.board else Span(start=block.start, length=inputs)
        encode, width = self._dense(f"encode_{index}", first), shape.architecture.width
        pooled = self.net.pooled.start + width * sum(one.pooled for one in shape.encoders[:index])
        return Rows(
            count=encoder.rows,
            cells=self._indexes.add(cells.ravel() if block.board else []),
            pooled=Span(start=pooled, length=width * encoder.pooled),
            pooling=encoder.pooling,
            targets=self._indexes.add([kind.start for kind in encoder.targets]),
            encode=encode,
            row=self._dense(f"row_{index}", encode.output),
            gate=self._dense(f"gate_{index}", hidden),
            context=self._dense(f"context_{index}", hidden),
            target=self._dense(f"target_{index}", self._room.reserve(width)),
        )


def compiled_net(shape: Shape, tensors: Mapping[str, NDArray[np.float32]]) -> tuple[Net, int]:
    """The network, and the number of floats in the room that it works in."""
    packed = Packed(shape, with_row_biases(shape, tensors))
    return packed.net, packed.floats
