"""A dataset from `collect` as a local Minari dataset."""

# mypy: disable-error-code="import-untyped"

import importlib.util
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from meeplegym.agents.specs import BUILT_IN_AGENTS, REMOTE_AGENTS, split_spec
from meeplegym.envs.io.errors import BadInput, find_name, quoted
from meeplegym.envs.io.files import check_file_is_free
from meeplegym.evaluation.columns import Columns
from meeplegym.evaluation.storage.plan import MatchRecord


def _env_spec(match: MatchRecord) -> EnvSpec | None:
    """None unless the game and its opponents are built in: a dataset must not name code to run, or money to spend."""
    opponent = match.agents[-1].spec if len(match.agents) > 1 else "heuristic"
    if match.game_class or split_spec(opponent or "")[0] not in BUILT_IN_AGENTS.keys() - REMOTE_AGENTS:
        return None
    rules = {name: one for name, one in match.rules.items() if not find_name(name, match.options.get("vary") or ())}
    settings = {"game": match.game, "opponent": opponent} | rules | match.options
    return EnvSpec(f"meeplegym/{match.game}-v0", "meeplegym.factories:Env", kwargs=settings)


def _padded(column: NDArray[Any]) -> NDArray[Any]:
    """Minari keeps an `info` with each observation, and the last one has no decision."""
    return np.concatenate([column, np.zeros_like(column[:1])])


def _episodes(match: MatchRecord, steps: Columns) -> Iterator[Any]:
    from minari.data_collector import EpisodeBuffer

    order = np.lexsort((steps["step"], steps["seat"], steps["episode_index"]))
    ends = np.flatnonzero((steps["terminated"] | steps["truncated"])[order]) + 1
    for rows in np.split(order, ends)[:-1]:
        infos = {"action_mask": "mask", "agent_action": "agent_action", "explored": "explored"}
        yield EpisodeBuffer(
            seed=match.seed,
            options={"episode_index": int(steps["episode_index"][rows[0]])},
            observations=np.concatenate([steps["obs"][rows], steps["final_obs"][rows[-1:]]]),
            actions=steps["action"][rows].astype(np.int64),
            rewards=steps["reward"][rows],
            terminations=steps["terminated"][rows],
            truncations=steps["truncated"][rows],
            infos={key: _padded(steps[column][rows]) for key, column in infos.items()}
            | {"player": np.full(len(rows) + 1, steps["seat"][rows[0]], np.int64)},
        )


def _write(folder: Path, match: MatchRecord, files: Iterable[Columns], dataset_id: str) -> None:
    import minari
    from minari.dataset.minari_storage import MinariStorage

    storage = None
    for steps in files:
        if storage is None:
            observations = spaces.Box(-1.0, 1.0, steps["obs"].shape[1:], np.float32)
            actions = spaces.Discrete(steps["mask"].shape[1])
            storage = MinariStorage.new(folder, observations, actions, _env_spec(match), jpeg_encoding=False)
        storage.update_episodes(_episodes(match, steps))
    if storage is None:
        raise BadInput("this dataset has no decisions to export")
    storage.update_metadata(
        {
            "dataset_id": dataset_id,
            "minari_version": minari.__version__,
            "algorithm_name": match.agents[0].name,
            "description": f"Revision {match.game_revision} of {match.game}. infos['action_mask'] has the legal moves.",
        }
    )


def export_minari(match: MatchRecord, files: Iterable[Columns], dataset_id: str) -> Path:
    """Each recorded seat's part in a game is one Minari episode. The dataset appears whole, or not at all."""
    if not all(map(importlib.util.find_spec, ("minari", "h5py"))):
        raise BadInput('this needs Minari, which meeplegym\'s `examples` extra installs: pip install "minari[hdf5]"')
    from minari.dataset.minari_dataset import parse_dataset_id
    from minari.namespace import create_namespace, list_local_namespaces
    from minari.storage import get_dataset_path

    try:
        namespace, _, _ = parse_dataset_id(dataset_id)
    except (ValueError, TypeError):  # the second when the version is missing
        raise BadInput(f"a Minari id looks like pig/heuristic-v0, not {quoted(dataset_id)}") from None
    target = Path(get_dataset_path(dataset_id))
    check_file_is_free(target)
    with tempfile.TemporaryDirectory(prefix=".", dir=get_dataset_path()) as scratch:
        (draft := Path(scratch, "dataset")).mkdir()
        _write(draft / "data", match, files, dataset_id)
        if namespace is not None and namespace not in list_local_namespaces():
            create_namespace(namespace)
        draft.rename(target)
    return target
