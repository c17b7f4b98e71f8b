"""Starting from a trained policy, which brings its own network and needs gentler settings."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

from meeplegym.agents.learned.agent import shipped_file
from meeplegym.agents.learned.files import Policy, read_policy
from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.envs.io.files import user_path
from meeplegym.envs.io.settings import first_difference
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.registry import GameSpec, load_model
from meeplegym.training.config import Config, changed

_GENTLE_RATE = 1e-4  # the rate that suits new weights would undo a trained policy in its first updates


def starting_policy(config: Config, game: Model) -> Policy | None:
    if config.init is None:
        return None
    if find_name(config.init, ["ppo"]):
        if not (path := shipped_file(game.name)).exists():
            raise BadInput(f"no ppo policy ships for {game.name}: give init a run folder or a policy file")
    elif not (path := user_path(config.init)).exists():
        raise BadInput(f"init is ppo, a run folder or a policy file, and there is no {config.init}")
    return read_policy(path, game)


def suited_to_start(config: Config, game: GameSpec, stated: Sequence[Mapping[str, Any]]) -> Config:
    """With what `init` implies in place of the defaults. `stated` are the user's own settings, which stand."""
    if config.init is None:
        return config
    policy = starting_policy(config, load_model(game, config.rules))
    assert policy is not None
    theirs = policy.shape.architecture
    if theirs.is_own and not config.network.is_own:
        raise BadInput(
            f"the policy {config.init} needs the class {theirs.kind}, and opening a policy runs no code that you did "
            "not name. If you trust that code, name it as network.kind, or with --network"
        )
    learning = config.learning
    implied = {
        "network": theirs.model_dump() | ({"kind": config.network.kind} if theirs.is_own else {}),
        "imitation": {"share": 0, "anchor": 0},
        "curriculum": (),
        "learning": {
            "learning_rate": min(learning.learning_rate, _GENTLE_RATE),
            "final_learning_rate": min(learning.final_learning_rate, _GENTLE_RATE),
        },
    }
    config = reduce(changed, stated, changed(config, implied))
    if not theirs.is_own and (difference := first_difference(theirs.model_dump(), config.network.model_dump())):
        raise BadInput(f"the policy {config.init} has network.{difference}: with init, leave out [network]")
    return config
