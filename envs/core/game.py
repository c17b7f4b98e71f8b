"""The game contract. docs/own-game.md walks through it."""

import typing
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from pydantic import BaseModel, ConfigDict

from meeplegym.envs.compiler.primitives import rule
from meeplegym.envs.compiler.records import Array, Bytes, Record
from meeplegym.envs.core import positions
from meeplegym.envs.core.data import Action, Data
from meeplegym.envs.core.events import Events
from meeplegym.envs.core.layout import Actions, Layout, observation_layout
from meeplegym.envs.core.maps import Map
from meeplegym.envs.core.ranges import Ranges
from meeplegym.envs.io.errors import find_name, validated
from meeplegym.envs.io.settings import overlaid
from meeplegym.envs.render.picture import Picture
from meeplegym.envs.render.plain import text_picture

# What `player` gives when no seat is to move.
CHANCE = -1
SET_UP = -2  # chance too, but from its own stream, so that every agent meets the same set-ups
OVER = -3

NO_ACTION = -1  # what `apply` is given for chance
MOST_SEATS = 4
Mask = Array[bool]
Values = Array[float]  # what a heuristic thinks of each action
Announced = Callable[..., Iterable[Sequence[int]]]  # given some kinds of event, each such one's kind and numbers


class Rules(BaseModel):
    """A game's parameters. Give each a default, a description and a range."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True)

    @classmethod
    def spelled(cls, name: object) -> str | None:
        """The parameter that a user means by this name, if any."""
        return find_name(name, cls.model_fields)

    @classmethod
    def from_given(cls, given: Mapping[str, Any], what: str = "rule") -> Self:
        """From names and values as users spell them."""
        return validated(cls, given, what)

    @classmethod
    def usual(cls, stored: Mapping[str, Any]) -> dict[str, Any]:
        """The values that these stored parameters would have had, had the user set none."""
        return cls().model_dump(mode="json")

    @classmethod
    def departures(cls, stored: Mapping[str, Any]) -> dict[str, Any]:
        """The stored parameters that are not usual. Laid under others, the rest would mask a preset."""
        usual = cls.usual(stored)
        return {name: value for name, value in stored.items() if name not in usual or usual[name] != value}


@rule
def _ranges_say_it_all(state: Bytes, tables: Bytes) -> None:
    pass


@dataclass(frozen=True)
class Compiled:
    """A game's compiled rules. Each takes the state and the tables first. The all-zero state starts a game."""

    player: Callable[[Any, Any], int]
    """The seat to move, or CHANCE, SET_UP or OVER."""
    legal: Callable[[Any, Any, Mask], None]
    """Marks the mover's legal actions in a cleared mask."""
    apply: Callable[[Any, Any, int, Any], None]
    """(action, chance): resolves one decision with its own dice, or one chance event."""
    observe: Callable[[Any, Any, int, Any], None]
    """(seat, observation): fills a cleared record of Float32 values between -1 and 1."""
    outcome: Callable[[Any, Any, int], float]
    """(seat): 1, 0 or -1, once the game is over."""
    score: Callable[[Any, Any, int], float]
    """(seat): an estimate of the outcome, from what that seat may know."""
    invariants: Callable[[Any, Any], None] = _ranges_say_it_all
    """`require`s what the rules rely on, beyond the fields' ranges. It vets hand-written positions too."""
    resample: Callable[[Any, Any, int, Any], None] | None = None
    """(seat, chance): redraws all that the seat cannot know, from what it can know alone. None without secrets."""
    choices_are_public: Callable[[Any, Any], bool] | None = None
    """With secrets: whether every seat can tell the mover's legal actions. Only then is a forced move skipped."""
    payoff: Callable[[Any, Any, int, int], float] | None = None
    """(seat, index in `Game.rewards`): the final value of a reward of the game's own."""
    withhold: Callable[[Any, Any, int, Mask], None] | None = None
    """(member of `Game.mechanics`, mask): clears the legal actions that use that mechanic."""


class Holding(NamedTuple):
    """A row of content that came into a game."""

    table: str
    key: str
    seat: int | None = None
    """Who had it; None if it was nobody's, as a guardian is."""
    used: bool = True
    """False for a card that was only drawn."""


RulesT = TypeVar("RulesT", bound=Rules)
StateT = TypeVar("StateT", bound=Record)
TablesT = TypeVar("TablesT", bound=Record)


