"""Make a network its game's `ppo` and `expert`: python -m meeplegym.training.ship GAME_OR_RUN [--replace]

Given a game, it first trains the game's config, with the changes in configs/shipped.toml.
"""

import argparse
import dataclasses
import sys
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np

from meeplegym.agents.learned.agent import shipped_file
from meeplegym.agents.learned.files import POLICY_FILE, read_policy, write_policy
from meeplegym.envs.io.errors import BadInput, find_name, match_name
from meeplegym.envs.io.files import read_json, read_toml
from meeplegym.envs.runtime.registry import BUILT_IN, load_model
from meeplegym.evaluation.experiments.compare import compare
from meeplegym.training.runs import read_settings
from meeplegym.training.train import train

MOST_BYTES, _TRIAL = 1_000_000, 2000
_ROOM_FOR_WEIGHTS = MOST_BYTES - 20_000  # the rest is for the header and the description


def ship(folder: Path, *, replace: bool = False) -> Path:
    config = read_settings(folder).config
    game = load_model(match_name(config.game, BUILT_IN, "built-in game"), config.rules)
    policy, target = read_policy(folder, game), shipped_file(game.name)
    record = read_json((folder / POLICY_FILE).with_suffix(".json"))["training"]
    if record["steps"] < config.steps:
        raise BadInput(f"the run in {folder} has not finished, so its config would not reproduce it: resume it first")
    if target.exists() and not replace:
        raise BadInput(f"{game.name} has a shipped policy: add --replace")
    if config.network.is_own:
        raise BadInput("a shipped policy plays without torch, so it needs a built-in network")
    weights = sum(values.size for values in policy.tensors.values())
    if 2 * weights > _ROOM_FOR_WEIGHTS:
        raise BadInput(f"this policy has {weights:,} weights, and {_ROOM_FOR_WEIGHTS // 2:,} fit in 1 MB")
    if 4 * weights > _ROOM_FOR_WEIGHTS:
        policy = dataclasses.replace(
            policy, tensors={name: values.astype(np.float16) for name, values in policy.tensors.items()}
        )
    target.parent.mkdir(exist_ok=True)
    write_policy(target, policy, game, record)
    return target


def recipes() -> dict[str, dict[str, Any]]:
    """By game, how its shipped network's settings differ from its config."""
    return read_toml(str(resources.files("meeplegym.configs") / "shipped.toml"))


def train_and_ship(name: str, *, replace: bool = False) -> Path:
    """A network that plays worse than the shipped one is left in its run's folder."""
    name = match_name(name, recipes(), "game with a shipped network")
    if shipped_file(name).exists() and not replace:
        raise BadInput(f"{name} has a shipped policy: add --replace")
    run, game = train(name, threads=1, **recipes()[name]), load_model(name)
    if shipped_file(name).exists():
        others = "self" if game.cooperative else "heuristic"
        result = compare(game, run.folder, "ppo", opponent=others, episodes=_TRIAL, seed=1, split="validation")
        print(result, file=sys.stderr)
        if result.verdict == "worse":
            raise BadInput(f"the new network plays worse than the shipped one, so it stays in {run.folder}")
    return ship(run.folder, replace=replace)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m meeplegym.training.ship", description=__doc__)
    parser.add_argument("source", metavar="GAME_OR_RUN", help="a game's name, or a finished run's folder")
    parser.add_argument("--replace", action="store_true", help="replace the game's shipped policy")
    given = parser.parse_args()
    try:
        if find_name(given.source, BUILT_IN) or not Path(given.source).is_dir():
            print(train_and_ship(given.source, replace=given.replace))
        else:
            print(ship(Path(given.source), replace=given.replace))
    except BadInput as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
