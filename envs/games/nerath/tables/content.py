"""Each game's data files, and what must hold across the rows of guardians and treasures."""

import re
from collections.abc import Iterator
from pathlib import Path

from meeplegym.envs.games.nerath.tables import figures
from meeplegym.envs.games.nerath.tables.figures import Effect, GuardianRow, TreasureRow
from meeplegym.envs.games.nerath.tables.pieces import PIECES, check_pieces
from meeplegym.envs.kit import Content, Mistake, Pack, Pieces, Sheet, find_name

DATA = Path(__file__).parents[1] / "data"
FIRST_GUARDIANS = DATA / "packs" / "revision_1"  # weaker ones, against which no party needs a priest
NO_GUARDIAN_NAME, FACE_DOWN_NAME = "none", "face-down"
DESCRIBED = re.compile(r"(\d{1,4})d(\d{1,4})\b(.*)", re.IGNORECASE)  # a guardian that is given by its figures
_LEAST_TOKENS = figures.DUNGEONS * figures.MOST_GUARDS
# Over the whole deck. With more wands, a volley would have too many outcomes to list.
_MOST_IN_ALL = {"wand": 12, "ward": 100, "income": 100}

GUARDIANS = Sheet(
    "guardians",
    GuardianRow,
    key=("name",),
    most=figures.GUARDIAN_KINDS,
    pieces=Pieces(),
    about=f"A face-down guardian is any token that is not face up elsewhere. There must be {_LEAST_TOKENS} or more.",
)
TREASURES = Sheet(
    "treasures",
    TreasureRow,
    key=("name",),
    most=figures.TREASURE_KINDS,
    pieces=Pieces(),
    about="The deck from which each win draws. Over all its cards, the amounts may come to "
    + ", ".join(f"{most} for `{effect}`" for effect, most in _MOST_IN_ALL.items())
    + ". The observation has a number for each built-in treasure; a new one takes that of one that you remove, and "
    "otherwise shows only in its effects.",
    glossary={"Effects": Effect.glossary()},
)


def _check_dungeons(pack: Pack) -> Iterator[Mistake]:
    yield from check_pieces(pack)
    for name in pack[GUARDIANS]:
        if find_name(name, (NO_GUARDIAN_NAME, FACE_DOWN_NAME)) or DESCRIBED.fullmatch(name):
            yield Mistake(GUARDIANS, name, "name", f"{name!r} means something else where guardians are listed")
    if (tokens := sum(row.copies for row in pack[GUARDIANS].values())) < _LEAST_TOKENS:
        yield Mistake(GUARDIANS, None, "copies", f"there are {tokens} tokens, and full dungeons need {_LEAST_TOKENS}")
    for effect, most in _MOST_IN_ALL.items():
        rows = [row for row in pack[TREASURES].values() if row.effect == effect]
        if (total := sum(row.copies * row.amount for row in rows)) > most:
            message = f"copies times amount come to {total} for {effect!r}, and the limit is {most}"
            yield Mistake(TREASURES, None, "copies", f"{message}: take some out of {', '.join(r.name for r in rows)}")


BATTLE_CONTENT = Content(DATA, [PIECES], check_pieces)
DELVE_CONTENT = Content(DATA, [PIECES, GUARDIANS, TREASURES], _check_dungeons)
