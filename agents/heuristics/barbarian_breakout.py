"""The heuristic for BarbarianBreakout."""

from meeplegym.agents.heuristics.homm3.adventure import rate
from meeplegym.agents.heuristics.homm3.weights import Weights, weight

__all__ = ["REVISION", "Options", "rate"]
REVISION = 1


class Options(Weights):
    goal: float = weight("goal", 17)
    urgency: float = weight("urgency", 1.3)
    conquest: float = weight("conquest", 17)
    discovery: float = weight("discovery", 19)
    material: float = weight("material", 3.7)
    valuable: float = weight("valuable", 9.4)
    income: float = weight("income", 1.3)
    experience: float = weight("experience", 13)
    card: float = weight("card", 2.6)
    confidence: float = weight("confidence", 0.8)
    caution: float = weight("caution", 3.3)
    pace: float = weight("pace", 0.97)
    patience: float = weight("patience", 1.5)
    margin: float = weight("margin", 1.4)
    hall_until: float = weight("hall_until", 1.8)
    citadel_from: float = weight("citadel_from", 5.3)
    gold_dwelling: float = weight("gold_dwelling", 13)
    thrift: float = weight("thrift", 0.49)
    bargain: float = weight("bargain", 0.032)
    saving: float = weight("saving", 0.82)
    keep: float = weight("keep", 0.7)
