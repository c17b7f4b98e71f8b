"""`meeplegym.compare`: two agents on the same set-ups."""

from typing import Any, Self

from pydantic import Field, model_validator

from meeplegym.agents.specs import is_self
from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.evaluation.experiments.experiment import run_experiment
from meeplegym.evaluation.experiments.settings import OneGame, load_settings
from meeplegym.evaluation.figures.comparison import is_decided
from meeplegym.evaluation.matches.games import load_with_position
from meeplegym.evaluation.matches.players import Player, against
from meeplegym.evaluation.results import Results
from meeplegym.evaluation.statistics import sequential
from meeplegym.evaluation.storage.plan import ComparisonDesign, Gate
from meeplegym.evaluation.storage.store import Store
from meeplegym.evaluation.workers.runner import Progress, Runner


class Comparison(OneGame):
    agent: Any = Field(description="The agent that is measured.")
    baseline: Any = Field("heuristic", description="The agent that it is compared with.")
    sequential: bool = Field(False, description="Stop as soon as there is a verdict; `episodes` is then the most.")
    alpha: float = Field(0.05, ge=1e-9, le=0.5, description="The most that the chance of a wrong verdict may be.")
    margin: float = Field(0.0, ge=0, description="A difference in mean return that is too small to matter.")
    require: Gate | None = Field(
        None, description="The verdicts that pass: better; better or equivalent; or not worse by much."
    )

    @model_validator(mode="after")
    def _testable(self) -> Self:
        if self.sequential and (not find_name(self.reward, ["outcome"]) or self.illegal == "fallback"):
            raise BadInput("the sequential test is on wins and losses: leave out --reward and --illegal fallback")
        if self.require == "as_good" and self.margin == 0:
            raise BadInput("no sample shows two agents to be exactly as good, so give a --margin")
        return self


def _until_decided(runner: Runner, store: Store[ComparisonDesign]) -> None:
    played = 0
    for look in sequential.looks(store.plan.episodes):
        runner.play(played, look)
        played = look
        if is_decided(store, look):
            return


def compare(
    game: Any, agent: Any = None, baseline: Any = None, *, progress: Progress | None = None, **settings: Any
) -> Results:
    """Play `agent` and `baseline` on the same set-ups against the same opponent, and give the paired difference.

    `game` may be a TOML config's path. With `sequential=True` it stops as soon as there is a `verdict`. With
    `require`, `passed` says whether the verdict is good enough. The other `settings` are those of docs/lab.md.
    """
    checked = load_settings(Comparison, game, "game", {"agent": agent, "baseline": baseline, **settings})
    model, position = load_with_position(checked.game, checked.rules, checked.position)
    opponent = checked.opponent if is_self(checked.opponent) else Player(checked.opponent, model)
    matches = [
        checked.match(model, against(Player(spec, model), opponent), position, checked.seat)
        for spec in (checked.agent, checked.baseline)
    ]
    design = ComparisonDesign(**checked.model_dump(include=set(ComparisonDesign.model_fields)))
    return run_experiment(
        "comparison", design, matches, checked, progress, _until_decided if checked.sequential else None
    )
