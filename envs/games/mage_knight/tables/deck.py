"""The Conquest deck and what is in a chest, as compiled rules read them."""

from typing import Annotated

from meeplegym.envs.games.mage_knight.tables.figures import FACTIONS
from meeplegym.envs.kit import Array, Int8, Int16, Record, Terms, counts_by, rule

NO_CARD = 0
MOST_CARDS = 60  # of different names
MOST_COPIES = 20
MOST_TREASURES = 60
TRAP = 0  # its number, which is also that of a treasure that nobody has seen
AMOUNT = "{amount}"
_ALLIANCE = "This turn all your settlements also offer {}."


class Effect(Terms):
    """What a card does. Each is named after the first card that has it."""

    NONE = ""
    TRIBUTE = "Gain {amount} gold."
    SOLD_INTO_SLAVERY = "You may sell a captive that you hold for its points in gold."
    DAY_TRADING = "You may swap this turn's actions for {amount} gold."
    DEATH_OF_AN_AUNT = "Gain 1d{amount} gold."
    ELEMENTAL_ALLIANCE = _ALLIANCE.format(FACTIONS[0])  # the alliances are in the order of FACTIONS
    NECROPOLIS_ALLIANCE = _ALLIANCE.format(FACTIONS[1])
    BLACK_POWDER_ALLIANCE = _ALLIANCE.format(FACTIONS[2])
    ORC_ALLIANCE = _ALLIANCE.format(FACTIONS[3])
    KNIGHTS_ALLIANCE = _ALLIANCE.format(FACTIONS[4])
    ATLANTIS_ALLIANCE = _ALLIANCE.format(FACTIONS[5])
    MAGE_SPAWN_ALLIANCE = _ALLIANCE.format(FACTIONS[6])
    GHOST_TOWN = "A town of yours may take a token, which holds it until an enemy walks in."
    FORTIFY = "A town of yours may become a fort, or a fort a castle."
    RALLY = "Add {amount} to this turn's actions."
    SECOND_WIND = "All your warriors lose their fatigue."
    FIELD_SURGEON = "One of your free warriors may heal {amount} of its wounds."
    WAR_CRY = "Your warriors have +{amount} attack this turn."
    LEVEL_UP = "Everyone may pay {amount} gold per free captain: up a level, and healed in full."
    BATON_PASS = "A free captain of yours may hand the rank to another of your free warriors."
    LOST_TREASURE = "Place an unused chest, closed."
    NIGHTFALL = "Nobody shoots until your next turn."
    BANDITS = "Lose {amount} gold, or what you have."
    HARVEST = "Gain {amount} gold for each of your settlements."
    DRY_ROADS = "Your warriors have {amount} more inches of speed this turn."
    QUIET_DAY = "Nothing happens."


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


Pile = counts_by(MOST_CARDS + 1)  # the copies of each card


class Treasure(Record):
    value: Int16
    speed: Int8  # in inches
    attack: Int8
    defense: Int8


@rule
def in_gold(value: int) -> int:
    """Halves go up, which `round` would not do."""
    return (value + 50) // 100
