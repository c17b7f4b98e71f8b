"""The combat dials: read from figures.csv, and laid out for compiled rules."""

import re
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from meeplegym.envs.kit import (
    Array,
    BadInput,
    Int8,
    Int32,
    Record,
    laying_out,
    match_name,
    read_table,
    rule,
    snake_case,
)

HEROES, TROOPS = 8, 25
FIRST_HERO, FIRST_TROOP = 1, 1 + HEROES  # figure 0 is none
FIGURES = FIRST_TROOP + TROOPS
MOST_CLICKS = 11
TOP_LEVEL = 5
INCHES_PER_HEX = 3
FACTIONS = (
    *("Elemental League", "Necropolis Sect", "Black Powder Rebels", "Orc Raiders"),
    *("Knights Immortal", "Atlantis Guild", "Mage Spawn", "Heroes"),
)
MAGE_SPAWN, HERO_FACTION = FACTIONS.index("Mage Spawn"), FACTIONS.index("Heroes")
HIRING_FACTIONS = HERO_FACTION


class Ability(IntEnum):
    AQUATIC = 0
    BATTLE_ARMOR = 1
    BATTLE_FURY = 2
    BERSERK = 3
    COMMAND = 4
    DEFEND = 5
    DEMORALIZED = 6
    DODGE = 7
    FLAME = 8
    FLIGHT = 9
    FORCED_MARCH = 10
    HEALING = 11
    MAGIC_BLAST = 12
    MAGIC_ENHANCEMENT = 13
    MAGIC_HEALING = 14
    MAGIC_IMMUNITY = 15
    NIMBLE = 16
    POLE_ARM = 17
    QUICKNESS = 18
    RAM = 19
    REGENERATION = 20
    SNEAK_ATTACK = 21
    STEALTH = 22
    SWEEP = 23
    TOUGHNESS = 24
    VAMPIRISM = 25
    WEAPON_MASTER = 26


class Click(Record):
    speed: Int8  # in inches
    attack: Int8
    defense: Int8
    damage: Int8
    abilities: Int32  # a bit for each


class Figure(Record):
    faction: Int8
    range: Int8  # in hexes
    targets: Int8
    wide_arc: bool
    length: Int8
    points: Annotated[Array[Int8], TOP_LEVEL + 1]  # by level, which is 0 for a troop
    clicks: Annotated[Array[Click], MOST_CLICKS]


Figures = Annotated[Array[Figure], FIGURES]


@rule
def in_hexes(inches: int) -> int:
    return (inches + INCHES_PER_HEX - 1) // INCHES_PER_HEX


def title(name: str) -> str:
    """A card's or an ability's name, as it is printed."""
    return name.replace("_", " ").title().replace(" Of An ", " of an ")


class FigureRow(BaseModel):
    """Each click is speed/attack/defense/damage. An ability is followed by the clicks that show it."""

    model_config = ConfigDict(frozen=True)

    name: str
    faction: str
    points: int = Field(ge=1, le=99)
    range: int = Field(ge=0, le=12)
    targets: int = Field(ge=1, le=2)
    arc: int = Field(ge=90, le=180, multiple_of=90)
    clicks: str = Field(pattern=r"^(1?\d/1?\d/1?\d/[0-5] ?){1,11}$")
    abilities: str = ""

    @property
    def id(self) -> str:
        return snake_case(re.sub(r"[- ]", "_", self.name))

    @cached_property
    def dial(self) -> list[Click]:
        values = [map(int, click.split("/")) for click in self.clicks.split()]
        dial = [Click(speed=s, attack=a, defense=d, damage=harm) for s, a, d, harm in values]
        for entry in filter(None, map(str.strip, self.abilities.split(";"))):
            name, _, span = entry.rpartition(" ")
            first, _, last = span.partition("-")
            if not 1 <= int(first) <= int(last or first) <= len(dial):
                raise ValueError(f"{self.name} has no clicks {span}")
            for click in dial[int(first) - 1 : int(last or first)]:
                click.abilities |= 1 << Ability[match_name(name, Ability.__members__, "ability")]
        return dial

    @model_validator(mode="after")
    def _readable(self) -> Self:
        if match_name(self.faction, FACTIONS, "faction") == "Heroes" and len(self.dial) < TOP_LEVEL:
            raise ValueError(f"{self.name} needs a click for each level")
        return self

    def points_at(self, level: int) -> int:
        """Only the top level's cost is printed. Ours rise evenly from 3/8 of it, so four recruits cost about 100."""
        return self.points if level == 0 else (self.points * (7 + 5 * level) + 16) // 32

    def laid_out(self) -> Figure:
        faction = FACTIONS.index(match_name(self.faction, FACTIONS, "faction"))
        figure = Figure(faction=faction, range=in_hexes(self.range), targets=self.targets, length=len(self.dial))
        figure.wide_arc = self.arc == 180
        for level in range(TOP_LEVEL + 1):
            figure.points[level] = self.points_at(level)
        for index, click in enumerate(self.dial):
            figure.clicks[index] = click
        return figure


@cache
@laying_out("figures.csv")
def figure_rows() -> dict[int, FigureRow]:
    """Each figure by its number: the heroes, then the troops."""
    rows = read_table(Path(__file__).parents[1] / "data" / "figures.csv", FigureRow)
    if [row.laid_out().faction == HERO_FACTION for row in rows] != [True] * HEROES + [False] * TROOPS:
        raise BadInput(f"figures.csv must list {HEROES} heroes and then {TROOPS} troops")
    return dict(enumerate(rows, FIRST_HERO))
