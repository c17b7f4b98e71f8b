"""Superiority: counting each branch by section, and declaring the units on hexes that two sections share."""

from typing import Annotated

from meeplegym.envs.games.battlelore.events import Event
from meeplegym.envs.games.battlelore.rules.units import side_of, zone_of
from meeplegym.envs.games.battlelore.state import SIDES, Branch, Declared, State
from meeplegym.envs.games.battlelore.tables.board import Section, Zone
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.kit import Array, Chance, Int8, Record, announce, members, rule, scratch

NOBODY = -1
SECTIONS = len(Section)
Line = Annotated[Array[Int8], Zone]
"""One side's units of one branch, by zone. A declared unit is in its section's."""


class Census(Record):
    """By branch and side, with zones from the active side's left."""

    lines: Annotated[Array[Annotated[Array[Line], SIDES]], Branch]


@rule
def is_shared(zone: int) -> bool:
    return zone % 2 == 1


@rule
def _declared_zone(zone: int, declared: int) -> int:
    wing = Zone.LEFT if zone < Zone.CENTRE else Zone.RIGHT
    return zone if declared == Declared.NOT_YET else wing if declared == Declared.WING else Zone.CENTRE


@rule
def take_census(state: State, tables: Tables, census: Census) -> None:
    for slot in members(state.sides[0].alive | state.sides[1].alive):
        unit = state.units[slot]
        zone = _declared_zone(zone_of(tables, state.active, unit.hex), unit.declared)
        census.lines[tables.kinds[unit.kind].branch][side_of(slot)][zone] += 1


@rule
def _by_section(line: Line, left_in: int, right_in: int) -> tuple[int, int, int]:
    """If so many of the units on the left's and the right's shared hexes count for the centre."""
    left = line[Zone.LEFT] + line[Zone.LEFT_AND_CENTRE] - left_in
    right = line[Zone.RIGHT] + line[Zone.CENTRE_AND_RIGHT] - right_in
    return left, line[Zone.CENTRE] + left_in + right_in, right


@rule
def _most_sections(tables: Tables, own: Line, against: tuple[int, int, int]) -> int:
    most, superior = 0, tables.economy.superior
    for left_in in range(own[Zone.LEFT_AND_CENTRE] + 1):
        for right_in in range(own[Zone.CENTRE_AND_RIGHT] + 1):
            left, centre, right = _by_section(own, left_in, right_in)
            wings = int(left >= superior[against[0]]) + int(right >= superior[against[2]])
            most = max(most, wings + int(centre >= superior[against[1]]))
    return most


@rule
def sections_won(tables: Tables, own: Line, enemy: Line) -> int:
    """A branch's superiorities at the end of its side's turn, if both sides declare as well as they can."""
    fewest = SECTIONS
    for left_in in range(enemy[Zone.LEFT_AND_CENTRE] + 1):
        for right_in in range(enemy[Zone.CENTRE_AND_RIGHT] + 1):
            fewest = min(fewest, _most_sections(tables, own, _by_section(enemy, left_in, right_in)))
    return fewest


@rule
def _sections_if(state: State, tables: Tables, census: Census, slot: int, declared: int) -> int:
    """The part of `superiority_if` that lies in the unit's own branch. It leaves the census as it was."""
    lines = census.lines[tables.kinds[state.units[slot].kind].branch]
    line, zone = lines[side_of(slot)], zone_of(tables, state.active, state.units[slot].hex)
    line[zone] -= 1
    line[_declared_zone(zone, declared)] += 1
    count = sections_won(tables, lines[state.active], lines[1 - state.active])
    line[zone] += 1
    line[_declared_zone(zone, declared)] -= 1
    return count


@rule
def superiority_if(state: State, tables: Tables, slot: int, declared: int) -> int:
    """The active side's superiorities if an undeclared unit counts so, and the rest are declared well."""
    census, count = scratch(Census), 0
    take_census(state, tables, census)
    for branch, lines in enumerate(census.lines):
        if branch != tables.kinds[state.units[slot].kind].branch:
            count += sections_won(tables, lines[state.active], lines[1 - state.active])
    return count + _sections_if(state, tables, census, slot, declared)


@rule
def _is_near_the_count(state: State, tables: Tables, slot: int) -> bool:
    """Whether the active side has a unit of this one's branch, itself included, in either of its two sections."""
    unit = state.units[slot]
    branch, zone = tables.kinds[unit.kind].branch, zone_of(tables, state.active, unit.hex)
    found = False
    for own in members(state.sides[state.active].alive):
        rival = state.units[own]
        near = abs(zone_of(tables, state.active, rival.hex) - zone) <= 2
        found |= near & (tables.kinds[rival.kind].branch == branch)
    return found


@rule
def _decides_lore(state: State, tables: Tables, slot: int) -> bool:
    census = scratch(Census)
    take_census(state, tables, census)
    wing = _sections_if(state, tables, census, slot, Declared.WING)
    return tables.economy.superiority_lore > 0 and wing != _sections_if(state, tables, census, slot, Declared.CENTRE)


@rule
def next_to_declare(state: State, tables: Tables) -> int:
    """The next unit to ask about, the waiting side's first. One whose section is worth no lore takes its wing."""
    for side in (1 - state.active, state.active):
        undeclared = 0
        for slot in members(state.sides[side].alive):
            unit = state.units[slot]
            undeclared |= int((unit.declared == Declared.NOT_YET) & is_shared(zone_of(tables, side, unit.hex))) << slot
        for slot in members(undeclared):
            if tables.economy.declare_all:
                if _is_near_the_count(state, tables, slot):
                    return slot
            elif _decides_lore(state, tables, slot):
                return slot
            else:
                state.units[slot].declared = Declared.WING
    return NOBODY


@rule
def count_superiority(state: State, tables: Tables, chance: Chance) -> int:
    """In how many sections and branches the active side outnumbers the enemy. 1 against 0 counts; 0 against 0 not."""
    census, count = scratch(Census), 0
    take_census(state, tables, census)
    for section in range(SECTIONS):
        for branch, lines in enumerate(census.lines):
            own, enemy = _in_section(lines[state.active], section), _in_section(lines[1 - state.active], section)
            if own >= tables.economy.superior[enemy]:
                announce(chance, Event.SUPERIORITY, state.active, section, branch, own, enemy)
                count += 1
    return count


@rule
def _in_section(line: Line, section: int) -> int:
    """An undeclared unit counts for its wing."""
    left, centre, right = _by_section(line, 0, 0)
    return left if section == Section.LEFT else centre if section == Section.CENTRE else right
