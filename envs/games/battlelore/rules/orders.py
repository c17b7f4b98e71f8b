"""Which units a command card can order.

A card has a quota for each of three groups. Groups are numbered like zones, so that a unit on a shared hex lies
between two of them, and takes its order from whichever leaves the most room: nobody has to say which.
"""

from typing import Annotated

from meeplegym.envs.games.battlelore.rules.units import distance, has, with_duty, zone_of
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
    zone, by_kind = zone_of(tables, state.active, unit.hex), tables.kinds[unit.kind].groups[command.sorting]
    return zone if command.sorting == Sorting.SECTION else by_kind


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
def sort_ordered(state: State, tables: Tables, groups: Groups) -> int:
    """Sort the units that the command card has ordered into their groups, and give their slots as bits."""
    ordered = 0
    for slot in members(with_duty(state, Duty.TO_MOVE, Duty.DONE)):
        by_command = not state.units[slot].detached
        ordered |= by_command << slot
        groups.units[group_of(state, tables, tables.commands[state.command], slot)] += by_command
    return ordered


@rule
def _next_to(state: State, tables: Tables, slots: int, group: int) -> int:
    """Those of these slots whose units touch one of a group."""
    found = 0
    for slot in members(slots):
        for other in members(group):
            found |= int(distance(tables, state.units[slot].hex, state.units[other].hex) == 1) << slot
    return found


@rule
def orderable(state: State, tables: Tables) -> int:
    """The slots, as bits, of the units that the command card can still order."""
    command, orders, groups = tables.commands[state.command], state.turn.orders, scratch(Groups)
    ordered = sort_ordered(state, tables, groups)
    if 0 < state.sides[1 - state.active].in_force[Effect.ORDER_CAP] <= count_bits(ordered):
        return 0
    with_room = found = 0
    for group in range(len(groups.units)):
        groups.units[group] += 1
        with_room |= int(overflow(groups, orders) <= orders.free + orders.lore_faces) << group
        groups.units[group] -= 1
    for slot in members(state.sides[state.active].alive):
        found |= (
            int((state.units[slot].duty == Duty.IDLE) & has(with_room, group_of(state, tables, command, slot))) << slot
        )
    return _next_to(state, tables, found, ordered) if command.style == Style.ONSLAUGHT and ordered != 0 else found


@rule
def unused_lore_faces(state: State, tables: Tables) -> int:
    groups, orders = scratch(Groups), state.turn.orders
    sort_ordered(state, tables, groups)
    return orders.lore_faces - min(max(overflow(groups, orders) - orders.free, 0), orders.lore_faces)
