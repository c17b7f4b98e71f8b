"""What one decision gave away: exactly, by the solver, or by an estimate from paired playouts."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from meeplegym.agents.solver.solver import Solver
from meeplegym.agents.solver.values import TIE
from meeplegym.agents.specs import resolve_agent
from meeplegym.envs.runtime.model import Model, State
from meeplegym.evaluation.coaching.playouts import Playouts
from meeplegym.evaluation.coaching.strength import Coaches

GAVE_UP = -1  # in place of an action
_SAMPLED = 48  # of an episode's decisions
_SIMS, _PAIRS = 64, 16  # for each of them
_MOST_EFFORT = 8  # times those, where an episode has so few decisions that it can afford it
_SECOND_LOOK = 64  # pairs at least
# Decisions in a playout, shared among the seats. Rivals' replies soon add more noise than a longer look removes bias.
_HORIZON, _HORIZON_WITH_RIVALS = 120, 60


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


def sample(decisions: list[Decision], rng: np.random.Generator) -> list[tuple[Decision, float]]:
    """Some of every kind, each with the number that it stands for.

    Shares by the square root of a kind's count favour the frequent kinds, whose sums are the noisiest, without
    starving the rare ones.
    """
    by_kind = defaultdict(list)
    for decision in decisions:
        by_kind[decision.kind, decision.action == GAVE_UP].append(decision)
    sampled, roots = list[tuple[Decision, float]](), sum(math.sqrt(len(alike)) for alike in by_kind.values())
    for alike in sorted(by_kind.values(), key=len):  # what a rare kind cannot use goes to the others
        root = math.sqrt(len(alike))
        count = min(max(round((_SAMPLED - len(sampled)) * root / roots), 1), len(alike))
        sampled += [(alike[at], len(alike) / count) for at in np.sort(rng.permutation(len(alike))[:count])]
        roots -= root
    return sampled


class Estimator:
    """Search picks a move, and fresh games then measure it against the one played.

    Picking by those same games would take the maximum of noisy figures, which is too high. So an estimate can be
    negative, and only their sums mean much. The games need a strong player: one that misses a chance again and again
    would charge the agent for it at every decision.
    """

    def __init__(self, model: Model, seat: int, coaches: Coaches, halt: NDArray[np.bool_]) -> None:
        self._model, self._search = model, coaches.search
        rivals = model.num_players > 1 and not model.cooperative
        horizon = (_HORIZON_WITH_RIVALS if rivals else _HORIZON) // model.num_players
        self._playouts = Playouts(model, seat, coaches.quick, horizon=horizon, threads=1, halt=halt)

    def _loss(self, decision: Decision, best: int, pairs: int, rng: np.random.Generator) -> float:
        if best == decision.action:
            return 0.0
        luck = int(rng.integers(2**62))
        better, played = (
            -1.0 if action == GAVE_UP else self._playouts.results(decision.state, action, luck, pairs).mean()
            for action in (best, decision.action)
        )
        return float(better - played)

    def judge(self, decisions: list[Decision], rng: np.random.Generator) -> tuple[list[Judgement], list[Judgement]]:
        """A sample of an episode's decisions, and the worst of them measured again, as its first figure is too high."""
        effort = min(max(_SAMPLED // max(len(decisions), 1), 1), _MOST_EFFORT)
        adviser, judged = resolve_agent(f"{self._search}:sims={_SIMS * effort}", self._model), []
        for decision, weight in sample(decisions, rng):
            best = adviser.act(self._model.view(decision.state, rng=rng)).id
            judged.append(Judgement(decision, best, self._loss(decision, best, _PAIRS * effort, rng), weight))
        worst, pairs = sorted(judged, key=lambda one: -one.loss)[:1], max(_SECOND_LOOK, 2 * _PAIRS * effort)
        return judged, [replace(one, loss=self._loss(one.decision, one.best, pairs, rng)) for one in worst]
