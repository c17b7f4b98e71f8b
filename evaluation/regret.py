"""Exact regret: how much expected outcome each of an agent's decisions gave away against best play."""

import json

import numpy as np

from meeplegym.agents.solver.solver import Solver
from meeplegym.agents.solver.values import TIE
from meeplegym.envs.core.data import Data
from meeplegym.envs.runtime.batch import Arena
from meeplegym.envs.runtime.episodes import Ending
from meeplegym.envs.runtime.model import State
from meeplegym.evaluation.intervals import mean_interval
from meeplegym.evaluation.matches import Columns, Match

BLUNDERS_LISTED = 5


class RegretMeter:
    """A watcher that replays each episode beside the solver."""

    def __init__(self, match: Match, max_states: int) -> None:
        self._match, self._solver = match, Solver(match.game, max_states)
        self._blunders: dict[tuple[bytes, int], Data] = {}
        if match.position is not None:
            self._solver.appraise(match.position)  # so that a position that is too large fails before any play

    def __call__(self, arena: Arena, columns: Columns) -> None:
        pairs = zip(columns["seat"].tolist(), columns["episode_index"].tolist(), strict=True)
        losses = [self._losses(arena, index, seat, episode) for index, (seat, episode) in enumerate(pairs)]
        columns["regret"] = np.array([sum(each) for each in losses], float)
        columns["regret_decisions"] = np.array([len(each) for each in losses])

    def _losses(self, arena: Arena, index: int, seat: int, episode: int) -> list[float]:
        model, losses = self._match.game, []
        state = np.zeros(1, model.loaded.dtype)[0] if self._match.position is None else self._match.position
        for mover, action, draws in arena.journal(index).moves:
            values = (
                {move: one.value for move, one in self._solver.appraise_actions(state).items()} if mover == seat else {}
            )
            if len(values) > 1:
                loss = max(values.values()) - values[action]
                losses.append(loss if loss > TIE else 0.0)
                self._note(state, action, values, losses[-1], episode)
            state = model.step(state, action if mover >= 0 else None, script=draws)
        if arena.slots["episode"]["ending"][index] == Ending.FORFEIT and model.player(state) == seat:
            losses.append(self._solver.appraise(state, seat).value + 1)
        return losses

    def _note(self, state: State, action: int, values: dict[int, float], loss: float, episode: int) -> None:
        model, kept = self._match.game, self._blunders
        least = min(kept, key=lambda key: kept[key].loss) if len(kept) == BLUNDERS_LISTED else None
        if loss <= (kept[least].loss if least else 0) or (model.key(state), action) in kept:
            return
        if least:
            del kept[least]
        view = model.view(state)
        names, best = {one.id: one.name for one in view.legal}, max(values, key=lambda move: values[move])
        kept[model.key(state), action] = Data(
            loss=loss,
            played=names[action],
            best=names[best],
            episode_index=episode,
            text=model.loaded.game.text(view._record, view.seat),
            position=json.loads(model.to_json(state)),
        )

    def summary(self, columns: Columns) -> Data:
        totals, decisions = columns["regret"], columns["regret_decisions"]
        per_decision = float(totals.sum() / max(decisions.sum(), 1))
        # Decisions within an episode are not independent, so the interval is that of a ratio of episode means.
        spread = per_decision + (totals - per_decision * decisions) / max(decisions.mean(), 1e-12)
        return Data(
            per_decision=per_decision,
            per_decision_ci=mean_interval(spread),
            per_episode=float(totals.mean()),
            per_episode_ci=mean_interval(totals),
            blunders=sorted(self._blunders.values(), key=lambda blunder: -blunder.loss),
        )
