"""Exact regret: how much expected outcome each of an agent's decisions gave away against best play."""

import threading
from typing import Any

import numpy as np
import pyarrow as pa

from meeplegym.agents.solver.solver import Solver
from meeplegym.agents.solver.values import TIE
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.model import Model, State
from meeplegym.envs.runtime.slots import Ending
from meeplegym.evaluation.matches.guard import Halted
from meeplegym.evaluation.matches.match import Match, Played
from meeplegym.evaluation.replays.playback import blank_state
from meeplegym.evaluation.storage.summaries import BLUNDERS_LISTED

Choice = tuple[float, State, int, int]  # its loss, its state, the action played and the best one


class RegretMeter:
    """A watcher that replays each episode beside the solver."""

    def __init__(self, game: Model, position: State | None, max_states: int) -> None:
        self._given = game, position, max_states
        self._solver, self._solving = Solver(game, max_states, self._check_in), threading.Lock()
        self._halt = np.zeros(1, bool)
        if position is not None:
            self._solver.appraise(position)  # so that a position that is too large fails before any play

    def __reduce__(self) -> tuple[Any, ...]:
        return RegretMeter, self._given

    def _check_in(self, *_: object) -> None:
        if self._halt[0]:
            raise Halted

    def __call__(self, match: Match, batch: Batch, played: Played) -> None:
        columns = played.columns
        with self._solving:
            self._halt = batch.halt
            choices = [self._choices(batch, slot, seat) for slot, seat in enumerate(columns["seat"].tolist())]
        columns["regret"] = np.array([sum(choice[0] for choice in each) for each in choices], float)
        columns["regret_decisions"] = np.array([len(each) for each in choices])
        if blunders := _worst(match.game, choices, columns["episode_index"].tolist()):
            played.details["blunders"] = pa.Table.from_pylist(blunders)

    def _choices(self, batch: Batch, slot: int, seat: int) -> list[Choice]:
        (model, position, _), choices = self._given, list[Choice]()
        state = blank_state(model) if position is None else position
        for mover, action, draws in batch.journal(slot).moves:
            self._check_in()
            appraisals = self._solver.appraise_actions(state) if mover == seat else {}
            if len(appraisals) > 1:
                best = max(appraisals, key=lambda move: appraisals[move].value)
                loss = appraisals[best].value - appraisals[action].value
                choices.append((loss if loss > TIE else 0.0, state, action, best))
            state = model.step(state, action if mover >= 0 else None, script=draws)
        if batch.slots["episode"]["ending"][slot] >= Ending.FORFEIT and model.player(state) == seat:
            choices.append((self._solver.appraise(state, seat).value + 1, state, -1, -1))
        return choices


def _worst(model: Model, choices: list[list[Choice]], episodes: list[int]) -> list[dict[str, Any]]:
    """The batch's worst distinct blunders, among which are any of the whole run's."""
    made = [(*choice, episode) for episode, each in zip(episodes, choices, strict=True) for choice in each]
    found: dict[tuple[bytes, int], dict[str, Any]] = {}
    for loss, state, action, best, episode in sorted(made, key=lambda one: (-round(one[0], 9), one[-1])):
        if loss > 0 and action >= 0 and len(found) < BLUNDERS_LISTED and (state.tobytes(), action) not in found:
            view = model.view(state)
            names = {one.id: one.name for one in view.legal}
            found[state.tobytes(), action] = {
                "loss": loss,
                "played": names[action],
                "best": names[best],
                "episode_index": episode,
                "text": model.loaded.game.text(model.loaded.record(state), view.seat),
                "position": model.to_json(state),
            }
    return list(found.values())
