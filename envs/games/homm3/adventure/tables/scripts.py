"""The scripts of scripts.toml and story.toml, and each bank's reward as one, laid out for compiled rules."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from meeplegym.envs.games.homm3.adventure.state.steps import Do, Task
from meeplegym.envs.games.homm3.adventure.state.terms import Keyword, Resource
from meeplegym.envs.games.homm3.bank.tables import BankRow, bank_rows
from meeplegym.envs.games.homm3.bank.text import loot_text
from meeplegym.envs.games.homm3.tables.units import DATA, card_rows
from meeplegym.envs.kit import Array, BadInput, Int8, Int16, Record, fill, laying_out, match_name, read_toml, validated

MOST_SCRIPTS, MOST_STEPS, MOST_CHOICES = 176, 8, 6
NO_SCRIPT, PARAGRAPHS = 0, 29
SCRIPT_FIELDS = ("script", "first", "second", "if_won", "if_lost")  # of a Task


class ChoiceRow(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    say: str
    do: str
    needs: str = ""
    unless: str = ""


class ScriptRow(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    scene: str = ""
    do: str = ""
    optional: bool = False
    choices: tuple[ChoiceRow, ...] = Field((), max_length=MOST_CHOICES)


class Script(Record):
    length: Int8
    choices: Int8  # they are the scripts that follow this one
    optional: bool
    parent: Int16  # the rest is for a choice
    needs: Annotated[Array[Int8], Resource]
    needs_keyword: Int8  # plus one, like the next
    unless_keyword: Int8
    gains: Annotated[Array[Int8], Resource]
    steps: Annotated[Array[Task], MOST_STEPS]


class Scripts(Record):
    scripts: Annotated[Array[Script], MOST_SCRIPTS]


@dataclass(frozen=True)
class Library:
    """The scripts of one difficulty, with each one's name, or what its choice says, by number."""

    table: Scripts
    numbers: dict[str, int]
    labels: list[str]
    rows: dict[str, ScriptRow]

    def names(self) -> list[str]:
        """For positions: "trades" or "paragraph_12", and "trades.2" for a script's second choice."""
        found = ["none"]
        for name, row in self.rows.items():
            title = f"paragraph_{name}" if name.isdigit() else name
            found += [title, *(f"{title}.{place + 1}" for place in range(len(row.choices)))]
        return found


def _steps(loot: dict[str, int]) -> list[str]:
    steps = [f"{item}:{loot[item]}" for item in ("gold", "materials", "valuables", "morale") if item in loot]
    steps += [f"search:{deck}s:{loot[f'{deck}_cards']}" for deck in ("spell", "artifact") if f"{deck}_cards" in loot]
    for number, row in card_rows().items():
        if row.side == "bank" and row.creature in loot:
            steps.append(f"unit:{number}:{loot.get('stacked_units', 0)}")
    return steps + ["swap_card"] * loot.get("card_swaps", 0)


def _bank_scripts(name: str, bank: BankRow, stacks: int) -> dict[str, Any]:
    """Extras without a choice add up: two Stacked guards' Search (1) is one Search (2)."""
    loot = dict(bank.reward)
    extras = [bank.once] * (stacks >= bank.once_needs) + [bank.per_stack] * stacks * (not bank.per_stack_or)
    for item, amount in (pair for extra in extras for pair in extra.items()):
        loot[item] = loot.get(item, 0) + amount
    choices = [{"say": loot_text(one), "do": ";".join(_steps(one))} for one in (bank.per_stack, bank.per_stack_or)]
    if not bank.per_stack_or:
        return {name: {"do": ";".join(_steps(loot))}}
    return {
        name: {"do": ";".join(_steps(loot) + [f"run:{name}_extra"] * stacks)},
        f"{name}_extra": {"choices": choices},
    }


def _field_value(name: str, word: str, numbers: dict[str, int]) -> int:
    if name in SCRIPT_FIELDS:
        return numbers[match_name(word, numbers, "script")]
    terms = Task._shapes_[name].enum
    return terms[match_name(word, terms.__members__, name)] if terms else int(word)


def _task(text: str, numbers: dict[str, int]) -> Task:
    """From a step and its fields, as in "search:spells:2"."""
    keyword, *words = (part.strip() for part in text.split(":"))
    do = Do[match_name(keyword, Do.__members__, "step")]
    if len(words) > len(do.fields):
        raise BadInput(f"the step {text.strip()!r} takes {', '.join(do.fields) or 'nothing'} after its name")
    return Task(
        do=do, **{name: _field_value(name, word, numbers) for name, word in zip(do.fields, words, strict=False)}
    )


def _write(script: Script, text: str, numbers: dict[str, int]) -> None:
    tasks = [_task(step, numbers) for step in text.split(";") if step.strip()]
    fill(script.steps, tasks)
    script.length = len(tasks)
    for task in tasks:
        if Do.GOLD <= task.do <= Do.VALUABLES:
            script.gains[task.do - Do.GOLD] += task.amount


def _write_choice(script: Script, choice: ChoiceRow, numbers: dict[str, int]) -> None:
    _write(script, choice.do, numbers)
    first, (needed, _, amount) = script.steps[0], choice.needs.partition(":")
    if Do.GOLD <= first.do <= Do.VALUABLES:
        script.needs[first.do - Do.GOLD] = max(-first.amount, 0)
    if amount:
        script.needs[Resource[needed.upper()]] = int(amount)
    elif needed:
        script.needs_keyword = Keyword[needed.upper()] + 1
    script.unless_keyword = Keyword[choice.unless.upper()] + 1 if choice.unless else 0


@cache
@laying_out("scripts.toml or story.toml")
def library(stacks: int = 1) -> Library:
    """The difficulty, as its number of Stack tokens, changes the banks' steps and no name or number."""
    written = read_toml(DATA / "story.toml") | read_toml(DATA / "scripts.toml")
    for name, bank in bank_rows().items():
        written |= _bank_scripts(name, bank, stacks)
    rows = {name: validated(ScriptRow, row, f"{name} key") for name, row in written.items()}
    numbers, labels, table = {}, ["nothing"], Scripts()
    for name, row in rows.items():
        numbers[name] = len(labels)
        labels += [name, *(choice.say for choice in row.choices)]
    if len(labels) > MOST_SCRIPTS:
        raise BadInput(f"there are more than {MOST_SCRIPTS} scripts and choices")
    for name, row in rows.items():
        script = table.scripts[numbers[name]]
        _write(script, row.do, numbers)
        script.choices, script.optional = len(row.choices), row.optional
        for number, choice in enumerate(row.choices, numbers[name] + 1):
            table.scripts[number].parent = numbers[name]
            _write_choice(table.scripts[number], choice, numbers)
    return Library(table, numbers, labels, rows)
