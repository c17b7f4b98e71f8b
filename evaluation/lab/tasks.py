"""What a worker does: play some episodes of one match, and set aside those in which an agent fails."""

import faulthandler
import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from meeplegym.envs.core.data import Data
from meeplegym.evaluation.lab.guard import AgentFailed, Patience, Refused, described
from meeplegym.evaluation.lab.jobs import Episodes, Job, Played
from meeplegym.evaluation.matches import joined

_GRACE = 5.0  # seconds past a move's time-out, after which a worker that cannot even answer is ended


@dataclass(frozen=True)
class Work:
    """What every worker is sent once."""

    jobs: Sequence[Job]
    patience: Patience
    home: int = field(default_factory=os.getpid)
    threads: int = 1


@dataclass(frozen=True)
class Done:
    played: Played | None
    errors: list[Data]
    seconds: float


def error_record(match: int, episode_index: int, agent: str | None, reason: str) -> Data:
    return Data(match=match, episode_index=episode_index, agent=agent, error=reason)


@contextmanager
def _watchdog(seconds: float) -> Iterator[None]:
    """End this process if something holds the GIL for that long, as no Python thread could then time it out."""
    over = threading.Event()

    def postpone() -> None:
        faulthandler.dump_traceback_later(seconds, exit=True, file=2)

    def beat() -> None:
        while not over.wait(1.0):
            postpone()

    postpone()
    heart = threading.Thread(target=beat, daemon=True)
    heart.start()
    try:
        yield
    finally:
        over.set()
        heart.join()
        faulthandler.cancel_dump_traceback_later()


def _merged(parts: list[Played]) -> Played | None:
    if len(parts) <= 1:
        return next(iter(parts), None)
    import pyarrow as pa

    steps = [part.steps for part in parts if part.steps is not None]
    return Played(joined([part.columns for part in parts]), pa.concat_tables(steps) if steps else None)


def _play(work: Work, match: int, episodes: Episodes) -> tuple[list[Played], list[Data]]:
    job, parts, errors = work.jobs[match], [], []
    seated = {one: one.seated(work.patience, shared=work.threads > 1) for one in dict.fromkeys(job.players)}
    agents, size = [seated[player] for player in job.players], min(job.largest_batch, len(episodes))
    play, done = job.table(agents, size), 0
    while done < len(episodes):
        batch = episodes[done : done + size]
        try:
            parts.append(play(batch))
        except Refused:
            raise
        except Exception as error:
            size = 1  # only alone can an episode be blamed
            play = job.table(agents, size)
            if len(batch) > 1:
                continue
            blame = (error.agent, error.reason) if isinstance(error, AgentFailed) else (None, described(error))
            errors.append(error_record(match, int(batch[0]), *blame))
        done += len(batch)
    return parts, errors


def play_task(work: Work, match: int, episodes: Episodes) -> Done:
    started = time.perf_counter()
    if work.jobs[match].python_agents and os.getpid() != work.home:
        with _watchdog(work.patience.move_timeout + _GRACE):
            parts, errors = _play(work, match, episodes)
    else:
        parts, errors = _play(work, match, episodes)
    return Done(_merged(parts), errors, time.perf_counter() - started)
