"""Automatic combat's ratings of a unit's actions.

Each plan (a space, and an attack or Defend from it) is worth the harm that it should do, less the retaliation and
less what the enemy could then do to the unit there. Kills count extra, which makes it focus its fire.
"""

from meeplegym.envs.games.homm3.combat import actions
from meeplegym.envs.games.homm3.combat.actions import seen_by
from meeplegym.envs.games.homm3.combat.rules import decisions, deployment, stalls
from meeplegym.envs.games.homm3.combat.rules.board import CORNERS, adjacent, around, column_of, distance, row_of
from meeplegym.envs.games.homm3.combat.rules.dice import LOWER, PLAIN, face_weight, has_penalty
from meeplegym.envs.games.homm3.combat.rules.movement import passable, reach, steps_to
from meeplegym.envs.games.homm3.combat.rules.strikes import strike_damage, would_answer
from meeplegym.envs.games.homm3.combat.rules.units import (
    army,
    attack_of,
    card_of,
    defense_of,
    empty_spaces,
    fighting,
    has,
    held_by,
    hp_left,
    is_ranged,
    power,
    side_of,
    slots_of,
    spare_hp,
)
from meeplegym.envs.games.homm3.combat.state import COLUMNS, ROWS, SPACES, Board, Combat, Phase, Unit
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.tables.abilities import Ability
from meeplegym.envs.games.homm3.tables.units import Kind
from meeplegym.envs.kit import Mask, Values, count_bits, holds, only, rule

KILL, FLIP, TEMPO = 0.45, 0.08, 0.2  # shares of a unit's importance, beyond the HP that it loses
CAUTION = 0.45  # the weight of harm that may come, against harm done now
URGE = 0.06  # what a step towards the enemy is worth, when there is nobody to attack
SHIELD = 0.15  # the share of coming harm that Defend saves
HASTE = 4.0
NEVER = -1000.0


@rule
def importance(tables: CombatTables, unit: Unit) -> float:
    """Mostly what it deals."""
    twice = has(tables, unit, Ability.DOUBLE_SHOT) or has(tables, unit, Ability.DOUBLE_STRIKE)
    return (attack_of(tables, unit) + 0.5) * (1.25 if is_ranged(tables, unit) else 1.0) * (1.4 if twice else 1.0)


@rule
def loss_from(tables: CombatTables, unit: Unit, damage: int) -> float:
    left = hp_left(tables, unit)
    life = left + spare_hp(tables, unit)
    if damage >= life:
        return importance(tables, unit) * (1.0 if unit.activated else 1.0 + TEMPO)
    return importance(tables, unit) * ((1.0 - KILL) * damage / life + (FLIP if damage >= left else 0.0))


@rule
def harm(tables: CombatTables, unit: Unit, target: Unit, attack: int, kept: int, times: int) -> tuple[float, float]:
    """The target's expected loss from a strike, and the chance that it dies."""
    margin = attack - max(defense_of(tables, target) - power(tables, unit, Ability.PIERCE), 0)
    loss = dies = 0.0
    for face in (-1, 0, 1):
        damage, odds = max(margin + face, 0) * times, face_weight(face, kept) / 9
        loss += odds * loss_from(tables, target, damage)
        dies += odds if damage >= hp_left(tables, target) + spare_hp(tables, target) else 0.0
    return loss, dies


@rule
def _exchange(combat: Combat, tables: CombatTables, slot: int, start: int, other: int, at: int) -> tuple[float, float]:
    """What a unit on `start` gains by attacking another on `at`, net of the retaliation, and the chance of a kill."""
    unit, target, near = combat.units[slot], combat.units[other], adjacent(start, at)
    twice = has(tables, unit, Ability.DOUBLE_STRIKE if near else Ability.DOUBLE_SHOT)
    kept = LOWER if has_penalty(tables, unit, start, at, True) else PLAIN
    gain, dies = harm(tables, unit, target, attack_of(tables, unit), kept, 2 if twice else 1)
    if near and would_answer(tables, target, unit):
        kept = LOWER if has_penalty(tables, target, at, start, False) else PLAIN
        answer = attack_of(tables, target) - power(tables, unit, Ability.WEAKEN_RETALIATION)
        gain -= 0.7 * (1.0 - dies) * harm(tables, target, unit, answer, kept, 1)[0]
    return gain, dies


