"""Training a config in each cell of a grid, and then testing each policy on the same set-ups."""

import tempfile
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from pathlib import Path
from typing import Any

from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.envs.io.files import check_format, read_json, write_atomically
from meeplegym.envs.runtime.registry import GameSpec, game_class
from meeplegym.evaluation.evaluate import load_with_position
from meeplegym.evaluation.lab import store as stored
from meeplegym.evaluation.lab.backends import WorkerDied, open_backend
from meeplegym.evaluation.lab.experiment import first_difference, prepare_folder, run_in
from meeplegym.evaluation.lab.grid import Cell, Grid, Sweep, in_cell
from meeplegym.evaluation.lab.jobs import Job, Player, against
from meeplegym.evaluation.lab.results import Results
from meeplegym.evaluation.lab.runner import Progress
from meeplegym.training import runs
from meeplegym.training.config import Config, changed, config_from, load_config
from meeplegym.training.plan import Plan, spelled_out
from meeplegym.training.train import train

SWEEP_VERSION = 1
_TRAINING_FILE = "training.json"
_MOST_DEATHS = 3
Files = dict[str, bytes]


def _config(base: Config, game: GameSpec, cell: Cell) -> Config:
    """An axis is a setting, `section.setting`, or one of the game's rules."""
    merged: dict[str, Any] = {}
    for axis, value in cell.items():
        head, dot, tail = axis.partition(".")
        if not find_name(head, Config.model_fields) and find_name(axis, game_class(game).rules_type().model_fields):
            head, dot, tail = "rules", ".", axis
        merged[head] = {**merged.get(head, {}), tail: value} if dot else value
    try:
        return Plan(changed(base, merged), game).config
    except BadInput as error:
        raise in_cell(cell, error) from None


def _train(game: GameSpec, config: Config, folder: Path) -> None:
    if (folder / runs.RUN_FILE).exists():
        train(game, out=folder, resume=True, progress=False)
        return
    for leftover in folder.glob(".*"):
        leftover.unlink()
    source = config.game if ":" in config.game else game  # so that the run records where a user's game is
    train(source, out=folder, progress=False, **config.model_dump(exclude={"version", "game"}))


def _read_files(folder: Path) -> Files:
    paths = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _write_files(folder: Path, files: Files) -> None:
    for name in sorted(files, key=lambda name: name == runs.CHECKPOINT_FILE):  # the checkpoint says that it is done
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, files[name])


def _train_elsewhere(game: GameSpec, config: Config, files: Files) -> Files:
    """A cluster's nodes need share no disk, so the run travels there and back."""
    with tempfile.TemporaryDirectory() as folder:
        _write_files(Path(folder), files)
        _train(game, config, Path(folder))
        return _read_files(Path(folder))


def _train_all(settings: Sweep, game: GameSpec, configs: dict[Path, Config], progress: Progress | None) -> None:
    left = [(folder, 0) for folder in reversed(configs)]
    running: dict[Future[Any], tuple[Path, int]] = {}
    with closing(open_backend(settings, game, runs_python=True)) as backend:
        while left or running:
            if progress is not None:
                progress(len(configs) - len(left) - len(running), len(configs))
            while left and len(running) < backend.capacity:
                folder, deaths = left.pop()
                task, place = (_train_elsewhere, _read_files(folder)) if settings.backend == "ray" else (_train, folder)
                running[backend.submit(task, configs[folder], place)] = folder, deaths
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                folder, deaths = running.pop(future)
                try:
                    _write_files(folder, backend.result(future) or {})
                except WorkerDied as death:
                    if deaths + 1 == _MOST_DEATHS:
                        raise BadInput(f"training {folder} keeps failing ({death}): is there enough memory?") from None
                    left.append((folder, deaths + 1))


def _pin(path: Path, game: GameSpec, configs: list[Config]) -> None:
    """A resumed sweep must train what the first one did."""
    wanted = [config.model_dump(mode="json") for config in configs]
    if not path.exists():
        stored.write_document(path, {"format": "meeplegym.training sweep", "version": SWEEP_VERSION, "runs": wanted})
        return
    document = read_json(path)
    check_format(document, "training sweep", SWEEP_VERSION, path)
    listed = document.get("runs")
    if not isinstance(listed, list) or not all(isinstance(one, dict) for one in listed):
        raise BadInput(f'{path} is damaged: its "runs" must be a list of configs')
    # Read as configs, so that a setting or a rule that is newer than the file counts as having had its default.
    pinned = [config_from(one, path) for one in listed]
    pinned = [spelled_out(one, game) if one.game == configs[0].game else one for one in pinned]
    before = [one.model_dump(mode="json") for one in pinned]
    if difference := first_difference(before, wanted, "runs"):
        raise BadInput(f"the sweep in {path.parent} has {difference}: resume with the same settings, or start afresh")


def sweep_training(settings: Sweep, progress: Progress | None) -> Results:
    if settings.out is None:
        raise BadInput("a sweep that trains keeps its runs, so name a folder with --out")
    if settings.threads is not None:
        raise BadInput("runs train in processes of their own, so give --workers instead of --threads")
    if "agent" in settings.model_fields_set:
        raise BadInput("a sweep that trains measures the policies that it makes, so leave out the agent")
    grid, (base, game) = Grid.of(settings), load_config(settings.game)
    base = changed(base, {"rules": settings.rules, "threads": base.threads or 1})  # a core for each run
    cells, options = grid.cells(), settings.options(settings.seat)
    configs = [_config(base, game, cell) for cell in cells]

    def job(config: Config, cell: Cell, agent: Any, name: str) -> Job:
        model, position = load_with_position(game, config.rules, settings.position)
        policy = Player(agent, model, name)
        policy.spec = name  # its place within the results, which may move
        players = against(policy, settings.opponent)
        return Job(model, players, options, settings.seed, position, grid.labels(cell))

    for config, cell in zip(configs, cells, strict=True):
        job(config, cell, "random", "")  # a mistake in the test's settings must show before any training
    home = prepare_folder(settings, _TRAINING_FILE).resolve()
    with stored.claimed(home):
        _pin(home / _TRAINING_FILE, game, configs)
        names = [f"runs/{number:03}" for number in range(len(cells))]
        folders = {home / name: config for name, config in zip(names, configs, strict=True)}
        if todo := {
            one: config for one, config in folders.items() if runs.read_checkpoint(one)[1].steps < config.steps
        }:
            _train_all(settings, game, todo, progress)
        jobs = [job(config, cell, home / name, name) for config, cell, name in zip(configs, cells, names, strict=True)]
        curves = [runs.read_checkpoint(folder)[1].model_dump(mode="json")["validations"] for folder in folders]
        design = grid.design() | {
            "runs": [{"run": name, "curve": one} for name, one in zip(names, curves, strict=True)]
        }
        return run_in(home, "sweep", design, jobs, settings, progress)
