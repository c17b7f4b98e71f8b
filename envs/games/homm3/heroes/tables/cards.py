"""The heroes and their cards, numbered and laid out for compiled rules."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.homm3.heroes.tables.effects import Aim, Effect, names_a_tier
from meeplegym.envs.games.homm3.heroes.tables.rows import (
    HERO_CARDS,
    HEROES,
    MOST_HERO_CARDS,
    HeroRow,
    favourites,
    is_favourite,
)
from meeplegym.envs.games.homm3.heroes.tables.ways import WayRow
from meeplegym.envs.games.homm3.tables.cells import as_word
from meeplegym.envs.games.homm3.tables.units import MOST_CARDS, card_rows
from meeplegym.envs.kit import Array, Byte, Float32, Int8, Int16, Named, Pack, Record, match_name, per_pack, ratio

NO_HERO_CARD = 0
LEVELS = 7
HAND_LIMITS = (0, 4, 4, 5, 5, 6, 6, 7)  # by level, like the next
EXPERT_USES = (0, 0, 1, 1, 2, 2, 3, 3)
FIRST, SECOND = 0, 1  # the two ways to play a card; a Spell's second is +1 Power, and its stronger casts follow
MOST_WAYS = 4
HeroCard = Annotated[Byte, Named("hero card")]
_NUMBERING = 112  # an observation has a built-in card's number as a share of this


class CardKind(IntEnum):
    ABILITY = 0  # the first three have shared decks
    SPELL = auto()
    ARTIFACT = auto()
    EMPOWERED = auto()
    STATISTIC = auto()
    SPECIALTY = auto()


class Way(Record):
    moments: Int16  # a bit for each
    aim: Aim
    expert: bool
    power: Int8
    tier: Int8  # one more than the highest tier that it can touch; 0 for any unit
    amounts: Annotated[Array[Int8], Effect]


class CardFeatures(Record):
    number: Float32  # among the built-in cards; below 0 for one that a pack adds, and 0 for an empty slot
    attack: Float32
    defense: Float32
    power: Float32
    damage: Float32  # negative for healing


class Entry(Record):
    kind: CardKind
    minor: bool
    moments: Int16  # of both ways together
    empowered: Byte  # an Ability's Empowered version
    features: CardFeatures
    ways: Annotated[Array[Way], MOST_WAYS]


class Catalogue(Record):
    cards: Annotated[Array[Entry], MOST_HERO_CARDS]
    favourites: Annotated[Array[int], MOST_CARDS]  # for each unit card, a bit for each `double` that it answers to
    magic_arrow: Byte


@per_pack
def way_rows(pack: Pack) -> dict[str, list[WayRow]]:
    return {name: row.ways for name, row in pack[HERO_CARDS].items()}


@per_pack
def card_names(pack: Pack) -> tuple[str, ...]:
    return ("none", *pack[HERO_CARDS])


def card_number(name: str, pack: Pack) -> int:
    names = card_names(pack)
    return names.index(name if name in pack[HERO_CARDS] else match_name(name, names, "card in hero_cards.csv:"))


def card_text(number: int, pack: Pack) -> str:
    return " | ".join(row.text for row in way_rows(pack)[card_names(pack)[number]])


@per_pack
def hero_rows(pack: Pack) -> dict[str, HeroRow]:
    return {as_word(name): row for name, row in pack[HEROES].items()}


def starting_cards(hero: HeroRow, level: int, pack: Pack) -> list[int]:
    return sorted(card_number(name, pack) for name in hero.deck(level))


def _way(row: WayRow, doubled: list[str]) -> Way:
    way = Way(expert=row.expert, power=row.power, aim=row.aim, moments=sum(1 << moment for moment in row.moments))
    for effect, amount in row.amounts.items():
        way.amounts[effect] = doubled.index(row.favourite) + 1 if effect == Effect.DOUBLE else amount
    way.tier = min((amount for effect, amount in row.amounts.items() if names_a_tier(effect)), default=0)
    return way


def _observed_numbers(pack: Pack) -> dict[str, float]:
    """A built-in card keeps its number whatever a pack removes, so that a trained policy still knows it."""
    numbers = {name: number / _NUMBERING for number, name in enumerate(pack.content.built_in[HERO_CARDS], 1)}
    added = [name for name in pack[HERO_CARDS] if name not in numbers]
    return numbers | {name: -number / MOST_HERO_CARDS for number, name in enumerate(added, 1)}


def _features(number: float, rows: list[WayRow]) -> CardFeatures:
    def best(*wanted: Effect) -> float:
        amounts = [row.amounts.get(effect, 0) for row in rows if not (row.expert or row.power) for effect in wanted]
        return ratio(max(amounts, key=abs), 4)

    return CardFeatures(
        number=number,
        attack=best(Effect.ATTACK, Effect.ANY_STAT, Effect.MIGHT),
        defense=best(Effect.DEFENSE, Effect.ANY_STAT, Effect.HEALTH),
        power=best(Effect.POWER),
        damage=best(Effect.DAMAGE) - best(Effect.HEAL),
    )


@per_pack
def catalogue(pack: Pack) -> Catalogue:
    table, doubled, observed = Catalogue(), favourites(pack), _observed_numbers(pack)
    table.magic_arrow = card_number("Magic Arrow", pack)
    for number, (name, row) in enumerate(pack[HERO_CARDS].items(), 1):
        entry = table.cards[number]
        entry.kind, entry.minor = CardKind[row.kind.upper()], row.grade == "minor"
        entry.features = _features(observed[name], row.ways)
        for index, way in enumerate(row.ways):
            entry.ways[index] = _way(way, doubled)
        entry.moments = entry.ways[FIRST].moments | entry.ways[SECOND].moments
        if entry.kind == CardKind.ABILITY:
            entry.empowered = card_number(f"Empowered {name}", pack)
    for number, unit in card_rows(pack).items():
        table.favourites[number] = sum(is_favourite(unit, one) << bit for bit, one in enumerate(doubled, 1))
    return table
