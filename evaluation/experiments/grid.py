"""A sweep's grid: its axes, its cells, and the cell that each is compared with."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from pydantic import Field, field_validator

from meeplegym.envs.io.errors import BadInput, find_name, fold, match_name
from meeplegym.envs.io.secrets import HIDDEN, is_secret, redacted
from meeplegym.evaluation.experiments.experiment import check_match_count
from meeplegym.evaluation.experiments.settings import OneGame
from meeplegym.evaluation.storage.plan import SweepDesign

Cell = dict[str, Any]


def flattened(given: Mapping[str, Any], start: str = "") -> dict[str, Any]:
    """TOML reads `agent.sims = [...]` as a table inside the table."""
    flat: dict[str, Any] = {}
    for name, value in given.items():
        inner = flattened(value, f"{start}{name}.") if isinstance(value, Mapping) else {f"{start}{name}": value}
        for key in inner:
            if find_name(key, flat):
                raise BadInput(f"{key!r} is given twice")
        flat |= inner
    return flat


class Sweep(OneGame):
    grid: dict[str, list[Any]] = Field(min_length=1, description="Each axis's values; on the command line, `--vary`.")
    baseline: dict[str, Any] = Field(
        {}, description="A cell is compared with the one that has these values instead; by default, the first cell."
    )
    train: bool = Field(False, description="Train a policy in each cell; `game` may then be a training config.")

    @field_validator("grid", mode="before")
    @classmethod
    def _axes(cls, given: object) -> object:
        if not isinstance(given, Mapping):
            return given
        return {name: [one] if isinstance(one, str | int | float) else one for name, one in flattened(given).items()}

    @field_validator("baseline", mode="before")
    @classmethod
    def _values(cls, given: object) -> object:
        return flattened(given) if isinstance(given, Mapping) else given


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or isinstance(value, int | float | list | dict):
        return json.dumps(value, default=str)
    return str(getattr(value, "name", None) or getattr(value, "__name__", None) or getattr(value, "folder", value))


def label_of(axis: str, value: Any) -> str:
    return HIDDEN if is_secret(axis, value) else redacted(as_text(value))


def _key(value: Any) -> object:
    """Equal for two spellings of one value, since flags give text where files give numbers."""
    try:
        return repr(float(as_text(value)))
    except ValueError:
        return fold(text) if (text := as_text(value)).replace("_", "").replace(" ", "").isalpha() else text


@dataclass(frozen=True)
class Grid:
    axes: dict[str, list[Any]]
    fixed: dict[str, int]  # the baseline's place on each axis that it names

    @classmethod
    def of(cls, settings: Sweep) -> "Grid":
        axes, fixed = {name: list(values) for name, values in settings.grid.items()}, {}
        for name, values in axes.items():
            if not values or len(set(map(_key, values))) < len(values):
                raise BadInput(f"the axis {name!r} needs some values, each once")
            if len({label_of(name, value) for value in values}) < len(values):
                raise BadInput(f"the values of the axis {name!r} differ only in a secret, which results cannot show")
        for given, value in settings.baseline.items():
            name = match_name(given, axes, "axis in the baseline")
            if _key(value) not in map(_key, axes[name]):
                axes[name].insert(0, value)
            fixed[name] = [*map(_key, axes[name])].index(_key(value))
        check_match_count(math.prod(map(len, axes.values())))
        return cls(axes, fixed or dict.fromkeys(axes, 0))

    def cells(self) -> list[Cell]:
        return [dict(zip(self.axes, values, strict=True)) for values in product(*self.axes.values())]

    def labels(self, cell: Cell) -> dict[str, str]:
        return {f"grid.{name}": label_of(name, value) for name, value in cell.items()}

    def design(self) -> SweepDesign:
        places = {at: number for number, at in enumerate(product(*(range(len(one)) for one in self.axes.values())))}
        baselines = [places[tuple(self.fixed.get(name, at[i]) for i, name in enumerate(self.axes))] for at in places]
        return SweepDesign(
            axes={name: [label_of(name, one) for one in values] for name, values in self.axes.items()},
            baseline={name: label_of(name, self.axes[name][at]) for name, at in self.fixed.items()},
            baselines=baselines,
        )


def in_cell(cell: Cell, error: BadInput) -> BadInput:
    return BadInput(
        f"in the cell {', '.join(f'{name}={label_of(name, value)}' for name, value in cell.items())}: {error}"
    )
