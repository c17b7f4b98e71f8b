"""The figures that a fight's rules read, and the part of a unit's observation that its card fixes."""

from functools import cache
from typing import Annotated

from meeplegym.envs.games.homm3.combat.state import Stack, Unit
from meeplegym.envs.games.homm3.heroes.tables.cards import Catalogue
from meeplegym.envs.games.homm3.tables.abilities import Trait
from meeplegym.envs.games.homm3.tables.units import MOST_CARDS, SIDE_SIZE, Cards, Kind, card_rows, card_table
from meeplegym.envs.kit import Array, Float32, Int8, Record, ratio

LEAST_BUDGET = 2  # every faction has a unit at this price
# Powers of two, by which division is quick and exact.
MOST_ATTACK, MOST_DEFENSE, MOST_HP, MOST_INITIATIVE, MOST_WORTH = 16, 4, 16, 32, 128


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


@cache
def fresh_rows() -> FreshRows:
    fresh, cards = FreshRows(), card_table().cards
    for number, row in card_rows().items():
        card, features = cards[number], fresh.rows[number]
        features.present, features.flying, features.ranged = 1, card.kind == Kind.FLYING, card.kind == Kind.RANGED
        features.attack, features.defense = ratio(card.attack, MOST_ATTACK), ratio(card.defense, MOST_DEFENSE)
        features.hp, features.spare_hp = ratio(card.hp, MOST_HP), ratio(cards[card.few].hp, MOST_HP)
        features.initiative, features.worth = ratio(card.initiative, MOST_INITIATIVE), ratio(card.worth, MOST_WORTH)
        features.attack_lost_on_flip = ratio(card.attack - cards[card.few].attack, 2) if card.few else 0
        for printed in row.printed:
            features.trait[printed.ability.trait] += printed.level
    return fresh


class CombatTables(Record):
    units: Cards
    fresh: FreshRows
    stall_rounds: Int8
    stack_pool: Annotated[Array[Int8], Stack]
    secret_hands: bool
    catalogue: Catalogue


class Army(Record):
    units: Annotated[Array[Unit], SIDE_SIZE]
