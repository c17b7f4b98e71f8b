"""The Creature Banks: their guards and their loot."""

from collections.abc import Iterator, Mapping
from enum import IntEnum, auto
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from meeplegym.envs.games.homm3.combat.rules.board import CORNERS
from meeplegym.envs.games.homm3.combat.state import Board, Standing, Unit
from meeplegym.envs.games.homm3.combat.tables import (
    FIGHT_TABLES,
    LEAST_BUDGET,
    MOST_BUDGET,
    Army,
    CombatTables,
    fight_mistakes,
)
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.games.homm3.tables.cells import DATA
from meeplegym.envs.games.homm3.tables.units import UNIT_CARDS, card_rows, least_budget
from meeplegym.envs.kit import (
    Array,
    BadInput,
    Content,
    Entries,
    Int8,
    Int16,
    Mistake,
    Pack,
    Record,
    Row,
    find_name,
    fold,
    match_keys,
    per_pack,
    unknown_name,
)

BANKS = 12  # as printed, and each has a place in the observation
MOST_BANKS = 64
DRAWN = -1  # in place of a bank
ADDED = -1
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
LOOT_PARTS = ("reward", "per_stack", "per_stack_or", "once")


def _spelled_loot(given: Any) -> Any:
    return match_keys(given, ITEM_NAMES, "loot") if isinstance(given, Mapping) else given


Amounts = Annotated[dict[str, Annotated[int, Field(ge=-9, le=99)]], BeforeValidator(_spelled_loot)]


class BankRow(Row):
    pile: Literal["far", "near"] = Field(description="The tiles on which a scenario may place it.")
    budget: int = Field(ge=LEAST_BUDGET, le=MOST_BUDGET, description="The gold for the army that CreatureBank draws.")
    reward: Amounts = Field(description="Paid for the win, as in { gold = 6, valuables = 1 }. Each is -9 to 99.")
    per_stack: Amounts = Field({}, description="Paid for each Stacked guard.")
    per_stack_or: Amounts = Field({}, description="What the player may take instead of that, each time.")
    once: Amounts = Field({}, description="Paid once, if there were enough Stacked guards.")
    once_needs: int = Field(1, ge=1, le=len(CORNERS), description="How many are enough.")

    @model_validator(mode="after")
    def _offers_a_choice(self) -> Self:
        if self.per_stack_or and not (any(self.per_stack.values()) and any(self.per_stack_or.values())):
            raise BadInput("per_stack_or is a choice, so both it and per_stack must pay something")
        return self


CREATURE_BANKS = Entries(
    "banks",
    BankRow,
    most=MOST_BANKS,
    about=f"A table is a Creature Bank. Its {len(CORNERS)} guards are the rows of units.csv whose `side` is bank "
    "and whose `group` is its name, each with its `copies`.",
    glossary={
        "Loot": {
            "gold, materials, valuables, morale": "that much",
            "spell_searches, artifact_searches": "Searches of that deck",
            "spell_cards, artifact_cards": "the cards that those show: Search (3) is 1 search and 3 cards",
            "card_swaps": "Remove a card, and then Search (5) its deck",
            "dragon_flies, griffins": "that bank unit joins the army",
            "stacked_units": "the unit that is won is Stacked",
        }
    },
)
BANK_TABLES = (*FIGHT_TABLES, CREATURE_BANKS)


class Bank(Record):
    guards: Army
    printed: Int8  # its place among the built-in banks, or ADDED
    near: bool
    budget: Int16
    reward: Loot
    per_stack: Loot
    per_stack_or: Loot
    has_choice: bool
    once: Loot
    once_needs: Int8


class Banks(Record):
    banks: Annotated[Array[Bank], MOST_BANKS]
    count: Int8


def bank_rows(pack: Pack) -> Mapping[str, BankRow]:
    return pack[CREATURE_BANKS]


def guard_cards(name: str, pack: Pack) -> list[int]:
    guards = {number: row for number, row in card_rows(pack).items() if row.side == "bank"}
    return [number for number, row in guards.items() if fold(row.group) == fold(name) for _ in range(row.copies)]


def bank_mistakes(pack: Pack) -> Iterator[Mistake]:
    """Those of the fights' tables too. A built-in bank that is removed leaves its guards for armies to use."""
    yield from fight_mistakes(pack)
    banks, least = bank_rows(pack), least_budget(pack)
    known = {**bank_rows(pack.content.built_in), **banks}
    for key, row in pack[UNIT_CARDS].items():
        if row.side == "bank" and find_name(row.group, known) is None:
            yield Mistake(UNIT_CARDS, key, "group", unknown_name(row.group, banks, "bank"))
    for name, bank in banks.items():
        if (count := len(guard_cards(name, pack))) != len(CORNERS):
            message = f"it has {count} guards, and needs one for each of the {len(CORNERS)} corners"
            yield Mistake(
                CREATURE_BANKS, name, None, f"{message}: the `copies` of its rows in units.csv add up to that"
            )
        if bank.budget < least:
            yield Mistake(CREATURE_BANKS, name, "budget", f"it buys no army: the cheapest unit costs {least}")
    if not banks:
        yield Mistake(CREATURE_BANKS, None, None, "every bank is removed: keep one, or add one")


CONTENT = Content(DATA, BANK_TABLES, bank_mistakes)


@per_pack
def bank_table(pack: Pack) -> Banks:
    table, printed = Banks(count=len(bank_rows(pack))), list(bank_rows(pack.content.built_in))
    for bank, (name, row) in zip(table.banks, bank_rows(pack).items(), strict=False):
        for place, number in enumerate(guard_cards(name, pack)):
            bank.guards.units[place] = Unit(card=number, standing=Standing.WAITING)
        bank.printed = printed.index(name) if name in printed else ADDED
        bank.near, bank.budget = row.pile == "near", row.budget
        bank.has_choice, bank.once_needs = bool(row.per_stack_or), row.once_needs
        for part in LOOT_PARTS:
            for item, amount in getattr(row, part).items():
                getattr(bank, part)[ITEM_NAMES.index(item)] = amount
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
