"""When a tactical card can be played, and when a side is asked for one.

Whether a side is asked depends only on what both sides can see, never on the cards that it holds.
"""

from meeplegym.envs.games.battlelore.rules.units import can_fall_back, distance, nearest_enemy
from meeplegym.envs.games.battlelore.state import Branch, Duty, Effect, Leader, Phase, Side, State
from meeplegym.envs.games.battlelore.tables.records import Fight, Tables, Tactic
from meeplegym.envs.kit import Array, members, rule


@rule
def effects_of(side: Side, tactic: Tactic) -> Array[int]:
    """Without its general, a card acts at level 1."""
    return tactic.levels[max(side.council[tactic.leader], 1) - 1]


@rule
def price_of(tables: Tables, side: Side, tactic: Tactic) -> int:
    return tactic.cost + (tables.economy.surcharge if side.council[tactic.leader] == 0 else 0)


@rule
def suits(state: State, tables: Tables, tactic: Tactic, slot: int) -> bool:
    return tactic.leader == Leader.COMMANDER or tactic.leader == int(tables.kinds[state.units[slot].kind].branch)


@rule
def covered(state: State, tables: Tables, side: int, tactic: Tactic) -> int:
    """The slots, as bits, of the units that a card is played on: the one concerned, or all under its leader."""
    if tactic.moment == Phase.MOVE or tactic.moment == Phase.ATTACK:
        return int(suits(state, tables, tactic, state.turn.unit)) << state.turn.unit
    if tactic.moment >= Phase.ANSWER_ATTACK:
        return int(suits(state, tables, tactic, state.strike.target)) << state.strike.target
    found = 0
    for slot in members(state.sides[side].alive):
        found |= int(suits(state, tables, tactic, slot)) << slot
    return found


@rule
def _under_the_guns(state: State, tables: Tables) -> int:
    found = 0
    for slot in members(state.sides[state.active].alive):
        gun = state.units[slot]
        kind = tables.kinds[gun.kind]
        if kind.branch == Branch.ARTILLERY and gun.setting_up == 0:
            for enemy in members(state.sides[1 - state.active].alive):
                found |= int(distance(tables, gun.hex, state.units[enemy].hex) <= kind.range) << enemy
    return found


@rule
def candidates(state: State, tables: Tables, tactic: Tactic) -> int:
    """The slots, as bits, among which the active side chooses for a barrage, a rally or more orders."""
    if tactic.levels[0][Effect.BARRAGE] > 0:
        return _under_the_guns(state, tables)
    found, rallying = 0, tactic.levels[0][Effect.RALLY] > 0
    for slot in members(state.sides[state.active].alive):
        unit = state.units[slot]
        wanting = unit.figures < tables.kinds[unit.kind].figures if rallying else unit.duty == Duty.IDLE
        found |= int(wanting and suits(state, tables, tactic, slot)) << slot
    return found


@rule
def needs_a_choice(tactic: Tactic) -> bool:
    effects = tactic.levels[0]
    return effects[Effect.ORDERS] + effects[Effect.RALLY] + effects[Effect.BARRAGE] > 0


@rule
def holds_a_tactic(state: State) -> bool:
    """Whether the active side's card, `turn.tactic`, is being answered or aimed."""
    return state.phase in (Phase.ANSWER_TACTIC, Phase.PICK_FRIEND, Phase.PICK_ENEMY)


@rule
def _has_a_use(state: State, tables: Tables, side: int, tactic: Tactic) -> bool:
    if needs_a_choice(tactic):
        return candidates(state, tables, tactic) != 0
    if covered(state, tables, side, tactic) == 0:
        return False
    if tactic.fight != Fight.ANY:
        attacker = state.units[state.turn.unit]
        if (nearest_enemy(state, tables, state.active, attacker.hex) == 1) != (tactic.fight == Fight.MELEE):
            return False
    return tactic.levels[0][Effect.EVADE] == 0 or can_fall_back(state, tables, state.strike.target)


@rule
def is_playable(state: State, tables: Tables, side: int, card: int) -> bool:
    """Whether a side that held this card, and had not played one in this turn, could play it now."""
    tactic, owner = tables.tactics[card], state.sides[side]
    if tactic.moment != state.phase or price_of(tables, owner, tactic) > owner.lore:
        return False
    return _has_a_use(state, tables, side, tactic)


@rule
def might_play(state: State, tables: Tables, side: int) -> bool:
    """Whether a side could play a card now, for all that its opponent knows."""
    owner = state.sides[side]
    if owner.played or owner.tactics.size == 0:
        return False
    moment = tables.moments[state.phase]
    for index in range(moment.count):
        if is_playable(state, tables, side, moment.cards[index]):
            return True
    return False


@rule
def invites_reaction(state: State, tables: Tables, moment: Phase) -> bool:
    """Stop at a moment for the waiting side's reaction. If none is possible, the caller goes on to another phase."""
    state.phase = moment
    return might_play(state, tables, 1 - state.active)
