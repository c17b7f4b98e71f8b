"""`meeplegym.load_results`, and what every experiment gives back."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from meeplegym.agents.specs import is_harmless
from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput, validated, whole_number
from meeplegym.envs.io.files import PathLike, new_folder, user_path
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.registry import GameSpec, game_class
from meeplegym.evaluation.columns import Columns
from meeplegym.evaluation.figures.summary import read_summary
from meeplegym.evaluation.figures.usage import read_notes
from meeplegym.evaluation.matches.fingerprints import game_change
from meeplegym.evaluation.matches.games import load_with_position
from meeplegym.evaluation.matches.match import Match
from meeplegym.evaluation.matches.players import Player
from meeplegym.evaluation.matches.steps import step_arrays
from meeplegym.evaluation.storage import store as stored
from meeplegym.evaluation.storage.export import export_rows
from meeplegym.evaluation.storage.minari import export_minari
from meeplegym.evaluation.storage.plan import UNRATED, AgentRecord, ExploitDesign, SweepDesign
from meeplegym.evaluation.storage.store import Store


def temporary_folder() -> Path:
    return Path(tempfile.mkdtemp(prefix="meeplegym-"))


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # a forked child must leave its parent's results alone
        shutil.rmtree(folder, ignore_errors=True)


def _unpacked(files: Mapping[str, bytes]) -> "Results":
    folder = temporary_folder()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return Results(folder, temporary=True)


class Results:
    """A results folder. `summary` has the figures, which also read as attributes, as in `results.games`."""

    def __init__(self, folder: PathLike, *, temporary: bool = False) -> None:
        """A `temporary` folder lasts as long as this object, and travels inside its pickle."""
        self.folder, self.temporary = user_path(folder), temporary
        self._store = Store(self.folder, stored.read_plan(self.folder))
        self.kind, self.matches = self._store.plan.kind, self._store.plan.matches
        if temporary:
            weakref.finalize(self, _remove, self.folder, os.getpid())

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.temporary:
            return Results, (self.folder.absolute(),)
        paths = (path for path in self.folder.rglob("[!.]*") if path.is_file())
        return _unpacked, ({path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths},)

    @cached_property
    def summary(self) -> Data:
        """That of a run which is unfinished covers the episodes stored so far."""
        return read_summary(self._store)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in ("summary", "rows"):
            raise AttributeError(name)
        return getattr(self.summary, name)

    def __fspath__(self) -> str:
        return str(self.folder)

    def table(self) -> pa.Table:
        """Every episode's row in memory, failed ones included, as an Arrow table."""
        tables = [table for _, table in self._store.tables()]
        if not tables:
            return pa.table({})
        return self._store.joined(tables).sort_by([("match", "ascending"), ("episode_index", "ascending")])

    @cached_property
    def rows(self) -> list[Data]:
        return [Data(row) for row in self.table().to_pylist()]

    def failures(self) -> list[Data]:
        """The episodes in which an agent failed, each with its match, its index, the agent and the cause."""
        return [Data(failure.model_dump(exclude={"row"})) for failure in self._store.failures()]

    def steps(self) -> Iterator[Columns]:
        """A dataset's decisions as NumPy arrays, a file at a time. No episode is split between two."""
        if self.kind != "dataset":
            raise BadInput(f"{self.folder} holds no decisions: `collect` makes a dataset")
        return map(step_arrays, self._store.details("steps"))

    def transcript(self, match: int = 0, episode_index: int | None = None) -> list[Data]:
        """What agents noted in one episode of a match, or in all, in order: each note's move, seat, text and counts."""
        notes = [
            one for one in read_notes(self._store) if one.match == match and episode_index in (None, one.episode_index)
        ]
        finished = {one.episode_index for one in notes if not one.failed}
        kept = (one for one in notes if not (one.failed and one.episode_index in finished))
        return sorted(kept, key=lambda one: one.episode_index)

    def export(self, path: PathLike) -> Path:
        """Write every row to one new .csv, .json, .jsonl or .parquet file."""
        return export_rows(self._store, user_path(path))

    def export_minari(self, dataset_id: str) -> Path:
        """Write a dataset's decisions as a new local Minari dataset, with masks."""
        return export_minari(self.matches[0], self.steps(), dataset_id)

    def save(self, folder: PathLike) -> Path:
        """Copy the results to a new or empty folder."""
        place = new_folder(user_path(folder))
        shutil.copytree(self.folder, place, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*"))
        if self.kind == "evaluation" and not (place / stored.CSV_FILE).exists():
            self.export(place / stored.CSV_FILE)
        return place

    def rerun(
        self, match: int, episode_index: int, agents: Mapping[str, Any] | None = None, game: GameSpec | None = None
    ) -> Data:
        """Play one episode again in this process, and give its row. An agent's exception comes through as it is.

        Stored results never make Python code run, so pass `agents` by name for those written in Python, and `game`
        for one of your own.
        """
        if self.kind == "dataset":
            raise BadInput("a dataset holds its episodes' every move already")
        record = self.matches[whole_number(match, "the match", 0, len(self.matches) - 1)]
        index = whole_number(episode_index, "the episode's index", 0, self._store.plan.episodes - 1)
        kind = game_class(game or record.game)
        rules = kind.rules_type().departures(kind.rules_as_of(record.game_revision, record.rules))
        model, position = load_with_position(game or kind, rules, record.position)
        if model.name != record.game or record.game_revision not in (model.revision, *kind.earlier_rules):
            raise BadInput(
                f"these results are for revision {record.game_revision} of {record.game}, not revision "
                f"{model.revision} of {model.name}: meeplegym {self._store.plan.meeplegym} made them"
            )
        if len(record.agents) != model.num_players:
            raise BadInput(f"match {match} has {len(record.agents)} agents, and its rules {model.num_players} seats")
        design = self._store.plan.design
        trained = design.runs if isinstance(design, SweepDesign) else []
        trained = [design.response] if isinstance(design, ExploitDesign) else trained
        own_runs = {run.run: str(self.folder / run.run) for run in trained}
        players = [
            _player_again(one, own_runs.get(one.spec or "", one.spec), model, agents or {}) for one in record.agents
        ]
        options = validated(Options, record.options, "option")
        again = Match(model, players, options, record.seed, position, rated=self.kind not in UNRATED)
        if part := game_change(record.game_fingerprint, again.record.game_fingerprint):
            raise BadInput(f"{model.name} has changed in {part} since these results were made")
        played = again.play(again.batch(1), np.array([index]))
        return Data({"match": match} | {name: values.item() for name, values in played.columns.items()})

    def __repr__(self) -> str:
        if self.kind != "evaluation" or not self.episodes:
            return f"<{self.kind} results in {self.folder}>"
        (low, high), failed = self.win_rate_ci, f", {self.errors:,} failed" if self.summary.get("errors") else ""
        wins = f"wins {self.win_rate:.1%} ({low:.1%} to {high:.1%}) of {self.episodes:,}"
        return " ".join([f"<{self.agent} on {self.game}: {wins}{failed}>", *self.summary.get("notes", ())])


def _player_again(record: AgentRecord, spec: str | None, model: Model, given: Mapping[str, Any]) -> Player:
    if record.name in given:
        return Player(given[record.name], model)
    if spec is None or not is_harmless(spec):
        example = repr(spec) if spec else "your_agent"
        raise BadInput(f"pass the agent {record.name!r} again, as in agents={{{record.name!r}: {example}}}")
    player = Player(spec, model)
    if player.record().revision != record.revision:
        raise BadInput(f"the agent {record.name} played as revision {record.revision}, and has changed since")
    return player


def load_results(folder: PathLike) -> Results:
    """Open what `eval` or any other command of the lab stored, finished or not."""
    return Results(folder)
