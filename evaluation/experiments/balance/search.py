"""The search: rounds of trials, each round a sweep in a folder of its own, and then a longer one of the best."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.files import check_format
from meeplegym.envs.io.secrets import redacted
from meeplegym.envs.io.settings import first_difference
from meeplegym.evaluation.experiments.balance.proposals import Point, propose
from meeplegym.evaluation.experiments.balance.ranges import Range
from meeplegym.evaluation.experiments.experiment import run_in
from meeplegym.evaluation.experiments.grid import Cell
from meeplegym.evaluation.experiments.settings import OneGame
from meeplegym.evaluation.experiments.sweep import Planner
from meeplegym.evaluation.figures.balance import miss
from meeplegym.evaluation.figures.measures import held_pieces, measured
from meeplegym.evaluation.figures.usage import tokens_used
from meeplegym.evaluation.matches.holdings import HoldingsMeter
from meeplegym.evaluation.matches.match import Match
from meeplegym.evaluation.storage.plan import BalanceDesign, Count, Stored, SweepDesign, Target, Trial, parsed
from meeplegym.evaluation.storage.store import Store, read_document, read_plan, write_document

SEARCH_FILE, SEARCH_VERSION = "search.json", 1
ROUND, FINALISTS, FINAL_LENGTH = 8, 4, 4  # the last is a multiple of a trial's episodes
_PULL = 1e-4  # towards the rules as they were, which only tells apart trials that are equally near the targets


class _Journal(Stored):
    """Each round's points are kept, so that a search resumes alike under another release of Optuna."""

    format: str = "meeplegym.search"
    version: Any = SEARCH_VERSION
    settings: dict[str, Any]
    rounds: list[Annotated[list[list[Count]], Field(min_length=1)]] = []


def watched(matches: Sequence[Match], targets: Sequence[Target]) -> list[Match]:
    """With a record of who held the pieces that the targets name."""
    pieces = held_pieces(target.measure for target in targets)
    return [replace(one, watchers=[HoldingsMeter(at, pieces)] if pieces else []) for at, one in enumerate(matches)]


def cell_at(ranges: Sequence[Range], point: Point) -> Cell:
    return {one.name: one.values[place] for one, place in zip(ranges, point, strict=True)}


