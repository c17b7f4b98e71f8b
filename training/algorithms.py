"""The Stable-Baselines3 model that a config asks for, and its weights as plain arrays."""

from collections import defaultdict
from typing import Any

import torch
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.utils import ConstantSchedule
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

from meeplegym.agents.learned.files import Policy, Tensors
from meeplegym.envs.io.errors import BadInput
from meeplegym.training.config import Config
from meeplegym.training.learner import Learner
from meeplegym.training.plan import Plan

Algorithm = Learner | PPO | DQN


def checked_device(name: str) -> torch.device:
    try:
        device = torch.device(name.strip().lower())
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:  # torch asserts that it was built for CUDA
        reason = str(error).splitlines()[0].partition(". ")[0]
        raise BadInput(f"torch cannot use the device {name!r} here ({reason}): cpu always works") from None
    return device


def between(start: float, end: float, share: float) -> float:
    return start + (end - start) * min(share, 1.0)


def ppo_settings(config: Config) -> dict[str, Any]:
    learning = config.learning
    return {
        "n_steps": learning.rollout,
        "n_epochs": learning.epochs,
        "gae_lambda": learning.gae_lambda,
        "clip_range": learning.clip,
        "vf_coef": learning.value_weight,
        "ent_coef": learning.entropy,
    }


def learning_rate(config: Config, share_done: float) -> float:
    rate, imitation = (
        between(config.learning.learning_rate, config.learning.final_learning_rate, share_done),
        config.imitation,
    )
    if imitation.learning_rate is None or share_done >= imitation.share:
        return rate
    return between(imitation.learning_rate, rate, share_done / imitation.share)


def make_algorithm(plan: Plan, env: VecEnv) -> Algorithm:
    config, shape = plan.config, plan.shape
    learning, replay = config.learning, config.replay
    shared: dict[str, Any] = {
        "env": env,
        "learning_rate": learning.learning_rate,
        "batch_size": min(learning.batch, config.steps_per_update),
        "gamma": learning.gamma,
        "max_grad_norm": learning.max_grad_norm,
        "device": checked_device(config.device),
    }
    if config.algorithm == "maskable_ppo":
        network = {"shape": shape, "own": plan.own, "muon": learning.muon}
        return Learner(policy_kwargs=network, share=learning.share, **shared, **ppo_settings(config))
    shared["policy_kwargs"] = {"net_arch": list(shape.architecture.hidden), "activation_fn": nn.ReLU}
    if config.algorithm == "ppo":
        return PPO("MlpPolicy", **shared, **ppo_settings(config))
    return DQN(
        "MlpPolicy",
        buffer_size=replay.size,
        learning_starts=0,
        train_freq=learning.rollout,
        gradient_steps=learning.epochs * config.steps_per_update // shared["batch_size"],
        target_update_interval=max(replay.target_every, config.envs),
        **shared,
    )


def follow_schedules(algorithm: Algorithm, config: Config, share_done: float) -> None:
    """For the next update. SB3's own measure of progress starts again with each `learn`."""
    algorithm.lr_schedule = ConstantSchedule(learning_rate(config, share_done))
    if isinstance(algorithm, DQN):
        algorithm.exploration_rate = between(
            1, config.replay.final_epsilon, share_done / config.replay.exploration_share
        )
        algorithm.exploration_schedule = ConstantSchedule(algorithm.exploration_rate)
    else:
        algorithm.ent_coef = between(config.learning.entropy, config.learning.final_entropy, share_done)


def policy_of(algorithm: Algorithm, plan: Plan) -> Policy:
    """A copy of the weights. DQN's action values take the place of logits."""
    if isinstance(algorithm, Learner):
        tensors = algorithm.policy.mlp_extractor.exported()
        return Policy(plan.shape, tensors, value_of=plan.options.reward, own=plan.own)
    if isinstance(algorithm, DQN):
        modules = list(algorithm.policy.q_net.q_net)
    else:
        modules = [*algorithm.policy.mlp_extractor.policy_net, algorithm.policy.action_net]
    layers = zip(plan.shape.layers, (module for module in modules if isinstance(module, nn.Linear)), strict=True)
    states = {f"{name}.{key}": values for name, layer in layers for key, values in layer.state_dict().items()}
    return Policy(plan.shape, {name: values.cpu().numpy().copy() for name, values in states.items()})


def section(tensors: Tensors, prefix: str) -> Tensors:
    return {name.removeprefix(prefix): values for name, values in tensors.items() if name.startswith(prefix)}


def state_of(model: nn.Module, optimiser: torch.optim.Optimizer) -> Tensors:
    """All weights and the optimiser's moments, by name."""
    state = {f"model/{name}": values for name, values in model.state_dict().items()}
    for name, weights in model.named_parameters():
        state |= {f"optimiser/{name}/{key}": kept for key, kept in optimiser.state.get(weights, {}).items()}
    return {name: values.cpu().numpy() for name, values in state.items()}


def restore(model: nn.Module, optimiser: torch.optim.Optimizer, tensors: Tensors) -> None:
    model.load_state_dict({name: torch.tensor(values) for name, values in section(tensors, "model/").items()})
    places = {id(weights): index for index, weights in enumerate(optimiser.param_groups[0]["params"])}
    moments: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
    for name, weights in model.named_parameters():
        for key, values in section(tensors, f"optimiser/{name}/").items():
            moments[places[id(weights)]][key] = torch.tensor(values)
    optimiser.load_state_dict(optimiser.state_dict() | {"state": dict(moments)})
