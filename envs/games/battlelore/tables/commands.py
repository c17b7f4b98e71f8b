"""Command cards, as their data file gives them."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, Field, ValidationInfo, field_validator

from meeplegym.envs.games.battlelore.state import ARMY_SIZE, MOST_COPIES
from meeplegym.envs.games.battlelore.tables.records import EQUAL_TO_COMMAND, Command, Sorting, Style
from meeplegym.envs.kit import BadInput, counted, fill, find_name

Quota = Literal["0", "1", "2", "3", "4", "5", "6", "command", "all"]

GROUPS = {
    "section": ("left", "centre", "right"),
    "weight": ("light", "medium", "heavy"),
    "branch": ("infantry", "cavalry", "artillery"),
    "reach": ("ranged", "close", "other"),
}
STYLES = {
    "scout": "then draw 2 and keep 1",
    "onslaught": "one connected group only, which may move 2 and fight in melee, but not shoot",
    "volley": "they do not move, and shoot twice but not at an adjacent enemy",
    "counter": "but if the enemy has played a card, repeat that instead, with left and right exchanged",
    "rolled": "roll as many dice as you hold cards: a helmet orders a unit of its weight and a lore face any unit; "
    "then reshuffle the deck",
}
_PLACES = {"left": "on the left", "centre": "in the centre", "right": "on the right"}


class CommandRow(BaseModel):
    name: str = Field(description="The card's.")
    copies: int = Field(ge=0, le=MOST_COPIES, description="In the deck.")
    sorting: Literal["section", "weight", "branch", "reach"] = Field(description="How it divides an army in three.")
    first: Quota = Field("0", description="The units that it orders in the first group; `command` is the hand's size.")
    second: Quota = Field("0", description="Likewise in the second.")
    third: Quota = Field("0", description="Likewise in the third.")
    any: int = Field(0, ge=0, le=6, description="More units that it orders, of any group.")
    dice: int = Field(0, ge=0, le=3, description="Added to the attacks of the units that it orders.")
    style: Literal["plain", "scout", "onslaught", "volley", "counter", "rolled"] = Field(
        "plain", description="A rule of its own."
    )

    @field_validator("first", "second", "third", mode="before")
    @classmethod
    def _spell_quota(cls, given: object) -> object:
        return str(given) if type(given) is int else given

    @field_validator("style")
    @classmethod
    def _suits_the_sorting(cls, style: str, info: ValidationInfo) -> str:
        if style == "rolled" and info.data.get("sorting", "weight") != "weight":
            raise BadInput("dice show weights, so a rolled card's sorting is weight")
        return style

    def record(self, mirrored: int) -> Command:
        command = Command(copies=self.copies, free=self.any, dice=self.dice, mirrored=mirrored)
        command.sorting, command.style = Sorting[self.sorting.upper()], Style[self.style.upper()]
        words = {"command": EQUAL_TO_COMMAND, "all": ARMY_SIZE}
        fill(command.quotas, (words.get(quota) or int(quota) for quota in self.quotas))
        return command

    @property
    def quotas(self) -> tuple[str, str, str]:
        return self.first, self.second, self.third

    @property
    def groups(self) -> tuple[str, str, str]:
        return GROUPS[self.sorting]

    @property
    def orders(self) -> str:
        quotas = zip(self.quotas, (_PLACES.get(group, group) for group in self.groups), strict=True)
        orders = [f"{quota.replace('command', 'N')} {group}" for quota, group in quotas if quota != "0"]
        orders = [] if self.style == "rolled" else orders
        return f"order {listed}" if (listed := ", ".join(orders + [f"any {self.any}"] * bool(self.any))) else ""

    @property
    def text(self) -> str:
        parts = (self.orders, STYLES.get(self.style), self.dice and f"+{counted(self.dice, 'die', 'dice')}")
        return "; ".join(part for part in parts if part) or "order no unit"

    def likeness(self, other: "CommandRow") -> tuple[int, ...]:
        groups = sum((one == "0") == (two == "0") for one, two in zip(self.quotas, other.quotas, strict=True))
        return self.sorting == other.sorting, self.style == other.style, groups, self.quotas == other.quotas

    def flipped(self) -> "CommandRow":
        """With left and right exchanged."""
        return self.model_copy(update={"first": self.third, "third": self.first} if self.sorting == "section" else {})


def mirror_of(row: CommandRow, rows: Mapping[str, CommandRow]) -> str | None:
    """The card that a counter attack carries out in answer to this one."""
    wanted = row.flipped().text
    return next((one.name for one in (row, *rows.values()) if one.text == wanted), None)


def with_mirrors(rows: Mapping[str, CommandRow]) -> dict[str, CommandRow]:
    """A card for one wing gets its twin for the other, with no copies, so that it can be countered."""
    every = dict(rows)
    for row in rows.values():
        if mirror_of(row, every) is None:
            name = row.name
            while find_name(name, every):
                name += "_mirrored"
            every[name] = row.flipped().model_copy(update={"name": name, "copies": 0})
    return every
