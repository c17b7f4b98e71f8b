"""The heuristic as each of the three games offers it."""

from pydantic import Field

from meeplegym.agents.base import AgentOptions, RulesOfThumb
from meeplegym.agents.heuristics.city_of_kings.heuristic import rate


class NeobaOptions(AgentOptions):
    deep_learnins: bool = Field(True, description="If false it places no tokens, and picks skills that need none.")


class RapuilOptions(AgentOptions):
    chelon: bool = Field(True, description="If false it leaves Chelon alone, and picks skills that do not need him.")


class AlliesOptions(NeobaOptions, RapuilOptions):
    pass


NEOBA = RulesOfThumb(rate, NeobaOptions, revision=2)
RAPUIL = RulesOfThumb(rate, RapuilOptions, revision=2)
ANCIENT_ALLIES = RulesOfThumb(rate, AlliesOptions, revision=2)
