"""A fight's `player`, `legal` and `apply`: those of `decisions`, with pauses for the heroes' cards.

`heroes` is by seat. `first` is the id of the game's first card action.
"""

from meeplegym.envs.games.homm3.combat import actions
from meeplegym.envs.games.homm3.combat.rules import attacks, cardplay, decisions, strikes, turns
from meeplegym.envs.games.homm3.combat.rules import casting as card_rules
from meeplegym.envs.games.homm3.combat.rules.cardplay import Heroes
from meeplegym.envs.games.homm3.combat.rules.units import (
    army,
    empty_spaces,
    fighting,
    has,
    hp_left,
    power,
    seat_of,
    side_of,
    triggers,
)
from meeplegym.envs.games.homm3.combat.state import NOBODY, Blow, Combat, Phase, Step
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.heroes import actions as card_actions
from meeplegym.envs.games.homm3.heroes.events import HeroEvent
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.rules.piles import Chore
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.games.homm3.heroes.tables.cards import NO_HERO_CARD
from meeplegym.envs.games.homm3.heroes.tables.effects import Effect, Moment
from meeplegym.envs.games.homm3.tables.abilities import Ability
from meeplegym.envs.kit import CHANCE, Chance, Mask, confide, mark, rule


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
def allow_hand(hero: Hero, first: int, mask: Mask) -> None:
    for slot in range(piles.hand_size(hero)):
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
        mark(mask, cardplay.open_plays(combat, hero, tables, side, moment), first)
        mask[actions.PASS] = True
        if step == Step.NONE:
            mask[actions.REROLL] = cardplay.may_reroll(combat, hero, tables)
            mask[first + card_actions.SACRIFICE] = cardplay.may_sacrifice(combat, hero, tables)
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
        tokens = cardplay.may_reroll(combat, hero, tables) or cardplay.may_sacrifice(combat, hero, tables)
        if not (tokens or cardplay.has_a_say(combat, heroes, tables, side, moment)):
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
        strike.extra_attack += strikes.archery_bonus(combat, tables)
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
def _do_chore(combat: Combat, heroes: Heroes, tables: CombatTables, slot: int, chance: Chance) -> None:
    seat = seat_of(combat, debtor(combat, heroes))
    held = piles.hand_size(heroes[seat])
    piles.do_chore(heroes[seat], tables.catalogue, seat, slot, chance)
    if tables.secret_hands and piles.hand_size(heroes[seat]) > held:
        confide(chance, 1 - seat, HeroEvent.UNSEEN_DRAW, seat)


@rule
def apply(combat: Combat, heroes: Heroes, tables: CombatTables, first: int, action: int, chance: Chance) -> None:
    bare = combat.cards.heroes == 0
    if bare or not (action >= first or combat.phase == Phase.NEXT or is_interrupted(combat, heroes)):
        decisions.apply(combat, tables, action, chance)
    elif debtor(combat, heroes) != NOBODY:
        _do_chore(combat, heroes, tables, action - first, chance)
    elif action >= 0:
        cardplay.decide(combat, heroes, tables, player(combat, heroes, tables), first, action, chance)
    if not bare:
        _settle(combat, heroes, tables, chance)
