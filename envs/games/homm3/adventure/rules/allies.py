"""What allies may do for each other: give resources, and exchange cards."""

from meeplegym.envs.games.homm3.adventure.rules.agenda import add, new_choice, offer_card
from meeplegym.envs.games.homm3.adventure.rules.players import are_rivals, earn
from meeplegym.envs.games.homm3.adventure.state.records import MOST_BARTERS, State
from meeplegym.envs.games.homm3.adventure.state.steps import Choice, Do, Offer, Task
from meeplegym.envs.games.homm3.adventure.state.terms import Resource
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import Pile
from meeplegym.envs.games.homm3.heroes.tables.cards import CardKind
from meeplegym.envs.kit import rule, scratch


@rule
def offer_gifts(state: State, tables: Tables, seat: int, offer: Offer) -> None:
    for ally in range(0 if are_rivals(tables) else tables.players):
        for resource in range(Resource.VALUABLES + 1):
            if ally != seat and state.players[seat].resources[resource] > 0:
                choice = new_choice(offer)
                choice.resource, choice.ally = Resource(resource), ally


@rule
def give(state: State, seat: int, choice: Choice) -> None:
    earn(state.players[seat], choice.resource, -1)
    earn(state.players[choice.ally], choice.resource, 1)
    add(state, Do.GIVE, seat)


@rule
def _offer_spells_and_artifacts(tables: Tables, hand: Pile, ally: int, offer: Offer) -> None:
    for slot in range(piles.size(hand)):
        if tables.combat.catalogue.cards[hand[slot]].kind in (CardKind.SPELL, CardKind.ARTIFACT):
            offer_card(offer, hand[slot], ally=ally)


@rule
def offer_own_cards(state: State, tables: Tables, seat: int, offer: Offer) -> None:
    _offer_spells_and_artifacts(tables, state.heroes[seat].hand, 0, offer)


@rule
def offer_their_cards(state: State, tables: Tables, seat: int, offer: Offer) -> None:
    for ally in range(tables.players):
        for number in tables.map.neighbours[state.players[seat].field]:
            if number == state.players[ally].field:
                _offer_spells_and_artifacts(tables, state.heroes[ally].hand, ally, offer)


@rule
def may_barter(state: State, tables: Tables, seat: int) -> bool:
    if tables.players == 1 or are_rivals(tables) or state.players[seat].barters >= MOST_BARTERS:
        return False
    theirs, ours = scratch(Offer), scratch(Offer)
    offer_their_cards(state, tables, seat, theirs)
    if theirs.count > 0:
        offer_own_cards(state, tables, seat, ours)
    return ours.count > 0


@rule
def barter(state: State, task: Task, choice: Choice) -> None:
    ours, theirs = state.heroes[task.seat].hand, state.heroes[choice.ally].hand
    piles.take(ours, piles.find(ours, task.card))
    piles.insert(ours, piles.take(theirs, piles.find(theirs, choice.card)))
    piles.insert(theirs, task.card)
