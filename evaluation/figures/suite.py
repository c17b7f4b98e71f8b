"""The standard suite's score."""

from collections import defaultdict

import numpy as np

from meeplegym.envs.core.data import Data
from meeplegym.evaluation.columns import Columns
from meeplegym.evaluation.statistics.intervals import mean_interval, outcome_interval
from meeplegym.evaluation.storage.plan import SuiteDesign, SuitePart
from meeplegym.evaluation.storage.store import Store


def _measures(part: SuitePart, columns: Columns) -> np.ndarray:
    """A capped game counts as lost, so that stalling cannot score."""
    if part.measure == "regret":
        return np.where(columns["ending"] == "cap", 2.0, columns.get("regret", 2.0))
    return np.where(columns["ending"] == "cap", -1, columns["outcome"])


def _scored(part: SuitePart, values: np.ndarray) -> Data:
    figures = Data(part.model_dump(exclude={"matches"}), episodes=len(values))
    if not len(values):
        return figures
    if part.measure == "regret":
        ends = np.clip(mean_interval(values) or (0, 2), 0, 2).tolist()
    else:
        ends = outcome_interval(int((values > 0).sum()), int((values < 0).sum()), len(values))
    score, *bounds = (100 * (one - part.random) / (part.strongest - part.random) for one in (values.mean(), *ends))
    return Data(figures, value=float(values.mean()), score=score, score_ci=sorted(bounds))


def summarise(store: Store[SuiteDesign]) -> Data:
    plan, measured = store.plan, defaultdict[str, list[np.ndarray]](list)
    for block in store.blocks():
        for part in plan.design.parts:
            measured[part.name] += [_measures(part, block[match]) for match in part.matches if match in block]
    parts = [_scored(one, np.concatenate(measured[one.name] or [np.zeros(0)])) for one in plan.design.parts]
    summary = Data(agent=plan.matches[0].agents[0].name, edition=plan.design.edition, seed=plan.matches[0].seed)
    summary.update(episodes=sum(part.episodes for part in parts), parts=parts)
    if all(part.episodes for part in parts):
        # The parts are independent, so the distances to their intervals' ends add in squares (Zou's method).
        scores, ends = np.array([part.score for part in parts]), np.array([part.score_ci for part in parts])
        below, above = np.linalg.norm(ends - scores[:, None], axis=0) / len(parts)
        summary.update(score=scores.mean(), score_ci=(scores.mean() - below, scores.mean() + above))
    return summary
