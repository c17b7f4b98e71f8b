"""What the built-in agents have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import CompiledAgent


class AgentOptions(BaseModel):
    """What may follow the colon in `name:option=value`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


@dataclass(frozen=True)
class RulesOfThumb:
    """One game's heuristic."""

    rate: Callable[..., None]
    """A rule (state, tables, mask, values) that rates the legal actions."""
    options: type[AgentOptions] = AgentOptions
    """They reach `rate` as its argument `options`, a record with the same fields."""
    revision: int = 1
    """Goes up whenever it would play differently."""


OptionsT = TypeVar("OptionsT", bound=AgentOptions)


class BuiltIn:
    """An agent that has a name. The first line of a subclass's docstring is its summary in `meeplegym list`."""

    options_type: ClassVar[type[AgentOptions]] = AgentOptions

    @classmethod
    def options_for(cls, game: Model) -> type[AgentOptions]:
        return cls.options_type


class BuiltInAgent(BuiltIn, CompiledAgent, Generic[OptionsT]):
    def __init__(self, name: str, options: OptionsT, game: Model) -> None:
        self.name, self.options = name, options
