"""A run's progress on stderr: a bar on a terminal, and a line for each validation everywhere."""

import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from rich import progress as bars
from rich.console import Console

from meeplegym.training.runs import Progress

Shown = bool | Callable[[int, int], object]  # a function is told the steps taken, and the steps in all, instead


@contextmanager
def reporter(
    game: str, folder: Path, start: Progress, total: int, shown: Shown, flags: Sequence[str]
) -> Iterator[Callable[[Progress], Any]]:
    """`flags` are those that resuming needs."""
    if not shown or callable(shown):
        yield lambda progress: callable(shown) and shown(min(progress.steps, total), total)
        return
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    columns = (*bars.Progress.get_default_columns(), bars.MofNCompleteColumn())
    bar = bars.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False
    )
    console.print(f"{'Resuming' if start.steps else 'Training'} {game} in {folder}: step {start.steps:,} of {total:,}")
    task, told = bar.add_task("training", total=total, completed=start.steps), len(start.validations)

    def report(progress: Progress) -> None:
        nonlocal told
        bar.update(task, completed=min(progress.steps, total))
        for point in progress.validations[told:]:
            low, high = point.win_rate_ci
            wins = f"wins {point.win_rate:.1%} ({low:.1%} to {high:.1%})"
            console.print(f"{point.steps:>12,} steps {point.seconds:>6.0f} s   {wins} of validation games")
        told = len(progress.validations)

    try:
        with redirect_stdout(sys.stderr), bar:
            yield report
    except KeyboardInterrupt:
        console.print(f"Stopped. To carry on: meeplegym train {shlex.join([str(folder), '--resume', *flags])}")
        raise
