"""What agents noted about their moves, and the sums of their counts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.files import parse_json
from meeplegym.evaluation.storage.store import Store

Attempt = tuple[int, int, int, bool]  # a match, an episode, a seat, and whether the episode failed


def read_notes(store: Store[Any], *, with_text: bool = True) -> Iterator[Data]:
    source = f"a note in {store.folder}"
    for table in store.details("notes", () if with_text else ["text"]):
        for row in table.to_pylist():
            counts = parse_json(row["counts"], source, Data)
            if not all(isinstance(one, int | float) for one in counts.values()):
                raise BadInput(f"{source} has a count that is no number")
            yield Data(row, counts=counts, text=parse_json(row.get("text", "{}"), source, Data))


def tokens_used(store: Store[Any]) -> float:
    return float(sum(note.counts.get("tokens", 0) for note in read_notes(store, with_text=False)))


def _usage_of(agent: str, attempts: dict[Attempt, Counter[str]]) -> Data:
    """`totals` is all that was spent. The other figures leave out failed episodes that have been played again."""
    games, kept, totals = 0, Counter[str](), Counter[str]()
    for (*game, failed), counts in attempts.items():
        totals.update(counts)  # unlike +, it keeps a count of 0
        if not (failed and (*game, False) in attempts):
            games += 1
            kept.update(counts)
    return Data(
        agent=agent,
        games=games,
        totals=dict(sorted(totals.items())),
        per_game={name: total / games for name, total in sorted(kept.items())},
        unreadable_rate=kept["unreadable"] / kept["calls"] if kept["calls"] else None,
    )


def usage(store: Store[Any]) -> list[Data]:
    """For each agent that counted anything."""
    by_agent = defaultdict[str, dict[Attempt, Counter[str]]](dict)
    for note in read_notes(store, with_text=False):
        attempt = note.match, note.episode_index, note.seat, note.failed
        by_agent[note.agent].setdefault(attempt, Counter()).update(note.counts)
    return [_usage_of(agent, attempts) for agent, attempts in sorted(by_agent.items()) if any(attempts.values())]
