"""A results folder: the plan in results.json, finished episodes in Parquet, and failed ones in errors.jsonl.

Each file of rows is written whole or not at all, and the rows are the only record of what is done. So a run that is
killed at any moment can neither lose nor repeat an episode.
"""

import json
import re
import uuid
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Generic

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput, match_name
from meeplegym.envs.io.files import PathLike, check_format, parse_json, read_text, write_atomically
from meeplegym.evaluation.columns import Columns, prefix
from meeplegym.evaluation.storage.failures import failed_rows
from meeplegym.evaluation.storage.parts import (
    DETAILS,
    EpisodeReader,
    block_of,
    check_episodes,
    read_details,
    write_part,
)
from meeplegym.evaluation.storage.plan import (
    BLOCK_ROWS,
    PLANS,
    RESULTS_VERSION,
    DesignT,
    FailedEpisode,
    MatchRecord,
    Plan,
    Stored,
    parsed,
)

PLAN_FILE, SUMMARY_FILE, ERRORS_FILE, CSV_FILE = "results.json", "summary.json", "errors.jsonl", "episodes.csv"
PACK = "pack"  # the folder of an answer's content
_LEAST_BLOCK = 64
_MOST_JSON_BYTES = 512 * 2**20
_PART_NAME = re.compile(r"[0-9]{6,12}-.*")
_version = cache(version)  # which searches the path and parses the whole README
Details = Mapping[str, pa.Table]  # by the folder that each is kept in


def as_data(document: object) -> Any:
    """As it will be once stored and read back."""
    return json.loads(json.dumps(document), object_hook=Data)


def read_document(path: Path) -> dict[str, Any]:
    return parse_json(read_text(path, _MOST_JSON_BYTES), path)


def write_document(path: Path, document: object) -> None:
    write_atomically(path, json.dumps(document, indent=2) + "\n")


