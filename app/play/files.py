"""Saving one new file."""

import os

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.files import PathLike, user_path, write_atomically


def check_file_is_free(path: PathLike) -> None:
    if os.path.lexists(user_path(path)):
        raise BadInput(f"{path} exists, and nothing is overwritten: choose another name")


def write_new_file(path: PathLike, content: str | bytes) -> None:
    check_file_is_free(path)
    target = user_path(path)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, content)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None
