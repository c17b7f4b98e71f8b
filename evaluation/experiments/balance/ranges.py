"""What a search may change. Every range is a list of round values, so that an answer can go on a card."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from meeplegym.envs.io.errors import BadInput, quoted
from meeplegym.evaluation.experiments.grid import as_text, label_of
from meeplegym.evaluation.storage.plan import Searched

MOST_VALUES = 10_000
_STEPS = 20  # the fewest that a range of fractions is cut into
_NUMBER = r"\s*([-+]?(?:\d{1,15}(?:\.\d{1,15})?|\.\d{1,15}))\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


def number_in(value: Any) -> float | None:
    try:
        return number if math.isfinite(number := float(as_text(value))) else None
    except ValueError:
        return None


@dataclass(frozen=True)
class Range:
    name: str
    values: Sequence[Any]
    ordered: bool
    start: Any
    """Its value in the rules as they were given; None if they leave it open."""

    def change(self, place: int) -> float:
        """How far a value is from the start, as a share of the range."""
        value, start = self.values[place], number_in(self.start)
        if self.ordered and start is not None and len(self.values) > 1:
            return float(abs(value - start) / (self.values[-1] - self.values[0]))
        return float(as_text(value).casefold() != as_text(self.start).casefold())

    def shown(self, place: int) -> Any:
        """As results keep it."""
        value = self.values[place]
        return value if value is None or isinstance(value, int | float) else label_of(self.name, value)

    def record(self) -> Searched:
        ends = [self.shown(0), self.shown(-1)]
        choices = [self.shown(place) for place in range(len(self.values))]
        start = self.start if self.start is None or isinstance(self.start, int | float) else as_text(self.start)
        return Searched(start=start, ordered=self.ordered, count=len(choices), values=ends if self.ordered else choices)


def _check_count(name: str, count: int) -> None:
    if not 0 < count <= MOST_VALUES:
        raise BadInput(f"the range of {name} has {count:,} values, and it takes from 1 to {MOST_VALUES:,}")


def _stepped(name: str, text: str, start: Any) -> list[Any]:
    if not (found := _RANGE.fullmatch(text)):
        raise BadInput(f"write the range of {name} as LOW..HIGH, LOW..HIGH:STEP or a list, not {quoted(text)}")
    low, high = Decimal(found[1]), Decimal(found[2])
    if low >= high or (found[3] and Decimal(found[3]) <= 0):
        raise BadInput(f"the range of {name} must go upwards, by steps above 0, and {quoted(text)} does not")
    whole = not any("." in (part or "") for part in found.groups()) and not isinstance(start, float)
    step = Decimal(found[3] or (1 if whole else Decimal(10) ** ((high - low) / _STEPS).adjusted()))
    _check_count(name, count := int((high - low) / step) + 1)
    return [(int if whole else float)(low + step * place) for place in range(count)]


def read_range(name: str, given: Any, start: Any) -> Range:
    """From "10..40", "0.5..2:0.25", or some values, which count as ordered if all are numbers."""
    if isinstance(given, list | tuple) and len(given) == 1 and ".." in str(given[0]):
        given = given[0]
    if isinstance(given, str):
        return Range(name, _stepped(name, given, start), True, start)
    if not hasattr(given, "__len__"):
        raise BadInput(f"write the range of {name} as LOW..HIGH or as a list, not {quoted(given)}")
    _check_count(name, len(given))
    numbers = [number for value in given if (number := number_in(value)) is not None]
    if len(numbers) == len(given):
        values: list[Any] = [int(one) if one.is_integer() else one for one in sorted(set(numbers))]
    else:
        values = list({as_text(value): value for value in given}.values())
    return Range(name, values, len(numbers) == len(given), start)
