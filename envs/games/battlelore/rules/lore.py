"""The lore economy: earning it, superiority, and the price of a new card."""

from typing import Annotated

from meeplegym.envs.games.battlelore.events import Event
from meeplegym.envs.games.battlelore.rules.piles import draw
from meeplegym.envs.games.battlelore.rules.units import side_of, zone_of
from meeplegym.envs.games.battlelore.state import MOST_LORE, SIDES, Branch, Deck, Declared, Side, State, Statistic
from meeplegym.envs.games.battlelore.tables.board import Section, Zone
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.kit import Array, Chance, Int8, Record, announce, members, rule, scratch, tally

NOBODY = -1


class Census(Record):
    """Units by side, by section from the active side's left, and by branch."""

    units: Annotated[Array[Annotated[Array[Annotated[Array[Int8], Branch]], Section]], SIDES]


@rule
def earn(state: State, side: int, amount: int, source: int, chance: Chance) -> None:
    if amount > 0:
        state.sides[side].lore = min(state.sides[side].lore + amount, MOST_LORE)
        announce(chance, Event.LORE, side, amount, source)
        tally(chance, source, side, amount)


@rule
def earn_faces(state: State, tables: Tables, side: int, faces: int, chance: Chance) -> None:
    earn(state, side, faces * tables.economy.lore_per_face, Statistic.LORE_FROM_DICE, chance)


@rule
def spend(state: State, side: int, amount: int, chance: Chance) -> None:
    state.sides[side].lore -= amount
    tally(chance, Statistic.LORE_SPENT, side, amount)


@rule
def hand_limit(tables: Tables, side: Side) -> int:
    highest = 0
    for level in side.council:
        highest = max(highest, level)
    return tables.economy.hand_limit_base + highest


@rule
def buy_card(state: State, tables: Tables, chance: Chance) -> None:
    side = state.active
    spend(state, side, tables.economy.draw_price, chance)
    announce(chance, Event.BUY, side, tables.economy.draw_price)
    tally(chance, Statistic.CARDS_BOUGHT, side)
    draw(state.sides[side].tactics, state.tactics, Deck.TACTIC, side, chance)


@rule
def is_shared(zone: int) -> bool:
    return zone % 2 == 1


@rule
def _is_contested(state: State, tables: Tables, slot: int) -> bool:
    """Whether the active side has a unit of this one's branch, itself included, in either of its two sections."""
    unit = state.units[slot]
    branch, zone = tables.kinds[unit.kind].branch, zone_of(tables, state.active, unit.hex)
    contested = False
    for own in members(state.sides[state.active].alive):
        rival = state.units[own]
        near = abs(zone_of(tables, state.active, rival.hex) - zone) <= 2
        contested |= near & (tables.kinds[rival.kind].branch == branch)
    return contested


@rule
def next_to_declare(state: State, tables: Tables) -> int:
    """A unit on a shared hex whose section could change the count. The waiting side declares first."""
    for side in (1 - state.active, state.active):
        undeclared = 0
        for slot in members(state.sides[side].alive):
            unit = state.units[slot]
            undeclared |= int((unit.declared == Declared.NOT_YET) & is_shared(zone_of(tables, side, unit.hex))) << slot
        for slot in members(undeclared):
            if _is_contested(state, tables, slot):
                return slot
    return NOBODY


@rule
def take_census(state: State, tables: Tables, census: Census) -> None:
    """A unit on a shared hex counts for its wing unless it is declared for the centre."""
    for slot in members(state.sides[0].alive | state.sides[1].alive):
        unit = state.units[slot]
        zone = zone_of(tables, state.active, unit.hex)
        central = (zone == Zone.CENTRE) | (unit.declared == Declared.CENTRE)
        section = Section.CENTRE + (int(zone > Zone.CENTRE) - int(zone < Zone.CENTRE)) * (not central)
        census.units[side_of(slot)][section][tables.kinds[unit.kind].branch] += 1


@rule
def count_superiority(state: State, tables: Tables, chance: Chance) -> int:
    """In how many sections and branches the active side outnumbers the enemy. 1 against 0 counts; 0 against 0 not."""
    census, count = scratch(Census), 0
    take_census(state, tables, census)
    for section in range(len(census.units[0])):
        own, enemy = census.units[state.active][section], census.units[1 - state.active][section]
        for branch in range(len(own)):
            if own[branch] >= tables.economy.superior[enemy[branch]]:
                announce(chance, Event.SUPERIORITY, state.active, section, branch, own[branch], enemy[branch])
                count += 1
    return count
