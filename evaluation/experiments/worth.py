"""`meeplegym.worth`: a match with all the content, and one without each piece, on the same set-ups."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import Field, field_validator

from meeplegym.envs.content.pieces import dominates, pieces_of
from meeplegym.envs.content.tables import REMOVE, Document, Table
from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.envs.runtime.model import Model
from meeplegym.evaluation.experiments.experiment import check_match_count, run_experiment
from meeplegym.evaluation.experiments.settings import SelfPlay, load_settings
from meeplegym.evaluation.experiments.sweep import Planner
from meeplegym.evaluation.figures.holdings import Holders
from meeplegym.evaluation.matches.holdings import HoldingsMeter, content_of, is_tracked, pieces_named
from meeplegym.evaluation.results import Results
from meeplegym.evaluation.storage.plan import Piece, WorthDesign
from meeplegym.evaluation.storage.store import Store
from meeplegym.evaluation.workers.runner import Progress, Runner


class Worth(SelfPlay):
    of: list[str] = Field([], description="Tables, or rows as TABLE.ROW; by default every unit, card and skill.")
    alpha: float = Field(0.05, ge=1e-9, le=0.5, description="The most that the chance of any false flag may be.")

    @field_validator("of", mode="before")
    @classmethod
    def _listed(cls, given: object) -> object:
        return [given] if isinstance(given, str) else given


def _wanted(game: Model, names: Sequence[str]) -> list[tuple[Table[Any], str]]:
    tables = [one for one in content_of(game).content.tables if not isinstance(one, Document)]
    names = names or [one.name for one in [one for one in tables if one.pieces] or tables]
    named = (pieces_named(game, name) for name in names)
    if not (wanted := list(dict.fromkeys((table, piece) for table, pieces in named for piece in pieces))):
        raise BadInput(f"{game.name} has no rows there to measure")
    return wanted


def _cause(error: BadInput) -> str:
    """The first of the pack's mistakes."""
    lines = str(error).splitlines()
    return lines[len(lines) > 1].removeprefix("- ").partition(" Did you mean")[0]


def _only_those_in_play(runner: Runner, store: Store[WorthDesign]) -> None:
    """Most of a rule set's pieces may have no part in one of its games."""
    runner.play(0, store.plan.episodes, [0])
    seen, removable = Holders(store).in_play, [one for one in store.plan.design.pieces if one.match]
    wanted = [one.match or 0 for one in removable if not one.tracked or seen[0, f"{one.table}.{one.name}"]]
    runner.skip(len(removable) - len(wanted))
    runner.play(0, store.plan.episodes, wanted)


def worth(
    game: Any, of: str | Sequence[str] | None = None, *, progress: Progress | None = None, **settings: Any
) -> Results:
    """Measure each unit, card or skill: its `effect` on the win rate, how often it is used, and its `flags`.

    `of` narrows that to some tables or rows, as in `["units.ogres", "cards"]`. `game` may be a TOML config's path.
    docs/balance.md has the other `settings`.
    """
    checked = load_settings(Worth, game, "game", {"of": of, **settings})
    if checked.position is not None:
        raise BadInput("a position holds the pieces that it was made with, so leave it out, and set rules instead")
    if find_name("content", (name.partition(".")[0] for name in checked.vary or ())):
        raise BadInput("worth takes pieces out of one pack, so the content cannot be drawn for each episode")
    planner = Planner(checked)
    matches = [replace(planner.match({}, {"without": ""}), watchers=[HoldingsMeter(0)])]
    pack, wanted, pieces = content_of(matches[0].game), _wanted(matches[0].game, checked.of), []
    check_match_count(len(wanted) + 1)
    for table, name in wanted:
        rivals, needed = pieces_of(pack, table), None
        removal = {f"content.{table.name}": {key: {REMOVE: True} for key in rivals[name]}}
        try:
            matches.append(planner.match(removal, {"without": f"{table.name}.{name}"}))
        except BadInput as error:
            needed = _cause(error)
        pieces.append(
            Piece(
                table=table.name,
                name=name,
                rows=rivals[name],
                match=None if needed else len(matches) - 1,
                needed=needed,
                tracked=is_tracked(matches[0].game, table),
                dominated_by=[one for one in rivals if dominates(pack, table, rivals[one], rivals[name])],
            )
        )
    design = WorthDesign(pieces=pieces, alpha=checked.alpha)
    return run_experiment("worth", design, matches, checked, progress, _only_those_in_play)
