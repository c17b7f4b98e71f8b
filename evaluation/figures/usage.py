"""What agents noted about their moves, and the sums of their counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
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


def _per_game(attempts: dict[Attempt, Counter[str]]) -> tuple[int, Counter[str]]:
    """The games, and their counts, without failed episodes that have been played again."""
    kept = [counts for (*game, failed), counts in attempts.items() if not (failed and (*game, False) in attempts)]
    return len(kept), _summed(kept)


def _summed(counters: Iterable[Counter[str]]) -> Counter[str]:
    total = Counter[str]()
    for counts in counters:
        total.update(counts)  # unlike +, it keeps a count of 0
    return total


def usage(store: Store[Any]) -> list[Data]:
    """For each agent that counted anything. `totals` is all that was spent, failed attempts included."""
    by_agent = defaultdict[str, dict[Attempt, Counter[str]]](dict)
    for note in read_notes(store, with_text=False):
        attempt = note.match, note.episode_index, note.seat, note.failed
        by_agent[note.agent].setdefault(attempt, Counter()).update(note.counts)
    found = []
    for agent, attempts in sorted(by_agent.items()):
        (games, counts), totals = _per_game(attempts), _summed(attempts.values())
        if totals:
            per_game = {name: total / games for name, total in sorted(counts.items())}
            rate = counts["unreadable"] / counts["calls"] if counts["calls"] else None
            found.append(
                Data(
                    agent=agent,
                    games=games,
                    totals=dict(sorted(totals.items())),
                    per_game=per_game,
                    unreadable_rate=rate,
                )
            )
    return found
