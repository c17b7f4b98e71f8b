"""A row of each data file."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from meeplegym.envs.games.mage_knight.tables.board import Terrain
from meeplegym.envs.games.mage_knight.tables.deck import AMOUNT, MOST_COPIES, Card, Effect, Treasure
from meeplegym.envs.games.mage_knight.tables.figures import (
    FACTIONS,
    HERO_FACTION,
    MOST_CLICKS,
    TOP_LEVEL,
    Ability,
    Click,
    Figure,
    in_hexes,
    title,
)
from meeplegym.envs.kit import Row, fill, fold, match_name, snake_case

MOST_POINTS = 99
MOST_ON_A_CLICK = {"speed": 18, "attack": 20, "defense": 25, "damage": 9}
MOST_AMOUNT, MOST_BONUS = 20, 9
_SOURCES = ["printed", "base game", "base game's name, project's own details", "project's own", "pack"]
_ABILITY_NAMES = [title(ability.name) for ability in Ability]


def _free_name(name: str) -> str:
    if fold(name) in ("", "none"):
        raise ValueError(f"{name!r} cannot be a name, since a position could not tell it from none")
    return name


def _one_of(choices: list[str], what: str) -> AfterValidator:
    return AfterValidator(lambda name: match_name(name, choices, what))


def _click(written: str) -> Click:
    if not re.fullmatch(r"[0-9]{1,3}(/[0-9]{1,3}){3}", written):
        raise ValueError(f"{written!r} is not speed/attack/defense/damage, such as 8/7/15/1")
    values = dict(zip(MOST_ON_A_CLICK, map(int, written.split("/")), strict=True))
    for name, value in values.items():
        if value > MOST_ON_A_CLICK[name]:
            raise ValueError(f"the {name} in {written} can be at most {MOST_ON_A_CLICK[name]}")
    return Click(**values)


def _spans(abilities: str) -> list[tuple[Ability, range]]:
    """Each ability, with the clicks that show it, counted from 0."""
    found = []
    for entry in filter(None, map(str.strip, abilities.split(";"))):
        parts = re.fullmatch(r"(.*\S)\s+([0-9]{1,3})(?:\s*[-\N{EN DASH}]\s*([0-9]{1,3}))?", entry)
        if parts is None or not 1 <= int(parts[2]) <= int(parts[3] or parts[2]):
            raise ValueError(f"{entry!r} is not an ability and its clicks, such as Flight 1 or Battle Armor 1-3")
        ability = Ability(_ABILITY_NAMES.index(match_name(parts[1], _ABILITY_NAMES, "ability")))
        found.append((ability, range(int(parts[2]) - 1, int(parts[3] or parts[2]))))
    return found


class _NamedRow(Row):
    name: Annotated[str, AfterValidator(_free_name)] = Field(min_length=1, max_length=60, description="Its name.")

    @property
    def id(self) -> str:
        """Its name in a position, and in `view.data`."""
        return snake_case(re.sub(r"[- ]", "_", self.name))


class FigureRow(_NamedRow):
    faction: Annotated[str, _one_of(list(FACTIONS), "faction")] = Field(
        description=f"One of {', '.join(FACTIONS)}. Heroes are captains, and the rest are troops."
    )
    points: int = Field(ge=1, le=MOST_POINTS, description="Its price in gold. A hero's is for level 5.")
    range: int = Field(0, ge=0, le=12, description="In inches, three to a hex. With 0 it cannot shoot.")
    targets: int = Field(1, ge=1, le=2, description="The enemies that one shot can be aimed at.")
    arc: int = Field(90, ge=90, le=180, multiple_of=90, description="Its front arc, in degrees: 90 or 180.")
    clicks: str = Field(
        description=f"Its dial: 1 to {MOST_CLICKS} clicks with spaces between them, and for a hero at least "
        f"{TOP_LEVEL}. Each is speed/attack/defense/damage, at most {'/'.join(map(str, MOST_ON_A_CLICK.values()))}, "
        "with speed in inches. A hero's level 5 is the first click, and level 1 the fifth."
    )
    abilities: str = Field("", description="Each with the clicks that show it, as in `Flight 1; Demoralized 2-3`.")
    lower_levels: str = Field(
        "",
        description=f"A hero's points at levels 1 to 4, each from 1 to {MOST_POINTS}, with spaces between them. "
        "If it is empty, level L costs (7 + 5L) / 32 of `points`.",
    )

    @field_validator("clicks")
    @classmethod
    def _a_whole_dial(cls, clicks: str, info: ValidationInfo) -> str:
        hero = info.data.get("faction") == FACTIONS[HERO_FACTION]
        least, count = TOP_LEVEL if hero else 1, len([_click(click) for click in clicks.split()])
        if not least <= count <= MOST_CLICKS:
            raise ValueError(f"a {'hero' if hero else 'troop'} has {least} to {MOST_CLICKS} clicks, not {count}")
        return " ".join(clicks.split())

    @field_validator("abilities")
    @classmethod
    def _on_the_dial(cls, abilities: str, info: ValidationInfo) -> str:
        last = len(info.data["clicks"].split()) if "clicks" in info.data else MOST_CLICKS
        entries = []
        for ability, clicks in _spans(abilities):
            if clicks.stop > last:
                raise ValueError(f"{title(ability.name)} is on click {clicks.stop}, but the last click is {last}")
            entries.append(f"{title(ability.name)} {clicks.start + 1}" + f"-{clicks.stop}" * (len(clicks) > 1))
        return "; ".join(entries)

    @field_validator("lower_levels")
    @classmethod
    def _four_prices(cls, written: str, info: ValidationInfo) -> str:
        if written and info.data.get("faction", FACTIONS[HERO_FACTION]) != FACTIONS[HERO_FACTION]:
            raise ValueError("only a hero has levels, so leave it empty")
        if written and not re.fullmatch(r"[1-9][0-9]?(\s+[1-9][0-9]?){3}", written):
            raise ValueError(f"{written!r} is not four numbers from 1 to {MOST_POINTS}, such as 20 30 40 50")
        return written

    @property
    def is_hero(self) -> bool:
        return self.faction == FACTIONS[HERO_FACTION]

    @property
    def price(self) -> int:
        return self.points_at(int(self.is_hero))

    def points_at(self, level: int) -> int:
        """Only the top level's cost is printed. Ours rise evenly from 3/8 of it, so four recruits cost about 100."""
        if level in (0, TOP_LEVEL):
            return self.points
        if self.lower_levels:
            return int(self.lower_levels.split()[level - 1])
        return max((self.points * (7 + 5 * level) + 16) // 32, 1)

    def dial(self) -> list[Click]:
        dial = [_click(click) for click in self.clicks.split()]
        for ability, clicks in _spans(self.abilities):
            for click in clicks:
                dial[click].abilities |= 1 << ability
        return dial

    def laid_out(self) -> Figure:
        dial = self.dial()
        figure = Figure(faction=FACTIONS.index(self.faction), range=in_hexes(self.range), targets=self.targets)
        figure.wide_arc, figure.length = self.arc == 180, len(dial)
        fill(figure.points, map(self.points_at, range(TOP_LEVEL + 1)))
        fill(figure.clicks, dial)
        return figure


class CardRow(_NamedRow):
    copies: int = Field(ge=0, le=MOST_COPIES, description="How many are in the deck.")
    effect: Annotated[str, _one_of(list(Effect.glossary()), "effect")] = Field(description="What it does.")
    amount: int = Field(
        0, ge=0, le=MOST_AMOUNT, validate_default=True, description="The N of its effect, or 0 if that has none."
    )
    source: Annotated[str, _one_of(_SOURCES, "source")] = Field(
        "pack", description=f"Where the card comes from, which changes nothing in play: {'; '.join(_SOURCES)}."
    )

    @field_validator("amount")
    @classmethod
    def _suits_the_effect(cls, amount: int, info: ValidationInfo) -> int:
        effect = info.data.get("effect")
        if effect and (AMOUNT in Effect[effect.upper()].text) != (amount > 0):
            raise ValueError(f"{effect} has no amount, so give 0" if amount else f"{effect} needs an amount from 1")
        return amount

    @property
    def does(self) -> Effect:
        return Effect[self.effect.upper()]

    @property
    def text(self) -> str:
        return self.does.text.format(amount=self.amount)

    def laid_out(self, left_out: tuple[Effect, ...]) -> Card:
        return Card(effect=self.does, amount=self.amount, copies=0 if self.does in left_out else self.copies)


class TreasureRow(_NamedRow):
    copies: int = Field(1, ge=0, le=MOST_COPIES, description="How likely it is, beside the other rows.")
    value: int = Field(
        ge=0, le=9900, description="A hundred times its gold, or 0 for the trap. No two rows have the same."
    )
    speed: int = Field(0, ge=0, le=MOST_BONUS, description="Its holder's bonus, in inches.")
    attack: int = Field(0, ge=0, le=MOST_BONUS, description="Its holder's bonus.")
    defense: int = Field(0, ge=0, le=MOST_BONUS, description="Its holder's bonus.")

    @field_validator("speed", "attack", "defense")
    @classmethod
    def _none_in_a_trap(cls, bonus: int, info: ValidationInfo) -> int:
        if bonus and info.data.get("value") == 0:
            raise ValueError("a value of 0 makes it the trap, which has no bonus")
        return bonus

    def laid_out(self) -> Treasure:
        return Treasure(value=self.value, speed=self.speed, attack=self.attack, defense=self.defense)


class TerrainRow(Row):
    kind: Annotated[str, _one_of([kind.name.lower() for kind in Terrain], "terrain")] = Field(
        description=f"One of {', '.join(kind.name.lower() for kind in Terrain)}."
    )
    weight: int = Field(ge=0, le=100, description="How likely a piece is to be of this kind, beside the other rows.")
