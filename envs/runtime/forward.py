"""The compiled loops behind the forward model. Each takes states packed end to end."""

from meeplegym.envs.compiler.primitives import copy_into, part, require, rule, scratch
from meeplegym.envs.compiler.records import Array, Bytes, Float32
from meeplegym.envs.core.chance import Chance, Script, begin_exploring, next_branch
from meeplegym.envs.core.game import CHANCE, NO_ACTION, OVER, SET_UP, Mask
from meeplegym.envs.runtime import calls
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.ratings import choose

MOST_UNATTENDED_STEPS = 1_000_000  # of chance and forced moves in a row; more is a loop in the rules


@rule
def state_at(engine: Engine, states: Bytes, index: int) -> Bytes:
    return part(states, index * engine.state_size, engine.state_size)


@rule
def players(engine: Engine, states: Bytes, movers: Array[int]) -> None:
    for index in range(len(movers)):
        mover = calls.player(engine, state_at(engine, states, index))
        movers[index] = CHANCE if mover == SET_UP else mover


@rule
def masks(engine: Engine, states: Bytes, cleared: Mask) -> None:
    for index in range(len(states) // engine.state_size):
        state = state_at(engine, states, index)
        if calls.player(engine, state) >= 0:
            calls.legal(engine, state, part(cleared, index * engine.actions, engine.actions))


@rule
def observations(engine: Engine, states: Bytes, seats: Array[int], filled: Array[Float32]) -> None:
    size = engine.observation_size
    for index, seat in enumerate(seats):
        calls.observe(engine, state_at(engine, states, index), seat, part(filled, index * size, size))


@rule
def scores(engine: Engine, states: Bytes, values: Array[float]) -> None:
    for at in range(len(values)):
        values[at] = calls.score(engine, state_at(engine, states, at // engine.players), at % engine.players)


@rule
def steps(engine: Engine, states: Bytes, actions: Array[int], chance: Chance) -> None:
    for index, action in enumerate(actions):
        state = state_at(engine, states, index)
        if calls.player(engine, state) != OVER:
            calls.apply(engine, state, action, chance)


@rule
def advances(engine: Engine, states: Bytes, chance: Chance) -> None:
    for index in range(len(states) // engine.state_size):
        state, count = state_at(engine, states, index), 0
        while calls.player(engine, state) in (CHANCE, SET_UP):
            calls.apply(engine, state, NO_ACTION, chance)
            count += 1
            require(count < MOST_UNATTENDED_STEPS, "the game's chance events never reach a decision")


@rule
def resamples(engine: Engine, states: Bytes, seats: Array[int], chance: Chance) -> None:
    for index, seat in enumerate(seats):
        calls.resample(engine, state_at(engine, states, index), seat, chance)


@rule
def branches(engine: Engine, state: Bytes, action: int, results: Bytes, probabilities: Array[float]) -> int:
    """Lists an apply's branches and returns how many there are, or -1 if they do not fit."""
    chance = scratch(Chance)
    begin_exploring(chance, scratch(Script))
    for index in range(len(probabilities)):
        result = state_at(engine, results, index)
        copy_into(result, state)
        calls.apply(engine, result, action, chance)
        probabilities[index] = chance.probability
        if not next_branch(chance):
            return index + 1
    return -1


@rule
def random_actions(masks: Mask, actions: Array[int], chance: Chance) -> None:
    """A legal action for each row of masks, or 0 for an empty row."""
    width = len(masks) // len(actions)
    for index in range(len(actions)):
        actions[index] = calls.random_in_row(masks, index * width, width, chance)


DRIVERS = (players, masks, observations, scores, steps, advances, resamples, branches, random_actions, choose)
