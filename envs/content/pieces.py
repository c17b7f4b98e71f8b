"""A table's rows as the pieces that a player would pick up, and which of those are plainly worse than others."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from meeplegym.envs.content.packs import Pack
from meeplegym.envs.content.tables import Pieces, Sheet, Table


def pieces_of(pack: Pack, table: Table[Any]) -> dict[str, list[str]]:
    """Each piece's rows, by its name, which is its row's key unless several go together."""
    together, groups = (table.pieces or Pieces()).together, defaultdict[str, list[str]](list)
    for key, row in pack.rows[table.name].items():
        groups[(together and together(row)) or key].append(key)
    return dict(groups)


def _lead(table: Table[Any], better: Any, worse: Any) -> int | None:
    """In how many costs and benefits a row leads another; None if it trails in one, or is another kind of thing."""
    declared, lead = table.pieces or Pieces(), 0
    if declared.chosen and not (declared.chosen(better) and declared.chosen(worse)):
        return None
    ignored = {*declared.cosmetic, *(table.key if isinstance(table, Sheet) and len(table.key) == 1 else ())}
    for column in table.row.model_fields.keys() - ignored:
        ours, theirs = getattr(better, column), getattr(worse, column)
        if ours == theirs:
            continue
        ranked = column in (*declared.costs, *declared.benefits) and None not in (ours, theirs)
        if not ranked or (ours > theirs) != (column in declared.benefits):
            return None
        lead += 1
    return lead


def dominates(pack: Pack, table: Table[Any], better: Sequence[str], worse: Sequence[str]) -> bool:
    """Whether each row of one piece has a row of the other that is as good, and one of them a better."""
    rows = pack.rows[table.name]
    leads = [[lead for key in better if (lead := _lead(table, rows[key], rows[one])) is not None] for one in worse]
    return all(leads) and any(map(max, leads))
