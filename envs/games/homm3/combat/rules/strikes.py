"""One strike: its figures, its damage, and what the striker's abilities add."""

from meeplegym.envs.games.homm3.combat.events import Event
from meeplegym.envs.games.homm3.combat.rules.board import adjacent, around
from meeplegym.envs.games.homm3.combat.rules.damage import heal, paralyse, take_damage, wake
from meeplegym.envs.games.homm3.combat.rules.dice import FACES, extra_roll, ignores_die
from meeplegym.envs.games.homm3.combat.rules.units import (
    attack_of,
    card_of,
    defense_of,
    empty_spaces,
    fighting,
    has,
    hp_left,
    is_ranged,
    neighbour_with,
    power,
    side_of,
    slots_of,
    triggers,
    unit_id,
)
from meeplegym.envs.games.homm3.combat.rules.walls import covers
from meeplegym.envs.games.homm3.combat.state import DEFENDER, MOST_DAMAGE, NOBODY, Blow, Combat, Stack, Unit
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.tables.abilities import Ability
from meeplegym.envs.kit import Chance, announce, happens, only, rule


@rule
def _attack(combat: Combat, tables: CombatTables) -> int:
    strike = combat.strike
    unit, target = combat.units[strike.attacker], combat.units[strike.target]
    if strike.blow == Blow.SPLASH:
        return power(tables, unit, Ability.LINE_ATTACK) + power(tables, unit, Ability.SECOND_ATTACK_NEAR_TARGET)
    if strike.blow == Blow.RETALIATION:
        return max(attack_of(tables, unit) - power(tables, target, Ability.WEAKEN_RETALIATION), 0)
    attack = attack_of(tables, unit) + combat.turn.attack_bonus
    if strike.blow == Blow.FIRST and triggers(tables, unit, Ability.ATTACK_BONUS_ON_DIE, strike.die):
        attack += power(tables, unit, Ability.ATTACK_BONUS_ON_DIE)
    return attack


@rule
def _defense(combat: Combat, tables: CombatTables, shielded: bool) -> int:
    strike = combat.strike
    unit, target, first = combat.units[strike.attacker], combat.units[strike.target], strike.blow == Blow.FIRST
    defense = defense_of(tables, target)
    if first and has(tables, unit, Ability.IGNORE_PRINTED_DEFENSE):
        defense = max(defense - card_of(tables, target).defense, 0)
    if not ignores_die(combat, tables):
        matches = int(triggers(tables, target, Ability.DEFENSE_ON_DIE, strike.die))
        if first and has(tables, unit, Ability.SUM_TWO_DICE):
            matches += triggers(tables, target, Ability.DEFENSE_ON_DIE, strike.second_die)
        defense += matches * power(tables, target, Ability.DEFENSE_ON_DIE)
    if strike.blow == Blow.RETALIATION:
        defense += power(tables, target, Ability.DEFENSE_VS_RETALIATION)
    return max(defense + strike.extra_defense + shielded - (power(tables, unit, Ability.PIERCE) if first else 0), 0)


@rule
def rolls_for_defense(combat: Combat, tables: CombatTables, slot: int) -> bool:
    unit = combat.units[slot]
    if unit.defending | has(tables, unit, Ability.STACKED_DEFENSE_TOKEN) & (unit.stack != Stack.NONE):
        return True
    return neighbour_with(combat, tables, unit.space, side_of(slot), Ability.DEFENSE_TOKEN_AURA) != NOBODY


@rule
def archery_bonus(combat: Combat, tables: CombatTables) -> int:
    """What a hero's Archery adds to the strike that is about to be rolled."""
    strike = combat.strike
    unit = combat.units[strike.attacker]
    shot = is_ranged(tables, unit) and not adjacent(unit.space, combat.units[strike.target].space)
    return combat.cards.commands[side_of(strike.attacker)].archery if shot else 0


@rule
def strike_damage(combat: Combat, tables: CombatTables, shielded: bool) -> int:
    strike = combat.strike
    dice = (strike.die + strike.second_die) * (3 if strike.tripled else 1)
    damage = max(_attack(combat, tables) + strike.extra_attack, 0) + dice - _defense(combat, tables, shielded)
    if combat.siege.walls != 0:
        unit, target = combat.units[strike.attacker], combat.units[strike.target]
        at_defender = side_of(strike.target) == DEFENDER
        damage -= at_defender and is_ranged(tables, unit) and covers(combat, unit.space, target.space)
    return max(damage, 0)


