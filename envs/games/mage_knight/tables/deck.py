"""The Conquest deck and what is in a chest, as compiled rules read them."""

from enum import IntEnum
from typing import Annotated

from meeplegym.envs.games.mage_knight.tables.figures import FACTIONS, HIRING_FACTIONS
from meeplegym.envs.kit import Array, Int8, Int16, Record, rule

NO_CARD = 0
MOST_CARDS = 60  # of different names
MOST_COPIES = 20
MOST_TREASURES = 60
TRAP = 0  # its number, which is also that of a treasure that nobody has seen


class Effect(IntEnum):
    """What a card does. Each is named after the first card that has it."""

    NONE = 0
    TRIBUTE = 1
    SOLD_INTO_SLAVERY = 2
    DAY_TRADING = 3
    DEATH_OF_AN_AUNT = 4
    ELEMENTAL_ALLIANCE = 5  # the alliances are in the order of FACTIONS
    NECROPOLIS_ALLIANCE = 6
    BLACK_POWDER_ALLIANCE = 7
    ORC_ALLIANCE = 8
    KNIGHTS_ALLIANCE = 9
    ATLANTIS_ALLIANCE = 10
    MAGE_SPAWN_ALLIANCE = 11
    GHOST_TOWN = 12
    FORTIFY = 13
    RALLY = 14
    SECOND_WIND = 15
    FIELD_SURGEON = 16
    WAR_CRY = 17
    LEVEL_UP = 18
    BATON_PASS = 19
    LOST_TREASURE = 20
    NIGHTFALL = 21
    BANDITS = 22
    HARVEST = 23
    DRY_ROADS = 24
    QUIET_DAY = 25


AMOUNT = "{amount}"
EFFECTS = {
    Effect.TRIBUTE: "Gain {amount} gold.",
    Effect.SOLD_INTO_SLAVERY: "You may sell a captive that you hold for its points in gold.",
    Effect.DAY_TRADING: "You may swap this turn's actions for {amount} gold.",
    Effect.DEATH_OF_AN_AUNT: "Gain 1d{amount} gold.",
    **{
        Effect(Effect.ELEMENTAL_ALLIANCE + index): f"This turn all your settlements also offer {faction}."
        for index, faction in enumerate(FACTIONS[:HIRING_FACTIONS])
    },
    Effect.GHOST_TOWN: "A town of yours may take a token, which holds it until an enemy walks in.",
    Effect.FORTIFY: "A town of yours may become a fort, or a fort a castle.",
    Effect.RALLY: "Add {amount} to this turn's actions.",
    Effect.SECOND_WIND: "All your warriors lose their fatigue.",
    Effect.FIELD_SURGEON: "One of your free warriors may heal {amount} of its wounds.",
    Effect.WAR_CRY: "Your warriors have +{amount} attack this turn.",
    Effect.LEVEL_UP: "Everyone may pay {amount} gold per free captain: up a level, and healed in full.",
    Effect.BATON_PASS: "A free captain of yours may hand the rank to another of your free warriors.",
    Effect.LOST_TREASURE: "Place an unused chest, closed.",
    Effect.NIGHTFALL: "Nobody shoots until your next turn.",
    Effect.BANDITS: "Lose {amount} gold, or what you have.",
    Effect.HARVEST: "Gain {amount} gold for each of your settlements.",
    Effect.DRY_ROADS: "Your warriors have {amount} more inches of speed this turn.",
    Effect.QUIET_DAY: "Nothing happens.",
}


def effects_left_out(hero_captains: bool, chests: bool) -> tuple[Effect, Effect]:
    return Effect.BATON_PASS if hero_captains else Effect.LEVEL_UP, Effect.NIGHTFALL if chests else Effect.LOST_TREASURE


class Card(Record):
    effect: Effect
    amount: Int8
    copies: Int8


class Deck(Record):
    kinds: Int8  # one more than its last card's number
    size: Int16
    cards: Annotated[Array[Card], MOST_CARDS + 1]
    with_effect: Annotated[Array[int], Effect]  # a bit for each card
    copies_with_effect: Annotated[Array[Int16], Effect]


class Pile(Record):
    copies: Annotated[Array[Int8], MOST_CARDS + 1]


class Treasure(Record):
    value: Int16
    speed: Int8  # in inches
    attack: Int8
    defense: Int8


@rule
def in_gold(value: int) -> int:
    """Halves go up, which `round` would not do."""
    return (value + 50) // 100
