"""`meeplegym.sweep` and `meeplegym.report`, which span evaluation and training."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from meeplegym.envs.io.errors import BadInput, find_name, validated
from meeplegym.envs.io.files import PathLike, check_file_is_free, new_file, read_toml, user_path
from meeplegym.evaluation.experiments.grid import Sweep
from meeplegym.evaluation.experiments.settings import config_file, load_settings
from meeplegym.evaluation.experiments.sweep import sweep_grid
from meeplegym.evaluation.results import Results
from meeplegym.evaluation.storage.store import as_data
from meeplegym.evaluation.workers.runner import Progress
from meeplegym.training import runs


def _is_training_config(source: object) -> bool:
    path = config_file(source)
    return path is not None and not any(find_name(key, read_toml(path)) for key in ("grid", "train"))


def sweep(
    game: Any, grid: Mapping[str, Sequence[Any]] | None = None, *, progress: Progress | None = None, **settings: Any
) -> Results:
    """Play every combination of the grid's values on the same set-ups, and compare each cell with a baseline.

    `game` may be a TOML config's path, or a shipped study's name. An axis is a rule, `agent`, `opponent`, or an
    option such as `agent.sims`. With `train=True` each cell trains a policy: `game` may then be a training config,
    and an axis is one of its settings, such as `seed`. The other `settings` are those of docs/lab.md.
    """
    given = {name: value for name, value in {"grid": grid, **settings}.items() if value is not None}
    if given.get("train") and _is_training_config(game):
        checked = validated(Sweep, {"game": game, **given}, "setting")
    else:
        checked = load_settings(Sweep, game, "game", given)
    if not checked.train:
        return sweep_grid(checked, progress)
    from meeplegym.training.sweep import sweep_training

    return sweep_training(checked, progress)


def report(sources: PathLike | Sequence[PathLike], out: PathLike, *, title: str = "meeplegym report") -> Path:
    """Write one self-contained HTML page about these results folders and training runs."""
    from meeplegym.evaluation.reports.page import page

    listed = [sources] if isinstance(sources, str | os.PathLike) else sources
    folders, path = [user_path(one) for one in listed], user_path(out)
    if not folders:
        raise BadInput("name some results or training runs to report on")
    check_file_is_free(path)
    trained = [folder for folder in folders if (folder / runs.RUN_FILE).is_file()]
    curves = {
        str(folder): [as_data(runs.read_checkpoint(folder)[1].model_dump(mode="json")["validations"])]
        for folder in trained
    }
    text = page(title, [Results(folder) for folder in folders if folder not in trained], curves)
    with new_file(path) as file:
        file.write(text.encode(errors="replace"))
    return path
