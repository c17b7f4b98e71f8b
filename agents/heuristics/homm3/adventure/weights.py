"""The heuristic's weights. A worth is in gold, and the defaults are Island of Fire's."""

from typing import TYPE_CHECKING

from pydantic import Field

from meeplegym.agents.base import AgentOptions
from meeplegym.envs.kit import Record


class Weights(AgentOptions):
    goal: float = Field(25, ge=0, le=999, description="The worth of a step towards victory.")
    urgency: float = Field(2, ge=0, le=99, description="How many times more that is worth by the last round.")
    conquest: float = Field(30, ge=0, le=999, description="The worth of the enemy's last home, or of beating its hero.")
    discovery: float = Field(10, ge=0, le=999, description="The worth of revealing a tile.")
    material: float = Field(2.5, ge=0, le=99, description="The worth of a material that the town still needs.")
    valuable: float = Field(7.5, ge=0, le=99, description="The worth of a valuable that the town still needs.")
    income: float = Field(0.8, ge=0, le=9, description="The share of future income that counts now.")
    experience: float = Field(4, ge=0, le=99, description="The worth of a point of experience.")
    card: float = Field(4, ge=0, le=99, description="The worth of an Artifact.")
    confidence: float = Field(1, ge=0.01, le=99, description="Multiplies its estimate of its own strength.")
    caution: float = Field(1, ge=0, le=99, description="Multiplies the losses that it expects from a fight.")
    pace: float = Field(1.2, ge=0.01, le=99, description="Multiplies the damage that it expects to deal in a round.")
    patience: float = Field(1, ge=0.01, le=99, description="Movement added to each route when routes are compared.")
    margin: float = Field(4, ge=0, le=99, description="Movement kept for each further step towards victory.")
    hall_until: float = Field(3, ge=0, le=99, description="It builds the City Hall before this round.")
    citadel_from: float = Field(5, ge=0, le=99, description="It builds the Citadel from this round.")
    gold_dwelling: float = Field(15, ge=0, le=99, description="It saves for the gold dwelling until this round.")
    thrift: float = Field(0.6, ge=0, le=9, description="The power of a unit's price by which its strength is divided.")
    bargain: float = Field(0.02, ge=0, le=9, description="The least such value for which it buys a unit.")
    saving: float = Field(0.7, ge=0, le=9, description="Multiplies that value for a unit that it must save for.")
    keep: float = Field(0.9, ge=0, le=9, description="It discards cards worth less than this; Attack is 1.")
    momentum: float = Field(
        0, ge=0, le=99, description="Against a rival: what each mine held adds to the next's worth."
    )
    defiance: float = Field(
        0.8, ge=0, le=99, description="It defends a home unless the enemy is this many times stronger."
    )
    alarm: float = Field(0, ge=0, le=99, description="It keeps the gold for that with the enemy this few steps away.")


if TYPE_CHECKING:
    Settings = Weights
else:  # the same fields, as compiled rules read them
    Settings = type(Record)("Settings", (Record,), {"__annotations__": dict.fromkeys(Weights.model_fields, float)})
