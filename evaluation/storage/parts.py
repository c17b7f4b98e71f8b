"""One Parquet file of a results folder."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import types

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.files import write_atomically
from meeplegym.evaluation.columns import STATS, prefix
from meeplegym.evaluation.storage.plan import EVERY_SEAT, Plan

Wanted = Mapping[str, Callable[[pa.DataType], bool]]
_MOST_KEPT_BYTES = 4 * 2**20


def _is_text(kind: pa.DataType) -> bool:
    return bool(types.is_string(kind) or types.is_large_string(kind))


def _is_number(kind: pa.DataType) -> bool:
    return bool(types.is_integer(kind) or types.is_floating(kind))


_NUMBERS = ("seconds", "regret", "regret_decisions")
_WHOLE = types.is_signed_integer
_EACH_SEAT: Wanted = {"outcome": _WHOLE, "return": _is_number, "decisions": _WHOLE, "illegal_actions": _WHOLE}
_EPISODES: Wanted = {
    **dict.fromkeys(("match", "episode_index", "seat", "opponent_illegal_actions"), _WHOLE),
    **_EACH_SEAT,
    "ending": _is_text,
}
_STEPS: Wanted = {
    **dict.fromkeys(("episode_index", "step", "seat", "action", "agent_action"), _WHOLE),
    **dict.fromkeys(("obs", "mask", "final_obs"), types.is_fixed_size_list),
    **dict.fromkeys(("explored", "terminated", "truncated"), types.is_boolean),
    "reward": _is_number,
}
_BLUNDERS: Wanted = {
    **dict.fromkeys(("played", "best", "text", "position"), _is_text),
    "episode_index": _WHOLE,
    "loss": _is_number,
}
_REGRETS: Wanted = {"episode_index": _WHOLE, "what": _is_text, "kind": _is_text, "amount": _is_number}
_NOTES: Wanted = {
    **dict.fromkeys(("match", "episode_index", "move", "seat"), _WHOLE),
    **dict.fromkeys(("agent", "text", "counts"), _is_text),
    "failed": types.is_boolean,
}
_HOLDINGS: Wanted = {
    **dict.fromkeys(("match", "episode_index", "seats"), _WHOLE),
    "piece": _is_text,
    "used": types.is_boolean,
}
DETAILS = {"steps": _STEPS, "blunders": _BLUNDERS, "notes": _NOTES, "regrets": _REGRETS, "holdings": _HOLDINGS}


def block_of(path: Path) -> int:
    return int(path.name.partition("-")[0])


def _read(source: Path | pa.BufferReader, skipped: Collection[str] = ()) -> pa.Table:
    with pq.ParquetFile(source, page_checksum_verification=True) as file:
        wanted = [name for name in file.schema_arrow.names if name not in skipped] if skipped else None
        table = file.read(wanted, use_threads=False)
        if len(table) != file.metadata.num_rows or len(set(table.column_names)) < table.num_columns:
            raise ValueError("its rows or columns are not those that it lists")
    table.validate(full=True)
    return table


def _require(table: pa.Table, wanted: Wanted) -> None:
    columns = dict(zip(table.column_names, table.columns, strict=True))
    for name, fits in wanted.items():
        if name not in columns or not fits(columns[name].type) or columns[name].null_count:
            raise ValueError(f"the column {name!r} is missing or wrong")


def _require_within(table: pa.Table, name: str, least: int, most: int) -> None:
    ends = pc.min_max(table[name]).as_py()
    if len(table) and not least <= ends["min"] <= ends["max"] <= most:
        raise ValueError(f"its {name} is not always from {least} to {most}, as the plan has it")


def check_episodes(table: pa.Table, plan: Plan[Any], block: int) -> None:
    first = block * plan.block
    counted = {name: _is_number for name in table.column_names if name.startswith(STATS) or name in _NUMBERS}
    _require(table, {**_EPISODES, **counted, **({"steps": _WHOLE} if plan.kind == "dataset" else {})})
    _require_within(table, "match", 0, len(plan.matches) - 1)
    _require_within(table, "episode_index", first, min(first + plan.block, plan.episodes) - 1)
    _require_within(table, "outcome", -1, 1)
    if plan.kind in EVERY_SEAT:
        seats = max((len(plan.matches[match].agents) for match in np.unique(table["match"])), default=0)
        own = {**_EACH_SEAT, **counted, "seconds": _is_number}
        _require(table, {prefix(place) + name: fits for place in range(seats) for name, fits in own.items()})


class EpisodeReader:
    """Decodes and checks the first few files only once, unless their bytes change: a run reads each many times."""

    def __init__(self, plan: Plan[Any]) -> None:
        self._plan, self._room = plan, _MOST_KEPT_BYTES
        self._kept: dict[tuple[int, bytes], pa.Table] = {}

    def __call__(self, path: Path) -> pa.Table:
        try:
            key = block, content = block_of(path), path.read_bytes()
            if key in self._kept:
                return self._kept[key]
            table = _read(pa.BufferReader(content))
            check_episodes(table, self._plan, block)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise BadInput(f"{path} is damaged ({error}): delete it, and resume to play its episodes again") from None
        if (size := len(content) + table.get_total_buffer_size()) <= self._room:
            self._kept[key], self._room = table, self._room - size
        return table


def read_details(path: Path, episodes: Path, skipped: Collection[str]) -> pa.Table:
    """What is kept beside a file of episodes, such as their steps. Its folder says which kind it is."""
    try:
        table = _read(path, skipped)
        _require(table, {name: fits for name, fits in DETAILS[path.parent.name].items() if name not in skipped})
    except (pa.ArrowException, OSError, ValueError) as error:
        raise BadInput(
            f"{path} is missing or damaged ({error}): delete {episodes}, and resume to play its episodes again"
        ) from None
    return table


def write_part(path: Path, tables: list[pa.Table]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    sink = pa.BufferOutputStream()
    table = pa.concat_tables(tables, promote_options="default")
    pq.write_table(table, sink, compression="zstd", write_page_checksum=True)
    write_atomically(path, sink.getvalue().to_pybytes())
