"""The flags and the ways of printing that commands share. Results go to stdout, and progress to stderr."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

ARGUMENTS: list[str] = []  # of the command that is running
AGENT_HELP = "A built-in name with options after a colon, a run folder, a policy file, module:name or file.py:name."
GameArgument = Annotated[str, typer.Argument(metavar="GAME", help="A game's name, or file.py:Class for your own.")]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Set a rule; `describe GAME` lists them. Repeatable."),
]
SeedOption = Annotated[int, typer.Option(help="Fixes the set-ups, the dice and the agents' own choices.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
PositionOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Start from this position: a file, or a shipped one's name.")
]
WorkersOption = Annotated[int | None, typer.Option(help="How many to run at once; by default, one per core.")]


def given(flags: Mapping[str, Any], **parsed: Any) -> dict[str, Any]:
    """A command's flags, from its `locals()`, as keyword arguments: each is named for one of the function's."""
    stated = {**flags, **flags.get("settings", {}), **parsed}
    return {name: value for name, value in stated.items() if value is not None and name not in ("settings", "as_json")}


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def print_table(title: str | None, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Cells are printed as they are, never read as markup, and never cut short."""
    table = Table(title=Text(title, "bold") if title else None, title_justify="left", box=None, pad_edge=False)
    for heading in header:
        table.add_column(Text(heading), overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 160)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), end="\n\n")


def percent_text(rate: float, interval: Sequence[float]) -> str:
    return f"{rate:.1%} ({interval[0]:.1%} to {interval[1]:.1%})"


@contextmanager
def progress_bar(description: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """Gives a function that is told how many more are done, or how many are done and how many there are in all.

    What a user's agent prints meanwhile goes to stderr as well.
    """
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False)

    def move(count: int, total: int | None = None) -> None:
        bar.advance(task, count) if total is None else bar.update(task, completed=count, total=total)

    with redirect_stdout(sys.stderr), bar:
        task = bar.add_task(description, total=total)
        yield move