def new_plan(kind: str, title: str | None, episodes: int, design: Stored, matches: list[MatchRecord]) -> Plan[Any]:
    block = max(BLOCK_ROWS // len(matches), _LEAST_BLOCK)
    return PLANS[kind](
        meeplegym=_version("meeplegym"),
        kind=kind,
        title=title,
        episodes=episodes,
        block=block,
        design=design,
        matches=matches,
    )


def read_plan(folder: PathLike) -> Plan[Any]:
    path = Path(folder) / PLAN_FILE
    if not path.is_file():
        raise BadInput(f"there are no results in {folder}: it has no {PLAN_FILE}")
    document = read_document(path)
    check_format(document, "results", RESULTS_VERSION, path)
    kind = match_name(document.get("kind"), PLANS, f"kind of results in {path}:")
    return parsed(PLANS[kind], document | {"kind": kind}, path)


def _line(failure: FailedEpisode) -> str:
    return json.dumps(failure.model_dump(exclude_defaults=True)) + "\n"


class Store(Generic[DesignT]):
    def __init__(self, folder: Path, plan: Plan[DesignT]) -> None:
        self.folder, self.plan = folder, plan
        self._read_episodes = EpisodeReader(plan)
        self.waiting_bytes = 0
        self._waiting: dict[tuple[str, int], list[tuple[pa.Table, Details]]] = defaultdict(list)
        seats = defaultdict(set)
        for match in plan.matches:
            seats[match.game].add(len(match.agents))
        # The files of one subfolder have the same columns, so that any Parquet reader takes it as one table.
        self._homes = [one.game + (f"-{len(one.agents)}" * (len(seats[one.game]) > 1)) for one in plan.matches]
        self._labels = [
            {
                "game": one.game,
                **{f"{prefix(at)}agent": agent.name for at, agent in enumerate(one.agents)},
                **one.labels,
            }
            for one in plan.matches
        ]

    def add(self, match: int, first: int, columns: Columns, details: Details) -> None:
        """Rows that lie in the block of episode `first`, to be written by `flush`."""
        count = len(columns["episode_index"])
        labels = {name: pa.repeat(text, count) for name, text in self._labels[match].items()}
        table = pa.table({"match": np.full(count, match, np.int32), **labels, **columns})
        self._waiting[self._homes[match], first // self.plan.block].append((table, details))
        self.waiting_bytes += table.nbytes + sum(one.nbytes for one in details.values())

    def flush(self) -> None:
        self.waiting_bytes = 0
        for (home, block), parts in list(self._waiting.items()):
            name = f"{block:06}-{uuid.uuid4().hex[:12]}.parquet"
            for kind in {kind for _, details in parts for kind in details}:  # they count once their episodes do
                write_part(self.folder / kind / name, [details[kind] for _, details in parts if kind in details])
            write_part(self.folder / "episodes" / home / name, [table for table, _ in parts])
            del self._waiting[home, block]

    def add_failures(self, failures: Sequence[FailedEpisode]) -> None:
        if failures:
            with (self.folder / ERRORS_FILE).open("a", encoding="utf-8") as file:
                file.writelines(map(_line, failures))

    def _failure_lines(self) -> Iterator[FailedEpisode]:
        with (self.folder / ERRORS_FILE).open(encoding="utf-8-sig", errors="replace") as file:
            for number, line in enumerate(file, 1):
                if not line.strip():
                    continue
                source = f"{file.name}, line {number},"
                try:
                    document = parse_json(line, source)
                except BadInput:
                    if line.endswith("\n"):
                        raise
                    return  # a kill has cut the last line short
                failure = parsed(FailedEpisode, document, source)
                if failure.match >= len(self.plan.matches) or failure.episode_index >= self.plan.episodes:
                    raise BadInput(f"{source} is damaged: the plan has no such episode")
                yield failure

    def failures(self) -> list[FailedEpisode]:
        """The latest failure of each episode that has not been played to its end since."""
        if not (self.folder / ERRORS_FILE).exists():
            return []
        latest, size = {(one.match, one.episode_index): one for one in self._failure_lines()}, self.plan.block
        done = {block: self.done(block) for block in {index // size for _, index in latest}}
        return [one for (match, index), one in sorted(latest.items()) if not done[index // size][match, index % size]]

    def tidy(self) -> None:
        """Clear away what a killed run left half done, and the failures that have been made good."""
        kept = {path.name for path in self.parts()}
        orphans = [path for kind in DETAILS for path in self.folder.glob(f"{kind}/*.parquet") if path.name not in kept]
        partial = [path for home in (*DETAILS, "episodes/*") for path in self.folder.glob(f"{home}/.*.partial")]
        for path in (*orphans, *partial):
            path.unlink()
        if failures := self.failures():
            write_atomically(self.folder / ERRORS_FILE, "".join(map(_line, failures)))
        else:
            (self.folder / ERRORS_FILE).unlink(missing_ok=True)

    def open_for_play(self) -> None:
        for outdated in (SUMMARY_FILE, CSV_FILE):
            (self.folder / outdated).unlink(missing_ok=True)
        write_document(self.folder / PLAN_FILE, self.plan.model_dump(mode="json"))
        self.tidy()

    def parts(self, block: int | None = None) -> list[Path]:
        start = "[0-9]*" if block is None else f"{block:06}"
        found = self.folder.glob(f"episodes/*/{start}-*.parquet")
        return sorted((path for path in found if _PART_NAME.fullmatch(path.name)), key=lambda path: path.name)

    def details(self, kind: str, skipped: Collection[str] = ()) -> Iterator[pa.Table]:
        """A table for each file of episodes that has such details."""
        for part in self.parts():
            if (path := self.folder / kind / part.name).exists() or self._must_have(kind, part):
                yield read_details(path, part, skipped)

    def _must_have(self, kind: str, part: Path) -> bool:
        return kind == "steps" and bool(self._read_episodes(part)["steps"].to_numpy().any())

    def done(self, block: int) -> NDArray[np.bool_]:
        """By match and by place in the block, whether the episode has been played to its end."""
        stored = np.zeros((len(self.plan.matches), self.plan.block), bool)
        for path in self.parts(block):
            part = self._read_episodes(path)
            stored[part["match"].to_numpy(), part["episode_index"].to_numpy() % self.plan.block] = True
        return stored

    def joined(self, tables: list[pa.Table]) -> pa.Table:
        try:
            return pa.concat_tables(tables, promote_options="permissive")
        except pa.ArrowException as error:
            raise BadInput(f"the files of episodes in {self.folder} do not belong together ({error})") from None

    def _failed_rows(self, failures: list[FailedEpisode], block: int, finished: list[pa.Table]) -> pa.Table:
        try:
            table = failed_rows(self.plan, failures, self._labels, finished[0].schema if finished else pa.schema([]))
            check_episodes(table, self.plan, block)
        except (pa.ArrowException, ValueError, OverflowError) as error:
            raise BadInput(f"{self.folder / ERRORS_FILE} is damaged: {error}") from None
        return table

    def tables(self) -> Iterator[tuple[int, pa.Table]]:
        """Each block's rows for each game, failed episodes included, in an order that play cannot change."""
        paths, failed = defaultdict(list), defaultdict(list)
        for path in self.parts():
            paths[block_of(path), path.parent.name].append(path)
        for failure in self.failures():
            failed[failure.episode_index // self.plan.block, self._homes[failure.match]].append(failure)
        for block, home in sorted({*paths, *failed}):
            pa.default_memory_pool().release_unused()  # or the allocator's hoard grows with the run
            tables = [self._read_episodes(path) for path in paths[block, home]]
            if failed[block, home]:
                tables.append(self._failed_rows(failed[block, home], block, tables))
            table = self.joined(tables)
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
            skipped = {"match", *(self._labels[matches[0]] if len(matches) else ())}
            arrays = {name: table[name].to_numpy() for name in table.column_names if name not in skipped}
            for match, start, end in zip(matches.tolist(), starts, [*starts[1:], len(table)], strict=False):
                by_match[match] = {name: values[start:end] for name, values in arrays.items()}
        if by_match:
            yield by_match
