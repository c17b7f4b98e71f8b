"""`meeplegym.solve` and `meeplegym.analyse`: the chances in a position, and the best move."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from meeplegym.agents.solver.solver import DEFAULT_MAX_STATES, Appraisal, Progress, Solver, TooLarge, Unsolvable
from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import whole_number
from meeplegym.envs.runtime.model import Model, Position, State
from meeplegym.envs.runtime.registry import GameSpec
from meeplegym.evaluation.matches.games import changed_rules, load_with_position
from meeplegym.evaluation.matches.match import Match, make_match
from meeplegym.evaluation.statistics.intervals import outcome_interval, rate_interval

QUICK_MAX_STATES = 500_000
MOST_EPISODES = 100_000  # for each move, all played at once


def _first_open_state(model: Model, state: State | None) -> State:
    """Go on past set-up stages and other chance events that have only one result."""
    current: State = np.zeros(1, model.loaded.dtype)[0] if state is None else state
    seen = set()
    while model.player(current) == model.CHANCE and model.key(current) not in seen:
        seen.add(model.key(current))
        outcomes = model.outcomes(current)
        if len(outcomes) == 1:
            current = outcomes[0][1]
    return current


def _exact_figures(appraisal: Appraisal) -> Data:
    value, win, loss = appraisal
    draw = round(max(1 - win - loss, 0.0), 12)
    return Data(value=value, win_probability=win, draw_probability=draw, loss_probability=loss)


def _heading(model: Model, state: State, seat: int) -> Data:
    mover = model.player(state)
    rules = model.rules.model_dump(mode="json")
    return Data(
        game=model.name,
        game_revision=model.revision,
        rules=rules,
        changed_rules=changed_rules(model),
        seat=seat,
        to_move=mover if mover >= 0 else None,
    )


def _solved(solver: Solver, state: State, seat: int) -> Data:
    model, figures, moves = solver.model, _exact_figures(solver.appraise(state, seat)), []
    if model.player(state) >= 0:
        appraisals = solver.appraise_actions(state)
        moves = [
            Data(action=one.name, id=one.id, **_exact_figures(appraisals[one.id])) for one in model.view(state).legal
        ]
    moves.sort(key=lambda move: -round(move.value, 11))
    return Data(
        _heading(model, state, seat), exact=True, **figures, states=solver.states, endless=solver.endless, moves=moves
    )


def solve(
    game: GameSpec,
    *,
    rules: Mapping[str, Any] | None = None,
    position: Position | None = None,
    max_states: int = DEFAULT_MAX_STATES,
    progress: Progress | None = None,
) -> Data:
    """Seat 0's exact `value` and chances under best play, from the start or from a position.

    `moves` ranks the legal actions, with figures for the seat to move. `states` counts the states solved.
    """
    model, state = load_with_position(game, rules, position)
    return _solved(Solver(model, max_states, progress), _first_open_state(model, state), 0)


def _estimated(match: Match, state: State, action: int | None, episodes: range) -> Data:
    model, rng = match.game, np.random.default_rng([match.seed, episodes.start])
    states = np.full(len(episodes), state)
    if action is not None:
        states = model.step(model.resample(states, None, rng), action, rng)
    columns = replace(match, position=states).play(match.batch(len(episodes), None), np.array(episodes)).columns
    outcomes, count = columns["outcome"], len(episodes)
    wins, draws, losses = (int((outcomes == outcome).sum()) for outcome in (1, 0, -1))
    figures = Data(value=(wins - losses) / count, value_ci=outcome_interval(wins, losses, count))
    for name, total in (("win", wins), ("draw", draws), ("loss", losses)):
        figures.update({f"{name}_probability": total / count, f"{name}_probability_ci": rate_interval(total, count)})
    return figures


def analyse(
    game: GameSpec,
    *,
    rules: Mapping[str, Any] | None = None,
    position: Position | None = None,
    agent: Any = "heuristic",
    episodes: int = 2000,
    seed: int = 0,
    max_states: int = QUICK_MAX_STATES,
    progress: Progress | None = None,
) -> Data:
    """The chances of the seat to move, and its `moves`, best first. `exact` says which kind of answer it is.

    If the solver cannot finish within `max_states`, `agent` plays `episodes` games after each move, for every
    seat, and each figure comes with a 95% interval.
    """
    model, given = load_with_position(game, rules, position, [agent])
    state, count = _first_open_state(model, given), whole_number(episodes, "episodes", 1, MOST_EPISODES)
    seat = max(model.player(state), 0)
    match = make_match(model, agent, "self", seed, seat=seat)
    try:
        return _solved(Solver(model, max_states, progress), state, seat)
    except (TooLarge, Unsolvable) as error:
        reason = f"it has over {max_states:,} states" if isinstance(error, TooLarge) else str(error).split(",")[0]
    moves = []
    for action in model.view(state, seat).legal:
        moves.append(Data(action=action.name, id=action.id, **_estimated(match, state, action.id, range(count))))
        if progress is not None:
            progress("playing out the moves", len(moves))
    moves.sort(key=lambda move: -move.value)
    # The best of several estimates is too high, so the overall chances come from fresh games.
    overall = _estimated(match, state, moves[0].id if moves else None, range(count, 2 * count))
    method = Data(
        exact=False,
        reason=reason,
        agent=match.players[0].name,
        episodes=count,
        seed=seed,
        trained_under=match.players[0].trained_under(),
    )
    return Data(_heading(model, state, seat), **method, **overall, moves=moves)
