"""One warrior's action, from being picked to its end."""

from meeplegym.envs.games.mage_knight import actions
from meeplegym.envs.games.mage_knight.events import Event
from meeplegym.envs.games.mage_knight.rules import movement
from meeplegym.envs.games.mage_knight.rules.attacks import attack, regenerate, tend
from meeplegym.envs.games.mage_knight.rules.dials import can_fight, can_move, dial, has
from meeplegym.envs.games.mage_knight.rules.targeting import in_reach, joiners, plain_targets, special_targets
from meeplegym.envs.games.mage_knight.rules.turns import finish_action
from meeplegym.envs.games.mage_knight.rules.warriors import followers, party, seat_of
from meeplegym.envs.games.mage_knight.state import NOBODY, Phase, Special, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import SIDES, in_front
from meeplegym.envs.games.mage_knight.tables.figures import Ability
from meeplegym.envs.kit import Chance, Mask, announce, clear, count_bits, holds, members, rule

# The abilities that can be declared with no plain target in sight.
_UNTARGETED = 1 << Ability.MAGIC_BLAST | 1 << Ability.HEALING | 1 << Ability.MAGIC_HEALING | 1 << Ability.REGENERATION


@rule
def offer(state: State, tables: Tables, warriors: int, mask: Mask) -> None:
    for who in members(warriors):
        mask[actions.picking(tables, state.mover, who)] = True


@rule
def offer_facings(mask: Mask) -> None:
    for direction in range(SIDES):
        mask[actions.FACE + direction] = True


@rule
def move_choices(state: State, tables: Tables, steps: int, mask: Mask) -> None:
    offer_facings(mask)
    if steps > 0 and movement.column_can_follow(state, tables):
        directions = movement.open_directions(state, tables, state.pending.warrior, steps)
        for direction in range(SIDES):
            mask[actions.STEP + direction] = holds(directions, direction)


@rule
def turns_for_free(state: State, tables: Tables) -> bool:
    pending = state.pending
    return has(state, tables, pending.warrior, Ability.NIMBLE) and not pending.turned and pending.followers[0] == NOBODY


@rule
def order_choices(state: State, tables: Tables, mask: Mask) -> None:
    who = state.pending.warrior
    mask[actions.DONE] = True
    mask[actions.POST] = (state.index.site[state.warriors[who].hex] > 0) & (not state.pending.changed_post)
    if turns_for_free(state, tables):
        offer_facings(mask)
    if not can_move(state, tables, who):
        return
    if movement.column_can_set_off(state, tables):
        move_choices(state, tables, movement.allowance(state, tables, who), mask)
    plain = plain_targets(state, tables, who)
    offer(state, tables, plain | joiners(state, tables), mask)
    if (plain or dial(state, tables, who).abilities & _UNTARGETED) and can_fight(state, tables, who):
        for special in range(Special.CAPTURE, Special.REGENERATE + 1):
            mask[actions.declaring(special)] = special_targets(state, tables, who, special, plain) != 0


@rule
def declared_targets(state: State, tables: Tables) -> int:
    pending = state.pending
    plain = plain_targets(state, tables, pending.warrior)
    return special_targets(state, tables, pending.warrior, pending.special, plain) & ~(1 << pending.first_target)


@rule
def spin_choices(state: State, tables: Tables, mask: Mask) -> None:
    spinner = state.pending.spinner
    newcomer = state.warriors[movement.newcomer_for(state, tables, spinner, party(state))]
    mask[actions.DONE] = True
    for direction in range(SIDES):
        mask[actions.FACE + direction] = in_front(tables.board, state.warriors[spinner].hex, direction, newcomer.hex)


@rule
def _face(state: State, who: int, direction: int, chance: Chance) -> None:
    state.warriors[who].facing = direction
    announce(chance, Event.FACE, who, direction)


