"""Whom a unit can attack, with how many dice, and what their faces mean.

Rules take the hex that the attack comes from, so that a move can be weighed before it is made.
"""

from enum import IntEnum

from meeplegym.envs.games.battlelore.rules import areas
from meeplegym.envs.games.battlelore.rules.areas import Area
from meeplegym.envs.games.battlelore.rules.units import bonus, distance, held_by, side_of, style_of, under_command
from meeplegym.envs.games.battlelore.state import MOST_DICE, VACANT, Branch, Duty, Effect, State
from meeplegym.envs.games.battlelore.tables.board import MOST_RANGE
from meeplegym.envs.games.battlelore.tables.records import Style, Tables, Weapon
from meeplegym.envs.kit import rule

NO_HILL = -1
Strength = tuple[int, bool, int]
"""Whatever its target, a unit has the dice of its banner, which terrain may cap or not, and more from cards."""


class Shield(IntEnum):
    """What the sword-on-shield face does."""

    MISS = 0
    FLAG = 1
    HIT = 2
    PARRIED_HIT = 3  # the target cancels one


@rule
def _obstructs(state: State, tables: Tables, slot: int, place: int, shared_hill: int) -> bool:
    spot = tables.geometry.hexes[place]
    ground, occupant = tables.ground[spot], state.occupants[spot]
    return (occupant != VACANT) & (occupant != slot + 1) | ground.blocks_sight & (ground.hill != shared_hill)


@rule
def can_see(state: State, tables: Tables, slot: int, start: int, end: int) -> bool:
    """A hill does not block sight within itself."""
    geometry, hill = tables.geometry, tables.ground[start].hill
    shared, origin = hill if hill > 0 and hill == tables.ground[end].hill else NO_HILL, geometry.places[start]
    line, cut = geometry.sight[len(geometry.sight) // 2 + geometry.places[end] - origin], False
    for index in range(line.length):
        one, other = origin + line.screens[index].one, origin + line.screens[index].other
        cut |= _obstructs(state, tables, slot, one, shared) & _obstructs(state, tables, slot, other, shared)
    return not cut


@rule
def range_of(state: State, tables: Tables, slot: int) -> int:
    return min(tables.kinds[state.units[slot].kind].range + bonus(state, slot, Effect.RANGE), MOST_RANGE)


@rule
def may_attack(state: State, tables: Tables, slot: int, melee: bool) -> bool:
    """Whether its order allows a melee, or a shot."""
    return style_of(state, tables, state.units[slot]) != (Style.VOLLEY if melee else Style.ONSLAUGHT)


@rule
def can_aim(state: State, tables: Tables, slot: int, start: int, end: int) -> bool:
    return bonus(state, slot, Effect.INDIRECT) > 0 or can_see(state, tables, slot, start, end)


@rule
def is_engaged(state: State, tables: Tables, slot: int, spot: int) -> bool:
    return areas.meet(areas.within(tables, spot, 1), held_by(state, 1 - side_of(slot)))


@rule
def can_attack(state: State, tables: Tables, slot: int, spot: int, target: int) -> bool:
    """For a target within range. Next to an enemy, a unit cannot shoot past it."""
    end = state.units[target].hex
    melee = distance(tables, spot, end) == 1
    if not may_attack(state, tables, slot, melee):
        return False
    return melee or (not is_engaged(state, tables, slot, spot) and can_aim(state, tables, slot, spot, end))


@rule
def enemies_in_range(state: State, tables: Tables, slot: int, spot: int) -> Area:
    """Their hexes. With an enemy next door, the range is no more than that."""
    enemies, engaged = held_by(state, 1 - side_of(slot)), is_engaged(state, tables, slot, spot)
    return areas.both(enemies, areas.within(tables, spot, max(range_of(state, tables, slot) * (not engaged), 1)))


@rule
def targets_from(state: State, tables: Tables, slot: int, spot: int) -> int:
    """The slots, as bits, of the enemies that a unit could attack."""
    in_range, found = enemies_in_range(state, tables, slot, spot), 0
    for _ in range(areas.size(in_range)):
        end, in_range = areas.take(in_range)
        enemy = state.occupants[end] - 1
        found |= int(can_attack(state, tables, slot, spot, enemy)) << enemy
    return found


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
    return tables.covers[tables.ground[end].terrain].caps[tables.ground[start].terrain]


@rule
def is_unsteady(state: State, slot: int, moving: bool) -> bool:
    """Whether a unit shoots after a move, made already or still to make, with no card to steady it."""
    return (state.units[slot].moved | moving) & (bonus(state, slot, Effect.MOBILE) == 0)


@rule
def strength_of(state: State, tables: Tables, slot: int, moving: bool) -> Strength:
    unit = state.units[slot]
    kind = tables.kinds[unit.kind]
    dice = kind.dice - int((Weapon.BOW <= kind.weapon <= Weapon.CROSSBOW) & is_unsteady(state, slot, moving))
    extra = tables.commands[state.command].dice * under_command(state, unit) + bonus(state, slot, Effect.DICE)
    return dice, bonus(state, slot, Effect.IGNORE_COVER) == 0, extra


@rule
def dice_with(state: State, tables: Tables, strength: Strength, spot: int, target: int) -> int:
    """Terrain caps the banner's dice; cards count after that."""
    dice, capped, extra = strength
    if capped:
        dice = min(dice, terrain_cap(tables, spot, state.units[target].hex))
    return min(max(dice + extra - bonus(state, target, Effect.GUARD), 1), MOST_DICE)


@rule
def dice_against(state: State, tables: Tables, slot: int, spot: int, target: int) -> int:
    return dice_with(state, tables, strength_of(state, tables, slot, state.units[slot].hex != spot), spot, target)


@rule
def shield_of(state: State, tables: Tables, slot: int, moving: bool, melee: bool) -> int:
    """Against a target that is mounted."""
    weapon = tables.kinds[state.units[slot].kind].weapon
    if weapon == Weapon.GUN:
        battling_back = side_of(slot) != state.active
        return Shield.MISS if battling_back or is_unsteady(state, slot, moving) else Shield.FLAG
    if weapon == Weapon.BOW or (weapon == Weapon.CROSSBOW and melee):
        return Shield.MISS
    return Shield.PARRIED_HIT if weapon == Weapon.SHORT_SWORD else Shield.HIT


@rule
def is_mounted(state: State, tables: Tables, slot: int) -> bool:
    return tables.kinds[state.units[slot].kind].branch == Branch.CAVALRY


@rule
def shield_against(state: State, tables: Tables, slot: int, spot: int, target: int) -> int:
    melee = distance(tables, spot, state.units[target].hex) == 1
    shield = shield_of(state, tables, slot, state.units[slot].hex != spot, melee)
    return shield if is_mounted(state, tables, target) else min(shield, Shield.HIT)
