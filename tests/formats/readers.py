"""Each kind of file, with a reader that goes on to use what it read. A late failure is a reader's fault too."""

import json
from functools import cache, partial
from pathlib import Path
from unittest import mock

import numpy as np

import meeplegym
from meeplegym.envs.io.files import read_json
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.registry import BUILT_IN, game_class, load_model
from meeplegym.evaluation.replays.files import play_back, read_replay
from meeplegym.evaluation.reports import page as report
from meeplegym.evaluation.storage import store
from meeplegym.training import runs, sweep
from meeplegym.training.config import load_config
from meeplegym.training.plan import Plan

V1 = Path(__file__).parent / "v1"


def interpreted(name, rules):
    """Where compiled rules would read past an array in silence, these raise."""
    return Model(load_model(name, rules).loaded.game, interpret=True)


def play_on(game, state):
    rng = np.random.default_rng(0)
    assert game.from_json(game.to_json(state)) == state
    state = game.advance(state, rng)
    if game.player(state) != game.OVER:
        view = game.view(state)
        assert view.text and np.isfinite(view.obs).all()
        game.step(state, rng.choice(np.flatnonzero(view.mask)), rng)


def rules_of(position):
    """Those that it was stored under, as they are written today."""
    return game_class(position["game"]).rules_as_of(position["revision"], position["rules"])


@cache
def _stored_game(name):
    return interpreted(name, rules_of(read_json(V1 / f"positions/{name}.json")))


def position(name, path):
    game = _stored_game(name)
    play_on(game, game.from_json(path))


def rules(name, path):
    game = interpreted(name, read_json(path))
    assert game.rules_text() and game.loaded.game.tables is not None
    assert load_model(name, json.loads(json.dumps(game.rules.model_dump(mode="json")))).rules == game.rules


def rule_file(name, rule, path):
    game = interpreted(name, {rule: path})
    assert game.rules_text()
    play_on(game, game.initial(0))


def replay(path):
    read = read_replay(path)
    playback = play_back(read)
    assert read.verdict().encode() and "".join(playback.log(range(1, playback.last + 1)))


def policy(name, path):
    game = meeplegym.load_game(name)
    assert meeplegym.make_agent(path.with_suffix(".safetensors"), game).analyse(game.view(game.initial(0)))


def training_config(path):
    plan = Plan(*load_config(path))
    runs.write_settings(path.parent, runs.Settings(planned_steps=1, overridden=[], config=plan.config))
    assert runs.read_settings(path.parent).config == plan.config


def run(path):
    settings = runs.read_settings(path.parent)
    Plan(settings.config, settings.config.game, settings.planned_steps)
    runs.read_checkpoint(path.parent)


class _Planned(Exception):
    """Ends an experiment before it plays or trains."""


def _check_plan(folder, kind, design, matches, settings, *_):
    plan = store.new_plan(kind, settings.title, settings.episodes, design, [match.record for match in matches])
    type(plan).model_validate(plan.model_dump(mode="json"))  # what is written must open again
    raise _Planned


def experiment_config(name, path):
    with (
        mock.patch("meeplegym.evaluation.experiments.experiment.run_in", _check_plan),
        mock.patch.object(sweep, "train_cells", side_effect=_Planned),  # imported in here, it would keep the patch
    ):
        try:
            getattr(meeplegym, name)(path, out=path.parent / "out", resume=True)
        except _Planned:
            (path.parent / "out/training.json").unlink(missing_ok=True)


def _no_plot(*_, **__):
    return b""  # drawing would take most of the time


def results(path):
    folder = next(parent for parent in path.parents if (parent / "results.json").exists())
    opened = meeplegym.load_results(folder)
    with mock.patch.multiple(report.plots, interval_plot=_no_plot, learning_curves=_no_plot):
        report.page("Title", [opened], {}).encode()
    if opened.kind == "dataset":
        list(opened.steps())
    elif opened.rows and not opened.failures():
        opened.rerun(0, 0)


def unfinished_results(path):
    next(parent for parent in path.parents if (parent / "results.json").exists()).joinpath("summary.json").unlink(True)
    results(path)


_KINDS = ("evaluation", "tournament", "comparison", "sweep", "training_sweep", "dataset")
_EXPERIMENTS = {"tournament": "tournament", "comparison": "compare", "sweep": "sweep", "training_sweep": "sweep"}
# By the fixture that is copied, and the file in it that is then damaged.
READERS = {
    **{("positions", f"{name}.json"): partial(position, name) for name in BUILT_IN},
    ("configs", "scenario.toml"): partial(rule_file, "LoreBattle", "scenario"),
    ("configs", "story.toml"): partial(rule_file, "Neoba", "story"),
    ("configs", "training.toml"): training_config,
    ("configs", "collection.toml"): partial(experiment_config, "collect"),
    **{("configs", f"{file}.toml"): partial(experiment_config, name) for file, name in _EXPERIMENTS.items()},
    **{("replays", f"{name}/*.json"): replay for name in ("from_position", "from_set_up")},
    ("policies", "boards.json"): partial(policy, "ConnectFour"),
    ("policies", "rows.json"): partial(policy, "NerathDelve"),
    ("policies", "boards.safetensors"): partial(policy, "ConnectFour"),
    **{("runs/maskable_ppo", name): run for name in ("run.json", "checkpoint.safetensors")},
    **{(f"results/{kind}", "summary.json"): results for kind in _KINDS},
    **{(f"results/{kind}", "results.json"): unfinished_results for kind in _KINDS},
    ("results/tournament", "episodes/Pig/*"): unfinished_results,
    ("results/dataset", "steps/*"): results,
    ("results/failures", "errors.jsonl"): unfinished_results,
}
