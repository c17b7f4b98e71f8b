"""Make a run's policy its game's `ppo` agent: python -m meeplegym.training.ship RUN_FOLDER [--replace]"""

import argparse
import dataclasses
from pathlib import Path

import numpy as np

from meeplegym.agents.learned.agent import shipped_file
from meeplegym.agents.learned.files import POLICY_FILE, read_policy, write_policy
from meeplegym.envs.io.errors import BadInput, match_name
from meeplegym.envs.io.files import read_json
from meeplegym.envs.runtime.registry import BUILT_IN, load_model
from meeplegym.training.runs import read_settings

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
    target.parent.mkdir(exist_ok=True)
    write_policy(target, policy, game, record)
    return target


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m meeplegym.training.ship", description=__doc__)
    parser.add_argument("folder", type=Path, help="a finished run")
    parser.add_argument("--replace", action="store_true", help="replace the game's shipped policy")
    given = parser.parse_args()
    try:
        print(ship(given.folder, replace=given.replace))
    except BadInput as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
