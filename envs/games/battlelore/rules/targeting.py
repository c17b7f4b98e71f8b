"""Whom a unit can attack, with how many dice, and what their faces mean.

Rules take the hex that the attack comes from, so that a move can be weighed before it is made.
"""

from enum import IntEnum

from meeplegym.envs.games.battlelore.rules.units import bonus, distance, side_of, style_of, under_command
from meeplegym.envs.games.battlelore.state import MOST_DICE, VACANT, Branch, Duty, Effect, State
from meeplegym.envs.games.battlelore.tables.board import MOST_RANGE
from meeplegym.envs.games.battlelore.tables.records import Style, Tables, Weapon
from meeplegym.envs.kit import members, rule


class Shield(IntEnum):
    """What the sword-on-shield face does."""

    MISS = 0
    FLAG = 1
    HIT = 2
    PARRIED_HIT = 3  # the target cancels one


@rule
def _obstructs(state: State, tables: Tables, slot: int, spot: int, shared_hill: int) -> bool:
    ground, occupant = tables.ground[spot], state.occupants[spot]
    if occupant != VACANT and occupant != slot + 1:
        return True
    return ground.blocks_sight and (shared_hill == 0 or ground.hill != shared_hill)


@rule
def can_see(state: State, tables: Tables, slot: int, start: int, end: int) -> bool:
    line, hill = tables.geometry.sight[start][end], tables.ground[start].hill
    shared = hill if hill == tables.ground[end].hill else 0
    for index in range(line.length):
        screen = line.screens[index]
        first = _obstructs(state, tables, slot, screen.one, shared)
        if first and _obstructs(state, tables, slot, screen.other, shared):
            return False
    return True


@rule
def range_of(state: State, tables: Tables, slot: int) -> int:
    return min(tables.kinds[state.units[slot].kind].range + bonus(state, slot, Effect.RANGE), MOST_RANGE)


@rule
def targets_from(state: State, tables: Tables, slot: int, spot: int) -> int:
    """The slots, as bits, of the enemies that a unit could attack. Next to an enemy, it cannot shoot past it."""
    style, reach = style_of(state, tables, state.units[slot]), range_of(state, tables, slot)
    adjacent = distant = 0
    for enemy in members(state.sides[1 - side_of(slot)].alive):
        gap = distance(tables, spot, state.units[enemy].hex)
        if gap <= reach:
            adjacent |= int(gap == 1) << enemy
            distant |= 1 << enemy
    if adjacent != 0 or style == Style.ONSLAUGHT:
        return 0 if style == Style.VOLLEY else adjacent
    for enemy in members(0 if bonus(state, slot, Effect.INDIRECT) else distant):
        if not can_see(state, tables, slot, spot, state.units[enemy].hex):
            distant ^= 1 << enemy
    return distant


@rule
def attacks_left(state: State, tables: Tables, slot: int) -> int:
    unit = state.units[slot]
    if unit.barred or unit.setting_up > 0 or unit.duty == Duty.DONE:
        return 0
    volley = int(style_of(state, tables, unit) == Style.VOLLEY)
    return max(1 + volley + bonus(state, slot, Effect.EXTRA_ATTACK) - unit.attacks, 0)


@rule
def targets_of(state: State, tables: Tables, slot: int) -> int:
    """Those of an ordered unit, if it may still fight."""
    if state.units[slot].duty == Duty.IDLE or attacks_left(state, tables, slot) == 0:
        return 0
    return targets_from(state, tables, slot, state.units[slot].hex)


@rule
def terrain_cap(tables: Tables, start: int, end: int) -> int:
    """A hill shelters its unit only from below."""
    source, aim = tables.ground[start], tables.ground[end]
    return source.cap_out if source.hill != 0 and aim.hill != 0 else min(source.cap_out, aim.cap_in)


@rule
def is_unsteady(state: State, slot: int, spot: int) -> bool:
    """Whether a unit that shoots from a hex has moved to it, with no card to steady it."""
    unit = state.units[slot]
    return (unit.moved or unit.hex != spot) and bonus(state, slot, Effect.MOBILE) == 0


@rule
def dice_against(state: State, tables: Tables, slot: int, spot: int, target: int) -> int:
    """Terrain caps the banner's dice; cards count after that."""
    unit = state.units[slot]
    kind = tables.kinds[unit.kind]
    dice = kind.dice
    if (kind.weapon == Weapon.BOW or kind.weapon == Weapon.CROSSBOW) and is_unsteady(state, slot, spot):
        dice -= 1
    if bonus(state, slot, Effect.IGNORE_COVER) == 0:
        dice = min(dice, terrain_cap(tables, spot, state.units[target].hex))
    if under_command(state, unit):
        dice += tables.commands[state.command].dice
    return min(max(dice + bonus(state, slot, Effect.DICE) - bonus(state, target, Effect.GUARD), 1), MOST_DICE)


@rule
def shield_against(state: State, tables: Tables, slot: int, spot: int, target: int) -> int:
    weapon = tables.kinds[state.units[slot].kind].weapon
    if weapon == Weapon.GUN:
        battling_back = side_of(slot) != state.active
        return Shield.MISS if battling_back or is_unsteady(state, slot, spot) else Shield.FLAG
    if weapon == Weapon.BOW or (weapon == Weapon.CROSSBOW and distance(tables, spot, state.units[target].hex) == 1):
        return Shield.MISS
    mounted = tables.kinds[state.units[target].kind].branch == Branch.CAVALRY
    return Shield.PARRIED_HIT if weapon == Weapon.SHORT_SWORD and mounted else Shield.HIT
