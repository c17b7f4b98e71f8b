"""Drawing an army for a budget of gold."""

from typing import Annotated

from meeplegym.envs.games.homm3.combat.state import NOBODY, Standing, Unit
from meeplegym.envs.games.homm3.tables.units import FACTIONS, NO_CARD, UNITS_PER_FACTION, Cards
from meeplegym.envs.kit import Array, Chance, Int8, Record, pick, rule, scratch, weighted


class _Offers(Record):
    affordable: Annotated[Array[Int8], UNITS_PER_FACTION]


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
