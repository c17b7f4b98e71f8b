"""What the four adapters share: seeds, reset options, checks on actions, and the keys of `info`."""

import hashlib
import struct
from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any

import numpy as np

from meeplegym.envs.io.errors import BadInput, match_name, whole_number
from meeplegym.envs.runtime.batch import MOST_EPISODE_INDEX, MOST_SEED, Batch
from meeplegym.envs.runtime.view import ILLEGAL

RESET_OPTIONS = ("position", "episode_index")
LARGEST_SEED = 2**128 - 1  # as large as NumPy's SeedSequence draws
# These read a `Report`, and its first five fields, several times faster than they can be read one by one.
unpack_report: Callable[[Any], tuple[Any, ...]] = struct.Struct("=d???bqqhhd").unpack_from
unpack_step: Callable[[Any], tuple[Any, ...]] = struct.Struct("=d???b").unpack_from


class _NoMove(Enum):
    NO_MOVE = ILLEGAL


NO_MOVE = _NoMove.NO_MOVE
"""An action that is illegal in every position."""


def narrowed_seed(seed: object) -> int:
    """A seed too large for the int64 arrays of `info` stands for a hash of itself, which `info` then reports."""
    number = whole_number(seed, "the seed", 0, LARGEST_SEED)
    if number <= MOST_SEED:
        return number
    return int.from_bytes(hashlib.blake2b(number.to_bytes(16), digest_size=8).digest()) & MOST_SEED


def prepare_reset(batch: Batch, where: Any, seeds: Any, options: Mapping[str, Any] | None) -> None:
    if not options:
        batch.prepare(where, seeds)
        return
    given = {match_name(key, RESET_OPTIONS, "reset option"): value for key, value in options.items()}
    position, episode = given.get("position"), given.get("episode_index")
    variant, state = (None, None) if position is None else batch.variants.read(position)
    index = None if episode is None else whole_number(episode, "episode_index", 0, MOST_EPISODE_INDEX)
    batch.prepare(where, seeds, index, state, variant)


def one_action(batch: Batch, action: Any) -> int:
    """The id of an action, an id or a name."""
    if action is NO_MOVE:
        return ILLEGAL
    if isinstance(action, str):
        return batch.view(0).action_id(action)
    return whole_number(action, "an action", 0, batch.model.num_actions - 1)


def load_actions(batch: Batch, actions: Any) -> None:
    given = np.asarray(actions)
    if given.shape != (batch.size,) or given.dtype.kind not in "iu":
        raise BadInput(f"give {batch.size} whole-number actions, not an array of {given.dtype} shaped {given.shape}")
    batch.actions[:] = given
    unsigned = batch.actions.view(np.uint64)  # in which a negative reads as huge
    if unsigned.item(unsigned.argmax()) >= batch.masks.shape[1]:  # several times faster than max()
        for extreme in (given.min(), given.max()):
            whole_number(extreme, "an action", 0, batch.model.num_actions - 1)


def statistic_keys(batch: Batch) -> list[str]:
    """The key in `info` of each of the game's statistics."""
    groups = tuple(f"{group}_" for group in batch.model.loaded.game.statistic_groups)
    return [name if name.startswith(groups) else f"stats_{name}" for name in batch.statistics]


def blank_info(batch: Batch) -> dict[str, Any]:
    """The single numbers of an `info`. Tensor libraries need the same keys at every step, so none is left out."""
    info = {"player": 0, "illegal_action": False, "seed": 0, "episode_index": 0, "variant": 0}
    opponent = {} if batch.all_seats else {"opponent": 0}
    return info | opponent | {"outcome": 0.0} | dict.fromkeys(statistic_keys(batch), 0)


def episode_info(blank: dict[str, Any], report: tuple[Any, ...]) -> dict[str, Any]:
    """What each step of the episode in this report starts its `info` from."""
    info = blank.copy()
    info["player"], info["seed"], info["episode_index"], info["variant"] = report[4:8]
    if "opponent" in info:
        info["opponent"] = report[8]
    return info
