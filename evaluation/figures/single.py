"""The summary of a single match: an evaluation or a dataset."""

from meeplegym.envs.core.data import Data
from meeplegym.evaluation.columns import joined
from meeplegym.evaluation.figures.regret import REGRET_COLUMNS, summarise_regret
from meeplegym.evaluation.figures.setting import setting_of
from meeplegym.evaluation.statistics.totals import Totals
from meeplegym.evaluation.storage.plan import DatasetDesign, EvaluationDesign
from meeplegym.evaluation.storage.store import Store


def summarise_evaluation(store: Store[EvaluationDesign]) -> Data:
    match, totals, regrets = store.plan.matches[0], Totals(), []
    for block in store.blocks():
        totals.add(block[0])
        if set(REGRET_COLUMNS) <= block[0].keys():
            regrets.append({name: block[0][name] for name in REGRET_COLUMNS})
    return Data(
        setting_of(match),
        **match.model_dump(include={"game_revision", "cooperative", "options", "position"}),
        players=len(match.agents),
        agent_revision=match.agents[0].revision,
        opponent_revision=match.agents[1].revision if len(match.agents) > 1 else None,
        **totals.summary(),
        **({"regret": summarise_regret(store, joined(regrets))} if regrets else {}),
    )


def summarise_dataset(store: Store[DatasetDesign]) -> Data:
    totals, steps = Totals(), 0
    for block in store.blocks():
        totals.add(block[0])
        steps += int(block[0]["steps"].sum())
    return Data(setting_of(store.plan.matches[0]), **totals.summary(), steps=steps, noise=store.plan.design.noise)
