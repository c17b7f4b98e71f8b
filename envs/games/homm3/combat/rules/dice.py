"""The Attack die, and the abilities that change how it is rolled.

A script gives the face that is kept as 0, 1 or 2, for -1, 0 or +1, and a Defense or extra roll as 1 if it succeeds.
"""

from typing import Annotated

from meeplegym.envs.games.homm3.combat.rules.board import adjacent, back_line_to_back_line
from meeplegym.envs.games.homm3.combat.rules.units import faces, has, is_ranged, power, triggers
from meeplegym.envs.games.homm3.combat.state import Blow, Combat, Unit
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.tables.abilities import Ability
from meeplegym.envs.kit import (
    Array,
    Chance,
    Int8,
    Record,
    count_bits,
    happens,
    holds,
    lowest_bit,
    pick,
    rule,
    scratch,
    weighted,
)

FACES = 3  # each is on two of the six sides
LOWER, PLAIN, HIGHER = -1, 0, 1


class Odds(Record):
    weights: Annotated[Array[Int8], FACES]


@rule
def has_penalty(tables: CombatTables, unit: Unit, start: int, target: int, first: bool) -> bool:
    """Whether a strike from `start` suffers the ranged penalty. `first` is for the unit's own attack."""
    if not is_ranged(tables, unit) or (first and has(tables, unit, Ability.NO_RANGED_PENALTY)):
        return False
    if adjacent(start, target):
        return not has(tables, unit, Ability.NO_ADJACENT_PENALTY)
    return back_line_to_back_line(start, target)


@rule
def kept_of_two(combat: Combat, tables: CombatTables) -> int:
    """Which of two dice is kept. Effects that pull both ways leave one plain die."""
    strike = combat.strike
    unit, target, first = combat.units[strike.attacker], combat.units[strike.target], strike.blow == Blow.FIRST
    hindered = strike.blow == Blow.RETALIATION and has(tables, target, Ability.RETALIATION_WORST_OF_TWO)
    lower = hindered or has_penalty(tables, unit, unit.space, target.space, first)
    higher = has(tables, unit, Ability.BEST_OF_TWO_ALWAYS) or (first and has(tables, unit, Ability.BEST_OF_TWO))
    return int(higher) - int(lower)


@rule
def face_weight(face: int, kept: int) -> int:
    """Of the 9 ways that two dice can fall, how many leave this face."""
    return FACES + 2 * face * kept


@rule
def roll(combat: Combat, tables: CombatTables, chance: Chance) -> int:
    odds, kept = scratch(Odds), kept_of_two(combat, tables)
    refused = faces(tables, combat.units[combat.strike.attacker], Ability.ALWAYS_REROLL)
    if kept == PLAIN and refused == 0:
        return pick(chance, FACES) - 1  # the face that equal weights would give, without the search
    for index in range(FACES):
        odds.weights[index] = 0 if holds(refused, index) else face_weight(index - 1, kept)
    return weighted(chance, odds.weights) - 1


@rule
def _first_roll(combat: Combat, tables: CombatTables, chance: Chance) -> int:
    unit, target = combat.units[combat.strike.attacker], combat.units[combat.strike.target]
    forced = faces(tables, target, Ability.FORCE_ATTACKER_DIE) & ~faces(tables, unit, Ability.ALWAYS_REROLL)
    return lowest_bit(forced) - 1 if forced != 0 else roll(combat, tables, chance)


@rule
def ignores_die(combat: Combat, tables: CombatTables) -> bool:
    strike = combat.strike
    own = strike.blow == Blow.FIRST and has(tables, combat.units[strike.attacker], Ability.IGNORE_OWN_DIE)
    return own or strike.no_die


@rule
def roll_strike(combat: Combat, tables: CombatTables, chance: Chance) -> None:
    """Roll, with every change to the roll that is not a player's choice."""
    strike = combat.strike
    unit = combat.units[strike.attacker]
    if ignores_die(combat, tables):
        return
    strike.die = _first_roll(combat, tables, chance)
    if strike.blow == Blow.FIRST:
        if triggers(tables, unit, Ability.REROLL_ONCE, strike.die):
            strike.die = roll(combat, tables, chance)
        if has(tables, unit, Ability.SUM_TWO_DICE):
            strike.second_die = _first_roll(combat, tables, chance)
        strike.die += power(tables, unit, Ability.DIE_BONUS)


@rule
def may_reroll(combat: Combat, tables: CombatTables) -> bool:
    strike = combat.strike
    unit = combat.units[strike.attacker]
    charged = has(tables, unit, Ability.REROLL_IF_MOVED) and unit.space != combat.turn.origin and not strike.rerolled
    able = charged or triggers(tables, unit, Ability.MAY_REROLL, strike.die)
    return able and strike.blow == Blow.FIRST and not strike.no_die


@rule
def extra_roll(tables: CombatTables, unit: Unit, ability: Ability, chance: Chance) -> bool:
    """Whether a separate die shows one of the ability's faces. A unit without the ability rolls nothing."""
    return has(tables, unit, ability) and happens(chance, count_bits(faces(tables, unit, ability)), FACES)
