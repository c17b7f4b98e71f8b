"""The forward model: a game's rules as pure functions of states, for users' own search."""

import json
import os
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.compiler.records import dtype_of, point
from meeplegym.envs.core import mistakes
from meeplegym.envs.core.chance import MOST_BRANCHES, MOST_DRAWS, Chance, Draw, Mode
from meeplegym.envs.core.game import CHANCE, MOST_SEATS, NO_ACTION, OVER, AnyGame
from meeplegym.envs.io.errors import BadInput, find_name, fold, match_keys, quoted, whole_number
from meeplegym.envs.io.files import check_format, parse_json, read_json
from meeplegym.envs.runtime import forward
from meeplegym.envs.runtime.loaded import LoadedGame
from meeplegym.envs.runtime.portable import is_importable, portable
from meeplegym.envs.runtime.view import View

POSITION_VERSION = 1
MOST_STATES = 2**24
State = np.void
States = NDArray[np.void]
Position = str | os.PathLike[str] | Mapping[str, Any]
Seed = int | np.random.Generator | None


def _chance(rng: Seed) -> Chance:
    return Chance(stream=int(np.random.default_rng(rng).integers(2**63)))


def position_document(position: Position) -> Mapping[str, Any]:
    """A position's JSON object, from that object, its text or its file."""
    if isinstance(position, Mapping):
        document, source = position, "the position"
    elif isinstance(position, str) and position.lstrip("\ufeff \t\r\n").startswith("{"):
        document, source = parse_json(position, "the position"), "the position"
    elif isinstance(position, str | os.PathLike):
        document, source = read_json(position), str(position)
    else:
        raise BadInput(f"a position is JSON text, a dict or a file's path, not {type(position).__name__}")
    check_format(document, "position", POSITION_VERSION, source)
    keys = ("format", "version", "game", "revision", "rules", "state", "note")
    document = match_keys(document, keys, f"key in {source}:")
    if not isinstance(document.get("game"), str) or not isinstance(document.get("state"), Mapping):
        raise BadInput(f'{source} needs a "game" and a "state"')
    if not isinstance(document.get("rules", {}), Mapping):
        raise BadInput(f'the "rules" of {source} must be an object')
    return document


