"""A unit's figures as they stand, and where units are."""

from meeplegym.envs.games.homm3.combat.rules.board import around, existing
from meeplegym.envs.games.homm3.combat.rules.walls import gate, walled
from meeplegym.envs.games.homm3.combat.state import ATTACKER, DEFENDER, NOBODY, UNITS, Combat, Stack, Standing, Unit
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.tables.abilities import Ability
from meeplegym.envs.games.homm3.tables.units import NO_CARD, SIDE_SIZE, Card, Kind
from meeplegym.envs.kit import Array, Chance, holds, only, part, rule, tally

STACK_INITIATIVE = 2


@rule
def side_of(slot: int) -> int:
    return 0 if slot < SIDE_SIZE else 1


@rule
def slots_of(side: int) -> range:
    return range(side * SIDE_SIZE, (side + 1) * SIDE_SIZE)


@rule
def army(combat: Combat, side: int) -> Array[Unit]:
    return part(combat.units, side * SIDE_SIZE, SIDE_SIZE)


@rule
def run_by_ai(combat: Combat, slot: int) -> bool:
    return combat.guarded & (side_of(slot) == DEFENDER)


@rule
def seat_of(combat: Combat, side: int) -> int:
    """Only games of two seats have a defender with one. This also turns such a seat back into its side."""
    return combat.attacker_seat ^ side


@rule
def note_statistic(combat: Combat, chance: Chance, statistic: int, side: int, amount: int = 1) -> None:
    """Guards have no seat, and so no statistics."""
    if not (side == DEFENDER and combat.guarded | combat.neutral):
        tally(chance, statistic, seat_of(combat, side), amount)


@rule
def unit_id(combat: Combat, slot: int) -> int:
    """A unit's slot and card in one number, for events, which may be read after it has flipped or died."""
    return combat.units[slot].card * UNITS + slot


@rule
def fighting(unit: Unit) -> bool:
    return (unit.card != NO_CARD) & (unit.standing == Standing.FIGHTING)


@rule
def card_of(tables: CombatTables, unit: Unit) -> Card:
    return tables.units.cards[unit.card]


@rule
def _card_in_force(tables: CombatTables, unit: Unit) -> Card:
    """The card whose abilities the unit has: a blank one if it is silenced."""
    return tables.units.cards[NO_CARD if unit.silenced else unit.card]


@rule
def power(tables: CombatTables, unit: Unit, ability: Ability) -> int:
    """The ability's amount, or 0 if the unit lacks it."""
    return _card_in_force(tables, unit).powers[ability].amount


@rule
def has(tables: CombatTables, unit: Unit, ability: Ability) -> bool:
    return holds(card_of(tables, unit).abilities, ability) & (not unit.silenced)


@rule
def faces(tables: CombatTables, unit: Unit, ability: Ability) -> int:
    return _card_in_force(tables, unit).powers[ability].faces


@rule
def triggers(tables: CombatTables, unit: Unit, ability: Ability, die: int) -> bool:
    return has(tables, unit, ability) and holds(faces(tables, unit, ability), die + 1)


@rule
def is_ranged(tables: CombatTables, unit: Unit) -> bool:
    return card_of(tables, unit).kind == Kind.RANGED


@rule
def attack_of(tables: CombatTables, unit: Unit) -> int:
    stacked = power(tables, unit, Ability.STACKED_ATTACK_BONUS) * (unit.stack != Stack.NONE)
    return card_of(tables, unit).attack + (unit.stack == Stack.ATTACK) + stacked + unit.boost + unit.extra_attack


@rule
def defense_of(tables: CombatTables, unit: Unit) -> int:
    return max(card_of(tables, unit).defense + (unit.stack == Stack.DEFENSE) - unit.corroded, 0)


@rule
def max_hp(tables: CombatTables, unit: Unit) -> int:
    return card_of(tables, unit).hp + (unit.stack == Stack.HP) + unit.extra_hp


@rule
def hp_left(tables: CombatTables, unit: Unit) -> int:
    return max_hp(tables, unit) - unit.damage


@rule
def spare_hp(tables: CombatTables, unit: Unit) -> int:
    """The HP of the life that follows this one: a Pack's Few side, or a Stacked unit without its token."""
    card = card_of(tables, unit)
    return card.hp if unit.stack != Stack.NONE else tables.units.cards[card.few].hp


@rule
def initiative_of(tables: CombatTables, unit: Unit) -> int:
    stacked = STACK_INITIATIVE if unit.stack == Stack.INITIATIVE else 0
    return max(card_of(tables, unit).initiative + stacked + unit.extra_initiative, 1)


@rule
def footprint(unit: Unit) -> int:
    """Its space as a set, which is empty unless it is fighting. It is a fight's hottest rule, so has no branch."""
    return fighting(unit) << unit.space % 32  # which it is already, but then the shift needs no check


@rule
def held_by(combat: Combat, side: int) -> int:
    area = 0
    for unit in army(combat, side):
        area |= footprint(unit)
    return area


@rule
def empty_spaces(combat: Combat) -> int:
    return existing(combat.board) & ~(held_by(combat, 0) | held_by(combat, 1) | walled(combat))


@rule
def spaces_open_to(combat: Combat, slot: int) -> int:
    """The empty spaces, and for a defender the Gate."""
    if combat.siege.walls == 0 or side_of(slot) != DEFENDER:
        return empty_spaces(combat)
    return empty_spaces(combat) | gate(combat) & ~held_by(combat, DEFENDER)


@rule
def slot_set(side: int) -> int:
    return (1 << SIDE_SIZE) - 1 << side * SIDE_SIZE


@rule
def standing_as(combat: Combat, standing: Standing) -> int:
    """The set of slots whose units have this standing."""
    found = 0
    for slot in range(UNITS):
        found |= ((combat.units[slot].card != NO_CARD) & (combat.units[slot].standing == standing)) << slot
    return found


@rule
def taking_part(combat: Combat) -> int:
    """The set of slots whose units are on the board or waiting for it."""
    found = 0
    for slot in range(UNITS - 1, -1, -1):
        found = 2 * found + ((combat.units[slot].card != NO_CARD) & (combat.units[slot].standing != Standing.RESERVE))
    return found


@rule
def is_beaten(combat: Combat, side: int) -> bool:
    for unit in army(combat, side):
        if fighting(unit):
            return False
    return True


@rule
def side_in(combat: Combat, side: int, area: int) -> int:
    """The set of one side's slots whose units stand in an area."""
    found = 0
    for place, unit in enumerate(army(combat, side)):
        found |= (footprint(unit) & area != 0) << place
    return found << side * SIDE_SIZE


@rule
def units_in(combat: Combat, area: int) -> int:
    return side_in(combat, ATTACKER, area) | side_in(combat, DEFENDER, area)


@rule
def neighbour_with(combat: Combat, tables: CombatTables, space: int, side: int, ability: Ability) -> int:
    for slot in slots_of(side):
        unit = combat.units[slot]
        if has(tables, unit, ability) and footprint(unit) & around(only(space)) != 0:
            return slot
    return NOBODY
