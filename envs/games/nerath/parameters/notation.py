"""Armies and guardians as users write them: "2 fighter L3, wizard" and "troll, 3d10 armor 7"."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from pydantic import ValidationInfo

from meeplegym.envs.games.nerath.tables.content import DESCRIBED, FACE_DOWN_NAME, GUARDIANS
from meeplegym.envs.games.nerath.tables.figures import MOST_GUARDS, TO_HIT, GuardianRow, Piece
from meeplegym.envs.games.nerath.tables.pieces import NAME_PATTERN, piece_rows
from meeplegym.envs.games.nerath.tables.troops import ALL_TROOPS, LEVELS, MOST_OF_A_KIND, Troop
from meeplegym.envs.kit import BadInput, Pack, find_name, match_name, spoken, validated

_SEPARATOR = re.compile(r"[,;+\n]")
_COUNTED = re.compile(r"(?:(\d{1,4})(?:\s*x\s+|x|\s+))?(.+)", re.IGNORECASE)
_TROOP = re.compile(
    rf"({NAME_PATTERN}?)(?:[ _-]*l(?:evel)?\s*(\d{{1,4}}))?(?:[ _-]*w(?:ounds?)?\s*(\d{{1,4}}))?", re.IGNORECASE
)
_TRAIT = re.compile(r"(armou?r|gold)\s*(\d{1,4})|first[ _-]?strike", re.IGNORECASE)


def _entries(given: object, example: str) -> list[tuple[int, str]]:
    """Each entry's count and the rest of it."""
    if isinstance(given, Mapping):
        given = [f"{count} {name}" for name, count in given.items()]
    if isinstance(given, list | tuple):
        given = ",".join(map(str, given))
    if not isinstance(given, str):
        raise BadInput(f'write it as text, with commas between the entries, as in "{example}"')
    found = (_COUNTED.fullmatch(" ".join(entry.split())) for entry in _SEPARATOR.split(given))
    return [(int(entry[1] or 1), entry[2]) for entry in found if entry and int(entry[1] or 1)]


def _name(word: str, names: Iterable[str], what: str) -> str:
    known = list(names)
    return find_name(word, known) or find_name(word.lower().removesuffix("s"), known) or match_name(word, known, what)


def _troop(entry: str, pack: Pack, usual_level: int) -> tuple[Troop, bool]:
    """The troop, and whether the entry states its level."""
    parts = _TROOP.fullmatch(entry)
    if parts is None:
        raise BadInput(f'cannot read {entry!r}: write a count, a piece and a hero\'s level, as in "2 fighter L3"')
    places = {row.piece: piece for piece, row in piece_rows(pack).items()}
    word = find_name(parts[1], places) or re.sub("(?i)^cleric", "priest", parts[1])
    piece = places[_name(word, places, "piece")]
    level = int(parts[2] or (usual_level if Troop(piece).is_hero else 1))
    if Troop(piece, level) not in ALL_TROOPS:
        raise BadInput(f"cannot read {entry!r}: only heroes have levels, from 1 to {LEVELS}")
    troop = Troop(piece, level, int(parts[3] or 0))
    if troop not in ALL_TROOPS:
        raise BadInput(
            f"cannot read {entry!r}: a fighter has fewer wounds than levels, and a durable piece one at most"
        )
    return troop, parts[2] is not None


def read_army(given: object, pack: Pack, usual_level: int = 1) -> dict[Troop, int]:
    counts: Counter[Troop] = Counter()
    for count, entry in _entries(given, "2 fighter L3, wizard"):
        counts[_troop(entry, pack, usual_level)[0]] += count
    for piece, row in piece_rows(pack).items():
        total = sum(count for troop, count in counts.items() if troop.piece == piece)
        most = 1 if piece == Piece.CASTLE else MOST_OF_A_KIND
        if total > most:
            raise BadInput(f"an army can have {most} of the piece {spoken(row.piece)!r} at most, not {total}")
    return dict(counts)


def _counted(counts: Mapping[str, int]) -> str:
    """A name that begins with a number needs its count, or the number would be read as one."""
    bare = {name for name, count in counts.items() if count == 1 and not re.match(r"\d+[x\s]", name)}
    return ", ".join(name if name in bare else f"{count} {name}" for name, count in counts.items())


def army_text(army: Mapping[Troop, int], pack: Pack) -> str:
    return _counted({troop.named(piece_rows(pack)[troop.piece].piece): count for troop, count in army.items()})


def spelled_army(given: object, info: ValidationInfo) -> str | None:
    """An army that has yet to fight, in its standard spelling. A level that is left out stays out."""
    if given is None:
        return None
    pack = info.data["content"]
    if any(troop.wounds for troop in read_army(given, pack, LEVELS)):
        raise BadInput("an army starts unwounded: wounds belong in a position")
    counts: Counter[str] = Counter()
    for (troop, levelled), count in sorted((_troop(entry, pack, 1), count) for count, entry in _entries(given, "")):
        counts[troop.name if levelled and troop.is_hero else spoken(piece_rows(pack)[troop.piece].piece)] += count
    return _counted(counts)


def _described(dice: str, die: str, traits: str) -> GuardianRow:
    if _TRAIT.sub("", traits).strip():
        raise BadInput(f'cannot read {traits.strip()!r}: describe a guardian as in "3d10 armor 7 first strike gold 2"')
    figures: dict[str, object] = {"name": "", "copies": 0, "dice": int(dice), "die": int(die)}
    for word, number in _TRAIT.findall(traits):
        figures |= {word.lower().replace("armour", "armor"): int(number)} if word else {"first_strike": True}
    row = validated(GuardianRow, figures, "guardian's")
    name = f"{row.dice}d{row.die}" + f" armor {row.armor}" * (row.armor > TO_HIT) + " first strike" * row.first_strike
    return row.model_copy(update={"name": name + f" gold {row.gold}" * (row.gold > 0)})


def _written(row: GuardianRow | None) -> str:
    return _SEPARATOR.sub(" ", row.name) if row else FACE_DOWN_NAME


def read_guardians(given: object, pack: Pack) -> list[GuardianRow | None]:
    """None stands for a face-down guardian."""
    named = {_written(row): row for row in (None, *pack[GUARDIANS].values())}
    guardians: list[GuardianRow | None] = []
    for count, entry in _entries(given, "troll, orc horde"):
        parts = DESCRIBED.fullmatch(entry)
        guardians += count * [_described(*parts.groups()) if parts else named[_name(entry, named, "guardian")]]
    if not 1 <= len(guardians) <= MOST_GUARDS:
        raise BadInput(f"a dungeon has 1 to {MOST_GUARDS} guardians, not {len(guardians)}")
    return guardians


def spelled_guardians(given: object, info: ValidationInfo) -> str | None:
    if given is None:
        return None
    return _counted(Counter(spoken(_written(row)) for row in read_guardians(given, info.data["content"])))
