"""The flags, the progress and the printing that the lab's commands share."""

import inspect
import json
import shlex
import sys
import warnings
from collections.abc import Callable, Collection
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from meeplegym.cli import common
from meeplegym.cli.common import JsonOption, PositionOption, SetOption, WorkersOption
from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.envs.io.files import check_file_is_free
from meeplegym.envs.io.secrets import redacted
from meeplegym.envs.io.settings import parse_settings

if TYPE_CHECKING:
    from meeplegym.evaluation.results import Results

GATE_FAILED, INCOMPLETE = 1, 3
SourceArgument = Annotated[str, typer.Argument(metavar="GAME_OR_CONFIG", help="A game, or a TOML config.")]
AgentOption = Annotated[str | None, typer.Option(help=f"The agent that is measured. {common.AGENT_HELP}")]
OpponentOption = Annotated[str | None, typer.Option(help="Who plays every other seat: heuristic by default, or self.")]
SeatOption = Annotated[int | None, typer.Option(help="The agent's seat; by default it changes with the episode.")]


def _shared_flags(
    episodes: Annotated[
        int | None, typer.Option(help="Set-ups for each match; by default 1000, 10000 in exploit and 4 in the suite.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Fixes the set-ups, the dice and the agents' own choices.")] = None,
    rules: SetOption = None,
    draw: Annotated[
        list[str] | None, typer.Option(metavar="NAME=A,B", help="Draw a rule for each episode. Repeatable.")
    ] = None,
    position: PositionOption = None,
    split: Annotated[str | None, typer.Option(help="The set-ups: test, validation or train.")] = None,
    reward: Annotated[str | None, typer.Option(help="What the return measures: outcome, or the game's own.")] = None,
    illegal: Annotated[str | None, typer.Option(help="What an illegal action does: forfeit, raise, fallback.")] = None,
    max_steps: Annotated[int | None, typer.Option(help="The cap on one seat's decisions.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the results in this folder.")] = None,
    resume: Annotated[bool | None, typer.Option("--resume", help="Play only what --out lacks.")] = None,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Save a replay of each episode here.")] = None,
    losses_only: Annotated[bool | None, typer.Option("--losses-only", help="With --record, only the losses.")] = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Write an HTML report too.")] = None,
    title: Annotated[str | None, typer.Option(help="The heading of the tables and the report.")] = None,
    workers: WorkersOption = None,
    threads: Annotated[int | None, typer.Option(help="Play this many episodes at once in this process.")] = None,
    move_timeout: Annotated[float | None, typer.Option(help="A Python agent's seconds a move; by default 300.")] = None,
    retries: Annotated[int | None, typer.Option(help="More tries at a move that raised or timed out.")] = None,
    token_budget: Annotated[int | None, typer.Option(help="Stop, resumably, after this many tokens.")] = None,
    backend: Annotated[str | None, typer.Option(help="local (the default) or ray.")] = None,
    address: Annotated[str | None, typer.Option(help="The Ray cluster to join; else Ray starts here.")] = None,
    as_json: JsonOption = False,
) -> None:
    """A flag that is left out is None, so that a config's own value stands."""


def is_config(source: str) -> bool:
    from meeplegym.evaluation.experiments.settings import config_file

    return config_file(source) is not None


def axes(flags: list[str] | None, option: str) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {}
    for flag in flags or ():
        name, equals, values = (part.strip() for part in flag.partition("="))
        if not (name and equals) or find_name(name, found):
            raise BadInput(f"{option} takes each axis once, as name=value,value, not {flag!r}")
        try:
            words = [word.strip() for word in values.split(",") if word.strip()]
            found[name] = json.loads(values) if values.startswith("[") else [None if w == "null" else w for w in words]
        except ValueError as error:
            raise BadInput(f"{option} {name} is not a valid JSON list: {error}") from None
    return found


def _rule_flags(results: "Results") -> str:
    """A pack is named by its folder where that will last."""
    from meeplegym.evaluation.storage.store import PACK

    rules = dict(results.summary.changed_rules)
    if "content" in rules and not results.temporary:
        rules["content"] = str(results.folder / PACK)
    texts = (f"{name}={one if isinstance(one, str) else json.dumps(one)}" for name, one in rules.items())
    return shlex.join(word for text in texts for word in ("--set", text)) or "the default rules"


def _print(results: "Results") -> None:
    from meeplegym.evaluation.reports import kinds

    print(f"{kinds.heading(results.kind, results.summary)}\n{kinds.subheading(results.summary)}\n")
    for table in kinds.tables(results.kind, results.summary):
        if table.brief:
            common.print_table(table.title, table.header, table.printed_rows())
            print(f"{table.note}\n\n" if table.note else "", end="")
    if results.kind == "balance":
        print(f"To play it: {_rule_flags(results)}")


def _resuming_command(folder: Path) -> str:
    given = common.ARGUMENTS
    out = [] if any(word.partition("=")[0] == "--out" for word in given) else ["--out", str(folder)]
    return shlex.join(["meeplegym", *map(redacted, given), *out, *["--resume"] * ("--resume" not in given)])


def _run(experiment: Callable[..., "Results"], settings: dict[str, Any]) -> "Results":
    from meeplegym.evaluation.experiments.experiment import AgentFailedWarning
    from meeplegym.evaluation.workers.runner import Incomplete

    try:
        with common.progress_bar("working") as progress, warnings.catch_warnings():
            warnings.simplefilter("ignore", AgentFailedWarning)  # the command says it below its tables
            return experiment(**settings, progress=progress)
    except BaseException as error:
        if isinstance(error, Incomplete):
            print(f"stopped: {error}.", file=sys.stderr)
        if folder := getattr(error, "kept_in", None):
            print(f"The finished episodes are kept. To carry on:\n  {_resuming_command(folder)}", file=sys.stderr)
        if isinstance(error, Incomplete):
            raise typer.Exit(INCOMPLETE) from None
        raise


def experiment_command(experiment: Callable[..., "Results"], without: Collection[str] = ()) -> Callable[..., None]:
    """A command with the function's own flags and the shared ones, which reach it as `**settings`."""

    @wraps(experiment)
    def command(
        report: Path | None,
        as_json: bool,
        rules: list[str] | None = None,
        draw: list[str] | None = None,
        **settings: Any,
    ) -> None:
        from meeplegym import lab

        if report is not None:
            check_file_is_free(report)
        results = _run(
            experiment,
            settings | {"rules": parse_settings(rules) or None} | ({"vary": axes(draw, "--draw")} if draw else {}),
        )
        if as_json:
            common.print_json(results.summary)
        else:
            _print(results)
        if report is not None:
            lab.report(results, report)
        for cause in results.summary.error_causes[:1]:
            print(cause.traceback, end="", file=sys.stderr)
            print(f"warning: an agent failed in {results.summary.errors:,} episodes, and lost them", file=sys.stderr)
        if results.summary.get("passed") is False:
            print(
                f"failed: --require {results.summary.require} is not met: {results.summary.shortfall}", file=sys.stderr
            )
            raise typer.Exit(GATE_FAILED)

    own = [one for one in inspect.signature(experiment).parameters.values() if one.kind != one.VAR_KEYWORD]
    parameters = [
        *own,
        *(one for one in inspect.signature(_shared_flags).parameters.values() if one.name not in without),
    ]
    command.__annotations__ = {one.name: one.annotation for one in parameters}
    vars(command)["__signature__"] = inspect.Signature(parameters)
    del vars(command)["__wrapped__"]
    return command
