"""Automatic combat's ratings of cards: play one when it saves or does more than it might later."""

from meeplegym.envs.games.homm3.combat import actions
from meeplegym.envs.games.homm3.combat.rules import casting
from meeplegym.envs.games.homm3.combat.rules import flow as fight_flow
from meeplegym.envs.games.homm3.combat.rules.automatic.units import harm, importance, loss_from, rate_unit_actions
from meeplegym.envs.games.homm3.combat.rules.strikes import strike_damage
from meeplegym.envs.games.homm3.combat.rules.units import (
    army,
    attack_of,
    card_of,
    fighting,
    is_ranged,
    seat_of,
    side_of,
)
from meeplegym.envs.games.homm3.combat.state import Combat, Step, Unit
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.heroes import actions as card_actions
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.rules.piles import Chore
from meeplegym.envs.games.homm3.heroes.state import HAND_SLOTS, Hero
from meeplegym.envs.games.homm3.heroes.tables.cards import SECOND, CardKind, Catalogue, Way
from meeplegym.envs.games.homm3.heroes.tables.effects import Effect, Moment
from meeplegym.envs.kit import Array, Mask, Values, members, rule

THRESHOLD = 0.3  # the least that a card should gain, on the scale of a unit's importance
BEFORE_MOVING = 100.0


@rule
def card_worth(cards: Catalogue, card: int) -> float:
    """How good a card is to hold; a plain Attack card is 1."""
    best = 0.0
    for manner in range(SECOND + 1):
        way = cards.cards[card].ways[manner]
        amounts = way.amounts
        worth = 1.0 * (abs(amounts[Effect.ATTACK]) + abs(amounts[Effect.DEFENSE]) + amounts[Effect.ANY_STAT])
        worth += 1.2 * amounts[Effect.DAMAGE] + 2.5 * amounts[Effect.MIGHT] + 1.4 * amounts[Effect.HEALTH]
        worth += 0.9 * (amounts[Effect.DRAW] - amounts[Effect.PAY] - amounts[Effect.DISCARD]) + amounts[Effect.MORALE]
        worth += 0.4 * (amounts[Effect.POWER] + amounts[Effect.RECALL_SPELL] + amounts[Effect.PARALYSE])
        worth += 0.7 * (amounts[Effect.HEAL] + amounts[Effect.ARCHERY] + amounts[Effect.CANCEL_LETHAL])
        income = 0.6 * amounts[Effect.GOLD] + amounts[Effect.MATERIALS] + 2.5 * amounts[Effect.VALUABLES]
        worth += (income + 2.2 * amounts[Effect.MOVE]) * (amounts[Effect.REMOVE_SELF] == 0)
        best = max(best, worth * (0.7 if way.expert else 1.0))
    return best


@rule
def _shift(combat: Combat, tables: CombatTables, change: int) -> float:
    """How much more the struck unit should lose if the strike were this much stronger."""
    strike = combat.strike
    unit, target = combat.units[strike.attacker], combat.units[strike.target]
    attack = attack_of(tables, unit) + strike.extra_attack - strike.extra_defense
    return harm(tables, unit, target, attack + change, 0, 1)[0] - harm(tables, unit, target, attack, 0, 1)[0]


@rule
def _on_unit(combat: Combat, tables: CombatTables, card: int, way: Way, slot: int) -> float:
    unit, amounts = combat.units[slot], way.amounts
    if amounts[Effect.DAMAGE] > 0:
        return loss_from(tables, unit, casting.spell_damage(combat, tables, slot, card, amounts[Effect.DAMAGE]))
    if 0 < way.tier <= card_of(tables, unit).tier:
        return 0.0
    share = 0.3 * amounts[Effect.MIGHT] + 0.15 * amounts[Effect.HEALTH] + 0.12 * min(amounts[Effect.HEAL], unit.damage)
    share += 0.3 * (amounts[Effect.PARALYSE] > 0 and not unit.paralysed) + 0.06 * amounts[Effect.FIRE_SHIELD]
    share += 0.03 * abs(amounts[Effect.INITIATIVE]) + 0.25 * (amounts[Effect.CANCEL_LETHAL] > 0)
    return importance(tables, unit) * share * casting.multiplier(tables, way, unit)


@rule
def _shooters(tables: CombatTables, units: Array[Unit]) -> int:
    count = 0
    for unit in units:
        count += fighting(unit) and is_ranged(tables, unit) and not unit.activated
    return count


@rule
def _gain(combat: Combat, tables: CombatTables, side: int, card: int, way: Way, slot: int) -> float:
    """What a card does now. `slot` is its target, if it has one yet."""
    moment, amounts, gain = casting.moment_of(combat), way.amounts, 0.0
    if moment >= Moment.STRIKING:
        slot = casting.unit_in_strike(combat, way, moment)
        sign, times = 1 if moment == Moment.STRIKING else -1, casting.multiplier(tables, way, combat.units[slot])
        change = times * (amounts[Effect.ATTACK] - amounts[Effect.DEFENSE]) + sign * amounts[Effect.ANY_STAT]
        gain = sign * _shift(combat, tables, change - amounts[Effect.CANCEL_DIE] * combat.strike.die)
    if slot >= 0:
        return gain + _on_unit(combat, tables, card, way, slot)
    if casting.needs_aim(way, moment):
        for other in members(casting.aims(combat, tables, side, card, way)):
            gain = max(gain, _on_unit(combat, tables, card, way, other))
    return gain + 0.35 * amounts[Effect.ARCHERY] * _shooters(tables, army(combat, side))


