"""Running a planned experiment in a new folder, or carrying one on."""

import json
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput, validated
from meeplegym.envs.io.files import check_folder_is_free, new_folder, user_path
from meeplegym.envs.runtime.options import Options
from meeplegym.evaluation.lab import store as stored
from meeplegym.evaluation.lab.jobs import Job
from meeplegym.evaluation.lab.results import Results, summary_of
from meeplegym.evaluation.lab.runner import Progress, Runner
from meeplegym.evaluation.lab.settings import MOST_MATCHES, Settings
from meeplegym.evaluation.lab.store import PLAN_FILE, Store

Schedule = Callable[[Runner, Store], None]


def check_match_count(count: int) -> None:
    if count > MOST_MATCHES:
        raise BadInput(f"this needs {count:,} matches or more, and the limit is {MOST_MATCHES:,}: split it up")


def first_difference(was: Any, now: Any, path: str = "") -> str | None:
    if was == now:
        return None
    if isinstance(was, list) and isinstance(now, list):
        if len(was) != len(now):
            return f"{len(was)} {path}, not {len(now)}"
        was, now = dict(enumerate(was)), dict(enumerate(now))
    if not (isinstance(was, dict) and isinstance(now, dict)):
        return f"{path}={was!r}, not {now!r}"
    inner = (first_difference(was.get(key), now.get(key), f"{path}.{key}".lstrip(".")) for key in was | now)
    return next(filter(None, inner), None)


def _as_written_today(match: Data, job: Job) -> Data:
    """A rule or an option that is newer than the results had its default in them."""
    game = job.game
    if (match.game, match.game_revision) != (game.name, game.revision):
        return match
    rules = validated(type(game.rules), match.rules, f"stored {game.name} rule")
    today = Data(match, options=validated(Options, match.options, "stored option").model_dump())
    today["rules"] = rules.model_dump(mode="json")
    if match.position is not None and rules == game.rules:
        today["position"] = json.loads(game.to_json(game.from_json(match.position)))
    return Data(stored.as_data(today))


def _continued(folder: Path, plan: Data, jobs: Sequence[Job]) -> Data:
    before = stored.read_plan(folder)
    before.matches[: len(jobs)] = map(_as_written_today, before.matches, jobs)
    was, now = ({key: one[key] for key in ("kind", "matches", "design")} for one in (before, plan))
    if difference := first_difference(was, now):
        raise BadInput(f"the results in {folder} have {difference}: resume with the same settings, or start afresh")
    if plan.episodes < before.episodes:
        raise BadInput(f"the results in {folder} are for {before.episodes:,} episodes: resume with as many or more")
    return Data(plan | {"block": before.block})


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
    if begun and all(path.name == stored.LOCK_FILE or path.suffix == ".partial" for path in folder.iterdir()):
        return folder
    check_folder_is_free(folder)
    return new_folder(folder)


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="meeplegym-"))
    try:
        yield folder
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def run_in(
    folder: Path,
    kind: str,
    design: Mapping[str, Any],
    jobs: Sequence[Job],
    settings: Settings,
    progress: Progress | None,
    schedule: Schedule | None = None,
) -> Results:
    """The caller holds the folder's lock."""
    plan = stored.new_plan(kind, settings.title, settings.episodes, design, [job.record() for job in jobs])
    store = Store(folder, _continued(folder, plan, jobs) if (folder / PLAN_FILE).exists() else plan)
    store.reopen()
    stored.write_document(folder / PLAN_FILE, store.plan)
    with Runner(jobs, settings, store, progress).working() as runner:
        if schedule is None:
            runner.play(0, settings.episodes)
        else:
            schedule(runner, store)
    stored.write_document(folder / stored.SUMMARY_FILE, summary_of(store, finished=True))
    return Results(folder)


def run_experiment(
    kind: str,
    design: Mapping[str, Any],
    jobs: Sequence[Job],
    settings: Settings,
    progress: Progress | None,
    schedule: Schedule | None = None,
) -> Results:
    """`design` says what the summary makes of the matches. Without `out`, the folder lasts as long as the results."""
    if settings.out is not None:
        folder = prepare_folder(settings, PLAN_FILE)
        with stored.claimed(folder):
            return run_in(folder, kind, design, jobs, settings, progress, schedule)
    with _scratch_folder() as folder:
        results = run_in(folder, kind, design, jobs, settings, progress, schedule)
    weakref.finalize(results, shutil.rmtree, folder, ignore_errors=True)
    return results
