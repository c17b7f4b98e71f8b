"""`meeplegym.compare`: two agents on the same set-ups."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.evaluation.evaluate import load_with_position
from meeplegym.evaluation.intervals import Interval
from meeplegym.evaluation.lab import sequential
from meeplegym.evaluation.lab.experiment import run_experiment
from meeplegym.evaluation.lab.jobs import Job, Player, against, is_self
from meeplegym.evaluation.lab.results import Results
from meeplegym.evaluation.lab.runner import Progress, Runner
from meeplegym.evaluation.lab.settings import OneGame, load_settings
from meeplegym.evaluation.lab.single import setting_of
from meeplegym.evaluation.lab.store import Store
from meeplegym.evaluation.totals import Differences, Totals

_PASSING = {
    "better": ("better",),
    "as_good": ("better", "equivalent"),
    "not_worse": ("better", "equivalent", "undecided"),
}


class Comparison(OneGame):
    agent: Any = Field(description="The agent that is measured.")
    baseline: Any = Field("heuristic", description="The agent that it is compared with.")
    sequential: bool = Field(False, description="Stop as soon as there is a verdict; `episodes` is then the most.")
    alpha: float = Field(0.05, ge=1e-9, le=0.5, description="The most that the chance of a wrong verdict may be.")
    margin: float = Field(0.0, ge=0, description="A difference in mean return that is too small to matter.")
    require: Literal["better", "as_good", "not_worse"] | None = Field(
        None, description="The verdicts that pass: better; better or equivalent; or any but worse."
    )

    @model_validator(mode="after")
    def _testable(self) -> Self:
        if self.sequential and (not find_name(self.reward, ["outcome"]) or self.illegal == "fallback"):
            raise BadInput("the sequential test is on wins and losses: leave out --reward and --illegal fallback")
        if self.require == "as_good" and self.margin == 0:
            raise BadInput("no sample shows two agents to be exactly as good, so give a --margin")
        return self


def verdict(interval: Interval | None, margin: float) -> str:
    if interval is None:
        return "undecided"
    low, high = interval
    if low > 0:
        return "better"
    if -margin < low and high < margin:
        return "equivalent"
    return "worse" if high < 0 else "undecided"


def _differences(store: Store, stop: int | None = None) -> Differences:
    differences = Differences()
    for block in store.blocks(stop):
        if len(block) == 2:
            differences.add(block[0], block[1])
    return differences


def _until_decided(runner: Runner, store: Store) -> None:
    design, played = store.plan.design, 0
    for look in sequential.looks(store.plan.episodes):
        runner.play(played, look)
        played = look
        if _decided(store, look, design):
            return


def _decided(store: Store, look: int, design: Data) -> bool:
    interval = sequential.anytime_interval(_differences(store, look).outcomes, design.alpha)
    return verdict(interval, design.margin) != "undecided"


def summarise(store: Store) -> Data:
    design, totals, stop = store.plan.design, (Totals(), Totals()), None
    if design.sequential:  # a resumed run may hold episodes beyond the look that decides
        stored = 1 + max(
            (int(one["episode_index"][-1]) for block in store.blocks() for one in block.values()), default=0
        )
        looks = (look for look in sequential.looks(store.plan.episodes) if look <= stored)
        stop = next((look for look in looks if _decided(store, look, design)), None)
    for block in store.blocks(stop):
        for match, columns in block.items():
            totals[match].add(columns)
    differences = _differences(store, stop)
    difference = differences.summary(1 - design.alpha)
    if design.sequential and difference.pairs:
        difference["mean_return_ci"] = sequential.anytime_interval(differences.outcomes, design.alpha)
    found, failed = verdict(difference.get("mean_return_ci"), design.margin), next(store.errors(), None) is not None
    setting = setting_of(store.plan.matches[0])
    agent, baseline = (
        Data(name=match.agents[0].name, **one.summary()) for match, one in zip(store.plan.matches, totals, strict=True)
    )
    return Data(
        setting | design,
        episodes=agent.episodes + baseline.episodes,
        agent=agent,
        baseline=baseline,
        difference=difference,
        stopped_early=stop is not None and stop < store.plan.episodes,
        verdict=found,
        passed=None if design.require is None else found in _PASSING[design.require] and not failed,
    )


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
    jobs = [
        Job(model, against(Player(spec, model), opponent), checked.options(checked.seat), checked.seed, position)
        for spec in (checked.agent, checked.baseline)
    ]
    design = checked.model_dump(include={"sequential", "alpha", "margin", "require"})
    return run_experiment("comparison", design, jobs, checked, progress, _until_decided if checked.sequential else None)
