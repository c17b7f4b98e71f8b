"""What one decision gave away: exactly, by the solver, or by an estimate from paired playouts."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from meeplegym.agents.solver.solver import Solver
from meeplegym.agents.solver.values import TIE
from meeplegym.agents.specs import resolve_agent
from meeplegym.envs.runtime.model import Model, State
from meeplegym.evaluation.coaching.playouts import Playouts

GAVE_UP = -1  # in place of an action
_SAMPLED_OF_A_KIND = 6
_ADVISER, _CLOSE_ADVISER, _CLOSER = "mcts:sims=200", "mcts:sims=1000", "mcts:sims=60"
_HORIZON = 40  # of the seat's decisions, after which a playout takes the score estimate
_NEAR_THE_END = 12  # decisions left, within which search can afford to play on
_PAIRS, _PAIRS_NEAR_THE_END, _SECOND_LOOK = 32, 16, 4


@dataclass(frozen=True)
class Decision:
    state: State
    action: int
    kind: str


@dataclass(frozen=True)
class Judgement:
    decision: Decision
    best: int
    loss: float
    weight: float = 1.0
    """How many of the episode's decisions it stands for."""


def exact(solver: Solver, decision: Decision, seat: int) -> Judgement:
    appraisals = solver.appraise_actions(decision.state)
    best = max(appraisals, key=lambda move: appraisals[move].value)
    loss = appraisals[best].value - (-1.0 if decision.action == GAVE_UP else appraisals[decision.action].value)
    return Judgement(decision, best, loss) if loss > TIE else Judgement(decision, decision.action, 0.0)


class Estimator:
    """Search picks a move, and fresh games then measure it against the one played.

    Picking by those same games would take the maximum of noisy figures, which is too high. So an estimate can be
    negative, and only their sums mean much.
    """

    def __init__(self, model: Model, seat: int, halt: NDArray[np.bool_]) -> None:
        self._model, self._seat = model, seat
        self._advisers = [resolve_agent(spec, model) for spec in (_ADVISER, _CLOSE_ADVISER)]
        self._plain, self._close = (
            Playouts(model, seat, agent, horizon=_HORIZON, threads=1, halt=halt) for agent in ("heuristic", _CLOSER)
        )

    def _is_near_the_end(self, state: State, rng: np.random.Generator) -> bool:
        self._plain.results(state, None, int(rng.integers(2**62)), 4)
        return self._plain.decisions * self._model.num_players <= _NEAR_THE_END

    def _loss(self, decision: Decision, best: int, near: bool, rng: np.random.Generator, effort: int = 1) -> float:
        if best == decision.action:
            return 0.0
        playouts, pairs = (self._close, _PAIRS_NEAR_THE_END) if near else (self._plain, _PAIRS)
        luck = int(rng.integers(2**62))
        better, played = (
            -1.0 if action == GAVE_UP else playouts.results(decision.state, action, luck, effort * pairs).mean()
            for action in (best, decision.action)
        )
        return float(better - played)

    def _judged(self, decision: Decision, weight: float, rng: np.random.Generator) -> Judgement:
        near = self._is_near_the_end(decision.state, rng)
        best = self._advisers[near].act(self._model.view(decision.state, rng=rng)).id
        return Judgement(decision, best, self._loss(decision, best, near, rng), weight)

    def judge(self, decisions: list[Decision], rng: np.random.Generator) -> list[Judgement]:
        """A random few of each kind, weighted to stand for them all."""
        by_kind = defaultdict(list)
        for decision in decisions:
            by_kind[decision.kind, decision.action == GAVE_UP].append(decision)
        judged = []
        for alike in by_kind.values():
            sampled = np.sort(rng.permutation(len(alike))[:_SAMPLED_OF_A_KIND])
            judged += [self._judged(alike[at], len(alike) / len(sampled), rng) for at in sampled]
        return judged

    def confirmed(self, judgement: Judgement, rng: np.random.Generator) -> Judgement:
        """The worst of an episode's estimates is too high, so one that is to be shown is measured again."""
        near = self._is_near_the_end(judgement.decision.state, rng)
        return replace(judgement, loss=self._loss(judgement.decision, judgement.best, near, rng, _SECOND_LOOK))
