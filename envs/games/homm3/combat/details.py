"""What an action in a fight costs and does, in one line. Damage comes from trying the strike on a copy of the fight."""

from meeplegym.envs.games.homm3.combat.rules import attacks, cardplay, deployment, dice, flow, strikes, targeting
from meeplegym.envs.games.homm3.combat.rules.board import adjacent, around
from meeplegym.envs.games.homm3.combat.rules.units import has, held_by, is_ranged, power, seat_of, side_of, units_in
from meeplegym.envs.games.homm3.combat.state import SPACE_NAMES, Blow, Combat, Phase, Step
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.combat.text import label
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.games.homm3.heroes.tables.effects import Moment
from meeplegym.envs.games.homm3.tables.abilities import Ability
from meeplegym.envs.kit import Array, bytes_of, members, only, record_from

_KEPT = {dice.LOWER: " (the lower of two)", dice.PLAIN: "", dice.HIGHER: " (the higher of two)"}
_PASSES = {
    Phase.ACT: "do nothing in this activation",
    Phase.MOVED: "end the activation",
    Phase.STEP: "stay here",
    Phase.RETURN: "stay here",
    Phase.REROLL: "keep the die",
    Phase.RESCUE: "take the damage, and keep the rescue for later",
}
_CARD_PASSES = {
    Step.AIM_AGAIN: "hit no second unit",
    Step.EMPOWER: "cast the Spell with the Power that it has",
    Step.COUNTER: "let the Spell act",
    Step.FEED: "discard no more",
    Step.EXCHANGE: "draw as many cards as you discarded",
}
_FIXED = {
    "defend": "end the activation; until the next, each strike on it has a 1 in 3 chance of meeting +1 defense",
    "rescue": "cancel this strike; possible once a fight",
    "morale_draw": "spend your morale to draw a card",
    "morale_exchange": "spend your morale to discard any cards and draw as many",
}


def _copy(combat: Combat) -> Combat:
    return record_from(Combat, bytes_of(combat))


def _by_die(trial: Combat, tables: CombatTables) -> str:
    """The damage of the copy's strike, which it changes, for each face of the die."""
    strike = trial.strike
    if dice.ignores_die(trial, tables):
        return f"{strikes.strike_damage(trial, tables, False)} with no die"
    unit, first, damages = trial.units[strike.attacker], strike.blow == Blow.FIRST, []
    summed = first and has(tables, unit, Ability.SUM_TWO_DICE) and not strike.rerolled
    for face in (-1, 0, 1):
        strike.die = face + first * power(tables, unit, Ability.DIE_BONUS)
        strike.second_die = face if summed else strike.second_die
        damages.append(str(strikes.strike_damage(trial, tables, False)))
    rolled = "dice of -2/0/+2" if summed else "a die of -1/0/+1"
    return f"{'/'.join(damages)} on {rolled}{_KEPT[dice.kept_of_two(trial, tables)]}"


def _strike(trial: Combat, tables: CombatTables, striker: int, target: int, blow: Blow) -> str:
    attacks.begin_strike(trial, striker, target, blow)
    trial.strike.extra_attack = strikes.archery_bonus(trial, tables)
    shielded = strikes.rolls_for_defense(trial, tables, target)
    return _by_die(trial, tables) + ", which a Defense roll may cut by 1" * shielded


def _attack(trial: Combat, tables: CombatTables, target: int) -> str:
    slot = trial.turn.unit
    dealt = f"deals {_strike(trial, tables, slot, target, Blow.FIRST)}"
    unit = trial.units[slot]
    if has(tables, unit, Ability.DOUBLE_SHOT) and not adjacent(unit.space, trial.units[target].space):
        dealt += ", and then shoots again"
    if not strikes.retaliates(tables, trial.units[target], trial.units[slot]):
        return f"{dealt}; no retaliation"
    return f"{dealt}; retaliation {_strike(trial, tables, target, slot, Blow.RETALIATION)}"


def _offer(trial: Combat, tables: CombatTables, target: int) -> str:
    guard, name = trial.units[trial.turn.unit], label(trial.turn.unit)
    guard.space = targeting.guard_destination(trial, tables, target)
    if is_ranged(tables, guard) or adjacent(guard.space, trial.units[target].space):
        return f"from {SPACE_NAMES[guard.space]}, {name} {_attack(trial, tables, target)}"
    return f"{name} advances to {SPACE_NAMES[guard.space]}, and cannot attack yet"


def on_unit(combat: Combat, tables: CombatTables, kind: str, slot: int) -> str | None:
    active = combat.units[combat.turn.unit]
    if kind in ("attack", "offer"):
        return (_attack if kind == "attack" else _offer)(_copy(combat), tables, slot)
    if kind in ("splash", "splash_ally"):
        return f"deals {_strike(_copy(combat), tables, combat.turn.unit, slot, Blow.SPLASH)}"
    if kind == "heal":
        return f"heals {min(power(tables, active, Ability.HEAL_ALLY_OR_ATTACK_BONUS), combat.units[slot].damage)}"
    if kind == "boost":
        return f"+{power(tables, active, Ability.ATTACK_TOKEN)} attack this round and next; ends the activation"
    return None


def on_space(combat: Combat, tables: CombatTables, mover: int, space: int) -> str | None:
    near = units_in(combat, around(only(space)) & held_by(combat, 1 - side_of(mover)))
    enemies, parts = ", ".join(map(label, members(near))), []
    if combat.phase == Phase.ACT and combat.cards.casting.step == Step.NONE:
        if not is_ranged(tables, combat.units[mover]):
            return f"then it may attack {enemies}" if enemies else "no enemy to attack from there"
        parts.append("gives up its shot")
    return "; ".join(parts + [f"next to {enemies}"] * bool(enemies)) or None


def _pass(combat: Combat, heroes: Array[Hero]) -> str:
    if flow.is_interrupted(combat, heroes):
        rolled = combat.cards.window in (Moment.ROLLED, Moment.ROLLED_AGAINST)
        return _CARD_PASSES.get(Step(combat.cards.casting.step), "keep the die" if rolled else "play no card now")
    if combat.phase == Phase.DEPLOY:
        return f"leave {label(deployment.next_to_deploy(combat))} out of this fight"
    return _PASSES[Phase(combat.phase)]


def _reroll(combat: Combat, heroes: Array[Hero], tables: CombatTables) -> str:
    by_hero = combat.cards.window == Moment.ROLLED
    paid = by_hero and not cardplay.is_lucky(combat, heroes[seat_of(combat, combat.cards.side)])
    trial = _copy(combat)
    trial.strike.rerolled = True
    now = strikes.strike_damage(combat, tables, False)
    return "spend your morale; " * paid + f"in place of {now} damage, {_by_die(trial, tables)}"


def plain(combat: Combat, heroes: Array[Hero], tables: CombatTables, kind: str) -> str:
    """For an action that names no unit, space or card."""
    if kind == "pass":
        return _pass(combat, heroes)
    if kind == "reroll":
        return _reroll(combat, heroes, tables)
    if kind == "sacrifice":
        voiding = combat.cards.window == Moment.ROLLED_AGAINST
        return "discard a card to void the die" if voiding else "discard cards for +1 Attack each"
    return _FIXED[kind]
