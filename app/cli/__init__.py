"""The command line. Each command has a module, which imports heavy libraries only when it runs."""

import errno
import io
import os
import sys
import traceback
from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated, NoReturn

import typer

from meeplegym.cli import analysis, balance, bench, catalogue, common, compile, content, flags, lab, play, train
from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.envs.io.secrets import redacted
from meeplegym.envs.io.stopping import on_stop
from meeplegym.envs.runtime.policy import Unavailable

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
COMMANDS: dict[str, Callable[..., None]] = {
    "list": catalogue.list_command,
    "describe": catalogue.describe_command,
    "content": content.content_command,
    "eval": lab.eval_command,
    "train": train.train_command,
    "solve": analysis.solve_command,
    "analyse": analysis.analyse_command,
    "play": play.play_command,
    "replay": play.replay_command,
    "tournament": lab.tournament_command,
    "compare": lab.compare_command,
    "sweep": lab.sweep_command,
    "balance": balance.balance_command,
    "worth": balance.worth_command,
    "exploit": lab.exploit_command,
    "collect": lab.collect_command,
    "suite": lab.suite_command,
    "report": lab.report_command,
    "export": lab.export_command,
    "bench": bench.bench_command,
    "compile": compile.compile_command,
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


def _end(status: int, message: str) -> NoReturn:
    print(redacted(message), file=sys.stderr)
    sys.exit(status)


def main(arguments: list[str] | None = None) -> None:
    given = list(sys.argv[1:] if arguments is None else arguments)
    if given and not given[0].startswith("-"):
        given[0] = find_name(given[0], COMMANDS) or given[0]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may have letters that the terminal lacks
    common.ARGUMENTS[:] = given
    try:
        flags.refuse_rules_as_flags(app, given)
        with on_stop():
            flags.parser_of(app)(given, prog_name="meeplegym")
    except BadInput as error:
        _end(BAD_INPUT, f"error: {error}")
    except Unavailable as error:
        _end(FAILED, f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except MemoryError:
        _end(FAILED, "error: out of memory. Use fewer workers or environments, or a smaller search")
    except UnicodeEncodeError as error:
        _end(BAD_INPUT, f"error: this locale cannot write {error.object!a}: set PYTHONUTF8=1")
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.ENOMEM):
            _end(
                FAILED, f"error: {error.strerror.lower() if error.strerror else error}. What was saved before is whole"
            )
        if arguments is not None:
            raise
        _end(FAILED, traceback.format_exc().rstrip())  # which may quote a key
