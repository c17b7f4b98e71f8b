"""What one seat may know, for agents written in Python."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.core.data import Action, Data
from meeplegym.envs.core.maps import Map, Whereabouts
from meeplegym.envs.io.errors import BadInput, find_name, match_name, quoted, whole_number
from meeplegym.envs.io.secrets import redacted
from meeplegym.envs.render.picture import Picture
from meeplegym.envs.runtime.loaded import LoadedGame
from meeplegym.envs.runtime.slots import CONTINUE

ILLEGAL = -1
RawEvent = tuple[int, list[int]]


class ForwardModel(Protocol):
    """What a view needs of the model that makes it."""

    loaded: LoadedGame
    num_actions: int

    def player(self, state: Any) -> Any: ...
    def mask(self, state: Any) -> NDArray[np.int8]: ...
    def observe(self, state: Any, seat: Any) -> NDArray[np.float32]: ...
    def resample(self, state: Any, seat: Any, rng: np.random.Generator) -> Any: ...


def _action_line(action: Action) -> str:
    detail = action.arguments.get("detail")
    return f"  {action.name} | {detail}" if detail else f"  {action.name}"


class View:
    """A seat's view of one moment. Each part is built when it is first read, and later moves do not change it."""

    def __init__(
        self,
        model: ForwardModel,
        state: NDArray[np.uint8],
        seat: int,
        rng: Callable[[], np.random.Generator],
        events: Sequence[RawEvent] = (),
        mask: NDArray[np.int8] | None = None,
        only_continue: bool = False,
    ) -> None:
        self.seat = seat
        self.notes: list[dict[str, str | float]] = []
        self._actions: dict[int, Action] = {}
        self._model, self._state = model, state
        self._rng, self._events, self._mask, self._only_continue = rng, events, mask, only_continue

    @property
    def game(self) -> Any:
        """The forward model, to use with `sample_state`."""
        return self._model

    @cached_property
    def _opaque(self) -> np.void:
        state: np.void = self._state.view(self._model.loaded.dtype)[0]
        return state

    @cached_property
    def _record(self) -> Any:
        return self._model.loaded.record(self._opaque)

    @cached_property
    def obs(self) -> NDArray[np.float32]:
        return self._model.observe(self._opaque, self.seat)

    @cached_property
    def mask(self) -> NDArray[np.int8]:
        """1 for each legal action; all 0 when it is not this seat's move."""
        if self._mask is not None:
            return self._mask
        mask = self._model.mask(self._opaque)
        return mask if self._model.player(self._opaque) == self.seat else np.zeros_like(mask)

    @cached_property
    def _legal_ids(self) -> list[int]:
        return [CONTINUE] if self._only_continue else np.flatnonzero(self.mask).tolist()

    def _action(self, action: int) -> Action:
        """One of `legal`, without the cost of describing the others."""
        if action not in self._actions:
            describe = self._model.loaded.game.describe_action
            only = self._only_continue
            self._actions[action] = Action(CONTINUE, "continue", "continue") if only else describe(self._record, action)
        return self._actions[action]

    @cached_property
    def legal(self) -> list[Action]:
        return list(map(self._action, self._legal_ids))

    @cached_property
    def data(self) -> Data:
        return self._model.loaded.game.data(self._record, self.seat)

    @cached_property
    def _map(self) -> Map:
        game = self._model.loaded.game
        found = game.map(self._record, self.seat)
        if found is None:
            raise BadInput(f"{game.name()} has no map that pieces move on, so no neighbours, distances or paths")
        return found

    def neighbours(self, space: Whereabouts) -> list[str]:
        """The spaces that touch this one, whatever is on them. A piece's dict or an action stands for its space."""
        return self._map.neighbours(space)

    def distance(self, start: Whereabouts, end: Whereabouts) -> int:
        """How many spaces apart two are, over any pieces and terrain, as range is counted."""
        return self._map.distance(start, end)

    def path(self, start: Whereabouts, end: Whereabouts) -> list[str] | None:
        """The spaces that a shortest walk enters, or None. It goes round what bars the way, and may end on a piece."""
        return self._map.path(start, end)

    @cached_property
    def text(self) -> str:
        """The events, the position and the legal actions, for a person or a language model."""
        parts = [self._model.loaded.game.text(self._record, self.seat)]
        if self.events:
            parts.insert(0, "\n".join(["What happened:", *(f"  {event.text}" for event in self.events)]))
        if self.legal:
            parts.append("\n".join(["Legal actions:", *map(_action_line, self.legal)]))
        return "\n\n".join(parts)

    @cached_property
    def picture(self) -> Picture:
        """The position and the latest events as a drawing, with `svg()`, `rgb()` and `save(path)`."""
        return self._model.loaded.game.draw(self._record, self.seat, self.events)

    def _repr_svg_(self) -> str:
        return self.picture.svg()

    @cached_property
    def events(self) -> list[Data]:
        """What this seat has seen happen since it last chose an action, that action's effects included."""
        return [self._model.loaded.game.describe_event(kind, values) for kind, values in self._events]

    @cached_property
    def rng(self) -> np.random.Generator:
        """This seat's own generator, seeded by the episode and unrelated to the dice."""
        return self._rng()

    def note(self, **entries: str | float) -> None:
        """Attach text and counts to this move. Results keep both, and sum the counts."""
        note: dict[str, str | float] = {}
        for name, value in entries.items():
            if isinstance(value, str):
                note[name] = redacted(value.encode(errors="replace").decode())
            elif isinstance(value, int | float | np.integer | np.floating) and abs(value) < 1e100:
                note[name] = int(value) if isinstance(value, int | np.integer) else float(value)
            else:
                raise BadInput(f"a note holds text and finite numbers, not {name}={quoted(value)}")
        self.notes.append(note)

    def sample_state(self) -> np.void:
        """A state that looks just like this one from this seat, with all that it cannot know drawn afresh."""
        state: np.void = self._model.resample(self._opaque, self.seat, self.rng)
        return state

    def action_id(self, reply: Any, *, lenient: bool = False) -> int:
        """The id that an action, an id or a name stands for. If lenient, an unknown name is merely ILLEGAL."""
        if not isinstance(reply, str):
            try:
                return whole_number(reply, "an action id", 0, self._model.num_actions - 1)
            except BadInput as error:
                raise BadInput(f"{error}: give one of view.legal, its id or its name") from None
        ids = {action.name: action.id for action in self.legal}
        if reply in ids:
            return ids[reply]
        if lenient and find_name(reply, ids) is None:
            return ILLEGAL
        return ids[match_name(reply, ids, "action")]

    def __str__(self) -> str:
        return self.text
