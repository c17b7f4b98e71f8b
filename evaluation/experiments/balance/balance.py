"""`meeplegym.balance`: search, confirm the best on fresh set-ups, and write it out."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from meeplegym.envs.content.export import write_pack
from meeplegym.envs.content.parameters import ContentRules
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.model import Model
from meeplegym.evaluation.experiments.balance.ranges import Range, read_range
from meeplegym.evaluation.experiments.balance.search import FINAL_LENGTH, SEARCH_FILE, Search, cell_at, watched
from meeplegym.evaluation.experiments.balance.targets import read_targets
from meeplegym.evaluation.experiments.experiment import run_in, working_folder
from meeplegym.evaluation.experiments.grid import flattened, in_cell
from meeplegym.evaluation.experiments.settings import SelfPlay, load_settings
from meeplegym.evaluation.experiments.sweep import Planner
from meeplegym.evaluation.figures.measures import SEAT
from meeplegym.evaluation.matches.games import changed_rules
from meeplegym.evaluation.results import Results
from meeplegym.evaluation.storage.plan import MOST_EPISODES, MOST_MATCHES, Target
from meeplegym.evaluation.storage.store import PACK, PLAN_FILE, read_plan
from meeplegym.evaluation.workers.backends import Parcel
from meeplegym.evaluation.workers.runner import Progress

MOST_RANGES = 50


class Balance(SelfPlay):
    ranges: dict[str, Any] = Field(
        min_length=1, max_length=MOST_RANGES, description="What may change, and within what; as a flag, `--vary`."
    )
    targets: dict[str, Any] = Field(min_length=1, description="Each measure's value or band; as a flag, `--target`.")
    tolerance: float = Field(
        0.05,
        gt=0,
        le=1,
        description="How near is near enough: an amount for a rate or the return, else a share of the value.",
    )
    trials: int = Field(48, ge=1, le=MOST_MATCHES, description="The most combinations to try.")
    episodes: int = Field(1000, ge=2, le=MOST_EPISODES // 10, description="The set-ups that each trial plays.")
    confirm: int | None = Field(
        None,
        ge=2,
        le=MOST_EPISODES,
        description="The fresh set-ups that test the answer; by default 4 times a trial's.",
    )

    @field_validator("ranges", "targets", mode="before")
    @classmethod
    def _flat(cls, given: object) -> object:
        if isinstance(given, str | list | tuple):  # measures that take no value
            return dict.fromkeys([given] if isinstance(given, str) else map(str, given), True)
        return flattened(given) if isinstance(given, Mapping) else given


def _ranges(settings: Balance, planner: Planner, game: Model, targets: list[Target]) -> list[Range]:
    names = {planner.axis(name): given for name, given in settings.ranges.items()}
    if len(names) < len(settings.ranges):
        raise BadInput("two ranges are for the same thing")
    ranges = [read_range(name, given, _start(name, game)) for name, given in names.items()]
    corners = [{}, *({one.name: one.values[end] for one in ranges} for end in (0, -1))]
    for one in ranges:
        for value in (one.values[0], one.values[-1]) if one.ordered else one.values:
            seats = _playable(planner, [corner | {one.name: value} for corner in corners]).num_players
            if seats != game.num_players and any(target.measure.startswith(SEAT) for target in targets):
                raise BadInput(f"{one.name} changes the seats, and so their fair share: balance each number apart")
    return ranges


def _start(name: str, game: Model) -> Any:
    head, _, cell = name.partition(".")
    if isinstance(game.rules, ContentRules) and head == "content" and cell:
        return game.rules.content.cell(cell)
    return game.rules.model_dump(mode="json").get(name)


def _playable(planner: Planner, cells: list[dict[str, Any]]) -> Model:
    """A value may be valid only along with others, so it is refused only if it is in each of these cells."""
    errors = []
    for cell in cells:
        try:
            return planner.match(cell, {}).game
        except BadInput as error:
            errors.append(in_cell(cell, error))
    raise errors[0]


@contextmanager
def _connected(settings: Balance) -> Iterator[Balance]:
    """One connection to Ray serves every round."""
    if settings.backend != "ray":
        yield settings
        return
    from meeplegym.evaluation.workers.cluster import Cluster

    with closing(Cluster(Parcel.of(None, {}), settings.address, settings.workers)):
        yield settings.model_copy(update={"address": None})


def _write_pack(folder: Path, game: Model) -> None:
    """Whole or not at all, and never over one that the user may have edited since."""
    if isinstance(game.rules, ContentRules) and "content" in changed_rules(game) and not (folder / PACK).exists():
        with tempfile.TemporaryDirectory(prefix=".", dir=folder) as aside:
            write_pack(game.rules.content, Path(aside, PACK), game.name, only_changes=True).rename(folder / PACK)


def balance(
    game: Any,
    ranges: Mapping[str, Any] | None = None,
    targets: Any = None,
    *,
    progress: Progress | None = None,
    **settings: Any,
) -> Results:
    """Search rules and cells of content, within `ranges`, for the values that come nearest to `targets`.

    For example `balance("NerathBattle", {"defender_bonus": "-4..6"}, "fair_seats")`, or `{"win_rate": 0.6}`. `answer`
    has the values, and `verdict` says whether they met the targets on fresh set-ups. `game` may be a TOML config's
    path. docs/balance.md has the other `settings`.
    """
    checked = load_settings(Balance, game, "game", {"ranges": ranges, "targets": targets, **settings})
    planner = Planner(checked)
    start = planner.match({}, {"version": "start"})
    aims = read_targets(checked.targets, start, checked.tolerance)
    searched = _ranges(checked, planner, start.game, aims)
    with working_folder(checked, SEARCH_FILE) as folder, _connected(checked) as connected:
        confirmation = connected.model_copy(update={"episodes": checked.confirm or FINAL_LENGTH * checked.episodes})
        search = Search(folder, connected, searched, aims, checked.trials)
        total = search.planned_episodes + 2 * confirmation.episodes
        design, best = search.run(lambda done: progress and progress(done, total))
        answer = planner.match(cell_at(searched, best), {"version": "answer"})
        run_in(
            folder,
            "balance",
            read_plan(folder).design if (folder / PLAN_FILE).exists() else design,
            watched([start, answer], aims),
            search.budgeted(confirmation),
            lambda done, _: progress and progress(total - 2 * confirmation.episodes + done, total),
        )
        _write_pack(folder, answer.game)
    return Results(folder, temporary=checked.out is None)
