"""Any results folder's summary, from nothing but the folder."""

from collections.abc import Callable
from typing import Any

from meeplegym.envs.core.data import Data
from meeplegym.evaluation.figures import balance, cells, comparison, single, standings, suite, worth
from meeplegym.evaluation.figures.setting import error_causes, notes_on
from meeplegym.evaluation.figures.usage import usage
from meeplegym.evaluation.storage.store import Store, as_data
from meeplegym.evaluation.storage.summaries import SUMMARY_VERSION

_FIGURES: dict[str, Callable[[Store[Any]], Data]] = {
    "evaluation": single.summarise_evaluation,
    "dataset": single.summarise_dataset,
    "tournament": standings.summarise,
    "comparison": comparison.summarise,
    "sweep": cells.summarise,
    "suite": suite.summarise,
    "balance": balance.summarise,
    "worth": worth.summarise,
    "exploit": comparison.summarise_exploit,
}


def summary_of(store: Store[Any], *, finished: bool) -> Data:
    plan, failures = store.plan, store.failures()
    head = {"format": f"meeplegym.{plan.kind}", "version": SUMMARY_VERSION, "meeplegym": plan.meeplegym}
    head |= {"title": plan.title, "notes": notes_on(plan.matches), "finished": finished, "errors": len(failures)}
    summary: Data = as_data(
        head | _FIGURES[plan.kind](store) | {"usage": usage(store), "error_causes": error_causes(failures)}
    )
    return summary
