"""Any results folder's summary, from nothing but the folder."""

from collections.abc import Callable
from typing import Any

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.files import check_format
from meeplegym.evaluation.figures import balance, cells, comparison, single, standings, suite, worth
from meeplegym.evaluation.figures.setting import error_causes, notes_on
from meeplegym.evaluation.figures.usage import usage
from meeplegym.evaluation.storage import summaries
from meeplegym.evaluation.storage.plan import parsed
from meeplegym.evaluation.storage.store import SUMMARY_FILE, Store, as_data, read_document
from meeplegym.evaluation.storage.summaries import SUMMARY_VERSION, Summary

# What works out each kind's figures, and what its stored summary must hold.
_KINDS: dict[str, tuple[Callable[[Store[Any]], Data], type[Summary]]] = {
    "evaluation": (single.summarise_evaluation, summaries.SingleSummary),
    "dataset": (single.summarise_dataset, summaries.SingleSummary),
    "tournament": (standings.summarise, summaries.TournamentSummary),
    "comparison": (comparison.summarise, summaries.ComparisonSummary),
    "sweep": (cells.summarise, summaries.SweepSummary),
    "suite": (suite.summarise, summaries.SuiteSummary),
    "balance": (balance.summarise, summaries.BalanceSummary),
    "worth": (worth.summarise, summaries.WorthSummary),
    "exploit": (comparison.summarise_exploit, summaries.ExploitSummary),
}


def summary_of(store: Store[Any], *, finished: bool) -> Data:
    plan, failures = store.plan, store.failures()
    summarise, _ = _KINDS[plan.kind]
    head = {"format": f"meeplegym.{plan.kind}", "version": SUMMARY_VERSION, "meeplegym": plan.meeplegym}
    head |= {"title": plan.title, "notes": notes_on(plan.matches), "finished": finished, "errors": len(failures)}
    summary: Data = as_data(head | summarise(store) | {"usage": usage(store), "error_causes": error_causes(failures)})
    return summary


def _is_outdated(summary: Summary) -> bool:
    """A summary without `notes` was made when failed episodes counted in no figure, and capped ones as draws."""
    sides = [getattr(summary, name) for name in ("agent", "baseline") if hasattr(summary, "difference")]
    rated = [*sides, *(agent for game in getattr(summary, "games", ()) for agent in game.agents)]
    return "notes" not in summary.model_fields_set and bool(summary.errors or any(one.truncated for one in rated))


def read_summary(store: Store[Any]) -> Data:
    path, (_, shape) = store.folder / SUMMARY_FILE, _KINDS[store.plan.kind]
    if not path.exists():
        return summary_of(store, finished=False)
    document = read_document(path)
    check_format(document, store.plan.kind, SUMMARY_VERSION, path)
    remedy = ". Delete it, and the figures are worked out from the episodes"
    if _is_outdated(parsed(shape, document, path, remedy)):
        return summary_of(store, finished=True)
    summary: Data = as_data(document)
    return summary
