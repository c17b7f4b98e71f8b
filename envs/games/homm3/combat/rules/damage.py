"""Damage, second lives, healing and paralysis."""

from meeplegym.envs.games.homm3.combat.events import Event, Statistic
from meeplegym.envs.games.homm3.combat.rules.units import (
    card_of,
    fighting,
    has,
    max_hp,
    note_statistic,
    side_of,
    unit_id,
)
from meeplegym.envs.games.homm3.combat.state import MOST_DAMAGE, Combat, Stack
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.tables.abilities import Ability
from meeplegym.envs.games.homm3.tables.units import NO_CARD
from meeplegym.envs.kit import Chance, announce, clear, rule


@rule
def _lose_worth(combat: Combat, side: int, worth: int, chance: Chance) -> None:
    combat.worth_lost[side] += worth
    note_statistic(combat, chance, Statistic.WORTH_LOST, side, worth)


@rule
def _lose_life(combat: Combat, tables: CombatTables, slot: int, chance: Chance) -> None:
    """A Stack token goes first, then a Pack turns to its Few. The excess damage carries over."""
    unit, side = combat.units[slot], side_of(slot)
    card, hp = card_of(tables, unit), max_hp(tables, unit)
    if unit.stack != Stack.NONE:
        announce(chance, Event.UNSTACK, unit_id(combat, slot))
        unit.damage -= hp
        unit.stack = Stack.NONE
    elif card.few != NO_CARD:
        announce(chance, Event.FLIP, unit_id(combat, slot))
        unit.damage -= hp
        unit.card = card.few
        note_statistic(combat, chance, Statistic.PACKS_FLIPPED, side)
        _lose_worth(combat, side, card.worth - card_of(tables, unit).worth, chance)
    elif has(tables, unit, Ability.REBIRTH) and not unit.power_spent:
        announce(chance, Event.REBIRTH, unit_id(combat, slot))
        unit.damage = hp - 1
        unit.power_spent = True
    else:
        announce(chance, Event.DEATH, unit_id(combat, slot))
        note_statistic(combat, chance, Statistic.UNITS_LOST, side)
        _lose_worth(combat, side, card.worth, chance)
        clear(unit)


@rule
def wake(combat: Combat, slot: int, chance: Chance) -> None:
    if combat.units[slot].paralysed:
        combat.units[slot].paralysed = False
        announce(chance, Event.WAKE, unit_id(combat, slot))


@rule
def take_damage(combat: Combat, tables: CombatTables, slot: int, damage: int, chance: Chance) -> None:
    unit, side = combat.units[slot], side_of(slot)
    if damage > 0:
        unit.damage = min(unit.damage + damage, MOST_DAMAGE)
        wake(combat, slot, chance)
        combat.damage_this_round = True
        note_statistic(combat, chance, Statistic.DAMAGE_TAKEN, side, damage)
        note_statistic(combat, chance, Statistic.DAMAGE_DEALT, 1 - side, damage)
    while fighting(unit) and unit.damage >= max_hp(tables, unit):
        _lose_life(combat, tables, slot, chance)


@rule
def heal(combat: Combat, slot: int, amount: int, chance: Chance) -> None:
    """Healing never brings back a Pack or a Stack token."""
    unit = combat.units[slot]
    healed = min(amount, unit.damage)
    if healed > 0:
        unit.damage -= healed
        announce(chance, Event.HEAL, unit_id(combat, slot), healed)


@rule
def paralyse(combat: Combat, tables: CombatTables, slot: int, chance: Chance) -> None:
    unit = combat.units[slot]
    if not has(tables, unit, Ability.IMMUNE_PARALYSIS):
        unit.paralysed = True
        announce(chance, Event.PARALYSE, unit_id(combat, slot))
