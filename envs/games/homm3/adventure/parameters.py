"""What a user may set in each scenario."""

from typing import ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from meeplegym.envs.games.homm3.adventure.tables import geography
from meeplegym.envs.games.homm3.adventure.tables.geography import Placement
from meeplegym.envs.games.homm3.bank.tables import DIFFICULTIES
from meeplegym.envs.games.homm3.combat.parameters import CombatParameters, RivalParameters, entries
from meeplegym.envs.games.homm3.tables.units import FACTIONS
from meeplegym.envs.kit import BadInput, match_name

REWARD_UNITS = 4  # two Dragon Fly Hives and two Griffin Conservatories


class AdventureParameters(CombatParameters):
    scenario: ClassVar[str]
    enemy: ClassVar[str | None] = None

    difficulty: Literal["easy", "normal", "hard", "impossible"] = Field(
        "easy", description="Sets the guards, the banks' Stack tokens and the starting bonus."
    )
    combat: Literal["auto", "play"] = Field("auto", description="Whether a fixed policy fights the battles, or you do.")
    factions: str | None = Field(None, description='By seat, as in "castle, dungeon"; the rest are drawn.')
    layout: str | None = Field(None, description='The tiles\' places, as in "start 1 4 nw, far 2 1"; else the default.')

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
        return None if given is None else ", ".join(map(str, geography.read_layout(given)))

    def placements(self) -> list[Placement]:
        if self.layout is None:
            return geography.default_layout(self.scenario, self.seats)
        return geography.read_layout(self.layout)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(entries(self.factions or "")) > self.seats:
            raise BadInput(f"factions names more than the {self.seats} that play")
        if self.layout is not None:
            geography.check_layout(self.placements(), geography.default_layout(self.scenario, self.seats))
        self.check_tokens(DIFFICULTIES.index(self.difficulty) + 1 + REWARD_UNITS)
        return self


class IslandOfFireParameters(AdventureParameters):
    scenario: ClassVar[str] = "island_of_fire"

    @property
    def seats(self) -> int:
        return 1


class BarbarianBreakoutParameters(AdventureParameters):
    scenario: ClassVar[str] = "barbarian_breakout"
    enemy: ClassVar[str | None] = "stronghold"

    players: int = Field(2, ge=2, le=4, description="How many allies there are.")

    @property
    def seats(self) -> int:
        return self.players


class TentacleSwamplandParameters(AdventureParameters, RivalParameters):
    scenario: ClassVar[str] = "tentacle_swampland"
