"""A policy network's forward pass as a rule: one observation at a time, so no batch size can change a result."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.agents.learned.shape import OFF_BOARD, Shape
from meeplegym.agents.learned.sums import STRIP, Floats, Term, weigh
from meeplegym.envs.compiler.primitives import add_scaled, clear, copy_into, items_in, part, rule
from meeplegym.envs.compiler.records import Array, Bytes, Record, dtype_of, point
from meeplegym.envs.core.chance import Chance, random_fraction
from meeplegym.envs.core.game import Mask, Values
from meeplegym.envs.runtime import calls
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.ratings import LoadedRating

_TINY = 1e-300  # keeps a logarithm finite


class Span(Record):
    start: int
    length: int


class Dense(Record):
    """A linear layer. Its weights are stored input by input, so that a zero input is skipped whole."""

    weights: int
    bias: int
    output: Span


class Rows(Record):
    """One encoder, with the head that rates the actions about its rows."""

    count: int
    inputs: int
    cells: int
    places: int
    codes: int
    width: int
    pooled: Span  # empty if the trunk does not read these rows
    pooling: float
    targets: Span
    encode: Dense
    row: Dense
    context: Dense
    target: Dense


class Net(Record):
    """Offsets of weights are in `weights`, of cells and targets in `indexes`, and all others in the workspace."""

    sample: bool
    features: Span
    spare: Span  # for the terms of a layer's inputs that are not zero
    logits: Dense
    value: Dense  # empty in a policy without a value head
    trunk: Array[Dense]
    encoders: Array[Rows]
    direct: Array[Span]
    indexes: Array[int]
    weights: Floats


@rule
def _at(values: Floats, span: Span) -> Floats:
    return part(values, span.start, span.length)


@rule
def _rectify(values: Floats) -> None:
    for index in range(len(values)):
        values[index] *= values[index] > 0  # `max` becomes a masked store, which is slow on AMD's processors


@rule
def _terms(net: Net, room: Floats) -> Array[Term]:
    return items_in(_at(room, net.spare), Term)


@rule
def _not_zero(net: Net, inputs: Floats, room: Floats) -> Array[Term]:
    terms, count = _terms(net, room), 0
    for index in range(len(inputs)):  # without a branch, which the processor would guess wrongly half the time
        terms[count].place, terms[count].value = index, inputs[index]
        count += inputs[index] != 0
    return part(terms, 0, count)


@rule
def _strip(net: Net, layer: Dense, first: int, terms: Array[Term], room: Floats) -> None:
    output = part(room, layer.output.start + first, STRIP)
    weigh(output, net.weights, layer.bias + first, layer.weights + first, layer.output.length, terms)


@rule
def _dense(net: Net, layer: Dense, inputs: Floats, room: Floats) -> Floats:
    terms = _not_zero(net, inputs, room)
    for first in range(0, layer.output.length, STRIP):
        _strip(net, layer, first, terms, room)
    return _at(room, layer.output)


@rule
def _encode(net: Net, rows: Rows, row: int, room: Floats) -> Floats:
    width, observation = rows.width, room
    terms, count = _terms(net, room), 0
    for index, cell in enumerate(part(net.indexes, rows.cells + row * rows.inputs, rows.inputs)):
        terms[count].place, terms[count].value = index, observation[cell]
        count += observation[cell] != 0
    start, used = row * width, part(terms, 0, count)
    for first in range(0, width, STRIP):  # it spills into the next rows' codes, which are made later
        output = part(room, rows.codes + start + first, STRIP)
        weigh(output, net.weights, rows.places + start + first, rows.encode.weights + first, width, used)
    code = part(room, rows.codes + start, width)
    _rectify(code)
    return code


@rule
def _pool(net: Net, rows: Rows, room: Floats) -> None:
    pooled = _at(room, rows.pooled)
    clear(pooled)
    for row in range(rows.count):
        add_scaled(pooled, _encode(net, rows, row, room), rows.pooling)


@rule
def _rate_targets(net: Net, rows: Rows, hidden: Floats, mask: Mask, values: Values, room: Floats) -> None:
    firsts, width = part(net.indexes, rows.targets.start, rows.targets.length), rows.width
    context, needed, choices = _at(room, rows.context.output), False, 0
    for first in firsts:
        choices += calls.count_legal(part(mask, first, rows.count))
    for row in range(rows.count if choices > 0 else 0):
        legal = 0
        for first in firsts:
            legal += mask[first + row]
        if legal > 0:
            if not needed:
                _dense(net, rows.context, hidden, room)
                needed = True
            code = part(room, rows.codes + row * width, width) if rows.pooled.length else _encode(net, rows, row, room)
            mixed = _dense(net, rows.row, code, room)
            add_scaled(mixed, context, 1.0)
            _rectify(mixed)
            logits = _dense(net, rows.target, mixed, room)
            for kind in range(len(firsts)):
                values[firsts[kind] + row] += logits[kind]


@rule
def add_logits(net: Net, mask: Mask, values: Values, room: Floats) -> float:
    """Of the observation at the start of `room`, for the legal actions at least. Gives its value."""
    hidden, filled = _at(room, net.features), 0
    for block in net.direct:
        copy_into(part(hidden, filled, block.length), _at(room, block))
        filled += block.length
    for rows in net.encoders:
        if rows.pooled.length > 0:
            _pool(net, rows, room)
    for layer in net.trunk:
        hidden = _dense(net, layer, hidden, room)
        _rectify(hidden)
    for rows in net.encoders:
        if rows.targets.length > 0:
            _rate_targets(net, rows, hidden, mask, values, room)
    terms, logits = _not_zero(net, hidden, room), _at(room, net.logits.output)
    for first in range(0, len(mask), STRIP):
        count = min(STRIP, len(mask) - first)
        if calls.count_legal(part(mask, first, count)) > 0:
            _strip(net, net.logits, first, terms, room)
            for action in range(first, first + count):
                values[action] += logits[action]
    if net.value.output.length == 0:
        return 0.0
    _strip(net, net.value, 0, terms, room)
    return room[net.value.output.start]


@rule
def rate_by_network(
    state: Bytes, tables: Bytes, mask: Mask, values: Values, net: Net, chance: Chance, engine: Engine, memory: Floats
) -> None:
    room = part(memory, 0, len(memory) // 4)  # the workspace's length is given in bytes
    calls.observe(engine, state, calls.player(engine, state), part(room, 0, engine.observation_size))
    room[engine.observation_size] = 0  # what a space off the board reads
    add_logits(net, mask, values, room)
    for action in range(len(mask) if net.sample else 0):
        if mask[action]:  # the highest logit after Gumbel noise is a draw from the softmax
            values[action] -= math.log(_TINY - math.log(_TINY + random_fraction(chance)))


class _Heap:
    """Arrays laid end to end."""

    def __init__(self, dtype: Any) -> None:
        self._parts, self.size = [np.zeros(0, dtype)], 0

    def add(self, values: Any) -> Span:
        flat = np.asarray(values, self._parts[0].dtype).reshape(-1)
        self._parts.append(flat)
        self.size += flat.size
        return Span(start=self.size - flat.size, length=flat.size)

    def reserve(self, length: int) -> Span:
        return self.add(np.zeros(length))

    def reserve_strips(self, length: int) -> Span:
        """With room for the last strip to spill into."""
        return Span(start=self.reserve(length + STRIP).start, length=length)

    def joined(self) -> NDArray[Any]:
        return np.concatenate(self._parts)


def _records(kind: type[Record], records: Iterable[Any]) -> NDArray[np.void]:
    return np.frombuffer(bytearray().join(map(bytes, records)), dtype_of(kind))


def compiled_net(shape: Shape, tensors: Mapping[str, NDArray[np.float32]], sample: bool = False) -> tuple[Net, int]:
    """The network, and the number of floats in the room that it works in."""
    weights, indexes, room = _Heap(np.float32), _Heap(np.int64), _Heap(np.float32)

    def dense(name: str) -> Dense:
        if f"{name}.weight" not in tensors:
            return Dense()
        start, bias = weights.add(tensors[f"{name}.weight"].T).start, weights.add(tensors[f"{name}.bias"])
        return Dense(weights=start, bias=bias.start, output=room.reserve_strips(bias.length))

    room.reserve(shape.observation.size + 1)
    features, width = room.reserve(shape.layers["trunk_0"][0]), shape.architecture.width
    first_pooled = features.start + sum(block.size for block in shape.direct)
    encoders = [
        Rows(
            count=encoder.rows,
            inputs=encoder.cells.shape[1],
            cells=indexes.add(
                np.where(encoder.cells == OFF_BOARD, shape.observation.size, encoder.cells + encoder.block.start)
            ).start,
            places=weights.add(tensors[f"place_{index}"] + tensors[f"encode_{index}.bias"]).start,
            codes=room.reserve_strips(encoder.rows * width).start,
            width=width,
            pooled=Span(
                start=first_pooled + width * sum(one.pooled for one in shape.encoders[:index]),
                length=width * encoder.pooled,
            ),
            pooling=encoder.pooling,
            targets=indexes.add([kind.start for kind in encoder.targets]),
            **{name: dense(f"{name}_{index}") for name in ("encode", "row", "context", "target")},
        )
        for index, encoder in enumerate(shape.encoders)
    ]
    spare = room.reserve(2 * max(inputs for inputs, _ in shape.layers.values()))
    net = Net(sample=sample, features=features, spare=spare, logits=dense("logits"), value=dense("value"))
    trunk = _records(Dense, (dense(f"trunk_{index}") for index in range(len(shape.architecture.hidden))))
    direct = _records(Span, (Span(start=block.start, length=block.size) for block in shape.direct))
    weights.reserve(STRIP)
    point(net, trunk=trunk, encoders=_records(Rows, encoders), direct=direct)
    point(net, indexes=indexes.joined(), weights=weights.joined())
    return net, room.size


def network_rating(shape: Shape, tensors: Mapping[str, NDArray[np.float32]], sample: bool) -> LoadedRating:
    net, room = compiled_net(shape, tensors, sample)
    return LoadedRating.of("learned policies", rate_by_network, net, workspace_bytes=4 * room)
