"""Training many runs at once, in worker processes or on Ray, whose nodes need share no disk."""

import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from meeplegym.agents.learned.files import Policy
from meeplegym.agents.specs import BUILT_IN_AGENTS, SENT_AGENTS, policy_behind, split_spec
from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.envs.io.files import read_text, write_atomically
from meeplegym.envs.runtime.registry import GameSpec, game_class, load_model
from meeplegym.envs.runtime.sources import import_object
from meeplegym.evaluation.matches.fingerprints import Contents, game_fingerprint
from meeplegym.evaluation.matches.players import Player
from meeplegym.evaluation.workers.backends import Backend, WorkerDied
from meeplegym.evaluation.workers.choice import open_backend
from meeplegym.evaluation.workers.cluster import Cluster
from meeplegym.evaluation.workers.runner import Progress
from meeplegym.evaluation.workers.settings import WorkerSettings
from meeplegym.training import runs
from meeplegym.training.config import Config
from meeplegym.training.nodes import check_node
from meeplegym.training.plan import Plan
from meeplegym.training.start import starting_policy
from meeplegym.training.train import train, train_as

_DIVERGED_FILE = "diverged.txt"
_MOST_DEATHS = 3
_POLL = 1.0
Files = dict[str, bytes]


@dataclass(frozen=True)
class _Work:
    game: GameSpec
    agents: dict[str, Player]  # by spec, those that are not built in
    networks: dict[str, type]  # by kind, users' own
    starts: dict[str | None, Policy | None]  # by `init`
    fingerprint: dict[str, str]


def divergence(folder: Path) -> str | None:
    """Why this run was given up, if it was."""
    return read_text(folder / _DIVERGED_FILE).strip() if (folder / _DIVERGED_FILE).exists() else None


def _train(work: _Work, config: Config, folder: Path) -> None:
    SENT_AGENTS.update({spec: player.agent for spec, player in work.agents.items()})
    own = work.networks.get(config.network.kind)
    try:
        if (folder / runs.RUN_FILE).exists():
            agents = config.model_dump(include={"opponents", "validation", "imitation"})
            train(work.game, out=folder, resume=True, progress=False, network=own or {}, **agents)
            return
        for leftover in folder.glob(".*"):
            leftover.unlink()
        train_as(Plan(config, work.game, own=own), folder, work.starts[config.init])
    except runs.Diverged as error:
        write_atomically(folder / _DIVERGED_FILE, f"{error}\n")
    finally:
        SENT_AGENTS.clear()


def _read_files(folder: Path) -> Files:
    paths = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _write_files(folder: Path, files: Files) -> None:
    for name in sorted(files, key=lambda name: name == runs.CHECKPOINT_FILE):  # the checkpoint says that it is done
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, files[name])


def _send_checkpoints(folder: Path, home: Path, mailbox: Any, over: threading.Event) -> None:
    sent = 0
    while not over.wait(_POLL):
        # The table of validations is the last file of a save.
        if (table := folder / runs.TABLE_FILE).exists() and (saved := table.stat().st_mtime_ns) != sent:
            mailbox.put((home, _read_files(folder)))
            sent = saved


def _train_elsewhere(work: _Work, config: Config, home: Path, files: Files, mailbox: Any) -> None:
    """The run travels to the node, and each checkpoint travels back, so a node that dies takes little with it."""
    check_node(work.fingerprint, load_model(work.game))
    with tempfile.TemporaryDirectory() as name:
        folder, over = Path(name), threading.Event()
        _write_files(folder, files)
        sender = threading.Thread(target=_send_checkpoints, args=(folder, home, mailbox, over), daemon=True)
        sender.start()
        try:
            _train(work, config, folder)
        finally:
            over.set()
            sender.join()
        mailbox.put((home, _read_files(folder)))


def _open(settings: WorkerSettings, game: GameSpec, configs: Sequence[Config]) -> Backend:
    model = load_model(game)
    named = {spec for one in configs for spec in one.agent_specs}
    specs = {spec for spec in named if policy_behind(spec) or not find_name(split_spec(spec)[0], BUILT_IN_AGENTS)}
    agents = {spec: Player(spec, model) for spec in specs}
    networks = {one.network.kind: import_object(one.network.kind) for one in configs if one.network.is_own}
    starts = {init: starting_policy(one, model) for init, one in {one.init: one for one in configs}.items()}
    contents = [Contents(game_class(game), *networks.values()), *(player.contents for player in agents.values())]
    sources = {name: source for one in contents if one for name, source in one.sources.items()}
    work = _Work(game_class(game), agents, networks, starts, game_fingerprint(model))
    return open_backend(settings, work, sources, runs_user_code=True)


def train_cells(
    settings: WorkerSettings, game: GameSpec, configs: dict[Path, Config], progress: Progress | None
) -> None:
    """Finish each of these runs, or leave it marked as diverged."""
    unfinished = (one for one in reversed(configs) if runs.read_checkpoint(one)[1].steps < configs[one].steps)
    if not (left := [(folder, 0) for folder in unfinished if divergence(folder) is None]):
        return
    running: dict[Future[Any], tuple[Path, int]] = {}
    with closing(_open(settings, game, list(configs.values()))) as backend:
        mailbox = backend.mailbox() if isinstance(backend, Cluster) else None
        while left or running:
            if progress is not None:
                progress(len(configs) - len(left) - len(running), len(configs))
            while left and len(running) < backend.capacity:
                folder, deaths = left.pop()
                task, more = (_train, ()) if mailbox is None else (_train_elsewhere, (_read_files(folder), mailbox))
                running[backend.submit(task, configs[folder], folder, *more)] = folder, deaths
            done = wait(running, _POLL, FIRST_COMPLETED).done
            while mailbox is not None and not mailbox.empty():
                _write_files(*mailbox.get())
            for future in done:
                folder, deaths = running.pop(future)
                try:
                    backend.result(future)
                except WorkerDied as death:
                    if deaths + 1 == _MOST_DEATHS:
                        raise BadInput(f"training {folder} keeps failing ({death}): is there enough memory?") from None
                    left.append((folder, deaths + 1))
