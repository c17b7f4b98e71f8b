"""What can play a seat: a compiled rating of the legal actions, or any Python agent."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.primitives import call, copy_into, require, rule
from meeplegym.envs.compiler.records import Bytes, Record, bytes_of, point
from meeplegym.envs.core.chance import Chance, random_below
from meeplegym.envs.core.data import Action
from meeplegym.envs.core.game import Mask, Values
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime import engine as rules
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.view import View

if TYPE_CHECKING:
    from meeplegym.envs.runtime.model import Model

UNIFORM = 0  # the address of no rating at all: any legal action will do


class Rating(Record):
    """A rule (state, tables, mask, values, options, chance, engine, workspace) that gives each legal action a value.

    It may leave off the last of these. Values start at 0, and the highest is played, with ties broken at random.
    """

    address: int
    options: Bytes


class Desk(Record):
    """One thread's scratch memory for compiled policies."""

    guess: Bytes
    values: Values
    workspace: Bytes


@rule
def rate(engine: Engine, rating: Rating, state: Bytes, mask: Mask, chance: Chance, values: Values, room: Bytes) -> None:
    for action in range(len(values)):
        values[action] = 0.0
    if rating.address != UNIFORM:
        call(rating.address, state, engine.tables, mask, values, rating.options, chance, engine, room)


@rule
def best_rated(mask: Mask, values: Values, chance: Chance) -> int:
    best, ties = -1, 0
    for action in range(len(mask)):
        if not mask[action]:
            continue
        if best < 0 or values[action] > values[best]:
            best, ties = action, 1
        elif values[action] == values[best]:
            ties += 1
            if random_below(chance, ties) == 0:
                best = action
    require(best >= 0, "the seat to move has no legal action")
    return best


@rule
def choose(engine: Engine, rating: Rating, state: Bytes, mask: Mask, chance: Chance, desk: Desk) -> int:
    """A policy's move. It is shown a resampled copy of the state, so no policy can read a secret."""
    if rating.address == UNIFORM:
        return rules.random_legal(mask, chance)
    copy_into(desk.guess, state)
    rules.resample(engine, desk.guess, rules.player(engine, state), chance)
    rate(engine, rating, desk.guess, mask, chance, desk.values, desk.workspace)
    return best_rated(mask, desk.values, chance)


@dataclass(frozen=True)
class LoadedRating:
    rating: Rating
    workspace_bytes: int = 0

    @classmethod
    def of(
        cls,
        label: str,
        function: Callable[..., None],
        options: Record | None = None,
        workspace_bytes: int = 0,
        *,
        interpret: bool = False,
    ) -> "LoadedRating":
        rating = Rating(address=library.load(label, [function], interpret=interpret)[function].address)
        if options is not None:
            point(rating, options=bytes_of(options))
        return cls(rating, workspace_bytes)


def new_desk(engine: Engine, workspace_bytes: int) -> Desk:
    desk = Desk()
    guess, workspace = np.zeros(engine.state_size, np.uint8), np.zeros(workspace_bytes, np.uint8)
    point(desk, guess=guess, values=np.zeros(engine.actions), workspace=workspace)
    return desk


class CompiledAgent(ABC):
    """An agent that plays inside the compiled batch, and through `act` like any other."""

    name: str
    revision: int = 1

    @abstractmethod
    def load(self, model: "Model") -> LoadedRating:
        """This agent's rating for one game. It may be called again in another process."""

    def _consult(self, view: View) -> tuple[int, NDArray[np.float64]]:
        if not isinstance(view, View):
            raise BadInput(f"an agent takes a view, such as env.unwrapped.view(), and not this {type(view).__name__}")
        model, state = view._model, view._state
        if not view.mask.any():
            raise BadInput("it is not this seat's move")
        if self.__dict__.get("_model") is not model:
            self._model, self._loaded = model, self.load(model)
        if len(view.legal) == 1 and view.legal[0].kind == "continue":
            return view.legal[0].id, np.zeros(len(view.mask))
        desk = new_desk(model.loaded.engine, self._loaded.workspace_bytes)
        chance = Chance(stream=int(view.rng.integers(2**63)))
        action = model.loaded.drive(choose, self._loaded.rating, state, view.mask, chance, desk)
        return action, np.array(desk.values)

    def act(self, view: View) -> Action:
        chosen, _ = self._consult(view)
        return next(action for action in view.legal if action.id == chosen)

    def analyse(self, view: View) -> list[tuple[Action, float]]:
        """The legal actions with this agent's values for them, its own choice first."""
        chosen, values = self._consult(view)
        ranked = sorted(view.legal, key=lambda action: (action.id != chosen, -values[action.id]))
        return [(action, float(values[action.id])) for action in ranked]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_model", "_loaded")}

    def __repr__(self) -> str:
        return f"<agent {self.name}>"


class PythonAgent:
    """A user's agent: a function of a view, or an object with `act(view)` and optionally `reset` and `act_batch`."""

    def __init__(self, agent: Any, name: str | None = None) -> None:
        if not (callable(agent) or hasattr(agent, "act") or hasattr(agent, "act_batch")):
            raise BadInput(f"an agent is a name, a function of a view, or an object with act(view), not {agent!r}")
        self.agent = agent() if isinstance(agent, type) else agent
        self.name = name or str(getattr(agent, "name", None) or getattr(agent, "__name__", type(agent).__name__))
        self.revision = getattr(agent, "revision", None)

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
        if not hasattr(self.agent, "act_batch"):
            return [getattr(self.agent, "act", self.agent)(view) for view in views]
        replies = list(self.agent.act_batch(views))
        if len(replies) != len(views):
            raise BadInput(f"the agent {self.name} gave {len(replies)} actions for {len(views)} views")
        return replies

    def __repr__(self) -> str:
        return f"<agent {self.name}>"


Agent = CompiledAgent | PythonAgent
