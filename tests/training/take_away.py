"""A game in which every loss comes on the opponent's move, and best play is known: leave a multiple of four."""

from typing import Annotated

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
    pick,
    require,
    rule,
)

LEAST, MOST = 9, 15
ACTIONS = Actions()
ACTIONS.add("take", "Take stones.", (1, 2, 3))


class Tables(Record):
    unused: Int8


class State(Record):
    ready: bool
    stones: Int8
    turn: Int8


class Observation(Record):
    stones: Annotated[Array[Float32], MOST + 1]


@rule
def player(state: State, tables: Tables) -> int:
    return SET_UP if not state.ready else state.turn if state.stones > 0 else OVER


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    for action in range(3):
        mask[action] = action < state.stones


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    if state.ready:
        state.stones -= action + 1
        state.turn = 1 - state.turn
    else:
        state.stones = LEAST + pick(chance, MOST - LEAST + 1)
        state.ready = True


@rule
def observe(state: State, tables: Tables, seat: int, observation: Observation) -> None:
    observation.stones[state.stones] = 1


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    return -1.0 if seat == state.turn else 1.0


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    return 0.0


@rule
def invariants(state: State, tables: Tables) -> None:
    require(0 <= state.stones <= MOST, "the heap is too large")


class TakeAway(Game[Rules, State, Tables]):
    """Take one to three stones. Whoever takes the last one wins."""

    compiled = Compiled(player, legal, apply, observe, outcome, score, invariants)
    actions = ACTIONS
    players = 2

    def build_tables(self):
        return Tables()

    def rules_text(self):
        return self.summary()

    def data(self, state, seat):
        return Data(stones=state.stones)

    def text(self, state, seat):
        return f"{state.stones} stones"

    def describe_event(self, kind, values):
        raise AssertionError("nothing is announced")


def best_play(view):
    return max(view.data.stones % 4, 1) - 1


def always_three(view):
    return 2


def always_one(view):
    return 0
