"""A results folder: the plan in results.json, finished episodes in Parquet, and failed ones in errors.jsonl.

Each file of rows is written whole or not at all, and the rows are the only record of what is done. So a run that is
killed at any moment can neither lose nor repeat an episode.
"""

import json
import re
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

import numpy as np
import pyarrow as pa
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput, match_name
from meeplegym.envs.io.files import PathLike, check_format, parse_json, read_text, write_atomically
from meeplegym.evaluation.lab import schemas
from meeplegym.evaluation.lab.jobs import prefix
from meeplegym.evaluation.lab.parts import block_of, read_episodes, write_part
from meeplegym.evaluation.matches import Columns

RESULTS_VERSION = 1
PLAN_FILE, SUMMARY_FILE, ERRORS_FILE, LOCK_FILE = "results.json", "summary.json", "errors.jsonl", ".lock"
_LEAST_BLOCK = 64
_MOST_JSON_BYTES = 512 * 2**20
_PART_NAME = re.compile(r"[0-9]{6,12}-.*")


def as_data(document: object) -> Any:
    """As it will be once stored and read back."""
    return json.loads(json.dumps(document), object_hook=Data)


def read_document(path: Path) -> Data:
    return cast(Data, parse_json(read_text(path, _MOST_JSON_BYTES), path, Data))


def write_document(path: Path, document: object) -> None:
    write_atomically(path, json.dumps(document, indent=2) + "\n")


