"""A hero's own cards on the map: discarding, drawing up, taking back and Removing them."""

from meeplegym.envs.games.homm3.adventure.rules import decks
from meeplegym.envs.games.homm3.adventure.rules.agenda import add, offer_card
from meeplegym.envs.games.homm3.adventure.rules.players import collect, level_of
from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.state.steps import Do, Offer, Task
from meeplegym.envs.games.homm3.adventure.state.terms import Deck, Resource
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import Hero, Pile
from meeplegym.envs.games.homm3.heroes.tables.cards import HAND_LIMITS, NO_HERO_CARD, CardKind
from meeplegym.envs.kit import Chance, rule

CARD_PRICE, SPRING_DEPTH, PYRAMID_SEARCH = 1, 3, 5


@rule
def _suits(state: State, tables: Tables, task: Task, card: int) -> bool:
    if task.do in (Do.HAND, Do.EXCHANGE):
        return True
    kind = tables.combat.catalogue.cards[card].kind
    if task.do == Do.FORGET:
        return kind in (CardKind.ABILITY, CardKind.EMPOWERED)
    if task.do == Do.RECOVER:
        return kind == CardKind.SPELL or not task.any_spell
    ability = tables.factions[state.players[task.seat].faction].ability
    unsaleable = task.do == Do.SELL and card in (ability, tables.combat.catalogue.magic_arrow)
    return kind not in (CardKind.STATISTIC, CardKind.SPECIALTY) and not unsaleable


@rule
def _offer_from(state: State, tables: Tables, task: Task, pile: Pile, first: int, offer: Offer) -> None:
    for index in range(first, piles.size(pile)):
        if _suits(state, tables, task, pile[index]):
            offer_card(offer, pile[index])


@rule
def offer_cards(state: State, tables: Tables, task: Task, offer: Offer) -> None:
    hero = state.heroes[task.seat]
    if task.do == Do.RECOVER:
        first = 0 if task.any_spell else max(piles.size(hero.discards) - SPRING_DEPTH, 0)
        _offer_from(state, tables, task, hero.discards, first, offer)
        return
    _offer_from(state, tables, task, hero.hand, 0, offer)
    if task.do == Do.SWAP_CARD:
        for index in range(offer.count * tables.minor_choices):
            offer.choices[index].from_hand = piles.find(hero.discards, offer.choices[index].card) >= 0
        _offer_from(state, tables, task, hero.discards, 0, offer)
    elif task.do == Do.HAND:
        offer.may_pass = hero.hand[HAND_LIMITS[level_of(state.players[task.seat])]] == NO_HERO_CARD


@rule
def discard(state: State, task: Task, card: int, chance: Chance) -> None:
    """The question is then put again, until the player passes."""
    hero = state.heroes[task.seat]
    piles.discard(hero, task.seat, piles.find(hero.hand, card), chance)
    add(state, task.do, task.seat).amount = task.amount + 1 if task.do == Do.EXCHANGE else 0


@rule
def draw_up(state: State, seat: int) -> None:
    hero = state.heroes[seat]
    hero.spent = 0
    hero.to_draw += HAND_LIMITS[level_of(state.players[seat])] - piles.hand_size(hero)


@rule
def recover(hero: Hero, task: Task, card: int) -> None:
    if card != NO_HERO_CARD:
        piles.take_back(hero, piles.find(hero.discards, card))
    if task.any_spell:
        piles.reshuffle(hero)


@rule
def remove(state: State, task: Task, card: int, chance: Chance) -> None:
    hero = state.heroes[task.seat]
    piles.take(hero.hand, piles.find(hero.hand, card))
    if task.do == Do.SELL:
        collect(state, task.seat, Resource.GOLD, CARD_PRICE, chance)


@rule
def swap(state: State, tables: Tables, seat: int, card: int, from_hand: bool) -> None:
    hero, kind = state.heroes[seat], tables.combat.catalogue.cards[card].kind
    index = piles.find(hero.discards, card)
    if index >= 0 and not from_hand:
        hero.spent -= index >= piles.size(hero.discards) - hero.spent
        piles.take(hero.discards, index)
    else:
        piles.take(hero.hand, piles.find(hero.hand, card))
    decks.search(state, seat, Deck.ABILITIES if kind == CardKind.EMPOWERED else Deck(kind), PYRAMID_SEARCH)
