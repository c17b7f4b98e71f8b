"""An evaluation's per-episode rows, and their summary."""

import json
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.files import PathLike, new_folder
from meeplegym.evaluation.matches import Columns, Match
from meeplegym.evaluation.totals import Totals

EVALUATION_VERSION = 1


def provenance(match: Match) -> Data:
    """All that it takes to play the same episodes again."""
    game, solo = match.game, match.game.num_players == 1
    return Data(
        meeplegym=version("meeplegym"),
        game=game.name,
        game_revision=game.revision,
        rules=game.rules.model_dump(mode="json"),
        players=game.num_players,
        cooperative=game.cooperative,
        agent=match.agent.name,
        agent_revision=match.agent.revision,
        opponent=None if solo else match.opponent.name,
        opponent_revision=None if solo else match.opponent.revision,
        seed=match.seed,
        options=match.options.model_dump() | {"max_steps": match.options.max_steps or game.loaded.game.max_steps},
        position=None if match.position is None else json.loads(game.to_json(match.position)),
    )


def summarise(columns: Columns) -> Data:
    totals = Totals()
    totals.add(columns)
    return totals.summary()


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
        """Write the results into a new or empty folder, for `load_results` and `report`, and as `episodes.csv`."""
        from meeplegym.evaluation.lab.single import store_evaluation

        place = new_folder(folder)
        store_evaluation(place, self.summary, self.columns)
        return place

    def __repr__(self) -> str:
        low, high = self.win_rate_ci
        return f"<{self.agent} on {self.game}: wins {self.win_rate:.1%} ({low:.1%} to {high:.1%}) of {self.episodes:,}>"
