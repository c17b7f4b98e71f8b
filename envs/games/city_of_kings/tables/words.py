"""The words that data files use for the game's terms, read however they are spelled."""

import re
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field

from meeplegym.envs.games.city_of_kings.tables.terms import Ability, Resource
from meeplegym.envs.kit import Array, BadInput, find_name, match_name

EnumT = TypeVar("EnumT", bound=IntEnum)


def words_of(kind: type[IntEnum]) -> list[str]:
    return [member.name.lower() for member in kind]


def member(kind: type[EnumT], word: object) -> EnumT:
    return kind[match_name(word, words_of(kind), kind.__name__.lower()).upper()]


def bits_of(members: Iterable[int]) -> int:
    return sum({1 << one for one in members})


def fill_counts(array: Array[int], kind: type[IntEnum], counts: Mapping[str, int]) -> None:
    for word, count in counts.items():
        array[member(kind, word)] = count


def listed(cell: str, known: Collection[str]) -> list[str]:
    """The names in a cell. Spaces part them, unless commas or plus signs do, or the whole cell is one known name."""
    if find_name(cell, known):
        return [cell]
    parts = re.split(r"[,+]", cell) if re.search(r"[,+]", cell) else cell.split()
    return [part.strip() for part in parts if part.strip()]


def several(kind: type[IntEnum]) -> BeforeValidator:
    def spell(given: Any) -> Any:
        words = listed(given, words_of(kind)) if isinstance(given, str) else given
        return [member(kind, word).name.lower() for word in words] if isinstance(words, list | tuple) else words

    return BeforeValidator(spell)


def _spell_goods(given: Any) -> Any:
    if not isinstance(given, Mapping):
        return given
    spelled = {member(Resource, word).name.lower(): count for word, count in given.items()}
    if len(spelled) < len(given):
        raise BadInput("a resource is given twice")
    return spelled


Goods = Annotated[dict[str, Annotated[int, Field(ge=1, le=12)]], BeforeValidator(_spell_goods)]
Abilities = Annotated[tuple[str, ...], several(Ability)]
