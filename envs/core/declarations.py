"""Short ways to declare what most rule sets have: terms with their texts, rows of content, and working counts."""

from enum import IntEnum
from typing import Annotated, Any, Self, cast

from pydantic import BaseModel, ConfigDict

from meeplegym.envs.compiler.records import Array, Int8, Record


class Terms(IntEnum):
    """An enum whose members are declared by their texts, as in `DODGE = "Escapes a hit."`, and count from 0."""

    text: str

    def __new__(cls, text: Any) -> Self:
        member = int.__new__(cls, len(cls.__members__))
        member._value_, member.text = int(member), text
        return member

    @classmethod
    def glossary(cls) -> dict[str, str]:
        """Each text that is not empty, under the word that data files use for its member."""
        return {member.name.lower(): member.text for member in cls if member.text}


class Row(BaseModel):
    """A row of a data file. It never changes, since packs share their rows, and it takes no unknown column."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class _Counts(Record):
    counts: Array[int]


def counts_by(length: int | type[IntEnum], width: Any = Int8) -> type[_Counts]:
    """A record for `scratch`, whose `counts` are this many whole numbers, or one for each member of an enum."""

    class Counts(Record):
        counts: Annotated[Array[width], length]

    return cast(type[_Counts], Counts)
