"""`meeplegym.train`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from meeplegym.envs.io.errors import BadInput, find_name, fold, match_name
from meeplegym.envs.io.files import PathLike, check_folder_is_free, new_folder, user_path
from meeplegym.envs.io.stopping import claimed
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.registry import GameSpec, game_class
from meeplegym.evaluation.matches.fingerprints import game_change, game_fingerprint
from meeplegym.training import runs
from meeplegym.training.config import Config, changed, load_config, names_a_file
from meeplegym.training.plan import Plan
from meeplegym.training.report import reporter
from meeplegym.training.runs import Run

Source = GameSpec | os.PathLike[str]
_FREE_ON_RESUME = ("steps", "device", "threads", "checkpoint_seconds")


def _run_folder(source: Source) -> Path | None:
    folder = user_path(source) if isinstance(source, str | os.PathLike) else None
    return folder if folder and os.path.isfile(folder / runs.RUN_FILE) else None


def _looks_like_a_folder(text: str) -> bool:
    """A path, and not a config's, a `file.py:Class` or an env id."""
    return os.sep in text and not (names_a_file(text) or ".py:" in text or text.startswith("meeplegym/"))


def _new_plan(source: Source, changes: Mapping[str, Any]) -> Plan:
    if _run_folder(source):
        raise BadInput(f"{source} is a run: add --resume to carry it on")
    config, game = load_config(source)
    if isinstance(source, Model):
        config = changed(config, {"rules": source.rules.model_dump(mode="json")})
    return Plan(changed(config, changes), game)


def _fingerprint(plan: Plan) -> dict[str, str]:
    return game_fingerprint(plan.game) | {"revision": str(plan.game.revision)}


def _resumed_plan(source: Source, out: Path | None, changes: Mapping[str, Any]) -> tuple[Plan, Path, list[str]]:
    """The run's plan, its folder, and its overridden settings."""
    if folder := _run_folder(source):
        if out is not None and out.resolve() != folder.resolve():
            raise BadInput(f"a run is resumed in its own folder, {folder}, so leave out --out")
        stored = runs.read_settings(folder)
        game: GameSpec = stored.config.game
        wanted = stored.config
    else:
        if isinstance(source, str | os.PathLike) and _looks_like_a_folder(os.fspath(source)):
            raise BadInput(f"there is no run in {source}: it has no {runs.RUN_FILE}")
        written, game = load_config(source)
        name = game_class(game).name()
        folder = out or runs.latest_folder(name)
        stored = runs.read_settings(folder)
        if fold(theirs := stored.config.game.rpartition(":")[2]) != fold(name):
            raise BadInput(f"the run in {folder} is of {theirs}, not {name}")
        stated = written.model_dump(exclude_unset=True, exclude={"game", *stored.overridden})
        wanted = changed(stored.config, stated) if names_a_file(source) else stored.config
    plan = Plan(changed(wanted, changes), game, stored.planned_steps)
    _check_same(Plan(stored.config, game).config, plan.config, folder)
    if part := game_change(stored.game_fingerprint, _fingerprint(plan)):
        raise BadInput(
            f"{plan.game.name} has changed in {part} since the run in {folder} began: undo the change, or start afresh"
        )
    return plan, folder, stored.overridden


def _check_same(stored: Config, wanted: Config, folder: Path) -> None:
    before, after = (config.model_dump(mode="json", exclude=set(_FREE_ON_RESUME)) for config in (stored, wanted))
    for name, was in before.items():
        now = after[name]
        if was != now:
            if isinstance(was, dict):
                key = next(key for key in was if was[key] != now[key])
                name, was, now = f"{name}.{key}", was[key], now[key]
            raise BadInput(
                f"the run in {folder} has {name}={was!r}, not {now!r}. "
                f"A resumed run can change only {', '.join(_FREE_ON_RESUME)}"
            )


def train(
    game_or_config: Source, *, out: PathLike | None = None, resume: bool = False, progress: bool = True, **settings: Any
) -> Run:
    """Train a policy, and give the run, whose folder is an agent.

    Give a game, which means its own config, or a TOML config's path. `settings` replace the config's, as in
    `steps=100_000, rules={"bank": "crypt"}, learning={"epochs": 4}`. `out` is a new or empty folder, by default
    under runs/. With `resume`, the run in `out` (or the folder given first, or the game's latest) carries on.
    """
    if find_name("game", settings):
        raise BadInput("give the game first, not as a setting")
    folder = None if out is None else user_path(out)
    if resume:
        plan, folder, overridden = _resumed_plan(game_or_config, folder, settings)
    else:
        plan, overridden = _new_plan(game_or_config, settings), []
        if folder is not None:
            if (folder / runs.RUN_FILE).exists():
                raise BadInput(
                    f"{folder} holds a run, and nothing is overwritten: add --resume, or choose another folder"
                )
            check_folder_is_free(folder)
    overridden += [match_name(name, Config.model_fields, "setting") for name, value in settings.items() if value != {}]
    return _run(plan, folder, overridden, resume, progress)


def train_as(config: Config, game: GameSpec, folder: Path) -> Run:
    """A new run of exactly this config. It stores the config's own word for the game, wherever `game` came from."""
    return _run(Plan(config, game), folder, list(Config.model_fields.keys() - {"version", "game"}), False, False)


def _run(plan: Plan, folder: Path | None, overridden: list[str], resume: bool, progress: bool) -> Run:
    from meeplegym.training.algorithms import checked_device
    from meeplegym.training.trainer import Trainer, borrowed_globals

    checked_device(plan.config.device)
    stored = runs.Settings(
        planned_steps=plan.planned_steps,
        overridden=sorted(set(overridden)),
        config=plan.config,
        game_fingerprint=_fingerprint(plan),
    )
    if folder is None:
        folder = runs.fresh_folder(plan.game.name)
    elif not resume:
        new_folder(folder)
    with claimed(folder), borrowed_globals(plan.threads):
        if not resume:
            runs.write_settings(folder, stored)
        trainer = Trainer(plan, folder)
        reached = trainer.progress
        if resume:
            if plan.config.steps <= reached.steps - plan.config.steps_per_update:
                raise BadInput(f"the run in {folder} has taken {reached.steps:,} steps already: --steps is the total")
            runs.write_settings(folder, stored)
        with reporter(plan.game.name, folder, reached, plan.config.steps, progress) as report:
            trainer.run(report)
    return Run(folder, reached.steps, reached.seconds, reached.validations)
