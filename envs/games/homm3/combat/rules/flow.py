"""A fight with heroes: `player`, `legal` and `apply`, with pauses for cards. Without heroes they are `decisions`'.

`heroes` is by seat. `first` is the id of the game's first card action.
"""

from meeplegym.envs.games.homm3.combat import actions
from meeplegym.envs.games.homm3.combat.rules import attacks, decisions, dice, turns
from meeplegym.envs.games.homm3.combat.rules import casting as card_rules
from meeplegym.envs.games.homm3.combat.rules.board import adjacent, holds
from meeplegym.envs.games.homm3.combat.rules.movement import move
from meeplegym.envs.games.homm3.combat.rules.units import (
    army,
    empty_spaces,
    fighting,
    has,
    held_by,
    hp_left,
    is_ranged,
    power,
    seat_of,
    side_of,
    triggers,
)
from meeplegym.envs.games.homm3.combat.state import NOBODY, Blow, Combat, Phase, Step
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.heroes import actions as card_actions
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.rules.piles import Chore
from meeplegym.envs.games.homm3.heroes.state import HAND_SLOTS, Hero, Pile
from meeplegym.envs.games.homm3.heroes.tables.cards import FIRST, NO_HERO_CARD, SECOND, Catalogue
from meeplegym.envs.games.homm3.heroes.tables.effects import Effect, Moment
from meeplegym.envs.games.homm3.tables.abilities import Ability
from meeplegym.envs.kit import CHANCE, Array, Chance, Mask, clear, mark, rule

Heroes = Array[Hero]


@rule
def debtor(combat: Combat, heroes: Heroes) -> int:
    """The side whose hero has cards to draw or discard before anything else happens."""
    for side in range(combat.cards.heroes):
        if piles.chore(heroes[seat_of(combat, side)]) != Chore.NONE:
            return side
    return NOBODY


@rule
def player(combat: Combat, heroes: Heroes, tables: CombatTables) -> int:
    cards = combat.cards
    if cards.heroes > 0:
        side = debtor(combat, heroes)
        if side != NOBODY:
            return side if piles.must_choose(heroes[seat_of(combat, side)]) else CHANCE
        if cards.casting.step != Step.NONE:
            return cards.casting.side ^ (cards.casting.step == Step.COUNTER)
        if cards.window != Moment.NONE:
            return cards.side
    return decisions.player(combat, tables)


@rule
def is_interrupted(combat: Combat, heroes: Heroes) -> bool:
    """Whether the pending decision is about cards alone."""
    cards = combat.cards
    return cards.window != Moment.NONE or cards.casting.step != Step.NONE or debtor(combat, heroes) != NOBODY


@rule
def choices_are_public(combat: Combat, heroes: Heroes, tables: CombatTables) -> bool:
    return combat.cards.heroes == 0 or not (is_interrupted(combat, heroes) or combat.phase in (Phase.ACT, Phase.MOVED))


@rule
def _plays(combat: Combat, hero: Hero, tables: CombatTables, side: int, moment: Moment) -> int:
    """A bit for each `play` and `play_second` action that is open."""
    found = 0
    for slot in range(piles.size(hero.hand)):
        card = hero.hand[slot]
        entry = tables.catalogue.cards[card]
        if holds(entry.moments, moment) or moment == Moment.OPENING:
            for manner in range(SECOND + 1):
                able = piles.can_afford(hero, entry.ways[manner])
                if able and card_rules.is_playable(combat, tables, side, card, manner, moment):
                    found |= 1 << manner * HAND_SLOTS + slot
    return found


@rule
def _may_reroll(combat: Combat, hero: Hero, tables: CombatTables) -> bool:
    able = hero.morale > 0 or (hero.lucky and not combat.strike.luck_spent)
    return able and combat.cards.window == Moment.ROLLED and not dice.ignores_die(combat, tables)


@rule
def _may_sacrifice(combat: Combat, hero: Hero, tables: CombatTables) -> bool:
    cards = combat.cards
    if cards.window == Moment.ROLLED_AGAINST:
        able = (
            has(tables, combat.units[combat.strike.target], Ability.DISCARD_TO_CANCEL_DIE) and not combat.strike.no_die
        )
    else:
        able = cards.window == Moment.STRIKING and cards.commands[cards.side].cards_as_attack
    return able and hero.hand[0] != NO_HERO_CARD


@rule
def allow_hand(hero: Hero, first: int, mask: Mask) -> None:
    for slot in range(piles.size(hero.hand)):
        mask[first + card_actions.PLAY + slot] = True


