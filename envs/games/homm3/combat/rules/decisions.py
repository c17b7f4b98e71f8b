"""Whose move it is in a fight, what they may do, and what each action does."""

from meeplegym.envs.games.homm3.combat import actions
from meeplegym.envs.games.homm3.combat.actions import seen_by
from meeplegym.envs.games.homm3.combat.events import Event
from meeplegym.envs.games.homm3.combat.rules import attacks, deployment, turns
from meeplegym.envs.games.homm3.combat.rules.board import adjacent
from meeplegym.envs.games.homm3.combat.rules.movement import destinations, move, targets
from meeplegym.envs.games.homm3.combat.rules.strikes import push_spaces
from meeplegym.envs.games.homm3.combat.rules.targeting import guard_destination, guard_targets
from meeplegym.envs.games.homm3.combat.rules.units import (
    fighting,
    has,
    is_ranged,
    power,
    run_by_ai,
    side_of,
    slots_of,
    unit_id,
)
from meeplegym.envs.games.homm3.combat.state import ATTACKER, BOOST_ROUNDS, SPACES, Blow, Combat, Phase, Standing
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.tables.abilities import Ability
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE
from meeplegym.envs.kit import CHANCE, Chance, Mask, announce, count_bits, lowest_bit, only, part, rule


@rule
def player(combat: Combat, tables: CombatTables) -> int:
    """The side to move in a fight that is under way, or CHANCE."""
    phase, slot = combat.phase, combat.turn.unit
    if phase in (Phase.ACT, Phase.MOVED, Phase.STEP, Phase.RETURN, Phase.HEAL):
        return side_of(slot)
    if phase in (Phase.OFFER, Phase.SPLASH):
        return ATTACKER if combat.guarded else side_of(slot)
    if phase == Phase.DEPLOY:
        return deployment.deploying_side(combat)
    if phase == Phase.ACTIVATE:
        return side_of(lowest_bit(turns.next_in_line(combat, tables)))
    if phase in (Phase.REROLL, Phase.RESCUE, Phase.PUSH):
        slot = combat.strike.attacker if phase == Phase.REROLL else combat.strike.target
        return CHANCE if run_by_ai(combat, slot) else side_of(slot)
    return CHANCE


@rule
def allow_spaces(tables: CombatTables, mask: Mask, first: int, side: int, area: int) -> None:
    flags = part(mask, first, SPACES)
    for place, space in enumerate(tables.lookups.views[side]):
        flags[place] = area & space != 0


@rule
def allow_units(mask: Mask, first: int, owner: int, slots: int) -> None:
    for place in range(SIDE_SIZE):
        mask[first + place] = (slots >> owner * SIDE_SIZE + place) & 1 == 1


@rule
def _boostable(combat: Combat, tables: CombatTables) -> int:
    found = 0
    if has(tables, combat.units[combat.turn.unit], Ability.ATTACK_TOKEN):
        for slot in slots_of(side_of(combat.turn.unit)):
            unit = combat.units[slot]
            if slot != combat.turn.unit and fighting(unit) and not is_ranged(tables, unit):
                found |= only(slot)
    return found


@rule
def open_spaces(combat: Combat, tables: CombatTables) -> int:
    """The spaces among which the mover is choosing."""
    if combat.phase in (Phase.ACT, Phase.STEP):
        return destinations(combat, tables)
    if combat.phase == Phase.DEPLOY:
        return deployment.free_zone(combat, deployment.deploying_side(combat))
    if combat.phase == Phase.PUSH:
        return push_spaces(combat)
    return only(combat.turn.origin) if combat.phase == Phase.RETURN else 0


@rule
def legal(combat: Combat, tables: CombatTables, mask: Mask) -> None:
    phase, side, slot = combat.phase, player(combat, tables), combat.turn.unit
    first = actions.DEPLOY if phase == Phase.DEPLOY else actions.MOVE
    allow_spaces(tables, mask, first, side, open_spaces(combat, tables))
    mask[actions.PASS] = phase in (Phase.ACT, Phase.MOVED, Phase.STEP, Phase.RETURN, Phase.REROLL, Phase.RESCUE)
    mask[actions.REROLL] = phase == Phase.REROLL
    mask[actions.RESCUE] = phase == Phase.RESCUE
    if phase in (Phase.ACT, Phase.MOVED):
        mask[actions.DEFEND] = not combat.turn.cannot_defend
        if phase == Phase.ACT or not is_ranged(tables, combat.units[slot]):  # a shot comes before the step
            allow_units(mask, actions.ATTACK, 1 - side, targets(combat, tables, slot))
        if phase == Phase.ACT:
            allow_units(mask, actions.BOOST, side, _boostable(combat, tables))
    elif phase == Phase.DEPLOY:
        mask[actions.PASS] = deployment.may_hold_back(combat, deployment.next_to_deploy(combat))
    elif phase == Phase.ACTIVATE:
        allow_units(mask, actions.ACTIVATE, side, turns.next_in_line(combat, tables))
    elif phase == Phase.OFFER:
        allow_units(mask, actions.OFFER, side, guard_targets(combat, tables))
    elif phase == Phase.HEAL:
        allow_units(mask, actions.HEAL, side, turns.wounded_allies(combat))
    elif phase == Phase.SPLASH:
        struck = attacks.splash_targets(combat, tables)
        allow_units(mask, actions.SPLASH, 1 - side, struck)
        allow_units(mask, actions.SPLASH_ALLY, side, struck)


