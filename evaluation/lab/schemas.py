"""What a results folder's JSON must hold for its figures, tables and report to be made.

These only check: results keep the documents as they were read, with any further keys.
"""

from collections.abc import Mapping
from math import prod
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from meeplegym.envs.core.game import MOST_SEATS
from meeplegym.envs.io.errors import BadInput, explained
from meeplegym.envs.runtime.batch import MOST_SEED
from meeplegym.evaluation.lab.settings import MOST_EPISODES, MOST_MATCHES

BLOCK_ROWS = 2**16
Count = Annotated[int, Field(ge=0, lt=2**63)]
Number = Annotated[float, Field(gt=-1e100, lt=1e100)]
Interval = Annotated[list[Number], Field(min_length=2, max_length=2)]


def _require(holds: object, what: str) -> None:
    if not holds:
        raise BadInput(what)


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)


class _Agent(_Part):
    name: str
    spec: str | None
    revision: Any


class _Match(_Part):
    game: str
    game_revision: int
    rules: dict[str, Any]
    cooperative: bool
    agents: list[_Agent] = Field(min_length=1, max_length=MOST_SEATS)
    seed: int = Field(ge=0, le=MOST_SEED)
    options: dict[str, Any]
    position: dict[str, Any] | None
    labels: dict[str, str]

    @model_validator(mode="after")
    def _names_no_code(self) -> Self:
        _require(self.game.isidentifier(), "the game's name is wrong")
        return self


class _Plan(_Part):
    meeplegym: str
    title: str | None
    episodes: int = Field(ge=1, le=MOST_EPISODES)
    block: int = Field(ge=1, le=BLOCK_ROWS)
    matches: list[_Match] = Field(min_length=1, max_length=MOST_MATCHES)


class _EvaluationPlan(_Plan):
    matches: list[_Match] = Field(min_length=1, max_length=1)
    design: dict[str, Any]


class _Noise(_Part):
    noise: Number


class _DatasetPlan(_Plan):
    matches: list[_Match] = Field(min_length=1, max_length=1)
    design: _Noise


class _Test(_Part):
    sequential: bool
    alpha: float = Field(ge=1e-9, le=0.5)
    margin: Number
    require: str | None = Field(pattern="^(better|as_good|not_worse)$")


class _ComparisonPlan(_Plan):
    matches: list[_Match] = Field(min_length=2, max_length=2)
    design: _Test


class _Seating(_Part):
    match: Count
    agents: list[Count]
    runs: list[Count]
    weight: float = Field(ge=1 / MOST_MATCHES, le=1)


class _Event(_Part):
    name: str
    agents: list[str]
    matches: list[_Seating] = Field(min_length=1)


class _Events(_Part):
    events: list[_Event] = Field(min_length=1)


class _TournamentPlan(_Plan):
    design: _Events

    @model_validator(mode="after")
    def _seats_every_match(self) -> Self:
        events = self.design.events
        numbers = [seating.match for event in events for seating in event.matches]
        _require(numbers == list(range(len(self.matches))), "the events do not list each match once")
        _require(len({len(event.agents) for event in events}) == 1, "the events have different agents")
        for event in events:
            first = self.matches[event.matches[0].match]
            for seating in event.matches:
                match = self.matches[seating.match]
                fits = len(seating.agents) == len(seating.runs) == len(match.agents) == len(first.agents)
                _require(fits and max(seating.agents) < len(event.agents), f"match {seating.match} is wrongly seated")
        return self


class _Point(_Part):
    steps: Count
    win_rate: Number
    win_rate_ci: Interval


class _Run(_Part):
    model_config = ConfigDict(extra="forbid")  # its keys become those of its cell

    run: str
    curve: list[_Point]


class _Grid(_Part):
    axes: dict[str, list[str]]
    baseline: dict[str, str]
    baselines: list[Count]
    runs: list[_Run] = []


def _require_whole_grid(axes: Mapping[str, list[str]], cells: list[Mapping[str, str]]) -> None:
    inside = all(cell.keys() == axes.keys() and all(cell[axis] in axes[axis] for axis in axes) for cell in cells)
    distinct = {frozenset(cell.items()) for cell in cells}
    _require(axes and inside and 0 < len(distinct) == prod(map(len, axes.values())), "the cells do not fill the axes")


