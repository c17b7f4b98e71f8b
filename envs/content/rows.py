"""One row's cells checked against its model, with every mistake found and not only the first."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from meeplegym.envs.content.tables import Cells
from meeplegym.envs.io.errors import BadInput, ModelT, fold, quoted, respelled

MOST_CELL_LENGTH = 20_000
_NEAREST = {"ge": 0, "le": 0, "gt": 1, "lt": -1}  # a bound, and the step from it to a valid whole number


def _reason(problem: Mapping[str, Any]) -> str:
    reason = str(problem["msg"]).removeprefix("Value error, ")
    reason = reason[:1].lower() + reason[1:]
    if problem["type"] == "value_error":
        return reason
    if problem["type"] == "missing":
        return "it needs a value"
    bounds = [one + _NEAREST[name] for name, one in problem.get("ctx", {}).items() if name in _NEAREST]
    nearest = f". The nearest valid value is {bounds[0]}" if bounds and isinstance(bounds[0], int) else ""
    return f"{reason}, not {quoted(problem['input'])}{nearest}"


def checked_row(model: type[ModelT], cells: Cells) -> tuple[ModelT | None, list[tuple[str, str]]]:
    """The row, or else each column that is wrong and why. The column is empty for the row as a whole."""
    given: dict[str, Any] = {}
    problems: dict[str, str] = {}
    for name, value in cells.items():
        try:
            if len(repr(value)) > MOST_CELL_LENGTH:
                raise BadInput(f"it is longer than the limit of {MOST_CELL_LENGTH:,} characters")
            given |= {} if value is None else respelled(model, {name: value}, "value of")
        except BadInput as error:
            problems[name] = str(error)
    try:
        row = model.model_validate(given)
    except ValidationError as error:
        for problem in error.errors():
            if problem["loc"] or not problems:  # else the row's own check saw a default in place of a bad cell
                problems.setdefault(".".join(map(str, problem["loc"])), _reason(problem))
        return None, list(problems.items())
    return None if problems else row, list(problems.items())


def plain(written: Any, row: BaseModel, column: str) -> Any:
    """One JSON spelling of a cell, so that a spreadsheet's "3" and a script's 3 make the same pack."""
    value = getattr(row, column)
    if written is None:
        return None
    if type(value) is bool or (type(value) is str and fold(str(written)) == fold(value)):
        return value
    with suppress(TypeError, ValueError):
        if type(value) in (int, float) and float(written) == value:
            return value
    return to_jsonable_python(written)
