"""Playing episodes one decision at a time, as an environment's caller does, and keeping each decision."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.primitives import part, rule, scratch
from meeplegym.envs.compiler.records import Array, Bytes
from meeplegym.envs.core.chance import Chance, random_fraction, substream
from meeplegym.envs.core.game import MOST_SEATS, Mask
from meeplegym.envs.runtime import engine as rules
from meeplegym.envs.runtime.batch import Arena
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.episodes import Ending, Slot, Stream, Wait
from meeplegym.envs.runtime.forward import state_at
from meeplegym.envs.runtime.policy import Agent, CompiledAgent, Desk, PythonAgent, Rating, choose, new_desk
from meeplegym.evaluation.lab.guard import AgentFailed
from meeplegym.evaluation.lab.jobs import Episodes, Job, Played
from meeplegym.evaluation.matches import ENDINGS, Columns, joined

_NOISE = Stream.AGENT + MOST_SEATS  # a stream of its own, so that noise leaves the agents' draws alone
_LARGEST_BATCH = 256
Indexes = NDArray[np.int64]


@rule
def _choose(
    engine: Engine,
    rating: Rating,
    slots: Array[Slot],
    states: Bytes,
    masks: Mask,
    live: Array[int],
    actions: Array[int],
    desk: Desk,
) -> None:
    thought = scratch(Chance)
    for index in live:
        episode = slots[index].episode
        seat, mask = episode.seats[episode.mover], part(masks, index * engine.actions, engine.actions)
        thought.stream = seat.stream
        actions[index] = choose(engine, rating, state_at(engine, states, index), mask, thought, desk)
        seat.stream = thought.stream


@rule
def _explore(
    engine: Engine,
    slots: Array[Slot],
    masks: Mask,
    live: Array[int],
    actions: Array[int],
    explored: Array[bool],
    noise: float,
) -> None:
    luck = scratch(Chance)
    for index in live:
        episode = slots[index].episode
        luck.stream = substream(substream(episode.key, _NOISE + episode.mover), episode.seats[episode.mover].decisions)
        explored[index] = random_fraction(luck) < noise
        if explored[index]:
            actions[index] = rules.random_legal(part(masks, index * engine.actions, engine.actions), luck)


@cache
def _compiled() -> library.Library:
    return library.load("the recorder", [_choose, _explore])


def _vectors(rows: NDArray[Any]) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(pa.array(rows.reshape(-1)), rows.shape[1])


def step_arrays(table: pa.Table) -> Columns:
    """`final_obs` is all zeros except where a seat's episode ends."""
    arrays = {}
    for name in table.column_names:
        column = table[name].combine_chunks()
        if pa.types.is_fixed_size_list(column.type):
            arrays[name] = column.flatten().to_numpy().reshape(len(table), column.type.list_size).copy()
        else:
            arrays[name] = column.to_numpy(zero_copy_only=False, writable=True)
    return arrays


