"""What a user may set in any game with fights, and armies as users write them."""

import re
from collections.abc import Mapping
from typing import Literal

from pydantic import Field, field_validator

from meeplegym.envs.games.homm3.combat.state import Stack, Standing, Unit
from meeplegym.envs.games.homm3.combat.tables import Army, CombatTables, fresh_rows, lookups
from meeplegym.envs.games.homm3.heroes.state import Hero, new_hero
from meeplegym.envs.games.homm3.heroes.tables.cards import LEVELS, catalogue, hero_rows
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE, card_numbers, card_rows, card_table
from meeplegym.envs.kit import BadInput, Rules, find_name, match_name, unknown_name

_SIDES = ("few", "pack", "neutral", "bank", "stacked")


def entries(given: object) -> list[str]:
    if isinstance(given, list | tuple):
        given = ",".join(map(str, given))
    if not isinstance(given, str):
        raise BadInput('write it as text, with commas between the entries, as in "pack:griffins, few:marksmen"')
    return [entry.strip() for entry in re.split(r"[,;\n]", given) if entry.strip()]


def _card_without_side(entry: str, guards: Mapping[str, int]) -> int:
    numbers = {**guards, **card_numbers()}
    if name := find_name(entry, numbers):
        return numbers[name]
    words = {f"{row.side}:{row.creature}": row.creature for row in card_rows().values()}
    if meant := [word for word, creature in words.items() if find_name(entry, [creature])]:
        raise BadInput(f"{entry!r} needs its side: {' or '.join(meant)}")
    raise unknown_name(entry, [*words, *numbers], "unit")


def read_card(entry: str, bank: object = None) -> tuple[str, int]:
    """The side and the card of "pack:griffins", of a card's id, or of a bare name among this bank's guards."""
    guards = {row.creature: number for number, row in card_rows().items() if bank and find_name(bank, [row.group])}
    written, colon, creature = entry.partition(":")
    if not colon:
        number = _card_without_side(entry, guards)
        return card_rows()[number].side, number
    side = match_name(written, _SIDES, "side")
    wanted = "bank" if side == "stacked" else side
    numbers = {row.creature: number for number, row in card_rows().items() if row.side == wanted}
    numbers |= guards if wanted == "bank" else {}  # two banks have Wraiths
    return side, numbers[match_name(creature.strip(), numbers, f"{wanted} unit")]


def spelled_army(given: object) -> str | None:
    """An army in its one standard spelling, such as "pack:griffins, few:marksmen"."""
    if given is None:
        return None
    cards = [read_card(entry) for entry in entries(given)]
    if not 1 <= len(cards) <= SIDE_SIZE:
        raise BadInput(f"an army has 1 to {SIDE_SIZE} units, not {len(cards)}")
    return ", ".join(f"{side}:{card_rows()[number].creature}" for side, number in cards)


def read_army(text: str | None) -> Army:
    """The army, waiting to deploy; empty if it is to be drawn."""
    army = Army()
    for place, (side, number) in enumerate(map(read_card, entries(text or ""))):
        stack = Stack.UNDRAWN if side == "stacked" else Stack.NONE
        army.units[place] = Unit(card=number, standing=Standing.WAITING, stack=stack)
    return army


def army_worth(army: Army) -> int:
    return sum(card_table().cards[unit.card].worth for unit in army.units)


def read_amounts(given: object, defaults: Mapping[str, float], least: float, most: float) -> dict[str, float]:
    """`name:amount` entries, or a dict of them, laid over the defaults."""
    pairs = given.items() if isinstance(given, Mapping) else (entry.partition(":")[::2] for entry in entries(given))
    amounts = dict(defaults)
    for name, value in pairs:
        try:
            amount = float(value)
        except (TypeError, ValueError):
            raise BadInput(f"write each entry as name:amount, as in {next(iter(defaults))}:2") from None
        if not least <= amount <= most:
            raise BadInput(f"each amount must be from {least} to {most}")
        amounts[match_name(name, defaults, "name")] = amount
    return amounts


def spelled_amounts(amounts: Mapping[str, float]) -> str:
    return ", ".join(f"{name}:{amount:g}" for name, amount in amounts.items())


_POOL = {"attack": 2, "defense": 2, "hp": 2, "initiative": 2}


class CombatParameters(Rules):
    """The parameters of every game that has fights in it."""

    stall_rounds: int = Field(
        5, ge=1, le=50, description="Rounds in a row without damage that lose the fight for the attacker."
    )
    stack_pool: str = Field(spelled_amounts(_POOL), description="How many Stack tokens of each kind there are, 0 to 9.")

    @field_validator("stack_pool", mode="before")
    @classmethod
    def _spell_pool(cls, given: object) -> str:
        pool = read_amounts(given, _POOL, 0, 9)
        if any(count % 1 for count in pool.values()):
            raise BadInput("tokens come in whole numbers")
        return spelled_amounts(pool)

    def token_counts(self) -> dict[Stack, int]:
        return {Stack[kind.upper()]: int(count) for kind, count in read_amounts(self.stack_pool, _POOL, 0, 9).items()}

    def check_tokens(self, dealt: int, *armies: str | None) -> None:
        needed = dealt + sum((army or "").count("stacked:") for army in armies)
        if needed > sum(self.token_counts().values()):
            raise BadInput(f"this fight needs {needed} Stack tokens, which is more than stack_pool has")

    def combat_tables(self) -> CombatTables:
        tables = CombatTables(units=card_table(), fresh=fresh_rows(), lookups=lookups(), catalogue=catalogue())
        tables.stall_rounds = self.stall_rounds
        for kind, count in self.token_counts().items():
            tables.stack_pool[kind] = count
        return tables


class FightParameters(CombatParameters):
    board: Literal["naval", "regular"] = Field("naval", description="The naval board lacks its two centre spaces.")
    hero: str | None = Field(None, description='Who brings a hand of cards, as in "catherine", or one for each side.')
    hero_level: int = Field(3, ge=1, le=LEVELS, description="Sets a hero's hand size, expert uses and Specialties.")

    @field_validator("hero", mode="before")
    @classmethod
    def _spell_heroes(cls, given: object) -> str | None:
        if given is None:
            return None
        names = [match_name(entry, hero_rows(), "hero") for entry in entries(given)]
        if not 1 <= len(names) <= 2:
            raise BadInput("name one hero, or one for each side")
        return ", ".join(names)

    def heroes(self, sides: int) -> list[Hero]:
        """Each side's hero, about to draw a hand. A single name serves both sides."""
        if self.hero is None:
            return [Hero()] * sides
        return [new_hero(name, self.hero_level) for name in (entries(self.hero) * sides)[:sides]]
