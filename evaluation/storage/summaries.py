"""summary.json: what each kind of summary holds for its tables and its report to be made.

A release may add keys, so others are let through.
"""

from typing import Any, Self

from pydantic import Field, model_validator

from meeplegym.evaluation.storage.plan import (
    ComparisonDesign,
    Count,
    CurvePoint,
    Interval,
    Measured,
    Number,
    Piece,
    SearchRecord,
    Stored,
    SuitePart,
    TrainedRun,
    require,
    require_whole_grid,
)

SUMMARY_VERSION = 1
BLUNDERS_LISTED = 5


class _Statistic(Stored):
    mean: Number
    ci: Interval | None


class _Figures(Stored):
    """Each is left out where no episode finished."""

    win_rate: Number = 0
    win_rate_ci: Interval | None = None
    draw_rate: Number = 0
    draw_rate_ci: Interval | None = None
    loss_rate: Number = 0
    loss_rate_ci: Interval | None = None
    mean_decisions: Number = 0
    mean_decisions_ci: Interval | None = None
    mean_return: Number = 0
    mean_return_ci: Interval | None = None
    elo: Number = 0
    elo_ci: Interval | None = None
    iqm: Number = 0
    iqm_ci: Interval | None = None
    seconds_per_decision: Number = 0
    truncated: Count = 0
    illegal_actions: Count = 0
    opponent_illegal_actions: Count = 0
    errors: Count = 0
    stats: dict[str, _Statistic] = {}


class _Cause(Stored):
    agent: str | None
    error: str
    episodes: Count
    traceback: str = ""


class _Usage(Stored):
    agent: str
    games: Count
    per_game: dict[str, Number]
    unreadable_rate: Number | None


class Summary(_Figures):
    meeplegym: str
    notes: list[str] = []
    episodes: Count
    seed: int
    usage: list[_Usage] = []
    error_causes: list[_Cause] = []

    @model_validator(mode="after")
    def _explains_errors(self) -> Self:
        require(self.error_causes or not self.errors, "the errors have no causes")
        return self


class _Blunder(Stored):
    loss: Number
    played: str
    best: str
    episode_index: Count
    text: str
    position: dict[str, Any]


class _KindOfDecision(Stored):
    kind: str
    per_episode: Number
    per_episode_ci: Interval | None
    decisions: Number


class _KindOfAction(Stored):
    kind: str
    advised: Number


class _Regret(Stored):
    exact: bool = True
    episodes: Count = 0
    by_kind: list[_KindOfDecision] = []
    never_played: list[_KindOfAction] = []
    per_decision: Number
    per_decision_ci: Interval | None
    per_episode: Number
    per_episode_ci: Interval | None
    blunders: list[_Blunder]


class SingleSummary(Summary):
    game: str
    agent: str
    steps: Count = 0
    regret: _Regret | None = None


class _Side(_Figures):
    name: str
    episodes: Count


class _Difference(_Figures):
    pairs: Count


class ComparisonSummary(Summary, ComparisonDesign):
    game: str
    agent: _Side
    baseline: _Side
    difference: _Difference
    verdict: str
    unsettled: Count = 0


class _Standing(_Figures):
    name: str
    games: Count


class _Duel(_Figures):
    win_rate: Number
    draw_rate: Number
    capped_rate: Number = 0


class _Game(Stored):
    name: str
    cooperative: bool
    agents: list[_Standing]
    win_matrix: dict[str, dict[str, _Duel]]

    @model_validator(mode="after")
    def _has_every_row(self) -> Self:
        require(all(one.name in self.win_matrix for one in self.agents), "the win matrix lacks an agent")
        return self


class _Overall(_Figures):
    name: str
    scores: Count


class TournamentSummary(Summary):
    games: list[_Game]
    overall: list[_Overall]


class _Cell(_Figures):
    settings: dict[str, str]
    difference: _Difference | None
    curve: list[CurvePoint] = []
    diverged: str | None = None


class _Seeds(_Figures):
    settings: dict[str, str]
    seeds: Count


class SweepSummary(Summary):
    game: str
    agent: str | None
    axes: dict[str, list[str]]
    baseline: dict[str, str]
    cells: list[_Cell]
    across_seeds: list[_Seeds]

    @model_validator(mode="after")
    def _fills_its_grid(self) -> Self:
        require_whole_grid(self.axes, [cell.settings for cell in self.cells])
        return self


class _Score(Stored):
    score: Number = 0
    score_ci: Interval | None = None


class _SuitePart(_Score, SuitePart):
    matches: list[Count] = []  # only the plan has them
    episodes: Count
    value: Number = 0


class SuiteSummary(Summary, _Score):
    agent: str
    parts: list[_SuitePart]


class _Target(Stored):
    measure: str
    goal: Number | None
    low: Number | None
    high: Number | None
    start: Measured | None
    answer: Measured | None
    verdict: str


class BalanceSummary(Summary, SearchRecord):
    game: str
    changed_rules: dict[str, Any]
    targets: list[_Target] = Field(min_length=1)
    verdict: str


class _Piece(Piece):
    flags: list[str]
    in_play: Number | None = None
    used: Number | None = None
    holder_win_rate: Number = 0
    holder_win_rate_ci: Interval | None = None
    effect: Number = 0
    effect_ci: Interval | None = None
    length: Number = 0
    length_ci: Interval | None = None


class WorthSummary(Summary):
    game: str
    cooperative: bool
    alpha: Number
    tested: Count
    pieces: list[_Piece]


class _Response(_Side, TrainedRun):
    pass


class ExploitSummary(Summary):
    game: str
    agent: str
    response: _Response
    itself: _Side
    gain: _Difference
    at_least: Number
    unsettled: Count
