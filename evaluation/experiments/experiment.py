"""Running a planned experiment in a new folder, or carrying one on."""

import shutil
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.files import check_folder_is_free, new_folder, user_path
from meeplegym.envs.io.stopping import LOCK_FILE, claimed, on_stop
from meeplegym.evaluation.experiments.resuming import continued
from meeplegym.evaluation.experiments.settings import Settings
from meeplegym.evaluation.figures.summary import summary_of
from meeplegym.evaluation.matches.match import Match
from meeplegym.evaluation.matches.recorder import Recorder
from meeplegym.evaluation.results import Results, temporary_folder
from meeplegym.evaluation.storage.export import export_rows
from meeplegym.evaluation.storage.plan import MOST_MATCHES, Stored
from meeplegym.evaluation.storage.store import CSV_FILE, PLAN_FILE, SUMMARY_FILE, Store, new_plan, write_document
from meeplegym.evaluation.workers.runner import Incomplete, Progress, Runner

Schedule = Callable[[Runner, Store[Any]], None]


class AgentFailedWarning(UserWarning):
    """Some episodes were lost because an agent gave no action."""


def check_match_count(count: int) -> None:
    if count > MOST_MATCHES:
        raise BadInput(f"this needs {count:,} matches or more, and the limit is {MOST_MATCHES:,}: split it up")


def prepare_folder(settings: Settings, marker: str) -> Path:
    """The folder in `out`, made if need be. `marker` is the file that shows it to hold this kind of run."""
    assert settings.out is not None
    folder = user_path(settings.out)
    if (folder / marker).is_file():
        if not settings.resume:
            raise BadInput(f"{folder} holds results, and nothing is overwritten: add --resume, or choose another")
        return folder
    # A run that was killed as it began has left at most its lock and a part of its plan.
    begun = settings.resume and folder.is_dir()
    if begun and all(path.name == LOCK_FILE or path.suffix == ".partial" for path in folder.iterdir()):
        return folder
    return new_folder(folder)


def _recorded(matches: Sequence[Match], losses_only: bool) -> Iterator[Match]:
    for number, match in enumerate(matches):
        recorder = Recorder(f"match-{number:03}/" * (len(matches) > 1), losses_only)
        yield replace(match, watchers=[*match.watchers, recorder])


def run_in(
    folder: Path,
    kind: str,
    design: Stored,
    matches: Sequence[Match],
    settings: Settings,
    progress: Progress | None,
    schedule: Schedule | None = None,
) -> None:
    """The caller holds the folder's lock."""
    replays = settings.record and user_path(settings.record)
    matches = list(_recorded(matches, settings.losses_only) if replays else matches)
    plan = new_plan(kind, settings.title, settings.episodes, design, [match.record for match in matches])
    store = Store(folder, continued(folder, plan, matches) if (folder / PLAN_FILE).exists() else plan)
    if replays and not (settings.resume and replays.is_dir()):
        new_folder(replays)
    store.open_for_play()
    with on_stop(), Runner(matches, settings, store, progress, replays).working() as runner:
        if schedule is None:
            runner.play(0, settings.episodes)
        else:
            schedule(runner, store)
    store.tidy()
    summary = summary_of(store, finished=True)
    write_document(folder / SUMMARY_FILE, summary)
    if kind == "evaluation" and settings.out is not None:
        export_rows(store, folder / CSV_FILE)
    for cause in summary.error_causes[:1]:
        text = (
            f"an agent failed in {summary.errors:,} episodes, which count as its losses. {cause.agent}: {cause.error}"
        )
        warnings.warn(f"{text}\n{cause.traceback}".rstrip(), AgentFailedWarning, stacklevel=4)


@contextmanager
def working_folder(settings: Settings, marker: str = PLAN_FILE) -> Iterator[Path]:
    """The locked folder in `out`, or else a temporary one. If the run stops, its error's `kept_in` names it."""
    if settings.record is not None and not settings.resume:
        check_folder_is_free(user_path(settings.record))
    folder = temporary_folder() if settings.out is None else prepare_folder(settings, marker)
    try:
        with claimed(folder), on_stop():
            yield folder
    except BaseException as error:
        begun = any(path.suffix in (".parquet", ".safetensors") for path in folder.rglob("*"))
        worth_keeping = (begun and not isinstance(error, Warning)) or isinstance(error, Incomplete)
        if worth_keeping and not (settings.out and isinstance(error, BadInput)):
            vars(error)["kept_in"] = folder
            error.add_note(f"The finished episodes are kept. To carry on, add out={str(folder)!r}, resume=True.")
        elif settings.out is None:
            shutil.rmtree(folder, ignore_errors=True)
        raise


def run_experiment(
    kind: str,
    design: Stored,
    matches: Sequence[Match],
    settings: Settings,
    progress: Progress | None,
    schedule: Schedule | None = None,
) -> Results:
    """Without `out`, the folder lasts as long as the results."""
    with working_folder(settings) as folder:
        run_in(folder, kind, design, matches, settings, progress, schedule)
    return Results(folder, temporary=settings.out is None)
