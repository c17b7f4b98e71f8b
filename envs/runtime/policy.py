"""What can play a seat: a compiled rating of the legal actions, or any Python agent."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.core.chance import Chance
from meeplegym.envs.core.data import Action
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.engine import with_halt
from meeplegym.envs.runtime.loaded import drivers
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.ratings import LoadedRating, choose, new_desk
from meeplegym.envs.runtime.threads import interruptibly
from meeplegym.envs.runtime.view import View


class CompiledAgent(ABC):
    """An agent that plays inside the compiled batch, and through `act` like any other."""

    name: str
    revision: int = 1

    @abstractmethod
    def load(self, model: Model) -> LoadedRating:
        """This agent's rating for one game. It may be called again in another process."""

    def _consult(self, view: View) -> tuple[int, NDArray[np.float64]]:
        if not isinstance(view, View):
            raise BadInput(f"an agent takes a view, such as env.unwrapped.view(), and not this {type(view).__name__}")
        model, state = view.game, view._state
        if not view.mask.any():
            raise BadInput("it is not this seat's move")
        if self.__dict__.get("_model") is not model:
            self._model, self._loaded = model, self.load(model)
        if len(view._legal_ids) == 1 and view.legal[0].kind == "continue":
            return view.legal[0].id, np.zeros(len(view.mask))
        desk = new_desk(model.loaded.engine, self._loaded.workspace_bytes)
        chance = Chance(stream=int(view.rng.integers(2**63)))
        halt = np.zeros(1, bool)
        engine = with_halt(model.loaded.engine, halt)
        job = drivers()[choose].bind(engine, self._loaded.rating, state, view.mask, chance, desk)
        action = interruptibly([job], halt) if self._loaded.thinks_long else job()
        return action, np.array(desk.values)

    def act(self, view: View) -> Action:
        chosen, _ = self._consult(view)
        return view._action(chosen)

    def analyse(self, view: View) -> list[tuple[Action, float]]:
        """The legal actions with this agent's values for them, its own choice first."""
        chosen, values = self._consult(view)
        ranked = sorted(view.legal, key=lambda action: (action.id != chosen, -values[action.id]))
        return [(action, float(values[action.id])) for action in ranked]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_model", "_loaded")}

    def __repr__(self) -> str:
        return f"<agent {self.name}>"


class Unavailable(Exception):
    """An agent raises this when a service that it needs is down. The episode is left unplayed, and is not its loss."""


@dataclass(frozen=True)
class Failure:
    """In place of an action: the agent could give none, and loses the episode."""

    reason: str
    traceback: str = ""


class PythonAgent:
    """A user's agent: a function of a view, or an object with `act`, `act_batch` or `act_arrays`, and maybe `reset`."""

    built_in = False  # the package's own, which is trusted neither to crash nor to hang

    def __init__(self, agent: Any, name: str | None = None) -> None:
        if not (callable(agent) or any(hasattr(agent, method) for method in ("act", "act_batch", "act_arrays"))):
            raise BadInput(f"an agent is a name, a function of a view, or an object with act(view), not {agent!r}")
        self.agent = agent() if isinstance(agent, type) else agent
        self.name = name or str(getattr(self.agent, "name", None) or getattr(agent, "__name__", type(agent).__name__))
        self.revision = getattr(self.agent, "revision", None)

    @property
    def takes_arrays(self) -> bool:
        """It is given observations and masks, so no view need be built."""
        return hasattr(self.agent, "act_arrays")

    @property
    def plays_many(self) -> bool:
        """It can move in many games with one call."""
        return not self.remembers and (self.takes_arrays or hasattr(self.agent, "act_batch"))

    @property
    def remembers(self) -> bool:
        """An agent with `reset` keeps something between moves, so one object must not play two seats at once."""
        return hasattr(self.agent, "reset")

    def twin(self) -> "PythonAgent":
        try:
            return copy.deepcopy(self)
        except (TypeError, copy.Error) as error:
            raise BadInput(
                f"the agent {self.name} has reset(), so each seat that it plays at one time needs a copy of it, "
                f"and it cannot be copied ({error}): give it a __deepcopy__"
            ) from None

    def reset(self) -> None:
        if self.remembers:
            self.agent.reset()

    def act(self, view: View) -> Any:
        return self.act_batch([view])[0]

    def act_batch(self, views: Sequence[View]) -> list[Any]:
        if self.takes_arrays:
            masks = np.array([view.mask for view in views], bool)
            return list(self.act_arrays(np.array([view.obs for view in views]), masks).tolist())
        if not hasattr(self.agent, "act_batch"):
            return [getattr(self.agent, "act", self.agent)(view) for view in views]
        replies = list(self.agent.act_batch(views))
        if len(replies) != len(views):
            raise BadInput(f"the agent {self.name} gave {len(replies)} actions for {len(views)} views")
        return replies

    def act_arrays(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[Any]:
        """An action's id for each row."""
        actions = np.asarray(self.agent.act_arrays(observations, masks))
        if actions.shape != (len(masks),) or actions.dtype.kind not in "iu":
            raise BadInput(
                f"the agent {self.name} must give {len(masks)} whole-number actions, not an array of {actions.dtype} "
                f"shaped {actions.shape}"
            )
        if actions.min() < 0 or actions.max() >= masks.shape[1]:
            raise BadInput(f"the agent {self.name} gave an action outside 0 to {masks.shape[1] - 1}")
        return actions

    def __repr__(self) -> str:
        return f"<agent {self.name}>"


Agent = CompiledAgent | PythonAgent
