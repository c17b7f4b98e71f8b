"""Handing out episodes to workers and storing what comes back. Nothing here can change a row."""

import math
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.envs.io.files import write_atomically
from meeplegym.envs.runtime.sources import Sources
from meeplegym.evaluation.columns import Episodes
from meeplegym.evaluation.figures.usage import tokens_used
from meeplegym.evaluation.matches.fingerprints import Contents
from meeplegym.evaluation.matches.guard import Patience
from meeplegym.evaluation.matches.match import Match, Played
from meeplegym.evaluation.storage.failures import forfeited
from meeplegym.evaluation.storage.plan import FailedEpisode
from meeplegym.evaluation.storage.store import Store
from meeplegym.evaluation.workers.backends import Backend, WorkerDied
from meeplegym.evaluation.workers.choice import open_backend
from meeplegym.evaluation.workers.openings import Openings
from meeplegym.evaluation.workers.settings import WorkerSettings
from meeplegym.evaluation.workers.tasks import Done, Work, play_task

Progress = Callable[[int, int], object]  # told the episodes done, and the episodes in all
_TASK_SECONDS, _TASK_BYTES, _LARGEST_TASK, _GROWTH = 0.5, 16 * 2**20, 16384, 16
_FLUSH_SECONDS, _FLUSH_BYTES = 1.0, 32 * 2**20
_MOST_DEATHS = 2  # of workers that had a single episode, before that episode is held to be the cause
_MOST_OUTAGES = 3  # in a row, before no more episodes are begun


class Incomplete(RuntimeError):
    """The run stopped short through no agent's fault, and can be resumed."""


@dataclass(frozen=True)
class _Task:
    match: int
    episodes: Episodes
    deaths: int = 0


def _first_size(match: Match) -> int:
    if not match.python_agents:
        return 4
    return min(match.largest_batch, _GROWTH)


