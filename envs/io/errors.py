"""The one error for bad input, and the name matching that feeds it."""

import difflib
import operator
import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Annotated, Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError

ModelT = TypeVar("ModelT", bound=BaseModel)
MOST_CHOICES_LISTED, MOST_MISTAKES = 16, 20
_MOST_QUOTED, _MOST_COMPLAINTS = 120, 8
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u2010\u2013\u2014", "''---")


class BadInput(ValueError):
    """A mistake in what the user gave. The command line prints it without a traceback."""


@lru_cache(maxsize=2**14)  # reading one position compares thousands of names
def fold(name: str) -> str:
    """The form in which names are compared: no letter case, `-`, `_` or spaces, and no typography."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name).translate(_TYPOGRAPHY)
    return re.sub(r"[-_\s]", "", name).casefold()


@lru_cache(maxsize=2**10)  # each redaction reads the name of every environment variable
def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


@lru_cache(maxsize=2**9)  # a position or a pack looks in the same few lists again and again
def _by_folded(choices: tuple[object, ...]) -> Mapping[str, str]:
    """Of choices that fold alike, the first. They may be a user's keys, of any type."""
    return {fold(choice): choice for choice in reversed(choices) if isinstance(choice, str)}


def find_name(name: object, choices: Iterable[str]) -> str | None:
    return _by_folded(tuple(choices)).get(fold(str(name)))


def match_name(name: object, choices: Iterable[str], what: str) -> str:
    """The choice that `name` spells, or an error that offers the nearest one."""
    known = list(choices)
    found = find_name(name, known)
    if found is None:
        raise unknown_name(name, known, what)
    return found


def nearest_name(name: object, choices: Iterable[str], likeness: float = 0.0) -> str | None:
    """The choice that is most like `name`, if any has that much likeness, from 0 to 1."""
    return _nearest(fold(str(name)), tuple(choices), likeness)


@lru_cache(maxsize=2**7)  # a reader names the nearest in its message, and then goes on with it
def _nearest(folded: str, choices: tuple[str, ...], likeness: float) -> str | None:
    by_folded = {fold(choice): choice for choice in choices}
    near = difflib.get_close_matches(folded, by_folded, n=1, cutoff=likeness)
    return by_folded[near[0]] if near else None


def key_mistakes(given: Iterable[object], known: Collection[str], what: str) -> Iterator[str]:
    seen = set()
    for key in given:
        name = find_name(key, known)
        if name is None:
            yield str(unknown_name(key, known, what))
        elif name in seen:
            yield f"{what} {name!r} is given twice"
        seen.add(name)


def match_keys(given: Mapping[Any, Any], choices: Iterable[str], what: str) -> dict[str, Any]:
    """The same entries, each under the choice that its key spells."""
    known = list(choices)
    if mistakes := list(islice(key_mistakes(given, known, what), MOST_MISTAKES + 1)):
        raise together(mistakes)
    return {match_name(key, known, what): value for key, value in given.items()}


def together(mistakes: Sequence[str], most: int = MOST_MISTAKES) -> BadInput:
    """One error for all of them, with a line for each."""
    if len(mistakes) == 1:
        return BadInput(mistakes[0])
    count = f"{len(mistakes)}" if len(mistakes) <= most else f"more than {most}"
    return BadInput("\n- ".join([f"there are {count} mistakes:", *mistakes[:most]]))


def quoted(value: object) -> str:
    """As a message shows it: a whole table would bury the cause."""
    text = repr(os.fspath(value) if isinstance(value, os.PathLike) else value)
    return text if len(text) <= _MOST_QUOTED else f"{text[:_MOST_QUOTED]}..."


def unknown_name(name: object, known: Collection[str], what: str) -> BadInput:
    message = f"unknown {what} {quoted(name)}."
    listed = len(known) <= MOST_CHOICES_LISTED
    if near := nearest_name(name, known, 0.5 if listed else 0.0):
        message += f" Did you mean {near!r}?"
    if listed:
        message += f" Choices: {', '.join(known) or 'none'}."
    return BadInput(message)


def whole_number(value: object, what: str, least: int, most: int) -> int:
    try:
        number = operator.index(None if isinstance(value, bool) else value)  # type: ignore[arg-type]
    except TypeError:
        raise BadInput(f"{what} must be a whole number from {least:,} to {most:,}, not {quoted(value)}") from None
    if not least <= number <= most:
        raise BadInput(f"{what} must be from {least:,} to {most:,}, not {quoted(number)}")
    return number


def validated(model: type[ModelT], values: Mapping[str, Any], what: str) -> ModelT:
    """Build a pydantic model from loosely spelled keys and choices. `what` names one key, as in "rule"."""
    if not isinstance(values, Mapping):
        raise BadInput(f"give a table with a value for each {what}, not {quoted(values)}")
    try:
        return model.model_validate(respelled(model, values, what))
    except ValidationError as error:
        raise explained(error, what) from None


def explained(error: ValidationError, what: str) -> BadInput:
    return BadInput("; ".join(_complaint(problem, what) for problem in error.errors()[:_MOST_COMPLAINTS]))


def respelled(model: type[BaseModel], values: Mapping[str, Any], what: str) -> dict[str, Any]:
    spelled: dict[str, Any] = {}
    for name, value in match_keys(values, model.model_fields, what).items():
        annotation = model.model_fields[name].annotation
        if _holds_a_switch(value) and _only_numbers(annotation):  # which would pass for 0 or 1
            raise BadInput(f"{what} {name}={quoted(value)}: this takes a number, not true or false")
        choices = _word_choices(annotation)
        if choices and isinstance(value, str):
            value = match_name(value, choices, name)
        elif isinstance(value, Mapping):
            for part in (annotation, *get_args(annotation)) if get_origin(annotation) is not dict else ():
                if isinstance(part, type) and issubclass(part, BaseModel):
                    value = respelled(part, value, f"{name} {what}")
        spelled[name] = value
    return spelled


def _holds_a_switch(value: object) -> bool:
    items = value.values() if isinstance(value, Mapping) else value if isinstance(value, list | tuple) else [value]
    return any(isinstance(item, bool) for item in items)


def _only_numbers(annotation: object) -> bool:
    """Whether it is `int` or `float`: optional, constrained, or in a collection."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is None:
        return annotation in (int, float)
    parts = parts[:1] if origin is Annotated else parts[1:] if origin is dict else parts
    return bool(parts) and all(part in (..., type(None)) or _only_numbers(part) for part in parts)


def _word_choices(annotation: object) -> list[str]:
    """The words of a `Literal`, optional or not; empty for any other type."""
    words: list[str] = []
    for part in get_args(annotation):
        inner = [part] if isinstance(part, str) else _word_choices(part)
        if not inner and part is not type(None):
            return []
        words += inner
    return words


def _complaint(problem: Mapping[str, Any], what: str) -> str:
    reason = str(problem["msg"]).removeprefix("Value error, ")
    if not problem["loc"]:
        return reason
    name = ".".join(str(part) for part in problem["loc"])
    if problem["type"] == "missing":
        return f"{what} {name!r} is missing"
    return f"{what} {name}={quoted(problem['input'])}: {reason[:1].lower()}{reason[1:]}"
