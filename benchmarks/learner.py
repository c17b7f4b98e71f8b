"""How much of training is the network's own arithmetic: python benchmarks/learner.py [GAME ...] [--threads N]

Each round times one update three ways, with the same network and settings: the arithmetic alone (the rollout's forward
passes, then each batch's forward pass, backward pass and Adam step), our learner, and stock MaskablePPO on the same
VecEnv. Rounds interleave and ratios are medians over rounds, so that a busy machine slows all three alike.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import torch
from sb3_contrib import MaskablePPO

import meeplegym
from meeplegym.agents.learned.shape import Shape
from meeplegym.cli.common import print_table
from meeplegym.envs.runtime.threads import core_count
from meeplegym.training.algorithms import ppo_settings
from meeplegym.training.config import Config, changed, load_config
from meeplegym.training.learner import Learner
from meeplegym.training.network import NetworkPolicy


def timed(work: Callable[[], object]) -> float:
    clock = time.thread_time if torch.get_num_threads() == 1 else time.perf_counter  # other programs' time is left out
    started = clock()
    work()
    return clock() - started


def arithmetic(config: Config, policy: NetworkPolicy, observations: torch.Tensor, masks: torch.Tensor) -> None:
    with torch.no_grad():
        for _ in range(config.learning.rollout):
            policy.mlp_extractor(observations[: config.envs], masks[: config.envs])
    for _ in range(config.learning.epochs * config.steps_per_update // config.learning.batch):
        policy.optimizer.zero_grad()
        outputs = policy.mlp_extractor(observations[: config.learning.batch], masks[: config.learning.batch])
        sum(output.square().mean() for output in outputs).backward()
        policy.optimizer.step()


def measure(config: Config, threads: int, rounds: int) -> list[str]:
    def model(kind: type[MaskablePPO]) -> MaskablePPO:
        settings = {"reward": config.reward, "seed": 0, "threads": threads, **config.rules}
        env = meeplegym.make_sb3(config.game, config.envs, **settings)
        network = {"shape": Shape(config.network, env.observation_layout, env.action_layout)}
        learning = {"batch_size": config.learning.batch, **ppo_settings(config)}
        return kind(NetworkPolicy, env, policy_kwargs=network, device="cpu", **learning)

    ours, stock, bare = model(Learner), model(MaskablePPO), model(Learner)
    batch, stepping = ours.env._batch, []
    step = batch.step
    batch.step = lambda: stepping.append(timed(step))

    def update(learner: MaskablePPO) -> float:
        return timed(lambda: learner.learn(config.steps_per_update, log_interval=None, reset_num_timesteps=False))

    times = []
    for _ in range(rounds + 1):
        stepping.clear()
        own = update(ours)
        seen = (ours.rollout_buffer.observations, ours.rollout_buffer.masks)
        alone = timed(partial(arithmetic, config, bare.policy, *(torch.as_tensor(one).flatten(0, 1) for one in seen)))
        times.append((config.steps_per_update / own, alone / own, alone / update(stock), sum(stepping) / own))
    speed, *shares = map(median, zip(*times[1:], strict=True))  # the first round warms up
    return [config.game, config.network.kind, f"{speed:,.0f}", *(f"{share:.0%}" for share in shares)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["CreatureBank", "NavalCombat"], help="names, or configs' paths")
    parser.add_argument("--threads", type=int, default=core_count())
    parser.add_argument("--rounds", type=int, default=15)
    given = parser.parse_args()
    torch.set_num_threads(given.threads)
    rows = [
        measure(changed(load_config(game)[0], {"network": network}), given.threads, given.rounds)
        for game in given.games
        for network in ({}, {"kind": "flat", "targets_only": ()})
    ]
    header = ("game", "network", "steps/s", "ours / arithmetic", "stock / arithmetic", "env's share of ours")
    print_table(f"Learner speed on {given.threads} thread(s)", header, rows)


if __name__ == "__main__":
    main()
