"""The Creature Banks: their guards and their loot."""

from enum import IntEnum, auto
from functools import cache
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from meeplegym.envs.games.homm3.combat.rules.board import CORNERS
from meeplegym.envs.games.homm3.combat.state import Board, Standing, Unit
from meeplegym.envs.games.homm3.combat.tables import LEAST_BUDGET, Army, CombatTables
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.games.homm3.tables.units import DATA, card_rows
from meeplegym.envs.kit import Array, BadInput, Int8, Int16, Record, match_name, read_toml, validated

BANKS = 12
DRAWN = -1  # in place of a bank
DIFFICULTIES = ("easy", "normal", "hard", "impossible")  # which deal 1 to 4 Stack tokens


class Item(IntEnum):
    GOLD = 0
    MATERIALS = auto()
    VALUABLES = auto()
    MORALE = auto()
    SPELL_SEARCHES = auto()
    SPELL_CARDS = auto()
    ARTIFACT_SEARCHES = auto()
    ARTIFACT_CARDS = auto()
    CARD_SWAPS = auto()  # Remove a card, then Search (5) its deck
    DRAGON_FLIES = auto()
    GRIFFINS = auto()
    STACKED_UNITS = auto()  # the unit won is Stacked


ITEMS = len(Item)
ITEM_NAMES = tuple(item.name.lower() for item in Item)
Loot = Annotated[Array[Int8], Item]
Amounts = dict[str, Annotated[int, Field(ge=-9, le=99)]]


class BankRow(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    pile: Literal["far", "near"]
    budget: int = Field(ge=LEAST_BUDGET, le=500)
    reward: Amounts
    per_stack: Amounts = {}
    per_stack_or: Amounts = {}
    once: Amounts = {}
    once_needs: int = Field(1, ge=1, le=len(CORNERS))


class Bank(Record):
    guards: Army
    near: bool
    budget: Int16
    reward: Loot
    per_stack: Loot
    per_stack_or: Loot
    has_choice: bool
    once: Loot
    once_needs: Int8


class Banks(Record):
    banks: Annotated[Array[Bank], BANKS]


@cache
def bank_rows() -> dict[str, BankRow]:
    rows = {name: validated(BankRow, row, f"{name} key") for name, row in read_toml(DATA / "banks.toml").items()}
    if len(rows) != BANKS:
        raise BadInput(f"banks.toml must have {BANKS} banks")
    return rows


def guard_cards(name: str) -> list[int]:
    guards = [number for number, row in card_rows().items() if row.group == name for _ in range(row.copies)]
    if len(guards) != len(CORNERS):
        raise BadInput(f"units.csv gives {name} {len(guards)} guards, not {len(CORNERS)}")
    return guards


@cache
def bank_table() -> Banks:
    table = Banks()
    for bank, (name, row) in zip(table.banks, bank_rows().items(), strict=True):
        for place, number in enumerate(guard_cards(name)):
            bank.guards.units[place] = Unit(card=number, standing=Standing.WAITING)
        bank.near, bank.budget = row.pile == "near", row.budget
        bank.has_choice, bank.once_needs = bool(row.per_stack_or), row.once_needs
        for part in ("reward", "per_stack", "per_stack_or", "once"):
            for item, amount in getattr(row, part).items():
                getattr(bank, part)[ITEM_NAMES.index(match_name(item, ITEM_NAMES, "loot"))] = amount
    return table


class Tables(Record):
    combat: CombatTables
    banks: Banks
    board: Board
    bank: Int8
    stacks: Int8
    army: Army
    budget: Int16  # 0 for the bank's own
    values: Annotated[Array[float], Item]
    has_hero: bool
    hero: Hero
