"""A local worker process: it reads tasks on stdin and answers on stdout, until its parent goes."""

import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

from meeplegym.envs.io.errors import BadInput


def _answer(channel: BinaryIO, call: Callable[[], Any]) -> None:
    reply: tuple[Any, Exception | None]
    try:
        reply = call(), None
    except BadInput as error:
        reply = None, error
    except Exception:
        reply = None, RuntimeError(f"a worker failed:\n{traceback.format_exc()}")
    sys.stdout.flush()
    pickle.dump(reply, channel)
    channel.flush()


def _end_with(parent: int) -> None:
    """A run that was killed must leave nothing training or calling a paid service."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what an agent prints goes to stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()
    try:
        parcel = pickle.load(requests)
        _answer(replies, lambda: parcel.opened() and None)
        while True:
            task, arguments = pickle.load(requests)
            _answer(replies, partial(task, parcel.opened(), *arguments))
    except (EOFError, BrokenPipeError):
        os._exit(0)


if __name__ == "__main__":
    main()
