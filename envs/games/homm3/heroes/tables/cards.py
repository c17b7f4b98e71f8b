"""The heroes and their cards: read from the data files, and laid out for compiled rules."""

from enum import IntEnum, auto
from functools import cache, cached_property
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from meeplegym.envs.games.homm3.heroes.tables import effects
from meeplegym.envs.games.homm3.heroes.tables.effects import (
    AGAINST_ENEMY,
    ANY_TIME,
    FAVOURITES,
    TIERS,
    Aim,
    Effect,
    Moment,
)
from meeplegym.envs.games.homm3.tables.units import DATA, MOST_CARDS, FactionName, card_rows
from meeplegym.envs.kit import (
    Array,
    BadInput,
    Float32,
    Int8,
    Int16,
    Named,
    Record,
    fold,
    laying_out,
    match_name,
    ratio,
    read_table,
)

MOST_HERO_CARDS = 112
NO_HERO_CARD = 0
LEVELS = 7
HAND_LIMITS = (0, 4, 4, 5, 5, 6, 6, 7)  # by level, like the next
EXPERT_USES = (0, 0, 1, 1, 2, 2, 3, 3)
SPECIALTIES = {1: "I", 4: "IV", 6: "VI"}
FIRST, SECOND = 0, 1  # the two ways to play a card; a Spell's second is +1 Power, and its stronger casts follow
MOST_WAYS = 4
HeroCard = Annotated[Int8, Named("hero card")]


class CardKind(IntEnum):
    ABILITY = 0  # the first three have shared decks
    SPELL = auto()
    ARTIFACT = auto()
    EMPOWERED = auto()
    STATISTIC = auto()
    SPECIALTY = auto()


class WayRow(BaseModel):
    """One way to play a card."""

    model_config = ConfigDict(frozen=True)

    card: str
    kind: Literal["ability", "spell", "artifact", "empowered", "statistic", "specialty"]
    copies: int = Field(1, ge=1, le=6)
    grade: Literal["", "minor", "major", "relic"] = ""
    expert: bool = False
    power: int = Field(0, ge=0, le=9)
    effect: str

    @model_validator(mode="after")
    def _has_known_effects(self) -> Self:
        assert self.amounts  # read now, so that a mistake gets its line's number
        return self

    @cached_property
    def amounts(self) -> dict[Effect, int]:
        found = {}
        for keyword, _, given in (entry.partition(":") for entry in self.effect.split(";")):
            effect = Effect[match_name(keyword, Effect.__members__, "card effect")]
            words = FAVOURITES if effect == Effect.DOUBLE else TIERS
            found[effect] = words.index(given) + 1 if given in words else int(given or 1)
        return found

    @cached_property
    def text(self) -> str:
        head = "expert: " if self.expert else f"at Power {self.power}: " if self.power else ""
        return head + ", ".join(effects.effect_text(*pair) for pair in self.amounts.items())


class HeroRow(BaseModel):
    """A hero, with the number of each Statistic in its starting deck."""

    model_config = ConfigDict(frozen=True)

    name: str
    faction: FactionName
    attack: int = Field(ge=0, le=6)
    defense: int = Field(ge=0, le=6)
    power: int = Field(ge=0, le=6)
    knowledge: int = Field(ge=0, le=6)
    ability: str

    @field_validator("ability")
    @classmethod
    def _spell_ability(cls, given: str) -> str:
        return match_name(given, way_rows(), "hero card")


class Way(Record):
    moments: Int16  # a bit for each
    aim: Aim
    expert: bool
    power: Int8
    tier: Int8  # one more than the highest tier that it can touch; 0 for any unit
    amounts: Annotated[Array[Int8], Effect]


class CardFeatures(Record):
    number: Float32  # in the catalogue; 0 for an empty slot
    attack: Float32
    defense: Float32
    power: Float32
    damage: Float32  # negative for healing


class Entry(Record):
    kind: CardKind
    minor: bool
    moments: Int16  # of both ways together
    empowered: Int8  # an Ability's Empowered version
    features: CardFeatures
    ways: Annotated[Array[Way], MOST_WAYS]


