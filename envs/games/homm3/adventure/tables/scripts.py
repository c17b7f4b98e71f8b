"""The scripts of scripts.toml and story.toml, and each bank's reward as one, laid out for compiled rules."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Any, NamedTuple

from pydantic import Field, field_validator

from meeplegym.envs.games.homm3.adventure.state.steps import Do, Task
from meeplegym.envs.games.homm3.adventure.state.terms import Keyword, Resource
from meeplegym.envs.games.homm3.adventure.tables.notation import MOST_STEPS, STEP_GLOSSARY, read_steps
from meeplegym.envs.games.homm3.bank.tables import CREATURE_BANKS, BankRow, bank_rows
from meeplegym.envs.games.homm3.bank.text import loot_text
from meeplegym.envs.games.homm3.tables.cells import amount_in
from meeplegym.envs.games.homm3.tables.units import card_rows
from meeplegym.envs.kit import (
    Array,
    BadInput,
    Entries,
    Int8,
    Int16,
    Mistake,
    Pack,
    Record,
    Row,
    fill,
    fold,
    match_name,
    per_pack,
)

MOST_SCRIPTS, MOST_CHOICES = 448, 6
NO_SCRIPT, PARAGRAPHS = 0, 29
_RESOURCES, _KEYWORDS = ([one.name.lower() for one in terms] for terms in (Resource, Keyword))


class Paragraph(IntEnum):
    """Those that a visit begins."""

    PEASANTS = 1
    OLD_WITCH = 2
    TRADERS = 3
    LEPRECHAUN = 4
    DELIVERY = 8
    YOUNG_WITCH = 13
    RECKONING = 23


def _one_line(text: str) -> str:
    if not text.isprintable():
        raise BadInput("it is one line of text")
    return text


class ChoiceRow(Row):
    say: str = Field(min_length=1, max_length=60, description="Its name.")
    do: str = Field("", description="Its steps. If the first is a price, the player must be able to pay it.")
    needs: str = Field("", description="A keyword that must be noted down, or resources to hold, as in gold:3.")
    unless: str = Field("", description="A keyword that must not be noted down.")

    @field_validator("say")
    @classmethod
    def _can_be_chosen(cls, say: str) -> str:
        if fold(say) in ("", "pass"):
            raise BadInput("a choice needs a name, and not 'pass': to allow passing, make its script optional")
        return _one_line(say)

    @field_validator("needs")
    @classmethod
    def _spell_need(cls, text: str) -> str:
        name, colon, amount = (part.strip() for part in text.partition(":"))
        if colon:
            return f"{match_name(name, _RESOURCES, 'resource')}:{amount_in(amount, 1, 99, name)}"
        return name and match_name(name, _KEYWORDS, "keyword")

    @field_validator("unless")
    @classmethod
    def _spell_keyword(cls, name: str) -> str:
        return name and match_name(name, _KEYWORDS, "keyword")


class ScriptRow(Row):
    scene: str = Field("", max_length=200, description="What the player is told before choosing.")
    do: str = Field("", description=f"Up to {MOST_STEPS} steps, with ; between them.")
    optional: bool = Field(False, description="Whether the player may pass in place of choosing.")
    choices: tuple[ChoiceRow, ...] = Field(
        (), max_length=MOST_CHOICES, description="After the steps, the player takes one."
    )

    _check_scene = field_validator("scene")(_one_line)


SCRIPTS = Entries(
    "scripts",
    ScriptRow,
    most=200,
    about="A table is what a location, a die, a faction's City Hall or a difficulty's starting bonus does, or a "
    "script that one of those runs. A script may lead back to itself only as `trades` does: it is optional, and "
    f"the last step of a choice runs it. There is room for {MOST_SCRIPTS - 1} scripts, paragraphs, banks and "
    "choices together.",
    glossary={"Steps": STEP_GLOSSARY},
)
STORY = Entries(
    "story",
    ScriptRow,
    most=200,
    about="A table is a paragraph of Island of Fire's story, written like a script. The first Water Wheel reads 1, "
    "the first two Witch Huts 2 and 13, a reopened hut 23, the first Trading Post 3, one with the job noted 8, and a "
    "Mystical Garden 4.",
)


class Script(Record):
    length: Int8
    choices: Int8  # they are the scripts that follow this one
    optional: bool
    parent: Int16  # the rest is for a choice
    needs: Annotated[Array[Int8], Resource]
    needs_keyword: Int8  # plus one, like the next
    unless_keyword: Int8
    gains: Annotated[Array[Int16], Resource]
    steps: Annotated[Array[Task], MOST_STEPS]


class Scripts(Record):
    scripts: Annotated[Array[Script], MOST_SCRIPTS]


class Source(NamedTuple):
    """A script, and the row that it comes from."""

    name: str
    row: ScriptRow
    table: Entries[Any]
    key: str


@dataclass(frozen=True)
class Library:
    """The scripts of one difficulty, with each one's name, or what its choice says, by number."""

    table: Scripts
    numbers: dict[str, int]
    labels: list[str]
    rows: dict[str, ScriptRow]
    mistakes: list[Mistake]

    def names(self) -> list[str]:
        """For positions: "trades" or "paragraph_12", and "trades.2" for a script's second choice."""
        found = ["none"]
        for name, row in self.rows.items():
            title = f"paragraph_{name}" if name.isdigit() else name
            found += [title, *(f"{title}.{place + 1}" for place in range(len(row.choices)))]
        return found


