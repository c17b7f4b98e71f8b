"""A policy network's forward pass as a rule: one observation at a time, so no batch size can change a result."""

import math

from meeplegym.agents.learned.packing import Net, Rows
from meeplegym.agents.learned.sums import (
    STRIP,
    Dense,
    Floats,
    apply,
    apply_strip,
    at,
    multiply,
    not_zero,
    padded,
    rectify,
)
from meeplegym.envs.compiler.primitives import add_scaled, clear, copy_into, part, rule, scratch
from meeplegym.envs.compiler.records import Array, Bytes
from meeplegym.envs.core.chance import Chance, random_fraction
from meeplegym.envs.core.game import Mask, Values
from meeplegym.envs.runtime import calls
from meeplegym.envs.runtime.engine import Engine

_TINY = 1e-300  # keeps a logarithm finite


@rule
def aim(net: Net, rows: Rows, row: int, encode: Dense, room: Floats) -> None:
    """Make `encode` the encoder of this row."""
    copy_into(encode, rows.encode)
    count = encode.inputs.length
    encode.bias += row * padded(encode.output.length)
    if rows.cells.length == 0:
        encode.inputs.start += row * count
        return
    gathered = at(room, encode.inputs)
    for index, cell in enumerate(part(net.indexes, rows.cells.start + row * count, count)):
        gathered[index] = room[cell]


@rule
def encode_for_pool(net: Net, rows: Rows, row: int, encode: Dense, room: Floats) -> bool:
    """Whether this row is pooled, in which case its code is now in place. A gated network passes over one of zeros."""
    aim(net, rows, row, encode, room)
    found = 0
    for first in range(0, encode.inputs.length, STRIP):
        found |= not_zero(room, encode.inputs, first)
    if net.gated and found == 0:
        return False
    apply(net.weights, encode, room)
    return True


@rule
def _pool(net: Net, rows: Rows, room: Floats) -> None:
    pooled, encode = at(room, rows.pooled), scratch(Dense)
    code = part(room, rows.encode.output.start, len(pooled))
    for row in range(rows.count if len(pooled) else 0):
        if not encode_for_pool(net, rows, row, encode, room):
            continue
        if net.gated:
            for index in range(len(pooled)):
                pooled[index] = max(pooled[index], code[index])
        else:
            rectify(code)
            add_scaled(pooled, code, rows.pooling)


@rule
def kinds_of(net: Net, rows: Rows) -> Array[int]:
    """The first action of each kind that is about these rows."""
    return part(net.indexes, rows.targets.start, rows.targets.length)


@rule
def is_target(kinds: Array[int], row: int, mask: Mask) -> bool:
    legal = 0
    for first in kinds:
        legal += mask[first + row]
    return legal > 0


@rule
def prepare_targets(net: Net, rows: Rows, mask: Mask, room: Floats) -> bool:
    """Whether any legal action is about these rows. If so, it works out what the trunk tells them."""
    choices = 0
    for first in kinds_of(net, rows):
        choices += calls.count_legal(part(mask, first, rows.count))
    if choices > 0:
        apply(net.weights, rows.gate, room)
        apply(net.weights, rows.context, room)
    return choices > 0


@rule
def mix(net: Net, rows: Rows, encode: Dense, room: Floats) -> None:
    """A row's code with what the trunk tells it, which are the inputs of its logits."""
    rectify(apply(net.weights, encode, room))
    mixed = at(room, rows.target.inputs)
    copy_into(mixed, apply(net.weights, rows.row, room))
    if net.gated:
        multiply(mixed, at(room, rows.gate.output))
    add_scaled(mixed, at(room, rows.context.output), 1.0)
    rectify(mixed)


@rule
def _rate_targets(net: Net, rows: Rows, mask: Mask, values: Values, room: Floats) -> None:
    kinds, encode = kinds_of(net, rows), scratch(Dense)
    for row in range(rows.count if prepare_targets(net, rows, mask, room) else 0):
        if is_target(kinds, row, mask):
            aim(net, rows, row, encode, room)
            mix(net, rows, encode, room)
            for kind, logit in enumerate(apply(net.weights, rows.target, room)):
                values[kinds[kind] + row] += logit


@rule
def add_logits(net: Net, mask: Mask, values: Values, room: Floats) -> float:
    """Of the observation at the start of `room`, for the legal actions at least. Gives its value."""
    filled = net.layers.start
    for block in net.direct:
        copy_into(part(room, filled, block.length), at(room, block))
        filled += block.length
    clear(at(room, net.pooled))
    for rows in net.encoders:
        _pool(net, rows, room)
    for layer in net.trunk:
        rectify(apply(net.weights, layer, room))
    for rows in net.encoders:
        _rate_targets(net, rows, mask, values, room)
    logits = at(room, net.logits.output)
    for first in range(0, len(mask), STRIP):
        count = min(STRIP, len(mask) - first)
        if calls.count_legal(part(mask, first, count)) > 0:
            apply_strip(net.weights, net.logits, first, room)
            for action in range(first, first + count):
                values[action] += logits[action]
    return apply(net.weights, net.value, room)[0] if net.value.output.length else 0.0


@rule
def gumbel(chance: Chance) -> float:
    return -math.log(_TINY - math.log(_TINY + random_fraction(chance)))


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
            values[action] += gumbel(chance)
