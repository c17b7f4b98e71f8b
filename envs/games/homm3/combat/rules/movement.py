"""Where a unit can go, and whom it can attack."""

from meeplegym.envs.games.homm3.combat.events import Event
from meeplegym.envs.games.homm3.combat.rules.board import EVERYWHERE, around
from meeplegym.envs.games.homm3.combat.rules.units import (
    card_of,
    held_by,
    is_ranged,
    side_in,
    side_of,
    spaces_open_to,
    unit_id,
)
from meeplegym.envs.games.homm3.combat.state import Combat, Unit
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.tables.units import Kind
from meeplegym.envs.kit import Chance, announce, only, rule

STEPS, RANGED_STEPS = 3, 1
NO_PATH = 99


@rule
def passable(tables: CombatTables, unit: Unit, empty: int) -> int:
    """Flyers cross anything, the naval gap included. The others walk through empty spaces."""
    return EVERYWHERE if card_of(tables, unit).kind == Kind.FLYING else empty


@rule
def spread(area: int, open_spaces: int, steps: int) -> int:
    """An area, and all that so many steps lead to from it."""
    for step in range(STEPS):  # a fixed count, which costs less than a mispredicted branch
        area |= around(area) & open_spaces * (step < steps)
    return area


@rule
def reach(tables: CombatTables, unit: Unit, empty: int) -> int:
    """The spaces to which a unit can move, given the empty ones."""
    steps = RANGED_STEPS if is_ranged(tables, unit) else STEPS
    return spread(only(unit.space), passable(tables, unit, empty), steps) & empty


@rule
def destinations(combat: Combat, tables: CombatTables) -> int:
    """Where the active unit may move."""
    slot = combat.turn.unit
    return 0 if combat.turn.rooted else reach(tables, combat.units[slot], spaces_open_to(combat, slot))


@rule
def steps_to(start: int, goals: int, open_spaces: int) -> int:
    """The length of the shortest path to any goal."""
    area, steps = only(start), 0
    while area & goals == 0:
        wider = area | around(area) & open_spaces
        if wider == area:
            return NO_PATH
        area, steps = wider, steps + 1
    return steps


@rule
def attackable(tables: CombatTables, unit: Unit, enemies: int) -> int:
    """The enemies' spaces that a unit can attack from where it stands. An adjacent enemy stops a shot at any other."""
    near = enemies & around(only(unit.space))
    return enemies if (near == 0) & is_ranged(tables, unit) else near


@rule
def targets(combat: Combat, tables: CombatTables, slot: int) -> int:
    """The slots that a unit can attack from where it stands."""
    enemy = 1 - side_of(slot)
    return side_in(combat, enemy, attackable(tables, combat.units[slot], held_by(combat, enemy)))


@rule
def move(combat: Combat, slot: int, space: int, chance: Chance) -> None:
    unit = combat.units[slot]
    if space != unit.space:
        announce(chance, Event.MOVE, unit_id(combat, slot), unit.space, space)
        unit.space = space
