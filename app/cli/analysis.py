"""`meeplegym solve` and `meeplegym analyse`."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Annotated

import typer
from rich.console import Console

from meeplegym.agents.solver.solver import DEFAULT_MAX_STATES, Progress
from meeplegym.cli import common
from meeplegym.cli.common import GameArgument, JsonOption, PositionOption, SeedOption, SetOption
from meeplegym.envs.core.data import Data
from meeplegym.envs.io.settings import parse_settings
from meeplegym.evaluation.coaching.analysis import DEFAULT_SECONDS, QUICK_MAX_STATES, analyse, solve
from meeplegym.evaluation.figures.setting import listed_rules
from meeplegym.evaluation.reports.tables import figure_text
from meeplegym.evaluation.statistics.totals import RESULTS

_SECONDS_BETWEEN_LINES = 2.0


@contextmanager
def _counter() -> Iterator[Progress]:
    """The total is not known in advance, so this counts: in place on a terminal, and else a line now and then."""
    console, last = Console(stderr=True), time.monotonic()
    with redirect_stdout(sys.stderr), console.status("starting") as status:

        def show(stage: str, count: int) -> None:
            nonlocal last
            status.update(f"{stage}: {count:,}")
            if not console.is_terminal and time.monotonic() - last > _SECONDS_BETWEEN_LINES:
                last = time.monotonic()
                print(f"{stage}: {count:,}", file=sys.stderr, flush=True)

        yield show


def _cells(figures: Data) -> list[str]:
    chance, value = (".1%", ".3f") if "value_ci" in figures else (".2%", "+.6f")
    chances = [figure_text(figures, f"{name}_probability", chance) for name in RESULTS]
    return [*chances, figure_text(figures, "value", value)]


def _print(answer: Data, as_json: bool) -> None:
    if as_json:
        common.print_json(answer)
        return
    for words, key in (
        ("Played with", "changed_rules"),
        ("The agent plays away from its training, which had", "trained_under"),
    ):
        if answer.get(key):
            print(f"{words} {listed_rules(answer[key])}.")
    if answer.get("text"):
        print(answer.text, end="\n\n")
    if answer.exact:
        print(f"{answer.game}: exact, under best play, from {answer.states:,} states.")
        print("Play can go on for ever in some lines, which counts as a draw.\n" if answer.endless else "")
    else:
        print(f"{answer.game}: estimates with 95% intervals, because {answer.reason}.")
        print(
            f"They are what {answer.agent} achieves from here, in {answer.episodes:,} games where it plays every seat."
        )
        print("Against the same opposition, best play does at least as well.\n")
    if answer.get("turn"):
        print(f"Seat {answer.to_move} is to move. Recommended: {', then '.join(answer.turn)}.\n")
    common.print_table(None, ("", *RESULTS, "value"), [(f"seat {answer.seat}", *_cells(answer))])
    if answer.moves:
        games = [] if answer.exact else ["games"]
        rows = [(move.action, *_cells(move), *(f"{move.episodes:,}" for _ in games)) for move in answer.moves]
        common.print_table(None, (f"seat {answer.to_move}'s move", *RESULTS, "value", *games), rows)
    else:
        print("No seat is to move yet. To rank moves, fix what is drawn at set-up with --set, or give a --position.")


def solve_command(
    game: GameArgument,
    rules: SetOption = None,
    position: PositionOption = None,
    max_states: Annotated[int, typer.Option(help="Give up past this many states.")] = DEFAULT_MAX_STATES,
    as_json: JsonOption = False,
) -> None:
    """Find the exact value of a set-up under best play."""
    asked = common.given(locals(), rules=parse_settings(rules))
    with _counter() as progress:
        answer = solve(**asked, progress=progress)
    _print(answer, as_json)


def analyse_command(
    game: GameArgument,
    rules: SetOption = None,
    position: PositionOption = None,
    agent: Annotated[
        str | None, typer.Option(help="Who plays on; by default the strongest that fits the time.")
    ] = None,
    seconds: Annotated[float, typer.Option(help="The time for an estimate.")] = DEFAULT_SECONDS,
    episodes: Annotated[int | None, typer.Option(help="Instead, play this many games after every move.")] = None,
    seed: SeedOption = 0,
    max_states: Annotated[int, typer.Option(help="Estimate, if there are more states than this.")] = QUICK_MAX_STATES,
    as_json: JsonOption = False,
) -> None:
    """Give your chances, and rank your moves.

    The answer is exact where that is feasible, and else an estimate.
    """
    asked = common.given(locals(), rules=parse_settings(rules))
    with _counter() as progress:
        answer = analyse(**asked, progress=progress)
    _print(answer, as_json)
