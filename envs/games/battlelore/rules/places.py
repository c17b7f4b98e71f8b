"""Which action stands for which card. A pack may have more cards than there are actions, but a hand never does."""

from meeplegym.envs.games.battlelore import actions
from meeplegym.envs.games.battlelore.rules.set_up import branch_to_thin
from meeplegym.envs.games.battlelore.state import Hand, Phase, State
from meeplegym.envs.games.battlelore.tables.records import Place, Tables
from meeplegym.envs.kit import Array, holds, rule


@rule
def _first_free(place: Place, taken: int) -> int:
    for choice in place.choices:
        if not holds(taken, choice):
            return choice
    return place.choices[0]


@rule
def _borrowed(hand: Hand, places: Array[Place], card: int) -> int:
    taken, previous = 0, -1
    for index in range(hand.size):
        place = places[hand.cards[index]]
        taken |= int(place.owned) << place.choices[0]
    for index in range(hand.size):
        held = hand.cards[index]
        if previous < held < card and not places[held].owned:
            taken |= 1 << _first_free(places[held], taken)
        previous = held
    return _first_free(places[card], taken)


@rule
def place_in(hand: Hand, places: Array[Place], card: int) -> int:
    """A card with no place of its own borrows one that no other card of its hand is using."""
    return places[card].choices[0] if places[card].owned else _borrowed(hand, places, card)


@rule
def _card_at(hand: Hand, places: Array[Place], place: int) -> int:
    for index in range(hand.size):
        if place_in(hand, places, hand.cards[index]) == place:
            return hand.cards[index]
    for card, one in enumerate(places):
        if one.owned and one.choices[0] == place:
            return card
    return 0


@rule
def is_removable(state: State, tables: Tables, card: int) -> bool:
    return state.tactics.deck[card] > 0 and tables.tactics[card].leader == branch_to_thin(state)


@rule
def card_of(state: State, tables: Tables, seat: int, action: int) -> int:
    """The card that the mover would play, discard, remove or keep."""
    side = state.sides[seat]
    if action < actions.ORDER:
        return _card_at(side.commands, tables.command_places, action - actions.COMMAND)
    if action >= actions.KEEP:
        return _card_at(state.scouted, tables.command_places, action - actions.KEEP)
    place = action - (actions.PLAY if action < actions.DISCARD else actions.DISCARD)
    for card in range(tables.tactic_count if state.phase == Phase.REMOVE else 0):
        if is_removable(state, tables, card) and tables.tactic_places[card].removal == place:
            return card
    return _card_at(side.tactics, tables.tactic_places, place)
