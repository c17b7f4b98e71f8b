"""`meeplegym.train`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from meeplegym.agents.learned.agent import NAMED_NETWORKS
from meeplegym.agents.learned.files import Policy
from meeplegym.agents.specs import REMOTE_AGENTS, split_spec
from meeplegym.envs.io.errors import BadInput, find_name, fold, match_name, validated
from meeplegym.envs.io.files import PathLike, check_folder_is_free, new_folder, user_path
from meeplegym.envs.io.settings import first_difference
from meeplegym.envs.io.stopping import claimed
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.registry import BUILT_IN, GameSpec, game_class
from meeplegym.evaluation.matches.fingerprints import game_change, game_fingerprint
from meeplegym.evaluation.matches.games import changed_rules
from meeplegym.evaluation.workers.settings import WorkerSettings
from meeplegym.training import runs
from meeplegym.training.config import Config, changed, kind_in, load_config, names_a_file, stated_in
from meeplegym.training.plan import Plan, spelled_out
from meeplegym.training.report import Shown, reporter
from meeplegym.training.runs import Run
from meeplegym.training.start import starting_policy, suited_to_start

if TYPE_CHECKING:
    from stable_baselines3.common.type_aliases import MaybeCallback

Source = GameSpec | os.PathLike[str]
_FREE_ON_RESUME = ("steps", "device", "threads", "checkpoint_seconds")


def _run_folder(source: Source) -> Path | None:
    folder = user_path(source) if isinstance(source, str | os.PathLike) else None
    return folder if folder and os.path.isfile(folder / runs.RUN_FILE) else None


def _looks_like_a_folder(text: str) -> bool:
    """A path, and not a config's, a `file.py:Class` or an env id."""
    return os.sep in text and not (names_a_file(text) or ".py:" in text or text.startswith("meeplegym/"))


def _class_in(changes: Mapping[str, Any]) -> type | None:
    return kind if isinstance(kind := kind_in(changes), type) else None


def _new_plan(source: Source, changes: Mapping[str, Any]) -> Plan:
    if _run_folder(source):
        raise BadInput(f"{source} is a run: add --resume to carry it on")
    config, game = load_config(source)
    stated = [stated_in(source, config), changes]
    if isinstance(source, Model):
        config = changed(config, {"rules": changed_rules(source)})
    return Plan(suited_to_start(changed(config, changes), game_class(game), stated), game, own=_class_in(changes))


def _fingerprint(plan: Plan) -> dict[str, str]:
    return game_fingerprint(plan.game) | {"revision": str(plan.game.revision)}


def _class_named_earlier(folder: Path, kind: str) -> type:
    if folder.resolve() not in NAMED_NETWORKS:
        raise BadInput(
            f"the run in {folder} needs the class {kind}, and opening a run runs no network that you did not name. "
            f"If you trust that code, add --network {kind}, or network= in Python"
        )
    return NAMED_NETWORKS[folder.resolve()]


def _check_paid_agents(stored: Config, given: object, folder: Path) -> None:
    """A stored file may not spend the user's money."""
    for spec in stored.agent_specs:
        if find_name(split_spec(spec)[0], REMOTE_AGENTS) and repr(spec) not in repr(given):
            raise BadInput(f"the run in {folder} calls {spec}, which costs money: resume with a config that names it")


def _under_its_own_rules(stored: runs.Settings) -> runs.Settings:
    """A run that began at an earlier revision of a built-in game goes on under the rules and content of that one."""
    revision = stored.game_fingerprint.get("revision", "1")  # which the first runs did not record
    kind = game_class(stored.config.game) if stored.config.game in BUILT_IN else None
    if kind is None or revision not in map(str, kind.earlier_rules):
        return stored
    config = stored.config.model_copy(update={"rules": kind.rules_as_of(int(revision), stored.config.rules)})
    kept = {part: digest for part, digest in stored.game_fingerprint.items() if part != "revision"}
    return stored.model_copy(update={"config": spelled_out(config, kind), "game_fingerprint": kept})


