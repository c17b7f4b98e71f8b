"""What a user may set in each scenario."""

from typing import ClassVar, Literal, Self, cast

from pydantic import Field, field_validator, model_validator

from meeplegym.envs.games.homm3.adventure.tables import geography, maps
from meeplegym.envs.games.homm3.adventure.tables.content import CONTENT
from meeplegym.envs.games.homm3.adventure.tables.geography import Placement
from meeplegym.envs.games.homm3.adventure.tables.maps import MapRow, Scenario, ScenarioRow
from meeplegym.envs.games.homm3.bank.tables import DIFFICULTIES
from meeplegym.envs.games.homm3.combat.parameters import CombatParameters, RivalParameters, entries
from meeplegym.envs.games.homm3.tables.cells import DATA, FACTIONS
from meeplegym.envs.kit import BadInput, PresetRules, match_name

REWARD_UNITS = 4  # two Dragon Fly Hives and two Griffin Conservatories


class AdventureParameters(CombatParameters):
    data_files: ClassVar = CONTENT
    scenario: ClassVar[Scenario]
    enemy: ClassVar[str | None] = None

    difficulty: Literal["easy", "normal", "hard", "impossible"] = Field(
        "easy", description="Sets the guards, the banks' Stack tokens and the starting bonus."
    )
    combat: Literal["auto", "play"] = Field("auto", description="Whether a fixed policy fights the battles, or you do.")
    factions: str | None = Field(None, description='By seat, as in "castle, dungeon"; the rest are drawn.')
    layout: str | None = Field(None, description='The tiles\' places, as in "start 1 4 nw, far 2 1"; else the default.')
    minor_choices: bool = Field(
        True, description="Whether you pick a Search's top discard, the Pyramid's pile, and options past the 16th."
    )
    restack: bool = Field(True, description="Whether a Stacked unit that lost its token draws one for its next fight.")

    @property
    def seats(self) -> int:
        return 2

    @field_validator("factions", mode="before")
    @classmethod
    def _spell_factions(cls, given: object) -> str | None:
        playable = [faction for faction in FACTIONS if faction != cls.enemy]
        names = [] if given is None else [match_name(entry, playable, "faction") for entry in entries(given)]
        if len(set(names)) < len(names):
            raise BadInput("each player has a different faction")
        return ", ".join(names) or None

    @field_validator("layout", mode="before")
    @classmethod
    def _spell_layout(cls, given: object) -> str | None:
        return None if given is None else maps.spelled_layout(given)

    def figures(self) -> ScenarioRow:
        return self.content[maps.SCENARIOS][maps.SCENARIO_NAMES[self.scenario]]

    def map_row(self) -> MapRow:
        return cast(MapRow, maps.map_for(self.content, self.scenario, self.seats))  # a pack without one is refused

    def placements(self) -> list[Placement]:
        return geography.read_layout(self.layout or self.map_row().layout)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(entries(self.factions or "")) > self.seats:
            raise BadInput(f"factions names more than the {self.seats} that play")
        if self.layout is not None:
            maps.check_layout(self.placements(), self.map_row(), self.content)
        self.check_tokens(DIFFICULTIES.index(self.difficulty) + 1 + REWARD_UNITS)
        return self


class IslandOfFireParameters(AdventureParameters, PresetRules):
    presets: ClassVar = {"starter": {"content": DATA / "packs/island_starter"}, "challenge": {"difficulty": "hard"}}
    scenario: ClassVar = Scenario.ISLAND

    @property
    def seats(self) -> int:
        return 1


class BarbarianBreakoutParameters(AdventureParameters, PresetRules):
    presets: ClassVar = {"starter": {"content": DATA / "packs/breakout_starter"}, "challenge": {"difficulty": "hard"}}
    scenario: ClassVar = Scenario.BREAKOUT
    enemy: ClassVar[str | None] = "stronghold"

    players: int = Field(2, ge=2, le=4, description="How many allies there are.")

    @property
    def seats(self) -> int:
        return self.players


class TentacleSwamplandParameters(AdventureParameters, RivalParameters):
    scenario: ClassVar = Scenario.SWAMPLAND

    town_defences: bool = Field(
        True, description="Whether a Citadel gives Walls, a Gate and a Tower, and an attacked player may buy first."
    )
    flooded_capture_pays: bool = Field(False, description="Whether a flooded mine pays its first captor at once.")

    def stall_text(self, naval: bool) -> str:
        walled = self.town_defences and self.stall_winner == "stronger"
        return super().stall_text(naval) + " While a Wall or the Gate stands, the defender wins instead." * walled
