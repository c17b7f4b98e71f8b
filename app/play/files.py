"""Saving one new file."""

import os
from pathlib import Path

from meeplegym.envs.core.errors import BadInput
from meeplegym.envs.core.files import PathLike, write_atomically


def check_file_is_free(path: PathLike) -> None:
    if os.path.lexists(Path(path).expanduser()):
        raise BadInput(f"{path} exists, and nothing is overwritten: choose another name")


def write_new_file(path: PathLike, content: str | bytes) -> None:
    check_file_is_free(path)
    target = Path(path).expanduser()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, content)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None
