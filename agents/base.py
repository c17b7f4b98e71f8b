"""What the built-in agents have in common."""

import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, create_model

from meeplegym.envs.runtime.model import Model


class AgentOptions(BaseModel):
    """What may follow the colon in `name:option=value`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


@dataclass(frozen=True)
class RulesOfThumb:
    """One game's heuristic."""

    rate: Callable[..., None] | None
    """A rule (state, tables, mask, values) that rates the legal actions. It may also take a record, `options`."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Of the fields in that record which a user may set, within their annotations."""
    revision: int = 1
    """Goes up whenever it would play differently."""

    @cached_property
    def options(self) -> type[AgentOptions]:
        record = typing.get_type_hints(self.rate)["options"] if self.defaults else object
        declared = typing.get_type_hints(record, include_extras=True)
        fields: dict[str, Any] = {name: (declared[name], default) for name, default in self.defaults.items()}
        return create_model("HeuristicOptions", __base__=AgentOptions, **fields)


class BuiltIn:
    """An agent that has a name. The first line of a subclass's docstring is its summary in `meeplegym list`."""

    options_type: ClassVar[type[AgentOptions]] = AgentOptions

    def __init__(self, name: str, options: AgentOptions, game: Model) -> None:
        self.name = name

    @classmethod
    def options_for(cls, game: Model) -> type[AgentOptions]:
        return cls.options_type
