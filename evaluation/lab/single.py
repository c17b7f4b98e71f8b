"""The stored form and the summary of a single match: an evaluation or a dataset."""

from pathlib import Path

from meeplegym.envs.core.data import Data
from meeplegym.evaluation.lab import store as stored
from meeplegym.evaluation.lab.export import export_rows
from meeplegym.evaluation.lab.store import Store
from meeplegym.evaluation.matches import Columns
from meeplegym.evaluation.totals import Totals


def setting_of(match: Data) -> Data:
    """A match's record, in the words of an evaluation's summary."""
    opponent = match.agents[1].name if len(match.agents) > 1 else None
    return Data(game=match.game, rules=match.rules, agent=match.agents[0].name, opponent=opponent, seed=match.seed)


def summarise(store: Store) -> Data:
    totals, steps = Totals(), 0
    for block in store.blocks():
        totals.add(block[0])
        steps += int(block[0]["steps"].sum()) if "steps" in block[0] else 0
    extra = {"steps": steps, "noise": store.plan.design.noise} if store.plan.kind == "dataset" else {}
    return Data(setting_of(store.plan.matches[0]) | totals.summary() | extra)


def store_evaluation(folder: Path, summary: Data, columns: Columns) -> None:
    roles = ["agent", *["opponent"] * (summary.players - 1)]
    agents = [Data(name=summary[role], spec=summary[role], revision=summary[f"{role}_revision"]) for role in roles]
    kept = {name: summary[name] for name in ("game", "game_revision", "rules", "seed", "options", "position")}
    match = Data(kept, cooperative=summary.cooperative, agents=agents, labels={})
    indexes = columns["episode_index"]
    store = Store(folder, stored.new_plan("evaluation", None, int(indexes.max()) + 1, {}, [match]))
    stored.write_document(folder / stored.PLAN_FILE, store.plan)
    blocks = indexes // store.plan.block
    for block in range(int(blocks.max()) + 1):
        if (rows := blocks == block).any():
            store.add(0, {name: values[rows] for name, values in columns.items()})
            store.flush()
    export_rows(store, folder / "episodes.csv")
    stored.write_document(folder / stored.SUMMARY_FILE, summary)
