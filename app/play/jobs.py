"""Slow work that the page watches, and may cancel, while the table stays free."""

import threading
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.io.errors import BadInput
from meeplegym.evaluation.matches.guard import Halted

Progress = Callable[[float], None]
Halt = NDArray[np.bool_]
Work = Callable[[Progress, Halt], Iterator[Any]]
"""Yields its result, each time that there is more of it."""


def reported(error: Exception) -> str:
    """For the page. Anything but bad input is most likely in a user's own agent or game, and may quote a secret."""
    if isinstance(error, BadInput):
        return str(error).encode(errors="replace").decode()
    traceback.print_exception(error)
    return f"{type(error).__name__}: the terminal has the details"


class Job:
    def __init__(self, kind: str, work: Work) -> None:
        self._halt = np.zeros(1, bool)
        self._report: dict[str, Any] = {"kind": kind, "running": True, "progress": 0, "result": None, "error": None}
        self.thread = threading.Thread(target=self._run, args=[work], daemon=True)
        self.thread.start()

    def _run(self, work: Work) -> None:
        try:
            for result in work(lambda share: self._report.update(progress=float(share)), self._halt):
                if self._halt[0]:
                    break
                self._report["result"] = result
        except Halted:
            pass
        except Exception as error:
            self._report["error"] = reported(error)
        finally:
            self._report["running"] = False

    def cancel(self) -> None:
        """What it has yielded is kept. An agent in Python cannot be stopped, so its answer is not waited for."""
        self._halt[0], self._report["running"] = True, False

    def report(self) -> dict[str, Any]:
        return self._report.copy()
