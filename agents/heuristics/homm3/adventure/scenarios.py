"""The adventure heuristic, weighted for each scenario."""

from meeplegym.agents.base import RulesOfThumb
from meeplegym.agents.heuristics.homm3.adventure.heuristic import rate
from meeplegym.agents.heuristics.homm3.adventure.weights import Weights, weight


class BreakoutWeights(Weights):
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


class SwamplandWeights(Weights):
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


ISLAND_OF_FIRE = RulesOfThumb(rate, Weights)
BARBARIAN_BREAKOUT = RulesOfThumb(rate, BreakoutWeights)
TENTACLE_SWAMPLAND = RulesOfThumb(rate, SwamplandWeights)
