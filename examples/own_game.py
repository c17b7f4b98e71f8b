"""A game of your own, with a secret: `python examples/own_game.py`.

From the command line: `meeplegym eval examples/own_game.py:HighCard --agent greedy`.
"""

from typing import Annotated

from pydantic import Field

import meeplegym
from meeplegym.envs.kit import (
    MOST_SEATS,
    OVER,
    SET_UP,
    Actions,
    Array,
    Chance,
    Compiled,
    Data,
    Events,
    Float32,
    Game,
    Int8,
    Mask,
    Range,
    Record,
    Rules,
    announce,
    confide,
    event,
    pick,
    require,
    rule,
)

RANKS = 9
ACTIONS = Actions()
KEEP = ACTIONS.add("keep", "Keep your card.")
SWAP = ACTIONS.add("swap", "Swap your card for a new one.")


class Event(Events):
    DEAL = event("You are dealt {card}.", card=int)
    KEEP = event("Seat {seat} keeps.", seat=int)
    SWAP = event("Seat {seat} swaps.", seat=int)


class HighCardRules(Rules):
    players: int = Field(2, ge=2, le=MOST_SEATS, description="How many play.")


class Tables(Record):
    players: Int8


class State(Record):
    cards: Annotated[Array[Int8], MOST_SEATS, Range(0, RANKS)]  # 0 until it is dealt
    dealt: Annotated[Int8, Range(0, lambda tables: tables.players)]
    turn: Annotated[Int8, Range(0, lambda tables: tables.players)]


class Observation(Record):
    card: Annotated[Float32, "Your card's rank, over 9."]
    turn: Annotated[Float32, "How many have had their turn, over 4."]


@rule
def player(state: State, tables: Tables) -> int:
    return SET_UP if state.dealt < tables.players else state.turn if state.turn < tables.players else OVER


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    mask[KEEP] = True
    mask[SWAP] = state.cards[state.turn] < RANKS


@rule
def deal(state: State, seat: int, chance: Chance) -> None:
    state.cards[seat] = pick(chance, RANKS) + 1
    confide(chance, seat, Event.DEAL, state.cards[seat])


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    if state.dealt < tables.players:
        deal(state, state.dealt, chance)
        state.dealt += 1
        return
    announce(chance, Event.SWAP if action == SWAP else Event.KEEP, state.turn)
    if action == SWAP:
        deal(state, state.turn, chance)
    state.turn += 1


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    seen.card = state.cards[seat] / RANKS
    seen.turn = state.turn / MOST_SEATS


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    best_other = 0
    for other in range(tables.players):
        best_other = max(best_other, 0 if other == seat else state.cards[other])
    return 1.0 if state.cards[seat] > best_other else -1.0 if state.cards[seat] < best_other else 0.0


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    return (state.cards[seat] - 5) / 5


@rule
def resample(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    for other in range(state.dealt):
        if other != seat:
            state.cards[other] = pick(chance, RANKS) + 1


@rule
def invariants(state: State, tables: Tables) -> None:
    require(state.turn <= state.dealt, "turns follow the deal")
    for seat in range(state.dealt):
        require(state.cards[seat] > 0, "a seat that has been dealt a card holds one")


class HighCard(Game[HighCardRules, State, Tables]):
    """Everyone has a hidden card and may swap it once. The highest card wins."""

    compiled = Compiled(player, legal, apply, observe, outcome, score, invariants, resample)
    actions = ACTIONS
    events = Event

    @property
    def players(self) -> int:
        return self.rules.players

    def build_tables(self) -> Tables:
        return Tables(players=self.rules.players)

    def rules_text(self) -> str:
        return "Each has a hidden card from 1 to 9, and may swap any but a 9 for a new one. The highest card wins."

    def data(self, state: State, seat: int) -> Data:
        return Data(card=state.cards[seat])

    def text(self, state: State, seat: int) -> str:
        return f"Your card is {state.cards[seat]}."


def main() -> None:
    print(meeplegym.evaluate(HighCard, "greedy", opponent="random"))


if __name__ == "__main__":
    main()
