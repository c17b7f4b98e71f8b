"""What a unit stands to win and to lose before its next turn: estimates from the open board, in shares of a banner."""

from typing import Annotated

from meeplegym.envs.games.battlelore.board import MOST_RANGE
from meeplegym.envs.games.battlelore.movement import Reach, explore, may_fight_from
from meeplegym.envs.games.battlelore.orders import Groups, group_of, overflow
from meeplegym.envs.games.battlelore.state import ARMY_SIZE, Branch, Duty, Orders, State
from meeplegym.envs.games.battlelore.tables import Command, Tables, Weapon
from meeplegym.envs.games.battlelore.targeting import attacks_left, best_harm, harm_of_roll, terrain_cap
from meeplegym.envs.games.battlelore.units import distance, side_of, slots_of
from meeplegym.envs.kit import Array, Record, rule, scratch

NEXT_DOOR, FARTHER = 0.5, 0.3  # the weights of an enemy that is adjacent, and of one that must move or shoot


class Openings(Record):
    """The best harm that each unit of the active side can do in this turn."""

    of: Annotated[Array[float], ARMY_SIZE]


@rule
def threat(state: State, tables: Tables, enemy: int, slot: int, spot: int) -> float:
    """What an enemy's plain attack would do to a unit on a hex."""
    kind = tables.kinds[state.units[enemy].kind]
    dice = min(kind.dice, terrain_cap(tables, state.units[enemy].hex, spot))
    mounted = tables.kinds[state.units[slot].kind].branch == Branch.CAVALRY
    faces = 1 if kind.weapon == Weapon.BOW or kind.weapon == Weapon.GUN else 2
    return harm_of_roll(state, tables, slot, dice, faces, mounted and kind.weapon == Weapon.SHORT_SWORD)


@rule
def danger(state: State, tables: Tables, slot: int, spot: int) -> float:
    """The threats of the enemies that are near enough to a hex, whatever stands in their way."""
    total, distances = 0.0, tables.geometry.sites[spot].distances
    for enemy in slots_of(state, 1 - side_of(slot)):
        unit = state.units[enemy]
        gap, kind = distances[unit.hex], tables.kinds[unit.kind]
        if gap <= max(kind.move + 1, kind.range) and unit.figures > 0:
            total += threat(state, tables, enemy, slot, spot) * (NEXT_DOOR if gap == 1 else FARTHER)
    return min(total, 1.0)


@rule
def opening(state: State, tables: Tables, slot: int, nearest: int) -> float:
    """The best attack of a unit whose nearest enemy is so far away, after a move if it still has one."""
    unit = state.units[slot]
    kind = tables.kinds[unit.kind]
    if attacks_left(state, tables, slot) == 0 or (nearest > kind.move + kind.range and not unit.inspired):
        return 0.0
    best = best_harm(state, tables, slot, unit.hex)
    if unit.duty <= Duty.TO_MOVE:
        reach, armed = scratch(Reach), MOST_RANGE if unit.inspired else kind.range
        explore(state, tables, slot, reach)
        for index in range(1, reach.count):
            spot = reach.hexes[index]
            if may_fight_from(reach, spot) and distance(tables, unit.hex, spot) + armed >= nearest:
                best = max(best, best_harm(state, tables, slot, spot))
    return best


@rule
def best_openings(state: State, tables: Tables, command: Command, orders: Orders, openings: Openings) -> float:
    """Their sum over the best units that a card's orders can reach."""
    groups, total, tried, first = scratch(Groups), 0.0, 0, state.active * ARMY_SIZE
    while True:
        best, highest = -1, 0.0
        for place in range(state.sides[state.active].slots):
            if openings.of[place] > highest and (tried >> place) & 1 == 0:
                best, highest = place, openings.of[place]
        if best < 0:
            return total
        tried |= 1 << best
        group = group_of(state, tables, command, first + best)
        groups.units[group] += 1
        if overflow(groups, orders) > orders.free:
            groups.units[group] -= 1
        else:
            total += highest
