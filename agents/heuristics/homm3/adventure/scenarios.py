"""The adventure heuristic, weighted for each scenario."""

from typing import Annotated, Any

from pydantic import create_model

from meeplegym.agents.base import RulesOfThumb
from meeplegym.agents.heuristics.homm3.adventure.heuristic import rate
from meeplegym.agents.heuristics.homm3.adventure.weights import Weights

_DEFAULTS = {  # for Barbarian Breakout, and for Tentacle Swampland
    "goal": (17, 5.5),
    "urgency": (1.3, 1.7),
    "conquest": (17, 230),
    "discovery": (19, 3.9),
    "material": (3.7, 6.6),
    "valuable": (9.4, 14),
    "income": (1.3, 0.38),
    "experience": (13, 6.3),
    "card": (2.6, 3.9),
    "confidence": (0.8, 0.43),
    "caution": (3.3, 0.67),
    "pace": (0.97, 1.3),
    "patience": (1.5, 0.58),
    "margin": (1.4, 4.9),
    "hall_until": (1.8, 2.8),
    "citadel_from": (5.3, 15),
    "gold_dwelling": (13, 20),
    "thrift": (0.49, 0.18),
    "bargain": (0.032, 0.023),
    "saving": (0.82, 0.54),
    "keep": (0.7, 1.2),
    "momentum": (0, 0.3),
    "defiance": (0.8, 1.5),
    "alarm": (0, 1.5),
}


def _weights(name: str, column: int) -> type[Weights]:
    """The same options, with one scenario's defaults."""
    fields: dict[str, Any] = {
        option: (Annotated[float, field], _DEFAULTS[option][column]) for option, field in Weights.model_fields.items()
    }
    return create_model(name, __base__=Weights, __module__=__name__, **fields)


BreakoutWeights, SwamplandWeights = _weights("BreakoutWeights", 0), _weights("SwamplandWeights", 1)


ISLAND_OF_FIRE = RulesOfThumb(rate, Weights, revision=2)
BARBARIAN_BREAKOUT = RulesOfThumb(rate, BreakoutWeights, revision=2)
TENTACLE_SWAMPLAND = RulesOfThumb(rate, SwamplandWeights, revision=2)