class _SweepPlan(_Plan):
    design: _Grid

    @model_validator(mode="after")
    def _fills_its_grid(self) -> Self:
        grid, count = self.design, len(self.matches)
        cells = [{axis: one.labels.get(f"grid.{axis}") for axis in grid.axes} for one in self.matches]
        _require_whole_grid(grid.axes, cells)  # type: ignore[arg-type]
        _require(len(grid.baselines) == count > max(grid.baselines), "each cell needs a baseline")
        _require("runs" not in grid.model_fields_set or len(grid.runs) == count, "each cell needs a run")
        return self


class Failure(_Part):
    """A line of errors.jsonl."""

    match: Count
    episode_index: Count
    agent: str | None
    error: str


class _Statistic(_Part):
    mean: Number
    ci: Interval | None


class _Figures(_Part):
    """Each is left out where no episode finished."""

    win_rate: Number = 0
    win_rate_ci: Interval | None = None
    mean_return: Number = 0
    mean_return_ci: Interval | None = None
    elo: Number = 0
    elo_ci: Interval | None = None
    iqm: Number = 0
    iqm_ci: Interval | None = None
    seconds_per_decision: Number = 0
    truncated: Count = 0
    illegal_actions: Count = 0
    errors: Count = 0
    stats: dict[str, _Statistic] = {}


class _Cause(_Part):
    agent: str | None
    error: str
    episodes: Count


class _Summary(_Figures):
    meeplegym: str
    episodes: Count
    seed: int
    error_causes: list[_Cause] = []

    @model_validator(mode="after")
    def _explains_errors(self) -> Self:
        _require(self.error_causes or not self.errors, "the errors have no causes")
        return self


class _SingleSummary(_Summary):
    game: str
    agent: str
    steps: Count = 0


class _Side(_Figures):
    name: str
    episodes: Count


class _Difference(_Figures):
    pairs: Count


class _ComparisonSummary(_Summary, _Test):
    game: str
    agent: _Side
    baseline: _Side
    difference: _Difference
    verdict: str


class _Standing(_Figures):
    name: str
    games: Count


class _Duel(_Figures):
    win_rate: Number
    draw_rate: Number


class _Game(_Part):
    name: str
    cooperative: bool
    agents: list[_Standing]
    win_matrix: dict[str, dict[str, _Duel]]

    @model_validator(mode="after")
    def _has_every_row(self) -> Self:
        _require(all(one.name in self.win_matrix for one in self.agents), "the win matrix lacks an agent")
        return self


class _Overall(_Figures):
    name: str
    scores: Count


class _TournamentSummary(_Summary):
    games: list[_Game]
    overall: list[_Overall]


class _Cell(_Figures):
    settings: dict[str, str]
    difference: _Difference | None
    curve: list[_Point] = []


class _Seeds(_Figures):
    settings: dict[str, str]
    seeds: Count


class _SweepSummary(_Summary):
    game: str
    agent: str | None
    axes: dict[str, list[str]]
    baseline: dict[str, str]
    cells: list[_Cell]
    across_seeds: list[_Seeds]

    @model_validator(mode="after")
    def _fills_its_grid(self) -> Self:
        _require_whole_grid(self.axes, [cell.settings for cell in self.cells])
        return self


PLANS: dict[str, type[BaseModel]] = {
    "evaluation": _EvaluationPlan,
    "dataset": _DatasetPlan,
    "tournament": _TournamentPlan,
    "comparison": _ComparisonPlan,
    "sweep": _SweepPlan,
}
SUMMARIES: dict[str, type[BaseModel]] = {
    "evaluation": _SingleSummary,
    "dataset": _SingleSummary,
    "tournament": _TournamentSummary,
    "comparison": _ComparisonSummary,
    "sweep": _SweepSummary,
}


def check(schema: type[BaseModel], document: object, source: object, remedy: str = "") -> None:
    try:
        schema.model_validate(document)
    except ValidationError as error:
        raise BadInput(f"{source} is damaged: {explained(error, 'key')}{remedy}") from None
