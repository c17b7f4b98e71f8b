"""What a user may set in NavalCombat."""

from typing import Self

from pydantic import Field, field_validator, model_validator

from meeplegym.envs.games.homm3.combat.parameters import FightParameters, spelled_army
from meeplegym.envs.games.homm3.combat.tables import LEAST_BUDGET


class NavalCombatParameters(FightParameters):
    attacker: str | None = Field(None, description='Seat 0\'s army, as in "pack:griffins, few:marksmen"; else drawn.')
    defender: str | None = Field(None, description="Seat 1's army; else drawn.")
    budget: int = Field(60, ge=LEAST_BUDGET, le=500, description="The gold for each drawn army.")

    _spell_armies = field_validator("attacker", "defender", mode="before")(spelled_army)

    @model_validator(mode="after")
    def _enough_tokens(self) -> Self:
        self.check_tokens(0, self.attacker, self.defender)
        return self
