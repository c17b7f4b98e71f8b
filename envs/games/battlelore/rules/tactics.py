"""Playing a tactical card. What it gives a unit lasts until the turn's fighting is over."""

from meeplegym.envs.games.battlelore.events import Event
from meeplegym.envs.games.battlelore.rules import combat, timing, turns
from meeplegym.envs.games.battlelore.rules.lore import earn, spend
from meeplegym.envs.games.battlelore.rules.piles import discard
from meeplegym.envs.games.battlelore.rules.units import has
from meeplegym.envs.games.battlelore.state import Blow, Effect, Phase, State, Statistic
from meeplegym.envs.games.battlelore.tables.records import Tables, Tactic
from meeplegym.envs.kit import Chance, announce, copy_into, members, rule, tally


@rule
def put_in_force(state: State, tables: Tables, side: int, tactic: Tactic) -> None:
    copy_into(state.sides[side].in_force, timing.effects_of(state.sides[side], tactic))
    units = timing.covered(state, tables, side, tactic)
    for slot in members(state.sides[side].alive):
        state.units[slot].inspired = has(units, slot)


@rule
def play(state: State, tables: Tables, side: int, card: int, chance: Chance) -> None:
    owner, tactic = state.sides[side], tables.tactics[card]
    price = timing.price_of(tables, owner, tactic)
    spend(state, side, price, chance)
    discard(owner.tactics, state.tactics, card)
    owner.played = True
    announce(chance, Event.TACTIC, side, card, price)
    tally(chance, Statistic.CARDS_PLAYED, side)
    if side == state.active:
        state.turn.tactic = card
        if not timing.invites_reaction(state, tables, Phase.ANSWER_TACTIC):
            _take_effect(state, tables, chance)
    else:
        tally(chance, Statistic.REACTIONS_PLAYED, side)
        put_in_force(state, tables, side, tactic)
        _react(state, tables, chance)


@rule
def resume(state: State, tables: Tables) -> None:
    """Go back to the decision that the active side's card interrupted."""
    state.phase = tables.tactics[state.turn.tactic].moment
    state.turn.tactic = 0


@rule
def _take_effect(state: State, tables: Tables, chance: Chance) -> None:
    side, tactic = state.active, tables.tactics[state.turn.tactic]
    put_in_force(state, tables, side, tactic)
    effects, enemy = state.sides[side].in_force, state.sides[1 - side]
    taken = min(effects[Effect.TAKE_LORE], enemy.lore)
    enemy.lore -= taken
    if taken > 0:
        announce(chance, Event.LORE_LOST, 1 - side, taken)
    earn(state, side, taken + effects[Effect.GAIN_LORE], Statistic.LORE_FROM_CARDS, chance)
    if timing.needs_a_choice(tactic):
        state.phase = Phase.PICK_ENEMY if effects[Effect.BARRAGE] > 0 else Phase.PICK_FRIEND
    else:
        resume(state, tables)


@rule
def _react(state: State, tables: Tables, chance: Chance) -> None:
    effects, strike = state.sides[1 - state.active].in_force, state.strike
    if effects[Effect.CANCEL] > 0:
        announce(chance, Event.CANCEL, state.turn.tactic)
        resume(state, tables)
    elif effects[Effect.REROLL] > 0:
        strike.hits = strike.flags = strike.lore = 0
        state.phase = Phase.ROLL
    elif effects[Effect.FIRST_STRIKE] > 0:
        combat.aim(state, tables, Blow.FIRST_STRIKE, strike.target, strike.attacker, chance)
    elif effects[Effect.EVADE] > 0:
        strike.blow = Blow.EVASION
        strike.flags = effects[Effect.EVADE]
        strike.may_ignore = strike.flags - 1
        state.turn.pursued = True
        state.phase = Phase.RETREAT
    else:
        go_on(state, tables, chance)


@rule
def go_on(state: State, tables: Tables, chance: Chance) -> None:
    """Carry out what the waiting side was asked to answer."""
    if state.phase == Phase.ANSWER_COMMAND:
        turns.next_order(state, tables, chance)
    elif state.phase == Phase.ANSWER_TACTIC:
        _take_effect(state, tables, chance)
    elif state.phase == Phase.ANSWER_ATTACK:
        state.phase = Phase.ROLL
    else:
        combat.resolve_roll(state, tables, chance)


@rule
def rally(state: State, tables: Tables, slot: int, chance: Chance) -> None:
    unit = state.units[slot]
    regained = min(state.sides[state.active].in_force[Effect.RALLY], tables.kinds[unit.kind].figures - unit.figures)
    unit.figures += regained
    announce(chance, Event.RALLY, slot, regained)
    resume(state, tables)


@rule
def detach(state: State, tables: Tables, slot: int, chance: Chance) -> None:
    effects = state.sides[state.active].in_force
    turns.give_order(state, slot, chance)
    state.units[slot].detached = True
    effects[Effect.ORDERS] -= 1
    if effects[Effect.ORDERS] <= 0 or timing.candidates(state, tables, tables.tactics[state.turn.tactic]) == 0:
        end_detaching(state, tables, chance)


@rule
def end_detaching(state: State, tables: Tables, chance: Chance) -> None:
    state.sides[state.active].in_force[Effect.ORDERS] = 0
    state.turn.tactic = 0
    turns.next_order(state, tables, chance)


@rule
def bombard(state: State, tables: Tables, target: int, chance: Chance) -> None:
    state.turn.tactic = 0
    combat.aim(state, tables, Blow.BARRAGE, 0, target, chance)