def _resumed_plan(source: Source, out: Path | None, changes: Mapping[str, Any]) -> tuple[Plan, Path, list[str]]:
    """The run's plan, its folder, and its overridden settings."""
    if folder := _run_folder(source):
        if out is not None and out.resolve() != folder.resolve():
            raise BadInput(f"a run is resumed in its own folder, {folder}, so leave out --out")
        stored = _under_its_own_rules(runs.read_settings(folder))
        game: GameSpec = stored.config.game
        stated: dict[str, Any] = {}
        wanted = stored.config
    else:
        if isinstance(source, str | os.PathLike) and _looks_like_a_folder(os.fspath(source)):
            raise BadInput(f"there is no run in {source}: it has no {runs.RUN_FILE}")
        written, game = load_config(source)
        name = game_class(game).name()
        folder = out or runs.latest_folder(name)
        stored = _under_its_own_rules(runs.read_settings(folder))
        if fold(theirs := stored.config.game.rpartition(":")[2]) != fold(name):
            raise BadInput(f"the run in {folder} is of {theirs}, not {name}")
        stated = {key: one for key, one in stated_in(source, written).items() if key not in stored.overridden}
        wanted = changed(stored.config, stated)
    _check_paid_agents(stored.config, (stated, changes), folder)
    own, before = _class_in(changes), stored.config
    if before.network.is_own and not (kind_in(changes) or kind_in(stated)):
        own = _class_named_earlier(folder, before.network.kind)
    wanted = changed(wanted, changes)
    if before.network.is_own and own is not None:  # a class does not know the path that the run has for it
        wanted = changed(wanted, {"network": before.network.kind})
    plan = Plan(wanted, game, stored.planned_steps, own)
    if before.network.is_own and plan.own:  # its file may have moved, and the checkpoint shows whether it fits
        before = changed(before, {"network": plan.config.network.kind})
    elif before.network.is_own:
        raise BadInput(f"the run in {folder} has the network {before.network.kind}, not {plan.config.network.kind}")
    _check_same(Plan(before, game, own=plan.own).config, plan.config, folder)
    if part := game_change(stored.game_fingerprint, _fingerprint(plan)):
        raise BadInput(
            f"{plan.game.name} has changed in {part} since the run in {folder} began: undo the change, or start afresh"
        )
    return plan, folder, stored.overridden


def _check_same(stored: Config, wanted: Config, folder: Path) -> None:
    before, after = (config.model_dump(mode="json", exclude=set(_FREE_ON_RESUME)) for config in (stored, wanted))
    if difference := first_difference(before, after):
        raise BadInput(
            f"the run in {folder} has {difference}. A resumed run can change only {', '.join(_FREE_ON_RESUME)}"
        )


def train(
    game_or_config: Source,
    *,
    out: PathLike | None = None,
    resume: bool = False,
    progress: Shown = True,
    callback: "MaybeCallback" = None,
    backend: str = "local",
    address: str | None = None,
    workers: int | None = None,
    **settings: Any,
) -> Run:
    """Train a policy, and give the run, whose folder is an agent.

    Give a game, which means its own config, or a TOML config's path. `settings` replace the config's, as in
    `steps=100_000, rules={"bank": "crypt"}, learning={"epochs": 4}`. `out` is a new or empty folder, by default
    under runs/. With `resume`, the run in `out` (or the folder given first, or the game's latest) carries on.
    `network` may be a torch module's class, `init` a policy to start from, and `callback` what SB3's `learn` takes.
    `backend`, `address` and `workers` say where expert iteration plays its games, as they do for `evaluate`.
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
    where = validated(WorkerSettings, {"backend": backend, "address": address, "workers": workers}, "setting")
    if where != WorkerSettings() and not plan.config.searches:
        raise BadInput("only expert_iteration plays its games on workers: for the others, give threads")
    if callback is not None and plan.config.searches:
        raise BadInput("a callback is for Stable-Baselines3's algorithms, and expert_iteration is not one")
    overridden += [match_name(name, Config.model_fields, "setting") for name, value in settings.items() if value != {}]
    begun = resume and folder is not None and (folder / runs.CHECKPOINT_FILE).exists()
    start = None if begun else starting_policy(plan.config, plan.game)
    return _run(plan, folder, overridden, start, resume=resume, progress=progress, callback=callback, where=where)


def train_as(plan: Plan, folder: Path, start: Policy | None, progress: Shown = False) -> Run:
    """A new run of exactly this plan. It stores the config's own word for the game, wherever the game came from."""
    return _run(plan, folder, list(Config.model_fields.keys() - {"version", "game"}), start, progress=progress)


def _run(
    plan: Plan,
    folder: Path | None,
    overridden: list[str],
    start: Policy | None,
    *,
    resume: bool = False,
    progress: Shown = False,
    callback: "MaybeCallback" = None,
    where: WorkerSettings | None = None,
) -> Run:
    from meeplegym.agents.learned.own import unloaded
    from meeplegym.training.algorithms import checked_device
    from meeplegym.training.callbacks import as_callback
    from meeplegym.training.expert_iteration import ExpertIteration
    from meeplegym.training.loop import borrowed_globals
    from meeplegym.training.trainer import Trainer

    checked_device(plan.config.device)
    watcher = as_callback(callback)
    if start is not None and plan.own is not None:
        unloaded(plan.own, plan.shape).load(start.tensors)  # a misfit must show before any file is written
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
        searches = plan.config.searches
        trainer = ExpertIteration(plan, folder, start, where) if searches else Trainer(plan, folder, start, watcher)
        if plan.own is not None:
            NAMED_NETWORKS[folder.resolve()] = plan.own
        reached = trainer.progress
        if resume:
            if plan.config.steps <= reached.steps - plan.config.steps_per_update:
                raise BadInput(f"the run in {folder} has taken {reached.steps:,} steps already: --steps is the total")
            runs.write_settings(folder, stored)
        flags = ["--network", plan.config.network.kind] if plan.own else []
        with reporter(plan.game.name, folder, reached, plan.config.steps, progress, flags) as report:
            trainer.run(report)
    return Run(folder, reached.steps, reached.seconds, reached.validations)
