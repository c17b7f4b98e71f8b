"""Any kind of summary's heading and tables."""

from collections.abc import Callable, Iterator

from meeplegym.envs.core.data import Data
from meeplegym.evaluation.reports import balance
from meeplegym.evaluation.reports import tables as common
from meeplegym.evaluation.reports.tables import Table

_TABLES: dict[str, Callable[[Data], Iterator[Table]]] = {
    "tournament": common.tournament_tables,
    "comparison": common.comparison_tables,
    "sweep": common.sweep_tables,
    "suite": common.suite_tables,
    "exploit": common.exploit_tables,
    "balance": balance.balance_tables,
    "worth": balance.worth_tables,
}
_HEADINGS = {
    "suite": "The standard suite, played by {agent}",
    "exploit": "A best response to {agent} on {game}",
    "balance": "A search for balance in {game}, played by {agent}",
    "worth": "What each piece of {game} is worth to {agent}",
}


def tables(kind: str, summary: Data) -> Iterator[Table]:
    yield from _TABLES.get(kind, common.single_tables)(summary)
    yield from common.closing_tables(summary)


def heading(kind: str, summary: Data) -> str:
    if summary.get("title"):
        return str(summary.title)
    against = f" against {summary.opponent}" if summary.get("opponent") else ""
    if kind in _HEADINGS:
        rival = against * (summary.get("opponent") != summary.get("agent"))
        return _HEADINGS[kind].format(agent=summary.get("agent"), game=summary.get("game")) + rival
    games = ", ".join(game.name for game in summary.games) if kind == "tournament" else summary.game
    agent = f", {summary.agent}" if kind == "sweep" and summary.agent else ""
    return f"{kind.capitalize()} on {games}{agent}{against}"


def subheading(summary: Data) -> str:
    unfinished = "" if summary.get("finished", True) else " so far (the run is unfinished)"
    counts = f"{summary.episodes:,} episodes{unfinished}, seed {summary.seed}. Intervals are at 95%."
    return " ".join([counts, *summary.get("notes", ())])
