"""Policies on disk: `NAME.safetensors` holds the weights, and `NAME.json` says what they are. Neither holds code."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from pydantic import AliasPath, BaseModel, ConfigDict, Field
from safetensors import SafetensorError, safe_open

from meeplegym.agents.learned.shape import Architecture, Shape
from meeplegym.envs.core.game import AnyGame
from meeplegym.envs.core.layout import Layout
from meeplegym.envs.io.errors import BadInput, validated
from meeplegym.envs.io.files import check_format, read_json, write_atomically
from meeplegym.envs.runtime.model import Model

POLICY_VERSION = 1
POLICY_FILE = "policy.safetensors"
MOST_FILE_BYTES = 2**32
VALUE_HEAD = ("value.weight", "value.bias")
_CHECK = ".crc32"
Tensors = dict[str, NDArray[Any]]


def checksum(tensors: Mapping[str, NDArray[Any]]) -> int:
    total = 0
    for name in sorted(tensors):
        total = zlib.crc32(name.encode() + tensors[name].tobytes(), total)
    return total


def _text_checksum(text: str) -> str:
    return str(zlib.crc32(text.encode()))


def write_tensors(path: Path, tensors: Mapping[str, NDArray[Any]], **notes: str) -> None:
    plain = {name: np.array(values, order="C") for name, values in tensors.items()}
    checks = {"crc32": str(checksum(plain))} | {f"{name}{_CHECK}": _text_checksum(text) for name, text in notes.items()}
    write_atomically(path, safetensors.numpy.save(plain, notes | checks))


def read_tensors(path: Path) -> tuple[Tensors, dict[str, str]]:
    """The arrays and notes of a file from `write_tensors`."""
    try:
        if path.stat().st_size > MOST_FILE_BYTES:
            raise BadInput(f"{path} is larger than the limit of {MOST_FILE_BYTES // 2**30} GB")
        with safe_open(path, "numpy") as file:
            notes, names = file.metadata() or {}, file.keys()
            tensors = {name: file.get_tensor(name) for name in names}
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror or error}") from None
    except (SafetensorError, TypeError, AttributeError) as error:  # the last two for a type that NumPy lacks
        raise BadInput(f"{path} is damaged, or is not a meeplegym safetensors file ({error})") from None
    if "crc32" not in notes:
        raise BadInput(f"{path} was not written by meeplegym")
    if notes["crc32"] != str(checksum(tensors)):
        raise BadInput(f"{path} is damaged: its arrays do not match its checksum")
    for name, text in notes.items():
        if name + _CHECK in notes and notes[name + _CHECK] != _text_checksum(text):
            raise BadInput(f"{path} is damaged: its {name} does not match its checksum")
    return tensors, notes


class _StoredBlock(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    shape: tuple[int, ...]
    board: bool = False
    about: str | None = None


class _Description(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: str = "meeplegym.policy"
    version: int = POLICY_VERSION
    meeplegym: str
    game: str
    revision: int
    rules: dict[str, Any]
    architecture: Architecture
    value_of: str | None = None
    observation_layout: list[_StoredBlock]
    action_layout: list[_StoredBlock]
    search: dict[str, Any] = {}
    training: dict[str, Any]
    vary: dict[str, list[Any]] = Field({}, validation_alias=AliasPath("training", "config", "vary"), exclude=True)


def _stored(layout: Layout) -> list[_StoredBlock]:
    return [_StoredBlock(name=one.name, shape=one.shape, board=one.board, about=one.about) for one in layout.values()]


def _restored(stored: list[_StoredBlock], current: Layout, what: str, path: Path) -> Layout:
    """The layout as it was in training, which must have the same blocks as the game's."""
    was, now = (
        [f"{one.name}{list(one.shape)}" + " board" * one.board for one in each] for each in (stored, current.values())
    )
    if was != now:
        then, today = next(pair for pair in zip_longest(was, now, fillvalue="nothing") if pair[0] != pair[1])
        raise BadInput(f"the policy {path} is for another {what} layout: it has {then} where the game has {today}")
    layout = Layout()
    for one, block in zip(stored, current.values(), strict=True):
        layout._append(replace(block, about=one.about))
    return layout


