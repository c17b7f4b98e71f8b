"""What agents noted about their moves, and the sums of their counts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.files import parse_json
from meeplegym.evaluation.storage.store import Store


def read_notes(store: Store[Any], *, with_text: bool = True) -> Iterator[Data]:
    source = f"a note in {store.folder}"
    for table in store.details("notes", () if with_text else ["text"]):
        for row in table.to_pylist():
            counts = parse_json(row["counts"], source, Data)
            if not all(isinstance(one, int | float) for one in counts.values()):
                raise BadInput(f"{source} has a count that is no number")
            yield Data(row, counts=counts, text=parse_json(row.get("text", "{}"), source, Data))


def usage(store: Store[Any]) -> list[Data]:
    """For each agent that counted anything. A failed episode that was played again counts twice, as it cost twice."""
    totals, games = defaultdict[str, Counter[str]](Counter), defaultdict(set)
    for note in read_notes(store, with_text=False):
        totals[note.agent].update(note.counts)
        games[note.agent].add((note.match, note.episode_index, note.seat, note.failed))
    return [
        Data(
            agent=agent,
            games=len(games[agent]),
            totals=dict(sorted(counts.items())),
            per_game={name: total / len(games[agent]) for name, total in sorted(counts.items())},
            unreadable_rate=counts["unreadable"] / counts["calls"] if counts["calls"] else None,
        )
        for agent, counts in sorted(totals.items())
        if counts
    ]
