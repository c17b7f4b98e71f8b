"""How the rulebook's AI picks a target, and where it goes."""

from meeplegym.envs.games.homm3.combat.rules.board import EVERYWHERE, adjacent, around, nearest
from meeplegym.envs.games.homm3.combat.rules.movement import attackable, passable, reach
from meeplegym.envs.games.homm3.combat.rules.units import card_of, empty_spaces, held_by, is_ranged, side_in, side_of
from meeplegym.envs.games.homm3.combat.state import Combat, Unit
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.tables.units import Kind, Tier
from meeplegym.envs.kit import count_bits, lowest_bit, members, only, rule

_WORSE = len(Tier)  # than any tier's rank


@rule
def _tier_rank(own: Tier, theirs: Tier) -> int:
    """Its own tier first, then downwards, then upwards. Bank guards ignore tiers, and bank units come last."""
    if own == Tier.NONE:
        return 0
    return own - theirs if theirs <= own else theirs


@rule
def _preferred(combat: Combat, tables: CombatTables, unit: Unit, side: int, area: int) -> int:
    """The spaces of a side's units in an area that come first: ranged ones for a ranged unit, then by tier."""
    tier, ranged = card_of(tables, unit).tier, is_ranged(tables, unit)
    if tier == Tier.NONE and not ranged:
        return area
    best, least = 0, 2 * _WORSE
    for slot in members(side_in(combat, side, area)):
        other = combat.units[slot]
        rank = _WORSE * (ranged > is_ranged(tables, other)) + _tier_rank(tier, card_of(tables, other).tier)
        best = best * (rank >= least) | (rank <= least) << other.space
        least = min(least, rank)
    return best


@rule
def _nearest_for(tables: CombatTables, unit: Unit, start: int, goals: int, empty: int) -> int:
    """A ground unit counts steps along legal paths. The others, and one that has no path, go by plain distance."""
    found = nearest(start, goals, empty | only(unit.space) if card_of(tables, unit).kind == Kind.GROUND else EVERYWHERE)
    return found if found != 0 else nearest(start, goals, EVERYWHERE)


@rule
def best_targets(combat: Combat, tables: CombatTables, side: int, area: int, empty: int) -> int:
    """The slots, of a side's units in an area, that the active unit prefers, and of those the nearest."""
    unit = combat.units[combat.turn.unit]
    if count_bits(area) > 1:
        area = _nearest_for(tables, unit, unit.space, _preferred(combat, tables, unit, side, area), empty)
    return side_in(combat, side, area)


@rule
def _stands(combat: Combat, tables: CombatTables, unit: Unit, empty: int) -> int:
    """Where the active unit could end its move."""
    return only(unit.space) | (0 if combat.turn.rooted else reach(tables, unit, empty))


@rule
def guard_targets(combat: Combat, tables: CombatTables) -> int:
    """The active guard's best targets among those that it can attack now, or else among all."""
    unit, enemy, empty = combat.units[combat.turn.unit], 1 - side_of(combat.turn.unit), empty_spaces(combat)
    enemies = held_by(combat, enemy)
    if is_ranged(tables, unit):
        in_reach = attackable(tables, unit, enemies)
    else:
        in_reach = enemies & around(_stands(combat, tables, unit, empty))
    return best_targets(combat, tables, enemy, in_reach if in_reach != 0 else enemies, empty)


@rule
def guard_destination(combat: Combat, tables: CombatTables, target: int) -> int:
    """The space nearest the target; of those, the one reached in the fewest steps, then the lowest."""
    unit, goal = combat.units[combat.turn.unit], combat.units[target].space
    if is_ranged(tables, unit) | adjacent(unit.space, goal):
        return unit.space
    empty = empty_spaces(combat)
    closest = _nearest_for(tables, unit, goal, _stands(combat, tables, unit, empty), empty)
    return lowest_bit(nearest(unit.space, closest, passable(tables, unit, empty)))
