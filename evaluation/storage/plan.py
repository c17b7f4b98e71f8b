"""results.json and errors.jsonl: what a run set out to play, and the episodes in which an agent failed."""

from collections.abc import Mapping
from math import prod
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from meeplegym.envs.core.game import MOST_SEATS
from meeplegym.envs.io.errors import BadInput, explained
from meeplegym.envs.runtime.batch import MOST_SEED

RESULTS_VERSION = 1
MOST_EPISODES = 10**10
MOST_MATCHES = 5000
BLOCK_ROWS = 2**16
Count = Annotated[int, Field(ge=0, lt=2**63)]
Number = Annotated[float, Field(gt=-1e100, lt=1e100)]
Interval = Annotated[list[Number], Field(min_length=2, max_length=2)]
UNRATED = ("evaluation", "dataset", "suite")  # the kinds whose rows have only the first agent's results
EVERY_SEAT = ("tournament", "balance", "worth")  # the kinds whose figures need every seat's results
Gate = Literal["better", "as_good", "not_worse"]


def require(holds: object, what: str) -> None:
    if not holds:
        raise BadInput(what)


class Stored(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)


StoredT = TypeVar("StoredT", bound=Stored)
DesignT = TypeVar("DesignT", bound=Stored, covariant=True)


def parsed(kind: type[StoredT], document: object, source: object, remedy: str = "") -> StoredT:
    try:
        return kind.model_validate(document)
    except ValidationError as error:
        raise BadInput(f"{source} is damaged: {explained(error, 'key')}{remedy}") from None


class AgentRecord(Stored):
    name: str
    spec: str | None
    revision: Any
    fingerprint: str | None = None
    trained_under: dict[str, Any] = {}
    """For a policy: each rule, and the game's revision, that was different in its training."""


class MatchRecord(Stored):
    """All that it takes to play any of a match's episodes again."""

    game: str
    game_class: str | None = None
    game_revision: int
    game_fingerprint: dict[str, str] = {}
    rules: dict[str, Any]
    changed_rules: dict[str, Any] = {}
    cooperative: bool
    agents: list[AgentRecord] = Field(min_length=1, max_length=MOST_SEATS)
    seed: int = Field(ge=0, le=MOST_SEED)
    options: dict[str, Any]
    position: dict[str, Any] | None
    labels: dict[str, str]

    @model_validator(mode="after")
    def _names_no_code(self) -> Self:
        require(self.game.isidentifier(), "the game's name is wrong")
        return self


class Plan(Stored, Generic[DesignT]):
    """A block is a stretch of episode indexes whose rows, for all the matches together, fit in memory."""

    format: str = "meeplegym.results"
    version: Any = RESULTS_VERSION
    meeplegym: str
    kind: str
    title: str | None
    episodes: int = Field(ge=1, le=MOST_EPISODES)
    block: int = Field(ge=1, le=BLOCK_ROWS)
    design: DesignT
    """What the summary makes of the matches."""
    matches: list[MatchRecord] = Field(min_length=1, max_length=MOST_MATCHES)


class _OneMatch(Plan[DesignT]):
    matches: list[MatchRecord] = Field(min_length=1, max_length=1)


class _TwoMatches(Plan[DesignT]):
    matches: list[MatchRecord] = Field(min_length=2, max_length=2)


class EvaluationDesign(Stored):
    regret: bool = False
    regret_episodes: Count = 0


class DatasetDesign(Stored):
    noise: Number
    every_seat: bool = False


class ComparisonDesign(Stored):
    sequential: bool
    alpha: float = Field(ge=1e-9, le=0.5)
    margin: Number
    require: Gate | None


class Seating(Stored):
    match: Count
    agents: list[Count]
    runs: list[Count]
    weight: float = Field(ge=1 / MOST_MATCHES, le=1)


class Event(Stored):
    name: str
    agents: list[str]
    matches: list[Seating] = Field(min_length=1)


class TournamentDesign(Stored):
    events: list[Event] = Field(min_length=1)


class _TournamentPlan(Plan[TournamentDesign]):
    @model_validator(mode="after")
    def _seats_every_match(self) -> Self:
        events = self.design.events
        numbers = [seating.match for event in events for seating in event.matches]
        require(numbers == list(range(len(self.matches))), "the events do not list each match once")
        require(len({len(event.agents) for event in events}) == 1, "the events have different agents")
        for event in events:
            first = self.matches[event.matches[0].match]
            for seating in event.matches:
                match = self.matches[seating.match]
                fits = len(seating.agents) == len(seating.runs) == len(match.agents) == len(first.agents)
                require(fits and max(seating.agents) < len(event.agents), f"match {seating.match} is wrongly seated")
        return self


class CurvePoint(Stored):
    model_config = ConfigDict(extra="allow")

    steps: Count
    win_rate: Number
    win_rate_ci: Interval


class TrainedRun(Stored):
    run: str
    curve: list[CurvePoint]
    diverged: str | None = None


