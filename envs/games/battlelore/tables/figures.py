"""Units and terrain, as their data files give them."""

from typing import Literal

from pydantic import BaseModel, Field, ValidationInfo, field_validator

from meeplegym.envs.games.battlelore.state import MOST_FIGURES, Branch
from meeplegym.envs.games.battlelore.tables.board import MOST_RANGE
from meeplegym.envs.games.battlelore.tables.records import (
    MOST_BANNER_DICE,
    Entering,
    Ground,
    Kind,
    KindFeatures,
    Weapon,
    Weight,
)
from meeplegym.envs.kit import BadInput

OPEN = "open"  # the terrain of every hex that a scenario does not list
OBJECTIVE_SYMBOL = "!"
MOST_MOVE = 6
FAST = 4  # the move that an observation shows as 1
WEAPONS = {
    "short_sword": "Shields hit, but cavalry cancels one.",
    "long_sword": "Shields hit.",
    "bow": "Shields miss. One die fewer after a move.",
    "crossbow": "Shields hit, except in melee. One die fewer after a move.",
    "gun": "Shields are flags, but miss after a move and in a battle back.",
}
ENTERING = {
    "free": "A move goes on.",
    "stop": "A move ends here.",
    "climb": "A move ends here and the unit does not fight, unless it comes from another hex that is climbed.",
    "impassable": "No unit enters.",
}
_GOING = {"free": 0.0, "stop": 0.5, "climb": 0.75, "impassable": 1.0}


class UnitRow(BaseModel):
    name: str = Field(description="As scenarios name it.")
    branch: Literal["infantry", "cavalry", "artillery"] = Field(
        description="Superiority is counted by branch. Cavalry pursues, and artillery never gains ground."
    )
    weight: Literal["light", "medium", "heavy"] = Field(description="For the command cards that go by weight.")
    figures: int = Field(ge=1, le=MOST_FIGURES, description="The hits that destroy it.")
    dice: int = Field(ge=1, le=MOST_BANNER_DICE, description="In its attack.")
    move: int = Field(ge=0, le=MOST_MOVE, description="The hexes that it can go and still fight.")
    march: int = Field(ge=0, le=MOST_MOVE, description="The hexes that it can go without fighting; at least `move`.")
    range: int = Field(ge=1, le=MOST_RANGE, description="In hexes; 1 for melee alone.")
    weapon: Literal["short_sword", "long_sword", "bow", "crossbow", "gun"] = Field(description="How shields count.")
    sets_up: bool = Field(False, description="After a move, it cannot attack in that turn or its next.")

    @field_validator("march")
    @classmethod
    def _covers_the_move(cls, march: int, info: ValidationInfo) -> int:
        if march < info.data.get("move", 0):
            raise BadInput(f"a march is at least the unit's move, so the nearest valid value is {info.data['move']}")
        return march

    def record(self) -> Kind:
        branch, weight = Branch[self.branch.upper()], Weight[self.weight.upper()]
        return Kind(
            **self.model_dump(include={"figures", "dice", "move", "march", "range", "sets_up"}),
            branch=branch,
            weight=weight,
            weapon=Weapon[self.weapon.upper()],
            plain_faces=1 if self.weapon in ("bow", "gun") else 2,
            menace=max(self.move + 1, self.range),
            groups=(0, 2 * weight, 2 * branch, 0 if self.range > 1 else 2),
            features=KindFeatures(
                branch=branch - 1, weight=weight - 1, speed=min(self.move / FAST, 1), range=self.range / MOST_RANGE
            ),
        )


class TerrainRow(BaseModel):
    name: str = Field(description="As scenarios name it.")
    symbol: str = Field(min_length=1, max_length=1, description="Its own character on the text map.")
    entering: Literal["free", "stop", "climb", "impassable"] = Field(description="What it does to a move.")
    cap_out: int | None = Field(None, ge=1, le=MOST_BANNER_DICE, description="The most dice in an attack from it.")
    cap_in: int | None = Field(None, ge=1, le=MOST_BANNER_DICE, description="The most dice in an attack on it.")
    blocks_sight: bool = Field(False, description="It cuts a line of sight that crosses it.")
    bold: bool = Field(False, description="A unit on it may ignore a flag.")
    high: bool = Field(
        False, description="A hill: it has no `cap_in` against another, and does not block sight within itself."
    )
    look: Literal["grass", "trees", "slope", "water", "shallows", "planks", "wall"] = Field(
        "grass", description="Its colour and sign in pictures."
    )

    @field_validator("symbol")
    @classmethod
    def _shows(cls, symbol: str) -> str:
        if symbol in (" ", OBJECTIVE_SYMBOL) or not symbol.isprintable():
            raise BadInput(f"a symbol must be visible, and {OBJECTIVE_SYMBOL} marks objectives")
        return symbol

    def cap_against(self, target: "TerrainRow") -> int:
        """The most dice in an attack from here. A hill shelters its unit only from below."""
        cap_in = None if self.high and target.high else target.cap_in
        return min(self.cap_out or MOST_BANNER_DICE, cap_in or MOST_BANNER_DICE)

    @property
    def features(self) -> tuple[float, float]:
        """Its values in the observation's `going` and `cover` planes."""
        shelter = 0.0 if self.cap_in is None else 0.5 if self.high else 0.75
        return _GOING[self.entering], shelter + 0.25 * self.bold

    def record(self, number: int) -> Ground:
        entering = Entering[self.entering.upper()]
        return Ground(terrain=number, entering=entering, blocks_sight=self.blocks_sight, bold=self.bold)
