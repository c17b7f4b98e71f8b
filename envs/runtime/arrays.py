"""A batch's memory: a row of each array for each slot, and what Python reads from a row."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.compiler.records import dtype_of
from meeplegym.envs.core.chance import Entry
from meeplegym.envs.io.errors import BadInput, whole_number
from meeplegym.envs.runtime.journal import Journal
from meeplegym.envs.runtime.model import Model, State
from meeplegym.envs.runtime.slots import JOURNAL_LENGTH, Columns, Ending, Report, Slot
from meeplegym.envs.runtime.variants import Variants, columns_of
from meeplegym.envs.runtime.view import View

SHARED_ARRAYS = (
    *("slots", "states", "masks", "tallies", "journals", "actions", "observations", "reports", "rewards"),
    *("agent_observations", "outcomes", "final_tallies", "final_observations", "final_reports"),
)


class SlotArrays:
    """`seats`, the width of the arrays with a column for each seat, is the most that any episode has."""

    def __init__(
        self, variants: Variants, size: int, most_bytes: int, *, observed: bool, same_step: bool, journalled: bool
    ) -> None:
        self.variants, self.size, self.seats = variants, size, variants.seat_counts[-1]
        self._models = list(variants.models)  # and after these, any replaced rules that an episode still has
        self._journals: dict[int, Journal] = {}
        model = self.model
        self.statistics = [member.name.lower() for member in model.loaded.game.statistics or ()]
        counters, features = len(self.statistics), model.observation_layout.size * observed
        each = model.loaded.dtype.itemsize + model.num_actions + (8 + 4 * same_step) * features
        each += journalled * JOURNAL_LENGTH * dtype_of(Entry).itemsize
        if self.size * each > most_bytes:
            raise BadInput(
                f"{self.size:,} environments of {model.name} need {self.size * each / 2**30:.0f} GB, and the limit "
                f"is {most_bytes // 2**30} GB: use at most {most_bytes // each:,}"
            )
        rows = self._rows
        self.slots, self.states = rows(dtype_of(Slot)), rows(np.uint8, model.loaded.dtype.itemsize)
        self.masks, self.actions = rows(np.int8, model.num_actions), rows(np.int64)
        self.tallies, self.final_tallies = rows(np.int32, self.seats, counters), rows(np.int32, counters)
        self.journals = rows(dtype_of(Entry), journalled * JOURNAL_LENGTH)
        self.observations, self.agent_observations = rows(np.float32, features), rows(np.float32, 0)
        self.final_observations = rows(np.float32, features * same_step)
        self.reports, self.final_reports = rows(dtype_of(Report)), rows(dtype_of(Report))
        self.rewards, self.outcomes = rows(np.float64, self.seats), rows(np.float64, self.seats)
        self.columns: dict[str, NDArray[Any]] = {}

    def _keep_columns(self) -> None:
        self.columns = {name: self._rows(shape.item.ctype) for name, shape in Columns._shapes_.items() if shape.item}
        self.columns["statistics"] = np.zeros((len(self.statistics), self.size), np.int32)

    def _rows(self, dtype: Any, *shape: int) -> NDArray[Any]:
        return np.zeros((self.size, *shape), dtype)

    def _widen(self, seats: int) -> None:
        more, self.seats = ((0, 0), (0, seats - self.seats)), seats
        self.rewards, self.outcomes = np.pad(self.rewards, more), np.pad(self.outcomes, more)
        self.tallies = np.pad(self.tallies, (*more, (0, 0)))

    @property
    def model(self) -> Model:
        """The game as it was given, before `vary`. A slot's episode is played under `model_at(slot)`."""
        return self.variants.base

    def model_at(self, slot: int) -> Model:
        """The game under the rules of this slot's current episode."""
        model: Model = self._models[self.slots["episode"]["rules"][slot]]
        return model

    def drawn(self, where: Any = slice(None)) -> dict[str, NDArray[Any]]:
        """A column for each rule in `vary`, with the values that these slots' current episodes have."""
        replaced = self._models[len(self.variants.models) :]
        draws = [*self.variants.draws, *map(self.variants.draw_of, replaced)]
        return columns_of(draws, self.slots["episode"]["rules"][where])

    def journal(self, index: int) -> Journal:
        """The slot's journal for its current episode, brought up to date."""
        episode = self.slots["episode"][index]
        journal = self._journals.get(index)
        if journal is None or journal.key != episode["key"]:
            journal = self._journals[index] = Journal(int(episode["key"]), self.model_at(index).num_players)
        if episode["journalled"]:
            journal.read(self.journals[index, : episode["journalled"]])
            episode["journalled"] = 0
        return journal

    def entries(self, index: int) -> NDArray[np.void]:
        """All that the slot's episode has journalled, without the cost of reading it."""
        episode, journal = self.slots["episode"][index], self._journals.get(index)
        unread = self.journals[index, : episode["journalled"]]
        return np.concatenate([*journal.entries, unread]) if journal and journal.key == episode["key"] else unread

    def state(self, index: int) -> State:
        state: State = self.states[index].copy().view(self.model.loaded.dtype)[0]
        return state

    def view(self, index: int, seat: int | None = None) -> View:
        """A seat's view of a slot; by default, that of the seat whose move is awaited."""
        episode, journal, model = self.slots["episode"][index], self.journal(index), self.model_at(index)
        seat = int(episode["mover"]) if seat is None else whole_number(seat, "the seat", 0, model.num_players - 1)
        mask = self.masks[index].copy() if seat == episode["mover"] else np.zeros_like(self.masks[index])
        only_continue = bool(episode["ending"] != Ending.NONE and mask.any())
        events, rng = list(journal.unread[seat]), partial(journal.generator, seat)
        return View(model, self.states[index].copy(), seat, rng, events, mask, only_continue)

    def observe(self, slots: NDArray[np.intp], seats: NDArray[Any]) -> NDArray[np.float32]:
        """What a seat of each of these slots sees now, each under its own rules."""
        observations = np.empty((len(slots), self.model.observation_layout.size), np.float32)
        states, rules = self.states.view(self.model.loaded.dtype)[slots, 0], self.slots["episode"]["rules"][slots]
        for place in np.unique(rules).tolist():
            under = rules == place
            observations[under] = self._models[place].observe(states[under], seats[under])
        return observations

    def legal_list(self, index: int) -> str:
        return "Legal: " + ", ".join(f"{action.id} ({action.name})" for action in self.view(index).legal)