@dataclass(frozen=True)
class Policy:
    shape: Shape
    tensors: Tensors
    rules: Mapping[str, Any] | None = None
    """Those of its training, and the game's revision then, if it was read from a file."""
    revision: int | None = None
    value_of: str | None = None
    """The reward that its value head estimates, if it has one."""
    own: type | None = None
    """The class of a user's own network. No file supplies it: the user names it."""
    search: Mapping[str, Any] = field(default_factory=dict)
    """The settings of the search that taught it, if one did."""
    vary: Mapping[str, list[Any]] = field(default_factory=dict)
    """The rules that its training drew for each episode, if it was read from a file."""

    @cached_property
    def checksum(self) -> int:
        """Of the weights that play."""
        idle = () if self.shape.architecture.is_own else VALUE_HEAD
        return checksum({name: values for name, values in self.tensors.items() if name not in idle})


def write_policy(path: Path, policy: Policy, game: Model, training: Mapping[str, Any]) -> None:
    description = _Description(
        meeplegym=version("meeplegym"),
        game=game.name,
        revision=game.revision,
        rules=game.rules.model_dump(mode="json"),
        architecture=policy.shape.architecture,
        value_of=policy.value_of,
        observation_layout=_stored(policy.shape.observation),
        action_layout=_stored(policy.shape.actions),
        search=dict(policy.search),
        training=dict(training),
    )
    write_tensors(path, policy.tensors)
    write_atomically(path.with_suffix(".json"), json.dumps(description.model_dump(mode="json"), indent=2) + "\n")


def _weights_file(path: Path) -> Path:
    if path.is_dir():
        if not (path / POLICY_FILE).exists():
            raise BadInput(f"{path} has no {POLICY_FILE}: it is not a run folder, or the run has saved nothing yet")
        return path / POLICY_FILE
    if path.suffix.lower() == ".json":
        check_format(read_json(path), "policy", POLICY_VERSION, path)
        return path.with_suffix(".safetensors")
    if zipfile.is_zipfile(path):
        raise BadInput(
            f"{path} is a zip file, as Stable-Baselines3 and torch save, and not a meeplegym policy. Opening one can "
            "run code: if you trust it, load it in a Python agent of your own (file.py:name)"
        )
    return path


def _read_description(weights: Path) -> _Description:
    source = weights.with_suffix(".json")
    if not source.exists():
        raise BadInput(f"{weights} needs its description, {source.name}, beside it")
    document = read_json(source)
    check_format(document, "policy", POLICY_VERSION, source)
    try:
        return validated(_Description, document, "key")
    except BadInput as error:
        raise BadInput(f"{source} is damaged: {error}") from None


def training_rules(path: Path, game: type[AnyGame]) -> Mapping[str, Any]:
    """The rules under which a policy for this game was trained. Whatever is wrong with it shows when it is read."""
    try:
        stored = _read_description(_weights_file(path))
    except BadInput:
        return {}
    return game.rules_as_of(stored.revision, stored.rules) if stored.game == game.name() else {}


def read_policy(path: Path, game: Model) -> Policy:
    """A run folder's policy, or that in a pair of files, checked against the game that it is to play."""
    weights = _weights_file(path)
    source = weights.with_suffix(".json")
    tensors, _ = read_tensors(weights)
    stored = _read_description(weights)
    if stored.game != game.name:
        raise BadInput(f"the policy {path} is for {stored.game}, not {game.name}")
    observation = _restored(stored.observation_layout, game.observation_layout, "observation", path)
    shape = Shape(stored.architecture, observation, _restored(stored.action_layout, game.action_layout, "action", path))
    if not all(np.isfinite(values).all() for values in tensors.values()):
        raise BadInput(f"{weights} has weights that are not finite numbers")
    if not shape.architecture.is_own:  # whose class checks its own arrays
        head = dict(zip(VALUE_HEAD, [(1, shape.architecture.hidden[-1]), (1,)], strict=True)) if stored.value_of else {}
        found = {name: values.shape for name, values in tensors.items() if values.dtype.kind == "f"}
        if len(found) < len(tensors) or found != shape.tensors | head:
            raise BadInput(f"the arrays in {weights} do not have the shapes that {source.name} describes")
        tensors = {name: values.astype(np.float32) for name, values in tensors.items()}
    return Policy(
        shape, tensors, stored.rules, stored.revision, stored.value_of, search=stored.search, vary=stored.vary
    )
