"""One side of release.py's comparison. It keeps to the public interface, so that it runs under any release.

Its argument is a task as JSON. For each number of seconds that it reads, it plays so long and prints its steps/s.
"""

import json
import sys
import time
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import gymnasium as gym
import numpy as np

import meeplegym

Work = Callable[[], int]
RECORDED_STEPS = 300


def network_opponent(game: Any, method: str) -> Any:
    """A 128 by 128 torch network that plays its best legal action, through `act_arrays` or `act_batch`."""
    import torch
    from torch import nn

    torch.manual_seed(0)
    torch.set_num_threads(1)
    hidden = nn.Linear(game.observation_layout.size, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU()
    network = nn.Sequential(*hidden, nn.Linear(128, game.num_actions)).requires_grad_(False)

    def act_arrays(observations: Any, masks: Any) -> Any:
        return np.where(masks, network(torch.from_numpy(observations)).numpy(), -np.inf).argmax(1)

    def act_batch(views: list[Any]) -> list[int]:
        return act_arrays(np.array([view.obs for view in views]), np.array([view.mask for view in views])).tolist()

    return SimpleNamespace(**{method: {"act_arrays": act_arrays, "act_batch": act_batch}[method]})


def opponent_for(name: str, game: Any) -> Any:
    if name == "no work":
        return SimpleNamespace(act_arrays=lambda observations, masks: masks.argmax(1))
    return network_opponent(game, name) if name.startswith("act_") else name


def vector(game: str, size: int, settings: dict[str, Any]) -> Work:
    envs = gym.make_vec(f"meeplegym/{game}-v0", size, **settings)
    envs.reset(seed=0)

    def work() -> int:
        _, _, terminated, truncated, _ = envs.step(envs.random_actions())
        return size - np.count_nonzero(terminated | truncated)  # the autoreset that follows is not a step

    return work


def sb3(game: str, size: int, settings: dict[str, Any]) -> Work:
    envs = meeplegym.make_sb3(game, size, seed=0, **settings)
    noise = np.random.default_rng(0).integers(1, 256, (size + 64, envs.action_space.n), np.uint8)
    envs.reset()

    def work() -> int:
        for shift in range(0, 64, 8):
            envs.step((envs.action_masks() * noise[shift : shift + size]).argmax(1))
        return 8 * size

    return work


def replayed(reset: Callable[[int], Any], step: Callable[[int], Any]) -> Work:
    """Recorded games, so that choosing is not timed. Both functions give the next mask, or None at the end."""
    rng, games = np.random.default_rng(0), []
    while sum(map(len, games)) < RECORDED_STEPS:
        mask = reset(len(games))
        games.append([])
        while mask is not None:
            games[-1].append(int(rng.choice(np.flatnonzero(mask))))
            mask = step(games[-1][-1])

    def work() -> int:
        for seed, actions in enumerate(games):
            reset(seed)
            for action in actions:
                step(action)
        return sum(map(len, games))

    return work


def single(game: str, size: int, settings: dict[str, Any]) -> Work:
    env = gym.make(f"meeplegym/{game}-v0", **settings)

    def step(action: int) -> Any:
        _, _, terminated, truncated, info = env.step(action)
        return None if terminated or truncated else info["action_mask"]

    return replayed(lambda seed: env.reset(seed=seed)[1]["action_mask"], step)


def aec(game: str, size: int, settings: dict[str, Any]) -> Work:
    env = meeplegym.make_aec(game, **{name: value for name, value in settings.items() if name != "opponent"})

    def mask_after(_: None) -> Any:
        seen, _, terminated, truncated, _ = env.last()
        return None if terminated or truncated else seen["action_mask"]

    return replayed(lambda seed: mask_after(env.reset(seed=seed)), lambda action: mask_after(env.step(action)))


def main() -> None:
    task = json.loads(sys.argv[1])
    game, settings = task["game"], task["settings"]
    settings["opponent"] = opponent_for(task["opponent"], meeplegym.load_game(game, **settings))
    if task["cpu_time"] and task["adapter"] in ("vector", "sb3"):
        settings["threads"] = 1
    work = {make.__name__: make for make in (vector, sb3, single, aec)}[task["adapter"]](game, task["envs"], settings)
    clock = time.process_time if task["cpu_time"] else time.perf_counter
    for line in sys.stdin:
        steps, started = 0, clock()
        while (spent := clock() - started) < float(line):
            steps += work()
        print(steps / spent, flush=True)


if __name__ == "__main__":
    main()
