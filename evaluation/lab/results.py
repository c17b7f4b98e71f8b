"""`meeplegym.load_results`, and what every experiment gives back."""

import importlib
import os
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput, validated, whole_number
from meeplegym.envs.io.files import PathLike, check_format, new_folder, user_path
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.registry import GameSpec
from meeplegym.evaluation.evaluate import load_with_position
from meeplegym.evaluation.lab import schemas
from meeplegym.evaluation.lab import store as stored
from meeplegym.evaluation.lab.export import export_rows
from meeplegym.evaluation.lab.jobs import Job, Player
from meeplegym.evaluation.lab.parts import read_steps
from meeplegym.evaluation.lab.store import Store
from meeplegym.evaluation.matches import Columns

SUMMARY_VERSION = 1
_EXAMPLE_ERRORS = 5
# Each has `summarise(store)`, which needs nothing but the folder.
_SUMMARISERS = {
    "evaluation": "single",
    "dataset": "single",
    "tournament": "standings",
    "comparison": "compare",
    "sweep": "cells",
}


def error_counts(store: Store) -> Counter[int]:
    return Counter(error.match for error in store.errors())


def summary_of(store: Store, *, finished: bool) -> Data:
    plan, kind = store.plan, store.plan.kind
    figures = importlib.import_module(f"meeplegym.evaluation.lab.{_SUMMARISERS[kind]}").summarise(store)
    causes = Counter((error.agent, error.error) for error in store.errors())
    commonest = sorted(causes.items(), key=lambda cause: (-cause[1], str(cause[0])))[:_EXAMPLE_ERRORS]
    head = {"format": f"meeplegym.{kind}", "version": SUMMARY_VERSION, "meeplegym": plan.get("meeplegym")}
    head |= {"title": plan.get("title"), "finished": finished, "errors": causes.total()}
    examples = [{"agent": agent, "error": error, "episodes": count} for (agent, error), count in commonest]
    summary: Data = stored.as_data(head | figures | {"error_causes": examples})
    return summary


class Results:
    """A results folder. `summary` has the figures, which also read as attributes, as in `results.games`."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = user_path(folder)
        self._store = Store(self.folder, stored.read_plan(self.folder))
        self.kind: str = self._store.plan.kind
        self.matches: list[Data] = self._store.plan.matches

    @cached_property
    def summary(self) -> Data:
        """That of a run which is unfinished covers the episodes stored so far."""
        path = self.folder / stored.SUMMARY_FILE
        if not path.exists():
            return summary_of(self._store, finished=False)
        summary = stored.read_document(path)
        check_format(summary, self.kind, SUMMARY_VERSION, path)
        remedy = ". Delete it, and the figures are worked out from the episodes"
        schemas.check(schemas.SUMMARIES[self.kind], summary, path, remedy)
        return summary

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "summary":
            raise AttributeError(name)
        return getattr(self.summary, name)

    def __fspath__(self) -> str:
        return str(self.folder)

    def table(self) -> pa.Table:
        """Every episode's row in memory, as an Arrow table."""
        tables = [table for _, table in self._store.tables()]
        if not tables:
            return pa.table({})
        return self._store.joined(tables).sort_by([("match", "ascending"), ("episode_index", "ascending")])

    @property
    def rows(self) -> list[Data]:
        return [Data(row) for row in self.table().to_pylist()]

    def failures(self) -> list[Data]:
        """The episodes that ended in an error, each with its match, its index, the agent and the cause."""
        return sorted(self._store.errors(), key=lambda error: (error.match, error.episode_index))

    def steps(self) -> Iterator[Columns]:
        """A dataset's decisions as NumPy arrays, a file at a time. No episode is split between two."""
        from meeplegym.evaluation.lab.recording import step_arrays

        if self.kind != "dataset":
            raise BadInput(f"{self.folder} holds no decisions: `collect` makes a dataset")
        return (step_arrays(read_steps(self.folder / "steps" / part.name, part)) for part in self._store.parts())

    def export(self, path: PathLike) -> Path:
        """Write every row to one new .csv, .json, .jsonl or .parquet file."""
        return export_rows(self._store, user_path(path))

    def save(self, folder: PathLike) -> Path:
        """Copy the results to a new or empty folder."""
        place = new_folder(user_path(folder))
        shutil.copytree(self.folder, place, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*"))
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
        model, position = load_with_position(game or record.game, record.rules, record.position)
        if (model.name, model.revision) != (record.game, record.game_revision):
            raise BadInput(
                f"these results are for revision {record.game_revision} of {record.game}, not revision "
                f"{model.revision} of {model.name}: meeplegym {self._store.plan.meeplegym} made them"
            )
        if len(record.agents) != model.num_players:
            raise BadInput(f"match {match} has {len(record.agents)} agents, and its rules {model.num_players} seats")
        runs = self._store.plan.design.get("runs", ()) if self.kind == "sweep" else ()
        own_runs = {run.run: str(self.folder / run.run) for run in runs}
        seated = (Data(agent, spec=own_runs.get(agent.spec, agent.spec)) for agent in record.agents)
        players = [_player_again(agent, model, agents or {}) for agent in seated]
        job = Job(model, players, validated(Options, record.options, "option"), record.seed, position)
        played = job.table([player.agent for player in players], 1)(np.array([index]))
        return Data({"match": match} | {name: values.item() for name, values in played.columns.items()})

    def __repr__(self) -> str:
        return f"<{self.kind} results in {self.folder}>"


def _player_again(record: Data, model: Any, given: Mapping[str, Any]) -> Player:
    from meeplegym.agents.specs import BUILT_IN_AGENTS, split_spec

    if record.name in given:
        return Player(given[record.name], model)
    head = split_spec(record.spec or "")[0]
    if head not in BUILT_IN_AGENTS and not (head and os.path.exists(os.path.expanduser(head))):
        example = repr(record.spec) if record.spec else "your_agent"
        raise BadInput(f"pass the agent {record.name!r} again, as in agents={{{record.name!r}: {example}}}")
    player = Player(record.spec, model)
    if player.record().revision != record.revision:
        raise BadInput(f"the agent {record.name} played as revision {record.revision}, and has changed since")
    return player


def load_results(folder: PathLike) -> Results:
    """Open what `eval`, `tournament`, `compare`, `sweep` or `collect` stored, finished or not."""
    return Results(folder)
