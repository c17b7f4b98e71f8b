"""What Python agents need that the state does not hold: each seat's recent events and its generator."""

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.core.chance import EVERYONE, Note, substream
from meeplegym.envs.runtime.slots import Stream
from meeplegym.envs.runtime.view import RawEvent

_ACTION, _DRAW = int(Note.ACTION), int(Note.DRAW)  # an enum is slow to read, and a game has thousands of entries


class Journal:
    """One episode's record, as its slot's entries are read out."""

    def __init__(self, key: int, players: int) -> None:
        self.key = key
        self.unread: list[list[RawEvent]] = [[] for _ in range(players)]
        self.entries: list[NDArray[np.void]] = []  # as they were written
        self.moves: list[tuple[int, int, list[int]]] = []  # each apply's mover, action and draws
        self.notes: list[tuple[int, int, dict[str, str | float]]] = []  # each with its move's number and its seat
        self.greeted: set[int] = set()  # the seats whose agents have been reset for this episode
        self._generators: dict[int, np.random.Generator] = {}

    def read(self, entries: NDArray[np.void]) -> None:
        self.entries.append(entries.copy())
        columns = (entries[name].tolist() for name in ("kind", "audience", "values"))
        for kind, audience, values in zip(*columns, strict=True):
            if kind == _ACTION:
                mover, action, chosen = values[:3]
                self.moves.append((mover, action, []))
                if chosen:
                    self.unread[mover].clear()
            elif kind == _DRAW:
                self.moves[-1][2].append(values[0])
            else:
                for seat, unread in enumerate(self.unread):
                    if audience in (EVERYONE, seat):
                        unread.append((kind, values))

    def keep(self, seat: int, notes: list[dict[str, str | float]]) -> None:
        """What an agent noted about the move that it is about to make."""
        self.notes += [(len(self.moves) + 1, seat, note) for note in notes]

    def generator(self, seat: int) -> np.random.Generator:
        if seat not in self._generators:
            self._generators[seat] = np.random.default_rng(substream(self.key, Stream.AGENT + seat) % 2**64)
        return self._generators[seat]