@rule
def _allow_step(combat: Combat, hero: Hero, tables: CombatTables, side: int, first: int, mask: Mask) -> None:
    casting = combat.cards.casting
    way = tables.catalogue.cards[casting.card].ways[casting.way]
    if casting.step == Step.TELEPORT:
        decisions.allow_spaces(tables, mask, actions.MOVE, side, empty_spaces(combat))
    elif casting.step in (Step.FEED, Step.EXCHANGE):
        allow_hand(hero, first, mask)
        mask[actions.PASS] = casting.card != NO_HERO_CARD or casting.boosts > 0
    else:
        again = casting.step == Step.AIM_AGAIN
        slots = (
            card_rules.second_aims(combat, tables)
            if again
            else card_rules.aims(combat, tables, side, casting.card, way)
        )
        decisions.allow_units(mask, first + card_actions.AIM_ALLY, side, slots)
        decisions.allow_units(mask, first + card_actions.AIM_ENEMY, 1 - side, slots)
        mask[actions.PASS] = again and way.amounts[Effect.BLAST] > 0


@rule
def _legal_with_cards(combat: Combat, heroes: Heroes, tables: CombatTables, first: int, mask: Mask) -> None:
    side, step, moment = player(combat, heroes, tables), combat.cards.casting.step, card_rules.moment_of(combat)
    if side >= combat.cards.heroes:
        return
    hero = heroes[seat_of(combat, side)]
    if piles.chore(hero) != Chore.NONE:
        allow_hand(hero, first, mask)
    elif step not in (Step.NONE, Step.EMPOWER, Step.COUNTER):
        _allow_step(combat, hero, tables, side, first, mask)
    elif step != Step.NONE or moment != Moment.NONE:
        moment = moment if step == Step.NONE else Moment.EMPOWER if step == Step.EMPOWER else Moment.COUNTER
        mark(mask, _plays(combat, hero, tables, side, moment), first)
        mask[actions.PASS] = True
        if step == Step.NONE:
            mask[actions.REROLL] = _may_reroll(combat, hero, tables)
            mask[first + card_actions.SACRIFICE] = _may_sacrifice(combat, hero, tables)
            if moment == Moment.ACTIVATION and hero.morale > 0:
                mask[first + card_actions.MORALE_DRAW] = True
                mask[first + card_actions.MORALE_EXCHANGE] = hero.hand[0] != NO_HERO_CARD


@rule
def legal(combat: Combat, heroes: Heroes, tables: CombatTables, first: int, mask: Mask) -> None:
    if combat.cards.heroes == 0 or not is_interrupted(combat, heroes):
        decisions.legal(combat, tables, mask)
    if combat.cards.heroes > 0:
        _legal_with_cards(combat, heroes, tables, first, mask)


@rule
def _has_a_say(combat: Combat, heroes: Heroes, tables: CombatTables, side: int, moment: Moment) -> bool:
    """With secret hands this may rest only on what everybody knows: the cards that the hero could be holding."""
    if side >= combat.cards.heroes:
        return False
    hero = heroes[seat_of(combat, side)]
    if not tables.secret_hands:
        return _plays(combat, hero, tables, side, moment) != 0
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
    elif cast and casting.step < Step.EMPOWER and _has_a_say(combat, heroes, tables, casting.side, Moment.EMPOWER):
        casting.step = Step.EMPOWER
    elif cast and casting.step < Step.COUNTER and _has_a_say(combat, heroes, tables, 1 - casting.side, Moment.COUNTER):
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
        casting.power += way.amounts[Effect.POWER]
        casting.recall = max(casting.recall, way.amounts[Effect.RECALL_SPELL])
        command.spells -= way.amounts[Effect.SPELL_LIMIT]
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
        combat.strike.extra_attack += combat.cards.window == Moment.STRIKING
        combat.strike.extra_defense += combat.cards.window == Moment.STRUCK


@rule
def _use_token(combat: Combat, hero: Hero, tables: CombatTables, side: int, index: int, chance: Chance) -> None:
    """Morale, Luck, or an ability that costs cards. A reroll has a negative index."""
    casting, strike = combat.cards.casting, combat.strike
    if index == card_actions.SACRIFICE and combat.cards.window == Moment.ROLLED_AGAINST:
        hero.to_pay += 1
        card_rules.void_die(combat)
    elif index == card_actions.SACRIFICE:
        casting.step, casting.side = Step.FEED, side
    elif index < 0 and hero.lucky and not strike.luck_spent:
        strike.luck_spent = True
    else:
        piles.change_morale(hero, seat_of(combat, side), -1, chance)
        hero.to_draw += index == card_actions.MORALE_DRAW
        if index == card_actions.MORALE_EXCHANGE:
            casting.step, casting.side = Step.EXCHANGE, side
    if index < 0:
        bonus = power(tables, combat.units[strike.attacker], Ability.DIE_BONUS) * (strike.blow == Blow.FIRST)
        strike.die = dice.roll(combat, tables, chance) + bonus


