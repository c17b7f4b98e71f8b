"""Changing what a seat cannot know changes nothing that it is shown, nor what its agent does."""

from typing import Any

import numpy as np

from meeplegym.agents.specs import resolve_agent
from meeplegym.conformance.states import check_invariants
from meeplegym.conformance.trial import Trial
from meeplegym.envs.runtime.model import Model, State

AGENTS = ("greedy", "heuristic")


def _shown(model: Model, state: State, seat: int) -> dict[str, Any]:
    view = model.view(state, seat)
    return {
        "seat to move": model.player(state),
        "observation": view.obs.tobytes(),
        "legal actions": view.legal,
        "data": view.data,
        "text": view.text,
        "picture": view.picture,
        "score": model.score(state)[seat],
    }


def _check_seat(trial: Trial, state: State, seat: int) -> bool:
    """Returns whether resampling changed anything."""
    model, seed = trial.model, int(trial.rng.integers(2**32))
    twin = model.resample(state, seat, trial.rng)
    if twin == state:
        return False
    check_invariants(trial, twin)
    ours, theirs = _shown(model, state, seat), _shown(model, twin, seat)
    for name in ours:
        trial.expect(ours[name] == theirs[name], f"seat {seat}'s {name} depends on what it cannot know", state)
    same_guess = model.resample(state, seat, seed) == model.resample(twin, seat, seed)
    trial.expect(same_guess, f"resampling for seat {seat} depends on the secrets that it replaces", state)
    public = model.loaded.game.compiled.choices_are_public
    if public is not None and model.player(state) >= 0:
        here, there = (public(model.loaded.record(one), model.loaded.game.tables) for one in (state, twin))
        alike = here == there and (not here or np.array_equal(model.mask(state), model.mask(twin)))
        trial.expect(alike, f"skipping a forced move here would tell seat {seat} a secret", state)
    return True


def check_secrecy(trial: Trial) -> None:
    model = trial.model
    if not model.loaded.game.keeps_secrets:
        return
    states = trial.some(trial.states[model.player(trial.states) >= 0], 8)
    changed = [_check_seat(trial, state, seat) for state in states for seat in range(model.num_players)]
    # Rules may switch a game's secrets off, but its defaults must show that resampling does something.
    at_defaults = model.rules == type(model.rules)()
    trial.expect(any(changed) or not at_defaults, "resample never changes anything")
    for spec in AGENTS:
        agent = resolve_agent(spec, model)
        for state in states[: trial.episodes]:
            twin = model.resample(state, None, trial.rng)
            moves = [agent.act(model.view(one, rng=trial.seed)).id for one in (state, twin)]
            trial.expect(moves[0] == moves[1], f"{spec} acts on what it cannot know", state)
