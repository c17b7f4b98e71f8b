"""The heuristic for Rapuil."""

from pydantic import Field

from meeplegym.agents.base import AgentOptions
from meeplegym.agents.heuristics.city_of_kings import REVISION, rate

__all__ = ["REVISION", "Options", "rate"]


class Options(AgentOptions):
    chelon: bool = Field(True, description="If false it leaves Chelon alone, and picks skills that do not need him.")
