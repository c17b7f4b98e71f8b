"""The rows of hero_cards.csv and heroes.csv, and how they must fit together."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from meeplegym.envs.games.homm3.heroes.tables.effects import GLOSSARY, Effect
from meeplegym.envs.games.homm3.heroes.tables.ways import WayRow, check_spell, read_way
from meeplegym.envs.games.homm3.tables.cells import FACTIONS, FactionName, Name, listed
from meeplegym.envs.games.homm3.tables.units import UNIT_CARDS, CardRow
from meeplegym.envs.kit import BadInput, Mistake, Pack, Pieces, Row, Sheet, find_name, fold, unknown_name

MOST_HERO_CARDS = 256  # with NO_HERO_CARD, so that a card's number fits in a byte
MOST_FAVOURITES = 60  # a bit for each
MOST_FURTHER_CARDS = 12
SPECIALTIES = {1: "I", 4: "IV", 6: "VI"}
_SPELL_COLUMNS = ("stronger_power", "stronger_effect", "strongest_power", "strongest_effect")


class HeroCardRow(Row):
    card: Name = Field(description="Its name.")
    kind: Literal["ability", "spell", "artifact", "empowered", "statistic", "specialty"] = Field(
        description="The first three have shared decks in the scenarios."
    )
    copies: int = Field(1, ge=1, le=6, description="How many lie in that deck.")
    grade: Literal["minor", "major", "relic"] | None = Field(None, description="An Artifact's rank.")
    effect: str = Field(description="Its first way: keywords with ; between them, as in attack:1;draw:1.")
    other_effect: str = Field("", description="Its second way. That of a Spell is always +1 Power.")
    expert_effect: str = Field("", description="Its second way, if that takes an expert use.")
    stronger_power: int = Field(0, ge=0, le=9, description="The Power that a Spell needs for its next form.")
    stronger_effect: str = Field("", description="That form.")
    strongest_power: int = Field(0, ge=0, le=9, description="The Power that a Spell needs for its last form.")
    strongest_effect: str = Field("", description="That form.")

    @field_validator("effect", "other_effect", "expert_effect", "stronger_effect", "strongest_effect")
    @classmethod
    def _playable(cls, text: str, info: ValidationInfo) -> str:
        if text or info.field_name == "effect":
            way = read_way(text)
            if info.data.get("kind") == "spell" and info.field_name not in ("other_effect", "expert_effect"):
                check_spell(read_way(info.data.get("effect", text)), way)
        return text.lower()

    @model_validator(mode="after")
    def _has_ways_of_its_kind(self) -> Self:
        spell = self.kind == "spell"
        for column in ("other_effect", "expert_effect") if spell else _SPELL_COLUMNS:
            if getattr(self, column):
                raise BadInput(f"{column} is not for a Spell" if spell else f"{column} is only for a Spell")
        if self.other_effect and self.expert_effect:
            raise BadInput("a card has two ways at most: give other_effect or expert_effect")
        if bool(self.stronger_power) != bool(self.stronger_effect):
            raise BadInput("stronger_power and stronger_effect go together")
        if (self.strongest_power or self.strongest_effect) and not (
            self.strongest_effect and 0 < self.stronger_power < self.strongest_power
        ):
            raise BadInput("strongest_effect follows stronger_effect, and needs a higher Power than it")
        recalls = [Effect.RECALL_SPELL in way.amounts for way in self.ways]
        if any(recalls) and not recalls[0]:
            raise BadInput("recall_spell must be in the first way too, or the card could take itself back for ever")
        return self

    @cached_property
    def ways(self) -> list[WayRow]:
        """In the order of `Entry.ways`."""
        second = "power:1" if self.kind == "spell" else self.other_effect or self.expert_effect
        written = [
            (self.effect, False, 0),
            (second, bool(self.expert_effect), 0),
            (self.stronger_effect, False, self.stronger_power),
            (self.strongest_effect, False, self.strongest_power),
        ]
        return [read_way(*one) for one in written if one[0]]


class HeroRow(Row):
    name: Name = Field(description="What `hero` calls it.")
    faction: FactionName = Field(description=f"One of {', '.join(FACTIONS)}. A Necropolis hero has no morale.")
    attack: int = Field(ge=0, le=6, description="The Attack cards in its starting deck.")
    defense: int = Field(ge=0, le=6, description="Its Defense cards.")
    power: int = Field(ge=0, le=6, description="Its Power cards.")
    knowledge: int = Field(ge=0, le=6, description="Its Knowledge cards.")
    ability: str = Field(description="Its starting Ability.")
    cards: str = Field("", description=f"Up to {MOST_FURTHER_CARDS} further cards for that deck, with ; between them.")

    @field_validator("cards")
    @classmethod
    def _few_enough(cls, text: str) -> str:
        if len(listed(text)) > MOST_FURTHER_CARDS:
            raise BadInput(f"it lists {len(listed(text))} cards, and the limit is {MOST_FURTHER_CARDS}")
        return text

    def deck(self, level: int) -> list[str]:
        statistics = {"Attack": self.attack, "Defense": self.defense, "Power": self.power, "Knowledge": self.knowledge}
        names = [name for name, count in statistics.items() for _ in range(count)]
        specialties = [f"{self.name} {numeral}" for needed, numeral in SPECIALTIES.items() if level >= needed]
        return [*names, "Magic Arrow", self.ability, *specialties, *listed(self.cards)]


def _ability_of(row: HeroCardRow) -> str | None:
    return row.card.partition(" ")[2] if row.kind == "empowered" else None


HERO_CARDS = Sheet(
    "hero_cards",
    HeroCardRow,
    key=("card",),
    most=MOST_HERO_CARDS - 1,
    about="A row is a card. The effects in one cell must be playable at the same moment and on the same unit. "
    'An Ability needs a second row, "Empowered" and its name. A single fight has only starting decks, so to play a '
    "new card there, add it to a hero's `cards` in heroes.csv.",
    glossary={"Card effects": GLOSSARY},
    pieces=Pieces(costs=("stronger_power", "strongest_power"), cosmetic=("copies",), together=_ability_of),
)
HEROES = Sheet(
    "heroes",
    HeroRow,
    key=("name",),
    most=100,
    about="A row is a hero and its starting deck, which also has a Magic Arrow and its Specialties. Those are "
    'three rows of hero_cards.csv: its name with " I", " IV" and " VI" after it.',
)


def favourites(pack: Pack) -> list[str]:
    """The creatures for which some card counts double."""
    return sorted({way.favourite for row in pack[HERO_CARDS].values() for way in row.ways} - {""})


def is_favourite(unit: CardRow, favourite: str) -> bool:
    return fold(unit.creature).endswith(fold(favourite))


def _card_mistakes(pack: Pack) -> Iterator[Mistake]:
    cards, units = pack[HERO_CARDS], pack[UNIT_CARDS].values()
    for key, row in cards.items():
        if row.kind == "ability":
            empowered = find_name(f"Empowered {key}", cards)
            if empowered is None or cards[empowered].kind != "empowered":
                yield Mistake(HERO_CARDS, key, None, f"an Ability needs a row 'Empowered {key}', of the kind empowered")
        for favourite in dict.fromkeys(way.favourite for way in row.ways if way.favourite):
            if not any(is_favourite(unit, favourite) for unit in units):
                creatures = dict.fromkeys(unit.creature for unit in units)
                yield Mistake(HERO_CARDS, key, None, unknown_name(favourite, creatures, "creature to double for:"))
    if (count := len(favourites(pack))) > MOST_FAVOURITES:
        message = f"cards count double for {count} creatures, and the limit is {MOST_FAVOURITES}: take out a `double`"
        yield Mistake(HERO_CARDS, None, None, message)


def hero_mistakes(pack: Pack) -> Iterator[Mistake]:
    yield from _card_mistakes(pack)
    cards = pack[HERO_CARDS]
    if find_name("Magic Arrow", cards) is None:
        yield Mistake(HERO_CARDS, None, None, "every hero starts with Magic Arrow: it can be changed, but not removed")
    for key, hero in pack[HEROES].items():
        named = {hero.ability: "ability"} | dict.fromkeys(listed(hero.cards), "cards")
        for name in (one for one in dict.fromkeys(hero.deck(max(SPECIALTIES))) if find_name(one, cards) is None):
            if name in named:
                yield Mistake(HEROES, key, named[name], unknown_name(name, cards, "hero card"))
            elif name != "Magic Arrow":
                yield Mistake(HEROES, key, None, f"its deck needs a row {name!r} in hero_cards.csv")
        if (ability := find_name(hero.ability, cards)) and cards[ability].kind != "ability":
            yield Mistake(HEROES, key, "ability", f"{ability!r} is no Ability: list it under `cards` instead")
