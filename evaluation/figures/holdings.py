"""Which seats had which pieces, as stored beside the episodes."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.evaluation.columns import Columns, seat_outcomes
from meeplegym.evaluation.storage.plan import MatchRecord
from meeplegym.evaluation.storage.store import Store


def win_shares(columns: Columns, match: MatchRecord) -> NDArray[np.float64]:
    """By episode and seat. Rivals who tie share one win, and a game that no rival won is NaN. Allies each have it."""
    wins = seat_outcomes(columns, len(match.agents)) > 0
    with np.errstate(invalid="ignore"):
        return np.asarray(wins / (1 if match.cooperative else wins.sum(1, keepdims=True)))


def holders_mean(by_seat: NDArray[Any], holders: NDArray[np.bool_]) -> NDArray[np.float64]:
    """By episode; NaN where there is no holder."""
    with np.errstate(invalid="ignore"):
        return np.asarray((by_seat * holders).sum(1) / holders.sum(1))


class Holders:
    """Pieces are named "TABLE.PIECE". `in_play` and `used` count episodes, by match and piece."""

    def __init__(self, store: Store[Any]) -> None:
        self._matches = store.plan.matches
        self.in_play, self.used = Counter[tuple[int, str]](), Counter[tuple[int, str]]()
        parts = defaultdict[tuple[int, str], list[NDArray[np.int64]]](list)
        for table in store.details("holdings"):
            grouped = table.group_by(["match", "piece"], use_threads=False)
            for one in grouped.aggregate([("episode_index", "list"), ("seats", "list"), ("used", "list")]).to_pylist():
                lists = [one["episode_index_list"], one["seats_list"], one["used_list"]]
                parts[one["match"], one["piece"]].append(np.array(lists))
        self._held = {}
        for key, some in parts.items():
            held = np.hstack(some)
            self._held[key] = held = held[:, np.unique(held[0], return_index=True)[1]]  # a copied file counts once
            self.in_play[key], self.used[key] = held.shape[1], int(held[2].sum())

    def favoured(self, match: int, piece: str, columns: Columns) -> NDArray[np.bool_]:
        """By episode and seat, who had the piece while some rival did not. Allies share whatever is in play."""
        bits, record = np.zeros((len(columns["seat"]), 1), np.int64), self._matches[match]
        if (held := self._held.get((match, piece))) is not None:
            _, here, there = np.intersect1d(columns["episode_index"], held[0], assume_unique=True, return_indices=True)
            bits[here, 0] = held[1, there]
        if record.cooperative:
            return np.repeat(bits != 0, len(record.agents), 1)
        had = (bits >> np.arange(len(record.agents)) & 1) > 0
        return np.asarray(had & ~had.all(1, keepdims=True))
