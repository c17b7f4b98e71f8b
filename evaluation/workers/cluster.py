"""The Ray backend."""

import importlib.util
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any
from unittest import mock

from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.threads import core_count
from meeplegym.evaluation.workers.backends import Backend, Parcel, Task, WorkerDied

LOOPBACK = "127.0.0.1"
_OBJECT_STORE_BYTES = 256 * 2**20  # results pass through and never pile up, so Ray's 30% of memory is not needed


@contextmanager
def loopback_only() -> Iterator[None]:
    """Nodes that start in here listen on the loopback address and contact no other.

    Ray would otherwise swap 127.0.0.1 for an address that it finds by routing to a public DNS server. And its API
    server, which starts even with the dashboard and usage reports off, asks three clouds' metadata services.
    """
    settings = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
    import ray._private.node

    with (
        mock.patch.dict(os.environ, settings),
        mock.patch.object(ray._private.ray_constants, "ENABLE_RAY_CLUSTER", False),
        mock.patch.object(ray._private.node.Node, "start_api_server"),
    ):
        yield


def without_accelerators() -> dict[str, Any]:
    """A node's arguments. Ray describes a TPU that it finds by asking the cloud's metadata service."""
    return {"num_gpus": 0, "resources": {"TPU": 0}, "include_dashboard": False}


@contextmanager
def _keeping_sigterm() -> Iterator[None]:
    """Ray replaces the handler when it starts and when it stops, so SIGTERM would end a run without saving it."""
    handler = signal.getsignal(signal.SIGTERM)
    try:
        yield
    finally:
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, handler)


def _run(parcel: Parcel, task: Task, arguments: tuple[Any, ...]) -> Any:
    with redirect_stdout(sys.stderr):
        return task(parcel.opened(), *arguments)


class Cluster(Backend):
    """Uses the program's own connection to Ray if it has one, and otherwise makes one for the run."""

    def __init__(self, parcel: Parcel, address: str | None, workers: int | None) -> None:
        if importlib.util.find_spec("ray") is None:
            raise BadInput("--backend ray needs Ray, which meeplegym's `ray` extra installs: pip install ray")
        import ray

        self._ray: Any = ray
        self._workers, self._exit = workers, ExitStack()
        self._running: dict[Future[Any], Any] = {}
        try:
            if not ray.is_initialized():
                self._connect(address)
            elif address not in (None, "auto", ray.get_runtime_context().gcs_address):
                raise BadInput(f"this program is already connected to another Ray cluster than {address}")
            self._parcel = ray.put(parcel)
        except BaseException:
            self._exit.close()
            raise
        self._remote = self._ray.remote(num_cpus=1, max_retries=0)(_run)  # the run itself retries, in smaller tasks

    def _connect(self, address: str | None) -> None:
        arguments: dict[str, Any] = {"address": address, "logging_level": logging.WARNING}
        if address is None or address.rpartition(":")[0] in (LOOPBACK, "localhost"):
            self._exit.enter_context(loopback_only())
            arguments["_node_ip_address"] = LOOPBACK
        if address is None:
            arguments |= without_accelerators() | {"address": "local", "num_cpus": self._workers or core_count()}
            arguments["object_store_memory"] = _OBJECT_STORE_BYTES
        self._exit.callback(_keeping_sigterm()(self._ray.shutdown))
        try:
            with redirect_stdout(sys.stderr), _keeping_sigterm():
                self._ray.init(**arguments)
        except (OSError, ValueError) as error:
            raise BadInput(f"cannot {f'join Ray at {address}' if address else 'start Ray'}: {error}") from None

    @property
    def capacity(self) -> int:
        """Read anew each time, since nodes come and go. The spare tasks let an autoscaler see demand."""
        return self._workers or int(1.5 * self._ray.cluster_resources().get("CPU", 0)) + 1

    def submit(self, task: Task, *arguments: Any) -> Future[Any]:
        reference = self._remote.remote(self._parcel, task, arguments)
        future: Future[Any] = reference.future()
        self._running[future] = reference
        return future

    def mailbox(self) -> Any:
        """A queue in which running tasks can leave word. It lives on this node, so it outlasts the others."""
        from ray.util.queue import Queue
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        here = NodeAffinitySchedulingStrategy(self._ray.get_runtime_context().get_node_id(), soft=True)
        return Queue(actor_options={"num_cpus": 0, "scheduling_strategy": here})

    def result(self, future: Future[Any]) -> Any:
        errors = self._ray.exceptions
        try:
            return self._ray.get(self._running.pop(future))
        except errors.RayTaskError as error:
            raise error.cause from None
        except (errors.WorkerCrashedError, errors.NodeDiedError, errors.ObjectLostError, errors.OutOfMemoryError) as e:
            raise WorkerDied(f"Ray reports {type(e).__name__}") from None

    def close(self) -> None:
        with self._exit:
            for reference in self._running.values():
                self._ray.cancel(reference, force=True)
