"""Events, each declared once with its text and its named fields.

    def _loss(unit: str, lost: int, left: int) -> str:
        return f"{unit} loses {lost}." if left else f"{unit} is destroyed."

    class Event(Events):
        ROLL = event("Seat {seat} rolls {points}.", seat=int, points=int)
        MOVE = event("{unit} moves to {hex}, by {gait:spoken}.", unit=Named("unit"), hex=HEX_NAMES, gait=Gait)
        LOSS = event(_loss, unit=Named("unit"), lost=int, left=int)

Set the game's `events = Event`. A rule gives the fields' numbers in their declared order, as in
`announce(chance, Event.ROLL, seat, die)`, or `confide(chance, seat, Event.ROLL, seat, die)` for one seat alone.
Agents then read `{"kind": "roll", "text": "Seat 0 rolls 4.", "seat": 0, "points": 4}`.
"""

import inspect
import string
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import EnumType, IntEnum
from typing import Any, ClassVar, Protocol, Self

from meeplegym.envs.compiler.records import Named
from meeplegym.envs.core.chance import MOST_EVENT_FIELDS
from meeplegym.envs.core.data import Data

Spelling = Named | Sequence[object] | Callable[[int], object]
Text = str | Callable[..., str | Data]


class _HasNames(Protocol):
    def names(self, kind: str) -> Sequence[str]: ...


class _Sentences(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> Any:
        return str(value).replace("_", " ") if format_spec == "spoken" else format(value, format_spec)


def _spelled(number: int, spelling: Spelling, game: _HasNames) -> object:
    if isinstance(spelling, Named):
        return game.names(spelling.kind)[number]
    if not callable(spelling):
        return spelling[number]
    value: Any = spelling(number)
    return value.name.lower() if isinstance(spelling, EnumType) else value


@dataclass(frozen=True)
class _Declaration:
    text: Text
    fields: Mapping[str, Spelling]
    needs_game: bool

    def describe(self, kind: str, numbers: Sequence[int], game: _HasNames) -> Data:
        given = zip(self.fields.items(), numbers, strict=False)
        fields = {name: _spelled(number, spelling, game) for (name, spelling), number in given}
        if isinstance(self.text, str):
            return Data(kind=kind, text=_Sentences().format(self.text, **fields), **fields)
        told = self.text(game=game, **fields) if self.needs_game else self.text(**fields)
        return Data(kind=kind, text=told, **fields) if isinstance(told, str) else Data({"kind": kind, **told})


def event(text: Text, /, **fields: Spelling) -> Any:
    """Declare a member of an `Events` class. Its `kind` is the member's name in lower case.

    Each of up to five fields says how its number reads:
    - `int` or `bool`: as it is;
    - an `IntEnum`: as the member's name in lower case;
    - a sequence, or `Named(kind)` for the game's `names(kind)`: as that entry;
    - any other function of the number, such as `lambda slot: slot + 1`, or `lambda number: Gait(number)` to keep
      the member itself.

    `text` is a format string over the fields, in which `{field:spoken}` turns underscores into spaces. Or it is a
    function that takes the fields by name, and the game too if it has a parameter `game`. The function returns
    the sentence. If agents should see other entries than the declared fields, it returns them all as a `Data` with
    a `text`, and with a `kind` if that differs too.
    """
    if len(fields) > MOST_EVENT_FIELDS or fields.keys() & {"kind", "text", "game"}:
        raise TypeError(f"an event has up to {MOST_EVENT_FIELDS} fields, and none named kind, text or game")
    if not isinstance(text, str):
        return _Declaration(text, fields, needs_game="game" in inspect.signature(text).parameters)
    for _, name, _, _ in _Sentences().parse(text):
        if name is not None and name not in fields:
            raise TypeError(f"the event {text!r} declares no field {name!r}")
    return _Declaration(text, fields, needs_game=False)


class _EventsType(EnumType):
    def __new__(cls, name: str, bases: tuple[type, ...], namespace: Any, after: Any = None) -> "_EventsType":
        namespace["__earlier__"] = (*after.__earlier__, *after) if after else ()
        return super().__new__(cls, name, bases, namespace)


class Events(IntEnum, metaclass=_EventsType):
    """A game's events, which are numbers to its rules. Subclass it, with an `event(...)` for each member.

    A game that is built on a shared engine adds to the engine's events with `class News(Events, after=Event)`. Its
    `events = News` then describes both.
    """

    __earlier__: ClassVar[tuple["Events", ...]]
    declaration: _Declaration

    def __new__(cls, declaration: _Declaration) -> Self:
        if not isinstance(declaration, _Declaration):
            raise TypeError(f"each member of {cls.__name__} is declared with event(...)")
        number = len(cls.__earlier__) + len(cls.__members__)
        member = int.__new__(cls, number)
        member._value_, member.declaration = number, declaration
        return member

    @classmethod
    def describe(cls, kind: int, numbers: Sequence[int], game: _HasNames) -> Data:
        member = (*cls.__earlier__, *cls)[kind]
        return member.declaration.describe(member.name.lower(), numbers, game)
