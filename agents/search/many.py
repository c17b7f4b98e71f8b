"""A guided search in each of many games. A user's own network is given all their leaves in one batch."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from meeplegym.agents.learned.sums import Floats
from meeplegym.agents.search import guided
from meeplegym.agents.search.inquiry import Guide, give_types, inquiry_bytes, inquiry_in
from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.primitives import copy_into, part, rule
from meeplegym.envs.compiler.records import Array, Bytes, Record, dtype_of, point, side_by_side
from meeplegym.envs.core.game import Values
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime import calls
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.forward import state_at
from meeplegym.envs.runtime.model import Model


class Rater(Protocol):
    def rate(self, observations: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...


class Status(IntEnum):
    IDLE = 0
    NEW = 1
    WAITING = 2


class Question(Record):
    status: Status
    variant: int
    stream: int
    action: int
    value: float  # the network's while the search waits, and the search's own at its end
    score: float


class Games(Record):
    """A row for each game in each array. With a compiled network no search waits, so all use the first room."""

    engines: Array[Engine]  # by variant
    questions: Array[Question]
    states: Bytes
    rooms: Bytes
    room_bytes: int
    observations: Floats
    ratings: Values  # the network's logits while the search waits, and the improved policy at its end


@rule
def search_each(guide: Guide, games: Games) -> int:
    """Gives the number of searches that now wait for the network."""
    waiting = 0
    for index, question in enumerate(games.questions):
        if question.status == Status.IDLE:
            continue
        engine = games.engines[question.variant]
        room = part(games.rooms, (0 if guide.compiled else index) * games.room_bytes, games.room_bytes)
        inquiry, ratings = inquiry_in(room), part(games.ratings, index * engine.actions, engine.actions)
        if question.status == Status.NEW:
            guided.begin(engine, guide, room, state_at(engine, games.states, index), question.stream)
        else:
            copy_into(inquiry.logits, ratings)
            inquiry.value, inquiry.answered = question.value, True
        if guided.think(engine, guide, inquiry):
            question.status, question.action = Status.IDLE, guided.conclude(inquiry, ratings)
            question.value = inquiry.race.total / inquiry.race.rounds
            question.score = calls.score(engine, inquiry.root, inquiry.seat)
        else:
            size = engine.observation_size
            copy_into(part(games.observations, index * size, size), part(inquiry.floats, 0, size))
            question.status = Status.WAITING
            waiting += 1
    return waiting


def compiled_searches() -> library.Library:
    return library.load("the guided search", [guided.rate_by_guided_search, search_each, give_types])


class Searches:
    """`models` are the variants of the rules. `rater` is a network that the guide does not hold."""

    def __init__(self, models: Sequence[Model], guide: Guide, size: int, rater: Rater | None = None) -> None:
        model, self._rater, self._engines = models[0], rater, [one.loaded.engine for one in models]
        self.questions = np.zeros(size, dtype_of(Question))
        self.probabilities = np.zeros((size, model.num_actions))
        self._observations = np.zeros((size if rater else 0, model.observation_layout.size), np.float32)
        self._games = games = Games(room_bytes=inquiry_bytes(model.loaded.engine, guide))
        engines = side_by_side(self._engines, Engine)
        point(games, engines=engines, rooms=np.zeros((size if rater else 1) * games.room_bytes, np.uint8))
        point(games, questions=self.questions, observations=self._observations, ratings=self.probabilities)
        self._search = compiled_searches()[search_each].bind(guide, games)

    def run(self, states: NDArray[np.uint8], wanted: Any, streams: Any, variants: Any = 0) -> None:
        """Search the `wanted` states, each of which offers a choice. `questions` and `probabilities` then answer."""
        questions = self.questions
        questions["status"] = np.where(wanted, Status.NEW, Status.IDLE)
        questions["stream"], questions["variant"] = streams, variants
        point(self._games, states=states)
        while self._search():
            assert self._rater is not None
            waiting = np.flatnonzero(questions["status"] == Status.WAITING)
            logits, values = self._rater.rate(self._observations[waiting])
            if np.isnan(logits).any() or not np.isfinite(values).all():
                raise BadInput("the network that guides the search gave NaN")
            self.probabilities[waiting], questions["value"][waiting] = np.nan_to_num(logits), values
