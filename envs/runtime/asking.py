"""Getting moves from the Python agents that play in a batch."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.arrays import SlotArrays
from meeplegym.envs.runtime.policy import Agent, Failure, PythonAgent
from meeplegym.envs.runtime.slots import GAVE_UP, Player


def player_kind(agent: Agent | None) -> Player:
    if not isinstance(agent, PythonAgent):
        return Player.COMPILED
    return Player.BY_ARRAYS if agent.takes_arrays and agent.plays_many else Player.BY_VIEWS


class Asker:
    """`own` is the agent under evaluation, if there is one. It is the last of the line-up."""

    def __init__(self, own: Agent | None, *, strict: bool, timed: bool) -> None:
        self._own, self._strict, self._timed = own, strict, timed
        self.failures: dict[int, Failure] = {}  # by slot, for the latest episode that failed there
        self._lineup: list[Agent] = []
        self._kinds: list[Player] = []
        self._twins: dict[tuple[int, int, int], PythonAgent] = {}

    def seat(self, lineup: Sequence[Agent], moved: Mapping[int, int]) -> None:
        """Take a new line-up. `moved` gives the new place of each agent that stays."""
        self._lineup, self._kinds = list(lineup), [*map(player_kind, lineup)]
        kept = ((key, twin) for key, twin in self._twins.items() if key[2] in moved)
        self._twins = {(slot, seat, moved[policy]): twin for (slot, seat, policy), twin in kept}

    def ask(self, games: SlotArrays, asked: NDArray[np.intp]) -> None:
        """Give each of these slots its mover's `reply`."""
        if len(self._lineup) == 1 and self._kinds[0] == Player.BY_ARRAYS:
            return self._ask_with_arrays(games, cast(PythonAgent, self._lineup[0]), asked)
        episode = games.slots["episode"]
        movers = episode["mover"][asked]
        policies = episode["seats"]["policy"][asked, movers]
        by_views: dict[PythonAgent, list[int]] = defaultdict(list)
        by_arrays: dict[PythonAgent, list[NDArray[np.intp]]] = defaultdict(list)
        for policy in set(policies.tolist()):
            agent, indexes = self._lineup[policy], asked[policies == policy]
            if isinstance(agent, PythonAgent) and self._kinds[policy] == Player.BY_ARRAYS:
                by_arrays[agent].append(indexes)
            else:
                for index in indexes.tolist():
                    by_views[self._python_agent(games, index)].append(index)
        for agent, listed in by_views.items():
            self._ask_with_views(games, agent, listed)
        for agent, parts in by_arrays.items():
            self._ask_with_arrays(games, agent, np.concatenate(parts))

    def _python_agent(self, games: SlotArrays, index: int) -> PythonAgent:
        episode = games.slots["episode"][index]
        seat = int(episode["mover"])
        policy = int(episode["seats"]["policy"][seat])
        agent = self._lineup[policy]
        assert isinstance(agent, PythonAgent)
        if not agent.remembers:
            return agent
        # The user's own object plays wherever it is never needed twice at once.
        own = self._own is not None and policy == len(self._lineup) - 1
        shared = not own and isinstance(self._own, PythonAgent) and self._own.agent is agent.agent
        if games.size > 1 or shared or (not own and games.model_at(index).num_players > 2):
            if (index, seat, policy) not in self._twins:
                self._twins[index, seat, policy] = agent.twin()
            agent = self._twins[index, seat, policy]
        greeted = games.journal(index).greeted
        if seat not in greeted:
            greeted.add(seat)
            agent.reset()
        return agent

    def _charge(self, games: SlotArrays, indexes: Any, started: int) -> None:
        """Share the time of one call among the seats that it moved for."""
        if self._timed:
            episode, each = games.slots["episode"], (time.perf_counter_ns() - started) // len(indexes)
            episode["seats"]["nanoseconds"][indexes, episode["mover"][indexes]] += each

    def _ask_with_views(self, games: SlotArrays, agent: PythonAgent, indexes: list[int]) -> None:
        views = [games.view(index) for index in indexes]
        started = time.perf_counter_ns()
        replies = agent.act_batch(views)
        self._charge(games, indexes, started)
        for index, view, reply in zip(indexes, views, replies, strict=True):
            if view.notes:
                games.journal(index).keep(view.seat, view.notes)
            action = reply if isinstance(reply, Failure) else view.action_id(reply, lenient=True)
            self._reply(games, agent, index, action, reply)

    def _ask_with_arrays(self, games: SlotArrays, agent: PythonAgent, indexes: NDArray[np.intp]) -> None:
        started = time.perf_counter_ns()
        replies = agent.act_arrays(games.agent_observations.take(indexes, 0), games.masks.take(indexes, 0).view(bool))
        self._charge(games, indexes, started)
        if replies.dtype == object or self._strict:
            for index, reply in zip(indexes.tolist(), replies.tolist(), strict=True):
                self._reply(games, agent, index, reply, reply)
        else:
            games.slots["reply"][indexes] = replies

    def _reply(self, games: SlotArrays, agent: PythonAgent, index: int, action: int | Failure, given: object) -> None:
        if isinstance(action, Failure):
            self.failures[index], action = action, GAVE_UP
        elif self._strict and (action < 0 or not games.masks[index, action]):
            raise BadInput(f"the agent {agent.name} chose the illegal action {given!r}. {games.legal_list(index)}")
        games.slots["reply"][index] = action
