"""A game of your own, with a secret: `python examples/own_game.py`.

From the command line: `meeplegym eval examples/own_game.py:HighCard --agent greedy`.
"""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

import meeplegym
from meeplegym.envs.kit import (
    OVER,
    SET_UP,
    Actions,
    Array,
    Chance,
    Compiled,
    Data,
    Float32,
    Game,
    Int8,
    Mask,
    Record,
    Rules,
    announce,
    confide,
    pick,
    require,
    rule,
)

RANKS, MOST_SEATS = 9, 4
ACTIONS = Actions()
KEEP = ACTIONS.add("keep", "Keep your card.")
SWAP = ACTIONS.add("swap", "Swap your card for a new one.")
DEAL = 2  # an event, like KEEP and SWAP


class HighCardRules(Rules):
    players: int = Field(2, ge=2, le=MOST_SEATS, description="How many play.")


class Tables(Record):
    players: Int8


class State(Record):
    cards: Annotated[Array[Int8], MOST_SEATS]
    dealt: Int8
    turn: Int8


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
    confide(chance, seat, DEAL, state.cards[seat])


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    if state.dealt < tables.players:
        deal(state, state.dealt, chance)
        state.dealt += 1
        return
    announce(chance, action, state.turn)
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
    require(0 <= state.turn <= state.dealt <= tables.players, "turns follow the deal")
    for seat in range(state.dealt):
        require(1 <= state.cards[seat] <= RANKS, "a card is from 1 to 9")


class HighCard(Game[HighCardRules, State, Tables]):
    """Everyone has a hidden card and may swap it once. The highest card wins."""

    compiled = Compiled(player, legal, apply, observe, outcome, score, invariants, resample)
    actions = ACTIONS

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

    def describe_event(self, kind: int, values: Sequence[int]) -> Data:
        if kind == DEAL:
            return Data(kind="deal", text=f"You are dealt {values[0]}.")
        verb = "keep" if kind == KEEP else "swap"
        return Data(kind=verb, text=f"Seat {values[0]} {verb}s.")


def main() -> None:
    print(meeplegym.evaluate(HighCard, "greedy", opponent="random"))


if __name__ == "__main__":
    main()