class Game(ABC, Generic[RulesT, StateT, TablesT]):
    """A game under one choice of rules: its compiled functions, and the plain Python that explains them.

    Subclass `Game[YourRules, YourState, YourTables]`. The class's name is the game's, and the first line of its
    docstring is its summary.
    """

    revision: ClassVar[int] = 1
    """Goes up whenever a change of rules or data can change a result."""
    earlier_rules: ClassVar[Mapping[int, Mapping[str, Any]]] = {}
    """For each earlier revision, the parameters and content that play as it did, where its files do not state them."""
    compiled: ClassVar[Compiled]
    actions: ClassVar[Actions]
    events: ClassVar[type[Events] | None] = None
    """What the rules `announce` and `confide`."""
    statistics: ClassVar[type[IntEnum] | None] = None
    """What the rules `tally`. In `info` each begins with "stats_", unless it has a `statistic_groups` prefix."""
    statistic_groups: ClassVar[tuple[str, ...]] = ()
    mechanics: ClassVar[type[IntEnum] | None] = None
    """What an agent can be made to play `without`."""
    rewards: ClassVar[Mapping[str, str]] = {}
    """The game's own rewards, each with a description."""
    max_steps: ClassVar[int] = 1000
    """The default cap on one seat's decisions."""
    animated: ClassVar[bool] = False
    """Whether `draw` also works between chance events after set-up, so that replays can show each of them."""
    heuristic: ClassVar[Callable[..., None] | None] = None
    """For a game outside the package: a rule (state, tables, mask, values) that rates the legal actions."""

    def __init__(self, rules: RulesT) -> None:
        self.rules = rules
        self.tables = self.build_tables()
        vars(self.tables)["pack"] = getattr(rules, "content", None)  # for `pack_of`

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.rules,)

    @abstractmethod
    def build_tables(self) -> TablesT:
        """The rules and the figures, in the form that compiled code reads."""

    @property
    @abstractmethod
    def players(self) -> int: ...

    @property
    def cooperative(self) -> bool:
        """Whether all seats win or lose together, as a single seat does."""
        return self.players == 1

    @property
    def keeps_secrets(self) -> bool:
        """False if these rules switch off the secrets that `resample` is for, so that drivers need not call it."""
        return self.compiled.resample is not None

    @abstractmethod
    def rules_text(self) -> str:
        """The rules in force, in enough detail to play from."""

    @abstractmethod
    def data(self, state: StateT, seat: int) -> Data:
        """All that the seat may know, as JSON-ready values."""

    @abstractmethod
    def text(self, state: StateT, seat: int) -> str:
        """The same for a reader. The view adds the legal actions."""

    def draw(self, state: StateT, seat: int, events: Sequence[Data]) -> Picture:
        """The same as a picture, with the seat's latest events. Its size may depend on the rules alone."""
        return text_picture(self.name(), self.text(state, seat), events)

    def map(self, state: StateT, seat: int) -> Map | None:
        """What the seat may know of the board, in the names that `data` and actions use. None without a board."""
        return None

    def describe_action(self, state: StateT, action: int) -> Action:
        kind, index = self.actions.split(action)
        labels = self.actions[kind].labels
        return Action(action, kind, f"{kind} {labels[index]}", index=index) if labels else Action(action, kind, kind)

    def describe_event(self, kind: int, values: Sequence[int]) -> Data:
        """What the rules announced or confided, with at least a `kind` and a `text`."""
        if self.events is None:
            raise NotImplementedError(f"{self.name()} announces an event, so it needs `events`")
        return self.events.describe(kind, values, self)

    def names(self, kind: str) -> Sequence[str]:
        """The words for a state or event field that is marked `Named(kind)`, by value."""
        raise NotImplementedError(f"{self.name()} has no names for {kind!r}")

    def holdings(self, state: StateT, events: Announced) -> Iterable[Holding]:
        """For `worth`: the rows that were in a finished game, from its last state and all its events."""
        return ()

    def worst_payoff(self, reward: str) -> float:
        """What a forfeit pays under one of the game's own rewards: no more than any real ending."""
        raise NotImplementedError(f"{self.name()} has no worst payoff for {reward!r}")

    @cached_property
    def ranges(self) -> Ranges:
        """A `read_position` that derives fields from the written ones first calls `self.ranges.check(state)`."""
        has_names = type(self).names is not Game.names  # a position format of its own may do without
        return Ranges(self.state_type(), self.tables, self.names if has_names else lambda kind: ())

    def check_state(self, state: StateT) -> None:
        """Raise a ValueError if a field is outside its range, or else if an invariant is broken."""
        self.ranges.check(state)
        self.compiled.invariants(state, self.tables)

    def write_position(self, state: StateT) -> dict[str, Any]:
        return positions.write(state, self.names)

    def read_position(self, written: Mapping[str, Any]) -> StateT:
        return typing.cast(StateT, positions.read(self.state_type(), written, self.names))

    @classmethod
    def name(cls) -> str:
        return cls.__name__

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or cls.name()).strip().splitlines()[0]

    @classmethod
    def rules_type(cls) -> type[Rules]:
        for ancestor in cls.__mro__:
            for base in vars(ancestor).get("__orig_bases__", ()):
                for argument in typing.get_args(base):
                    if isinstance(argument, type) and issubclass(argument, Rules):
                        return argument
        raise TypeError(f"{cls.name()} must subclass Game[YourRules, YourState, YourTables]")

    @classmethod
    def rules_as_of(cls, revision: object, stored: Mapping[str, Any]) -> dict[str, Any]:
        """The parameters that play today as these did when they were stored."""
        earlier = cls.earlier_rules.get(revision, {}) if isinstance(revision, int) else {}
        if "content" not in earlier:
            return overlaid(earlier, stored)
        content = [earlier["content"], stored.get(find_name("content", stored) or "")]
        return overlaid(overlaid(earlier, stored), {"content": content})

    @classmethod
    def _observe_types(cls) -> list[type[Record]]:
        return list(typing.get_type_hints(cls.compiled.observe).values())

    @classmethod
    def state_type(cls) -> type[Record]:
        return cls._observe_types()[0]

    @classmethod
    def observation_layout(cls) -> Layout:
        return observation_layout(cls._observe_types()[3])


AnyGame = Game[Any, Any, Any]
