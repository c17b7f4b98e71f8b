"""Training a config in each cell of a grid, and then testing each policy on the same set-ups."""

from pathlib import Path
from typing import Any

from meeplegym.agents.learned.agent import NAMED_NETWORKS
from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.envs.io.files import check_format, read_json, user_path
from meeplegym.envs.io.settings import first_difference
from meeplegym.envs.io.stopping import claimed, on_stop
from meeplegym.envs.runtime.registry import GameSpec, game_class
from meeplegym.envs.runtime.sources import import_object
from meeplegym.evaluation.experiments.experiment import prepare_folder, run_in
from meeplegym.evaluation.experiments.grid import Cell, Grid, Sweep, in_cell
from meeplegym.evaluation.matches.games import load_with_position
from meeplegym.evaluation.matches.match import Match
from meeplegym.evaluation.matches.players import Player, against
from meeplegym.evaluation.results import Results
from meeplegym.evaluation.storage import store as stored
from meeplegym.evaluation.storage.plan import TrainedRun
from meeplegym.evaluation.workers.runner import Progress
from meeplegym.training import runs
from meeplegym.training.cells import divergence, train_cells
from meeplegym.training.config import (
    Config,
    changed,
    config_from,
    kind_in,
    load_config,
    stated_in,
    with_implied_settings,
)
from meeplegym.training.plan import Plan, spelled_out
from meeplegym.training.start import suited_to_start

SWEEP_VERSION = 1
_TRAINING_FILE = "training.json"


def _config(base: Config, game: GameSpec, cell: Cell, stated: dict[str, Any], pinned: Config | None) -> Config:
    """An axis is a setting, `section.setting`, or one of the game's rules.

    A resumed run keeps the defaults that it began with, so only what the user states can differ.
    """
    merged: dict[str, Any] = {}
    for axis, value in cell.items():
        head, dot, tail = axis.partition(".")
        if not find_name(head, Config.model_fields) and game_class(game).rules_type().spelled(axis):
            head, dot, tail = "rules", ".", axis
        merged[head] = {**merged.get(head, {}), tail: value} if dot else value
    try:
        if pinned is None:
            return Plan(suited_to_start(changed(base, merged), game, [stated, merged]), game).config
        kept = changed(pinned.model_copy(update={"game": base.game, "rules": base.rules}), stated)
        config = changed(kept, merged)
        if config.network.is_own and not (kind_in(stated) or kind_in(merged)):
            raise BadInput(f"its run has the network {config.network.kind}, which the sweep must name again")
        return Plan(config, game).config
    except BadInput as error:
        raise in_cell(cell, error) from None


def _pinned(path: Path) -> list[Config]:
    """The configs that the sweep began with, if it has begun."""
    if not path.exists():
        return []
    document = read_json(path)
    check_format(document, "training sweep", SWEEP_VERSION, path)
    listed = document.get("runs")
    if not isinstance(listed, list) or not all(isinstance(one, dict) for one in listed):
        raise BadInput(f'{path} is damaged: its "runs" must be a list of configs')
    return [config_from(with_implied_settings(one), path) for one in listed]


def _pin(path: Path, game: GameSpec, configs: list[Config]) -> None:
    """A resumed sweep must train what the first one did."""
    wanted = [config.model_dump(mode="json") for config in configs]
    if not path.exists():
        stored.write_document(path, {"format": "meeplegym.training sweep", "version": SWEEP_VERSION, "runs": wanted})
        return
    # Spelled out afresh, so that a rule that is newer than the file counts as having had its default.
    pinned = [spelled_out(one, game) if one.game == configs[0].game else one for one in _pinned(path)]
    before = [one.model_dump(mode="json") for one in pinned]
    if difference := first_difference(before, wanted, "runs"):
        raise BadInput(f"the sweep in {path.parent} has {difference}: resume with the same settings, or start afresh")


def _trained(home: Path, name: str) -> TrainedRun:
    curve = runs.read_checkpoint(home / name)[1].model_dump(mode="json")["validations"]
    return TrainedRun(run=name, curve=curve, diverged=divergence(home / name))


def sweep_training(settings: Sweep, progress: Progress | None) -> Results:
    if settings.out is None:
        raise BadInput("a sweep that trains keeps its runs, so name a folder with --out")
    if settings.threads is not None:
        raise BadInput("runs train in processes of their own, so give --workers instead of --threads")
    if "agent" in settings.model_fields_set:
        raise BadInput("a sweep that trains measures the policies that it makes, so leave out the agent")
    grid, (base, game) = Grid.of(settings), load_config(settings.game)
    stated = {name: value for name, value in stated_in(settings.game, base).items() if name != "rules"}
    base = changed(base, {"rules": settings.rules, "threads": base.threads or 1})  # a core for each run
    cells = grid.cells()
    pinned = dict(enumerate(_pinned(user_path(settings.out) / _TRAINING_FILE) if settings.resume else []))
    configs = [_config(base, game, cell, stated, pinned.get(number)) for number, cell in enumerate(cells)]

    def match(config: Config, cell: Cell, agent: Any, name: str) -> Match:
        model, position = load_with_position(game, config.rules, settings.position)
        policy = Player(agent, model, name)
        policy.spec = name  # its place within the results, which may move
        return settings.match(
            model, against(policy, settings.opponent), position, settings.seat, labels=grid.labels(cell)
        )

    for config, cell in zip(configs, cells, strict=True):
        match(config, cell, "random", "")  # a mistake in the test's settings must show before any training
    home = prepare_folder(settings, _TRAINING_FILE).resolve()
    with claimed(home), on_stop():
        _pin(home / _TRAINING_FILE, game, configs)
        names = [f"runs/{number:03}" for number in range(len(cells))]
        train_cells(
            settings, game, {home / name: config for name, config in zip(names, configs, strict=True)}, progress
        )
        for name, config in zip(names, configs, strict=True):
            if config.network.is_own:
                NAMED_NETWORKS[home / name] = import_object(config.network.kind)
        matches = [
            match(config, cell, home / name, name) for config, cell, name in zip(configs, cells, names, strict=True)
        ]
        design = grid.design().model_copy(update={"runs": [_trained(home, name) for name in names]})
        run_in(home, "sweep", design, matches, settings, progress)
    return Results(home)
