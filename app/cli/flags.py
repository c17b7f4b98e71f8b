"""What the commands' flags are, read from the commands themselves."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import typer

from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.envs.runtime.registry import BUILT_IN, game_class


@cache
def parser_of(app: typer.Typer) -> Any:
    """Built once, since Typer reads every command's annotations for it."""
    return typer.main.get_command(app)


def flags_of(app: typer.Typer) -> dict[str, list[str]]:
    """Each command's flags, by its name."""
    return {
        name: [flag for one in command.params for flag in (*one.opts, *one.secondary_opts) if flag.startswith("--")]
        for name, command in parser_of(app).commands.items()
    }


def refuse_rules_as_flags(app: typer.Typer, arguments: Sequence[str]) -> None:
    """`eval CreatureBank --bank crypt` is a natural guess, to which the parser would offer only the nearest flag."""
    game = find_name(arguments[1], BUILT_IN) if len(arguments) > 2 else None
    known = flags_of(app).get(arguments[0], []) if game else []
    if game is None or "--set" not in known:
        return
    for word in arguments[2:]:
        flag = word.partition("=")[0]
        if flag.startswith("--") and flag not in (*known, "--help"):
            rule = find_name(flag, game_class(game).rules_type().model_fields)
            if rule is not None:
                raise BadInput(f"{rule} is a rule of {game}, so give it as --set {rule}=VALUE")
