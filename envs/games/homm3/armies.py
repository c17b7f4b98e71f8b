"""Armies: as users write them, and as set-up draws them."""

import re
from collections.abc import Mapping
from typing import Annotated

from meeplegym.envs.games.homm3.cards import FACTIONS, NO_CARD, UNITS_PER_FACTION, Cards, card_rows, card_table
from meeplegym.envs.games.homm3.combat.state import NOBODY, SIDE_SIZE, Stack, Standing, Unit
from meeplegym.envs.io.errors import find_name, match_name
from meeplegym.envs.kit import Array, BadInput, Chance, Int8, Record, pick, rule, scratch, weighted

LEAST_BUDGET = 2  # every faction has a unit at this price
_SIDES = ("few", "pack", "neutral", "bank", "stacked")


class Army(Record):
    units: Annotated[Array[Unit], SIDE_SIZE]


class _Offers(Record):
    affordable: Annotated[Array[Int8], UNITS_PER_FACTION]


def entries(given: object) -> list[str]:
    if isinstance(given, list | tuple):
        given = ",".join(map(str, given))
    if not isinstance(given, str):
        raise BadInput('write it as text, with commas between the entries, as in "pack:griffins, few:marksmen"')
    return [entry.strip() for entry in re.split(r"[,;\n]", given) if entry.strip()]


def _card(entry: str) -> tuple[str, int]:
    written, colon, creature = entry.partition(":")
    if not colon:
        sides = [row.side for row in card_rows().values() if find_name(entry, [row.creature])] or ["few"]
        raise BadInput(f"{entry!r} needs its side ({', '.join(_SIDES)}), as in {sides[0]}:{entry}")
    side = match_name(written, _SIDES, "side")
    wanted = "bank" if side == "stacked" else side
    numbers = {row.creature: number for number, row in card_rows().items() if row.side == wanted}
    return side, numbers[match_name(creature.strip(), numbers, f"{wanted} unit")]


def spelled_army(given: object) -> str | None:
    """An army in its one standard spelling, such as "pack:griffins, few:marksmen"."""
    if given is None:
        return None
    cards = [_card(entry) for entry in entries(given)]
    if not 1 <= len(cards) <= SIDE_SIZE:
        raise BadInput(f"an army has 1 to {SIDE_SIZE} units, not {len(cards)}")
    return ", ".join(f"{side}:{card_rows()[number].creature}" for side, number in cards)


def read_army(text: str | None) -> Army:
    """The army, waiting to deploy; empty if it is to be drawn."""
    army = Army()
    for place, (side, number) in enumerate(map(_card, entries(text or ""))):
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


@rule
def _slot_for(cards: Cards, units: Array[Unit], few: int) -> int:
    """Where buying this card would go: onto its Few, or into a free slot. Nowhere if it is a Pack already."""
    for slot, unit in enumerate(units):
        if unit.card in (few, NO_CARD):
            return slot
        if cards.cards[unit.card].few == few:
            break
    return NOBODY


@rule
def buy_at_random(cards: Cards, units: Array[Unit], budget: int, chance: Chance) -> bool:
    """Recruit or reinforce one affordable unit of the army's faction. False once there is none."""
    faction = pick(chance, len(FACTIONS)) if units[0].card == NO_CARD else cards.cards[units[0].card].faction
    if faction < 0:
        return False
    for unit in units:
        budget -= cards.cards[unit.card].worth
    offers, count = scratch(_Offers), 0
    for index, few in enumerate(cards.recruits[faction]):
        slot, card = _slot_for(cards, units, few), cards.cards[few]
        if slot != NOBODY:
            price = card.worth if units[slot].card == NO_CARD else cards.cards[card.pack].worth - card.worth
            offers.affordable[index] = price <= budget
            count += price <= budget
    if count > 0:
        few = cards.recruits[faction][weighted(chance, offers.affordable)]
        unit = units[_slot_for(cards, units, few)]
        unit.card = few if unit.card == NO_CARD else cards.cards[few].pack
        unit.standing = Standing.WAITING
    return count > 0
