"""A search for balance: how far a trial is from its targets, and the confirmation's summary."""

import math
from collections.abc import Mapping, Sequence

from meeplegym.envs.core.data import Data
from meeplegym.evaluation.figures.measures import measured
from meeplegym.evaluation.figures.setting import setting_of
from meeplegym.evaluation.storage.plan import BalanceDesign, Measured, Target
from meeplegym.evaluation.storage.store import Store

MOST_UNSETTLED = 0.05  # of the games. A mean says nothing of how a capped game would have gone on.


def _band(target: Target) -> tuple[float, float]:
    return -math.inf if target.low is None else target.low, math.inf if target.high is None else target.high


def miss(targets: Sequence[Target], figures: Mapping[str, Measured]) -> float | None:
    """By each interval's further end, so that noise and stalling never look like a hit. None without a figure."""
    misses = []
    for target in targets:
        if (figure := figures.get(target.measure)) is None or figure.ci is None:
            return None
        low, high = _band(target) if target.goal is None else (target.goal, target.goal)
        stalling = max(figure.unsettled / figure.games - MOST_UNSETTLED, 0.0)
        misses.append(max(low - figure.ci[0], figure.ci[1] - high, 0.0) / target.scale + stalling)
    return math.hypot(*misses)


def verdict(target: Target, figure: Measured | None) -> str:
    if figure is None or figure.ci is None:
        return "undecided"
    (low, high), (least, most) = figure.ci, _band(target)
    if high < least or low > most:
        return "missed"
    return "met" if least <= low and high <= most and figure.unsettled <= MOST_UNSETTLED * figure.games else "undecided"


def summarise(store: Store[BalanceDesign]) -> Data:
    plan, design = store.plan, store.plan.design
    start, answer = measured(store, [target.measure for target in design.targets])
    targets = [
        Data(
            target.model_dump(exclude={"scale"}),
            start=start[target.measure].model_dump() if target.measure in start else None,
            answer=answer[target.measure].model_dump() if target.measure in answer else None,
            verdict=verdict(target, answer.get(target.measure)),
        )
        for target in design.targets
    ]
    verdicts = {target.verdict for target in targets}
    return Data(
        setting_of(plan.matches[1]),
        **design.model_dump(exclude={"targets"}),
        episodes=sum(len(columns["seat"]) for block in store.blocks() for columns in block.values()),
        changed_rules=plan.matches[1].changed_rules,
        targets=targets,
        verdict=next(one for one in ("missed", "undecided", "met") if one in verdicts),
    )
