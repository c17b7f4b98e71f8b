"""The heuristic for TentacleSwampland."""

from meeplegym.agents.heuristics.homm3.adventure import rate
from meeplegym.agents.heuristics.homm3.weights import Weights, weight

__all__ = ["REVISION", "Options", "rate"]
REVISION = 1


class Options(Weights):
    goal: float = weight("goal", 7.8)
    urgency: float = weight("urgency", 1.3)
    conquest: float = weight("conquest", 120)
    discovery: float = weight("discovery", 9.1)
    material: float = weight("material", 5.5)
    valuable: float = weight("valuable", 9.5)
    income: float = weight("income", 0.17)
    experience: float = weight("experience", 4.9)
    card: float = weight("card", 4.9)
    confidence: float = weight("confidence", 0.63)
    caution: float = weight("caution", 0.98)
    pace: float = weight("pace", 2.5)
    patience: float = weight("patience", 0.76)
    margin: float = weight("margin", 4.9)
    hall_until: float = weight("hall_until", 3.3)
    citadel_from: float = weight("citadel_from", 2.2)
    gold_dwelling: float = weight("gold_dwelling", 18)
    thrift: float = weight("thrift", 0.37)
    bargain: float = weight("bargain", 0.024)
    saving: float = weight("saving", 0.81)
    keep: float = weight("keep", 0.8)
