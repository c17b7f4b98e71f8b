"""A policy network's shape, which the torch module and the compiled forward pass are both built from.

A trunk of ReLU layers gives a logit for each action. Unless the network is flat, every block of rows and every board
also has an encoder, shared by its rows or spaces. The trunk reads their codes, pooled, and an action that is `about`
a row gains a logit computed from that row's code and the trunk.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, JsonValue, field_validator

from meeplegym.envs.core.layout import Block, Layout
from meeplegym.envs.io.errors import BadInput, match_name

OFF_BOARD = -1
MOST_WEIGHTS = 2**25
WITH_ENCODERS = ("gated", "structured")
BUILT_IN_KINDS = (*WITH_ENCODERS, "flat")


class Architecture(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: str = Field(
        "gated", description="`gated`, `structured`, `flat` (a plain MLP), or file.py:Class for your own."
    )
    options: dict[str, JsonValue] = Field({}, description="Keywords for a class of your own.")
    hidden: tuple[Annotated[int, Field(ge=1, le=4096)], ...] = Field(
        (128, 128), min_length=1, max_length=8, description="The widths of the trunk's layers."
    )
    width: int = Field(32, ge=1, le=512, description="The size of the code of one row or board space.")
    neighbours: bool = Field(False, description="A board space's encoder reads the 3 by 3 spaces around it.")
    raw: bool = Field(True, description="The trunk reads rows and boards directly, as well as their codes.")
    targets_only: tuple[str, ...] = Field(
        (), description="Blocks that the trunk never reads: a row is encoded only when a legal action is about it."
    )

    @field_validator("kind", mode="before")
    @classmethod
    def _spell_kind(cls, given: object) -> str:
        if isinstance(given, type):
            return f"{given.__module__}:{given.__name__}"
        if isinstance(given, str) and ":" in given:
            return given
        if isinstance(given, str) and given.endswith(".py"):
            raise BadInput(f"name the class inside that file, as in {given}:MyNetwork")
        return match_name(given, BUILT_IN_KINDS, "kind")

    @property
    def is_own(self) -> bool:
        """It is a user's class, to which only `options` apply."""
        return ":" in self.kind


@dataclass(frozen=True)
class Encoder:
    block: Block
    cells: NDArray[np.int64]
    """For each row, where in the block its inputs are."""
    targets: tuple[Block, ...]
    """The kinds of action that have one action per row."""
    pooled: bool
    """Whether the trunk reads the pooled codes, for which every row is encoded."""

    @property
    def rows(self) -> int:
        return len(self.cells)

    @property
    def pooling(self) -> float:
        """Scales a structured network's sum of the codes, so that a large board does not drown a short list."""
        return 1 / math.sqrt(self.rows)


def _cells(block: Block, neighbours: bool) -> NDArray[np.int64]:
    places = np.arange(block.size, dtype=np.int64).reshape(block.shape)
    if not block.board:
        return places.reshape(-1, block.shape[-1])
    reach = int(neighbours)
    padded = np.pad(places, ((0, 0), (reach, reach), (reach, reach)), constant_values=OFF_BOARD)
    windows = np.lib.stride_tricks.sliding_window_view(padded, (2 * reach + 1,) * 2, axis=(1, 2))
    return windows.transpose(1, 2, 0, 3, 4).reshape(block.shape[1] * block.shape[2], -1).copy()


@dataclass(frozen=True)
class Shape:
    architecture: Architecture
    observation: Layout
    actions: Layout

    @cached_property
    def _unread(self) -> set[str]:
        blocks = [block.name for block in self.observation.values() if len(block.shape) > 1]
        return {match_name(name, blocks, "block of rows or board") for name in self.architecture.targets_only}

    @cached_property
    def encoders(self) -> list[Encoder]:
        encoders = []
        for block in self.observation.values():
            if self.architecture.kind in WITH_ENCODERS and len(block.shape) > 1:
                cells = _cells(block, self.architecture.neighbours)
                about = [kind for kind in self.actions.values() if (kind.about, kind.size) == (block.name, len(cells))]
                if about or block.name not in self._unread:
                    encoders.append(Encoder(block, cells, tuple(about), block.name not in self._unread))
        return encoders

    @cached_property
    def direct(self) -> list[Block]:
        """The blocks that the trunk reads as they are, ahead of the pooled codes."""
        encoded = set() if self.architecture.raw else {encoder.block.name for encoder in self.encoders}
        return [block for block in self.observation.values() if block.name not in encoded | self._unread]

    @cached_property
    def layers(self) -> dict[str, tuple[int, int]]:
        """The (inputs, outputs) of each linear layer."""
        hidden, width = self.architecture.hidden, self.architecture.width
        inputs = sum(block.size for block in self.direct) + width * sum(one.pooled for one in self.encoders)
        layers = {f"trunk_{index}": sizes for index, sizes in enumerate(pairwise((inputs, *hidden)))}
        layers["logits"] = (hidden[-1], self.actions.size)
        for index, encoder in enumerate(self.encoders):
            layers[f"encode_{index}"] = (encoder.cells.shape[1], width)
            if encoder.targets:
                layers[f"row_{index}"] = (width, width)
                if self.architecture.kind == "gated":
                    layers[f"gate_{index}"] = (hidden[-1], width)
                layers[f"context_{index}"] = (hidden[-1], width)
                layers[f"target_{index}"] = (width, len(encoder.targets))
        return layers

    @cached_property
    def tensors(self) -> dict[str, tuple[int, ...]]:
        """The name and shape of each array in a policy file. `place` is a further bias for each row."""
        tensors: dict[str, tuple[int, ...]] = {}
        for name, (inputs, outputs) in self.layers.items():
            tensors[f"{name}.weight"], tensors[f"{name}.bias"] = (outputs, inputs), (outputs,)
        for index, encoder in enumerate(self.encoders):
            tensors[f"place_{index}"] = (encoder.rows, self.architecture.width)
        return tensors

    @property
    def weights(self) -> int:
        return sum(map(math.prod, self.tensors.values()))
