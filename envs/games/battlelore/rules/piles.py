"""Hands and piles, for command and tactical cards alike. Every discard lies face up."""

from meeplegym.envs.games.battlelore.events import Event
from meeplegym.envs.games.battlelore.state import Hand, Pile, State
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.kit import Array, Chance, announce, clear, confide, rule, weighted


@rule
def fill_decks(state: State, tables: Tables) -> None:
    for card, command in enumerate(tables.commands):
        state.commands.deck[card] = command.copies
    for card, tactic in enumerate(tables.tactics):
        state.tactics.deck[card] = tactic.copies


@rule
def add_card(hand: Hand, card: int) -> None:
    place = hand.size
    while place > 0 and hand.cards[place - 1] > card:
        hand.cards[place] = hand.cards[place - 1]
        place -= 1
    hand.cards[place] = card
    hand.size += 1


@rule
def discard(hand: Hand, pile: Pile, card: int) -> None:
    hand.size -= 1
    for place in range(hand.size):
        if hand.cards[place] >= card:
            hand.cards[place] = hand.cards[place + 1]
    hand.cards[hand.size] = 0
    pile.discards[card] += 1


@rule
def reshuffle(pile: Pile, deck: int, chance: Chance) -> None:
    for card in range(len(pile.deck)):
        pile.deck[card] += pile.discards[card]
    clear(pile.discards)
    announce(chance, Event.RESHUFFLE, deck)


@rule
def _deal(hand: Hand, pile: Pile, chance: Chance) -> int:
    card = weighted(chance, pile.deck)
    pile.deck[card] -= 1
    add_card(hand, card)
    return card


@rule
def _size(copies: Array[int]) -> int:
    size = 0
    for count in copies:
        size += count
    return size


@rule
def can_draw(pile: Pile) -> bool:
    """A pack's few tactical cards can all be in hands or removed."""
    return _size(pile.deck) > 0 or _size(pile.discards) > 0


@rule
def draw(hand: Hand, pile: Pile, deck: int, side: int, chance: Chance) -> None:
    if _size(pile.deck) == 0:
        reshuffle(pile, deck, chance)
    confide(chance, side, Event.DRAW, side, deck, _deal(hand, pile, chance))
    confide(chance, 1 - side, Event.UNSEEN_DRAW, side, deck)


@rule
def _put_back(hand: Hand, pile: Pile) -> int:
    size = hand.size
    for place in range(size):
        pile.deck[hand.cards[place]] += 1
    clear(hand)
    return size


@rule
def resample(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    """Deal the other side's hands afresh, and any cards that it is scouting, from all that the seat has not seen."""
    other = state.sides[1 - seat]
    scouted = 0 if state.active == seat else _put_back(state.scouted, state.commands)
    for card in range(_put_back(other.commands, state.commands) + scouted):
        _deal(state.scouted if card < scouted else other.commands, state.commands, chance)
    for _ in range(_put_back(other.tactics, state.tactics)):
        _deal(other.tactics, state.tactics, chance)
