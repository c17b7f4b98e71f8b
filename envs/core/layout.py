"""The named blocks that make up an observation and an action space."""

import ctypes
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from meeplegym.envs.compiler.primitives import rule
from meeplegym.envs.compiler.records import Record, Shape


@dataclass(frozen=True)
class Grid:
    """Marks an observation block as a board: a record of planes, each with one value per space."""

    rows: int
    columns: int


@dataclass(frozen=True)
class Block:
    """`obs[block.slice].reshape(block.shape)`. Labels name a board's planes, or else the last axis."""

    name: str
    start: int
    shape: tuple[int, ...]
    labels: tuple[str, ...]
    description: str
    board: bool = False
    about: str | None = None  # for actions: the observation block with one row, or board space, per action

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def slice(self) -> slice:
        return slice(self.start, self.start + self.size)


class Layout(Mapping[str, Block]):
    """Blocks by name, in order."""

    def __init__(self) -> None:
        self._blocks: dict[str, Block] = {}
        self.size = 0

    def __getitem__(self, name: str) -> Block:
        return self._blocks[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._blocks)

    def __len__(self) -> int:
        return len(self._blocks)

    def __repr__(self) -> str:
        return f"Layout({', '.join(f'{block.name}{list(block.shape)}' for block in self.values())})"

    def _append(self, block: Block) -> None:
        if block.name in self._blocks:
            raise ValueError(f"two blocks are named {block.name!r}")
        self._blocks[block.name] = block
        self.size += block.size


class Actions(Layout):
    """An action space, built one kind of action at a time."""

    def add(self, kind: str, description: str, labels: Sequence[object] = (), *, about: str | None = None) -> int:
        """Add an action per label, or a single one, and return the first id."""
        start = self.size
        self._append(Block(kind, start, (len(labels) or 1,), tuple(map(str, labels)), description, about=about))
        return start

    def split(self, action: int) -> tuple[str, int]:
        """An action's kind, and its place among the actions of that kind."""
        block = next(block for block in self._blocks.values() if action < block.start + block.shape[0])
        return block.name, action - block.start


@rule
def ratio(value: float, most: float) -> float:
    """Scale a figure for an observation, which must stay within -1 and 1."""
    return min(max(value / most, -1.0), 1.0)


def _index_names(array: Shape) -> list[str]:
    return [member.name.lower() for member in array.enum] if array.enum else list(map(str, range(len(array.ctype()))))


def _labels(shape: Shape, prefix: str, stop_at: int = 0) -> list[str]:
    """A name for each float in a shape, or for each run of `stop_at` floats."""
    if shape.is_record:
        parts = list(shape.ctype._shapes_.items())
    elif shape.item is not None and (shape.item.ctype is not ctypes.c_float or shape.ctype._length_ != stop_at):
        parts = [(name, shape.item) for name in _index_names(shape)]
    elif (shape.item or shape).ctype is ctypes.c_float:
        return [prefix]
    else:
        raise TypeError(f"an observation holds only Float32 values, and {prefix or 'a block'} is something else")
    return [label for name, part in parts for label in _labels(part, f"{prefix}.{name}" if prefix else name, stop_at)]


def _block(name: str, start: int, shape: Shape) -> Block:
    description, grid = shape.note(str) or "", shape.note(Grid)
    if grid is not None:
        planes = _labels(shape, "", stop_at=grid.rows * grid.columns)
        if ctypes.sizeof(shape.ctype) != len(planes) * grid.rows * grid.columns * ctypes.sizeof(ctypes.c_float):
            raise TypeError(f"each plane of the board {name!r} needs {grid.rows} x {grid.columns} values")
        labels = tuple(plane or name for plane in planes)
        return Block(name, start, (len(planes), grid.rows, grid.columns), labels, description, board=True)
    axes = []
    while shape.item is not None and (shape.item.is_record or shape.item.item is not None):
        axes.append(shape.ctype._length_)
        shape = shape.item
    labels = tuple(label or name for label in _labels(shape, ""))
    return Block(name, start, (*axes, len(labels)), labels, description)


@cache
def observation_layout(observation: type[Record]) -> Layout:
    """One block for each field of a game's observation record."""
    layout = Layout()
    for name, shape in observation._shapes_.items():
        layout._append(_block(name, layout.size, shape))
    return layout
