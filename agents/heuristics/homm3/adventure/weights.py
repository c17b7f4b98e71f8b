"""The heuristic's weights, and their values in each scenario. A worth is in gold."""

from typing import Annotated

from pydantic import Field

from meeplegym.envs.kit import Record


class Settings(Record):
    goal: Annotated[float, Field(ge=0, le=999)]  # the worth of a step towards victory
    urgency: Annotated[float, Field(ge=0, le=99)]  # how many times more that is worth by the last round
    conquest: Annotated[float, Field(ge=0, le=999)]  # the worth of the enemy's last home, or of beating its hero
    discovery: Annotated[float, Field(ge=0, le=999)]  # the worth of revealing a tile
    material: Annotated[float, Field(ge=0, le=99)]  # the worth of a material that the town still needs
    valuable: Annotated[float, Field(ge=0, le=99)]  # the worth of a valuable that the town still needs
    income: Annotated[float, Field(ge=0, le=9)]  # the share of future income that counts now
    experience: Annotated[float, Field(ge=0, le=99)]  # the worth of a point of experience
    card: Annotated[float, Field(ge=0, le=99)]  # the worth of an Artifact
    confidence: Annotated[float, Field(ge=0.01, le=99)]  # multiplies its estimate of its own strength
    caution: Annotated[float, Field(ge=0, le=99)]  # multiplies the losses that it expects from a fight
    pace: Annotated[float, Field(ge=0.01, le=99)]  # multiplies the damage that it expects to deal in a round
    patience: Annotated[float, Field(ge=0.01, le=99)]  # movement added to each route when routes are compared
    margin: Annotated[float, Field(ge=0, le=99)]  # movement kept for each further step towards victory
    hall_until: Annotated[float, Field(ge=0, le=99)]  # it builds the City Hall before this round
    citadel_from: Annotated[float, Field(ge=0, le=99)]  # it builds the Citadel from this round
    gold_dwelling: Annotated[float, Field(ge=0, le=99)]  # it saves for the gold dwelling until this round
    thrift: Annotated[float, Field(ge=0, le=9)]  # the power of a unit's price by which its strength is divided
    bargain: Annotated[float, Field(ge=0, le=9)]  # the least such value for which it buys a unit
    saving: Annotated[float, Field(ge=0, le=9)]  # multiplies that value for a unit that it must save for
    keep: Annotated[float, Field(ge=0, le=9)]  # it discards cards worth less than this; Attack is 1
    momentum: Annotated[float, Field(ge=0, le=99)]  # against a rival: what each mine held adds to the next's worth
    defiance: Annotated[float, Field(ge=0, le=99)]  # it defends a home unless the enemy is this many times stronger
    alarm: Annotated[float, Field(ge=0, le=99)]  # it keeps the gold for that with the enemy this few steps away


_DEFAULTS = {  # for Island of Fire, Barbarian Breakout and Tentacle Swampland
    "goal": (25, 17, 5.5),
    "urgency": (2, 1.3, 1.7),
    "conquest": (30, 17, 230),
    "discovery": (10, 19, 3.9),
    "material": (2.5, 3.7, 6.6),
    "valuable": (7.5, 9.4, 14),
    "income": (0.8, 1.3, 0.38),
    "experience": (4, 13, 6.3),
    "card": (4, 2.6, 3.9),
    "confidence": (1, 0.8, 0.43),
    "caution": (1, 3.3, 0.67),
    "pace": (1.2, 0.97, 1.3),
    "patience": (1, 1.5, 0.58),
    "margin": (4, 1.4, 4.9),
    "hall_until": (3, 1.8, 2.8),
    "citadel_from": (5, 5.3, 15),
    "gold_dwelling": (15, 13, 20),
    "thrift": (0.6, 0.49, 0.18),
    "bargain": (0.02, 0.032, 0.023),
    "saving": (0.7, 0.82, 0.54),
    "keep": (0.9, 0.7, 1.2),
    "momentum": (0, 0, 0.3),
    "defiance": (0.8, 0.8, 1.5),
    "alarm": (0, 0, 1.5),
}
ISLAND, BREAKOUT, SWAMPLAND = ({name: row[column] for name, row in _DEFAULTS.items()} for column in range(3))
