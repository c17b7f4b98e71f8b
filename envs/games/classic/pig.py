"""Pig, with one die."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from meeplegym.envs.games.classic.pig_drawing import draw_pig
from meeplegym.envs.kit import (
    OVER,
    Actions,
    Array,
    Chance,
    Compiled,
    Data,
    Events,
    Float32,
    Game,
    Int8,
    Int16,
    Mask,
    Picture,
    Range,
    Record,
    Rules,
    announce,
    event,
    pick,
    ratio,
    require,
    rule,
)

ACTIONS = Actions()
ROLL = ACTIONS.add("roll", "Roll the die.")
HOLD = ACTIONS.add("hold", "Bank the turn's total and pass the die.")


class Event(Events):
    ROLL = event("Seat {seat} rolls {points}.", seat=int, points=int)
    HOLD = event("Seat {seat} holds {points}.", seat=int, points=int)


class PigRules(Rules):
    goal: int = Field(100, ge=2, le=1000, description="The score that wins.")


class Tables(Record):
    goal: Int16


Points = Annotated[Int16, Range(0, lambda tables: tables.goal)]


class State(Record):
    scores: Annotated[Array[Points], 2]
    turn_total: Points
    mover: Annotated[Int8, Range(0, 1)]


class Observation(Record):
    own_score: Annotated[Float32, "Your banked score, over the goal."]
    other_score: Annotated[Float32, "Your opponent's, likewise."]
    turn_total: Annotated[Float32, "The points at stake in this turn, likewise."]


@rule
def player(state: State, tables: Tables) -> int:
    return OVER if max(state.scores[0], state.scores[1]) >= tables.goal else state.mover


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    mask[ROLL] = True
    mask[HOLD] = state.turn_total > 0  # else two players could pass the die for ever


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    if action == ROLL:
        die = pick(chance, 6) + 1
        announce(chance, Event.ROLL, state.mover, die)
        state.turn_total = 0 if die == 1 else state.turn_total + die
        if die != 1 and state.scores[state.mover] + state.turn_total < tables.goal:
            return
    if state.turn_total > 0:
        announce(chance, Event.HOLD, state.mover, state.turn_total)
    state.scores[state.mover] = min(state.scores[state.mover] + state.turn_total, tables.goal)
    state.turn_total = 0
    state.mover = 1 - state.mover


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    seen.own_score = ratio(state.scores[seat], tables.goal)
    seen.other_score = ratio(state.scores[1 - seat], tables.goal)
    seen.turn_total = ratio(state.turn_total, tables.goal)


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    return 1.0 if state.scores[seat] >= tables.goal else -1.0


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    at_stake = state.turn_total if state.mover == seat else -state.turn_total
    return ratio(state.scores[seat] - state.scores[1 - seat] + at_stake, tables.goal)


@rule
def invariants(state: State, tables: Tables) -> None:
    require(state.scores[state.mover] + state.turn_total < tables.goal, "the mover has already reached the goal")


class Pig(Game[PigRules, State, Tables]):
    """The dice game Pig: roll on for more, or hold before a 1 takes it all."""

    compiled = Compiled(player, legal, apply, observe, outcome, score, invariants)
    players = 2
    actions = ACTIONS
    events = Event
    max_steps = 10_000

    def build_tables(self) -> Tables:
        return Tables(goal=self.rules.goal)

    def rules_text(self) -> str:
        return (
            "Roll a die as often as you dare, adding each roll to your turn's total. A 1 loses that total and ends "
            f"your turn. Holding banks it. You win as soon as your score and total together reach {self.rules.goal}."
        )

    def data(self, state: State, seat: int) -> Data:
        own, other = state.scores[seat], state.scores[1 - seat]
        return Data(own_score=own, other_score=other, turn_total=state.turn_total, goal=self.rules.goal)

    def text(self, state: State, seat: int) -> str:
        line = "You have {own_score} of {goal}, and your opponent {other_score}. This turn: {turn_total}."
        return line.format(**self.data(state, seat))

    def draw(self, state: State, seat: int, events: Sequence[Data]) -> Picture:
        return draw_pig(self.data(state, seat), seat, state.mover, events, ROLL, HOLD)
