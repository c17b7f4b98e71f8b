import gc
import json
import os
from dataclasses import dataclass

import gymnasium as gym
import pytest
from hypothesis import settings

from meeplegym.cli import main
from meeplegym.envs.compiler.arrays import stop_checking_indexes
from tests.support import ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # every core has a test of its own, and torch's idle threads spin
os.environ.setdefault("RAY_worker_niceness", "0")  # or Ray's workers starve beside other tests
_STARTUP = str(ROOT / "tests" / "startup")  # last, so that a sitecustomize of your own comes first
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), _STARTUP]))


def pytest_collection_finish():
    """Spare each collection of garbage a walk over every module and test."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def _quick_arrays():
    """A test that interprets a rule must not slow all those after it."""
    yield
    stop_checking_indexes()


@pytest.fixture
def own_registry(monkeypatch):
    """What a test registers is forgotten after it."""
    monkeypatch.setattr("meeplegym.envs.runtime.registry._added", {})
    before = set(gym.registry)
    yield
    for name in set(gym.registry) - before:
        del gym.registry[name]


@dataclass
class Finished:
    status: int
    out: str
    err: str

    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Finished(ended.value.code or 0, *capsys.readouterr())

    return run
