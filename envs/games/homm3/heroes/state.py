"""A hero's hand, deck, discards and morale. A pile is an array whose cards come first, with zeros after them."""

from typing import Annotated

from meeplegym.envs.games.homm3.heroes.tables.cards import EXPERT_USES, HAND_LIMITS, HeroCard, hero_rows, starting_cards
from meeplegym.envs.kit import Array, Byte, Int8, Pack, Range, Record, fill

HAND_SLOTS, MOST_OWNED = 10, 44
Pile = Array[Byte]
Owed = Annotated[Int8, Range(0, 2 * HAND_SLOTS)]


class Hero(Record):
    hand: Annotated[Array[HeroCard], HAND_SLOTS]  # sorted, like the deck, whose order nobody knows
    deck: Annotated[Array[HeroCard], MOST_OWNED]
    discards: Annotated[Array[HeroCard], MOST_OWNED]  # the latest last
    # The latest discards, which no reshuffle takes until the next turn: else two cards could loop.
    spent: Annotated[Int8, Range(0, MOST_OWNED)]
    expert_uses: Annotated[Int8, Range(0, max(EXPERT_USES))]
    morale: Annotated[Int8, Range(-1, 1)]
    undead: bool
    despairing: bool  # discards the hand when its turn ends
    lucky: bool
    to_pay: Owed
    to_lose: Owed
    to_draw: Owed
    to_discard: Owed
    draws_for_spell: bool


def new_hero(name: str, level: int, pack: Pack) -> Hero:
    row = hero_rows(pack)[name]
    hero = Hero(expert_uses=EXPERT_USES[level], to_draw=HAND_LIMITS[level], undead=row.faction == "necropolis")
    fill(hero.deck, starting_cards(row, level, pack))
    return hero
