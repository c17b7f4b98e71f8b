"""One attack: its dice, the retreat, the battle back, and gaining ground."""

from meeplegym.envs.games.battlelore.events import Event
from meeplegym.envs.games.battlelore.rules import units
from meeplegym.envs.games.battlelore.rules.lore import earn_faces
from meeplegym.envs.games.battlelore.rules.movement import follow_up
from meeplegym.envs.games.battlelore.rules.targeting import Shield, dice_against, is_mounted, shield_against, targets_of
from meeplegym.envs.games.battlelore.rules.timing import invites_reaction
from meeplegym.envs.games.battlelore.rules.turns import FACES, next_fighter
from meeplegym.envs.games.battlelore.state import Blow, Branch, Duty, Effect, Phase, State, Statistic, Strike
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.kit import Chance, announce, clear, hits, rule, tally


@rule
def aim(state: State, tables: Tables, blow: Blow, attacker: int, target: int, chance: Chance) -> None:
    strike = state.strike
    clear(strike)
    strike.blow = blow
    strike.attacker = attacker
    strike.target = target
    strike.hex = state.units[target].hex
    strike.melee = blow != Blow.BARRAGE and units.distance(tables, state.units[attacker].hex, strike.hex) == 1
    state.phase = Phase.ROLL
    announce(chance, Event.STRIKE, attacker, target, blow)


@rule
def attack(state: State, tables: Tables, target: int, chance: Chance) -> None:
    state.units[state.turn.unit].attacks += 1
    tally(chance, Statistic.ATTACKS, state.active)
    aim(state, tables, Blow.ATTACK, state.turn.unit, target, chance)
    if not invites_reaction(state, tables, Phase.ANSWER_ATTACK):
        state.phase = Phase.ROLL


@rule
def has_attacker(strike: Strike) -> bool:
    return strike.blow != Blow.NONE and strike.blow != Blow.BARRAGE


@rule
def dice_of_strike(state: State, tables: Tables) -> int:
    strike = state.strike
    if strike.blow == Blow.BARRAGE:
        return state.sides[state.active].in_force[Effect.BARRAGE]
    return dice_against(state, tables, strike.attacker, state.units[strike.attacker].hex, strike.target)


@rule
def _read_faces(state: State, tables: Tables, shields: int) -> None:
    """Turn shields, and the faces that a card spends, into hits and flags."""
    strike = state.strike
    if strike.blow == Blow.BARRAGE:
        strike.hits += shields
        return
    shield = shield_against(state, tables, strike.attacker, state.units[strike.attacker].hex, strike.target)
    if shield == Shield.FLAG:
        strike.flags += shields
    elif shield != Shield.MISS:
        strike.hits += max(shields - int(shield == Shield.PARRIED_HIT), 0)
    if units.bonus(state, strike.attacker, Effect.LORE_HITS):
        strike.hits += strike.lore
        strike.lore = 0
    if units.bonus(state, strike.attacker, Effect.FLAG_HITS):
        strike.hits += strike.flags
        strike.flags = 0


@rule
def roll(state: State, tables: Tables, chance: Chance) -> None:
    """A script gives the helmets of the target's colour, the shields, the flags and the lore faces."""
    strike, dice = state.strike, dice_of_strike(state, tables)
    strike.hits = hits(chance, dice, 1, FACES)
    shields = hits(chance, dice - strike.hits, 1, FACES - 1)
    strike.flags = hits(chance, dice - strike.hits - shields, 1, FACES - 2)
    strike.lore = hits(chance, dice - strike.hits - shields - strike.flags, 1, FACES - 3)
    _read_faces(state, tables, shields)
    announce(chance, Event.ROLL, dice, strike.hits, strike.flags, strike.lore)
    answerable = strike.blow == Blow.ATTACK and strike.hits + strike.flags > 0
    if not (answerable and invites_reaction(state, tables, Phase.ANSWER_ROLL)):
        resolve_roll(state, tables, chance)


