"""A hero's choices in a fight: which cards and tokens it may use, and the steps of playing one."""

from meeplegym.envs.games.homm3.combat import actions
from meeplegym.envs.games.homm3.combat.events import Event
from meeplegym.envs.games.homm3.combat.rules import attacks, dice
from meeplegym.envs.games.homm3.combat.rules import casting as card_rules
from meeplegym.envs.games.homm3.combat.rules.movement import move
from meeplegym.envs.games.homm3.combat.rules.units import fighting, has, held_by, power, seat_of, unit_id
from meeplegym.envs.games.homm3.combat.state import MOST_POWER, NOBODY, Blow, Combat, Phase, Step
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.heroes import actions as card_actions
from meeplegym.envs.games.homm3.heroes.events import HeroEvent
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import HAND_SLOTS, Hero, Pile
from meeplegym.envs.games.homm3.heroes.tables.cards import FIRST, NO_HERO_CARD, SECOND, Catalogue
from meeplegym.envs.games.homm3.heroes.tables.effects import Effect, Moment
from meeplegym.envs.games.homm3.tables.abilities import Ability
from meeplegym.envs.kit import Array, Chance, announce, clear, holds, rule

Heroes = Array[Hero]


@rule
def open_plays(combat: Combat, hero: Hero, tables: CombatTables, side: int, moment: Moment) -> int:
    """A bit for each `play` and `play_second` action that is open."""
    found = 0
    for slot in range(piles.hand_size(hero)):
        card = hero.hand[slot]
        entry = tables.catalogue.cards[card]
        if holds(entry.moments, moment) or moment == Moment.OPENING:
            for manner in range(SECOND + 1):
                able = piles.can_afford(hero, entry.ways[manner])
                if able and card_rules.is_playable(combat, tables, side, card, manner, moment):
                    found |= 1 << manner * HAND_SLOTS + slot
    return found


@rule
def is_lucky(combat: Combat, hero: Hero) -> bool:
    """Whether a reroll is free, and so costs no morale."""
    return hero.lucky and not combat.strike.luck_spent


@rule
def may_reroll(combat: Combat, hero: Hero, tables: CombatTables) -> bool:
    able = hero.morale > 0 or is_lucky(combat, hero)
    return able and combat.cards.window == Moment.ROLLED and not dice.ignores_die(combat, tables)


@rule
def may_sacrifice(combat: Combat, hero: Hero, tables: CombatTables) -> bool:
    cards = combat.cards
    if cards.window == Moment.ROLLED_AGAINST:
        able = (
            has(tables, combat.units[combat.strike.target], Ability.DISCARD_TO_CANCEL_DIE) and not combat.strike.no_die
        )
    else:
        able = cards.window == Moment.STRIKING and cards.commands[cards.side].cards_as_attack
    return able and hero.hand[0] != NO_HERO_CARD


@rule
def has_a_say(combat: Combat, heroes: Heroes, tables: CombatTables, side: int, moment: Moment) -> bool:
    """With secret hands this may rest only on what everybody knows: the cards that the hero could be holding."""
    if side >= combat.cards.heroes:
        return False
    hero = heroes[seat_of(combat, side)]
    if not tables.secret_hands:
        return open_plays(combat, hero, tables, side, moment) != 0
    moments = _moments_in(hero.hand, tables.catalogue) | _moments_in(hero.deck, tables.catalogue)
    return hero.hand[0] != NO_HERO_CARD and holds(moments, moment)


@rule
def _moments_in(pile: Pile, cards: Catalogue) -> int:
    moments = 0
    for index in range(piles.size(pile)):
        moments |= cards.cards[pile[index]].moments
    return moments


@rule
def _finish(combat: Combat, heroes: Heroes, tables: CombatTables, countered: bool, chance: Chance) -> None:
    casting = combat.cards.casting
    hero = heroes[seat_of(combat, casting.side)]
    if casting.recall > 0:
        spell = piles.size(hero.discards) - 1 - (hero.spent - casting.spent)  # a copy may lie above it, as Power
        for index in range(piles.size(hero.discards) - 1, max(spell, 0) - 1, -1):
            way = tables.catalogue.cards[hero.discards[index]].ways[FIRST]
            if index == spell or (casting.recall > 1 and way.amounts[Effect.RECALL_SPELL] == 0):
                announce(chance, HeroEvent.TAKE_BACK, seat_of(combat, casting.side), hero.discards[index])
                piles.take_back(hero, index)
    casting.step = Step.NONE if countered else card_rules.resolve(combat, tables, chance)
    if casting.step == Step.NONE:
        clear(casting)
    slain = held_by(combat, 0) == 0 or held_by(combat, 1) == 0 or not fighting(combat.units[combat.turn.unit])
    if slain and card_rules.moment_of(combat) == Moment.ACTIVATION:
        combat.phase = Phase.NEXT


@rule
def _next_step(combat: Combat, heroes: Heroes, tables: CombatTables, chance: Chance) -> None:
    """A card is aimed, then a Spell is given Power and may be countered, and then it acts."""
    casting = combat.cards.casting
    cast = card_rules.is_cast(tables.catalogue.cards[casting.card], casting.way)
    if casting.step == Step.AIM and card_rules.second_aims(combat, tables) != 0:
        casting.step = Step.AIM_AGAIN
    elif cast and casting.step < Step.EMPOWER and has_a_say(combat, heroes, tables, casting.side, Moment.EMPOWER):
        casting.step = Step.EMPOWER
    elif cast and casting.step < Step.COUNTER and has_a_say(combat, heroes, tables, 1 - casting.side, Moment.COUNTER):
        casting.step = Step.COUNTER
    else:
        _finish(combat, heroes, tables, False, chance)


