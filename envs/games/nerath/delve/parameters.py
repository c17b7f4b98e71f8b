"""What a user may set in `NerathDelve`."""

from typing import ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from meeplegym.envs.games.nerath.parameters.house_rules import HouseRules
from meeplegym.envs.games.nerath.parameters.notation import read_army, read_guardians, spelled_army, spelled_guardians
from meeplegym.envs.games.nerath.tables.content import (
    DELVE_CONTENT,
    FACE_DOWN_NAME,
    FIRST_GUARDIANS,
    GUARDIANS,
    TREASURES,
)
from meeplegym.envs.games.nerath.tables.figures import DUNGEONS, GuardianRow
from meeplegym.envs.games.nerath.tables.pieces import piece_rows
from meeplegym.envs.games.nerath.tables.troops import LEVELS, Army
from meeplegym.envs.kit import BadInput, PresetRules, spoken

RESTOCK = 2


class Parameters(HouseRules, PresetRules):
    data_files: ClassVar = DELVE_CONTENT
    presets: ClassVar = {
        "starter": {"rounds": 4, "target": 5, "level": 2, "content": FIRST_GUARDIANS},
        "challenge": {"target": 28},
    }
    swaps: bool = Field(True, description="At set-up, fighters may be swapped for rogues and wizards for priests.")
    traps: bool = Field(True, description="A battle starts with a trap check: a d8 for each guardian.")
    disarm_traps: bool = Field(True, description="The highest rogue rolls a d10 a level to disarm traps.")
    open_locks: bool = Field(True, description="The highest rogue rolls a d6 a level for a second treasure.")
    disarm_cancels: Literal["hits", "traps"] = Field(
        "hits", description="Whether a success cancels a trap's hit, or a trap before it is rolled."
    )
    rounds: int = Field(8, ge=1, le=30, description="The length of a campaign.")
    target: int = Field(
        22, ge=1, le=500, description="The victory points that win it, up to all that the treasures give."
    )
    dungeons: int = Field(DUNGEONS, ge=1, le=DUNGEONS, description="How many dungeons there are.")
    rumours: int = Field(2, ge=0, le=DUNGEONS, description="How many of them start with their guardian face up.")
    heroes: str = Field("2 fighter, wizard", description="The heroes that a campaign starts with; it may be empty.")
    gold: int | None = Field(None, ge=0, le=100, description="The starting gold; else a drawn realm's, 10 to 13.")
    income: int = Field(3, ge=0, le=50, description="The gold gained between rounds.")
    party: str | None = Field(None, description='No campaign, but one fight by these heroes: "2 fighter L3, rogue".')
    guardians: str | None = Field(
        None, description='That fight\'s guardians, as in "troll, face-down, 3d10 armor 7"; else two face down.'
    )
    level: int = Field(1, ge=1, le=LEVELS, description="The level of those in `party` or `heroes` who are given none.")

    _spell_heroes = field_validator("heroes", "party", mode="before")(spelled_army)
    _spell_guardians = field_validator("guardians", mode="before")(spelled_guardians)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.guardians is not None and self.party is None:
            raise BadInput("guardians are for a single fight, so give a party too")
        if self.party == "":
            raise BadInput("a party needs at least one hero")
        points = sum(row.copies * row.points for row in self.content[TREASURES].values())
        if self.party is None and self.target > points:
            raise BadInput(f"target={self.target} cannot be reached: all the treasures together give {points} points")
        self.starting_heroes()
        return self

    def starting_heroes(self) -> Army:
        troops = read_army(self.party or self.heroes, self.content, self.level)
        for troop in troops:
            if not troop.is_hero:
                name = spoken(piece_rows(self.content)[troop.piece].piece)
                raise BadInput(f"only heroes enter dungeons, and a {name} is not one")
        return self.army(troops, "the party")

    def given_guardians(self) -> list[GuardianRow | None]:
        return read_guardians(self.guardians or f"{RESTOCK} {FACE_DOWN_NAME}", self.content)

    def guardian_kinds(self) -> list[GuardianRow]:
        """The tokens, and then any that `guardians` describes."""
        return list(dict.fromkeys([*self.content[GUARDIANS].values(), *filter(None, self.given_guardians())]))