class Search:
    """It never plays the set-ups of `settings.split`, which are left fresh for the answer."""

    def __init__(
        self, folder: Path, settings: OneGame, ranges: Sequence[Range], targets: Sequence[Target], trials: int
    ) -> None:
        self._folder, self._ranges, self._targets = folder, ranges, targets
        split = "train" if settings.split == "validation" else "validation"
        self._settings = settings.model_copy(update={"split": split, "record": None})
        self._count = min(trials, math.prod(len(one.values) for one in ranges))
        self.planned_episodes = settings.episodes * (self._count + FINAL_LENGTH * min(FINALISTS, self._count))
        pinned = {
            "ranges": {one.name: one.record().model_dump() for one in ranges},
            "targets": [one.model_dump() for one in targets],
            "trials": self._count,
            "episodes": settings.episodes,
        }
        self._journal = self._opened(folder / SEARCH_FILE, pinned)
        self._rounds, self._episodes, self._tokens = 0, 0, 0.0

    def _opened(self, path: Path, pinned: dict[str, Any]) -> _Journal:
        if not path.exists():
            return _Journal(settings=pinned)
        check_format(document := read_document(path), "search", SEARCH_VERSION, path)
        journal = parsed(_Journal, document, path)
        if difference := first_difference(journal.settings, pinned):
            raise BadInput(f"the search in {path.parent} has {difference}: resume with the same, or start afresh")
        sizes = [len(one.values) for one in self._ranges]
        for point in (point for points in journal.rounds for point in points):
            if len(point) != len(sizes) or any(map(int.__ge__, point, sizes)):
                raise BadInput(f"{path} is damaged: a trial is outside the ranges")
        return journal

    def budgeted(self, settings: OneGame) -> OneGame:
        """A token budget is for the whole search."""
        budget = settings.token_budget and max(settings.token_budget - int(self._tokens), 1)
        return settings.model_copy(update={"token_budget": budget})

    def _next_round(self, choose: Callable[[], list[Point]]) -> list[Point]:
        rounds = self._journal.rounds
        if self._rounds == len(rounds):
            rounds.append([*map(list, choose())])
            write_document(self._folder / SEARCH_FILE, self._journal.model_dump(mode="json"))
        self._rounds += 1
        return [*map(tuple, rounds[self._rounds - 1])]

    def _play(self, points: list[Point], episodes: int, tell: Callable[[int], object]) -> dict[Point, Trial]:
        settings = self.budgeted(self._settings).model_copy(update={"episodes": episodes})
        planner, matches, trials = Planner(settings), dict[Point, Match](), dict[Point, Trial]()
        folder = self._folder / "search" / f"{self._rounds:03}"
        for point in points:
            values = {one.name: one.shown(place) for one, place in zip(self._ranges, point, strict=True)}
            trials[point] = Trial(values=values)
            try:
                label = ", ".join(f"{name}={value}" for name, value in values.items())
                matches[point] = planner.match(cell_at(self._ranges, point), {"grid.trial": label})
            except BadInput as error:
                trials[point].refused = redacted(str(error))
        if not matches:
            return trials
        labels = [match.labels["grid.trial"] for match in matches.values()]
        design = SweepDesign(axes={"trial": labels}, baseline={"trial": labels[0]}, baselines=[0] * len(labels))
        folder.mkdir(parents=True, exist_ok=True)
        played = watched([*matches.values()], self._targets)
        run_in(folder, "sweep", design, played, settings, lambda done, _: tell(self._episodes + done))
        store = Store(folder, read_plan(folder))
        for point, figures in zip(matches, measured(store, [one.measure for one in self._targets]), strict=True):
            trials[point] = Trial(values=trials[point].values, figures=figures, miss=miss(self._targets, figures))
        self._episodes += episodes * len(matches)
        self._tokens += tokens_used(store)
        return trials

    def _losses(self, trials: dict[Point, Trial]) -> dict[Point, float]:
        return {
            point: math.inf if one.miss is None else one.miss + _PULL * sum(map(Range.change, self._ranges, point))
            for point, one in trials.items()
        }

    def _best(self, trials: dict[Point, Trial]) -> list[Point]:
        losses = self._losses(trials)
        if best := sorted((point for point in losses if losses[point] < math.inf), key=losses.__getitem__):
            return best
        cause = next((one.refused for one in trials.values() if one.refused), None)
        raise BadInput(
            f"no trial could be played: {cause}"
            if all(one.refused for one in trials.values())
            else "no trial had enough games that bear on every target: play more episodes, or change the targets"
        )

    def _proposed(self, trials: dict[Point, Trial]) -> list[Point]:
        return propose(self._ranges, self._losses(trials), ROUND, self._settings.seed, self._count - len(trials))

    def run(self, tell: Callable[[int], object]) -> tuple[BalanceDesign, Point]:
        """What was tried, and the best point. `tell` is told the episodes played."""
        trials, episodes = dict[Point, Trial](), self._settings.episodes
        while len(trials) < self._count:
            trials |= self._play(self._next_round(partial(self._proposed, trials)), episodes, tell)
        finalists = self._play(self._next_round(lambda: self._best(trials)[:FINALISTS]), FINAL_LENGTH * episodes, tell)
        ranked = self._next_round(lambda: self._best(finalists))
        if not set(ranked) <= finalists.keys():
            raise BadInput(f"{self._folder / SEARCH_FILE} is damaged: its answer is no finalist")
        design = BalanceDesign(
            ranges={one.name: one.record() for one in self._ranges},
            targets=list(self._targets),
            trial_episodes=episodes,
            trials=list(trials.values()),
            finalists=[finalists[point] for point in ranked],
            answer=finalists[ranked[0]].values,
        )
        return design, ranked[0]
