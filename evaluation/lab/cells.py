"""A sweep's summary."""

from collections import defaultdict

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import find_name
from meeplegym.evaluation.lab.groups import Sums, interquartile_mean
from meeplegym.evaluation.lab.results import error_counts
from meeplegym.evaluation.lab.single import setting_of
from meeplegym.evaluation.lab.store import Store
from meeplegym.evaluation.totals import Differences, Totals


def _across_seeds(cells: list[Data], wins: list[Sums], seed: str) -> list[Data]:
    alike = defaultdict(list)
    for cell, sums in zip(cells, wins, strict=True):
        if sums.games:
            alike[tuple(pair for pair in cell.settings.items() if pair[0] != seed)].append(sums)
    figures = {settings: interquartile_mean([runs], "win") for settings, runs in alike.items()}
    return [
        Data(settings=dict(settings), seeds=len(alike[settings]), iqm=mean, iqm_ci=interval)
        for settings, (mean, interval) in figures.items()
    ]


def summarise(store: Store) -> Data:
    plan, errors = store.plan, error_counts(store)
    design, seed = plan.design, find_name("seed", plan.design.axes) if "runs" in plan.design else None
    totals, differences = [Totals() for _ in plan.matches], [Differences() for _ in plan.matches]
    wins = [Sums() for _ in plan.matches if seed]
    for block in store.blocks():
        for cell, columns in block.items():
            totals[cell].add(columns)
            if design.baselines[cell] != cell and design.baselines[cell] in block:
                differences[cell].add(columns, block[design.baselines[cell]])
            if seed:
                wins[cell].add(columns["episode_index"], 1.0, {"win": columns["outcome"] > 0})
    cells = [
        Data(
            settings={name: match.labels[f"grid.{name}"] for name in design.axes},
            **totals[cell].summary(),
            errors=errors[cell],
            baseline=design.baselines[cell],
            difference=None if design.baselines[cell] == cell else differences[cell].summary(),
            **(design.runs[cell] if "runs" in design else {}),
        )
        for cell, match in enumerate(plan.matches)
    ]
    settings = [setting_of(match) for match in plan.matches]
    shared = {name: one if all(other[name] == one for other in settings) else None for name, one in settings[0].items()}
    shared["rules"] = {
        name: one for name, one in settings[0].rules.items() if all(other.rules.get(name) == one for other in settings)
    }
    return Data(
        shared,
        episodes=sum(cell.episodes for cell in cells),
        axes=design.axes,
        baseline=design.baseline,
        cells=cells,
        across_seeds=_across_seeds(cells, wins, seed) if seed else [],
    )
