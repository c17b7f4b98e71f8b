"""Which units a command card can order.

A card has a quota for each of three groups. Groups are numbered like zones, so that a unit on a shared hex lies
between two of them, and takes its order from whichever leaves the most room: nobody has to say which.
"""

from typing import Annotated

from meeplegym.envs.games.battlelore.rules.units import side_of, zone_of
from meeplegym.envs.games.battlelore.state import Duty, Effect, Orders, State
from meeplegym.envs.games.battlelore.tables.board import Zone
from meeplegym.envs.games.battlelore.tables.records import EQUAL_TO_COMMAND, Command, Sorting, Style, Tables
from meeplegym.envs.kit import Array, Int8, Record, count_bits, members, rule, scratch


class Groups(Record):
    units: Annotated[Array[Int8], Zone]


@rule
def carried_out(state: State, tables: Tables, card: int) -> int:
    """The card whose orders a card gives: a counter attack borrows the enemy's."""
    return tables.commands[state.command].mirrored if tables.commands[card].style == Style.COUNTER else card


@rule
def group_of(state: State, tables: Tables, command: Command, slot: int) -> int:
    unit = state.units[slot]
    kind = tables.kinds[unit.kind]
    if command.sorting == Sorting.SECTION:
        return zone_of(tables, side_of(slot), unit.hex)
    if command.sorting == Sorting.REACH:
        return 0 if kind.range > 1 else 2
    return 2 * (kind.weight if command.sorting == Sorting.WEIGHT else kind.branch)


@rule
def overflow(groups: Groups, orders: Orders) -> int:
    """How many of these units the quotas cannot hold."""
    units, quotas = groups.units, orders.quotas
    left, right = quotas[0] - units[Zone.LEFT], quotas[2] - units[Zone.RIGHT]
    centre = units[Zone.CENTRE] + max(units[Zone.LEFT_AND_CENTRE] - max(left, 0), 0)
    centre += max(units[Zone.CENTRE_AND_RIGHT] - max(right, 0), 0)
    return max(-left, 0) + max(-right, 0) + max(centre - quotas[1], 0)


@rule
def admit(groups: Groups, orders: Orders, group: int) -> bool:
    """Add a unit to its group, if the orders have room for it."""
    groups.units[group] += 1
    fits = overflow(groups, orders) <= orders.free + orders.lore_faces
    groups.units[group] -= not fits
    return fits


@rule
def issue(state: State, tables: Tables, command: Command, orders: Orders) -> int:
    """Write a card's orders, while it is still in the active side's hand, and count the units that they can reach."""
    groups, army = scratch(Groups), state.sides[state.active].alive
    for group in range(len(orders.quotas)):
        quota = command.quotas[group]
        orders.quotas[group] = state.sides[state.active].commands.size if quota == EQUAL_TO_COMMAND else quota
    for slot in members(army):
        groups.units[group_of(state, tables, command, slot)] += 1
    matched = count_bits(army) - overflow(groups, orders)
    orders.fallback = matched == 0 and command.sorting != Sorting.SECTION and command.style != Style.ROLLED
    orders.free = 1 if orders.fallback else command.free
    return matched + orders.free


@rule
def count_ordered(state: State, tables: Tables, groups: Groups) -> int:
    """Sort the units that the command card has ordered into their groups."""
    ordered = 0
    for slot in members(state.sides[state.active].alive):
        if state.units[slot].duty != Duty.IDLE and not state.units[slot].detached:
            groups.units[group_of(state, tables, tables.commands[state.command], slot)] += 1
            ordered += 1
    return ordered


@rule
def _joins_the_group(state: State, tables: Tables, slot: int) -> bool:
    for near in tables.geometry.sites[state.units[slot].hex].neighbours:
        other = state.occupants[near] - 1
        if other >= 0 and state.units[other].duty != Duty.IDLE and not state.units[other].detached:
            return True
    return False


@rule
def orderable(state: State, tables: Tables) -> int:
    """The slots, as bits, of the units that the command card can still order."""
    command, orders, groups = tables.commands[state.command], state.turn.orders, scratch(Groups)
    ordered = count_ordered(state, tables, groups)
    if 0 < state.sides[1 - state.active].in_force[Effect.ORDER_CAP] <= ordered:
        return 0
    found = 0
    for slot in members(state.sides[state.active].alive):
        if state.units[slot].duty == Duty.IDLE:
            group = group_of(state, tables, command, slot)
            groups.units[group] += 1
            fits = overflow(groups, orders) <= orders.free + orders.lore_faces
            groups.units[group] -= 1
            if fits and (command.style != Style.ONSLAUGHT or ordered == 0 or _joins_the_group(state, tables, slot)):
                found |= 1 << slot
    return found


@rule
def unused_lore_faces(state: State, tables: Tables) -> int:
    groups, orders = scratch(Groups), state.turn.orders
    count_ordered(state, tables, groups)
    return orders.lore_faces - min(max(overflow(groups, orders) - orders.free, 0), orders.lore_faces)
