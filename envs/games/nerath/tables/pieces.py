"""The table of pieces, and the place that each takes among the actions."""

import re
from collections.abc import Iterator

from meeplegym.envs.games.nerath.tables.figures import DIE_SIDES, HERO_TYPES, Piece, PieceRow
from meeplegym.envs.games.nerath.tables.troops import ALL_TROOPS, HERO_LIMIT, Troop
from meeplegym.envs.kit import Mistake, Pack, Pieces, Sheet, per_pack, spoken

NAME_PATTERN = r"(?:[^\W\d]|[ '\u2019-])+"  # a digit or a comma would read as part of the army around it
_PLACES = {piece.name.lower(): piece for piece in Piece}
_REPLACEABLE = (Piece.FOOTSOLDIER, Piece.SIEGE_ENGINE, Piece.MONSTER, Piece.STORM_ELEMENTAL, Piece.DRAGON)
_REPLACEABLE_NAMES = ", ".join(piece.name.lower() for piece in _REPLACEABLE)


def _is_plain(row: PieceRow) -> bool:
    """The others have rules of their own, which no column shows."""
    return row.piece not in _PLACES or _PLACES[row.piece] in _REPLACEABLE


PIECES = Sheet(
    "pieces",
    PieceRow,
    key=("piece",),
    most=len(Piece),
    pieces=Pieces(
        costs=("cost",),
        benefits=("die", "first_strike", "durable", "attacking_dice", "sea_dice"),
        cosmetic=("land_bag", "sea_bag", "always_on_sale"),
        chosen=_is_plain,
    ),
    about=f"The actions have a place for each piece, so a new one takes the place of one that you remove: "
    f"{_REPLACEABLE_NAMES}. Only the dragon's place has two hit points. The four heroes and the warship must stay. A "
    "hero rolls one die, a d8 or larger, and only heroes enter dungeons.",
)


@per_pack
def piece_rows(pack: Pack) -> dict[Piece, PieceRow]:
    """By place. A piece that was removed, or a new one that finds no place, is left out."""
    placed = {_PLACES[key]: row for key, row in pack[PIECES].items() if key in _PLACES}
    for row in sorted((row for key, row in pack[PIECES].items() if key not in _PLACES), key=lambda row: -row.durable):
        free = [piece for piece in ((Piece.DRAGON,) if row.durable else _REPLACEABLE) if piece not in placed]
        placed |= dict.fromkeys(free[:1], row)
    return dict(sorted(placed.items()))


@per_pack
def troop_names(pack: Pack) -> list[str]:
    rows = piece_rows(pack)
    return [troop.named(rows[troop.piece].piece) if troop.piece in rows else troop.name for troop in ALL_TROOPS]


def _hero_mistakes(row: PieceRow) -> Iterator[tuple[str, str]]:
    if row.die == DIE_SIDES[0]:
        yield "die", "a hero must be able to pierce any armor. The nearest valid value is 8"
    for column in ("attacking_dice", "sea_dice"):
        if getattr(row, column) > 1:
            yield column, "a hero rolls one die, and gains more only by its levels"


def check_pieces(pack: Pack) -> Iterator[Mistake]:
    rows = piece_rows(pack)
    for piece in (*list(Piece)[:HERO_TYPES], Piece.WARSHIP):
        if piece not in rows:
            yield Mistake(PIECES, None, None, f"the {spoken(piece.name)} has rules of its own, so it must stay")
    for key, row in pack[PIECES].items():
        if not re.fullmatch(NAME_PATTERN, key):
            yield Mistake(PIECES, key, "piece", "a piece's name may hold only letters, spaces, ', - and _")
        if row not in rows.values():
            wanted = "the dragon, since no other place is durable" if row.durable else f"one of {_REPLACEABLE_NAMES}"
            yield Mistake(PIECES, key, None, f"the actions have no place for another piece: remove {wanted}")
    for piece, row in rows.items():
        if row.durable and piece != Piece.DRAGON:
            yield Mistake(PIECES, row.piece, "durable", "only the dragon, or a piece in its stead, can be durable")
        if Troop(piece).is_hero:
            yield from (Mistake(PIECES, row.piece, *found) for found in _hero_mistakes(row))
        most = HERO_LIMIT if Troop(piece).is_hero else 1 if piece == Piece.CASTLE else None
        for column in ("land_bag", "sea_bag"):
            if most is not None and getattr(row, column) > most:
                yield Mistake(PIECES, row.piece, column, f"a lot must fit in an army, so the limit is {most}")
    for column, place in (("on_land", "on land"), ("at_sea", "at sea without a berth")):
        alone = [row for piece, row in rows.items() if column == "on_land" or not Troop(piece).is_hero]
        for side in ("attacker", "defender"):
            if not any(getattr(row, column) in ("both", side) for row in alone):
                yield Mistake(PIECES, None, column, f"no piece can fight for the {side} {place}")