@rule
def _end_move(state: State, tables: Tables, chance: Chance) -> None:
    """Each enemy touched is offered its free turn, and then the move is over. Turning on the spot sets off nothing."""
    movers = party(state) if state.pending.stepped else 0
    state.pending.steps, state.pending.spinner = 0, movement.next_spinner(state, tables, movers)
    if state.pending.spinner != NOBODY:
        state.phase, state.mover = Phase.SPIN, seat_of(state.pending.spinner)
        return
    for who in members(movers):
        movement.arrive(state, tables, who, chance)
    finish_action(state, tables, chance)


@rule
def spin(state: State, tables: Tables, action: int, chance: Chance) -> None:
    if action != actions.DONE:
        _face(state, state.pending.spinner, action - actions.FACE, chance)
    _end_move(state, tables, chance)


@rule
def move(state: State, tables: Tables, action: int, chance: Chance) -> None:
    if action < actions.FACE:
        movement.take_step(state, tables, action - actions.STEP, chance)
    else:
        _face(state, state.pending.warrior, action - actions.FACE, chance)
        _end_move(state, tables, chance)


@rule
def _begin_move(state: State, tables: Tables, action: int, chance: Chance) -> None:
    who = state.pending.warrior
    if not has(state, tables, who, Ability.QUICKNESS):
        state.actions -= 1
    state.phase = Phase.MOVE
    if action >= actions.FACE or movement.breaks_away(state, tables, who, chance):
        state.pending.steps = movement.allowance(state, tables, who)
        move(state, tables, action, chance)


@rule
def take_aim(state: State, tables: Tables, action: int, chance: Chance) -> None:
    """Resolve an attack or an ability, once its last target is named."""
    pending = state.pending
    if pending.special == Special.TWO_TARGETS and pending.first_target == NOBODY:
        pending.first_target = actions.warrior_of(tables, state.turn, action)
        return
    state.actions -= 1
    if pending.special == Special.HEAL:
        tend(state, tables, actions.warrior_of(tables, state.turn, action), chance)
    elif pending.special == Special.REGENERATE:
        regenerate(state, tables, chance)
    elif pending.special == Special.SWEEP:
        attack(state, tables, in_reach(state, tables, pending.warrior), pending.special, chance)
    else:
        targets = (1 << actions.warrior_of(tables, state.turn, action) | 1 << pending.first_target) & ~(1 << NOBODY)
        attack(state, tables, targets, pending.special, chance)
    finish_action(state, tables, chance)


@rule
def _stand_down(state: State, chance: Chance) -> None:
    """It costs no action, but these warriors cannot be picked again, or a turn could last for ever."""
    for who in members(party(state)):
        state.warriors[who].done = True
        announce(chance, Event.STAND_DOWN, who)
    clear(state.pending)
    state.phase = Phase.COMMAND


@rule
def give_order(state: State, tables: Tables, action: int, chance: Chance) -> None:
    pending = state.pending
    if action == actions.DONE:
        _stand_down(state, chance)
    elif action == actions.POST:
        state.warriors[pending.warrior].protected = not state.warriors[pending.warrior].protected
        pending.changed_post = True
        announce(chance, Event.POST, pending.warrior, state.warriors[pending.warrior].protected)
    elif actions.ALLY <= action < actions.ENEMY:
        follower = actions.warrior_of(tables, state.turn, action)
        pending.followers[count_bits(followers(state))] = follower
        announce(chance, Event.JOIN, follower, pending.warrior)
    elif action < actions.STEP:
        take_aim(state, tables, action, chance)
    elif action >= actions.DECLARE:
        state.phase, pending.special = Phase.TARGET, action - actions.DECLARE + 1
        announce(chance, Event.DECLARE, pending.warrior, pending.special)
        if pending.special >= Special.SWEEP:
            take_aim(state, tables, action, chance)
    elif action >= actions.FACE and turns_for_free(state, tables):
        _face(state, pending.warrior, action - actions.FACE, chance)
        pending.turned = True
    else:
        _begin_move(state, tables, action, chance)
