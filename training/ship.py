"""Make a network its game's `ppo` and `expert`: python -m meeplegym.training.ship GAME_OR_RUN [--replace]

Given a game, it first trains the game's config in configs/shipped.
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
from meeplegym.envs.io.errors import BadInput, find_name, match_name, snake_case
from meeplegym.envs.io.files import read_json
from meeplegym.envs.runtime.registry import BUILT_IN, load_model
from meeplegym.evaluation.experiments.compare import compare
from meeplegym.training.runs import read_settings
from meeplegym.training.train import train

MOST_BYTES = 1_000_000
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
    if target.exists() and record.get("started_from") == read_policy(target, game).checksum:
        record["earlier"] = read_json(target.with_suffix(".json"))["training"]  # or its history would go with it
    target.parent.mkdir(exist_ok=True)
    write_policy(target, policy, game, record)
    return target


def recipe_file(game: str) -> Path:
    return Path(str(resources.files("meeplegym.configs") / "shipped" / f"{snake_case(game)}.toml"))


def train_and_ship(name: str, *, replace: bool = False, **settings: Any) -> Path:
    """A network that plays worse than the shipped one is left in its run's folder."""
    name = match_name(name, [one for one in BUILT_IN if recipe_file(one).exists()], "game with a shipped network")
    if shipped_file(name).exists() and not replace:
        raise BadInput(f"{name} has a shipped policy: add --replace")
    run = train(recipe_file(name), **settings)
    if shipped_file(name).exists():
        checks = read_settings(run.folder).config.validation
        played: dict[str, Any] = {"opponent": checks.opponent, "episodes": checks.episodes, "seed": 1, "split": "validation"}
        result = compare(load_model(name), run.folder, "ppo", **played, threads=1)
        print(result, file=sys.stderr)
        if result.verdict == "worse":
            raise BadInput(f"the new network plays worse than the shipped one, so it stays in {run.folder}")
    return ship(run.folder, replace=replace)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m meeplegym.training.ship", description=__doc__)
    parser.add_argument("source", metavar="GAME_OR_RUN", help="a game's name, or a finished run's folder")
    parser.add_argument("--replace", action="store_true", help="replace the game's shipped policy")
    parser.add_argument("--steps", type=int, help="in place of the config's")
    parser.add_argument("--threads", type=int, help="by default one per core, up to 8")
    given = parser.parse_args()
    settings = {name: value for name in ("steps", "threads") if (value := getattr(given, name)) is not None}
    try:
        if find_name(given.source, BUILT_IN) or not Path(given.source).is_dir():
            print(train_and_ship(given.source, replace=given.replace, **settings))
        elif settings:
            raise BadInput("a finished run is shipped as it is, so leave out --steps and --threads")
        else:
            print(ship(Path(given.source), replace=given.replace))
    except BadInput as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
