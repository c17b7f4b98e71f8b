"""Every stored row in one file, written a block at a time."""

import codecs
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as csv
import pyarrow.parquet as pq

from meeplegym.envs.io.errors import match_name
from meeplegym.envs.io.files import FORMULA, new_file
from meeplegym.evaluation.storage.store import Store

_JSON_ROWS = 4096


def _alike(store: Store[Any]) -> Iterator[pa.Table]:
    """The blocks, each with the columns of every game."""
    heads = [table.schema.empty_table() for _, table in store.tables()]
    head = store.joined(heads or [pa.table({})]).schema.empty_table()
    yield head
    for _, table in store.tables():
        yield store.joined([head, table])


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """`spreadsheet_text`, for a whole column."""
    return pc.replace_substring_regex(column, FORMULA, r"'\1") if pa.types.is_string(column.type) else column


def _write_csv(store: Store[Any], file: BinaryIO) -> None:
    words = [[agent.name for agent in match.agents] + list(match.labels.values()) for match in store.plan.matches]
    if not all(word.isascii() for some in words for word in some):
        file.write(codecs.BOM_UTF8)  # without it, Excel garbles them
    for number, table in enumerate(_alike(store)):
        safe = pa.table([_as_text(column) for column in table.columns], table.column_names)
        # In one piece: after an empty chunk, Arrow writes NUL bytes.
        csv.write_csv(safe.combine_chunks(), file, csv.WriteOptions(include_header=number == 0))


def _json_lines(store: Store[Any]) -> Iterator[bytes]:
    for _, table in store.tables():
        for batch in table.to_batches(_JSON_ROWS):
            yield from (json.dumps(row).encode() for row in batch.to_pylist())


def _write_json_lines(store: Store[Any], file: BinaryIO) -> None:
    file.writelines(line + b"\n" for line in _json_lines(store))


def _write_json(store: Store[Any], file: BinaryIO) -> None:
    file.write(b"[")
    file.writelines((b",\n" if number else b"\n") + line for number, line in enumerate(_json_lines(store)))
    file.write(b"\n]\n")


def _write_parquet(store: Store[Any], file: BinaryIO) -> None:
    tables = _alike(store)
    with pq.ParquetWriter(file, next(tables).schema, compression="zstd") as writer:
        for table in tables:
            writer.write_table(table)


_WRITERS: dict[str, Callable[[Store[Any], BinaryIO], None]] = {
    ".csv": _write_csv,
    ".json": _write_json,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}


def export_rows(store: Store[Any], path: Path) -> Path:
    write = _WRITERS[match_name(path.suffix, _WRITERS, "kind of file")]
    with new_file(path) as file:
        write(store, file)
    return path
