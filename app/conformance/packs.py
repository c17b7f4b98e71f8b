"""Random packs that a game accepts, to show that whatever passes its checks also plays."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from meeplegym.conformance.values import one_of, random_value
from meeplegym.envs.content.packs import Pack
from meeplegym.envs.content.tables import REMOVE, Cells, Document, Table
from meeplegym.envs.io.errors import BadInput

Rows = dict[str, Cells]
_ODD_NAMES = ("x", "_the_second", " <b>&\u00e9", "y" * 20)


def _nudged(value: Any, rng: np.random.Generator) -> Any:
    """With one number changed, wherever it lies: in a list, a table or a cell's notation."""
    if isinstance(value, Mapping | list) and value:
        changed: Any = value.copy() if isinstance(value, list) else dict(value)
        at = one_of(list(value) if isinstance(value, Mapping) else range(len(value)), rng)
        changed[at] = _nudged(value[at], rng)
        return changed
    if isinstance(value, str) and (numbers := list(re.finditer(r"\d+", value))):
        number = one_of(numbers, rng)
        return value[: number.start()] + str(_nudged(int(number[0]), rng)) + value[number.end() :]
    return one_of([0, value - 1, value + 1, 3 * value, 127, 300], rng) if type(value) is int else value


@lru_cache(maxsize=256)
def _columns(table: Table[Any]) -> list[tuple[str, Any]]:
    return list(table.row.model_json_schema()["properties"].items())


def _changed(table: Table[Any], rows: Mapping[str, Cells], key: str, rng: np.random.Generator) -> Rows:
    column, schema = one_of(_columns(table), rng)
    borrowed = one_of(list(rows.values()), rng).get(column)
    return {key: {column: one_of([random_value(schema, rng), borrowed, _nudged(rows[key].get(column), rng)], rng)}}


def _family(rows: Mapping[str, Cells], key: str, rng: np.random.Generator) -> tuple[str, list[str]]:
    """A word of the key, and the rows that may belong together by it, as a unit's two sides do."""
    word = one_of([key, *re.findall(r"[^\W_]+", key)], rng)
    return word, [other for other in rows if word in other] if rng.random() < 0.7 else [key]


def _copied(table: Table[Any], rows: Mapping[str, Cells], key: str, rng: np.random.Generator) -> Rows:
    word, family = _family(rows, key, rng)
    stem = str(int(word) + rng.integers(1, 14)) if word.isdecimal() else word + one_of(_ODD_NAMES, rng)
    return {
        old.replace(word, stem + suffix): {
            name: stem + suffix if one == word and not word.isdecimal() else one for name, one in rows[old].items()
        }
        for suffix in one_of([[""], [""], list("abcdefghijkl")], rng)
        for old in family
    }


def _removed(table: Table[Any], rows: Mapping[str, Cells], key: str, rng: np.random.Generator) -> Rows:
    return {one: {REMOVE: True} for one in _family(rows, key, rng)[1]}


def random_pack(pack: Pack, rng: np.random.Generator, edits: int) -> Pack:
    """After so many tries at an edit. Those that the game refuses are left out."""
    for _ in range(edits):
        table = one_of(pack.content.tables, rng)
        if not (rows := pack.cells[table.name]):
            continue
        is_document = isinstance(table, Document)
        edit: Callable[..., Rows] = _changed if is_document else one_of([_changed] * 4 + [_copied, _removed], rng)
        edited = edit(table, rows, one_of(list(rows), rng), rng)
        with suppress(BadInput):
            earlier = pack.changes if pack.base else None
            pack = (pack.base or pack).changed(earlier, {table.name: edited[""] if is_document else edited})
    return pack