@rule
def _danger_from(
    combat: Combat, tables: CombatTables, slot: int, space: int, foe: int, empty: int, others: int
) -> float:
    """The harm to expect from one foe, shared out among the units that it could go for instead."""
    enemy = combat.units[foe]
    if enemy.paralysed:
        return 0.0
    if is_ranged(tables, enemy):
        pinned = around(only(enemy.space)) & (others | only(space))
        covered = pinned if pinned != 0 else others | only(space)
    else:
        covered = around(reach(tables, enemy, empty) | only(enemy.space)) & (others | only(space))
    if not holds(covered, space):
        return 0.0
    share = 1.0 / count_bits(covered)
    # A guard goes for the nearest, and we settle its ties. Hanging back from a shooter only passes its shot on.
    if combat.guarded and not is_ranged(tables, enemy):
        for ally in army(combat, side_of(slot)):
            if fighting(ally) and holds(covered & others, ally.space):
                gap = distance(enemy.space, ally.space) - distance(enemy.space, space)
                share = 0.0 if gap < 0 else share * 1.5 if gap > 0 else share
    unit = combat.units[slot]
    kept = LOWER if has_penalty(tables, enemy, enemy.space, space, True) else PLAIN
    return min(share, 1.0) * harm(tables, enemy, unit, attack_of(tables, enemy), kept, 1)[0]


@rule
def _in_the_open(combat: Combat, tables: CombatTables) -> bool:
    """Whether the next stall would be settled by the two sides' worth."""
    return stalls.goes_to_stronger(combat, tables) and not stalls.would_grapple(combat, tables)


