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
    goal: float = weight("goal", 5.5)
    urgency: float = weight("urgency", 1.7)
    conquest: float = weight("conquest", 230)
    discovery: float = weight("discovery", 3.9)
    material: float = weight("material", 6.6)
    valuable: float = weight("valuable", 14)
    income: float = weight("income", 0.38)
    experience: float = weight("experience", 6.3)
    card: float = weight("card", 3.9)
    confidence: float = weight("confidence", 0.43)
    caution: float = weight("caution", 0.67)
    pace: float = weight("pace", 1.3)
    patience: float = weight("patience", 0.58)
    margin: float = weight("margin", 4.9)
    hall_until: float = weight("hall_until", 2.8)
    citadel_from: float = weight("citadel_from", 15)
    gold_dwelling: float = weight("gold_dwelling", 20)
    thrift: float = weight("thrift", 0.18)
    bargain: float = weight("bargain", 0.023)
    saving: float = weight("saving", 0.54)
    keep: float = weight("keep", 1.2)
    momentum: float = weight("momentum", 0.3)
    defiance: float = weight("defiance", 1.5)
    alarm: float = weight("alarm", 1.5)


ISLAND_OF_FIRE = RulesOfThumb(rate, Weights, revision=2)
BARBARIAN_BREAKOUT = RulesOfThumb(rate, BreakoutWeights, revision=2)
TENTACLE_SWAMPLAND = RulesOfThumb(rate, SwamplandWeights, revision=2)