class Runner:
    def __init__(
        self,
        matches: Sequence[Match],
        settings: WorkerSettings,
        store: Store[Any],
        progress: Progress | None,
        replays: Path | None,
    ) -> None:
        self._matches, self._settings, self._store = matches, settings, store
        self._progress, self._replays = progress, replays
        release = version("meeplegym") if settings.backend == "ray" else None
        self._work = Work(matches, Patience(settings.move_timeout, settings.retries), release)
        self._backend: Backend | None = None
        self._openings = Openings(matches, store.plan.episodes)
        self._sizes = [*map(_first_size, matches)]
        self._again: deque[_Task] = deque()
        self._running: dict[Future[Any], _Task] = {}
        self._tokens = tokens_used(store)
        self._outage, self._outages_in_a_row = "", 0
        self._count, self._planned, self._flushed = 0, store.plan.episodes * len(matches), time.monotonic()

    def _tell(self, count: int) -> None:
        self._count += count
        if self._progress is not None and count:
            self._progress(self._count, self._planned)

    def _missing(self, start: int, stop: int, only: Collection[int] | None) -> Iterator[_Task]:
        """The matches take turns, so that a run which is cut short still has episodes to pair."""
        size = self._store.plan.block
        for block in range(start // size, (stop - 1) // size + 1):
            indexes = np.arange(max(start, block * size), min(stop, (block + 1) * size))
            done = self._store.done(block)[:, indexes % size]
            wanted = list(range(len(done)) if only is None else only)
            self._tell(int(done[wanted].sum()))
            for match in np.flatnonzero(done.any(1)).tolist():
                self._openings.clear(match)
            turns = deque((match, indexes[~done[match]]) for match in wanted if not done[match].all())
            share = max(int((~done[wanted]).sum()) // self._settings.at_once, 1)  # something for every worker
            while turns:
                match, left = turns.popleft()
                count = min(self._sizes[match], share)
                yield _Task(match, left[:count])
                if len(left) > count:
                    turns.append((match, left[count:]))

    def _resize(self, task: _Task, done: Done, played: Played) -> None:
        """Tasks last about half a second, except that an agent which moves in many games at once gets full batches."""
        match, kept = self._matches[task.match], sum(table.nbytes for table in played.details.values())
        room = min(_TASK_SECONDS / max(done.seconds, 1e-6), _TASK_BYTES / max(kept, 1), _GROWTH)
        least = match.largest_batch if match.python_agents and not done.failures else 1
        room *= not done.tokens  # each episode that costs money is kept as soon as it ends
        self._sizes[task.match] = min(max(int(len(task.episodes) * room), least), _LARGEST_TASK)

    def _keep(self, task: _Task, done: Done) -> None:
        if done.played is None:
            return
        for name, text in done.played.replays.items():
            assert self._replays is not None
            (self._replays / name).parent.mkdir(exist_ok=True)
            write_atomically(self._replays / name, text)
        if len(done.played.columns["seat"]) or done.played.details:
            self._store.add(task.match, int(task.episodes[0]), done.played.columns, done.played.details)
        self._store.add_failures(done.failures)

    def _death(self, task: _Task, death: WorkerDied) -> FailedEpisode:
        """A death shows no culprit, so it counts against each of the user's agents at the table."""
        match = self._matches[task.match]
        blamed = {player.name for player in match.players if player.runs_user_code}
        if not blamed:
            raise BadInput(f"workers keep dying ({death}): is there enough memory?")
        game, reward = match.game.loaded.game, find_name(match.options.reward, match.game.loaded.game.rewards)
        return FailedEpisode(
            match=task.match,
            episode_index=int(task.episodes[0]),
            agent=min(blamed) if len(blamed) == 1 else None,
            error=f"the worker died in this episode: {death}",
            row=forfeited(match.record, blamed, float(game.worst_payoff(reward)) if reward else -1.0),
        )

    def _retry(self, task: _Task, death: WorkerDied) -> None:
        if len(task.episodes) > 1:
            self._again.extend(_Task(task.match, half) for half in np.array_split(task.episodes, 2))
        elif task.deaths + 1 < _MOST_DEATHS:
            self._again.append(_Task(task.match, task.episodes, task.deaths + 1))
        else:
            self._store.add_failures(failures := [self._death(task, death)])
            self._tell(1)
            self._openings.note(task.match, None, failures)

    def _sources(self) -> Sources:
        games = {type(match.game.loaded.game) for match in self._matches}
        contents = [*map(Contents, games), *(one.contents for match in self._matches for one in match.players)]
        return {name: source for one in contents if one for name, source in one.sources.items()}

    def _started(self) -> Backend:
        if self._backend is None:
            for match in {(id(one.game), *map(id, one.players)): one for one in self._matches}.values():
                match.batch(1)  # compile here, where Ctrl-C reaches, and not in every worker
            users = any(player.runs_user_code for match in self._matches for player in match.players)
            self._backend = open_backend(self._settings, self._work, self._sources(), runs_user_code=users)
        return self._backend

    def _collect(self, future: Future[Any]) -> None:
        task = self._running.pop(future)
        try:
            done = self._started().result(future)
        except WorkerDied as death:
            return self._retry(task, death)
        self._keep(task, done)
        self._tokens += done.tokens
        self._outage = done.outage or self._outage
        self._outages_in_a_row = self._outages_in_a_row + 1 if done.outage else 0
        if done.played is not None:
            self._resize(task, done, done.played)
            self._tell(len(done.played.columns["seat"]) + len(done.failures))
            self._openings.note(task.match, done.played.columns, done.failures)

    def _next_task(self, missing: Iterator[_Task]) -> _Task | None:
        """None also when the run must stop short. The episodes under way still end, since they are paid for."""
        task = self._again.popleft() if self._again else next(missing, None)
        spent = self._tokens >= (self._settings.token_budget or math.inf)
        if task is not None and (spent or self._outages_in_a_row >= _MOST_OUTAGES):
            self._again.appendleft(task)
            return None
        return task

    def _check_complete(self) -> None:
        played = f"{self._count:,} of {self._planned:,} episodes are played"
        if self._outage:
            raise Incomplete(f"the run is incomplete, because {self._outage}. {played}, and the rest are no losses")
        if self._again:
            raise Incomplete(
                f"the run is incomplete: it has used {self._tokens:,.0f} tokens, so raise its token budget. {played}"
            )

    def skip(self, matches: int) -> None:
        """This many matches will not be played."""
        self._planned -= matches * self._store.plan.episodes

    def play(self, start: int, stop: int, only: Collection[int] | None = None) -> None:
        """Play and store those of these episodes that are not stored yet, for every match or `only` some."""
        missing, running = self._missing(start, stop, only), self._running
        while True:
            capacity = self._started().capacity if running else 1
            while len(running) < capacity and (task := self._next_task(missing)):
                running[self._started().submit(play_task, task.match, task.episodes)] = task
                capacity = self._started().capacity if len(running) == 1 else capacity
            if not running:
                self._store.flush()
                return self._check_complete()
            for future in wait(running, _FLUSH_SECONDS, FIRST_COMPLETED).done:
                self._collect(future)
            if time.monotonic() - self._flushed >= _FLUSH_SECONDS or self._store.waiting_bytes > _FLUSH_BYTES:
                self._store.flush()
                self._flushed = time.monotonic()

    @contextmanager
    def working(self) -> Iterator["Runner"]:
        """However the run ends, what has been played is kept."""
        try:
            yield self
        finally:
            self._work.patience.halt[0] = True
            try:
                for future, task in self._running.items():
                    if future.done() and not future.cancelled() and future.exception() is None:
                        self._keep(task, future.result())
                self._store.flush()
            finally:
                if self._backend is not None:
                    self._backend.close()
