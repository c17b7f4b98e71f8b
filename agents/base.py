"""What the built-in agents have in common."""

from typing import ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from meeplegym.envs.core.model import Model
from meeplegym.envs.core.policy import CompiledAgent


class AgentOptions(BaseModel):
    """What may follow the colon in `name:option=value`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


OptionsT = TypeVar("OptionsT", bound=AgentOptions)


class BuiltInAgent(CompiledAgent, Generic[OptionsT]):
    """The first line of a subclass's docstring is its summary in `meeplegym list`."""

    options_type: ClassVar[type[AgentOptions]] = AgentOptions

    @classmethod
    def options_for(cls, game: Model) -> type[AgentOptions]:
        return cls.options_type

    def __init__(self, name: str, options: OptionsT, game: Model) -> None:
        self.name, self.options = name, options
