"""The summary of a single match: an evaluation or a dataset."""

import json
from typing import Any

from meeplegym.envs.core.data import Data
from meeplegym.evaluation.columns import Columns, joined
from meeplegym.evaluation.figures.setting import setting_of
from meeplegym.evaluation.statistics.intervals import mean_interval
from meeplegym.evaluation.statistics.totals import Totals
from meeplegym.evaluation.storage.plan import DatasetPlan, EvaluationPlan
from meeplegym.evaluation.storage.store import Store
from meeplegym.evaluation.storage.summaries import BLUNDERS_LISTED


def _blunders(store: Store[Any]) -> list[Data]:
    found: dict[tuple[str, str], Data] = {}
    rows = [row for table in store.details("blunders") for row in table.to_pylist()]
    for row in sorted(rows, key=lambda row: (-round(row["loss"], 9), row["episode_index"])):
        if len(found) < BLUNDERS_LISTED:
            found.setdefault((row["position"], row["played"]), Data(row, position=json.loads(row["position"])))
    return list(found.values())


def _regret(store: Store[Any], columns: Columns) -> Data:
    totals, decisions = columns["regret"], columns["regret_decisions"]
    per_decision = float(totals.sum() / max(decisions.sum(), 1))
    # Decisions within an episode are not independent, so the interval is that of a ratio of episode means.
    spread = per_decision + (totals - per_decision * decisions) / max(float(decisions.mean()), 1e-12)
    return Data(
        per_decision=per_decision,
        per_decision_ci=mean_interval(spread),
        per_episode=float(totals.mean()),
        per_episode_ci=mean_interval(totals),
        blunders=_blunders(store),
    )


def summarise_evaluation(store: Store[EvaluationPlan]) -> Data:
    match, totals, regrets = store.plan.matches[0], Totals(), []
    for block in store.blocks():
        totals.add(block[0])
        if {"regret", "regret_decisions"} <= block[0].keys():
            regrets.append({name: block[0][name] for name in ("regret", "regret_decisions")})
    return Data(
        setting_of(match),
        **match.model_dump(include={"game_revision", "cooperative", "options", "position"}),
        players=len(match.agents),
        agent_revision=match.agents[0].revision,
        opponent_revision=match.agents[1].revision if len(match.agents) > 1 else None,
        **totals.summary(),
        **({"regret": _regret(store, joined(regrets))} if regrets else {}),
    )


def summarise_dataset(store: Store[DatasetPlan]) -> Data:
    totals, steps = Totals(), 0
    for block in store.blocks():
        totals.add(block[0])
        steps += int(block[0]["steps"].sum())
    return Data(setting_of(store.plan.matches[0]), **totals.summary(), steps=steps, noise=store.plan.design.noise)
