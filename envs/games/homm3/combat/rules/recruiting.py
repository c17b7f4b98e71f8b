"""Drawing an army for a budget of gold."""

from typing import Annotated

from meeplegym.envs.games.homm3.combat.state import NOBODY, Standing, Unit
from meeplegym.envs.games.homm3.tables.units import MOST_RECRUITS, NO_CARD, SIDE_SIZE, Cards
from meeplegym.envs.kit import Array, Chance, Int8, Record, holds, part, rule, scratch, weighted


class _Offers(Record):
    affordable: Annotated[Array[Int8], MOST_RECRUITS]


@rule
def _slot_for(units: Array[Unit], few: int) -> int:
    """Where buying this card goes: onto its Few, or into a free slot."""
    slot = NOBODY
    for index in range(SIDE_SIZE - 1, -1, -1):
        slot = index if (units[index].card == few) | (units[index].card == NO_CARD) else slot
    return slot


@rule
def _draw_faction(cards: Cards, budget: int, chance: Chance) -> int:
    """One of those that have a unit for this much gold."""
    able = part(scratch(_Offers).affordable, 0, len(cards.cheapest))
    for faction, price in enumerate(cards.cheapest):
        able[faction] = (cards.recruit_counts[faction] > 0) & (price <= budget)
    return weighted(chance, able)


@rule
def buy_at_random(cards: Cards, units: Array[Unit], budget: int, chance: Chance) -> bool:
    """Recruit or reinforce one affordable unit of the army's faction. False once there is none."""
    units = part(units, 0, SIDE_SIZE)  # loops of a known length are unrolled
    faction = _draw_faction(cards, budget, chance) if units[0].card == NO_CARD else cards.cards[units[0].card].faction
    if faction < 0:
        return False
    fews = packs = 0  # the faction's recruits that the army has, as sets
    for unit in units:
        card = cards.cards[unit.card]
        budget -= card.worth
        member = ((unit.card != NO_CARD) & (card.faction == faction)) << card.recruit % MOST_RECRUITS
        fews, packs = fews | member * (card.few == NO_CARD), packs | member * (card.few != NO_CARD)
    on_sale = ~packs if _slot_for(units, NO_CARD) != NOBODY else fews & ~packs  # a Pack is never bought twice
    affordable, count = part(scratch(_Offers).affordable, 0, cards.recruit_counts[faction]), 0
    for index in range(len(affordable)):
        affordable[index] = holds(on_sale, index) & (cards.prices[faction][index][holds(fews, index)] <= budget)
        count += affordable[index]
    if count > 0:
        few = cards.recruits[faction][weighted(chance, affordable)]
        unit = units[_slot_for(units, few)]
        unit.card = few if unit.card == NO_CARD else cards.cards[few].pack
        unit.standing = Standing.WAITING
    return count > 0
