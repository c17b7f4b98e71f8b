"""What is in the Conquest deck, and what is in a chest."""

from enum import IntEnum
from typing import Annotated, NamedTuple

from meeplegym.envs.games.mage_knight.tables.figures import FACTIONS, HIRING_FACTIONS
from meeplegym.envs.kit import Array, Int8, Int16, Record, rule

DECK_SIZE = 52
TRIBUTE_GOLD, DAY_TRADING_GOLD, BANDITS_GOLD, LEVEL_PRICE = 2, 4, 2, 5


class Card(IntEnum):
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


CARD_NAMES = tuple(card.name.lower() for card in Card)
CARD_KINDS = len(Card)


class Entry(NamedTuple):
    copies: int
    source: str
    effect: str


_BASE, _PRINTED, _OWN, _NAMED = "base game", "printed", "project's own", "base game's name, project's own details"
DECK = {
    Card.TRIBUTE: Entry(6, _BASE, "Gain 2 gold."),
    Card.SOLD_INTO_SLAVERY: Entry(4, _BASE, "You may sell a captive that you hold for its points in gold."),
    Card.DAY_TRADING: Entry(2, _BASE, "You may swap this turn's actions for 4 gold."),
    Card.DEATH_OF_AN_AUNT: Entry(1, _BASE, "Gain 1d6 gold."),
    **{
        Card(Card.ELEMENTAL_ALLIANCE + index): Entry(1, _BASE, f"This turn all your settlements also offer {faction}.")
        for index, faction in enumerate(FACTIONS[:HIRING_FACTIONS])
    },
    Card.GHOST_TOWN: Entry(2, _NAMED, "A town of yours may take a token, which holds it until an enemy walks in."),
    Card.FORTIFY: Entry(4, _OWN, "A town of yours may become a fort, or a fort a castle."),
    Card.RALLY: Entry(5, _OWN, "One more action this turn."),
    Card.SECOND_WIND: Entry(3, _OWN, "All your warriors lose their fatigue."),
    Card.FIELD_SURGEON: Entry(3, _OWN, "One of your free warriors may heal 2 clicks."),
    Card.WAR_CRY: Entry(2, _OWN, "Your warriors have +1 attack this turn."),
    Card.LEVEL_UP: Entry(1, _PRINTED, "Everyone may pay 5 gold per free captain: up a level, and healed in full."),
    Card.BATON_PASS: Entry(1, _NAMED, "A free captain of yours may hand the rank to another of your free warriors."),
    Card.LOST_TREASURE: Entry(1, _PRINTED, "Place an unused chest, closed."),
    Card.NIGHTFALL: Entry(1, _NAMED, "Nobody shoots until your next turn."),
    Card.BANDITS: Entry(3, _OWN, "Lose 2 gold, or what you have."),
    Card.HARVEST: Entry(2, _OWN, "Gain 1 gold for each of your settlements."),
    Card.DRY_ROADS: Entry(2, _OWN, "Your warriors have 3 more inches of speed this turn."),
    Card.QUIET_DAY: Entry(4, _OWN, "Nothing happens."),
}


class Pile(Record):
    copies: Annotated[Array[Int8], CARD_KINDS]


def deck_counts(hero_captains: bool, chests: bool) -> list[int]:
    out = (Card.NONE, Card.BATON_PASS if hero_captains else Card.LEVEL_UP)
    displaced = Card.NIGHTFALL if chests else Card.LOST_TREASURE
    return [0 if card in (*out, displaced) else DECK[card].copies for card in Card]


class Treasure(Record):
    value: Int16
    speed: Int8  # in inches
    attack: Int8
    defense: Int8


CHEST_DIAL = (
    Treasure(),  # the trap
    Treasure(value=250, speed=3),
    Treasure(value=450, attack=2),
    Treasure(value=625, defense=2),
    Treasure(value=875, attack=1, defense=1),
    Treasure(value=1500),
)
CHEST_POSITIONS = len(CHEST_DIAL)
TRAP = 0


@rule
def in_gold(value: int) -> int:
    """Halves go up, which `round` would not do."""
    return (value + 50) // 100
