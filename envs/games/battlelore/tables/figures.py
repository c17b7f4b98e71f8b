"""Units, terrain and command cards, as their data files give them."""

from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from meeplegym.envs.games.battlelore.state import ARMY_SIZE, COMMANDS, MOST_COPIES, MOST_FIGURES, Branch
from meeplegym.envs.games.battlelore.tables.board import MOST_RANGE
from meeplegym.envs.games.battlelore.tables.records import (
    EQUAL_TO_COMMAND,
    KINDS,
    MOST_BANNER_DICE,
    TERRAINS,
    Command,
    Entering,
    Ground,
    Kind,
    KindFeatures,
    Sorting,
    Style,
    Weapon,
    Weight,
)
from meeplegym.envs.kit import BadInput, ModelT, fill, laying_out, read_table

DATA = Path(__file__).parents[1] / "data"
TerrainName = Literal["open", "woods", "hill", "river", "ford", "bridge", "rampart"]
Quota = Literal["0", "1", "2", "3", "command", "all"]

_GROUPS = {
    "section": ("left", "centre", "right"),
    "weight": ("light", "medium", "heavy"),
    "branch": ("infantry", "cavalry", "artillery"),
    "reach": ("ranged", "close", "other"),
}
_PLACES = {"left": "on the left", "centre": "in the centre", "right": "on the right"}
_STYLE_WORDS = {
    "scout": "then draw 2 and keep 1",
    "onslaught": "one connected group only, which may move 2 and fight in melee, but not shoot",
    "volley": "they do not move, and shoot twice but not at an adjacent enemy",
    "counter": "but if the enemy has played a card, repeat that instead, with left and right exchanged",
    "rolled": "roll as many dice as you hold cards: a helmet orders a unit of its weight and a lore face any unit; "
    "then reshuffle the deck",
}


class UnitRow(BaseModel):
    name: str
    branch: Literal["infantry", "cavalry", "artillery"]
    weight: Literal["light", "medium", "heavy"]
    figures: int = Field(ge=1, le=MOST_FIGURES)
    dice: int = Field(ge=2, le=MOST_BANNER_DICE)
    move: int = Field(ge=0, le=4)
    march: int = Field(ge=1, le=4)
    range: int = Field(ge=1, le=MOST_RANGE)
    weapon: Literal["short_sword", "long_sword", "bow", "crossbow", "gun"]
    sets_up: bool = False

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
                branch=branch - 1, weight=weight - 1, speed=self.move / 4, range=self.range / MOST_RANGE
            ),
        )


class TerrainRow(BaseModel):
    name: TerrainName
    symbol: str = Field(min_length=1, max_length=1)
    entering: Literal["free", "stop", "climb", "impassable"]
    cap_out: int | None = Field(None, ge=1, le=MOST_BANNER_DICE)
    cap_in: int | None = Field(None, ge=1, le=MOST_BANNER_DICE)
    blocks_sight: bool = False
    bold: bool = False

    def cap_against(self, target: "TerrainRow") -> int:
        """The most dice in an attack from here. A hill shelters its unit only from below."""
        cap_in = None if self.name == target.name == "hill" else target.cap_in
        return min(self.cap_out or MOST_BANNER_DICE, cap_in or MOST_BANNER_DICE)

    def record(self) -> Ground:
        return Ground(
            terrain=list(terrains()).index(self.name),
            entering=Entering[self.entering.upper()],
            blocks_sight=self.blocks_sight,
            bold=self.bold,
        )


class CommandRow(BaseModel):
    name: str
    copies: int = Field(ge=1, le=MOST_COPIES)
    sorting: Literal["section", "weight", "branch", "reach"]
    first: Quota = "0"
    second: Quota = "0"
    third: Quota = "0"
    any: int = Field(0, ge=0, le=3)
    dice: int = Field(0, ge=0, le=1)
    style: Literal["plain", "scout", "onslaught", "volley", "counter", "rolled"] = "plain"

    @laying_out("commands.csv")
    def record(self) -> Command:
        rest, _, wing = self.name.rpartition("_")
        mirrored = {"left": f"{rest}_right", "right": f"{rest}_left"}.get(wing, self.name)
        command = Command(copies=self.copies, free=self.any, dice=self.dice, mirrored=list(commands()).index(mirrored))
        command.sorting, command.style = Sorting[self.sorting.upper()], Style[self.style.upper()]
        words = {"command": EQUAL_TO_COMMAND, "all": ARMY_SIZE}
        fill(command.quotas, (words.get(quota) or int(quota) for quota in (self.first, self.second, self.third)))
        return command

    @property
    def groups(self) -> tuple[str, str, str]:
        return _GROUPS[self.sorting]

    @property
    def text(self) -> str:
        groups = (_PLACES.get(group, group) for group in self.groups)
        quotas = zip((self.first, self.second, self.third), groups, strict=True)
        orders = [f"{quota.replace('command', 'N')} {group}" for quota, group in quotas if quota != "0"]
        orders += [f"any {self.any}"] if self.any else []
        parts = [f"order {', '.join(orders)}" if orders else "", _STYLE_WORDS.get(self.style, "")]
        return "; ".join(filter(None, [*parts, f"+{self.dice} die" if self.dice else ""]))


def _by_name(file: str, model: type[ModelT], count: int) -> dict[str, ModelT]:
    rows = read_table(DATA / file, model)
    named = {vars(row)["name"]: row for row in rows}
    if not len(rows) == len(named) == count:
        raise BadInput(f"{file} must have {count} rows, each with its own name")
    return named


@cache
def kinds() -> dict[str, UnitRow]:
    return _by_name("units.csv", UnitRow, KINDS)


@cache
def terrains() -> dict[str, TerrainRow]:
    return _by_name("terrain.csv", TerrainRow, TERRAINS)


@cache
def commands() -> dict[str, CommandRow]:
    """The counter attack comes first, so that a fresh state's latest command is one with nothing to repeat."""
    return _by_name("commands.csv", CommandRow, COMMANDS)