class Model:
    """One game under one choice of rules. Methods take a state or a 1-D array of them, and never change it."""

    CHANCE = CHANCE
    OVER = OVER

    def __init__(self, game: AnyGame, *, interpret: bool = False) -> None:
        self.loaded = LoadedGame(game, interpret)
        self.name, self.revision, self.rules = game.name(), game.revision, game.rules
        self.num_players = whole_number(game.players, "the number of players", 1, MOST_SEATS)
        self.cooperative = game.cooperative
        self.action_layout, self.observation_layout = game.actions, game.observation_layout()
        self.num_actions = game.actions.size
        self._rules_read_back = False  # most positions state this game's own rules, which need checking only once

    def __reduce__(self) -> tuple[Any, ...]:
        if is_importable(kind := type(self.loaded.game)):
            return partial(Model, interpret=self.loaded.interpret), (self.loaded.game,)
        return _remade, (portable(kind), self.rules.model_dump(exclude_unset=True), self.loaded.interpret)

    def __deepcopy__(self, memo: object) -> "Model":
        return self

    def __repr__(self) -> str:
        return f"<{self.name} {self.rules!r}>"

    def _copy(self, states: Any) -> States:
        batch = np.array(states, ndmin=1)
        if batch.dtype != self.loaded.dtype or batch.ndim != 1:
            raise BadInput(f"this is neither a {self.name} state nor a 1-D array of them")
        return batch

    def _numbers(self, given: Any, count: int, what: str, least: int, most: int) -> NDArray[np.int64]:
        if type(given) is int and least <= given <= most:
            return np.full(count, given, np.int64)
        numbers = np.asarray(given)
        if numbers.dtype.kind not in "iu" or numbers.shape not in ((), (count,)):
            raise BadInput(f"give one whole number as the {what}, or one for each state")
        for extreme in (numbers.min(), numbers.max()) if numbers.size > 1 else numbers.flat:
            whole_number(extreme, f"the {what}", least, most)
        return np.full(count, numbers, np.int64)

    @staticmethod
    def _like(states: Any, result: NDArray[Any]) -> Any:
        return result if np.ndim(states) else result[0]

    def rules_text(self) -> str:
        return self.loaded.game.rules_text()

    @overload
    def initial(self, rng: Seed = None) -> State: ...
    @overload
    def initial(self, rng: Seed = None, *, count: int) -> States: ...
    def initial(self, rng: Seed = None, *, count: int | None = None) -> Any:
        """A freshly set-up game at its first decision, or an array of `count` of them."""
        states = self.advance(
            np.zeros(1 if count is None else whole_number(count, "count", 0, MOST_STATES), self.loaded.dtype), rng
        )
        return states[0] if count is None else states

    def player(self, state: Any) -> Any:
        """The seat to move, or `CHANCE`, or `OVER`."""
        batch = self._copy(state)
        movers = np.empty(len(batch), np.int64)
        self.loaded.drive(forward.players, batch.view(np.uint8), movers)
        return movers if np.ndim(state) else int(movers[0])

    def mask(self, state: Any) -> NDArray[np.int8]:
        batch = self._copy(state)
        masks = np.zeros((len(batch), self.num_actions), np.int8)
        self.loaded.drive(forward.masks, batch.view(np.uint8), masks)
        return masks if np.ndim(state) else masks.reshape(-1)

    def _seats(self, batch: States, seat: Any) -> NDArray[np.int64]:
        if seat is None:
            seat = self.player(batch)
            if self.num_players > 1 and (seat < 0).any():
                raise BadInput("no seat is to move here, so name the seat")
            seat = np.maximum(seat, 0)
        return self._numbers(seat, len(batch), "seat", 0, self.num_players - 1)

    def observe(self, state: Any, seat: Any = None) -> NDArray[np.float32]:
        """The observation for a seat, by default the one to move."""
        batch = self._copy(state)
        observations = np.empty((len(batch), self.observation_layout.size), np.float32)
        self.loaded.drive(forward.observations, batch.view(np.uint8), self._seats(batch, seat), observations)
        return observations if np.ndim(state) else observations.reshape(-1)

    def _legal_actions(self, batch: States, action: Any) -> NDArray[np.int64]:
        movers = self.player(batch)
        if isinstance(action, str) and len(batch) == 1 and movers[0] >= 0:
            action = self.view(batch[0]).action_id(action)
        elif action is None or np.ndim(action) == 0:
            action = NO_ACTION if action is None else whole_number(action, "the action", -1, self.num_actions - 1)
        actions = self._numbers(action, len(batch), "action", NO_ACTION, self.num_actions - 1)
        allowed = (self.mask(batch)[np.arange(len(batch)), actions] == 1) & (actions != NO_ACTION)
        for index in np.flatnonzero((movers >= 0) & ~allowed)[:1]:
            legal = ", ".join(f"{action.id} ({action})" for action in self.view(batch[index]).legal)
            wrong = "needs an action" if actions[index] == NO_ACTION else f"cannot take action {actions[index]}"
            raise BadInput(f"seat {movers[index]} {wrong}. Legal: {legal}")
        return np.where(movers >= 0, actions, NO_ACTION)

    def _one_action(self, batch: States, action: Any) -> int:
        if len(batch) != 1:
            raise BadInput("give a single state")
        mover = self.player(batch[0])
        if mover == OVER:
            raise BadInput("the game is over")
        if mover == CHANCE and action is not None and action != NO_ACTION:
            raise BadInput("chance moves next, so give no action; advance() goes on to the next decision")
        is_id = mover >= 0 and (type(action) is int or isinstance(action, np.integer))
        if is_id and 0 <= action < self.num_actions and self.mask(batch[0])[action]:
            return int(action)
        return NO_ACTION if mover == CHANCE and action is None else int(self._legal_actions(batch, action)[0])

    def step(self, state: Any, action: Any = None, rng: Seed = None, *, script: Sequence[int] | None = None) -> Any:
        """Resolve one decision with its dice, or one chance event. A `script` forces the outcome of every draw.

        In a batch, a state at chance ignores its action, and a finished one stays as it is.
        """
        batch = self._copy(state)
        whole_batch = np.ndim(state) and script is None
        actions = self._legal_actions(batch, action) if whole_batch else np.array([self._one_action(batch, action)])
        chance = _chance(rng) if script is None else _forced(script)
        self.loaded.drive(forward.steps, batch.view(np.uint8), actions, chance)
        if chance.drawn < chance.scripted:
            raise BadInput(f"the script has {chance.scripted} outcomes, and only {chance.drawn} were drawn")
        return self._like(state, batch)

    def advance(self, state: Any, rng: Seed = None) -> Any:
        """Resolve chance events until a seat is to move or the game is over."""
        batch = self._copy(state)
        self.loaded.drive(forward.advances, batch.view(np.uint8), _chance(rng))
        return self._like(state, batch)

    def outcomes(self, state: Any, action: Any = None) -> list[Any]:
        """Every (probability, state) that `step` can give, with equal states merged. A batch gives a list of lists."""
        batch = self._copy(state)
        if np.ndim(state):
            pairs = zip(batch, self._legal_actions(batch, action), strict=True)
            return [[(1.0, one)] if self.player(one) == OVER else self.outcomes(one, move) for one, move in pairs]
        action = self._one_action(batch, action)
        for room in (64, MOST_BRANCHES):
            results, probabilities = np.empty(room, self.loaded.dtype), np.empty(room)
            count = self.loaded.drive(
                forward.branches, batch.view(np.uint8), action, results.view(np.uint8), probabilities
            )
            if count > 0:
                distinct, places = np.unique(results[:count], return_inverse=True)
                return list(zip(np.bincount(places, probabilities[:count]).tolist(), distinct, strict=True))
        raise RuntimeError(f"one apply of {self.name} has more than {MOST_BRANCHES:,} branches")

    def score(self, state: Any) -> NDArray[np.float64]:
        """Each seat's outcome if the game is over, or else the game's estimate of it, between -1 and 1."""
        batch = self._copy(state)
        values = np.empty((len(batch), self.num_players))
        self.loaded.drive(forward.scores, batch.view(np.uint8), values)
        return values if np.ndim(state) else values.reshape(-1)

    def returns(self, state: Any) -> NDArray[np.float64]:
        """Each seat's outcome: 1, 0 or -1. Zeros until the game is over."""
        return np.where(np.expand_dims(self.player(state), -1) == OVER, self.score(state), 0.0)

    def resample(self, state: Any, seat: Any = None, rng: Seed = None) -> Any:
        """A state that the seat cannot tell from this one, with all that it cannot know drawn afresh."""
        batch = self._copy(state)
        self.loaded.drive(forward.resamples, batch.view(np.uint8), self._seats(batch, seat), _chance(rng))
        return self._like(state, batch)

    def key(self, state: Any) -> Any:
        """Hashable bytes, equal exactly when the states are. They may differ between releases."""
        keys = [one.tobytes() for one in self._copy(state)]
        return keys if np.ndim(state) else keys[0]

    def view(self, state: Any, seat: int | None = None, rng: Seed = None) -> Any:
        """The view that an agent in that seat would be given, without events."""
        batch = self._copy(state)
        generator = cache(partial(np.random.default_rng, rng))
        rows = batch.view(np.uint8).reshape(len(batch), self.loaded.dtype.itemsize)
        views = [
            View(self, row, one, generator) for row, one in zip(rows, self._seats(batch, seat).tolist(), strict=True)
        ]
        return views if np.ndim(state) else views[0]

    def to_json(self, state: Any) -> Any:
        """The position as JSON text. It holds every seat's secrets."""
        if np.ndim(state):
            return [self.to_json(one) for one in state]
        head = {"format": "meeplegym.position", "version": POSITION_VERSION, "game": self.name}
        rules = self.rules.model_dump(mode="json")
        written = self.loaded.game.write_position(self.loaded.record(self._copy(state)))
        return json.dumps(head | {"revision": self.revision, "rules": rules, "state": written}, indent=2)

    def from_json(self, position: Position | list[Position]) -> Any:
        """A validated state from a position's text, dict or file; an array of states from a list of them."""
        if isinstance(position, list):
            return np.array([self.from_json(one) for one in position], self.loaded.dtype)
        document = position_document(position)
        if fold(document["game"]) != fold(self.name):
            raise BadInput(f"the position is for {document['game']}, not {self.name}")
        self._check_rules(document.get("rules", {}))
        with mistakes.gathered(self.loaded.game.tables):
            record = self.loaded.game.read_position(document["state"])
        try:
            self.loaded.game.check_state(record)
        except (ValueError, IndexError, ZeroDivisionError) as error:
            raise BadInput(f"the position breaks the rules of {self.name}: {error}") from None
        state = np.frombuffer(bytes(record), self.loaded.dtype)[0]
        if self.player(state) >= 0 and not self.mask(state).any():
            raise BadInput("the position leaves the seat to move with no legal action")
        return state

    def _check_rules(self, stated: Mapping[str, Any]) -> None:
        kind, ours = self.loaded.game.rules_type(), self.rules.model_dump(mode="json")
        just_ours = repr(stated) in ("{}", repr(ours))  # == would take true for 1
        if just_ours and self._rules_read_back:
            return
        unstated = {name: value for name, value in ours.items() if find_name(name, stated) is None}
        theirs = kind.from_given({**unstated, **stated}).model_dump(mode="json")
        for name in (name for name in ours if ours[name] != theirs[name]):
            raise BadInput(
                f"the position is for {name}={quoted(theirs[name])}, and this game has {name}={quoted(ours[name])}"
            )
        self._rules_read_back |= just_ours


def _remade(kind: type[AnyGame], rules: dict[str, Any], interpret: bool) -> Model:
    return Model(kind(kind.rules_type().model_validate(rules)), interpret=interpret)


def _forced(script: Sequence[int]) -> Chance:
    if len(script) > MOST_DRAWS:
        raise BadInput(f"a script holds at most {MOST_DRAWS} outcomes")
    draws = np.zeros(MOST_DRAWS, dtype_of(Draw))
    draws["outcome"][: len(script)] = [whole_number(outcome, "a scripted outcome", 0, 2**31 - 1) for outcome in script]
    chance = Chance(mode=Mode.FORCE, scripted=len(script), probability=1.0)
    point(chance, script=draws)
    return chance
