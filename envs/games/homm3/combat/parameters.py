"""What a user may set in any game with fights, and armies as users write them."""

from collections.abc import Mapping
from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from meeplegym.envs.games.homm3.combat.state import Stack, Standing, Unit
from meeplegym.envs.games.homm3.combat.tables import (
    Army,
    CombatTables,
    fresh_rows,
    lookups,
)
from meeplegym.envs.games.homm3.heroes.state import Hero, new_hero
from meeplegym.envs.games.homm3.heroes.tables.cards import LEVELS, catalogue, hero_rows
from meeplegym.envs.games.homm3.tables.cells import listed
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE, card_numbers, card_rows, card_table, least_budget
from meeplegym.envs.kit import (
    BadInput,
    ContentRules,
    Pack,
    bytes_of,
    find_name,
    fold,
    match_name,
    unknown_name,
)

_SIDES = ("few", "pack", "neutral", "bank", "stacked")


def entries(given: object) -> list[str]:
    if isinstance(given, list | tuple):
        given = ",".join(map(str, given))
    if not isinstance(given, str):
        raise BadInput('write it as text, with commas between the entries, as in "pack:griffins, few:marksmen"')
    return listed(given)


def _card_without_side(entry: str, guards: Mapping[str, int], pack: Pack) -> int:
    numbers = {**guards, **card_numbers(pack)}
    if name := find_name(entry, numbers):
        return numbers[name]
    words = {f"{row.side}:{row.creature}": row.creature for row in card_rows(pack).values()}
    if meant := [word for word, creature in words.items() if find_name(entry, [creature])]:
        raise BadInput(f"{entry!r} needs its side: {' or '.join(meant)}")
    raise unknown_name(entry, [*words, *numbers], "unit")


def _namesakes(side: str, creature: str, pack: Pack) -> list[int]:
    """Several banks may have one creature. Of those that fight alike, as two banks' Wraiths do, the last stands."""
    rows = {n: row for n, row in card_rows(pack).items() if row.side == side and fold(row.creature) == fold(creature)}
    return list({bytes(bytes_of(card_table(pack).cards[number])): number for number in rows}.values())


def read_card(entry: str, pack: Pack, bank: object = None) -> tuple[str, int]:
    """The side and the card of "pack:griffins", of a card's id, or of a bare name among this bank's guards."""
    rows = card_rows(pack)
    guards = {
        row.creature: n for n, row in rows.items() if bank and row.side == "bank" and find_name(bank, [row.group])
    }
    written, colon, name = (part.strip() for part in entry.partition(":"))
    if not colon:
        number = _card_without_side(entry, guards, pack)
        return rows[number].side, number
    side = match_name(written, _SIDES, "side")
    wanted = "bank" if side == "stacked" else side
    named = {row.id: n for n, row in rows.items() if row.side == wanted} | (guards if wanted == "bank" else {})
    if found := find_name(name, named):
        return side, named[found]
    creatures = dict.fromkeys(row.creature for row in rows.values() if row.side == wanted)
    numbers = _namesakes(wanted, match_name(name, creatures, f"{wanted} unit"), pack)
    if len(numbers) > 1:
        raise BadInput(f"several banks have {name!r}: write {' or '.join(f'{side}:{rows[n].id}' for n in numbers)}")
    return side, numbers[0]


def _spelled_card(side: str, number: int, pack: Pack) -> str:
    row = card_rows(pack)[number]
    return f"{side}:{row.creature if len(_namesakes(row.side, row.creature, pack)) == 1 else row.id}"


def spelled_army(given: object, info: ValidationInfo) -> str | None:
    """An army in its one standard spelling, such as "pack:griffins, few:marksmen"."""
    if given is None:
        return None
    pack, written = info.data["content"], entries(given)
    if not 1 <= len(written) <= SIDE_SIZE:
        raise BadInput(f"an army has 1 to {SIDE_SIZE} units, not {len(written)}")
    return ", ".join(_spelled_card(*read_card(entry, pack), pack) for entry in written)


def read_army(text: str | None, pack: Pack) -> Army:
    """The army, waiting to deploy; empty if it is to be drawn."""
    army = Army()
    for place, (side, number) in enumerate(read_card(entry, pack) for entry in entries(text or "")):
        stack = Stack.UNDRAWN if side == "stacked" else Stack.NONE
        army.units[place] = Unit(card=number, standing=Standing.WAITING, stack=stack)
    return army


def army_worth(army: Army, pack: Pack) -> int:
    return sum(card_table(pack).cards[unit.card].worth for unit in army.units)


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


class CombatParameters(ContentRules):
    """The parameters of every game that has fights in it."""

    stall_rounds: int = Field(5, ge=1, le=50, description="Rounds in a row without damage that make a stall.")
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
        pack = self.content
        tables = CombatTables(units=card_table(pack), fresh=fresh_rows(pack), catalogue=catalogue(pack))
        tables.lookups = lookups()
        tables.stall_rounds = self.stall_rounds
        for kind, count in self.token_counts().items():
            tables.stack_pool[kind] = count
        return tables

    def stall_text(self, naval: bool) -> str:
        """`naval` is whether a fight can be on that board."""
        return f"After {self.stall_rounds} rounds in a row without damage, the attacker loses."


class RivalParameters(CombatParameters):
    """Those of a game in which a player runs each side of a fight, so that either could run away."""

    grapple: bool = Field(True, description="Whether a stall on the naval board closes its gap, and the fight goes on.")
    stall_winner: Literal["stronger", "defender"] = Field(
        "stronger", description="Who wins at any other stall: the side with more worth on the board, or the defender."
    )

    def combat_tables(self) -> CombatTables:
        tables = super().combat_tables()
        tables.grapple, tables.stronger_wins_stall = self.grapple, self.stall_winner == "stronger"
        return tables

    def stall_text(self, naval: bool) -> str:
        ending = "the attacker loses"
        if self.stall_winner == "stronger":
            ending = "the side with more worth on the board wins, or the defender if they are equal"
        quiet = f"After {self.stall_rounds} rounds in a row without damage,"
        if naval and self.grapple:
            return (
                f"{quiet} ships grapple: the naval gap closes and the count restarts. With no gap to close, {ending}."
            )
        return f"{quiet} {ending}."


EARLIER_STALL_RULES = {"grapple": False, "stall_winner": "defender"}  # revision 1 of those games


class FightParameters(CombatParameters):
    board: Literal["naval", "regular"] = Field("naval", description="The naval board lacks its two centre spaces.")
    hero: str | None = Field(None, description='Who brings a hand of cards, as in "catherine", or one for each side.')
    hero_level: int = Field(3, ge=1, le=LEVELS, description="Sets a hero's hand size, expert uses and Specialties.")

    @field_validator("hero", mode="before")
    @classmethod
    def _spell_heroes(cls, given: object, info: ValidationInfo) -> str | None:
        if given is None:
            return None
        names = [match_name(entry, hero_rows(info.data["content"]), "hero") for entry in entries(given)]
        if not 1 <= len(names) <= 2:
            raise BadInput("name one hero, or one for each side")
        return ", ".join(names)

    def check_budget(self, budget: int) -> None:
        if budget < (least := least_budget(self.content)):
            raise BadInput(f"a budget of {budget} gold buys no army: the cheapest unit costs {least}")

    def heroes(self, sides: int) -> list[Hero]:
        """Each side's hero, about to draw a hand. A single name serves both sides."""
        if self.hero is None:
            return [Hero()] * sides
        return [new_hero(name, self.hero_level, self.content) for name in (entries(self.hero) * sides)[:sides]]
