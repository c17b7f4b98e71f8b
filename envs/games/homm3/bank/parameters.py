"""What a user may set in CreatureBank."""

from typing import ClassVar, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from meeplegym.envs.games.homm3.bank.tables import CONTENT, DIFFICULTIES, ITEM_NAMES, bank_rows
from meeplegym.envs.games.homm3.combat.parameters import FightParameters, read_amounts, spelled_amounts, spelled_army
from meeplegym.envs.games.homm3.combat.tables import LEAST_BUDGET, MOST_BUDGET
from meeplegym.envs.kit import BadInput, PresetRules, match_name

# The project's own, in gold. Materials and valuables are at the Trading Post's prices.
LOOT_VALUES = dict(zip(ITEM_NAMES, (1, 2, 6, 2, 3, 0.5, 4, 0.5, 2, 3, 6, 4), strict=True))
MOST_LOOT_VALUE = 1000


class CreatureBankParameters(PresetRules, FightParameters):
    data_files: ClassVar = CONTENT
    presets: ClassVar = {"starter": {"difficulty": "easy"}, "challenge": {"difficulty": "impossible"}}

    bank: str | None = Field(None, description="Which bank; else one is drawn for each episode.")
    difficulty: Literal["easy", "normal", "hard", "impossible"] = Field("normal", description="1 to 4 Stack tokens.")
    army: str | None = Field(None, description='Up to five units, as in "pack:griffins, few:marksmen"; else drawn.')
    budget: int | None = Field(
        None, ge=LEAST_BUDGET, le=MOST_BUDGET, description="The gold for a drawn army; else the bank's."
    )
    loot_values: str = Field(spelled_amounts(LOOT_VALUES), description="Each item's worth in gold, for `loot`.")

    _spell_army = field_validator("army", mode="before")(spelled_army)

    @field_validator("bank")
    @classmethod
    def _spell_bank(cls, given: str | None, info: ValidationInfo) -> str | None:
        return None if given is None else match_name(given, bank_rows(info.data["content"]), "bank")

    @field_validator("loot_values", mode="before")
    @classmethod
    def _spell_values(cls, given: object) -> str:
        return spelled_amounts(read_amounts(given, LOOT_VALUES, 0, MOST_LOOT_VALUE))

    @property
    def stacks(self) -> int:
        return DIFFICULTIES.index(self.difficulty) + 1

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.army is not None and self.budget is not None:
            raise BadInput("a budget is for a drawn army, so give army or budget, not both")
        if "," in (self.hero or ""):
            raise BadInput("one hero raids a bank, so name one")
        if self.budget is not None:
            self.check_budget(self.budget)
        self.check_tokens(self.stacks, self.army)
        return self
