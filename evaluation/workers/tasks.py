"""What a worker does: play some episodes of one match, and set aside those in which an agent fails."""

import faulthandler
import json
import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from importlib.metadata import version

import numpy as np
import pyarrow as pa

from meeplegym.agents.specs import BUILT_IN_AGENTS, REMOTE_AGENTS, resolve_agent, split_spec
from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.envs.io.secrets import redacted
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.policy import Unavailable
from meeplegym.evaluation.columns import Episodes, joined
from meeplegym.evaluation.matches.fingerprints import game_change, game_fingerprint
from meeplegym.evaluation.matches.guard import Patience
from meeplegym.evaluation.matches.match import Match, Played
from meeplegym.evaluation.storage.plan import FailedEpisode

_GRACE = 5.0  # seconds past a move's time-out, after which a worker that cannot even answer is ended


@dataclass
class Work:
    """What every worker is sent once."""

    matches: Sequence[Match]
    patience: Patience
    release: str | None
    """The sender's version of meeplegym, if workers may have another."""
    grace: float = field(default_factory=lambda: _GRACE)
    at_home: bool = True
    caller: int = field(default_factory=threading.get_ident)
    checked: set[int] = field(default_factory=set)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"at_home": False}


@dataclass(frozen=True)
class Done:
    played: Played | None
    """Its columns have only the episodes that were played to their end."""
    failures: list[FailedEpisode]
    seconds: float
    tokens: float
    outage: str | None
    """Why the task's other episodes were left unplayed."""


def _check_node(match: Match, release: str) -> None:
    """The match's record was made by the sender, and its game and built-in agents run on this node's code."""
    record, game = match.record, match.game
    now = {part: digest for part, digest in game_fingerprint(game).items() if part != "code"}  # which was sent
    differences = [
        version("meeplegym") != release and f"meeplegym {version('meeplegym')}, not {release}",
        game.revision != record.game_revision
        and f"revision {game.revision} of {game.name}, not {record.game_revision}",
        (part := game_change(record.game_fingerprint, now)) and f"another {game.name}, which differs in {part}",
    ]
    for agent in record.agents:
        name, options = split_spec(agent.spec or "")
        travels = name in ("ppo", "expert", *REMOTE_AGENTS) or find_name("policy", options)  # with its weights
        if agent.fingerprint is None and name in BUILT_IN_AGENTS and not travels:
            here = resolve_agent(agent.spec, game).revision
            differences.append(here != agent.revision and f"revision {here} of {agent.spec}, not {agent.revision}")
    for difference in filter(None, differences):
        raise BadInput(f"a node has {difference}: install the same meeplegym on every node")


@contextmanager
def _watchdog(patience: Patience, grace: float) -> Iterator[None]:
    """End this process if a move is stuck in C code, where no alarm reaches, whether or not it holds the GIL."""
    over = threading.Event()

    def postpone() -> None:
        faulthandler.dump_traceback_later(patience.move_timeout + grace, exit=True, file=2)

    def beat() -> None:
        while not over.wait(1.0):
            if time.monotonic() > patience.deadline + grace:
                os._exit(1)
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


def _set_aside(match: Match, number: int, batch: Batch, played: Played) -> list[FailedEpisode]:
    columns, failures = played.columns, []
    failed = columns["ending"] == "failure"
    for slot in np.flatnonzero(failed).tolist():
        cause, episode = batch.failures[slot], batch.slots["episode"][slot]
        failures.append(
            FailedEpisode(
                match=number,
                episode_index=int(columns["episode_index"][slot]),
                agent=match.players[(episode["forfeiter"] - episode["seat"]) % len(match.players)].name,
                error=cause.reason,
                traceback=cause.traceback,
                row={name: values[slot].item() for name, values in columns.items()},
            )
        )
    if failures:
        played.columns = {name: values[~failed] for name, values in columns.items()}
        for kind in played.details.keys() & {"regrets", "blunders", "holdings"}:  # or a resume would count them twice
            table = played.details[kind]
            played.details[kind] = table.filter(np.isin(table["episode_index"], played.columns["episode_index"]))
    return failures


def _keep_notes(match: Match, number: int, batch: Batch, played: Played) -> float:
    """Add what the agents noted to the details, and give the tokens that they counted."""
    columns, rows, tokens = played.columns, [], 0.0
    for slot, first in enumerate(columns["seat"].tolist()):
        for move, seat, note in batch.journal(slot).notes:
            counts = {name: value for name, value in note.items() if not isinstance(value, str)}
            tokens += counts.get("tokens", 0)
            rows.append(
                {
                    "match": number,
                    "episode_index": int(columns["episode_index"][slot]),
                    "move": move,
                    "seat": seat,
                    "agent": match.players[(seat - first) % len(match.players)].name,
                    "failed": bool(columns["ending"][slot] == "failure"),
                    "text": json.dumps({name: value for name, value in note.items() if name not in counts}),
                    "counts": json.dumps(counts),
                }
            )
    if rows:
        played.details["notes"] = pa.Table.from_pylist(rows)
    return tokens


def _merged(parts: list[Played]) -> Played | None:
    if len(parts) <= 1:
        return next(iter(parts), None)
    kinds = {kind for part in parts for kind in part.details}
    return Played(
        joined([part.columns for part in parts]),
        {kind: pa.concat_tables(part.details[kind] for part in parts if kind in part.details) for kind in kinds},
        {name: text for part in parts for name, text in part.replays.items()},
    )


def play_task(work: Work, number: int, episodes: Episodes) -> Done:
    match, parts, failures = work.matches[number], [], []
    if work.release is not None and number not in work.checked:
        _check_node(match, work.release)
        work.checked.add(number)
    shared = work.at_home and threading.get_ident() != work.caller
    seated = {
        player: player.guarded(work.patience, strict=match.illegal_fails, shared=shared)
        for player in dict.fromkeys(match.players)
    }
    size = min(match.largest_batch, len(episodes))
    batch = match.batch(size, agents=[seated[player] for player in match.players], halt=work.patience.halt)
    started, tokens, outage = time.perf_counter(), 0.0, None
    with _watchdog(work.patience, work.grace) if match.python_agents and not work.at_home else nullcontext():
        for first in range(0, len(episodes), size):
            try:
                parts.append(match.play(batch, episodes[first : first + size]))
            except Unavailable as error:
                outage = redacted(str(error)) or "a service is unavailable"
                break
            if not all(agent.takes_arrays for agent in match.python_agents):
                tokens += _keep_notes(match, number, batch, parts[-1])
            failures += _set_aside(match, number, batch, parts[-1])
    return Done(_merged(parts), failures, time.perf_counter() - started, tokens, outage)
