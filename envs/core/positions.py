"""A state record as readable JSON values, and back. What is zero, false or empty may be left out."""

import ctypes
import math
from collections.abc import Iterable, Mapping
from typing import Any

from meeplegym.envs.compiler.records import Named, Record, RecordT, Shape, shape_of
from meeplegym.envs.core.ranges import Names as Names
from meeplegym.envs.core.ranges import Range, words_of
from meeplegym.envs.io.errors import BadInput, match_keys, match_name, quoted, whole_number


def _is_zero(value: Any) -> bool:
    return not value if isinstance(value, int | float) else not any(bytes(value))


def _written(value: Any, shape: Shape, names: Names) -> Any:
    words = words_of(shape, names)
    if shape.is_record:
        if _is_zero(value):
            return {}
        # A name such as the first space of a board is worth spelling out even though it is stored as zero.
        return {
            name: _written(getattr(value, name), field, names)
            for name, field in shape.ctype._shapes_.items()
            if not _is_zero(getattr(value, name)) or (field.item is None and field.note(Named))
        }
    if shape.item is None:
        return words.get(value, value)
    if words:
        return {words[at]: _written(item, shape.item, names) for at, item in enumerate(value) if not _is_zero(item)}
    used = max((index + 1 for index, item in enumerate(value) if not _is_zero(item)), default=0)
    return [_written(item, shape.item, names) for item in value[:used]]


def write(state: Record, names: Names) -> dict[str, Any]:
    written: dict[str, Any] = _written(state, shape_of(type(state)), names)
    return written


def _scalar(given: Any, shape: Shape, names: Names, path: str, declared: Range | None) -> Any:
    words = words_of(shape, names)
    if words:
        word = match_name(given, words.values(), f"value for {path}:")
        return next(number for number, candidate in words.items() if candidate == word)
    if shape.ctype is ctypes.c_bool:
        if not isinstance(given, bool):
            raise BadInput(f"{path} must be true or false, not {quoted(given)}")
        return given
    if shape.ctype in (ctypes.c_float, ctypes.c_double):
        if isinstance(given, bool) or not isinstance(given, int | float) or not abs(given) < math.ldexp(1, 127):
            raise BadInput(f"{path} must be a number, not {quoted(given)}")
        return given
    count = 256 ** ctypes.sizeof(shape.ctype)
    least = 0 if shape.ctype is ctypes.c_uint8 else -count // 2
    most = least + count - 1
    if declared:  # `Game.check_state` sees to a bound that depends on the tables
        least = least if callable(declared.least) else max(declared.least, least)
        most = most if callable(declared.most) else min(declared.most, most)
    return whole(given, path, least, most)


def whole(given: Any, what: str, least: int, most: int) -> int:
    """Other programs write 12 as 12.0."""
    return whole_number(int(given) if isinstance(given, float) and given.is_integer() else given, what, least, most)


def keyed(given: Any, keys: Iterable[str], path: str) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise BadInput(f"{path} must be an object, not {quoted(given)}")
    return match_keys(given, keys, f"key in {path}:")


def _read(given: Any, shape: Shape, names: Names, path: str, outer: Range | None = None) -> Any:
    declared = shape.note(Range) or outer
    if shape.is_record:
        record, fields = shape.ctype(), shape.ctype._shapes_
        for name, value in keyed(given, list(fields), path).items():
            setattr(record, name, _read(value, fields[name], names, f"{path}.{name}"))
        return record
    if shape.item is None:
        return _scalar(given, shape, names, path, declared)
    array, words = shape.ctype(), list(words_of(shape, names).values())
    if words:
        for word, value in keyed(given, words, path).items():
            array[words.index(word)] = _read(value, shape.item, names, f"{path}.{word}", declared)
    elif isinstance(given, list) and len(given) <= len(array):
        for index, value in enumerate(given):
            array[index] = _read(value, shape.item, names, f"{path}[{index}]", declared)
    else:
        raise BadInput(f"{path} must be a list of at most {len(array)} items")
    return array


def read(kind: type[RecordT], written: Mapping[str, Any], names: Names, path: str = "state") -> RecordT:
    """`path` is the record's place in the file, for messages."""
    state: RecordT = _read(written, shape_of(kind), names, path)
    return state
