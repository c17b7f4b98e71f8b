"""The tables of docs/games/homm3-scenarios.md that come from the data files and the steps."""

from collections.abc import Mapping

from meeplegym.envs.games.homm3.adventure.state.steps import Do
from meeplegym.envs.games.homm3.adventure.tables.content import CONTENT
from meeplegym.envs.games.homm3.adventure.tables.scripts import SCRIPTS, STORY, ChoiceRow, ScriptRow

Table = tuple[tuple[str, ...], list[tuple[str, ...]]]


def _choice_text(choice: ChoiceRow) -> str:
    condition = f" (needs {choice.needs})" * bool(choice.needs) + f" (unless {choice.unless})" * bool(choice.unless)
    return f"{choice.say}{condition}: `{choice.do}`"


def _summary(rows: Mapping[str, ScriptRow], first: str) -> Table:
    lines: list[tuple[str, ...]] = [
        (name, f"`{row.do}`" * bool(row.do), "; ".join(map(_choice_text, row.choices))) for name, row in rows.items()
    ]
    return (first, "Steps", "Choices"), lines


def story_summary() -> Table:
    return _summary(CONTENT.built_in[STORY], "Paragraph")


def script_summary() -> Table:
    return _summary(CONTENT.built_in[SCRIPTS], "Script")


def step_summary() -> Table:
    steps: dict[tuple[str, ...], list[str]] = {}
    for do in list(Do)[1:]:
        steps.setdefault(do.fields, []).append(do.name.lower())
    return ("Steps", "Fields"), [(", ".join(names), ", ".join(fields) or "none") for fields, names in steps.items()]
