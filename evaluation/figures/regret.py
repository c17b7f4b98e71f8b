"""The summary of an agent's regret."""

import json
from collections import defaultdict
from typing import Any

import numpy as np

from meeplegym.envs.core.data import Data
from meeplegym.evaluation.columns import Columns
from meeplegym.evaluation.statistics.intervals import mean_interval
from meeplegym.evaluation.storage.store import Store
from meeplegym.evaluation.storage.summaries import BLUNDERS_LISTED

REGRET_COLUMNS = ("episode_index", "regret", "regret_decisions", "regret_method")


def _blunders(store: Store[Any]) -> list[Data]:
    found: dict[tuple[str, str], Data] = {}
    rows = [row for table in store.details("blunders") for row in table.to_pylist()]
    for row in sorted(rows, key=lambda row: (-round(row["loss"], 9), row["episode_index"])):
        if len(found) < BLUNDERS_LISTED:
            found.setdefault((row["position"], row["played"]), Data(row, position=json.loads(row["position"])))
    return list(found.values())


def _amounts(store: Store[Any], episodes: list[int]) -> dict[str, dict[str, np.ndarray]]:
    """By what is counted and by kind, an amount for each episode."""
    places = {episode: place for place, episode in enumerate(episodes)}
    amounts: dict[str, dict[str, np.ndarray]] = defaultdict(lambda: defaultdict(lambda: np.zeros(len(places))))
    for row in (row for table in store.details("regrets") for row in table.to_pylist()):
        if row["episode_index"] in places:
            amounts[row["what"]][row["kind"]][places[row["episode_index"]]] = row["amount"]
    return amounts


def summarise_regret(store: Store[Any], columns: Columns) -> Data | None:
    judged = columns["regret_method"] != ""
    if not judged.any():
        return None
    totals, decisions = columns["regret"][judged], columns["regret_decisions"][judged]
    per_decision = float(totals.sum() / max(decisions.sum(), 1))
    # Decisions within an episode are not independent, so the interval is that of a ratio of episode means.
    spread = per_decision + (totals - per_decision * decisions) / max(float(decisions.mean()), 1e-12)
    amounts = _amounts(store, columns["episode_index"][judged].tolist())
    by_kind = [
        Data(
            kind=kind,
            per_episode=losses.mean(),
            per_episode_ci=mean_interval(losses),
            decisions=amounts["decisions"][kind].mean(),
        )
        for kind, losses in sorted(amounts["loss"].items())
    ]
    never = [
        Data(kind=kind, advised=one.mean())
        for kind, one in sorted(amounts["advised"].items())
        if kind not in amounts["played"]
    ]
    return Data(
        exact=bool((columns["regret_method"][judged] == "exact").all()),
        episodes=len(totals),
        per_decision=per_decision,
        per_decision_ci=mean_interval(spread),
        per_episode=float(totals.mean()),
        per_episode_ci=mean_interval(totals),
        by_kind=sorted(by_kind, key=lambda one: -one.per_episode),
        never_played=sorted(never, key=lambda one: -one.advised),
        blunders=_blunders(store),
    )
