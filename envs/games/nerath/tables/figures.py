"""The pieces, guardians and treasures, read from the data files."""

from enum import IntEnum, auto
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from meeplegym.envs.kit import BadInput, ModelT, match_name, read_table
from meeplegym.envs.kit import spoken as spoken

DIE_SIDES = (6, 8, 10, 12, 20)
D6, D8 = 0, 1  # places in DIE_SIDES
TO_HIT = 6
ARMORS = 3  # a guardian is hit on 6, 7 or 8
GUARDIAN_KINDS = TREASURE_KINDS = 12
MOST_GUARDIAN_DICE = 12
MOST_GUARDS = 4
_DATA = Path(__file__).parents[1] / "data"
_Sides = Literal["both", "attacker", "defender", "neither"]


class Piece(IntEnum):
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


class _Row(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @field_validator("die", check_fields=False)
    @classmethod
    def _real_die(cls, sides: int) -> int:
        if sides not in DIE_SIDES:
            raise BadInput("the dice are d6, d8, d10, d12 and d20")
        return sides


class PieceRow(_Row):
    piece: str
    cost: int = Field(ge=1, le=20)
    die: int
    first_strike: bool
    durable: bool
    attacking_dice: int = Field(ge=1, le=2)
    sea_dice: int = Field(ge=1, le=2)
    on_land: _Sides
    at_sea: _Sides


class GuardianRow(_Row):
    name: str
    copies: int = Field(0, ge=0, le=30)
    dice: int = Field(ge=1, le=MOST_GUARDIAN_DICE)
    die: int
    armor: int = Field(TO_HIT, ge=TO_HIT, lt=TO_HIT + ARMORS)
    first_strike: bool = False
    gold: int = Field(0, ge=0, le=20)


class TreasureRow(_Row):
    name: str
    copies: int = Field(ge=1, le=30)
    points: int = Field(ge=1, le=3)
    effect: Literal["gold", "income", "wand", "ward", "first_strike", "hero", "scouting"]
    amount: int = Field(ge=1, le=5)
    hero: Literal["fighter", "wizard", "rogue"] = "fighter"


def hit_chance(sides: int, armor: int = TO_HIT) -> float:
    return max(sides - armor + 1, 0) / sides


def _rows(name: str, model: type[ModelT], count: int) -> list[ModelT]:
    rows = read_table(_DATA / name, model)
    if len(rows) != count:
        raise BadInput(f"{_DATA / name} must have {count} rows, not {len(rows)}")
    return rows


@cache
def piece_rows() -> dict[Piece, PieceRow]:
    return {
        Piece[match_name(row.piece, Piece.__members__, "piece in pieces.csv:")]: row
        for row in _rows("pieces.csv", PieceRow, len(Piece))
    }


@cache
def guardian_rows() -> list[GuardianRow]:
    return _rows("guardians.csv", GuardianRow, GUARDIAN_KINDS)


@cache
def treasure_rows() -> list[TreasureRow]:
    return _rows("treasures.csv", TreasureRow, TREASURE_KINDS)
