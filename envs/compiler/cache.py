"""Object files on disk, named by the digest of what they were built from."""

import contextlib
import hashlib
import os
import re
from collections.abc import Callable
from pathlib import Path

import platformdirs

from meeplegym.envs.io.files import write_atomically

KEPT_PER_LIBRARY = 12
_CHECKSUM_BYTES = 32


def folder() -> Path:
    return Path(os.environ.get("MEEPLEGYM_CACHE") or platformdirs.user_cache_path("meeplegym"))


def _read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return code if checksum == _checksum(path, code) else None


def _checksum(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + code).digest()


def _prune(name: str) -> None:
    builds = sorted(folder().glob(f"{name}.*.bin"), key=lambda path: path.stat().st_mtime)
    for path in builds[:-KEPT_PER_LIBRARY]:
        path.unlink()
        path.with_suffix(".lock").unlink(missing_ok=True)


def fetch(label: str, key: str, build: Callable[[], bytes]) -> bytes:
    """The cached object code, built first if it is missing or damaged. An unwritable cache only costs time."""
    name = re.sub(r"\W+", "_", label)
    path = folder() / f"{name}.{key[:32]}.bin"
    code = _read(path)
    if code is not None:
        return code

    import filelock  # slow to import, and only a cold start needs it

    with contextlib.ExitStack() as held:
        # The lock only saves work: the atomic write is what makes simultaneous cold starts safe.
        with contextlib.suppress(OSError, NotImplementedError):
            folder().mkdir(parents=True, exist_ok=True)
            held.enter_context(filelock.FileLock(path.with_suffix(".lock")))
        code = _read(path)
        if code is None:
            code = build()
            with contextlib.suppress(OSError):
                write_atomically(path, _checksum(path, code) + code)
                _prune(name)
    return code
