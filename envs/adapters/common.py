"""What the four adapters share: spaces, reset options, checks on actions, and the final `info`."""

import struct
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from meeplegym.envs.core.layout import Layout
from meeplegym.envs.io.errors import BadInput, match_name, whole_number
from meeplegym.envs.runtime.batch import MOST_EPISODE_INDEX, Batch
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.view import ILLEGAL

NO_MOVE = object()  # stands for a reply that names no legal action, even where every action is legal
RESET_OPTIONS = ("position", "episode_index")
# Reads a `Report` several times faster than its fields can be read one by one.
unpack_report: Callable[[Any], tuple[Any, ...]] = struct.Struct("=d???bqq").unpack_from


def observation_space(model: Model) -> "spaces.Box[Any]":
    return spaces.Box(-1.0, 1.0, (model.observation_layout.size,), np.float32)


def prepare_reset(batch: Batch, where: Any, seeds: Any, options: Mapping[str, Any] | None) -> None:
    given = {match_name(key, RESET_OPTIONS, "reset option"): value for key, value in (options or {}).items()}
    position, episode = given.get("position"), given.get("episode_index")
    if isinstance(position, np.void):
        position = batch.model.to_json(position)
    state = None if position is None else batch.model.from_json(position)
    index = None if episode is None else whole_number(episode, "episode_index", 0, MOST_EPISODE_INDEX)
    batch.prepare(where, seeds, index, state)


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
    if np.count_nonzero(batch.actions.view(np.uint64) >= batch.model.num_actions):  # a negative reads as huge
        for extreme in (given.min(), given.max()):
            whole_number(extreme, "an action", 0, batch.model.num_actions - 1)


def statistic_paths(batch: Batch) -> list[tuple[str, str]]:
    """Where each of the game's statistics goes in the final `info`: a group and a key."""
    groups = sorted(batch.model.loaded.game.statistic_groups, key=len, reverse=True)
    paths = []
    for name in batch.statistics:
        group = next((group for group in groups if name.startswith(f"{group}_")), None)
        paths.append(("stats", name) if group is None else (group, name.removeprefix(f"{group}_")))
    return paths


def ending_info(paths: list[tuple[str, str]], outcome: float, tallies: NDArray[np.int32]) -> dict[str, Any]:
    info: dict[str, Any] = {"outcome": float(outcome)}
    for (group, key), value in zip(paths, tallies.tolist(), strict=True):
        info.setdefault(group, {})[key] = value
    return info


class Described:
    """The facts about its game that every adapter offers."""

    _batch: Batch

    @property
    def game(self) -> Model:
        """The forward model, under the same rules."""
        return self._batch.model

    @property
    def observation_layout(self) -> Layout:
        return self.game.observation_layout

    @property
    def action_layout(self) -> Layout:
        return self.game.action_layout

    def rules_text(self) -> str:
        return self.game.rules_text()
