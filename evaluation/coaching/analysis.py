"""`meeplegym.solve` and `meeplegym.analyse`: the chances in a position, and the best move."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from meeplegym.agents.solver.solver import DEFAULT_MAX_STATES, Appraisal, Progress, Solver, TooLarge, Unsolvable
from meeplegym.agents.specs import resolve_agent
from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput, whole_number
from meeplegym.envs.runtime.batch import checked_seed
from meeplegym.envs.runtime.model import Model, Position, State
from meeplegym.envs.runtime.registry import GameSpec
from meeplegym.evaluation.coaching.playouts import Playouts
from meeplegym.evaluation.coaching.race import chances, figures
from meeplegym.evaluation.coaching.strength import strongest_search
from meeplegym.evaluation.matches.games import changed_rules, load_with_position
from meeplegym.evaluation.replays.playback import starting_state

QUICK_MAX_STATES = 500_000
DEFAULT_SECONDS, _MOST_SECONDS = 20.0, 86_400
MOST_EPISODES = 100_000  # for each move
_LONGEST_TURN = 6


def _first_open_state(model: Model, state: State | None) -> State:
    """Go on past set-up stages and other chance events that have only one result."""
    current = starting_state(model, state)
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
    model, exact, moves = solver.model, _exact_figures(solver.appraise(state, seat)), []
    if model.player(state) >= 0:
        appraisals = solver.appraise_actions(state)
        moves = [
            Data(action=one.name, id=one.id, **_exact_figures(appraisals[one.id])) for one in model.view(state).legal
        ]
    moves.sort(key=lambda move: -round(move.value, 11))
    return Data(
        _heading(model, state, seat), exact=True, **exact, states=solver.states, endless=solver.endless, moves=moves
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


def _evenly(model: Model, state: State, seat: int, agent: Any, count: int, seed: int, progress: Progress) -> Data:
    """The same number of games after every move, which unlike a time budget is repeatable."""
    playouts, moves = Playouts(model, seat, agent), []
    first, second = np.random.default_rng(seed).integers(2**62, size=2).tolist()
    for action in model.view(state, seat).legal:
        moves.append(
            Data(action=action.name, id=action.id, **figures(playouts.results(state, action.id, first, count)))
        )
        progress("playing out the moves", len(moves))
    moves.sort(key=lambda move: -move.value)
    # The best of several estimates is too high, so the overall chances come from fresh games.
    overall = figures(playouts.results(state, moves[0].id if moves else None, second, count))
    return Data(overall, agent=playouts.player.name, trained_under=playouts.player.trained_under(), moves=moves)


def _turn(model: Model, state: State, action: int, choose: Callable[[State], int]) -> list[str]:
    """The first action, and those that the same seat goes on with until dice are rolled or another seat moves."""
    seat, names = model.player(state), list[str]()
    while True:
        names.append(next(one.name for one in model.view(state).legal if one.id == action))
        (_, state), *others = model.outcomes(state, action)
        state = _first_open_state(model, state)
        if others or len(names) == _LONGEST_TURN or model.player(state) != seat:
            return names
        action = choose(state)


def analyse(
    game: GameSpec,
    *,
    rules: Mapping[str, Any] | None = None,
    position: Position | None = None,
    agent: Any = None,
    seconds: float = DEFAULT_SECONDS,
    episodes: int | None = None,
    seed: int = 0,
    max_states: int = QUICK_MAX_STATES,
    progress: Progress | None = None,
) -> Data:
    """The chances of the seat to move, its `moves`, best first, and the whole `turn` that is recommended.

    `exact` says which kind of answer it is. If the solver cannot finish within `max_states`, the figures are what
    `agent` achieves in every seat, with 95% intervals: by default the strongest built-in agent that fits `seconds`.
    With `episodes`, it plays that many games after every move instead, and is by default `heuristic`.
    """
    model, given = load_with_position(game, rules, position, [agent])
    state, seed = _first_open_state(model, given), checked_seed(seed)
    count = None if episodes is None else whole_number(episodes, "episodes", 1, MOST_EPISODES)
    if not (isinstance(seconds, int | float) and 0 < seconds <= _MOST_SECONDS):
        raise BadInput(f"seconds must be above 0 and at most {_MOST_SECONDS:,}, not {seconds!r}")
    seat = max(model.player(state), 0)
    tell: Progress = progress or (lambda stage, count: None)
    if agent is not None:
        agent = resolve_agent(agent, model)  # so that a mistake in it shows even where the answer is exact
    try:
        solver = Solver(model, max_states, progress)
        answer = _solved(solver, state, seat)

        def choose(later: State) -> int:
            return int(_solved(solver, later, seat).moves[0].id)

    except (TooLarge, Unsolvable) as error:
        reason = f"it has over {max_states:,} states" if isinstance(error, TooLarge) else str(error).split(",")[0]
        if count is None:

            def show(share: float) -> None:
                tell("playing on, per cent done", round(100 * share))

            found = chances(model, state, seat, seconds=seconds, agent=agent, seed=seed, progress=show)
        else:
            found = _evenly(model, state, seat, agent or "heuristic", count, seed, tell)
        answer = Data(_heading(model, state, seat), exact=False, reason=reason, seed=seed, **found)
        follower = agent or resolve_agent(
            "heuristic" if count else f"{strongest_search(model)}:seconds={max(seconds / 100, 0.001):.3f}", model
        )

        def choose(later: State) -> int:
            view = model.view(later, rng=seed)
            return int(view.action_id(follower.act(view)))

    unseen = model.resample(state, seat, seed)
    answer["turn"] = _turn(model, unseen, answer.moves[0].id, choose) if answer.moves else []
    answer["text"] = (
        None if model.player(state) == model.CHANCE else model.loaded.game.text(model.loaded.record(state), seat)
    )
    return answer
