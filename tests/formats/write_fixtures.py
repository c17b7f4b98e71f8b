"""Writes what meeplegym stores, beside a folder's `configs`: `python write_fixtures.py FOLDER [PART ...]`.

It replaces what is there, so it is for the folder of a version that is not released yet.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

import meeplegym
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.registry import BUILT_IN

PIG = {"rules": {"goal": 20}, "workers": 1}
OPENING = {"format": "meeplegym.position", "version": 1, "game": "Pig", "state": {"scores": [5, 12], "turn_total": 4}}


def write_lines(path, document):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
    Path(path).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def some_way_in(game):
    """The last real choice among a random game's first moves."""
    rng = np.random.default_rng(1)
    state = chosen = game.initial(rng)
    for _ in range(12):
        state = game.advance(game.step(state, rng.choice(np.flatnonzero(game.mask(state))), rng), rng)
        if game.player(state) == game.OVER:
            break
        chosen = state if game.mask(state).sum() > 1 else chosen
    return chosen


def write_positions():
    """Each one's note lists the moves that are legal there."""
    for name in BUILT_IN:
        game = Model(meeplegym.load_game(name).loaded.game, interpret=True)
        state = some_way_in(game)
        note = "; ".join(action.name for action in game.view(state).legal)
        write_lines(f"positions/{name}.json", json.loads(game.to_json(state)) | {"note": note})


def write_runs():
    meeplegym.train("configs/training.toml", out="runs/maskable_ppo", progress=False)
    for name in ("ppo", "dqn"):
        plain = {"algorithm": name, "imitation": {"share": 0}}
        meeplegym.train("configs/training.toml", out=f"runs/{name}", progress=False, **plain)


def write_policy(name, game, **network):
    """With NAME.odds.json: a position, and the probability that the policy gave each move there."""
    network |= {"kind": "structured", "hidden": [6], "width": 3}
    validation = {"times": 1, "episodes": 200, "opponent": "random"}
    learning = {"rollout": 8, "batch": 32, "learning_rate": 0.05}
    with tempfile.TemporaryDirectory() as run:
        config = Path(run, "config.toml")  # and not the game's own, which may be tuned
        config.write_text(f'game = "{game}"\nsteps = 256\nenvs = 8\nthreads = 1\n')
        settings = {"network": network, "validation": validation, "learning": learning}
        for path in meeplegym.train(config, out=Path(run, "run"), progress=False, **settings).folder.glob("policy.*"):
            shutil.copy(path, f"policies/{name}{path.suffix}")
    model = meeplegym.load_game(game)
    state = some_way_in(model)
    odds = meeplegym.make_agent(f"policies/{name}.json", model).analyse(model.view(state))
    shares = {action.name: round(share, 6) for action, share in odds}
    write_lines(f"policies/{name}.odds.json", {"position": json.loads(model.to_json(state)), "odds": shares})


def write_policies():
    write_policy("boards", "ConnectFour", neighbours=True)
    write_policy("rows", "NerathDelve", raw=False, targets_only=["roster"])


def write_replays():
    meeplegym.evaluate("Pig", "greedy", "random", 1, 4, position=OPENING, record="replays/from_position", **PIG)
    meeplegym.evaluate("NerathDelve", "random", episodes=1, record="replays/from_set_up", workers=1)


def flaky(view):
    if view.rng.random() < 0.1:
        raise TimeoutError("the server is busy")
    return view.legal[0]


def write_results():
    meeplegym.evaluate("Pig", "greedy", "random", 30, 4, position=OPENING, **PIG).save("results/evaluation")
    meeplegym.tournament("configs/tournament.toml", out="results/tournament")
    meeplegym.compare("configs/comparison.toml", out="results/comparison")
    meeplegym.sweep("configs/sweep.toml", out="results/sweep")
    meeplegym.sweep("configs/training_sweep.toml", out="results/training_sweep")
    meeplegym.collect("configs/collection.toml", out="results/dataset")
    meeplegym.tournament("Pig", [flaky, "random"], episodes=6, threads=1, rules=PIG["rules"], out="results/failures")


PARTS = {
    "positions": write_positions,
    "runs": write_runs,
    "policies": write_policies,
    "replays": write_replays,
    "results": write_results,
}

if __name__ == "__main__":
    os.chdir(sys.argv[1])
    if not Path("configs/training.toml").is_file() or not set(sys.argv[2:]) <= PARTS.keys():
        sys.exit(f"give a folder of fixtures with its configs, and any of: {', '.join(PARTS)}")
    for part in sys.argv[2:] or PARTS:
        shutil.rmtree(part, ignore_errors=True)
        Path(part).mkdir()
        PARTS[part]()
    # Nothing reads these back, and TensorBoard's files are named after the host.
    for path in [*Path().rglob("tensorboard"), *Path().rglob("curve.png"), *Path().rglob(".lock")]:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
