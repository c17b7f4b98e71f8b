"""`optimal`."""

import threading
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from meeplegym.agents.base import AgentOptions, BuiltIn
from meeplegym.agents.solver.solver import DEFAULT_MAX_STATES, MOST_STATES, Solver
from meeplegym.agents.solver.values import TIE
from meeplegym.envs.core.data import Action
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import PythonAgent
from meeplegym.envs.runtime.view import View

_solving = threading.Lock()


class OptimalOptions(AgentOptions):
    max_states: int = Field(DEFAULT_MAX_STATES, ge=1, le=MOST_STATES, description="It gives up past this many states.")


class _Player:
    """Solves from whichever state it is shown. That is why it plays from Python, outside the compiled batch."""

    def __init__(self, max_states: int) -> None:
        self.max_states = max_states
        self.solver: Solver | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Player, (self.max_states,)

    def values(self, view: View) -> dict[int, float]:
        if not view.mask.any():
            raise BadInput("it is not this seat's move")
        if view._only_continue:
            return {view.legal[0].id: 0.0}
        with _solving:
            if self.solver is None or repr(self.solver.model) != repr(view.game):
                self.solver = Solver(view.game, self.max_states)
            return {action: one.value for action, one in self.solver.appraise_actions(view._opaque).items()}

    def act_batch(self, views: Sequence[View]) -> list[int]:
        chosen = []
        for view in views:
            values = self.values(view)
            best = [action for action, value in values.items() if value > max(values.values()) - TIE]
            chosen.append(best[view.rng.integers(len(best))] if len(best) > 1 else best[0])
        return chosen


class Optimal(PythonAgent, BuiltIn):
    """Best play, from the exact solver, with ties broken at random."""

    built_in, options_type = True, OptimalOptions

    def __init__(self, name: str, options: OptimalOptions, game: Model) -> None:
        super().__init__(_Player(options.max_states), name)
        self.revision = 1

    def act(self, view: View) -> Action:
        chosen = super().act(view)
        return next(action for action in view.legal if action.id == chosen)

    def analyse(self, view: View) -> list[tuple[Action, float]]:
        """The legal actions with their exact expected outcomes, best first."""
        values = self.agent.values(view)
        return sorted(((action, values[action.id]) for action in view.legal), key=lambda pair: -pair[1])
