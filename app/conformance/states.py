"""Every state that play reaches is sound."""

import json

import numpy as np

from meeplegym.conformance.trial import Trial
from meeplegym.envs.io.errors import find_name, fold
from meeplegym.envs.runtime.model import State
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.view import View
from meeplegym.evaluation.matches.match import make_match

_SHARE_DRAWN = 0.2  # of the views in play, which have events: a picture costs more than all the rest


def check_invariants(trial: Trial, state: State) -> None:
    try:
        trial.model.loaded.game.check_state(trial.model.loaded.record(state))
    except ValueError as error:
        trial.expect(False, f"an invariant is broken: {error}", state)


def _check_view(trial: Trial, view: View) -> None:
    names = [action.name for action in view.legal]
    unique = len(set(map(fold, names))) == len(names)
    trial.expect(unique, f"legal actions share a name: {names}", view._opaque)
    ids = [action.id for action in view.legal]
    trial.expect(ids == np.flatnonzero(view.mask).tolist(), "describe_action gives another id", view._opaque)
    trial.expect(view.text.strip(), "the text view is empty", view._opaque)
    json.dumps([view.data, view.events, [action.arguments for action in view.legal]], allow_nan=False)
    trial.expect(all(event.kind and event.text for event in view.events), "an event lacks its kind or its text")


def _check_picture(trial: Trial, view: View) -> None:
    picture = view.picture
    trial.expect((picture.width, picture.height) == trial.picture_size, "the picture changes its size", view._opaque)


def _check_definition(trial: Trial) -> None:
    model = trial.model
    for name, field in type(model.rules).model_fields.items():
        trial.expect(not find_name(name, [*Options.model_fields, "opponent"]), f"the rule {name} has an option's name")
        trial.expect(field.description, f"the rule {name} has no description")
    for block in model.action_layout.values():
        if block.about is not None:
            subject = model.observation_layout[block.about]
            count = subject.size // subject.shape[0 if subject.board else -1]
            trial.expect(count == block.size, f"the actions {block.name} do not match the block {block.about}")
    trial.expect(model.rules_text().strip(), "rules_text is empty")


def check_states(trial: Trial) -> None:
    _check_definition(trial)
    model, states = trial.model, trial.states
    movers, masks, scores = model.player(states), model.mask(states), model.score(states)
    for state in states[(movers >= model.num_players) | ((movers >= 0) != masks.any(1))][:1]:
        trial.expect(False, "the seat to move does not exist, or has no legal action", state)
    for state in states[~(np.abs(scores) <= 1).all(1)][:1]:
        trial.expect(False, "a score is outside -1 to 1", state)
    shown = states[movers != model.CHANCE]
    for seat in range(model.num_players):
        for state in shown[~(np.abs(model.observe(shown, seat)) <= 1).all(1)][:1]:
            trial.expect(False, f"seat {seat}'s observation is outside -1 to 1", state)
    for state, returns in zip(states[movers == model.OVER], scores[movers == model.OVER], strict=True):
        trial.expect(set(returns) <= {-1, 0, 1}, "an outcome is not 1, 0 or -1", state)
        trial.expect(not model.cooperative or len(set(returns)) == 1, "allies have different outcomes", state)
    for state in trial.some(states, 50):
        check_invariants(trial, state)
    for state in (*trial.some(shown, 8), *states[movers == model.OVER]):
        for seat in range(model.num_players):
            _check_view(trial, view := model.view(state, seat))
            _check_picture(trial, view)

    def reader(view: View) -> int:
        _check_view(trial, view)
        if view.rng.random() < _SHARE_DRAWN:
            _check_picture(trial, view)
        return int(view.rng.choice(np.flatnonzero(view.mask)))

    match = make_match(
        model, reader, seed=trial.seed, split="validation", illegal="raise", max_steps=8 * trial.episodes
    )
    match.play(match.batch(2), np.arange(2))
