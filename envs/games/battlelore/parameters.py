"""What a user may set."""

import math
from fractions import Fraction
from typing import ClassVar

from pydantic import Field, ValidationInfo, field_validator

from meeplegym.envs.games.battlelore.state import ARMY_SIZE, HAND_SIZE, MOST_LEVEL
from meeplegym.envs.games.battlelore.tables.content import CONTENT, SCENARIOS, TERRAIN, UNITS
from meeplegym.envs.games.battlelore.tables.councils import Levels, councils_of, read_council, spelled_council
from meeplegym.envs.games.battlelore.tables.records import Economy
from meeplegym.envs.games.battlelore.tables.scenarios import SCENARIO_VERSION, Scenario
from meeplegym.envs.kit import BadInput, ContentRules, fill, name_or_document


class Parameters(ContentRules):
    data_files: ClassVar = CONTENT
    scenario: str | Scenario = Field(
        "three_fronts",
        description="A built-in scenario's name or a pack's, or a file, whose contents are then kept here.",
    )
    starting_lore: int = Field(2, ge=0, le=100, description="The lore that each side starts with.")
    draw_price: int = Field(3, ge=0, le=100, description="The lore that a new tactical card costs.")
    superiority_ratio: float = Field(
        2.0, ge=1, le=ARMY_SIZE, description="How many times the enemy's units of a branch in a section it takes."
    )
    superiority_lore: int = Field(1, ge=0, le=5, description="The lore for each superiority.")
    lore_per_face: int = Field(1, ge=0, le=5, description="The lore for each lore face that nothing else uses.")
    hand_limit_base: int = Field(
        2, ge=0, le=HAND_SIZE - MOST_LEVEL - 1, description="The tactical hand limit is this plus the highest level."
    )
    surcharge: int = Field(3, ge=0, le=100, description="The extra cost of a card whose general you lack.")
    card_removal: bool = Field(False, description="The optional rule: 5 or 10 cards of a missing general leave play.")
    council_levels: int = Field(6, ge=1, le=4 * MOST_LEVEL, description="The levels in a council that is drawn.")
    south_council: str | None = Field(
        None, description="Seat 0's leaders, as in \"commander:2, infantry:3\"; else the scenario's, or else drawn."
    )
    north_council: str | None = Field(None, description="Seat 1's leaders, likewise.")
    declare_all: bool = Field(
        False, description="Ask about each shared hex whose branch is being counted, even where no lore turns on it."
    )
    turn_limit: int = Field(40, ge=1, le=100, description="After this many turns each, the most banners win.")

    _spell_councils = field_validator("south_council", "north_council", mode="before")(spelled_council)

    @field_validator("scenario", mode="before")
    @classmethod
    def _read_scenario(cls, given: object, info: ValidationInfo) -> str | Scenario:
        pack = info.data["content"]
        chosen = name_or_document(given, pack[SCENARIOS], Scenario, SCENARIO_VERSION)
        if isinstance(chosen, str):
            return chosen
        if mistakes := [f"{key}: {message}" for key, message in chosen.mistakes(pack[UNITS], pack[TERRAIN])]:
            raise BadInput("\n".join(mistakes))
        return chosen.spelled(pack[UNITS], pack[TERRAIN])

    @property
    def battlefield(self) -> Scenario:
        scenario = self.content[SCENARIOS][self.scenario] if isinstance(self.scenario, str) else self.scenario
        return scenario.spelled(self.content[UNITS], self.content[TERRAIN])

    def economy(self) -> Economy:
        economy = Economy(**self.model_dump(include=set(Economy._shapes_)))
        ratio = Fraction(str(self.superiority_ratio))  # exact, where 1.1 * 10 as floats is more than 11
        fill(economy.superior, (max(math.ceil(ratio * enemies), 1) for enemies in range(ARMY_SIZE + 1)))
        return economy

    def councils(self, side: int) -> list[Levels]:
        """Those from which a side's council is drawn."""
        given = (self.south_council, self.north_council)[side] or self.battlefield.armies[side].council
        return [read_council(given)] if given else councils_of(self.council_levels)