@rule
def _rate_play(combat: Combat, hero: Hero, tables: CombatTables, side: int, index: int) -> float:
    current, card = combat.cards.casting, hero.hand[index % HAND_SLOTS]
    entry = tables.catalogue.cards[card]
    way = entry.ways[index // HAND_SLOTS]
    amounts = way.amounts
    extras = 0.5 * (amounts[Effect.DRAW] - amounts[Effect.DISCARD]) - 0.45 * amounts[Effect.PAY] - 0.2 * way.expert
    extras += 0.5 * (amounts[Effect.MORALE] > 0 and hero.morale < 1) - 0.5 * amounts[Effect.REMOVE_SELF]
    if current.step == Step.COUNTER:
        return 1.0 + extras
    if current.step == Step.EMPOWER:
        spell, power = tables.catalogue.cards[current.card], current.power - casting.drained(combat, tables, side)
        gain = _gain(
            combat, tables, side, current.card, casting.cast_at(spell, power + amounts[Effect.POWER]), current.target
        )
        gain -= _gain(combat, tables, side, current.card, casting.cast_at(spell, power), current.target)
        gain += 0.6 * (amounts[Effect.RECALL_SPELL] > current.recall)
        return gain + extras - (THRESHOLD if entry.kind == CardKind.SPELL else 0.05)
    eager = 0.25 * (casting.is_cast(entry, index // HAND_SLOTS) and amounts[Effect.DAMAGE] > 0)
    lasting = 0.5 * amounts[Effect.CARDS_AS_ATTACK] + 0.25 * (
        amounts[Effect.INITIATIVE] > 0 and entry.kind != CardKind.SPELL
    )
    return _gain(combat, tables, side, card, way, -1) + extras + eager + lasting - THRESHOLD


@rule
def _rate_aim(combat: Combat, tables: CombatTables, side: int, slot: int) -> float:
    current = combat.cards.casting
    way = tables.catalogue.cards[current.card].ways[current.way]
    gain = _on_unit(combat, tables, current.card, way, slot) + 0.01 * importance(tables, combat.units[slot])
    return -gain if way.amounts[Effect.DAMAGE] > 0 and side_of(slot) == side else gain


@rule
def _rate_die(combat: Combat, tables: CombatTables) -> float:
    """How much more the struck unit would lose with a die of 0."""
    target, damage = combat.units[combat.strike.target], strike_damage(combat, tables, False)
    return loss_from(tables, target, max(damage - combat.strike.die, 0)) - loss_from(tables, target, damage)


@rule
def _rate_card_action(combat: Combat, hero: Hero, tables: CombatTables, side: int, index: int) -> float:
    step, window = combat.cards.casting.step, combat.cards.window
    if index < card_actions.AIM_ALLY and (piles.chore(hero) != Chore.NONE or step >= Step.FEED):
        gain = abs(_shift(combat, tables, 1)) if step == Step.FEED else 0.0
        return gain - 0.2 - THRESHOLD * card_worth(tables.catalogue, hero.hand[index])
    if index < card_actions.AIM_ALLY:
        return _rate_play(combat, hero, tables, side, index)
    if index < card_actions.MORALE_DRAW:
        return _rate_aim(combat, tables, side, casting.aimed_unit(side, index))
    if index == card_actions.SACRIFICE:
        return (_shift(combat, tables, 1) if window == Moment.STRIKING else -_rate_die(combat, tables)) - 0.7
    return 0.1 if index == card_actions.MORALE_DRAW and piles.hand_size(hero) <= 1 else -1.0


@rule
def rate_automatically(
    combat: Combat, heroes: Array[Hero], tables: CombatTables, first: int, mask: Mask, values: Values
) -> None:
    """In a pause, passing is worth 0. In an activation, a card that gains anything comes before the move."""
    interrupted = combat.cards.heroes > 0 and fight_flow.is_interrupted(combat, heroes)
    if not interrupted:
        rate_unit_actions(combat, tables, mask, values)
    elif mask[actions.REROLL]:
        values[actions.REROLL] = _rate_die(combat, tables) - THRESHOLD
    side = fight_flow.player(combat, heroes, tables)
    if side < combat.cards.heroes:
        for index in range(card_actions.SACRIFICE + 1):
            if mask[first + index]:
                gain = _rate_card_action(combat, heroes[seat_of(combat, side)], tables, side, index) - 0.001
                values[first + index] = gain + (0.0 if interrupted else BEFORE_MOVING if gain > 0 else -BEFORE_MOVING)
