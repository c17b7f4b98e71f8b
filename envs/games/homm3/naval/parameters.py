"""What a user may set in NavalCombat."""

from typing import ClassVar, Self

from pydantic import Field, field_validator, model_validator

from meeplegym.envs.games.homm3.combat.parameters import FightParameters, RivalParameters, spelled_army
from meeplegym.envs.games.homm3.combat.tables import LEAST_BUDGET, MOST_BUDGET
from meeplegym.envs.games.homm3.naval.tables import CONTENT


class NavalCombatParameters(FightParameters, RivalParameters):
    data_files: ClassVar = CONTENT

    attacker: str | None = Field(None, description='Seat 0\'s army, as in "pack:griffins, few:marksmen"; else drawn.')
    defender: str | None = Field(None, description="Seat 1's army; else drawn.")
    budget: int = Field(60, ge=LEAST_BUDGET, le=MOST_BUDGET, description="The gold for each drawn army.")

    _spell_armies = field_validator("attacker", "defender", mode="before")(spelled_army)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        self.check_tokens(0, self.attacker, self.defender)
        if None in (self.attacker, self.defender):
            self.check_budget(self.budget)
        return self
