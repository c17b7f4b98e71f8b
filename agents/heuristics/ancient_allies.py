"""The heuristic for AncientAllies."""

from meeplegym.agents.heuristics import neoba, rapuil
from meeplegym.agents.heuristics.city_of_kings import REVISION, rate

__all__ = ["REVISION", "Options", "rate"]


class Options(neoba.Options, rapuil.Options):
    pass
