"""The dice, the pieces' places, and a row of each data file."""

from enum import IntEnum, auto
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from meeplegym.envs.kit import BadInput, Row, Terms

DIE_SIDES = (6, 8, 10, 12, 20)
D6, D8 = 0, 1  # places in DIE_SIDES
TO_HIT = 6
ARMORS = 3  # a guardian is hit on 6, 7 or 8
GUARDIAN_KINDS = TREASURE_KINDS = 60  # that a pack has room for
MOST_GUARDIAN_DICE = 12
MOST_GUARDS, DUNGEONS = 4, 4
MOST_COST, MOST_COPIES, MOST_POINTS = 20, 30, 10
_Sides = Literal["both", "attacker", "defender", "neither"]


class Piece(IntEnum):
    """A place in the actions and the observation, named for the built-in piece that has it."""

    FIGHTER = 0
    WIZARD = auto()
    ROGUE = auto()
    PRIEST = auto()
    FOOTSOLDIER = auto()
    SIEGE_ENGINE = auto()
    MONSTER = auto()
    CASTLE = auto()
    STORM_ELEMENTAL = auto()
    DRAGON = auto()
    WARSHIP = auto()


HERO_TYPES = 4  # the first pieces


class Effect(Terms):
    """What a treasure gives besides its points."""

    GOLD = "`amount` gold at once."
    INCOME = "`amount` more gold each round."
    WAND = "`amount` d8 more in each First Strike."
    WARD = "Stops `amount` hits in each battle."
    FIRST_STRIKE = "Every `hero` of that type has First Strike."
    HERO = "`amount` free heroes of the type `hero`, if there is room."
    SCOUTING = "All guardians lie face up."


def _real_die(sides: int) -> int:
    if sides not in DIE_SIDES:
        nearest = min(DIE_SIDES, key=lambda real: abs(real - sides))
        raise BadInput(f"the dice are d6, d8, d10, d12 and d20. The nearest valid value is {nearest}")
    return sides


_Die = Annotated[int, AfterValidator(_real_die), Field(json_schema_extra={"enum": list(DIE_SIDES)})]


class PieceRow(Row):
    piece: str = Field(description="Its name, in letters.")
    cost: int = Field(ge=1, le=MOST_COST, description="Its price in gold; a hero's at level 1.")
    die: _Die = Field(description="The sides of its die. A rogue's is the next larger for each level gained.")
    first_strike: bool = Field(False, description="It rolls before the main volley.")
    durable: bool = Field(False, description="It has two hit points.")
    attacking_dice: int = Field(1, ge=1, le=2, description="How many dice it rolls for the attacker.")
    sea_dice: int = Field(1, ge=1, le=2, description="How many dice it rolls at sea.")
    on_land: _Sides = Field("both", description="The sides that it can fight for on land.")
    at_sea: _Sides = Field("neither", description="The sides that it can fight for at sea.")
    land_bag: int = Field(
        3, ge=0, le=MOST_COPIES, description="How many are in the bag for a market on land; of a hero, at each level."
    )
    sea_bag: int = Field(3, ge=0, le=MOST_COPIES, description="The same at sea.")
    always_on_sale: bool = Field(False, description="It is sold singly and without limit, and is never in the bag.")


class GuardianRow(Row):
    name: str = Field(description="Its name.")
    copies: int = Field(1, ge=0, le=MOST_COPIES, description="Its tokens. With none, it is met only when named.")
    dice: int = Field(ge=1, le=MOST_GUARDIAN_DICE, description="How many dice it rolls. They are its hit points too.")
    die: _Die = Field(description="The sides of each.")
    armor: int = Field(TO_HIT, ge=TO_HIT, le=TO_HIT + ARMORS - 1, description="The least roll that hits it.")
    first_strike: bool = Field(False, description="It rolls before the main volley.")
    gold: int = Field(0, ge=0, le=20, description="What it pays when slain, which also counts toward levels.")


class TreasureRow(Row):
    name: str = Field(description="Its name.")
    copies: int = Field(1, ge=0, le=MOST_COPIES, description="Its cards in the deck.")
    points: int = Field(ge=0, le=MOST_POINTS, description="Its victory points.")
    effect: Literal["gold", "income", "wand", "ward", "first_strike", "hero", "scouting"] = Field(
        description="What else it gives."
    )
    amount: int = Field(1, ge=1, le=5, description="How much or how many, where the effect has an amount.")
    hero: Literal["fighter", "wizard", "rogue", "priest"] = Field(
        "fighter", description="The type that `first_strike` and `hero` are about."
    )


def hit_chance(sides: int, armor: int = TO_HIT) -> float:
    return max(sides - armor + 1, 0) / sides
