"""An attack from start to finish: the first strike, any further ones, and the retaliation.

It runs as a chain of phases, so that it can stop wherever a player has a choice.
"""

from meeplegym.envs.games.homm3.combat.events import Event
from meeplegym.envs.games.homm3.combat.rules import dice, strikes
from meeplegym.envs.games.homm3.combat.rules.board import NOWHERE, adjacent, around, behind
from meeplegym.envs.games.homm3.combat.rules.movement import destinations, move
from meeplegym.envs.games.homm3.combat.rules.targeting import best_targets
from meeplegym.envs.games.homm3.combat.rules.units import (
    empty_spaces,
    fighting,
    has,
    held_by,
    is_beaten,
    is_ranged,
    run_by_ai,
    side_of,
    spaces_open_to,
    triggers,
    unit_id,
    units_in,
)
from meeplegym.envs.games.homm3.combat.state import NOBODY, Blow, Combat, Phase
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.tables.abilities import Ability
from meeplegym.envs.kit import Chance, announce, clear, count_bits, holds, lowest_bit, only, rule


@rule
def begin_strike(combat: Combat, attacker: int, target: int, blow: Blow) -> None:
    clear(combat.strike)
    combat.strike.attacker = attacker
    combat.strike.target = target
    combat.strike.blow = blow
    combat.phase = Phase.ROLL


@rule
def begin_attack(combat: Combat, target: int) -> None:
    combat.turn.target = target
    combat.turn.target_space = combat.units[target].space
    begin_strike(combat, combat.turn.unit, target, Blow.FIRST)


@rule
def replace_die(combat: Combat, die: int, chance: Chance) -> None:
    announce(chance, Event.REROLL, unit_id(combat, combat.strike.attacker), combat.strike.die, die)
    combat.strike.die = die


@rule
def reroll(combat: Combat, tables: CombatTables, chance: Chance) -> None:
    replace_die(combat, dice.roll(combat, tables, chance), chance)
    combat.strike.rerolled = True
    combat.phase = Phase.REROLL if dice.may_reroll(combat, tables) else Phase.HIT


@rule
def rescue(combat: Combat, tables: CombatTables, chance: Chance) -> None:
    slot = strikes.rescuer(combat, tables)
    announce(chance, Event.CANCEL, unit_id(combat, slot))
    combat.units[slot].power_spent = True
    combat.turn.cancelled |= combat.strike.blow == Blow.FIRST
    combat.phase = Phase.FOLLOW_UP


@rule
def splash_targets(combat: Combat, tables: CombatTables) -> int:
    """The units next to the target, friend or foe. The AI takes an enemy if it can, by its usual order."""
    slot, area = combat.turn.unit, around(only(combat.turn.target_space))
    if not run_by_ai(combat, slot):
        return units_in(combat, area)
    side = 1 - side_of(slot) if area & held_by(combat, 1 - side_of(slot)) != 0 else side_of(slot)
    return best_targets(combat, tables, side, area & held_by(combat, side), empty_spaces(combat))


@rule
def _begin_further_strike(combat: Combat, tables: CombatTables) -> bool:
    turn = combat.turn
    unit = combat.units[turn.unit]
    again = has(tables, unit, Ability.DOUBLE_SHOT) or triggers(
        tables, unit, Ability.DOUBLE_SHOT_ON_DIE, combat.strike.die
    )
    if again and fighting(combat.units[turn.target]) and not adjacent(unit.space, turn.target_space):
        begin_strike(combat, turn.unit, turn.target, Blow.SECOND_SHOT)
        return True
    struck = 0
    if has(tables, unit, Ability.LINE_ATTACK) and behind(unit.space, turn.target_space) != NOWHERE:
        struck = units_in(combat, only(behind(unit.space, turn.target_space)))
    elif has(tables, unit, Ability.SECOND_ATTACK_NEAR_TARGET):
        struck = splash_targets(combat, tables)
    if count_bits(struck) == 1:
        begin_strike(combat, turn.unit, lowest_bit(struck), Blow.SPLASH)
    elif struck != 0:
        combat.phase = Phase.SPLASH
    return struck != 0


@rule
def _phase_after_attack(combat: Combat, tables: CombatTables) -> Phase:
    slot = combat.turn.unit
    unit = combat.units[slot]
    if not fighting(unit) or run_by_ai(combat, slot) or is_beaten(combat, 1 - side_of(slot)):
        return Phase.NEXT
    if is_ranged(tables, unit) and destinations(combat, tables) != 0:
        return Phase.STEP
    returns = has(tables, unit, Ability.STRIKE_AND_RETURN) and holds(spaces_open_to(combat, slot), combat.turn.origin)
    return Phase.RETURN if returns else Phase.NEXT


@rule
def _strike_again_or_retaliate(combat: Combat, tables: CombatTables) -> None:
    turn, done = combat.turn, combat.strike.blow
    unit, target = combat.units[turn.unit], combat.units[turn.target]
    if done == Blow.FIRST and _begin_further_strike(combat, tables):
        return
    unanswered = done < Blow.RETALIATION and not turn.cancelled
    if unanswered and strikes.retaliates(tables, target, unit):
        target.retaliated = True
        begin_strike(combat, turn.target, turn.unit, Blow.RETALIATION)
    elif done < Blow.SECOND_STRIKE and has(tables, unit, Ability.DOUBLE_STRIKE) and fighting(target):
        begin_strike(combat, turn.unit, turn.target, Blow.SECOND_STRIKE)
    else:
        clear(combat.strike)
        turn.target = turn.target_space = 0
        turn.cancelled = False
        combat.phase = _phase_after_attack(combat, tables)


@rule
def awaits_heroes(combat: Combat) -> bool:
    """Heroes may play cards before the roll, after it, and before the damage."""
    phase = combat.phase
    return combat.cards.heroes > 0 and phase in (Phase.ROLL, Phase.HIT, Phase.LAND) and combat.strike.cleared != phase


@rule
def carry_on(combat: Combat, tables: CombatTables, chance: Chance) -> None:
    """Resolve the attack in progress until it ends or a player has a choice."""
    strike = combat.strike
    while True:
        if awaits_heroes(combat):
            return
        if combat.phase == Phase.ROLL:
            dice.roll_strike(combat, tables, chance)
            combat.phase = Phase.REROLL if dice.may_reroll(combat, tables) else Phase.HIT
        elif combat.phase == Phase.REROLL and run_by_ai(combat, strike.attacker):
            combat.phase = Phase.HIT
            if strike.die < 0 or (strike.die == 0 and strikes.strike_damage(combat, tables, False) == 0):
                reroll(combat, tables, chance)
                return  # as a chance event of its own, since a 0 may come up any number of times
        elif combat.phase == Phase.HIT:
            strikes.settle_damage(combat, tables, chance)
            combat.phase = Phase.LAND if strikes.rescuer(combat, tables) == NOBODY else Phase.RESCUE
        elif combat.phase == Phase.RESCUE and run_by_ai(combat, strike.target):
            rescue(combat, tables, chance)
        elif combat.phase == Phase.LAND:
            strikes.land(combat, tables, chance)
            combat.phase = Phase.PUSH if strikes.pushes(combat, tables, chance) else Phase.FOLLOW_UP
        elif combat.phase == Phase.PUSH and run_by_ai(combat, strike.target):
            move(combat, strike.target, lowest_bit(strikes.push_spaces(combat)), chance)
            combat.phase = Phase.FOLLOW_UP
        elif combat.phase == Phase.FOLLOW_UP:
            _strike_again_or_retaliate(combat, tables)
        else:
            return
