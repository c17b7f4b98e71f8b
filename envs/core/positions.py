"""A state record as readable JSON values, and back. What is zero, false or empty may be left out.

Each check here notes a mistake and gives the nearest valid value, so that a position's mistakes come at once.
"""

import ctypes
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from meeplegym.envs.compiler.records import Named, Record, RecordT, Shape, shape_of
from meeplegym.envs.core.mistakes import gathered
from meeplegym.envs.core.mistakes import mistake as mistake
from meeplegym.envs.core.mistakes import noting as noting
from meeplegym.envs.core.ranges import Names as Names
from meeplegym.envs.core.ranges import Range, words_of
from meeplegym.envs.io.errors import BadInput, find_name, key_mistakes, nearest_name, quoted, unknown_name, whole_number

_SURELY_MEANT = 0.75  # the likeness at which a misspelt key is read as its nearest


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


def whole(given: Any, path: str, least: int, most: int) -> int:
    """Other programs write 12 as 12.0."""
    number = int(given) if isinstance(given, float) and given.is_integer() else given
    try:
        return whole_number(number, path, least, most)
    except BadInput as error:
        mistake(error)
    return min(max(int(number) if isinstance(number, int) else 0, least), most)


def switch(given: Any, path: str) -> bool:
    if not isinstance(given, bool):
        mistake(f"{path} must be true or false, not {quoted(given)}")
    return bool(given)


def named(given: Any, words: Sequence[str], path: str) -> int:
    """The index of the word that is given."""
    word = find_name(given, words)
    if word is None:
        mistake(unknown_name(given, words, f"value for {path}:"))
        word = nearest_name(given, words)
    return 0 if word is None else words.index(word)


def listed(given: Any, path: str, most: int) -> dict[str, Any]:
    """A list's items, each under its own path."""
    items = given if isinstance(given, list) else []
    if items is not given or len(items) > most:
        mistake(f"{path} must be a list of at most {most} items")
    return {f"{path}[{index}]": item for index, item in enumerate(items[:most])}


def keyed(given: Any, keys: Iterable[str], path: str) -> dict[str, Any]:
    """An object's entries, each under the key that it spells."""
    known = list(keys)
    with gathered():
        if not isinstance(given, Mapping):
            mistake(f"{path} must be an object, not {quoted(given)}")
            given = {}
        for message in key_mistakes(given, known, f"key in {path}:"):
            mistake(message)
    found = {name: value for key, value in given.items() if (name := find_name(key, known))}
    for key, value in given.items() if len(found) < len(given) else ():
        if meant := nearest_name(key, known, _SURELY_MEANT):
            found.setdefault(meant, value)
    return found


def _bounds(shape: Shape, declared: Range | None, tables: Any) -> tuple[int, int]:
    count = 256 ** ctypes.sizeof(shape.ctype)
    least = 0 if shape.ctype is ctypes.c_uint8 else -count // 2
    if declared is None or (tables is None and (callable(declared.least) or callable(declared.most))):
        return least, least + count - 1
    low, high = declared.under(tables)
    return max(low, least), min(high, least + count - 1)


def _scalar(given: Any, shape: Shape, names: Names, path: str, bounds: tuple[int, int]) -> Any:
    if words := words_of(shape, names):
        if min(words) < bounds[0] or max(words) > bounds[1]:
            words = {number: word for number, word in words.items() if bounds[0] <= number <= bounds[1]}
        return list(words)[named(given, tuple(words.values()), path)]
    if shape.ctype is ctypes.c_bool:
        return switch(given, path)
    if shape.ctype not in (ctypes.c_float, ctypes.c_double):
        return whole(given, path, *bounds)
    if isinstance(given, bool) or not isinstance(given, int | float) or not abs(given) < math.ldexp(1, 127):
        mistake(f"{path} must be a number, not {quoted(given)}")
        return 0.0
    return given


def _read(given: Any, shape: Shape, names: Names, path: str, tables: Any, outer: Range | None = None) -> Any:
    declared = shape.note(Range) or outer
    if shape.is_record:
        return given if isinstance(given, shape.ctype) else overlay(shape.ctype(), given, names, path)
    if shape.item is None:
        return _scalar(given, shape, names, path, _bounds(shape, declared, tables))
    array, words = shape.ctype(), list(words_of(shape, names).values())
    if words:
        for word, value in keyed(given, words, path).items():
            array[words.index(word)] = _read(value, shape.item, names, f"{path}.{word}", tables, declared)
    else:
        for index, (place, value) in enumerate(listed(given, path, len(array)).items()):
            array[index] = _read(value, shape.item, names, place, tables, declared)
    return array


def overlay(record: RecordT, written: Any, names: Names, path: str) -> RecordT:
    """Replace the fields that are written, and no others. A record among them has been read already."""
    fields = type(record)._shapes_
    with gathered() as reading:
        for name, value in keyed(written, fields, path).items():
            setattr(record, name, _read(value, fields[name], names, f"{path}.{name}", reading.tables))
    return record


def read(kind: type[RecordT], written: Any, names: Names, path: str = "state") -> RecordT:
    """`path` is the record's place in the file, for messages."""
    return overlay(kind(), written, names, path)
