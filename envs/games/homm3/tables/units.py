"""The unit cards: read from units.csv, and laid out for compiled rules."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from meeplegym.envs.games.homm3.tables.abilities import GLOSSARY, Ability, Printed, parse_abilities, spelled_abilities
from meeplegym.envs.games.homm3.tables.cells import FACTIONS, LONGEST_NAME, Name, as_word, listable
from meeplegym.envs.kit import (
    Array,
    BadInput,
    Int8,
    Int16,
    Mistake,
    Pack,
    Pieces,
    Record,
    Sheet,
    fill,
    fold,
    match_name,
    per_pack,
)

SIDE_SIZE = 5
MOST_CARDS = 256  # with NO_CARD, so that a card's number fits in a byte
NO_CARD = 0
UNITS_PER_FACTION = 7  # as printed
MOST_RECRUITS = 32  # in a faction
GOLD_PER_VALUABLE = 6  # the Trading Post's price
_TIERS = {
    "few": ("bronze", "silver", "gold"),
    "pack": ("bronze", "silver", "gold"),
    "neutral": ("bronze", "silver", "gold", "azure"),
    "bank": ("none",),
}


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

    model_config = ConfigDict(frozen=True, validate_default=True)

    id: Annotated[str, AfterValidator(listable)] = Field(description="The row's own name, such as castle_monks_few.")
    creature: Annotated[Name, AfterValidator(as_word)] = Field(
        description='What an army calls it, as in "few:monks". A Few and its Pack have the same.'
    )
    name: str = Field(min_length=1, max_length=LONGEST_NAME, description="What players see.")
    side: Literal["few", "pack", "neutral", "bank"] = Field(description="A faction's unit has a few and a pack row.")
    group: str = Field("", description=f"The faction ({', '.join(FACTIONS)}) or the bank. A neutral has none.")
    tier: Literal["bronze", "silver", "gold", "azure", "none"] = Field(
        description="Only neutrals are azure. A bank's guards have none, and all others have one."
    )
    type: Literal["ground", "flying", "ranged"] = Field(description="How it moves and attacks.")
    attack: int = Field(ge=0, le=20, description="Attack.")
    defense: int = Field(ge=0, le=20, description="Defense.")
    hp: int = Field(ge=1, le=20, description="The HP of this side.")
    initiative: int = Field(ge=1, le=30, description="Initiative: the highest acts first.")
    gold: int = Field(0, ge=0, le=99, description="Its price. A Pack's is what reinforcing the Few costs.")
    valuables: int = Field(0, ge=0, le=9, description=f"Its price in valuables, each worth {GOLD_PER_VALUABLE} gold.")
    copies: int = Field(1, ge=1, le=4, description="How many guard its bank, or lie in its neutral deck.")
    abilities: Annotated[str, AfterValidator(spelled_abilities)] = Field(
        "", description="Keywords with ; between them, as in pierce:1;lightning:0|1:1."
    )

    @field_validator("name")
    @classmethod
    def _on_one_line(cls, name: str) -> str:
        if not name.isprintable():
            raise BadInput("a name is one line of text")
        return name

    @field_validator("group")
    @classmethod
    def _spell_group(cls, group: str, info: ValidationInfo) -> str:
        side = info.data.get("side")
        if side == "neutral" and group:
            raise BadInput("a neutral belongs to no faction or bank, so leave it empty")
        return match_name(group, FACTIONS, "faction") if side in ("few", "pack") else as_word(group)

    @field_validator("tier")
    @classmethod
    def _suits_the_side(cls, tier: str, info: ValidationInfo) -> str:
        if (side := info.data.get("side")) and tier not in _TIERS[side]:
            raise BadInput(f"the tier of a {side} card is {' or '.join(_TIERS[side])}, not {tier!r}")
        return tier

    @cached_property
    def printed(self) -> tuple[Printed, ...]:
        return parse_abilities(self.abilities)

    @property
    def title(self) -> str:
        return self.name if self.side == "bank" else f"{self.side.capitalize()} {self.name}"

    @property
    def price(self) -> int:
        """In gold. Bank units are not for sale, so their worth is the project's own."""
        if self.side == "bank":
            return (self.attack + self.defense) * self.hp // 2
        return self.gold + GOLD_PER_VALUABLE * self.valuables


def _card_of(row: CardRow) -> str | None:
    return f"{row.group}_{row.creature}" if _is_recruited(row) else None


def _is_recruited(row: CardRow) -> bool:
    return row.side in ("few", "pack")


