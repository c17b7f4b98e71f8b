"""The heuristic for BarbarianBreakout."""

from meeplegym.agents.heuristics.homm3.adventure import rate
from meeplegym.agents.heuristics.homm3.weights import Weights

__all__ = ["REVISION", "Options", "rate"]
REVISION = 1
Options = Weights
