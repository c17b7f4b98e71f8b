"""Agents for the lab's tests. Worker processes import them from here, and files carry word between processes."""

import os
import re
import signal
import sys
import time
from pathlib import Path

import meeplegym

SHORT_PIG = {"goal": 12}


def steady(view):
    return view.legal[int(view.rng.integers(len(view.legal)))]


class Faulty:
    """Plays as `steady` does, but fails on a turn total of 6 for as long as the file `switch` exists."""

    def __init__(self, fault, switch, once=False):
        self.fault, self.switch, self.once = fault, Path(switch), once

    def act(self, view):
        if view.data.turn_total == 6 and self.switch.exists():
            if self.once:
                try:
                    self.switch.unlink()
                except FileNotFoundError:  # another thread was first
                    return steady(view)
            if self.fault == "nothing":
                return None
            FAULTS[self.fault]()
        return steady(view)


def _raise():
    raise RuntimeError("the service is down")


def _spin():
    while True:
        pass


def _deaf(call):
    """As inside C code, which no signal interrupts."""
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    call()


def _fork_and_exit():
    if os.fork() == 0:
        time.sleep(600)
    os._exit(1)


FAULTS = {
    "raise": _raise,
    "exit": lambda: sys.exit(3),
    "sleep": lambda: time.sleep(60),
    "spin": _spin,
    "hold": lambda: _deaf(lambda: re.match(r"(a+)+$", "a" * 60 + "b")),  # never lets go of the GIL
    "block": lambda: _deaf(lambda: time.sleep(600)),
    "fork": _fork_and_exit,
    "die": lambda: os.kill(os.getpid(), signal.SIGKILL),
}


class Slow:
    def __init__(self, seconds):
        self.seconds = seconds

    def act(self, view):
        time.sleep(self.seconds)
        return steady(view)


class Witness:
    """Plays as `steady` does, and notes its Ray node. The first to find the file `trap` kills its own worker."""

    def __init__(self, folder):
        self.folder, self.moves = Path(folder), 0

    def act(self, view):
        import ray

        self.moves += 1
        if ray.is_initialized():
            (self.folder / f"node-{ray.get_runtime_context().get_node_id()}").touch()
            time.sleep(0.002)
            if self.moves == 60:
                try:
                    (self.folder / "trap").unlink()
                    FAULTS["die"]()
                except FileNotFoundError:
                    pass
        return steady(view)


def spec(name, **options):
    return f"{__file__}:{name}" + (":" + ",".join(f"{k}={v}" for k, v in options.items()) if options else "")


def untimed(value):
    """Rows or a summary without what depends on the clock."""
    if isinstance(value, dict):
        return {key: untimed(one) for key, one in value.items() if "seconds" not in key}
    return [untimed(one) for one in value] if isinstance(value, list) else value


def same_results(one, other):
    assert untimed(one.rows) == untimed(other.rows)
    assert untimed(one.summary) == untimed(other.summary)
    assert one.rows


def duel(agent, **settings):
    """Short Pig against the heuristic, under a name that does not depend on the agent's options."""
    return meeplegym.tournament("Pig", {"mine": agent, "rival": "heuristic"}, rules=SHORT_PIG, **settings)