class SweepDesign(Stored):
    axes: dict[str, list[str]]
    baseline: dict[str, str]
    baselines: list[Count]
    runs: list[TrainedRun] = []


def require_whole_grid(axes: Mapping[str, list[str]], cells: list[Mapping[str, str]]) -> None:
    inside = all(cell.keys() == axes.keys() and all(cell[axis] in axes[axis] for axis in axes) for cell in cells)
    distinct = {frozenset(cell.items()) for cell in cells}
    require(axes and inside and 0 < len(distinct) == prod(map(len, axes.values())), "the cells do not fill the axes")


class _SweepPlan(Plan[SweepDesign]):
    @model_validator(mode="after")
    def _fills_its_grid(self) -> Self:
        grid, count = self.design, len(self.matches)
        cells = [{axis: one.labels.get(f"grid.{axis}") for axis in grid.axes} for one in self.matches]
        require_whole_grid(grid.axes, cells)  # type: ignore[arg-type]
        require(len(grid.baselines) == count > max(grid.baselines), "each cell needs a baseline")
        require(len(grid.runs) in (0, count), "each cell needs a run")
        return self


class SuitePart(Stored):
    """`random` and `strongest` are those agents' means of the `measure`, which score 0 and 100."""

    name: str
    matches: list[Count]
    measure: Literal["return", "regret"]
    random: Number
    strongest: Number
    strongest_agent: str

    @model_validator(mode="after")
    def _has_a_scale(self) -> Self:
        require(abs(self.random - self.strongest) > 1e-6, "a part's two ends are the same")
        return self


class SuiteDesign(Stored):
    edition: int
    parts: list[SuitePart] = Field(min_length=1)


class Target(Stored):
    """It is met from `low` to `high`. The search aims at `goal` if there is one. A miss is measured in `scale`s."""

    measure: str
    goal: Number | None
    low: Number | None
    high: Number | None
    scale: float = Field(gt=0, lt=1e100)


class Measured(Stored):
    mean: Number
    ci: Interval | None
    games: int = Field(ge=1)
    unsettled: Count


Value = bool | int | Number | str | None


class Searched(Stored):
    """An ordered range lists only its two ends."""

    start: Value
    ordered: bool
    count: Count
    values: list[Value] = Field(min_length=1)


class Trial(Stored):
    values: dict[str, Value]
    figures: dict[str, Measured] = {}
    miss: Number | None = None
    refused: str | None = None
    """Why the game cannot be played with these values."""


class SearchRecord(Stored):
    ranges: dict[str, Searched] = Field(min_length=1)
    trial_episodes: Count
    trials: list[Trial]
    finalists: list[Trial]
    answer: dict[str, Value]

    @model_validator(mode="after")
    def _sets_every_range(self) -> Self:
        for values in (self.answer, *(one.values for one in (*self.trials, *self.finalists))):
            require(values.keys() == self.ranges.keys(), "a trial lacks a value")
            numbers = (isinstance(values[name], int | float) for name, one in self.ranges.items() if one.ordered)
            require(all(numbers), "a trial's value is no number")
        return self


class BalanceDesign(SearchRecord):
    """Its matches are under the rules as they were given, and then under the answer."""

    targets: list[Target] = Field(min_length=1)


class Piece(Stored):
    """Some rows of content that go together. `match` is played without them, unless they are `needed`, and why."""

    table: str
    name: str
    rows: list[str] = Field(min_length=1)
    match: Count | None
    needed: str | None
    dominated_by: list[str]
    tracked: bool
    """Whether the game says who has it."""


class WorthDesign(Stored):
    pieces: list[Piece] = Field(min_length=1)
    alpha: float = Field(ge=1e-9, le=0.5)


class _WorthPlan(Plan[WorthDesign]):
    """The first match has all the content."""

    @model_validator(mode="after")
    def _lists_every_match(self) -> Self:
        numbers = [piece.match for piece in self.design.pieces if piece.match is not None]
        require(numbers == list(range(1, len(self.matches))), "the pieces do not list each match once")
        return self


class ExploitDesign(ComparisonDesign):
    """Its matches are the best response against the agent, and then the agent against itself."""

    response: TrainedRun


PLANS: dict[str, type[Plan[Any]]] = {
    "evaluation": _OneMatch[EvaluationDesign],
    "dataset": _OneMatch[DatasetDesign],
    "tournament": _TournamentPlan,
    "comparison": _TwoMatches[ComparisonDesign],
    "sweep": _SweepPlan,
    "suite": Plan[SuiteDesign],
    "balance": _TwoMatches[BalanceDesign],
    "worth": _WorthPlan,
    "exploit": _TwoMatches[ExploitDesign],
}


class FailedEpisode(Stored):
    """A line of errors.jsonl. `agent` is None where it cannot be told which agent was at fault."""

    match: Count
    episode_index: Count
    agent: str | None
    error: str
    traceback: str = ""
    row: dict[str, Annotated[int, Field(gt=-(2**63), lt=2**63)] | Number | bool | str] = {}
    """The episode's row, as far as it is known."""
