"""`meeplegym content`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from meeplegym.cli.common import GameArgument, SetOption
from meeplegym.content import write_content
from meeplegym.envs.content.layers import GUIDE_FILE
from meeplegym.envs.io.settings import parse_settings


def content_command(
    game: GameArgument,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="A new or empty folder.")],
    settings: SetOption = None,
) -> None:
    """Write a game's data files to edit, with a guide."""
    folder = write_content(game, out, parse_settings(settings))
    print(f"Wrote {', '.join(sorted(path.name for path in folder.iterdir()))} in {folder}.")
    print(f"Read {GUIDE_FILE}, edit the rest, and play with --set {shlex.quote(f'content={folder}')}")
