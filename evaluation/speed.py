"""How fast a game runs here. Every figure is for uniformly random legal play, with the caller in every seat."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from typing import Any

import gymnasium as gym
import numpy as np

from meeplegym.envs.core.data import Data
from meeplegym.envs.runtime.model import Model
from meeplegym.evaluation.matches.match import make_match

ROUNDS = 5
_START = """
import json, sys, time
started = time.perf_counter()
import gymnasium, meeplegym
from meeplegym.factories import Env
env = Env(sys.argv[1], **json.loads(sys.argv[2]))
_, info = env.reset(seed=0)
env.step(env.action_space.sample(info["action_mask"]))
print(time.perf_counter() - started)
"""
_MEMORY = """
import json, resource, sys
from meeplegym.factories import VectorEnv
envs = VectorEnv(sys.argv[1], int(sys.argv[3]), **json.loads(sys.argv[2]))
kept = envs.reset(seed=0)
for _ in range(30):
    kept = envs.step(envs.random_actions())
status = [line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line] if sys.platform == "linux" else []
print(int(status[0]) * 1024 if status else resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def rate(work: Callable[[], int], seconds: float, rounds: int = ROUNDS) -> float:
    """What `work` counts, per second: the median of several rounds, after a call to warm up."""
    work()
    rates = []
    for _ in range(rounds):
        done, started = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - started) < seconds / rounds or not done:
            done += work()
        rates.append(done / elapsed)
    return statistics.median(rates)


def side_by_side(seconds: float, *works: Callable[[], int]) -> list[float]:
    """Each one's rate, from rounds that alternate, so that a busy moment hurts them alike."""
    rounds = [[rate(work, seconds / ROUNDS, rounds=1) for work in works] for _ in range(ROUNDS)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def replayed_steps(env: gym.Env[Any, Any], steps: int = 5000) -> Callable[[], int]:
    """Work for `rate`: a recorded run of random play, so that it times the environment and not the choosing."""
    _, info = env.reset(seed=0)
    env.action_space.seed(0)
    actions = []
    for _ in range(steps):
        actions.append(int(env.action_space.sample(info.get("action_mask"))))
        _, _, terminated, truncated, info = env.step(actions[-1])
        if terminated or truncated:
            _, info = env.reset()

    def work() -> int:
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return steps

    return work


def batched_steps(envs: Any) -> Callable[[], int]:
    """Work for `rate`: choosing and stepping, with observations and masks. An autoreset is not counted as a step."""
    envs.reset(seed=0)
    resetting = 0

    def work() -> int:
        nonlocal resetting
        _, _, terminated, truncated, _ = envs.step(envs.random_actions())
        stepped, resetting = envs.num_envs - resetting, int(np.count_nonzero(terminated | truncated))
        return int(stepped)

    return work


def playouts(model: Model, threads: int | None, size: int = 1024) -> Callable[[], int]:
    """Work for `rate`: whole random games, from set-up, inside compiled code."""
    match = make_match(model, "random", "random")
    batch = match.batch(size, threads)

    def work() -> int:
        batch.prepare(slice(None))
        batch.start()
        return size

    return work


def _measured(script: str, game: str, rules: Mapping[str, Any], *more: object, cache: str | None = None) -> float:
    command = [sys.executable, "-c", script, game, json.dumps(rules), *map(str, more)]
    environment = os.environ | ({} if cache is None else {"MEEPLEGYM_CACHE": cache})
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    if done.returncode:
        raise RuntimeError(f"a measuring process failed:\n{done.stderr}")
    return float(done.stdout.split()[-1])


def start_up(game: str, rules: Mapping[str, Any]) -> Data:
    """Seconds from import to the first step, with an empty cache and then a full one. The default opponent counts."""
    with tempfile.TemporaryDirectory() as cache:
        cold = _measured(_START, game, rules, cache=cache)
        warm = statistics.median(_measured(_START, game, rules, cache=cache) for _ in range(3))
    return Data(compile_seconds=cold - warm, start_seconds=warm)


def peak_memory(game: str, rules: Mapping[str, Any], num_envs: int) -> float | None:
    """The peak bytes of a whole process that steps this many environments. Windows has no way to ask."""
    return None if sys.platform == "win32" else _measured(_MEMORY, game, {**rules, "opponent": "self"}, num_envs)
