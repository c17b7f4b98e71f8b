"""Noting which rows of content came into each episode, and who had them."""

import operator
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from meeplegym.envs.content.packs import Pack
from meeplegym.envs.content.parameters import ContentRules
from meeplegym.envs.content.pieces import pieces_of
from meeplegym.envs.content.tables import Document, Table, table_named
from meeplegym.envs.core.game import Game
from meeplegym.envs.io.errors import BadInput, match_name
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.model import Model
from meeplegym.evaluation.matches.match import Match, Played

_SCHEMA = pa.schema(
    {"match": pa.int32(), "episode_index": pa.int64(), "piece": pa.string(), "seats": pa.int8(), "used": pa.bool_()}
)
_NOBODY = 6  # the bit for a piece that was in play and no seat's


def content_of(game: Model) -> Pack:
    if not isinstance(game.rules, ContentRules):
        raise BadInput(f"{game.name} has no units, cards or other data files: `sweep` measures its parameters")
    return game.rules.content


def is_tracked(game: Model, table: Table[Any]) -> bool:
    """Whether the game says who has this table's pieces."""
    return table.pieces is not None and type(game.loaded.game).holdings is not Game.holdings


def pieces_named(game: Model, name: str) -> tuple[Table[Any], list[str]]:
    """The table and the pieces that "units", "units.PIECE" or "units.ROW" stands for."""
    pack = content_of(game)
    head, _, row = name.removeprefix("content.").partition(".")
    table = table_named(head, [one for one in pack.content.tables if not isinstance(one, Document)])
    pieces = pieces_of(pack, table)
    by_name = {key: piece for piece, keys in pieces.items() for key in keys} | {piece: piece for piece in pieces}
    return table, [by_name[match_name(row, by_name, f"row of {table.file}")]] if row else list(pieces)


def _events(entries: NDArray[np.void], *kinds: int) -> Iterator[Sequence[int]]:
    wanted = entries[reduce(operator.or_, (entries["kind"] == int(kind) for kind in kinds))]
    return ((kind, *numbers) for kind, numbers in zip(wanted["kind"].tolist(), wanted["values"].tolist(), strict=True))


@dataclass(frozen=True)
class HoldingsMeter:
    """A watcher of the match with this number. `pieces` are "TABLE.PIECE"; without them, it notes every piece."""

    number: int
    pieces: Sequence[str] | None = None

    def _names(self, pack: Pack) -> Mapping[tuple[str, str], str]:
        return {
            (table.name, key): f"{table.name}.{piece}"
            for table in pack.content.tables
            for piece, keys in pieces_of(pack, table).items()
            for key in keys
            if self.pieces is None or f"{table.name}.{piece}" in self.pieces
        }

    def __call__(self, match: Match, batch: Batch, played: Played) -> None:
        names, rows = self._names(content_of(match.game)), []
        for slot, episode in enumerate(played.columns["episode_index"].tolist()):
            loaded, seats, used = batch.model_at(slot).loaded, defaultdict[str, int](int), set()
            for held in loaded.game.holdings(loaded.record(batch.state(slot)), partial(_events, batch.entries(slot))):
                if piece := names.get((held.table, held.key)):
                    seats[piece] |= 1 << (_NOBODY if held.seat is None else held.seat)
                    used.add(piece if held.used else "")
            rows += [(self.number, episode, piece, bits, piece in used) for piece, bits in seats.items()]
        if rows:
            played.details["holdings"] = pa.table([*map(list, zip(*rows, strict=True))], schema=_SCHEMA)
