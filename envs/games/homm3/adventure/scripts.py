"""The scripts of scripts.toml and story.toml, and each bank's reward as one, laid out for compiled rules."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from meeplegym.envs.games.homm3.adventure.state import Bet, Deck, Do, Keyword, Price, Resource, Task
from meeplegym.envs.games.homm3.bank.tables import BankRow, bank_rows
from meeplegym.envs.games.homm3.bank.text import loot_text
from meeplegym.envs.games.homm3.tables.units import DATA, Tier, card_rows
from meeplegym.envs.io.errors import match_name, validated
from meeplegym.envs.io.files import laying_out, read_toml
from meeplegym.envs.kit import Array, BadInput, Int8, Int16, Record, fill

MOST_SCRIPTS, MOST_STEPS, MOST_CHOICES = 176, 8, 6
NO_SCRIPT, PARAGRAPHS = 0, 29
_WORDS = {member.name.lower(): int(member) for kind in (Resource, Deck, Keyword, Bet, Price, Tier) for member in kind}
_WORDS["gold"] = Resource.GOLD  # no script names the gold tier
_SCRIPT_ARGUMENTS = {Do.RUN: (0,), Do.ROLL: (0,), Do.BET: (1, 2)}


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
    steps: Annotated[Array[Task], MOST_STEPS]
    length: Int8
    choices: Int8  # they are the scripts that follow this one
    optional: bool
    parent: Int16  # the rest is for a choice
    needs: Annotated[Array[Int8], Resource]
    needs_keyword: Int8  # plus one, like the next
    unless_keyword: Int8
    gains: Annotated[Array[Int8], Resource]


class Scripts(Record):
    scripts: Annotated[Array[Script], MOST_SCRIPTS]


@dataclass(frozen=True)
class Library:
    """The scripts of one difficulty, with each one's name, or what its choice says, by number."""

    table: Scripts
    numbers: dict[str, int]
    labels: list[str]
    rows: dict[str, ScriptRow]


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


def _task(text: str, numbers: dict[str, int]) -> Task:
    keyword, *given = (part.strip() for part in text.split(":"))
    do, arguments = Do[match_name(keyword, Do.__members__, "step")], []
    for index, word in enumerate(given):
        if index in _SCRIPT_ARGUMENTS.get(do, ()):
            arguments.append(numbers[match_name(word, numbers, "script")])
        else:
            arguments.append(_WORDS[word] if word in _WORDS else int(word))
    return Task(do=do, **dict(zip("abc", arguments, strict=False)))


def _write(script: Script, text: str, numbers: dict[str, int]) -> None:
    tasks = [_task(step, numbers) for step in text.split(";") if step.strip()]
    fill(script.steps, tasks)
    script.length = len(tasks)
    for task in tasks:
        if Do.GOLD <= task.do <= Do.VALUABLES:
            script.gains[task.do - Do.GOLD] += task.a


def _write_choice(script: Script, choice: ChoiceRow, numbers: dict[str, int]) -> None:
    _write(script, choice.do, numbers)
    first, (needed, _, amount) = script.steps[0], choice.needs.partition(":")
    if Do.GOLD <= first.do <= Do.VALUABLES:
        script.needs[first.do - Do.GOLD] = max(-first.a, 0)
    if amount:
        script.needs[Resource[needed.upper()]] = int(amount)
    elif needed:
        script.needs_keyword = Keyword[needed.upper()] + 1
    script.unless_keyword = Keyword[choice.unless.upper()] + 1 if choice.unless else 0


@cache
@laying_out("scripts.toml or story.toml")
def library(stacks: int) -> Library:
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


def _summary(names: list[str], first: str) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
    def choice_text(choice: ChoiceRow) -> str:
        condition = f" (needs {choice.needs})" * bool(choice.needs) + f" (unless {choice.unless})" * bool(choice.unless)
        return f"{choice.say}{condition}: `{choice.do}`"

    rows = {name: library(1).rows[name] for name in names}
    lines: list[tuple[str, ...]] = [
        (name, f"`{row.do}`" * bool(row.do), "; ".join(map(choice_text, row.choices))) for name, row in rows.items()
    ]
    return (first, "Steps", "Choices"), lines


def story_summary() -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
    """The docs' table, like the next."""
    return _summary(list(read_toml(DATA / "story.toml")), "Paragraph")


def script_summary() -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
    return _summary(list(read_toml(DATA / "scripts.toml")), "Script")