@rule
def _haste(combat: Combat, tables: CombatTables, side: int) -> float:
    """What ending a run of quiet rounds is worth. The side that a stall favours waits, until there is no hiding."""
    quiet = combat.quiet_rounds + (tables.stall_rounds // 2 if combat.board == Board.GRAPPLED else 0)
    if combat.damage_this_round or quiet == 0:
        return 0.0
    if side == stalls.stall_winner(combat, tables) and not _in_the_open(combat, tables):
        return 0.0
    return HASTE * (quiet / max(tables.stall_rounds - quiet, 1)) ** 2


@rule
def _off_centre(space: int) -> int:
    """Following a runner never catches it, but from the two middle spaces a unit can strike anywhere."""
    return min(distance(space, SPACES // 2 - 1), distance(space, SPACES // 2))


@rule
def _best_margin(combat: Combat, tables: CombatTables, slot: int, space: int, target: int, hurried: bool) -> int:
    """Attack less Defense. For the side that a stall would beat, the retaliation restarts the count just as well."""
    unit, foe = combat.units[slot], combat.units[target]
    margin = attack_of(tables, unit) - defense_of(tables, foe)
    losing = hurried and _in_the_open(combat, tables) and side_of(slot) != stalls.stall_winner(combat, tables)
    if losing and adjacent(space, foe.space) and would_answer(tables, foe, unit):
        return max(margin, attack_of(tables, foe) - defense_of(tables, unit))
    return margin


@rule
def _plan(combat: Combat, tables: CombatTables, slot: int, space: int, target: int) -> float:
    """The worth of ending up on a space after attacking a target from it, or nobody (-1)."""
    unit, side = combat.units[slot], side_of(slot)
    empty = (empty_spaces(combat) | only(unit.space)) & ~only(space)
    others, enemies = held_by(combat, side) & ~only(unit.space), held_by(combat, 1 - side)
    worth, dies, danger, haste = 0.0, 0.0, 0.0, _haste(combat, tables, side)
    if target >= 0:
        worth, dies = _exchange(combat, tables, slot, space, target, combat.units[target].space)
        margin = _best_margin(combat, tables, slot, space, target, haste > 0)
        worth += 0.15 + haste * min(max(margin + 1, 0), 3) / 3  # by its chance of doing any damage
    for foe in slots_of(1 - side):
        if fighting(combat.units[foe]):
            danger += _danger_from(combat, tables, slot, space, foe, empty, others) * (1.0 - dies * (foe == target))
            if is_ranged(tables, combat.units[foe]) and adjacent(space, combat.units[foe].space):
                worth += 0.15  # it now shoots badly, and only at us
    if target < 0:
        danger *= 1.0 if combat.turn.cannot_defend else 1.0 - SHIELD
        if not is_ranged(tables, unit):
            steps = min(steps_to(space, around(enemies), passable(tables, unit, empty)), ROWS + COLUMNS)
            worth -= URGE * steps * (1 + 4 * haste)
            if haste > 0 and _in_the_open(combat, tables):
                worth -= haste * _off_centre(space)
    if is_ranged(tables, unit) and around(only(space)) & enemies != 0:
        worth -= 0.2
    return worth - CAUTION * danger


@rule
def _best_plan_from(combat: Combat, tables: CombatTables, slot: int, space: int) -> float:
    best = _plan(combat, tables, slot, space, -1)
    if combat.phase == Phase.ACT and not is_ranged(tables, combat.units[slot]):
        for foe in slots_of(1 - side_of(slot)):
            if fighting(combat.units[foe]) and adjacent(space, combat.units[foe].space):
                best = max(best, _plan(combat, tables, slot, space, foe))
    return best


@rule
def _deployment(combat: Combat, tables: CombatTables, side: int, space: int) -> float:
    """Shooters stand back and beside friends; the others stand where they meet the enemy first."""
    unit = combat.units[deployment.next_to_deploy(combat)]
    friends = 0.1 * count_bits(around(only(space)) & held_by(combat, side))
    if combat.at_bank:
        nearest = ROWS
        for corner in CORNERS:
            nearest = min(nearest, distance(space, corner))
        middle = row_of(space) == ROWS // 2
        return friends + (nearest + middle) * (1.0 if is_ranged(tables, unit) else -0.3) - 0.01 * row_of(space)
    front, flank = row_of(seen_by(side, space)) == 1, column_of(space) in (0, COLUMNS - 1)
    if is_ranged(tables, unit):
        sheltered = combat.board == Board.NAVAL and not flank
        return friends + (0.5 if sheltered else 0.0) + (0.2 if front and sheltered else -0.5 if front else 0.0)
    lane = combat.board == Board.NAVAL and card_of(tables, unit).kind == Kind.GROUND
    return friends + front + (0.5 if flank == lane else 0.0)


@rule
def _rate_unit_action(combat: Combat, tables: CombatTables, action: int, side: int) -> float:
    slot, chosen = combat.turn.unit, decisions.chosen_unit(side, action)
    unit, other = combat.units[slot], combat.units[chosen]
    if action < actions.SPLASH:
        return _plan(combat, tables, slot, unit.space, chosen)
    if action < actions.ACTIVATE:
        loss = harm(tables, unit, other, power(tables, unit, Ability.SECOND_ATTACK_NEAR_TARGET), PLAIN, 1)[0]
        return -loss if side_of(chosen) == side else loss
    if action < actions.OFFER:  # shooters soften the targets first
        return importance(tables, other) + 10.0 * is_ranged(tables, other)
    if action < actions.HEAL:  # offer the unit that comes off best
        start = unit.space if is_ranged(tables, unit) else other.space + (1 if column_of(other.space) == 0 else -1)
        return -_exchange(combat, tables, slot, start, chosen, other.space)[0]
    if action < actions.BOOST:
        return importance(tables, other) * min(other.damage, 2) / hp_left(tables, other)
    gain = power(tables, unit, Ability.ATTACK_TOKEN) - other.boost
    return _plan(combat, tables, slot, unit.space, -1) + 0.2 * gain * (1.0 if other.activated else 1.5)


@rule
def _rate_reroll(combat: Combat, tables: CombatTables) -> float:
    """Reroll a -1, and a 0 that does nothing or falls just short of taking a life."""
    strike = combat.strike
    damage = strike_damage(combat, tables, False)
    short = damage == 0 or damage + 1 == hp_left(tables, combat.units[strike.target])
    return 1.0 if strike.die < 0 or (strike.die == 0 and short) else -1.0


@rule
def _rate_pass(combat: Combat, tables: CombatTables) -> float:
    if combat.phase in (Phase.DEPLOY, Phase.REROLL, Phase.RESCUE):
        return NEVER if combat.phase == Phase.DEPLOY else 0.0
    return _plan(combat, tables, combat.turn.unit, combat.units[combat.turn.unit].space, -1)


@rule
def rate_unit_actions(combat: Combat, tables: CombatTables, mask: Mask, values: Values) -> None:
    side = decisions.player(combat, tables)
    mover = combat.strike.target if combat.phase == Phase.PUSH else combat.turn.unit
    for index in range(SPACES):
        if mask[actions.DEPLOY + index]:
            values[actions.DEPLOY + index] = _deployment(combat, tables, side, seen_by(side, index))
        if mask[actions.MOVE + index]:
            values[actions.MOVE + index] = _best_plan_from(combat, tables, mover, seen_by(side, index)) - 0.001
    for action in range(actions.ATTACK, actions.DEFEND):
        if mask[action]:
            values[action] = _rate_unit_action(combat, tables, action, side)
    if mask[actions.PASS]:
        values[actions.PASS] = _rate_pass(combat, tables)
    if mask[actions.DEFEND]:
        values[actions.DEFEND] = values[actions.PASS] + 0.0005
    if mask[actions.REROLL]:
        values[actions.REROLL] = _rate_reroll(combat, tables)
    if mask[actions.RESCUE]:  # keep it for a death, or for a flip of a strong unit
        struck = combat.units[combat.strike.target]
        values[actions.RESCUE] = loss_from(tables, struck, combat.strike.damage) - 1.5
