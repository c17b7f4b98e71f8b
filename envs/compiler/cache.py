"""Libraries on disk, named by the digest of what they were built from."""

import contextlib
import hashlib
import marshal
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

import platformdirs

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.files import write_atomically

Objects = dict[str, bytes]  # each unit's object code, by the digest of its source
KEPT_PER_LIBRARY = 12
_CHECKSUM_BYTES = 32


def folder() -> Path:
    return Path(os.environ.get("MEEPLEGYM_CACHE") or platformdirs.user_cache_path("meeplegym"))


def require_writable() -> None:
    try:
        folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder()).close()
    except OSError as error:
        raise BadInput(f"the cache {folder()} cannot be written ({error.strerror}): set MEEPLEGYM_CACHE") from None


def _read(path: Path) -> Objects | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return marshal.loads(code) if checksum == _checksum(path, code) else None


def _checksum(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + code).digest()


def _name(label: str) -> str:
    return re.sub(r"\W+", "_", label)


def _builds(label: str) -> list[Path]:
    return sorted(folder().glob(f"{_name(label)}.*.objects"), key=lambda path: path.stat().st_mtime)


def latest(label: str) -> Objects:
    """The library's last build, most of which still serves after an edit."""
    with contextlib.suppress(OSError, IndexError):
        return _read(_builds(label)[-1]) or {}
    return {}


def _prune(label: str) -> None:
    for path in _builds(label)[:-KEPT_PER_LIBRARY]:
        path.unlink()
        path.with_suffix(".lock").unlink(missing_ok=True)


def fetch(label: str, key: str, build: Callable[[], Objects]) -> Objects:
    """The cached object code, built first if it is missing or damaged. An unwritable cache only costs time."""
    path = folder() / f"{_name(label)}.{key[:32]}.objects"
    objects = _read(path)
    if objects is not None:
        return objects

    import filelock  # slow to import, and only a cold start needs it

    with contextlib.ExitStack() as held:
        # The lock only saves work: the atomic write is what makes simultaneous cold starts safe.
        with contextlib.suppress(OSError, NotImplementedError):
            folder().mkdir(parents=True, exist_ok=True)
            held.enter_context(filelock.FileLock(path.with_suffix(".lock")))
        objects = _read(path)
        if objects is None:
            objects = build()
            with contextlib.suppress(OSError):
                code = marshal.dumps(objects)
                write_atomically(path, _checksum(path, code) + code)
                _prune(label)
    return objects