@rule
def chosen_unit(side: int, action: int) -> int:
    """The slot that an action about a unit names."""
    owner = 1 - side if action < actions.SPLASH_ALLY else side
    return owner * SIDE_SIZE + (action - actions.ATTACK) % SIDE_SIZE


@rule
def _guard_goes_for(combat: Combat, tables: CombatTables, target: int, chance: Chance) -> None:
    slot = combat.turn.unit
    unit = combat.units[slot]
    move(combat, slot, guard_destination(combat, tables, target), chance)
    combat.phase = Phase.NEXT
    if is_ranged(tables, unit) or adjacent(unit.space, combat.units[target].space):
        attacks.begin_attack(combat, target)


@rule
def _move(combat: Combat, space: int, chance: Chance) -> None:
    if combat.phase == Phase.PUSH:
        move(combat, combat.strike.target, space, chance)
        combat.phase = Phase.FOLLOW_UP
    else:
        move(combat, combat.turn.unit, space, chance)
        combat.phase = Phase.MOVED if combat.phase == Phase.ACT else Phase.NEXT


@rule
def _pass(combat: Combat, chance: Chance) -> None:
    if combat.phase == Phase.DEPLOY:
        slot = deployment.next_to_deploy(combat)
        combat.units[slot].standing = Standing.RESERVE
        announce(chance, Event.LEAVE_OUT, unit_id(combat, slot))
        deployment.begin_deployment(combat)
    elif combat.phase in (Phase.REROLL, Phase.RESCUE):
        combat.phase = Phase.HIT if combat.phase == Phase.REROLL else Phase.LAND
    else:
        if combat.phase == Phase.ACT:
            announce(chance, Event.PASS, unit_id(combat, combat.turn.unit))
        combat.phase = Phase.NEXT


@rule
def _boost(combat: Combat, tables: CombatTables, slot: int, chance: Chance) -> None:
    ally = combat.units[slot]
    ally.boost = power(tables, combat.units[combat.turn.unit], Ability.ATTACK_TOKEN)
    ally.boost_rounds = BOOST_ROUNDS
    announce(chance, Event.BOOST, unit_id(combat, slot), ally.boost)
    combat.phase = Phase.NEXT


@rule
def _act_on_unit(combat: Combat, tables: CombatTables, action: int, slot: int, chance: Chance) -> None:
    if action < actions.SPLASH:
        attacks.begin_attack(combat, slot)
    elif action < actions.ACTIVATE:
        attacks.begin_strike(combat, combat.turn.unit, slot, Blow.SPLASH)
    elif action < actions.OFFER:
        turns.activate(combat, tables, slot, chance)
    elif action < actions.HEAL:
        _guard_goes_for(combat, tables, slot, chance)
    elif action < actions.BOOST:
        turns.heal_ally(combat, tables, slot, chance)
        combat.phase = Phase.ACT
    else:
        _boost(combat, tables, slot, chance)


@rule
def _act(combat: Combat, tables: CombatTables, side: int, action: int, chance: Chance) -> None:
    if action < actions.MOVE:
        deployment.place(combat, deployment.next_to_deploy(combat), seen_by(side, action - actions.DEPLOY), chance)
        deployment.begin_deployment(combat)
    elif action < actions.ATTACK:
        _move(combat, seen_by(side, action - actions.MOVE), chance)
    elif action < actions.DEFEND:
        _act_on_unit(combat, tables, action, chosen_unit(side, action), chance)
    elif action == actions.DEFEND:
        announce(chance, Event.DEFEND, unit_id(combat, combat.turn.unit))
        combat.units[combat.turn.unit].defending = True
        combat.phase = Phase.NEXT
    elif action == actions.PASS:
        _pass(combat, chance)
    elif action == actions.REROLL:
        attacks.reroll(combat, tables, chance)
    else:
        attacks.rescue(combat, tables, chance)


@rule
def apply(combat: Combat, tables: CombatTables, action: int, chance: Chance) -> None:
    """One decision with the attack that it starts, or one guard's activation."""
    side = player(combat, tables)
    if side != CHANCE:
        _act(combat, tables, side, action, chance)
    elif combat.phase == Phase.GUARD:
        best = guard_targets(combat, tables)
        if count_bits(best) == 1:
            _guard_goes_for(combat, tables, lowest_bit(best), chance)
        else:
            combat.phase = Phase.OFFER
    attacks.carry_on(combat, tables, chance)
    turns.go_on(combat, tables, chance)
