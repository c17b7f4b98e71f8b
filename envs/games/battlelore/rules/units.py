"""Units on the board: where they stand, what helps them, and their losses."""

from meeplegym.envs.games.battlelore.events import Event
from meeplegym.envs.games.battlelore.rules import areas
from meeplegym.envs.games.battlelore.rules.areas import Area
from meeplegym.envs.games.battlelore.state import ARMY_SIZE, VACANT, Duty, Effect, State, Statistic, Unit
from meeplegym.envs.games.battlelore.tables.records import Entering, Style, Tables
from meeplegym.envs.kit import Chance, announce, clear, members, part, rule, tally

SUPPORT = 2  # adjacent friends


@rule
def side_of(slot: int) -> int:
    return slot // ARMY_SIZE


@rule
def slot_of(side: int, place: int) -> int:
    return side * ARMY_SIZE + place


@rule
def has(slots: int, slot: int) -> bool:
    """Sets of units are whole numbers, with a bit for each slot."""
    return (slots >> slot) & 1 == 1


@rule
def distance(tables: Tables, start: int, end: int) -> int:
    return tables.geometry.sites[start].distances[end]


@rule
def zone_of(tables: Tables, side: int, spot: int) -> int:
    return tables.geometry.outlooks[side][spot].zone


@rule
def seen_as(tables: Tables, side: int, spot: int) -> int:
    """A hex on the board turned towards a side, or the other way round: the turn undoes itself."""
    return tables.geometry.outlooks[side][spot].seen_as


@rule
def held_by(state: State, side: int) -> Area:
    return areas.stored(state.sides[side].hexes)


@rule
def is_free(state: State, tables: Tables, spot: int) -> bool:
    return (state.occupants[spot] == VACANT) & (tables.ground[spot].entering != Entering.IMPASSABLE)


@rule
def bonus(state: State, slot: int, effect: int) -> int:
    """What its side's tactical card gives a unit."""
    return state.sides[side_of(slot)].in_force[effect] if state.units[slot].inspired else 0


@rule
def with_duty(state: State, first: Duty, last: Duty) -> int:
    """The active side's units, as bits, whose duty is one of these or lies between them. The fallen are idle."""
    found, start = 0, slot_of(state.active, 0)
    for place, unit in enumerate(part(state.units, start, ARMY_SIZE)):
        found |= ((first <= unit.duty) & (unit.duty <= last)) << place
    return found << start


@rule
def under_command(state: State, unit: Unit) -> bool:
    """Whether the command card's bonuses and limits apply to a unit."""
    return (unit.duty != Duty.IDLE) & (not unit.detached) & (not state.turn.orders.fallback)


@rule
def style_of(state: State, tables: Tables, unit: Unit) -> int:
    return tables.commands[state.command].style if under_command(state, unit) else Style.PLAIN


@rule
def nearest_enemy(state: State, tables: Tables, side: int, spot: int) -> int:
    nearest, distances = len(state.occupants), tables.geometry.sites[spot].distances
    for slot in members(state.sides[1 - side].alive):
        nearest = min(nearest, distances[state.units[slot].hex])
    return nearest


@rule
def friends_around(state: State, tables: Tables, slot: int, spot: int) -> int:
    friends = areas.without(held_by(state, side_of(slot)), areas.just(state.units[slot].hex))
    return areas.size(areas.both(friends, areas.within(tables, spot, 1)))


@rule
def boldness_at(state: State, tables: Tables, slot: int, spot: int) -> int:
    """How many flags a unit may ignore on a hex. With any, it is bold."""
    supported = friends_around(state, tables, slot, spot) >= SUPPORT
    return int(supported) + int(tables.ground[spot].bold) + bonus(state, slot, Effect.BOLD)


@rule
def boldness(state: State, tables: Tables, slot: int) -> int:
    return boldness_at(state, tables, slot, state.units[slot].hex)


@rule
def can_fall_back(state: State, tables: Tables, slot: int) -> bool:
    behind = tables.geometry.outlooks[side_of(slot)][state.units[slot].hex].behind
    return is_free(state, tables, behind[0]) | is_free(state, tables, behind[1])


@rule
def _set_down(state: State, slot: int, spot: int) -> None:
    side = side_of(slot)
    state.units[slot].hex = spot
    state.occupants[spot] = slot + 1
    areas.store(state.sides[side].hexes, areas.either(held_by(state, side), areas.just(spot)))


@rule
def _lift(state: State, slot: int) -> None:
    side, spot = side_of(slot), state.units[slot].hex
    state.occupants[spot] = VACANT
    areas.store(state.sides[side].hexes, areas.without(held_by(state, side), areas.just(spot)))


@rule
def deploy(state: State, slot: int, unit: Unit) -> None:
    side = state.sides[side_of(slot)]
    state.units[slot] = unit
    side.slots += 1
    if unit.figures > 0:
        side.alive |= 1 << slot
        _set_down(state, slot, unit.hex)


@rule
def relocate(state: State, slot: int, spot: int, chance: Chance) -> None:
    announce(chance, Event.MOVE, slot, state.units[slot].hex, spot, state.phase)
    _lift(state, slot)
    _set_down(state, slot, spot)


@rule
def lose_figures(state: State, slot: int, count: int, chance: Chance) -> None:
    """Surplus hits are wasted, and the last figure is a banner for the enemy."""
    unit, enemy = state.units[slot], 1 - side_of(slot)
    lost = min(count, unit.figures)
    if lost <= 0:
        return
    unit.figures -= lost
    announce(chance, Event.LOSS, slot, lost, unit.figures)
    if unit.figures == 0:
        _lift(state, slot)
        state.sides[side_of(slot)].alive ^= 1 << slot
        clear(unit)
        state.sides[enemy].banners += 1
        tally(chance, Statistic.UNITS_DESTROYED, enemy)