def _loot_steps(loot: Mapping[str, int], pack: Pack) -> str:
    steps = [f"{item}:{loot[item]}" for item in (*_RESOURCES, "morale") if loot.get(item)]
    for deck in (one for one in ("spell", "artifact") if loot.get(f"{one}_cards", 0) > 0):
        searches = max(loot.get(f"{deck}_searches", 0), 1)
        steps += [f"search:{deck}s:{max(loot[f'{deck}_cards'] // searches, 1)}"] * searches
    for creature in ("dragon_flies", "griffins"):
        ids = (row.id for row in card_rows(pack).values() if (row.side, row.creature) == ("bank", creature))
        steps += [f"unit:{next(ids, creature)}:{int(loot.get('stacked_units', 0) > 0)}"] * loot.get(creature, 0)
    return ";".join(steps + ["swap_card"] * loot.get("card_swaps", 0))


def _bank_scripts(name: str, bank: BankRow, stacks: int, pack: Pack) -> dict[str, ScriptRow]:
    """Extras without a choice add up: two Stacked guards' Search (1) is one Search (2)."""
    loot = Counter(bank.reward)
    for extra in [bank.once] * (stacks >= bank.once_needs) + [bank.per_stack] * stacks * (not bank.per_stack_or):
        loot.update(extra)
    if not bank.per_stack_or:
        return {name: ScriptRow(do=_loot_steps(loot, pack))}
    extras = (bank.per_stack, bank.per_stack_or)
    choices = tuple(ChoiceRow.model_construct(say=loot_text(one), do=_loot_steps(one, pack)) for one in extras)
    return {
        name: ScriptRow(do=";".join([_loot_steps(loot, pack), *[f"run:{name}_extra"] * stacks])),
        f"{name}_extra": ScriptRow(choices=choices),
    }


def sources(pack: Pack, stacks: int) -> list[Source]:
    """The built-in rows come first, so that they keep their numbers in an observation."""
    found = [Source(key, row, table, key) for table in (STORY, SCRIPTS) for key, row in pack[table].items()]
    for key, bank in bank_rows(pack).items():
        found += (Source(*named, CREATURE_BANKS, key) for named in _bank_scripts(key, bank, stacks, pack).items())
    return sorted(found, key=lambda source: source.key not in pack.content.built_in[source.table])


def _write(script: Script, text: str, numbers: dict[str, int], pack: Pack) -> None:
    tasks = read_steps(text, numbers, pack)
    fill(script.steps, tasks)
    script.length = len(tasks)
    for task in tasks:
        if Do.GOLD <= task.do <= Do.VALUABLES:
            script.gains[task.do - Do.GOLD] += task.amount


def _write_conditions(script: Script, choice: ChoiceRow) -> None:
    first, (needed, _, amount) = script.steps[0], choice.needs.partition(":")
    if Do.GOLD <= first.do <= Do.VALUABLES:
        script.needs[first.do - Do.GOLD] = max(-first.amount, 0)
    if amount:
        script.needs[_RESOURCES.index(needed)] = max(int(amount), script.needs[_RESOURCES.index(needed)])
    elif needed:
        script.needs_keyword = _KEYWORDS.index(needed) + 1
    script.unless_keyword = _KEYWORDS.index(choice.unless) + 1 if choice.unless else 0


@contextmanager
def _noting(mistakes: list[Mistake], source: Source, column: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        if source.table is CREATURE_BANKS:
            mistakes.append(Mistake(source.table, source.key, None, f"a scenario cannot pay its loot in full: {error}"))
        else:
            mistakes.append(Mistake(source.table, source.key, column, error))


def _write_source(made: Library, source: Source, pack: Pack) -> None:
    first = made.numbers[source.name]
    script = made.table.scripts[first]
    script.choices, script.optional = len(source.row.choices), source.row.optional
    with _noting(made.mistakes, source, "do"):
        _write(script, source.row.do, made.numbers, pack)
    for place, choice in enumerate(source.row.choices):
        script = made.table.scripts[first + 1 + place]
        script.parent = first
        with _noting(made.mistakes, source, f"choices.{place}.do"):
            _write(script, choice.do, made.numbers, pack)
        _write_conditions(script, choice)


@per_pack
def library(pack: Pack, stacks: int = 1) -> Library:
    """The difficulty, as its number of Stack tokens, changes the banks' steps and no name or number."""
    found = sources(pack, stacks)
    made = Library(Scripts(), {}, ["nothing"], {source.name: source.row for source in found}, [])
    for source in found:
        made.numbers[source.name] = len(made.labels)
        made.labels.extend([source.name, *(choice.say for choice in source.row.choices)])
    if len(made.labels) > MOST_SCRIPTS:
        message = f"there are {len(made.labels) - 1} scripts, paragraphs, banks and choices, and the limit is "
        made.mistakes.append(Mistake(SCRIPTS, None, None, f"{message}{MOST_SCRIPTS - 1}: take some of them out"))
        return made
    easiest = library(pack, 1) if stacks > 1 else None
    for source in found:
        first = made.numbers[source.name]
        if easiest and not easiest.mistakes and source.row == easiest.rows[source.name]:
            for number in range(first, first + 1 + len(source.row.choices)):
                made.table.scripts[number] = easiest.table.scripts[number]
        else:
            _write_source(made, source, pack)
    return made
