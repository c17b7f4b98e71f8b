"""The solver: it grows the graph from any state that it is asked about, and keeps what it has solved."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from meeplegym.agents.solver import graph as graphs
from meeplegym.agents.solver import values
from meeplegym.agents.solver.graph import ENDINGS, LOSS, UNKNOWN, WIN, Branch, Choice, Graph, Node, Stop
from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.records import dtype_of, point
from meeplegym.envs.core.chance import MOST_BRANCHES
from meeplegym.envs.io.errors import BadInput, whole_number
from meeplegym.envs.runtime.model import Model, State

DEFAULT_MAX_STATES, MOST_STATES = 2_000_000, 500_000_000
_CHUNK = 20_000  # nodes between looks at the limit, the progress bar and Ctrl-C
_BRANCHES_PER_STATE = 40  # the most, on average, that the limit on states allows for
_LARGE_BYTES = 2**28  # smaller arrays grow fourfold, since copying is slow and untouched pages cost nothing
Progress = Callable[[str, int], object]


class TooLarge(BadInput):
    """The set-up has more states than the limit."""


class Unsolvable(BadInput):
    """The set-up has secrets, or more than two sides."""


class Appraisal(NamedTuple):
    """Under best play from then on."""

    value: float
    win: float
    loss: float


@cache
def compiled_solver() -> library.Library:
    return library.load("the solver", [graphs.node_of, graphs.explore, graphs.rehash, values.settle, values.appraise])


class Solver:
    def __init__(self, model: Model, max_states: int = DEFAULT_MAX_STATES, progress: Progress | None = None) -> None:
        if model.num_players > 2 and not model.cooperative:
            raise Unsolvable(f"{model.name} has {model.num_players} rivals here, and best play is defined only for two")
        self.model, self.max_states = model, whole_number(max_states, "max_states", 1, MOST_STATES)
        self._progress = progress or (lambda stage, count: None)
        self._forget()

    def _forget(self) -> None:
        model, room = self.model, 4 * MOST_BRANCHES
        self._arrays: dict[str, Any] = {
            "nodes": np.zeros(room, dtype_of(Node)),
            "states": np.zeros(room * model.loaded.dtype.itemsize, np.uint8),
            "choices": np.zeros(room + model.num_actions, dtype_of(Choice)),
            "branches": np.zeros(room, dtype_of(Branch)),
            "buckets": np.zeros(1 << (2 * room).bit_length(), np.int32),
        }
        self._graph = graph = Graph(node_count=ENDINGS, expanded=ENDINGS)
        point(
            graph,
            **self._arrays,
            after=np.zeros(model.loaded.dtype.itemsize, np.uint8),
            mask=np.zeros(model.num_actions, bool),
        )
        graph.nodes[LOSS], graph.nodes[WIN] = Node(value=-1, loss=1), Node(value=1, win=1)
        self.endless = False

    @property
    def states(self) -> int:
        """How many unfinished states are solved."""
        return self._graph.node_count - ENDINGS

    def _enlarge(self) -> None:
        graph, arrays = self._graph, self._arrays
        margin = MOST_BRANCHES * 2 + self.model.num_actions
        used = {"nodes": graph.node_count, "choices": graph.choice_count, "branches": graph.branch_count}
        # A node that did not fit is expanded again from its start, so the branches grow when nothing else is short.
        short = [name for name, count in used.items() if len(arrays[name]) - count <= margin] or ["branches"]
        growth = 4 if max(one.nbytes for one in arrays.values()) < _LARGE_BYTES else 2
        for name in short + ["states"] * ("nodes" in short):
            larger = np.zeros(growth * len(arrays[name]), arrays[name].dtype)
            larger.view(np.uint8)[: arrays[name].nbytes] = arrays[name].view(np.uint8)
            arrays[name] = larger
        if "nodes" in short:
            arrays["buckets"] = np.zeros(growth * len(arrays["buckets"]), np.int32)
        point(graph, **arrays)
        if "nodes" in short:
            compiled_solver()[graphs.rehash](self.model.loaded.engine, graph)

    def _explore(self) -> None:
        graph, name = self._graph, self.model.name
        while True:
            stop = compiled_solver()[graphs.explore](self.model.loaded.engine, graph, min(_CHUNK, self.max_states))
            self._progress("finding states", self.states)
            if stop == Stop.SECRETS:
                raise Unsolvable(f"{name} has secrets here, so it cannot be solved exactly; `analyse` gives estimates")
            if stop == Stop.NOT_ZERO_SUM:
                raise Unsolvable(f"{name} is not zero-sum: in some ending the two outcomes do not cancel")
            most_branches = _BRANCHES_PER_STATE * self.max_states + MOST_BRANCHES
            if self.states > self.max_states or graph.branch_count > most_branches:
                raise TooLarge(
                    f"this set-up of {name} is past the limit of {self.max_states:,} states. Shrink it: fix what is "
                    "drawn at set-up, use fewer pieces or a lower goal (--set), or start later in the game "
                    "(--position). Or raise --max-states, or ask `analyse` for estimates."
                )
            if stop == Stop.DONE:
                return
            if stop == Stop.FULL:
                self._enlarge()

    def _settle(self, first: int) -> None:
        count, walk = self._graph.node_count - first, values.Walk(first=first)
        point(walk, marks=np.zeros(count, dtype_of(values.Mark)), stack=np.zeros(count, np.int32))
        while not compiled_solver()[values.settle](self._graph, walk, _CHUNK):
            self._progress(f"solving {count:,} states", walk.solved)
        self.endless |= walk.endless

    def _node(self, state: State) -> int:
        first = self._graph.node_count
        if first == len(self._arrays["nodes"]):
            self._enlarge()
        node: int = compiled_solver()[graphs.node_of](
            self.model.loaded.engine, self._graph, self.model._copy(state).view(np.uint8)
        )
        if node == UNKNOWN:
            raise Unsolvable(f"{self.model.name} is not zero-sum: in this ending the two outcomes do not cancel")
        if node < first:
            return node
        try:
            self._explore()
            self._settle(first)
        except BaseException as error:
            self._forget()  # half a graph would give wrong answers later
            if isinstance(error, TooLarge) and first > ENDINGS:
                return self._node(state)  # it may fit without the earlier set-ups
            raise
        return node

    def _sided(self, appraisal: Appraisal, seat: int) -> Appraisal:
        value, win, loss = appraisal
        return appraisal if seat == 0 or self.model.cooperative else Appraisal(-value, loss, win)

    def appraise(self, state: State, seat: int = 0) -> Appraisal:
        index = self._node(state)
        node = self._graph.nodes[index]
        return self._sided(Appraisal(node.value, node.win, node.loss), seat)

    def appraise_actions(self, state: State) -> dict[int, Appraisal]:
        """Each legal action, for the seat to move."""
        index = self._node(state)
        node = self._graph.nodes[index]
        figures = np.zeros((node.choices, 4))
        compiled_solver()[values.appraise](self._graph, index, figures)
        seat = 0 if node.aim >= 0 else 1
        return {int(action): self._sided(Appraisal(*rest), seat) for action, *rest in figures.tolist()}