class Catalogue(Record):
    cards: Annotated[Array[Entry], MOST_HERO_CARDS]
    favourites: Annotated[Array[Int8], MOST_CARDS]  # for each unit card, the `double` that it answers to
    magic_arrow: Int8


@cache
def way_rows() -> dict[str, list[WayRow]]:
    """Each card's ways, in the order of `Entry.ways`."""
    cards: dict[str, list[WayRow]] = {}
    spellings: dict[str, str] = {}
    for row in read_table(DATA / "hero_cards.csv", WayRow):
        ways = cards.setdefault(spellings.setdefault(fold(row.card), row.card), [])
        ways.append(row)
        if row.kind == "spell" and len(ways) == 1:
            ways.append(WayRow(**row.model_dump() | {"effect": "power:1"}))
    if len(cards) >= MOST_HERO_CARDS or max(map(len, cards.values())) > MOST_WAYS:
        raise BadInput(f"hero_cards.csv must have fewer than {MOST_HERO_CARDS} cards, of at most three rows each")
    return cards


@cache
def card_names() -> tuple[str, ...]:
    return ("none", *way_rows())


def card_number(name: str) -> int:
    return card_names().index(name if name in way_rows() else match_name(name, card_names(), "card in hero_cards.csv:"))


def card_text(number: int) -> str:
    return " | ".join(row.text for row in way_rows()[card_names()[number]])


@cache
def hero_rows() -> dict[str, HeroRow]:
    return {row.name.lower().replace(" ", "_"): row for row in read_table(DATA / "heroes.csv", HeroRow)}


def starting_cards(hero: HeroRow, level: int = 1) -> list[int]:
    statistics = {"Attack": hero.attack, "Defense": hero.defense, "Power": hero.power, "Knowledge": hero.knowledge}
    names = [name for name, count in statistics.items() for _ in range(count)] + ["Magic Arrow", hero.ability]
    names += [f"{hero.name} {numeral}" for needed, numeral in SPECIALTIES.items() if level >= needed]
    return sorted(map(card_number, names))


def _way(row: WayRow) -> Way:
    way, moments = Way(expert=row.expert, power=row.power), set[Moment]()
    for effect, amount in row.amounts.items():
        when, aim = AGAINST_ENEMY[effect] if amount < 0 else (effect.moments, effect.aim)
        way.amounts[effect] = amount
        way.aim = max(way.aim, aim)
        way.tier = amount if "up to {word}" in effect.text else way.tier
        moments.update(when)
    way.moments = sum(1 << moment for moment in moments or ANY_TIME)
    return way


def _features(number: int, rows: list[WayRow]) -> CardFeatures:
    def best(*wanted: Effect) -> float:
        amounts = [row.amounts.get(effect, 0) for row in rows if not (row.expert or row.power) for effect in wanted]
        return ratio(max(amounts, key=abs), 4)

    return CardFeatures(
        number=number / MOST_HERO_CARDS,
        attack=best(Effect.ATTACK, Effect.ANY_STAT, Effect.MIGHT),
        defense=best(Effect.DEFENSE, Effect.ANY_STAT, Effect.HEALTH),
        power=best(Effect.POWER),
        damage=best(Effect.DAMAGE) - best(Effect.HEAL),
    )


@cache
@laying_out("hero_cards.csv")
def catalogue() -> Catalogue:
    table = Catalogue(magic_arrow=card_number("Magic Arrow"))
    for number, (name, rows) in enumerate(way_rows().items(), 1):
        entry = table.cards[number]
        entry.kind, entry.minor = CardKind[rows[0].kind.upper()], rows[0].grade == "minor"
        entry.features = _features(number, rows)
        for index, row in enumerate(rows):
            entry.ways[index] = _way(row)
        entry.moments = entry.ways[FIRST].moments | entry.ways[SECOND].moments
        if entry.kind == CardKind.ABILITY:
            entry.empowered = card_number(f"Empowered {name}")
    for number, unit in card_rows().items():
        matches = [index for index, creature in enumerate(FAVOURITES, 1) if unit.creature.endswith(creature)]
        table.favourites[number] = max(matches, default=0)
    return table
