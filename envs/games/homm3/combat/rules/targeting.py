"""How the rulebook's AI picks a target, and where it goes."""

from meeplegym.envs.games.homm3.combat.rules.board import around, distance, only
from meeplegym.envs.games.homm3.combat.rules.movement import NO_PATH, destinations, passable, steps_to, targets
from meeplegym.envs.games.homm3.combat.rules.units import card_of, empty_spaces, held_by, is_ranged, side_of, units_in
from meeplegym.envs.games.homm3.combat.state import Combat, Unit
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.tables.units import Kind, Tier
from meeplegym.envs.kit import members, rule

_WORSE = 1000  # more than any later filter can add


@rule
def _tier_rank(own: Tier, theirs: Tier) -> int:
    """Its own tier first, then downwards, then upwards. Bank guards ignore tiers, and bank units come last."""
    if own == Tier.NONE:
        return 0
    return own - theirs if theirs <= own else theirs


@rule
def _remoteness(tables: CombatTables, unit: Unit, start: int, target: int, empty: int) -> int:
    """Steps along the shortest legal path for a ground unit, and the plain distance for the others."""
    if card_of(tables, unit).kind != Kind.GROUND:
        return distance(start, target)
    open_spaces = empty | only(unit.space)
    steps = steps_to(start, around(only(target)) & open_spaces, open_spaces)
    return steps + 1 if steps != NO_PATH else NO_PATH + distance(start, target)


@rule
def best_targets(combat: Combat, tables: CombatTables, candidates: int) -> int:
    """The candidates that pass the filters: ranged units for a ranged unit, then by tier, then the nearest."""
    unit, empty = combat.units[combat.turn.unit], empty_spaces(combat)
    best, least = 0, _WORSE**3
    for slot in members(candidates):
        other = combat.units[slot]
        rank = int(is_ranged(tables, unit) and not is_ranged(tables, other))
        rank = rank * _WORSE + _tier_rank(card_of(tables, unit).tier, card_of(tables, other).tier)
        rank = rank * _WORSE + _remoteness(tables, unit, unit.space, other.space, empty)
        if rank < least:
            best, least = 0, rank
        if rank == least:
            best |= only(slot)
    return best


@rule
def guard_targets(combat: Combat, tables: CombatTables) -> int:
    """The active guard's best targets among those that it can attack now, or else among all."""
    slot = combat.turn.unit
    unit, enemies = combat.units[slot], held_by(combat, 1 - side_of(slot))
    if is_ranged(tables, unit):
        return best_targets(combat, tables, targets(combat, tables, slot))
    in_reach = enemies & around(destinations(combat, tables) | only(unit.space))
    return best_targets(combat, tables, units_in(combat, in_reach if in_reach != 0 else enemies))


@rule
def guard_destination(combat: Combat, tables: CombatTables, target: int) -> int:
    """The space nearest the target; of those, the one reached in the fewest steps, then the lowest."""
    unit, goal, empty = combat.units[combat.turn.unit], combat.units[target].space, empty_spaces(combat)
    if is_ranged(tables, unit):
        return unit.space
    choices, best, least = destinations(combat, tables) | only(unit.space), unit.space, _WORSE**2
    if choices & around(only(goal)) != 0:
        choices &= around(only(goal))
    for space in members(choices):
        rank = _remoteness(tables, unit, space, goal, empty) * _WORSE
        rank += steps_to(unit.space, only(space), passable(tables, unit, empty))
        if rank < least:
            best, least = space, rank
    return best
