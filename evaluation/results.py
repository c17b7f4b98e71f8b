"""An evaluation's per-episode rows, and their summary."""

import csv
import io
import json
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from meeplegym.envs.core.data import Data
from meeplegym.envs.core.files import PathLike, new_folder, write_atomically
from meeplegym.evaluation.intervals import mean_interval, outcome_interval, rate_interval
from meeplegym.evaluation.matches import Columns, Match

EVALUATION_VERSION = 1


def provenance(match: Match) -> Data:
    """All that it takes to play the same episodes again."""
    game, solo = match.game, match.game.num_players == 1
    return Data(
        meeplegym=version("meeplegym"),
        game=game.name,
        game_revision=game.revision,
        rules=game.rules.model_dump(mode="json"),
        agent=match.agent.name,
        agent_revision=match.agent.revision,
        opponent=None if solo else match.opponent.name,
        opponent_revision=None if solo else match.opponent.revision,
        seed=match.seed,
        options=match.options.model_dump() | {"max_steps": match.options.max_steps or game._game.max_steps},
        position=None if match.position is None else json.loads(game.to_json(match.position)),
    )


def summarise(columns: Columns) -> Data:
    outcomes, returns = columns["outcome"], columns["return"]
    episodes, capped = len(outcomes), columns["ending"] == "cap"
    counts = {"win": outcomes > 0, "draw": (outcomes == 0) & ~capped, "loss": outcomes < 0}
    wins, _, losses = totals = [int(flags.sum()) for flags in counts.values()]
    summary = Data(episodes=episodes)
    for name, total in zip(counts, totals, strict=True):
        summary[f"{name}_rate"], summary[f"{name}_rate_ci"] = total / episodes, rate_interval(total, episodes)
    plain = np.array_equal(returns, outcomes)
    summary.update(
        mean_return=float(returns.mean()),
        mean_return_ci=outcome_interval(wins, losses, episodes) if plain else mean_interval(returns),
        mean_decisions=float(columns["decisions"].mean()),
        mean_decisions_ci=mean_interval(columns["decisions"]),
        truncated=int(capped.sum()),
        illegal_actions=int(columns["illegal_actions"].sum()),
        opponent_illegal_actions=int(columns["opponent_illegal_actions"].sum()),
    )
    summary["stats"] = Data(
        (name.removeprefix("stats."), Data(mean=float(values.mean()), ci=mean_interval(values)))
        for name, values in columns.items()
        if name.startswith("stats.")
    )
    return summary


class Evaluation:
    """`summary` has the figures, which also read as attributes (`result.win_rate`); `rows` has each episode."""

    def __init__(self, setting: Data, columns: Columns) -> None:
        self.columns = columns
        self.summary = Data(format="meeplegym.evaluation", version=EVALUATION_VERSION, **setting, **summarise(columns))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__dict__.get("summary"), name)

    @cached_property
    def rows(self) -> list[Data]:
        cells = zip(*(column.tolist() for column in self.columns.values()), strict=True)
        return [Data(zip(self.columns, row, strict=True)) for row in cells]

    def save(self, folder: PathLike) -> Path:
        """Write `episodes.csv` and `summary.json` into a new or empty folder."""
        place, table = new_folder(folder), io.StringIO()
        writer = csv.writer(table, lineterminator="\n")
        writer.writerow(self.columns)
        writer.writerows(zip(*(column.tolist() for column in self.columns.values()), strict=True))
        write_atomically(place / "episodes.csv", table.getvalue())
        write_atomically(place / "summary.json", json.dumps(self.summary, indent=2) + "\n")
        return place

    def __repr__(self) -> str:
        low, high = self.win_rate_ci
        return f"<{self.agent} on {self.game}: wins {self.win_rate:.1%} ({low:.1%} to {high:.1%}) of {self.episodes:,}>"
