"""The heuristic for Neoba."""

from pydantic import Field

from meeplegym.agents.base import AgentOptions
from meeplegym.agents.heuristics.city_of_kings import REVISION, rate

__all__ = ["REVISION", "Options", "rate"]


class Options(AgentOptions):
    deep_learnins: bool = Field(True, description="If false it places no tokens, and picks skills that need none.")
