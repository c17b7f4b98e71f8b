"""The unit cards: read from units.csv, and laid out for compiled rules."""

from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from meeplegym.envs.games.homm3.tables.abilities import Ability, Printed, parse_abilities
from meeplegym.envs.kit import Array, BadInput, Int8, Int16, Record, laying_out, match_name, read_table

SIDE_SIZE = 5

DATA = Path(__file__).parents[1] / "data"
MOST_CARDS = 128
NO_CARD = 0
FACTIONS = ("castle", "dungeon", "necropolis", "stronghold", "rampart")
FactionName = Annotated[str, AfterValidator(lambda name: match_name(name, FACTIONS, "faction"))]
UNITS_PER_FACTION = 7
GOLD_PER_VALUABLE = 6  # the Trading Post's price


class Kind(IntEnum):
    GROUND = 0
    FLYING = 1
    RANGED = 2


class Tier(IntEnum):
    BRONZE = 0
    SILVER = 1
    GOLD = 2
    AZURE = 3
    NONE = 4


class CardRow(BaseModel):
    """One side of a unit card. A Pack's price is what reinforcing the Few costs."""

    model_config = ConfigDict(frozen=True)

    id: str
    creature: str
    name: str
    group: str = ""
    tier: Literal["bronze", "silver", "gold", "azure", "none"]
    side: Literal["few", "pack", "neutral", "bank"]
    type: Literal["ground", "flying", "ranged"]
    attack: int = Field(ge=0, le=20)
    defense: int = Field(ge=0, le=20)
    hp: int = Field(ge=1, le=20)
    initiative: int = Field(ge=1, le=30)
    gold: int = Field(0, ge=0, le=99)
    valuables: int = Field(0, ge=0, le=9)
    copies: int = Field(1, ge=1, le=4)
    abilities: str = ""

    @field_validator("abilities")
    @classmethod
    def _known(cls, text: str) -> str:
        parse_abilities(text)
        return text

    @cached_property
    def printed(self) -> tuple[Printed, ...]:
        return parse_abilities(self.abilities)

    @property
    def title(self) -> str:
        return self.name if self.side == "bank" else f"{self.side.capitalize()} {self.name}"


class Power(Record):
    """An ability's parameters on one card. The amount is 0 for a card without it."""

    amount: Int8
    second: Int8
    faces: Int8  # a bit for each of -1, 0 and +1


class Card(Record):
    attack: Int8
    defense: Int8
    hp: Int8
    initiative: Int8
    kind: Kind
    tier: Tier
    few: Int16  # for a Pack, its other side
    pack: Int16  # for a Few, its other side
    faction: Int8
    worth: Int16  # in gold, both sides of a Pack together
    abilities: int  # a bit for each, which is quicker to ask than `powers`
    powers: Annotated[Array[Power], Ability]


class Cards(Record):
    cards: Annotated[Array[Card], MOST_CARDS]
    recruits: Annotated[Array[Annotated[Array[Int16], UNITS_PER_FACTION]], len(FACTIONS)]


@cache
def card_rows() -> dict[int, CardRow]:
    """Each card by its number, which starts at 1."""
    rows = read_table(DATA / "units.csv", CardRow)
    if len({row.id for row in rows}) < len(rows) or len(rows) >= MOST_CARDS:
        raise BadInput(f"units.csv must have fewer than {MOST_CARDS} cards, each with its own id")
    return dict(enumerate(rows, 1))


@cache
def card_numbers() -> dict[str, int]:
    return {row.id: number for number, row in card_rows().items()}


def _price(row: CardRow) -> int:
    """Bank units are not for sale, so their worth is the project's own."""
    return (
        row.gold + GOLD_PER_VALUABLE * row.valuables if row.side != "bank" else (row.attack + row.defense) * row.hp // 2
    )


@cache
@laying_out("units.csv")
def card_table() -> Cards:
    table, rows, numbers = Cards(), card_rows(), card_numbers()
    for number, row in rows.items():
        card = table.cards[number]
        card.attack, card.defense, card.hp, card.initiative = row.attack, row.defense, row.hp, row.initiative
        card.kind, card.tier, card.worth = Kind[row.type.upper()], Tier[row.tier.upper()], _price(row)
        if row.side == "pack":
            card.few = numbers[row.id.removesuffix("pack") + "few"]
            card.worth += _price(rows[card.few])
            table.cards[card.few].pack = number
        card.faction = FACTIONS.index(row.group) if row.group in FACTIONS else -1
        for printed in row.printed:
            faces = sum(1 << face + 1 for face in printed.faces)
            card.abilities |= 1 << printed.ability
            card.powers[printed.ability] = Power(amount=printed.amount, second=printed.second, faces=faces)
    for faction, name in enumerate(FACTIONS):
        for place, number in enumerate(n for n, row in rows.items() if (row.group, row.side) == (name, "few")):
            table.recruits[faction][place] = number
    return table
