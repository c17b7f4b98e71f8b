"""A sweep's summary."""

from collections import Counter, defaultdict

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import find_name
from meeplegym.evaluation.figures.setting import setting_of
from meeplegym.evaluation.statistics.groups import Sums, interquartile_mean
from meeplegym.evaluation.statistics.totals import Differences, Totals
from meeplegym.evaluation.storage.plan import SweepDesign
from meeplegym.evaluation.storage.store import Store


def _across_seeds(cells: list[Data], wins: list[Sums], seed: str) -> list[Data]:
    alike = defaultdict(list)
    for cell, sums in zip(cells, wins, strict=True):
        if sums.games:
            alike[tuple(pair for pair in cell.settings.items() if pair[0] != seed)].append(sums)
    found = []
    for settings, runs in alike.items():
        mean, interval = interquartile_mean([runs], "win")
        found.append(Data(settings=dict(settings), seeds=len(runs), iqm=mean, iqm_ci=interval))
    return found


def summarise(store: Store[SweepDesign]) -> Data:
    plan, errors = store.plan, Counter(failure.match for failure in store.failures())
    design, seed = plan.design, find_name("seed", plan.design.axes) if plan.design.runs else None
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
            **(design.runs[cell].model_dump(exclude_none=True) if design.runs else {}),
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
