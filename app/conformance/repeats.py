"""The same seed gives the same episode, however it is run, and a copy carries on as the original does."""

import copy
import hashlib
import os
import pickle
import subprocess
import sys
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

from meeplegym.conformance.trial import Trial
from meeplegym.envs.runtime.model import Model
from meeplegym.factories import Env, VectorEnv

_STEPS, _SHORT_GAME = 60, 25  # the cap makes even a long game end, and reset, within the steps
_ELSEWHERE = """
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
from meeplegym.conformance.repeats import fingerprint
print(fingerprint(*pickle.load(sys.stdin.buffer)))
"""


def _play(env: Any, mask: Any, steps: int, seed: int) -> list[Any]:
    rng, seen = np.random.default_rng(seed), []
    for _ in range(steps):
        seen.append(env.step(rng.choice(np.flatnonzero(mask))))
        if seen[-1][2] or seen[-1][3]:
            seen.append(env.reset())
        mask = seen[-1][-1]["action_mask"]
    return seen


def fingerprint(model: Model, seed: int) -> str:
    """A digest of all that a short run against the heuristic shows."""
    env = Env(model, reward="shaped", split="validation")
    seen = _play(env, env.reset(seed=seed)[1]["action_mask"], _STEPS, seed)
    return hashlib.sha256(repr([(one[0].tobytes(), one[1:]) for one in seen]).encode()).hexdigest()


def _fingerprint_elsewhere(model: Model, seed: int) -> str:
    given = pickle.dumps(sys.path) + pickle.dumps((model, seed))
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    done = subprocess.run(
        [sys.executable, "-c", _ELSEWHERE], input=given, capture_output=True, env=environment, check=False
    )
    return done.stdout.decode().strip() or done.stderr.decode()


def _alike(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, dict):
        return ours.keys() == theirs.keys() and all(_alike(ours[key], theirs[key]) for key in ours)
    if isinstance(ours, tuple) or (isinstance(ours, np.ndarray) and ours.dtype == object):
        return all(_alike(*pair) for pair in zip(ours, theirs, strict=True))
    return bool(np.array_equal(ours, theirs))


def _check_batch(trial: Trial, mode: AutoresetMode, opponent: str, threads: int) -> None:
    settings: dict[str, Any] = {"opponent": opponent, "max_steps": _SHORT_GAME, "reward": "shaped"}
    native = VectorEnv(trial.model, 5, autoreset_mode=mode, threads=threads, **settings)
    plain = gym.vector.SyncVectorEnv([lambda: Env(trial.model, **settings)] * 5, autoreset_mode=mode)
    fault = f"the batched environment differs from single ones in {mode.value} mode"
    trial.expect(_alike(native.reset(seed=trial.seed), plain.reset(seed=trial.seed)), fault)
    for _ in range(_STEPS * (trial.model.num_players if opponent == "self" else 1)):
        actions = native.random_actions()
        trial.expect(_alike(native.step(actions), plain.step(actions)), fault)


def check_determinism(trial: Trial) -> None:
    from meeplegym.evaluation.experiments.evaluate import evaluate  # the other process starts sooner without it

    model, seed = trial.model, trial.seed
    expected = fingerprint(model, seed)
    trial.expect(
        fingerprint(Model(model.loaded.game, interpret=True), seed) == expected, "interpreted rules play differently"
    )
    kind = type(model.loaded.game)
    if kind.__module__ != "__main__" and "<locals>" not in kind.__qualname__:  # else no other process can import it
        elsewhere = _fingerprint_elsewhere(model, seed)
        trial.expect(elsewhere == expected, f"another process plays differently: {elsewhere}")
    for mode in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP):
        _check_batch(trial, mode, "heuristic", threads=3)
        _check_batch(trial, mode, "self", threads=1)
    results = [evaluate(model, "random", "heuristic", trial.episodes, seed, workers=count).rows for count in (1, 3)]
    trial.expect(results[0] == results[1], "results depend on the number of threads")


def check_copies(trial: Trial) -> None:
    model = trial.model
    for state in trial.some(trial.states, 8):
        trial.expect(
            model.from_json(model.to_json(state)) == state, "a position changes on its way through JSON", state
        )
    env = Env(model)
    before = _play(env, env.reset(seed=trial.seed)[1]["action_mask"], 7, trial.seed)
    kept, mask = copy.deepcopy(before), before[-1][-1]["action_mask"]
    copies = [copy.deepcopy(env)]
    if "<locals>" not in type(model.loaded.game).__qualname__:
        copies.append(pickle.loads(pickle.dumps(env)))
    expected = _play(env, mask, _STEPS, trial.seed)
    for twin in copies:
        same = data_equivalence(tuple(_play(twin, mask, _STEPS, trial.seed)), tuple(expected), exact=True)
        trial.expect(same, "a copy made in mid-game plays on differently")
    trial.expect(data_equivalence(tuple(before), tuple(kept), exact=True), "a returned array was changed later")
