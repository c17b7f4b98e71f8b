"""Playing out numbered episodes of one agent against another."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.runtime.batch import Arena
from meeplegym.envs.runtime.episodes import Ending
from meeplegym.envs.runtime.model import Model, State
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.policy import Agent, PythonAgent

Columns = dict[str, NDArray[Any]]
# Called after each batch. Row i was played in slot i, whose journal has every move, and it may add columns.
Watcher = Callable[[Arena, Columns], None]
ENDINGS = np.array([ending.name.lower() for ending in Ending])
_LARGEST_BATCH, _LARGEST_PYTHON_BATCH = 8192, 256
_SECONDS_PER_BATCH = 0.5  # so that progress shows and Ctrl-C answers, however slow the agents


@dataclass(frozen=True)
class Match:
    """An episode depends only on these and its index. Unless `options.seat` is set, the agent's seat rotates."""

    game: Model
    agent: Agent
    opponent: Agent
    options: Options
    seed: int
    position: State | None = None

    def _largest_batch(self) -> int:
        seated = (self.agent, self.opponent) if self.game.num_players > 1 else (self.agent,)
        python = [agent for agent in seated if isinstance(agent, PythonAgent)]
        if any(agent.remembers or not hasattr(agent.agent, "act_batch") for agent in python):
            return 1  # a plain agent sees one game at a time, from start to end
        return _LARGEST_PYTHON_BATCH if python else _LARGEST_BATCH

    def arena(self, size: int, threads: int | None = None, *, keep_journals: bool = False) -> Arena:
        return Arena(
            self.game,
            size,
            self.options,
            [self.opponent],
            agent=self.agent,
            threads=threads,
            keep_journals=keep_journals,
        )

    def play_in(self, arena: Arena, episodes: NDArray[np.int64]) -> Columns:
        """Play these episodes in the arena's first slots, and give a row for each."""
        used = slice(len(episodes))
        arena.prepare(used, self.seed, episodes, self.position)
        arena.start()
        played, rows = arena.slots["episode"][used], np.arange(len(episodes))
        seats = played["seat"].astype(np.int64)
        accounts = played["seats"][rows, seats]
        columns = {
            "episode_index": episodes.copy(),
            "seat": seats,
            "outcome": arena.outcomes[rows, seats].astype(np.int8),
            "return": arena.rewards[rows, seats],
            "ending": ENDINGS[played["ending"]],
            "decisions": accounts["decisions"].copy(),
            "illegal_actions": accounts["illegal_actions"].copy(),
            "opponent_illegal_actions": played["seats"]["illegal_actions"].sum(1) - accounts["illegal_actions"],
        }
        return columns | {f"stats.{name}": arena.tallies[rows, seats, at] for at, name in enumerate(arena.statistics)}

    def play(
        self, episodes: range | NDArray[np.int64], threads: int | None = None, watchers: Sequence[Watcher] = ()
    ) -> Iterator[Columns]:
        """The episodes' rows, in order, a batch at a time. Neither batches nor threads change any row."""
        largest = min(self._largest_batch(), len(episodes), _LARGEST_PYTHON_BATCH if watchers else _LARGEST_BATCH)
        arena = self.arena(min(largest, 8), threads, keep_journals=bool(watchers))
        size, done = min(largest, max(arena.size, arena.threads)), 0
        while done < len(episodes):
            size = min(size, len(episodes) - done)
            if arena.size != size:
                arena = self.arena(size, threads, keep_journals=bool(watchers))
            started = time.perf_counter()
            columns = self.play_in(arena, np.asarray(episodes[done : done + size]))
            for watch in watchers:
                watch(arena, columns)
            done += size
            if time.perf_counter() - started < _SECONDS_PER_BATCH / 4:
                size = min(4 * size, largest)
            yield columns


def joined(batches: list[Columns]) -> Columns:
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
