"""The combat dials, as compiled rules read them."""

from typing import Annotated

from meeplegym.envs.kit import Array, Int8, Int32, Record, Terms, rule

MOST_FIGURES = 127  # numbered from 1, since figure 0 is none
RECRUITS = 33  # the actions that buy a figure, and so the most that can be on offer at once
MOST_CLICKS = 11
TOP_LEVEL = 5
INCHES_PER_HEX = 3
FACTIONS = (
    *("Elemental League", "Necropolis Sect", "Black Powder Rebels", "Orc Raiders"),
    *("Knights Immortal", "Atlantis Guild", "Mage Spawn", "Heroes"),
)
MAGE_SPAWN, HERO_FACTION = FACTIONS.index("Mage Spawn"), FACTIONS.index("Heroes")
HIRING_FACTIONS = HERO_FACTION


class Ability(Terms):
    AQUATIC = "Treats all water as clear ground."
    BATTLE_ARMOR = "+2 defense against shots."
    BATTLE_FURY = "Neither captures nor is captured."
    BERSERK = "As Battle Fury; it cannot shoot, and any captive of its dies."
    COMMAND = "Is never captured. As its turn starts, a 6 adds an action, and Demoralized neighbours heal 1."
    DEFEND = "Friends beside it use its defense if that is higher."
    DEMORALIZED = "Can only move, and not to a hex beside an enemy."
    DODGE = "Escapes a hit with 4 or more on a die."
    FLAME = "May shoot for 1 damage, with the same roll against the enemies beside the target."
    FLIGHT = "Ignores terrain, flies straight over obstacles, breaks away on 2 or more, and joins no column."
    FORCED_MARCH = "Its column moves at its speed."
    HEALING = "May heal a friend in front, if neither touches an enemy."
    MAGIC_BLAST = "May shoot through anything, and without cover, for 1d6 damage."
    MAGIC_ENHANCEMENT = "Shots by friends beside it deal 1 more."
    MAGIC_HEALING = "May heal a friend that touches no enemy, where a shot of its own could reach."
    MAGIC_IMMUNITY = "No Magic ability affects it."
    NIMBLE = "Has one free change of facing in its own turn, when it is picked."
    POLE_ARM = "An enemy that ends a move in front of it takes 1 damage."
    QUICKNESS = "Its move costs no action, though it still tires. It joins no column."
    RAM = "After a move, deals 1 damage to each enemy in front of it."
    REGENERATION = "May spend an action to heal 1d6 - 2."
    SNEAK_ATTACK = "Enemies get no free turn to face it, and its close damage from the rear is doubled."
    STEALTH = "Cannot be shot in or through hindering terrain."
    SWEEP = "May make one close roll against every enemy in front of it."
    TOUGHNESS = "Takes 1 less from attacks and abilities."
    VAMPIRISM = "Heals 1 when it deals close damage."
    WEAPON_MASTER = "May deal 1d6 in close combat in place of its damage."


class Click(Record):
    speed: Int8  # in inches
    attack: Int8
    defense: Int8
    damage: Int8
    abilities: Int32  # a bit for each


class Figure(Record):
    faction: Int8
    range: Int8  # in hexes
    targets: Int8
    wide_arc: bool
    length: Int8
    points: Annotated[Array[Int8], TOP_LEVEL + 1]  # by level, which is 0 for a troop
    clicks: Annotated[Array[Click], MOST_CLICKS]


class Offer(Record):
    """The figure that each recruit action buys, or none."""

    figures: Annotated[Array[Int8], RECRUITS]


class Town(Record):
    """What a settlement of one faction offers."""

    cheapest: Int8
    with_ally: Annotated[Array[Offer], HIRING_FACTIONS]  # with no alliance, it is its own ally


Figures = Annotated[Array[Figure], MOST_FIGURES + 1]


@rule
def in_hexes(inches: int) -> int:
    return (inches + INCHES_PER_HEX - 1) // INCHES_PER_HEX


@rule
def first_level(figure: Figure) -> int:
    """The level at which it is bought."""
    return 1 if figure.faction == HERO_FACTION else 0


def title(name: str) -> str:
    """An ability's or a terrain's name, as it is printed."""
    return name.replace("_", " ").title()
