"""The gradient of the compiled forward pass, one observation at a time. It skips the same zeros and illegal actions."""

from meeplegym.agents.learned.forward import aim, encode_for_pool, is_target, kinds_of, mix, prepare_targets
from meeplegym.agents.learned.packing import Net, Rows
from meeplegym.agents.learned.sums import STRIP, Dense, Floats, Strip, at, multiply, not_zero, onward, padded, weigh
from meeplegym.envs.compiler.primitives import add_scaled, clear, copy_into, members, part, rule, scratch
from meeplegym.envs.compiler.records import Record
from meeplegym.envs.core.game import Mask


class Sheets(Record):
    """One thread's arrays. `errors` has the loss's slope for each number in `room`, and `gradient` for each weight."""

    room: Floats
    errors: Floats
    gradient: Floats
    transposes: Floats


@rule
def _blame_weights(layer: Dense, sheets: Sheets) -> None:
    strip, stride, room = scratch(Strip), padded(layer.output.length), sheets.room
    for first in range(0, layer.output.length, STRIP):
        if not_zero(sheets.errors, layer.output, first) == 0:
            continue
        copy_into(strip.sums, part(sheets.errors, layer.output.start + first, STRIP))
        add_scaled(part(sheets.gradient, layer.bias + first, STRIP), strip.sums, 1.0)
        for start in range(0, layer.inputs.length, STRIP):
            values = part(room, layer.inputs.start + start, STRIP)
            its = onward(sheets.gradient, layer.weights + first + start * stride)
            for place in members(not_zero(room, layer.inputs, start)):
                add_scaled(part(its, place * stride, STRIP), strip.sums, values[place])


@rule
def _blame(layer: Dense, sheets: Sheets, skipped: int = 0) -> None:
    """Add to the gradient of its weights, and to the errors of its inputs, apart from the first that are `skipped`."""
    _blame_weights(layer, sheets)
    for first in range(skipped & -STRIP, layer.inputs.length if skipped < layer.inputs.length else 0, STRIP):
        errors, weights = onward(sheets.errors, layer.inputs.start + first), layer.transposed + first
        weigh(
            errors, errors, onward(sheets.transposes, weights), padded(layer.inputs.length), layer.output, sheets.errors
        )


@rule
def _unrectify(errors: Floats, values: Floats) -> None:
    for index, value in enumerate(part(values, 0, len(errors))):
        errors[index] *= value > 0


@rule
def _blame_row(net: Net, rows: Rows, encode: Dense, sheets: Sheets) -> None:
    room, errors = sheets.room, sheets.errors
    mixed, row, code = at(errors, rows.target.inputs), at(errors, rows.row.output), at(errors, encode.output)
    clear(mixed)
    _blame(rows.target, sheets)
    _unrectify(mixed, at(room, rows.target.inputs))
    add_scaled(at(errors, rows.context.output), mixed, 1.0)
    copy_into(row, mixed)
    if net.gated:
        multiply(row, at(room, rows.gate.output))
        multiply(mixed, at(room, rows.row.output))
        add_scaled(at(errors, rows.gate.output), mixed, 1.0)
    clear(code)
    _blame(rows.row, sheets)
    _unrectify(code, at(room, encode.output))
    _blame_weights(encode, sheets)


@rule
def _blame_targets(net: Net, rows: Rows, mask: Mask, sheets: Sheets) -> None:
    if not prepare_targets(net, rows, mask, sheets.room):
        return
    kinds, encode, errors = kinds_of(net, rows), scratch(Dense), sheets.errors
    clear(at(errors, rows.gate.output))
    clear(at(errors, rows.context.output))
    for row in range(rows.count):
        if is_target(kinds, row, mask):
            aim(net, rows, row, encode, sheets.room)
            mix(net, rows, encode, sheets.room)
            for kind, first in enumerate(kinds):
                errors[rows.target.output.start + kind] = errors[net.logits.output.start + first + row]
            _blame_row(net, rows, encode, sheets)
    _blame(rows.gate, sheets)
    _blame(rows.context, sheets)


@rule
def _blame_pool(net: Net, rows: Rows, sheets: Sheets) -> None:
    room, encode = sheets.room, scratch(Dense)
    pooled, owed = at(room, rows.pooled), at(sheets.errors, rows.pooled)
    code = part(room, rows.encode.output.start, len(pooled))
    errors = part(sheets.errors, rows.encode.output.start, len(pooled))
    _unrectify(owed, pooled)
    for row in range(rows.count if len(pooled) else 0):
        if not encode_for_pool(net, rows, row, encode, room):
            continue
        if net.gated:
            for index in range(len(pooled)):
                errors[index] = owed[index] * (code[index] == pooled[index])
            add_scaled(owed, errors, -1.0)  # of rows that are level, the first takes the blame
        else:
            clear(errors)
            add_scaled(errors, owed, rows.pooling)
            _unrectify(errors, code)
        _blame_weights(encode, sheets)


@rule
def add_gradient(net: Net, mask: Mask, sheets: Sheets) -> None:
    """Given the observation and the trunk's layers in `room`, and the errors of the logits and the value."""
    clear(at(sheets.errors, net.layers))
    _blame(net.logits, sheets)
    _blame(net.value, sheets)
    for rows in net.encoders:
        _blame_targets(net, rows, mask, sheets)
    for index in range(len(net.trunk) - 1, -1, -1):
        layer = net.trunk[index]
        _unrectify(at(sheets.errors, layer.output), at(sheets.room, layer.output))
        _blame(layer, sheets, 0 if index else net.pooled.start - layer.inputs.start)
    for rows in net.encoders:
        _blame_pool(net, rows, sheets)