UNIT_CARDS = Sheet(
    "units",
    CardRow,
    key=("id",),
    most=MOST_CARDS - 1,
    about="A row is one side of a unit card. A faction's unit is two rows, a Few and a Pack with the same `creature`. "
    f"Drawn armies buy from one faction, which has room for {MOST_RECRUITS} units. "
    "An ability's FACES are -1, 0 or 1, with | between them.",
    glossary={"Abilities": GLOSSARY},
    pieces=Pieces(
        costs=("gold", "valuables"),
        benefits=("attack", "defense", "hp", "initiative"),
        cosmetic=("creature", "name"),
        together=_card_of,
        chosen=_is_recruited,
    ),
)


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
    recruit: Int8  # its Few's place among the faction's
    worth: Int16  # in gold, both sides of a Pack together
    abilities: int  # a bit for each, which is quicker to ask than `powers`
    powers: Annotated[Array[Power], Ability]


Prices = Annotated[Array[Int16], 2]
"""Of recruiting a Few, and of reinforcing it."""


class Cards(Record):
    cards: Annotated[Array[Card], MOST_CARDS]
    recruits: Annotated[Array[Annotated[Array[Int16], MOST_RECRUITS]], len(FACTIONS)]  # each faction's Few cards
    prices: Annotated[Array[Annotated[Array[Prices], MOST_RECRUITS]], len(FACTIONS)]
    recruit_counts: Annotated[Array[Int8], len(FACTIONS)]
    cheapest: Annotated[Array[Int16], len(FACTIONS)]


@per_pack
def card_rows(pack: Pack) -> dict[int, CardRow]:
    """Each card by its number, which starts at 1."""
    return dict(enumerate(pack[UNIT_CARDS].values(), 1))


@per_pack
def card_numbers(pack: Pack) -> dict[str, int]:
    return {row.id: number for number, row in card_rows(pack).items()}


def recruits(pack: Pack, faction: str) -> list[int]:
    return [number for number, row in card_rows(pack).items() if (row.side, row.group) == ("few", faction)]


def least_budget(pack: Pack) -> int:
    """The price of the cheapest unit that a drawn army can have."""
    return min((row.price for row in pack[UNIT_CARDS].values() if row.side == "few"), default=0)


def unit_mistakes(pack: Pack) -> Iterator[Mistake]:
    firsts: dict[tuple[str, str, str], str] = {}
    for key, row in pack[UNIT_CARDS].items():
        first = firsts.setdefault((row.side, fold(row.creature), fold(row.group) * (row.side == "bank")), key)
        if first != key:
            yield Mistake(UNIT_CARDS, key, "creature", f"{first!r} is {row.side}:{row.creature} already")
    for key, row in pack[UNIT_CARDS].items():
        if wanted := {"few": "pack", "pack": "few"}.get(row.side):
            other = firsts.get((wanted, fold(row.creature), ""))
            if other is None:
                message = f"it has no {wanted} row with the creature {row.creature!r}: add or remove both sides"
                yield Mistake(UNIT_CARDS, key, "creature", message)
            elif row.side == "pack":
                for column in ("group", "tier"):
                    if getattr(row, column) != (few := getattr(pack[UNIT_CARDS][other], column)):
                        yield Mistake(UNIT_CARDS, key, column, f"its Few, {other!r}, has {few!r}, and they must agree")
    counts = {faction: len(recruits(pack, faction)) for faction in FACTIONS}
    for faction in (one for one in FACTIONS if counts[one] > MOST_RECRUITS):
        message = f"{faction} has {counts[faction]} units, and the limit is {MOST_RECRUITS}"
        yield Mistake(UNIT_CARDS, None, None, f"{message}: remove the Few and the Pack of some")
    if not any(counts.values()):
        yield Mistake(UNIT_CARDS, None, None, "no faction has a unit, so no army could be drawn")


@per_pack
def card_table(pack: Pack) -> Cards:
    table, rows = Cards(), card_rows(pack)
    fews = {fold(row.creature): number for number, row in rows.items() if row.side == "few"}
    for number, row in rows.items():
        card = table.cards[number]
        card.attack, card.defense, card.hp, card.initiative = row.attack, row.defense, row.hp, row.initiative
        card.kind, card.tier, card.worth = Kind[row.type.upper()], Tier[row.tier.upper()], row.price
        if row.side == "pack":
            card.few = fews[fold(row.creature)]
            card.worth += rows[card.few].price
            table.cards[card.few].pack = number
        card.faction = FACTIONS.index(row.group) if row.side in ("few", "pack") else -1
        for printed in row.printed:
            faces = sum(1 << face + 1 for face in printed.faces)
            card.abilities |= 1 << printed.ability
            card.powers[printed.ability] = Power(amount=printed.amount, second=printed.second, faces=faces)
    for faction, name in enumerate(FACTIONS):
        numbers = recruits(pack, name)
        fill(table.recruits[faction], numbers)
        table.recruit_counts[faction] = len(numbers)
        for place, few in enumerate(numbers):
            sides = few, table.cards[few].pack
            table.cards[few].recruit = table.cards[sides[1]].recruit = place
            fill(table.prices[faction][place], (rows[side].price for side in sides))
        table.cheapest[faction] = min((rows[number].price for number in numbers), default=0)
    return table
