"""The command line. Each command has a module, which imports heavy libraries only when it runs."""

import os
import sys
from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated

import typer

from meeplegym.cli import analysis, bench, catalogue, evaluate, flags, lab, play, train
from meeplegym.envs.io.errors import BadInput, find_name

BAD_INPUT, INTERRUPTED = 2, 130
COMMANDS: dict[str, Callable[..., None]] = {
    "list": catalogue.list_command,
    "describe": catalogue.describe_command,
    "eval": evaluate.eval_command,
    "train": train.train_command,
    "solve": analysis.solve_command,
    "analyse": analysis.analyse_command,
    "play": play.play_command,
    "replay": play.replay_command,
    "tournament": lab.tournament_command,
    "compare": lab.compare_command,
    "sweep": lab.sweep_command,
    "collect": lab.collect_command,
    "report": lab.report_command,
    "export": lab.export_command,
    "bench": bench.bench_command,
}

app = typer.Typer(
    epilog="Start with `meeplegym list`. Each command has its own --help.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _name, _command in COMMANDS.items():
    app.command(_name)(_command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"meeplegym {version('meeplegym')}")
        raise typer.Exit


@app.callback()
def _overview(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")] = False,
) -> None:
    """Modern tabletop games as environments for AI agents."""


def flag_table() -> tuple[list[str], list[list[str]]]:
    """For docs/api.md."""
    rows = [[f"`{name}`", " ".join(f"`{flag}`" for flag in known)] for name, known in flags.flags_of(app).items()]
    return ["Command", "Flags"], rows


def main(arguments: list[str] | None = None) -> None:
    given = list(sys.argv[1:] if arguments is None else arguments)
    if given and not given[0].startswith("-"):
        given[0] = find_name(given[0], COMMANDS) or given[0]
    try:
        flags.refuse_rules_as_flags(app, given)
        app(given, prog_name="meeplegym")
    except BadInput as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