@rule
def _play(combat: Combat, heroes: Heroes, tables: CombatTables, side: int, index: int, chance: Chance) -> bool:
    """Returns whether the card being played is ready for its next step."""
    casting, command, seat = combat.cards.casting, combat.cards.commands[side], seat_of(combat, side)
    slot, manner, moment = index % HAND_SLOTS, index // HAND_SLOTS, card_rules.moment_of(combat)
    card = heroes[seat].hand[slot]
    entry = tables.catalogue.cards[card]
    way = entry.ways[manner]
    piles.lay_down(heroes[seat], tables.catalogue, seat, slot, manner, chance)
    if combat.cards.heroes > 1:
        strips = way.amounts[Effect.STRIP_ENEMY_MORALE] > 0
        piles.harass(heroes[1 - seat], 1 - seat, way.amounts[Effect.ENEMY_DISCARD], strips, chance)
    if casting.step == Step.COUNTER:
        _finish(combat, heroes, tables, True, chance)
        return False
    if casting.step == Step.EMPOWER:
        casting.power = min(casting.power + way.amounts[Effect.POWER], MOST_POWER)
        casting.recall = max(casting.recall, way.amounts[Effect.RECALL_SPELL])
        command.spells = card_rules.changed_by(command.spells, -way.amounts[Effect.SPELL_LIMIT])
        return False
    if card_rules.is_cast(entry, manner):
        command.spells += 1
        command.early_spells -= moment == Moment.OPENING
    casting.side, casting.card, casting.way = side, card, manner
    casting.target = card_rules.unit_in_strike(combat, way, moment) if moment >= Moment.STRIKING else NOBODY
    casting.second, casting.spent = NOBODY, heroes[seat].spent
    casting.step = Step.AIM if card_rules.needs_aim(way, moment) else Step.NONE
    return casting.step == Step.NONE


@rule
def _feed(combat: Combat, hero: Hero, seat: int, slot: int, chance: Chance) -> None:
    casting = combat.cards.casting
    piles.discard(hero, seat, slot, chance)
    casting.boosts += 1
    if casting.step == Step.FEED:
        strike, window = combat.strike, combat.cards.window
        strike.extra_attack = card_rules.changed_by(strike.extra_attack, int(window == Moment.STRIKING))
        strike.extra_defense = card_rules.changed_by(strike.extra_defense, int(window == Moment.STRUCK))


@rule
def _use_token(combat: Combat, hero: Hero, tables: CombatTables, side: int, index: int, chance: Chance) -> None:
    """Morale, Luck, or an ability that costs cards. A reroll has a negative index."""
    casting, strike = combat.cards.casting, combat.strike
    if index == card_actions.SACRIFICE and combat.cards.window == Moment.ROLLED_AGAINST:
        hero.to_pay += 1
        card_rules.void_die(combat)
        announce(chance, Event.VOID, unit_id(combat, strike.target))
    elif index == card_actions.SACRIFICE:
        casting.step, casting.side = Step.FEED, side
    elif index < 0 and is_lucky(combat, hero):
        strike.luck_spent = True
    else:
        piles.change_morale(hero, seat_of(combat, side), -1, chance)
        hero.to_draw += index == card_actions.MORALE_DRAW
        if index == card_actions.MORALE_EXCHANGE:
            casting.step, casting.side = Step.EXCHANGE, side
    if index < 0:
        bonus = power(tables, combat.units[strike.attacker], Ability.DIE_BONUS) * (strike.blow == Blow.FIRST)
        attacks.replace_die(combat, dice.roll(combat, tables, chance) + bonus, chance)


@rule
def decide(
    combat: Combat, heroes: Heroes, tables: CombatTables, side: int, first: int, action: int, chance: Chance
) -> None:
    cards, index = combat.cards, action - first
    casting, seat, ready = cards.casting, seat_of(combat, side), False
    if casting.step == Step.TELEPORT:
        move(combat, casting.target, actions.seen_by(side, action - actions.MOVE), chance)
        clear(casting)
    elif casting.step in (Step.FEED, Step.EXCHANGE) and action != actions.PASS:
        _feed(combat, heroes[seat], seat, index, chance)
    elif casting.step in (Step.FEED, Step.EXCHANGE):
        heroes[seat].to_draw += casting.boosts * (casting.step == Step.EXCHANGE)
        clear(casting)
    elif action == actions.PASS and casting.step == Step.NONE:
        cards.window, cards.side = Moment.NONE, 0
    elif action == actions.PASS:
        ready = True
    elif action == actions.REROLL or index >= card_actions.MORALE_DRAW:
        _use_token(combat, heroes[seat], tables, side, index, chance)
    elif index < card_actions.AIM_ALLY:
        ready = _play(combat, heroes, tables, side, index, chance)
    else:
        slot, ready = card_rules.aimed_unit(side, index), True
        casting.target, casting.second = (slot, NOBODY) if casting.step == Step.AIM else (casting.target, slot)
        announce(chance, Event.AIM, unit_id(combat, slot), casting.card)
    if ready:
        _next_step(combat, heroes, tables, chance)
