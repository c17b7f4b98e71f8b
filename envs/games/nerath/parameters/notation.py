"""Armies and guardians as users write them: "2 fighter L3, wizard" and "troll, 3d10 armor 7"."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from meeplegym.envs.games.nerath.tables.figures import MOST_GUARDS, TO_HIT, GuardianRow, Piece, guardian_rows
from meeplegym.envs.games.nerath.tables.troops import ALL_TROOPS, LEVELS, MOST_OF_A_KIND, Troop
from meeplegym.envs.kit import BadInput, find_name, match_name, spoken, validated

FACE_DOWN_NAME = "face-down"
_COUNTED = re.compile(r"(?:(\d{1,4})(?:\s*x\s*|\s+))?(.+)", re.IGNORECASE)
_TROOP = re.compile(r"([a-z _-]+?)(?:[ _-]*l(?:evel)?\s*(\d{1,4}))?(?:[ _-]*w(?:ounds?)?\s*(\d{1,4}))?", re.IGNORECASE)
_DESCRIBED = re.compile(r"(\d{1,4})d(\d{1,4})\b(.*)", re.IGNORECASE)
_TRAIT = re.compile(r"(armou?r|gold)\s*(\d{1,4})|first[ _-]?strike", re.IGNORECASE)


def _entries(given: object, example: str) -> list[tuple[int, str]]:
    """Each entry's count and the rest of it."""
    if isinstance(given, Mapping):
        given = [f"{count} {name}" for name, count in given.items()]
    if isinstance(given, list | tuple):
        given = ",".join(map(str, given))
    if not isinstance(given, str):
        raise BadInput(f'write it as text, with commas between the entries, as in "{example}"')
    found = (_COUNTED.fullmatch(" ".join(entry.split())) for entry in re.split(r"[,;+\n]", given))
    return [(int(entry[1] or 1), entry[2]) for entry in found if entry and int(entry[1] or 1)]


def _name(word: str, names: Iterable[str], what: str) -> str:
    known = list(names)
    return find_name(word.lower().removesuffix("s"), known) or match_name(word, known, what)


def _troop(entry: str, usual_level: int) -> tuple[Troop, bool]:
    """The troop, and whether the entry states its level."""
    parts = _TROOP.fullmatch(entry)
    if parts is None:
        raise BadInput(f'cannot read {entry!r}: write a count, a piece and a hero\'s level, as in "2 fighter L3"')
    word = re.sub("(?i)^cleric", "priest", parts[1])
    piece = Piece[_name(word, (piece.name.lower() for piece in Piece), "piece").upper()]
    level = int(parts[2] or (usual_level if Troop(piece).is_hero else 1))
    if Troop(piece, level) not in ALL_TROOPS:
        raise BadInput(f"cannot read {entry!r}: only heroes have levels, from 1 to {LEVELS}")
    troop = Troop(piece, level, int(parts[3] or 0))
    if troop not in ALL_TROOPS:
        raise BadInput(f"cannot read {entry!r}: a fighter has fewer wounds than levels, and a dragon one at most")
    return troop, parts[2] is not None


def read_army(given: object, usual_level: int = 1) -> dict[Troop, int]:
    counts: Counter[Troop] = Counter()
    for count, entry in _entries(given, "2 fighter L3, wizard"):
        counts[_troop(entry, usual_level)[0]] += count
    for piece in Piece:
        total = sum(count for troop, count in counts.items() if troop.piece == piece)
        most = 1 if piece == Piece.CASTLE else MOST_OF_A_KIND
        if total > most:
            raise BadInput(f"an army can have {most} of the piece {spoken(piece.name)!r} at most, not {total}")
    return dict(counts)


def _counted(counts: Mapping[str, int]) -> str:
    return ", ".join(name if count == 1 else f"{count} {name}" for name, count in counts.items())


def army_text(army: Mapping[Troop, int]) -> str:
    return _counted({troop.name: count for troop, count in army.items()})


def spelled_army(given: object) -> str | None:
    """An army that has yet to fight, in its standard spelling. A level that is left out stays out."""
    if given is None:
        return None
    if any(troop.wounds for troop in read_army(given, LEVELS)):
        raise BadInput("an army starts unwounded: wounds belong in a position")
    counts: Counter[str] = Counter()
    for (troop, levelled), count in sorted((_troop(entry, 1), count) for count, entry in _entries(given, "")):
        counts[troop.name if levelled else spoken(troop.piece.name)] += count
    return _counted(counts)


def _described(dice: str, die: str, traits: str) -> GuardianRow:
    if _TRAIT.sub("", traits).strip():
        raise BadInput(f'cannot read {traits.strip()!r}: describe a guardian as in "3d10 armor 7 first strike gold 2"')
    figures: dict[str, object] = {"name": "", "dice": int(dice), "die": int(die)}
    for word, number in _TRAIT.findall(traits):
        figures |= {word.lower().replace("armour", "armor"): int(number)} if word else {"first_strike": True}
    row = validated(GuardianRow, figures, "guardian's")
    name = f"{row.dice}d{row.die}" + f" armor {row.armor}" * (row.armor > TO_HIT) + " first strike" * row.first_strike
    return row.model_copy(update={"name": name + f" gold {row.gold}" * (row.gold > 0)})


def read_guardians(given: object) -> list[GuardianRow | None]:
    """None stands for a face-down guardian."""
    named: dict[str, GuardianRow | None] = {FACE_DOWN_NAME: None} | {row.name: row for row in guardian_rows()}
    guardians: list[GuardianRow | None] = []
    for count, entry in _entries(given, "troll, orc horde"):
        parts = _DESCRIBED.fullmatch(entry)
        guardians += count * [_described(*parts.groups()) if parts else named[_name(entry, named, "guardian")]]
    if not 1 <= len(guardians) <= MOST_GUARDS:
        raise BadInput(f"a dungeon has 1 to {MOST_GUARDS} guardians, not {len(guardians)}")
    return guardians


def spelled_guardians(given: object) -> str | None:
    if given is None:
        return None
    return _counted(Counter(spoken(row.name) if row else FACE_DOWN_NAME for row in read_guardians(given)))
