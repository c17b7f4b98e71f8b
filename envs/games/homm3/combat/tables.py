"""The figures that a fight's rules read, and the part of a unit's observation that its card fixes."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated

from meeplegym.envs.games.homm3.combat.state import ATTACKER, COLUMNS, DEFENDER, ROWS, SPACES, Stack, Unit
from meeplegym.envs.games.homm3.heroes.tables.cards import Catalogue
from meeplegym.envs.games.homm3.heroes.tables.rows import HERO_CARDS, HEROES, hero_mistakes
from meeplegym.envs.games.homm3.tables.abilities import Trait
from meeplegym.envs.games.homm3.tables.units import (
    MOST_CARDS,
    SIDE_SIZE,
    UNIT_CARDS,
    Cards,
    Kind,
    card_rows,
    card_table,
    unit_mistakes,
)
from meeplegym.envs.kit import Array, Float32, Int8, Mistake, Pack, Record, fill, only, per_pack, ratio

FIGHT_TABLES = (UNIT_CARDS, HERO_CARDS, HEROES)
LEAST_BUDGET, MOST_BUDGET = 2, 500
# Powers of two, by which division is quick and exact.
MOST_ATTACK, MOST_DEFENSE, MOST_HP, MOST_INITIATIVE, MOST_WORTH = 16, 4, 16, 32, 128


def fight_mistakes(pack: Pack) -> Iterator[Mistake]:
    yield from unit_mistakes(pack)
    yield from hero_mistakes(pack)


class UnitFeatures(Record):
    present: Float32
    waiting: Float32
    row: Float32
    column: Float32
    flying: Float32
    ranged: Float32
    attack: Float32
    defense: Float32
    hp: Float32
    damage: Float32
    initiative: Float32
    spare_hp: Float32
    attack_lost_on_flip: Float32
    stack_attack: Float32  # -1 for the Initiative token
    stack_defense: Float32  # -1 for the HP token
    worth: Float32
    activated: Float32
    retaliated: Float32
    defending: Float32
    paralysed: Float32
    power_spent: Float32
    boost_rounds: Float32
    active: Float32
    struck: Float32
    harm_from_active: Float32  # on a die of 0, as a share of the HP left
    harm_to_active: Float32  # by its retaliation, likewise
    trait: Annotated[Array[Float32], Trait]


class FreshRows(Record):
    """Each card's row before anything has happened to it. Copying one is quicker than working it out."""

    rows: Annotated[Array[UnitFeatures], MOST_CARDS]


@per_pack
def fresh_rows(pack: Pack) -> FreshRows:
    fresh, cards = FreshRows(), card_table(pack).cards
    for number, row in card_rows(pack).items():
        card, features = cards[number], fresh.rows[number]
        features.present, features.flying, features.ranged = 1, card.kind == Kind.FLYING, card.kind == Kind.RANGED
        features.attack, features.defense = ratio(card.attack, MOST_ATTACK), ratio(card.defense, MOST_DEFENSE)
        features.hp, features.spare_hp = ratio(card.hp, MOST_HP), ratio(cards[card.few].hp, MOST_HP)
        features.initiative, features.worth = ratio(card.initiative, MOST_INITIATIVE), ratio(card.worth, MOST_WORTH)
        features.attack_lost_on_flip = ratio(card.attack - cards[card.few].attack, 2) if card.few else 0
        for printed in row.printed:
            features.trait[printed.ability.trait] += printed.level
        fill(features.trait, [ratio(level, 1) for level in features.trait])
    return fresh


class Spot(Record):
    """A space in an observation."""

    row: Float32
    column: Float32
    neighbours: Annotated[Array[float], SPACES]  # 1 for each


class Lookups(Record):
    """What masks and observations would otherwise work out with branches that no processor can foresee."""

    views: Annotated[Array[Annotated[Array[int], SPACES]], 2]  # each space as a set, in the order that a side sees
    spots: Annotated[Array[Spot], SPACES]
    flag: Annotated[Array[Float32], 2]  # a bool as a number
    hp_share: Annotated[Array[Float32], MOST_HP + 1]


@cache
def lookups() -> Lookups:
    table = Lookups()
    fill(table.flag, (0.0, 1.0))
    fill(table.hp_share, (hp / MOST_HP for hp in range(MOST_HP + 1)))
    fill(table.views[ATTACKER], map(only, range(SPACES)))
    fill(table.views[DEFENDER], map(only, reversed(range(SPACES))))
    for space, spot in enumerate(table.spots):
        row, column = divmod(space, COLUMNS)
        spot.row, spot.column = row / (ROWS - 1), column / COLUMNS
        fill(spot.neighbours, (abs(at // COLUMNS - row) + abs(at % COLUMNS - column) == 1 for at in range(SPACES)))
    return table


class CombatTables(Record):
    units: Cards
    fresh: FreshRows
    lookups: Lookups
    stall_rounds: Int8
    grapple: bool
    stronger_wins_stall: bool
    stack_pool: Annotated[Array[Int8], Stack]
    secret_hands: bool
    catalogue: Catalogue


class Army(Record):
    units: Annotated[Array[Unit], SIDE_SIZE]