class _Recorder:
    def __init__(self, job: "RecordingJob", agents: Sequence[Agent], size: int) -> None:
        self._job, self._agent, self._size = job, agents[0], size
        opponents = [] if job.every_seat else agents[-1:]
        in_python = isinstance(self._agent, PythonAgent)
        self._arena = Arena(job.game, size, job.options, opponents, threads=1, keep_journals=in_python)
        if isinstance(self._agent, CompiledAgent):
            self._loaded = self._agent.load(job.game)
            self._desk = new_desk(job.game.loaded.engine, self._loaded.workspace_bytes)
        self._seated: dict[int, PythonAgent] = {}

    def _python_agent(self, seat: int) -> PythonAgent:
        """One that remembers plays alone in its batch, and each seat has its own copy."""
        agent = self._agent
        assert isinstance(agent, PythonAgent)
        if agent.remembers and seat not in self._seated:
            self._seated[seat] = agent.twin() if self._job.game.num_players > 1 else agent
            self._seated[seat].reset()
        return self._seated.get(seat, agent)

    def _decide(self, live: Indexes) -> None:
        arena = self._arena
        if isinstance(self._agent, CompiledAgent):
            shared = (arena.slots, arena.states, arena.masks, live, arena.actions, self._desk)
            _compiled()[_choose](arena.model.loaded.engine, self._loaded.rating, *shared)
            return
        views = [arena.view(index) for index in live.tolist()]
        for index, view, reply in zip(live, views, self._python_agent(views[0].seat).act_batch(views), strict=True):
            arena.actions[index] = action = view.action_id(reply, lenient=True)
            if action < 0 or not view.mask[action]:
                raise AgentFailed(self._agent.name, f"it chose the illegal action {reply!r}")

    def _step(self, live: Indexes) -> Columns:
        arena, explored = self._arena, np.zeros(self._size, bool)
        step = {"slot": live, "seat": arena.slots["episode"]["mover"][live]}
        step |= {"obs": arena.observations[live], "mask": arena.masks[live]}
        self._decide(live)
        step["agent_action"] = arena.actions[live].astype(np.int32)
        _compiled()[_explore](
            arena.model.loaded.engine, arena.slots, arena.masks, live, arena.actions, explored, self._job.noise
        )
        step |= {"action": arena.actions[live].astype(np.int32), "explored": explored[live]}
        waits = arena.slots["wait"]
        waits[waits == Wait.RESET] = Wait.CALLER  # or a slot that has finished would begin its next episode
        arena.step()
        return step | {"rewards": arena.rewards[live]}

    def __call__(self, episodes: Episodes) -> Played:
        if len(episodes) < self._size:
            return _Recorder(self._job, [self._agent, *self._arena.opponents], len(episodes))(episodes)
        arena, steps = self._arena, []
        self._seated.clear()
        arena.prepare(slice(None), self._job.seed, episodes, self._job.position)
        arena.start()
        while len(live := np.flatnonzero(arena.slots["episode"]["ending"] == Ending.NONE)):
            steps.append(self._step(live))
        columns = joined(steps) if steps else None
        return Played(self._episode_rows(episodes, columns), columns and self._step_rows(episodes, columns))

    def _episode_rows(self, episodes: Episodes, steps: Columns | None) -> Columns:
        arena, rows = self._arena, np.arange(len(episodes))
        played = arena.slots["episode"]
        seats, accounts = played["seat"].astype(np.int64), played["seats"]
        slots = rows[:0] if steps is None else steps["slot"]
        counts = np.bincount(slots, minlength=len(rows))
        if not counts.all():  # an episode that ended before the first decision is reported by one more step
            arena.slots["wait"][:] = Wait.CALLER
            arena.step()
        paid = np.zeros(0) if steps is None else steps["rewards"][np.arange(len(slots)), seats[slots]]
        return {
            "episode_index": episodes.copy(),
            "seat": seats,
            "outcome": arena.outcomes[rows, seats].astype(np.int8),
            "return": np.where(counts > 0, np.bincount(slots, paid, len(rows)), arena.rewards[rows, seats]),
            "ending": ENDINGS[played["ending"]],
            "steps": counts,
            "decisions": accounts["decisions"][rows, seats],
            "illegal_actions": accounts["illegal_actions"][rows, seats],
            "opponent_illegal_actions": accounts["illegal_actions"].sum(1) - accounts["illegal_actions"][rows, seats],
            **{f"stats.{name}": arena.tallies[rows, seats, at] for at, name in enumerate(arena.statistics)},
        }

    def _step_rows(self, episodes: Episodes, steps: Columns) -> pa.Table:
        arena, game = self._arena, self._job.game
        order = np.argsort(steps["slot"], kind="stable")
        steps = {name: values[order] for name, values in steps.items()}
        slots, seats, rows = steps["slot"], steps["seat"], np.arange(len(order))
        reward, last = np.zeros(len(rows)), np.zeros(len(rows), bool)
        for seat in np.unique(seats).tolist():
            # All that a seat is paid until it next acts is its last decision's reward, even on another's move.
            latest = np.maximum.accumulate(np.where(seats == seat, rows, -1))
            owed = (latest >= 0) & (slots[latest] == slots)
            reward += np.bincount(latest[owed], steps["rewards"][owed, seat], len(rows))
            last[latest[owed & (np.diff(slots, append=-1) != 0)]] = True
        endings, final = arena.slots["episode"]["ending"][slots], np.zeros_like(steps["obs"])
        final[last] = game.observe(arena.states.view(game.loaded.dtype)[slots[last], 0], seats[last])
        return pa.table(
            {
                "episode_index": episodes[slots],
                "step": (rows - np.searchsorted(slots, slots)).astype(np.int32),
                "seat": seats,
                "obs": _vectors(steps["obs"]),
                "mask": _vectors(steps["mask"]),
                **{name: steps[name] for name in ("action", "agent_action", "explored")},
                "reward": reward,
                "terminated": last & (endings != Ending.CAP),
                "truncated": last & (endings == Ending.CAP),
                "final_obs": _vectors(final),
            }
        )


@dataclass(frozen=True)
class RecordingJob(Job):
    every_seat: bool = False
    noise: float = 0.0

    @property
    def largest_batch(self) -> int:
        return min(super().largest_batch, _LARGEST_BATCH)

    def table(self, agents: Sequence[Agent], size: int) -> Callable[[Episodes], Played]:
        return _Recorder(self, agents, size)
