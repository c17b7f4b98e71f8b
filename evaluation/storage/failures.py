"""The rows of failed episodes. They stay out of the Parquet files, which only grow, so a resume can replace them."""

from collections.abc import Collection, Sequence
from typing import Any

import pyarrow as pa

from meeplegym.evaluation.columns import prefix
from meeplegym.evaluation.storage.plan import EVERY_SEAT, UNRATED, FailedEpisode, MatchRecord, Plan

_UNKNOWN = {"regret": 2.0, "regret_decisions": 1, "regret_method": "exact"}  # the most that an episode can give away


def forfeited(match: MatchRecord, blamed: Collection[str], worst: float = -1.0) -> dict[str, Any]:
    """Each seat's outcome and return when these agents fail, for an episode of which nothing else is known."""
    losers = [match.cooperative or agent.name in blamed for agent in match.agents]
    row: dict[str, Any] = {}
    for place, loses in enumerate(losers):
        outcome = -1 if loses else int(len(losers) == 2)
        row |= {f"{prefix(place)}outcome": outcome, f"{prefix(place)}return": worst if loses else float(outcome)}
    return row


def _row(plan: Plan[Any], failure: FailedEpisode) -> dict[str, Any]:
    match = plan.matches[failure.match]
    seat, seats = match.options.get("seat"), len(match.agents)
    rated = range(1 if plan.kind in UNRATED else seats)
    row: dict[str, Any] = {"opponent_illegal_actions": 0, **({"steps": 0} if plan.kind == "dataset" else {})}
    row["seat"] = seat if seat in range(seats) else failure.episode_index % seats
    results = forfeited(match, [one.name for one in match.agents if failure.agent in (None, one.name)]) | failure.row
    for start in map(prefix, rated):
        row |= {start + name: 0 for name in ("decisions", "illegal_actions")}
        row |= {start + "seconds": 0.0} if plan.kind in EVERY_SEAT else {}
    unrated = tuple(prefix(place) for place in range(len(rated), seats))
    row |= {name: value for name, value in results.items() if not name.startswith(unrated)}
    return row | {"match": failure.match, "episode_index": failure.episode_index, "ending": "failure"}


def failed_rows(
    plan: Plan[Any], failures: Sequence[FailedEpisode], labels: Sequence[dict[str, str]], like: pa.Schema
) -> pa.Table:
    """With 0, or the worst, for each number that is not known, and the types of `like` for the columns that it has."""
    rows = [_row(plan, one) | labels[one.match] for one in failures]
    types = {one.name: one.type for one in like}
    names = dict.fromkeys([*types, *(name for row in rows for name in row)])
    unknown = {name: None if name.startswith(("vary.", "replay")) else _UNKNOWN.get(name, 0) for name in names}
    return pa.table({name: pa.array([row.get(name, unknown[name]) for row in rows], types.get(name)) for name in names})