@rule
def resolve_roll(state: State, tables: Tables, chance: Chance) -> None:
    """Hits come before flags."""
    strike = state.strike
    earn_faces(state, tables, 1 - units.side_of(strike.target), strike.lore, chance)
    strike.may_ignore = units.boldness(state, tables, strike.target)
    cancelled = min(strike.hits, units.bonus(state, strike.target, Effect.ARMOUR))
    if cancelled > 0:
        announce(chance, Event.ARMOUR, strike.target, cancelled)
    units.lose_figures(state, strike.target, strike.hits - cancelled, chance)
    strike.hits = strike.lore = 0
    next_retreat(state, tables, chance)


@rule
def ignore_flags(state: State, chance: Chance) -> None:
    """Tell of those that a unit ignores. An evasion only borrows the flags to count its steps."""
    strike = state.strike
    if strike.may_ignore > 0 and strike.blow != Blow.EVASION:
        announce(chance, Event.STAND, strike.target, min(strike.flags, strike.may_ignore))


@rule
def next_retreat(state: State, tables: Tables, chance: Chance) -> None:
    """A unit falls back a hex at a time, and may stop once it can ignore the flags that remain."""
    strike = state.strike
    if strike.flags > 0 and state.units[strike.target].figures > 0:
        if units.can_fall_back(state, tables, strike.target):
            state.phase = Phase.RETREAT
            return
        announce(chance, Event.CORNERED, strike.target)
        ignore_flags(state, chance)
        units.lose_figures(state, strike.target, strike.flags - strike.may_ignore, chance)
    end_blow(state, tables, chance)


@rule
def retreat(state: State, tables: Tables, spot: int, chance: Chance) -> None:
    units.relocate(state, state.strike.target, spot, chance)
    state.strike.flags -= 1
    next_retreat(state, tables, chance)


@rule
def end_blow(state: State, tables: Tables, chance: Chance) -> None:
    strike = state.strike
    attacker, target, blow = strike.attacker, strike.target, strike.blow
    held = state.occupants[strike.hex] == target + 1
    own_melee = strike.melee and units.side_of(attacker) == state.active
    battles_back = (
        strike.may_ignore > 0 and not strike.answered and units.bonus(state, attacker, Effect.UNANSWERED) == 0
    )
    if blow == Blow.BARRAGE:
        clear(strike)
        state.phase = Phase.COMMAND
    elif blow == Blow.FIRST_STRIKE and held:
        aim(state, tables, Blow.ATTACK, target, attacker, chance)
        strike.answered = True
    elif own_melee and held and battles_back:
        aim(state, tables, Blow.BATTLE_BACK, target, attacker, chance)
    elif own_melee and not held and tables.kinds[state.units[attacker].kind].branch != Branch.ARTILLERY:
        strike.flags = strike.may_ignore = 0
        state.phase = Phase.GAIN_GROUND
    else:
        fight_on(state, tables)


@rule
def stand_down(state: State, tables: Tables) -> None:
    unit = state.units[state.turn.unit]
    clear(state.strike)
    if unit.figures > 0:
        unit.duty = Duty.DONE
    next_fighter(state, tables)


@rule
def fight_on(state: State, tables: Tables) -> None:
    """The unit goes on if it has an attack left and a target for it."""
    clear(state.strike)
    if targets_of(state, tables, state.turn.unit) != 0:
        state.phase = Phase.ATTACK
    else:
        stand_down(state, tables)


@rule
def may_pursue(state: State, tables: Tables) -> bool:
    return is_mounted(state, tables, state.turn.unit) and not state.turn.pursued


@rule
def gain_ground(state: State, tables: Tables, chance: Chance) -> None:
    """Once in a turn, cavalry that gains ground pursues: a further hex if it likes, and a further melee."""
    unit = state.units[state.turn.unit]
    unhindered = follow_up(state, tables, state.strike.hex, chance)
    pursues = may_pursue(state, tables)
    if pursues:
        state.turn.pursued = True
        unit.attacks = max(unit.attacks - 1, 0)
    if pursues and unhindered:
        clear(state.strike)
        state.phase = Phase.PURSUE
    else:
        fight_on(state, tables)
