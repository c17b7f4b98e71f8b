"""Regret: how much expected outcome an agent's decisions gave away, and which kinds of decision they were."""

import threading
from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from meeplegym.agents.solver.solver import Solver, TooLarge, Unsolvable
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.model import Model, State
from meeplegym.envs.runtime.slots import Ending
from meeplegym.evaluation.coaching.judges import GAVE_UP, Decision, Estimator, Judgement, exact
from meeplegym.evaluation.coaching.strength import Coaches, coaches
from meeplegym.evaluation.matches.guard import Halted
from meeplegym.evaluation.matches.match import Match, Played
from meeplegym.evaluation.replays.playback import starting_state
from meeplegym.evaluation.storage.summaries import BLUNDERS_LISTED


def _kind_of(model: Model, state: State) -> str:
    """The game's own word for the decision, or else the kinds of action that are on offer."""
    view = model.view(state)
    if isinstance(word := view.data.get("decision", view.data.get("phase")), str):
        return word
    return " or ".join(dict.fromkeys(model.action_layout.split(one)[0] for one in np.flatnonzero(view.mask).tolist()))


class RegretMeter:
    """A watcher that judges every episode that the solver reaches, and estimates the first `estimated` otherwise."""

    def __init__(
        self, game: Model, position: State | None, max_states: int, estimated: int = 0, solvable: bool | None = None
    ) -> None:
        self._game, self._position, self._max_states, self._estimated = game, position, max_states, estimated
        self._solving, self._halt = threading.Lock(), np.zeros(1, bool)
        self._solver: Solver | None = None
        if solvable is not False:
            try:
                self._solver = Solver(game, max_states, self._check_in)
                if solvable is None:  # settled once, by one set-up, because giving up takes the solver seconds
                    self._solver.appraise(game.initial(0) if position is None else position)
            except (TooLarge, Unsolvable):
                self._solver = None

    def __reduce__(self) -> tuple[Any, ...]:
        return RegretMeter, (self._game, self._position, self._max_states, self._estimated, self._solver is not None)

    @cached_property
    def _coaches(self) -> Coaches:
        return coaches(self._game)

    def _check_in(self, *_: object) -> None:
        if self._halt[0]:
            raise Halted

    def _decisions(self, batch: Batch, slot: int, seat: int) -> list[Decision]:
        model, decisions = self._game, []
        state = starting_state(model, self._position)
        for mover, action, draws in batch.journal(slot).moves:
            if mover == seat and model.mask(state).sum() > 1:
                decisions.append(Decision(state, action, _kind_of(model, state)))
            state = model.step(state, action if mover >= 0 else None, script=draws)
        if batch.slots["episode"]["ending"][slot] >= Ending.FORFEIT and model.player(state) == seat:
            decisions.append(Decision(state, GAVE_UP, _kind_of(model, state)))
        return decisions

    def _exactly(self, decisions: list[Decision], seat: int) -> list[Judgement] | None:
        if self._solver is None:
            return None
        with self._solving:
            try:
                return [exact(self._solver, decision, seat) for decision in decisions]
            except (TooLarge, Unsolvable):
                return None

    def __call__(self, match: Match, batch: Batch, played: Played) -> None:
        self._halt, columns = batch.halt, played.columns
        count, blunders, tallies = len(columns["seat"]), list[tuple[Judgement, int]](), list[dict[str, Any]]()
        losses, counts, methods = np.zeros(count), np.zeros(count, np.int64), [""] * count
        for slot in range(count):
            self._check_in()
            seat, episode = int(columns["seat"][slot]), int(columns["episode_index"][slot])
            if self._solver is None and episode >= self._estimated:
                continue
            decisions = self._decisions(batch, slot, seat)
            judged = worst = self._exactly(decisions, seat)
            methods[slot] = "estimated" if judged is None else "exact"
            if judged is None or worst is None:
                estimator = Estimator(self._game, seat, self._coaches, batch.halt)
                judged, worst = estimator.judge(decisions, np.random.default_rng([match.seed, episode]))
            losses[slot], counts[slot] = sum(one.loss * one.weight for one in judged), len(decisions)
            blunders += [(one, episode) for one in worst if one.loss > 0 and one.decision.action != GAVE_UP]
            tallies += self._tallies(decisions, judged, episode)
        columns |= {"regret": losses, "regret_decisions": counts, "regret_method": np.array(methods)}
        for name, rows in (("blunders", self._worst(blunders)), ("regrets", tallies)):
            if rows:
                played.details[name] = pa.Table.from_pylist(rows)

    def _tallies(self, decisions: list[Decision], judged: list[Judgement], episode: int) -> list[dict[str, Any]]:
        """For each kind of decision, its loss; for each kind of action, how often it was played and advised."""
        split, amounts = self._game.action_layout.split, Counter[tuple[str, str]]()
        for decision in decisions:
            amounts["decisions", decision.kind] += 1
            if decision.action != GAVE_UP:
                amounts["played", split(decision.action)[0]] += 1
        for one in judged:
            amounts.update({("loss", one.decision.kind): one.loss * one.weight})
            if one.best not in (one.decision.action, GAVE_UP):
                amounts.update({("advised", split(one.best)[0]): one.weight})
        return [
            {"episode_index": episode, "what": what, "kind": kind, "amount": float(amount)}
            for (what, kind), amount in amounts.items()
        ]

    def _worst(self, blunders: list[tuple[Judgement, int]]) -> list[dict[str, Any]]:
        """The batch's worst distinct blunders, among which are any of the whole run's."""
        model, found = self._game, dict[tuple[bytes, int], dict[str, Any]]()
        for judgement, episode in sorted(blunders, key=lambda one: (-round(one[0].loss, 9), one[1])):
            state, action = judgement.decision.state, judgement.decision.action
            if len(found) < BLUNDERS_LISTED and (state.tobytes(), action) not in found:
                view = model.view(state)
                names = {one.id: one.name for one in view.legal}
                found[state.tobytes(), action] = {
                    "loss": judgement.loss,
                    "kind": judgement.decision.kind,
                    "played": names[action],
                    "best": names[judgement.best],
                    "episode_index": episode,
                    "text": model.loaded.game.text(model.loaded.record(state), view.seat),
                    "position": model.to_json(state),
                }
        return list(found.values())
