"""A hint for one move, and the review of a whole game. Both use only what the seat could know when it chose."""

import math
from collections.abc import Iterator

from meeplegym.agents.solver.agent import Optimal
from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.policy import Agent, CompiledAgent
from meeplegym.envs.runtime.view import View
from meeplegym.evaluation.coaching.race import chances
from meeplegym.evaluation.replays.playback import Playback
from meeplegym.play.choices import agent_choice, legal_action, offered
from meeplegym.play.jobs import Halt, Progress
from meeplegym.play.notes import away_from_training

HINT_SECONDS = 6.0
REVIEW_SECONDS = 30.0
_REVIEWER = "heuristic"  # in a fraction of a second for each choice, search plays too few games to chart
_FEWEST_GAMES = 10  # for a hint to give a move's chance
_COSTLIEST = 5
_FIRST_LOOK = 0.7  # the share of a review that goes on all the choices; the rest goes on the costliest
_LEAST_SHARE, _MOST_SHARE = 0.005, 0.05  # of a review's time, for one choice


def _chance(move: Data) -> Data:
    return Data(chance=float(move.win_probability), interval=[float(end) for end in move.win_probability_ci])


def _own_ranking(agent: Agent, view: View) -> list[Data]:
    """A user's agent may be slow or cost money, so it is asked once, and plays nothing out."""
    analyse = getattr(getattr(agent, "agent", None), "analyse", None)
    if analyse is None:
        return [offered(agent_choice(agent, view))]
    return [
        Data(offered(legal_action(view, action)), rating=float(value) if math.isfinite(value) else None)
        for action, value in analyse(view)
    ]


def _plays_fast(agent: Agent | None) -> bool:
    return agent is None or isinstance(agent, CompiledAgent | Optimal)


def hint(view: View, agent: Agent | None, progress: Progress | None = None, halt: Halt | None = None) -> Data:
    """The moves, best first, with a `caption` that says what their figures mean."""
    if agent is not None and not _plays_fast(agent):
        return Data(caption=f"As {agent.name} sees it.", moves=_own_ranking(agent, view))
    found = chances(view.game, view._opaque, view.seat, seconds=HINT_SECONDS, agent=agent, progress=progress, halt=halt)
    moves = [
        Data(offered(legal_action(view, move.id)), **_chance(move) if move.episodes >= _FEWEST_GAMES else {})
        for move in found.moves
    ]
    caption = f"The chance to win if {found.agent} plays on from each move."
    if not all("chance" in move for move in moves):
        caption += " A move with no figure had too few games."
    return Data(caption=" ".join([caption, *away_from_training(found.agent, found.trained_under)]), moves=moves)


def percent(move: Data) -> str:
    low, high = move.interval
    return f"{move.chance:.0%} ({100 * low:.0f} to {100 * high:.0f})"


def choices_of(playback: Playback, seat: int) -> list[int]:
    """The moves at which the seat had a choice."""
    return [number for number, step in enumerate(playback.steps) if step.seat == seat >= 0 and not step.forced]


def _judged(playback: Playback, number: int, found: Data, better: int) -> Data:
    step, by_id = playback.steps[number], {move.id: move for move in found.moves}
    view = playback.view(number - 1, step.seat)
    played, other = (Data(offered(legal_action(view, one)), **_chance(by_id[one])) for one in (step.action, better))
    clear = other.interval[0] > played.interval[1]
    return Data(move=number, played=played, better=other, cost=other.chance - played.chance, clear=clear)


def review(playback: Playback, seat: int, agent: Agent | None, progress: Progress, halt: Halt) -> Iterator[Data]:
    """Yields the `choices` judged so far, and at last the `costliest` of them.

    The best of several noisy estimates is too high. So a first look only picks the suspects and a better move for
    each, and their costs come from fresh playouts.
    """
    if not _plays_fast(agent):
        raise BadInput("a review plays thousands of games, so it takes a built-in agent or a trained policy")
    numbers = choices_of(playback, seat)
    result = Data(seat=seat, agent=agent.name if agent else _REVIEWER, count=len(numbers), choices=[], costliest=None)

    def look(number: int, share: float, seed: int, include: set[int], start: float, span: float) -> Data:
        return chances(
            playback.model,
            playback.steps[number - 1].state,
            seat,
            seconds=REVIEW_SECONDS * min(max(share, _LEAST_SHARE), _MOST_SHARE),
            agent=agent or _REVIEWER,
            seed=2 * number + seed,
            include=sorted(include),
            progress=lambda done: progress(start + span * done),
            halt=halt,
        )

    for index, number in enumerate(numbers):
        share = _FIRST_LOOK / len(numbers)
        found = look(number, share, 0, {playback.steps[number].action}, index * share, share)
        judged = _judged(playback, number, found, found.moves[0].id)
        result = Data(result, choices=[*result.choices, judged])
        yield result
    suspects = sorted((one for one in result.choices if one.cost > 0), key=lambda one: -one.cost)[:_COSTLIEST]
    again = {}
    for index, one in enumerate(suspects):
        share = (1 - _FIRST_LOOK) / len(suspects)
        found = look(one.move, share, 1, {one.played.id, one.better.id}, _FIRST_LOOK + index * share, share)
        again[one.move] = _judged(playback, one.move, found, one.better.id)
    costliest = sorted((one for one in again.values() if one.cost > 0), key=lambda one: -one.cost)
    yield Data(result, choices=[again.get(one.move, one) for one in result.choices], costliest=costliest)