@rule
def _decide(combat: Combat, heroes: Heroes, tables: CombatTables, first: int, action: int, chance: Chance) -> None:
    cards, side, index = combat.cards, player(combat, heroes, tables), action - first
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
    if ready:
        _next_step(combat, heroes, tables, chance)


@rule
def _offer_window(combat: Combat, heroes: Heroes, tables: CombatTables) -> None:
    """The striker's side has its say first, as the attacker does at the opening."""
    cards, strike, second = combat.cards, combat.strike, combat.cards.asked
    side, moment = side_of(strike.target if second else strike.attacker), Moment.NONE
    if combat.phase == Phase.NEXT:
        side, moment = second, Moment.OPENING
    elif combat.phase != Phase.LAND:
        moment = Moment((Moment.STRIKING if combat.phase == Phase.ROLL else Moment.ROLLED) + second)
    elif second and strike.damage >= hp_left(tables, combat.units[strike.target]):
        moment = Moment.LETHAL
    cards.asked += 1
    if side < cards.heroes and moment != Moment.NONE:
        cards.window, cards.side, hero = moment, side, heroes[seat_of(combat, side)]
        tokens = _may_reroll(combat, hero, tables) or _may_sacrifice(combat, hero, tables)
        if not (tokens or _has_a_say(combat, heroes, tables, side, moment)):
            cards.window, cards.side = Moment.NONE, 0


@rule
def _before_windows(combat: Combat, heroes: Heroes, tables: CombatTables) -> None:
    """What happens by itself as a pause begins."""
    strike = combat.strike
    unit, side = combat.units[strike.attacker], side_of(strike.attacker)
    if combat.phase == Phase.NEXT:
        for owner in range(combat.cards.heroes):
            for one in army(combat, owner):
                heroes[seat_of(combat, owner)].to_draw += power(tables, one, Ability.DRAW_AT_START) * fighting(one)
    elif combat.phase == Phase.ROLL:
        if is_ranged(tables, unit) and not adjacent(unit.space, combat.units[strike.target].space):
            strike.extra_attack += combat.cards.commands[side].archery
    elif combat.phase == Phase.LAND:
        if 1 - side < combat.cards.heroes:
            heroes[seat_of(combat, 1 - side)].to_discard += power(tables, unit, Ability.DISCARD_ON_ATTACK)
        if side < combat.cards.heroes and strike.blow == Blow.FIRST:
            heroes[seat_of(combat, side)].to_draw += triggers(tables, unit, Ability.DRAW_ON_DIE, strike.die)


@rule
def _use_abilities_on_hero(combat: Combat, heroes: Heroes, tables: CombatTables, chance: Chance) -> None:
    unit, enemy = combat.units[combat.turn.unit], 1 - side_of(combat.turn.unit)
    combat.turn.greeted = True
    if enemy < combat.cards.heroes:
        seat, lost = seat_of(combat, enemy), power(tables, unit, Ability.ACTIVATION_DISCARD_RANDOM)
        piles.harass(heroes[seat], seat, lost, has(tables, unit, Ability.STRIP_MORALE), chance)


@rule
def _settle(combat: Combat, heroes: Heroes, tables: CombatTables, chance: Chance) -> None:
    """Carry the fight on until somebody has a choice or a card is drawn."""
    cards = combat.cards
    while not is_interrupted(combat, heroes):
        opening = combat.phase == Phase.NEXT and not cards.opened
        if (opening or attacks.awaits_heroes(combat)) and cards.asked < 2:
            if cards.asked == 0:
                _before_windows(combat, heroes, tables)
            _offer_window(combat, heroes, tables)
        elif combat.phase in (Phase.NEXT, Phase.ROLL, Phase.HIT, Phase.LAND, Phase.FOLLOW_UP):
            cards.opened, cards.asked = True, 0
            if attacks.awaits_heroes(combat):
                combat.strike.cleared = combat.phase
            attacks.carry_on(combat, tables, chance)
            turns.go_on(combat, tables, chance)
        elif combat.phase in (Phase.ACT, Phase.GUARD) and not combat.turn.greeted:
            _use_abilities_on_hero(combat, heroes, tables, chance)
        else:
            return


@rule
def apply(combat: Combat, heroes: Heroes, tables: CombatTables, first: int, action: int, chance: Chance) -> None:
    bare = combat.cards.heroes == 0
    if bare or not (action >= first or combat.phase == Phase.NEXT or is_interrupted(combat, heroes)):
        decisions.apply(combat, tables, action, chance)
    elif debtor(combat, heroes) != NOBODY:
        seat = seat_of(combat, debtor(combat, heroes))
        piles.do_chore(heroes[seat], tables.catalogue, seat, action - first, chance)
    elif action >= 0:
        _decide(combat, heroes, tables, first, action, chance)
    if not bare:
        _settle(combat, heroes, tables, chance)