def new_plan(kind: str, title: str | None, episodes: int, design: object, matches: Sequence[Data]) -> Data:
    """A block is a stretch of episode indexes whose rows, for all the matches together, fit in memory."""
    head = {"format": "meeplegym.results", "version": RESULTS_VERSION, "meeplegym": version("meeplegym")}
    sizes = {"episodes": episodes, "block": max(schemas.BLOCK_ROWS // len(matches), _LEAST_BLOCK)}
    plan: Data = as_data({**head, "kind": kind, "title": title, **sizes, "design": design, "matches": matches})
    return plan


def read_plan(folder: PathLike) -> Data:
    path = Path(folder) / PLAN_FILE
    if not path.is_file():
        raise BadInput(f"there are no results in {folder}: it has no {PLAN_FILE}")
    plan = read_document(path)
    check_format(plan, "results", RESULTS_VERSION, path)
    plan["kind"] = match_name(plan.get("kind"), schemas.PLANS, f"kind of results in {path}:")
    schemas.check(schemas.PLANS[plan.kind], plan, path)
    return plan


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Keep other runs out. The lock dies with its process."""
    lock = FileLock(folder / LOCK_FILE)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise BadInput(f"another process is writing results in {folder}") from None
    except OSError as error:
        raise BadInput(f"cannot write in {folder}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


class Store:
    def __init__(self, folder: Path, plan: Data) -> None:
        self.folder, self.plan = folder, plan
        self.waiting_bytes = 0
        self._waiting: dict[tuple[str, int], list[tuple[pa.Table, pa.Table | None]]] = defaultdict(list)
        seats = defaultdict(set)
        for match in plan.matches:
            seats[match.game].add(len(match.agents))
        # The files of one subfolder have the same columns, so that any Parquet reader takes it as one table.
        self._homes = [one.game + (f"-{len(one.agents)}" * (len(seats[one.game]) > 1)) for one in plan.matches]

    def _labels(self, match: int) -> dict[str, str]:
        record = self.plan.matches[match]
        names = {f"{prefix(place)}agent": agent.name for place, agent in enumerate(record.agents)}
        return {"game": record.game, **names, **record.labels}

    def add(self, match: int, columns: Columns, steps: pa.Table | None = None) -> None:
        """Rows that lie in one block, to be written by `flush`."""
        count, first = len(columns["episode_index"]), int(columns["episode_index"][0])
        labels = {name: pa.repeat(text, count) for name, text in self._labels(match).items()}
        table = pa.table({"match": np.full(count, match, np.int32), **labels, **columns})
        self._waiting[self._homes[match], first // self.plan.block].append((table, steps))
        self.waiting_bytes += table.nbytes + (0 if steps is None else steps.nbytes)

    def flush(self) -> None:
        self.waiting_bytes = 0
        while self._waiting:
            (home, block), parts = self._waiting.popitem()
            name = f"{block:06}-{uuid.uuid4().hex[:12]}.parquet"
            if steps := [steps for _, steps in parts if steps is not None]:
                write_part(self.folder / "steps" / name, steps)  # it counts only once its episodes are written too
            write_part(self.folder / "episodes" / home / name, [table for table, _ in parts])

    def add_errors(self, errors: Sequence[Data]) -> None:
        if errors:
            with (self.folder / ERRORS_FILE).open("a", encoding="utf-8") as file:
                file.writelines(json.dumps(error) + "\n" for error in errors)

    def errors(self) -> Iterator[Data]:
        if (self.folder / ERRORS_FILE).exists():
            with (self.folder / ERRORS_FILE).open(encoding="utf-8-sig", errors="replace") as file:
                for number, line in enumerate(file, 1):
                    if not line.strip():
                        continue
                    source = f"{file.name}, line {number},"
                    try:
                        failure = cast(Data, parse_json(line, source, Data))
                    except BadInput:
                        if line.endswith("\n"):
                            raise
                        return  # a kill has cut the last line short
                    schemas.check(schemas.Failure, failure, source)
                    yield failure

    def reopen(self) -> None:
        """Clear away what a killed run left half done, and what playing on will outdate."""
        kept = {path.name for path in self.parts()}
        orphans = [path for path in self.folder.glob("steps/*.parquet") if path.name not in kept]
        partial = [path for home in (".", "steps", "episodes/*") for path in self.folder.glob(f"{home}/.*.partial")]
        for path in (self.folder / SUMMARY_FILE, self.folder / ERRORS_FILE, *orphans, *partial):
            path.unlink(missing_ok=True)

    def parts(self, block: int | None = None) -> list[Path]:
        start = "[0-9]*" if block is None else f"{block:06}"
        found = self.folder.glob(f"episodes/*/{start}-*.parquet")
        return sorted((path for path in found if _PART_NAME.fullmatch(path.name)), key=lambda path: path.name)

    def done(self, block: int) -> NDArray[np.bool_]:
        """By match and by place in the block, whether the episode is stored."""
        stored = np.zeros((len(self.plan.matches), self.plan.block), bool)
        for path in self.parts(block):
            part = read_episodes(path, self.plan)
            stored[part["match"].to_numpy(), part["episode_index"].to_numpy() % self.plan.block] = True
        return stored

    def joined(self, tables: list[pa.Table]) -> pa.Table:
        try:
            return pa.concat_tables(tables, promote_options="default")
        except pa.ArrowException as error:
            raise BadInput(f"the files of episodes in {self.folder} do not belong together ({error})") from None

    def tables(self) -> Iterator[tuple[int, pa.Table]]:
        """Each block's rows for each game, in an order that does not depend on how they were played."""
        groups = defaultdict(list)
        for path in self.parts():
            groups[block_of(path), path.parent.name].append(path)
        for (block, _), paths in sorted(groups.items()):
            pa.default_memory_pool().release_unused()  # or the allocator's hoard grows with the run
            table = self.joined([read_episodes(path, self.plan) for path in paths])
            keys = table["match"].to_numpy().astype(np.int64) * self.plan.block
            keys += table["episode_index"].to_numpy() % self.plan.block
            yield block, table.take(np.unique(keys, return_index=True)[1])  # a file that was copied counts once

    def blocks(self, stop: int | None = None) -> Iterator[dict[int, Columns]]:
        """Each block's rows by match, as arrays, for the episodes below `stop`."""
        current, by_match = 0, dict[int, Columns]()
        for block, table in self.tables():
            if block != current and by_match:
                yield by_match
                by_match = {}
            current = block
            if stop is not None:
                table = table.filter(table["episode_index"].to_numpy() < stop)
            matches, starts = np.unique(table["match"].to_numpy(), return_index=True)
            skipped = {"match", *(self._labels(int(matches[0])) if len(matches) else ())}
            arrays = {name: table[name].to_numpy() for name in table.column_names if name not in skipped}
            for match, start, end in zip(matches.tolist(), starts, [*starts[1:], len(table)], strict=False):
                by_match[match] = {name: values[start:end] for name, values in arrays.items()}
        if by_match:
            yield by_match
