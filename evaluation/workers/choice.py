"""Which backend a run gets."""

import multiprocessing
import warnings

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.sources import Sources
from meeplegym.evaluation.workers.backends import Backend, Caller, Parcel, Threads
from meeplegym.evaluation.workers.settings import WorkerSettings


def open_backend(settings: WorkerSettings, work: object, sources: Sources, *, runs_user_code: bool) -> Backend:
    """Users' Python gets processes of its own, for speed, and so that a crash in it costs only its own task."""
    if settings.backend == "ray":
        from meeplegym.evaluation.workers.cluster import Cluster

        return Cluster(Parcel.of(work, sources), settings.address, settings.workers)
    if runs_user_code and settings.threads is None:
        if multiprocessing.current_process().daemon:  # a pool's worker may have no children
            return Caller(work)
        from meeplegym.evaluation.workers.processes import Processes

        try:
            return Processes(Parcel.of(work, sources), settings.at_once)
        except BadInput as error:
            warnings.warn(f"{error}. Playing in this process, one episode at a time.", stacklevel=2)
            return Caller(work)
    return Caller(work) if settings.at_once == 1 else Threads(work, settings.at_once)