@rule
def settle_damage(combat: Combat, tables: CombatTables, chance: Chance) -> None:
    """A Defense token gives +1 Defense when a separate die shows +1."""
    strike = combat.strike
    shielded = rolls_for_defense(combat, tables, strike.target) and happens(chance, 1, FACES)
    strike.damage = min(strike_damage(combat, tables, shielded), MOST_DAMAGE)
    striker, struck = unit_id(combat, strike.attacker), unit_id(combat, strike.target)
    announce(
        chance, Event.STRIKE, striker, struck, 2 * strike.blow + shielded, strike.die + strike.second_die, strike.damage
    )


@rule
def rescuer(combat: Combat, tables: CombatTables) -> int:
    """The ally that can cancel this strike, if it would bring its target to 0 HP."""
    target = combat.strike.target
    if combat.strike.damage < hp_left(tables, combat.units[target]):
        return NOBODY
    for slot in slots_of(side_of(target)):
        unit = combat.units[slot]
        able = has(tables, unit, Ability.CANCEL_LETHAL_ATTACK) and not unit.power_spent
        if able and fighting(unit) and slot != target:
            return slot
    return NOBODY


@rule
def _paralyses(combat: Combat, tables: CombatTables, chance: Chance) -> bool:
    strike = combat.strike
    unit = combat.units[strike.attacker]
    if strike.blow == Blow.RETALIATION:
        always = has(tables, unit, Ability.RETALIATION_PARALYZE)
        return always or extra_roll(tables, unit, Ability.RETALIATION_PARALYZE_ON_EXTRA_ROLL, chance)
    gaze = has(tables, unit, Ability.STACKED_PARALYZE) and unit.stack != Stack.NONE
    return strike.blow == Blow.FIRST and (gaze or triggers(tables, unit, Ability.PARALYZE_ON_DIE, strike.die))


@rule
def land(combat: Combat, tables: CombatTables, chance: Chance) -> None:
    """Deal the damage, then the abilities that follow a strike."""
    strike = combat.strike
    unit, target = combat.units[strike.attacker], combat.units[strike.target]
    burn = target.fire_shield if adjacent(unit.space, target.space) else 0
    wake(combat, strike.target, chance)  # any attack wakes it, even one that does no damage
    take_damage(combat, tables, strike.target, strike.damage, chance)
    if fighting(target) and extra_roll(tables, unit, Ability.LIGHTNING, chance):
        bolt = power(tables, unit, Ability.LIGHTNING)
        announce(chance, Event.LIGHTNING, unit_id(combat, strike.target), bolt)
        take_damage(combat, tables, strike.target, bolt, chance)
    if fighting(target) and _paralyses(combat, tables, chance):
        paralyse(combat, tables, strike.target, chance)
    if strike.blow == Blow.FIRST:
        heal(combat, strike.attacker, power(tables, unit, Ability.HEAL_AFTER_ATTACK), chance)
        if has(tables, unit, Ability.CORRODE) and fighting(target) and not target.corroded:
            target.corroded = True
            announce(chance, Event.CORRODE, unit_id(combat, strike.target))
    if burn > 0 and fighting(unit):
        announce(chance, Event.HURT, unit_id(combat, strike.attacker), burn)
        take_damage(combat, tables, strike.attacker, burn, chance)


@rule
def push_spaces(combat: Combat) -> int:
    """No neighbour of an adjacent target touches its attacker, so any empty one will do."""
    return around(only(combat.units[combat.strike.target].space)) & empty_spaces(combat)


@rule
def pushes(combat: Combat, tables: CombatTables, chance: Chance) -> bool:
    strike = combat.strike
    unit, target = combat.units[strike.attacker], combat.units[strike.target]
    if not has(tables, unit, Ability.PUSH_ON_EXTRA_ROLL) or strike.blow != Blow.FIRST or not fighting(target):
        return False
    return extra_roll(tables, unit, Ability.PUSH_ON_EXTRA_ROLL, chance) and push_spaces(combat) != 0


@rule
def would_answer(tables: CombatTables, target: Unit, attacker: Unit) -> bool:
    """Whether the target would retaliate, if it survived next to its attacker."""
    able = (not target.retaliated) | has(tables, target, Ability.UNLIMITED_RETALIATION)
    return able & (not has(tables, attacker, Ability.IGNORE_RETALIATION))


@rule
def retaliates(tables: CombatTables, target: Unit, attacker: Unit) -> bool:
    engaged = fighting(attacker) & fighting(target) & adjacent(attacker.space, target.space)
    return engaged & would_answer(tables, target, attacker)
