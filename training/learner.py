"""MaskablePPO with nothing between the batch of games and the network's arithmetic."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import explained_variance
from stable_baselines3.common.vec_env import VecEnv
from torch import Tensor

from meeplegym.envs.adapters.sb3 import GameVecEnv
from meeplegym.envs.runtime.batch import Batch
from meeplegym.training.acting import LEAST_ODDS, OWN_CHOICE, Choices, CompiledChooser
from meeplegym.training.config import Opening
from meeplegym.training.network import Network, NetworkPolicy
from meeplegym.training.openings import random_opening
from meeplegym.training.priorities import chosen_steps

ILLEGAL_PENALTY = 1e8
_LOSSES = ("policy_gradient_loss", "value_loss", "entropy_loss", "approx_kl", "clip_fraction")


class Rollout(RolloutBuffer):
    """Allocated once and filled in place, with a byte for each entry of a mask."""

    def reset(self) -> None:
        if "masks" not in vars(self):
            super().reset()
            self.actions, self.advice = np.zeros((2, self.buffer_size, self.n_envs), np.int64)
            self.at_random = np.zeros((self.buffer_size, self.n_envs), bool)
            self.masks = np.zeros((self.buffer_size, self.n_envs, int(self.action_space.n)), np.int8)  # type: ignore[attr-defined]


class Learner(MaskablePPO):
    """The same algorithm, reading the batch's arrays directly: no info dicts, mask stacking or distribution objects.

    While `imitating`, it still plays its own actions, but learns to give the `teacher`'s (DAgger). Afterwards `anchor`
    is the weight of that loss beside PPO's.
    """

    policy: NetworkPolicy
    batch_size: int
    rollout_buffer: Rollout  # type: ignore[assignment]
    teacher: Callable[[NDArray[np.float32]], NDArray[np.int64]] | None = None
    imitating, anchor = False, 0.0
    watched = False  # by a user's callback, which is owed all that stock MaskablePPO would show it
    fitting_value = False
    opening = Opening()

    def __init__(self, policy: Any = NetworkPolicy, env: Any = None, share: float = 1.0, **settings: Any) -> None:
        self.share = share
        super().__init__(policy, env, **settings)

    def _setup_model(self) -> None:
        self.rollout_buffer_class = Rollout
        super()._setup_model()

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "teacher"]

    def _tensor(self, values: NDArray[Any]) -> Tensor:
        return torch.as_tensor(values, device=self.device)

    def _values(self, observations: NDArray[np.float32]) -> Tensor:
        no_actions = np.zeros((len(observations), self.rollout_buffer.masks.shape[2]), np.int8)
        return self.policy.mlp_extractor.forward(self._tensor(observations), self._tensor(no_actions))[1][:, 0]

    def _masked(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """Logits and values. Take their softmax, not the `exp` of their logarithms, which is slow to underflow."""
        logits, values = self.policy.mlp_extractor.forward(observations, masks)
        return logits.add((masks - 1).float(), alpha=ILLEGAL_PENALTY), values[:, 0]

    def _choose_in_torch(self, observations: NDArray[np.float32], masks: NDArray[np.int8], choices: Choices) -> None:
        logits, values = self._masked(self._tensor(observations), self._tensor(masks))
        odds = logits.softmax(1).cpu().numpy()
        cumulative = odds.cumsum(1)
        choices.actions[:] = (cumulative < choices.tickets[:, None] * cumulative[:, -1:]).sum(1) % odds.shape[1]
        learnt = np.where(choices.learnt == OWN_CHOICE, choices.actions, choices.learnt)
        choices.learnt[:], choices.values[:] = learnt, values.cpu().numpy()
        choices.log_probs[:] = np.log(odds[np.arange(len(odds)), learnt].clip(LEAST_ODDS))

    def _chooser(self, threads: int) -> Callable[[NDArray[np.float32], NDArray[np.int8], Choices], None]:
        network = self.policy.mlp_extractor
        if isinstance(network, Network) and network.is_compiled:
            return CompiledChooser(network.shape, network.exported(), threads)
        return self._choose_in_torch

    def _record(self, batch: Batch, step: int, observations: NDArray[np.float32]) -> Choices:
        """Store what the games show, and give the places for what the policy makes of it."""
        buffer = self.rollout_buffer
        buffer.observations[step], buffer.masks[step] = observations, batch.masks
        if self.teacher is not None:
            buffer.advice[step] = self.teacher(observations)
        buffer.actions[step] = buffer.advice[step] if self.imitating else OWN_CHOICE
        tickets = 1 - np.random.random(batch.size)
        return Choices(tickets, batch.actions, buffer.actions[step], buffer.log_probs[step], buffer.values[step])

    def _step_watched(self, env: GameVecEnv, step: int, callback: BaseCallback) -> NDArray[np.float32]:
        buffer, actions = self.rollout_buffer, env._batch.actions.copy()
        observations, rewards, dones, infos = env.step(actions)
        self._update_info_buffer(infos, dones)
        shown = {"env": env, "rollout_buffer": buffer, "n_steps": step, "action_masks": buffer.masks[step] == 1}
        shown |= {"actions": actions, "new_obs": observations, "rewards": rewards, "dones": dones, "infos": infos}
        tensors = {"obs_tensor": buffer.observations, "values": buffer.values, "log_probs": buffer.log_probs}
        callback.update_locals(shown | {name: self._tensor(kept[step].copy()) for name, kept in tensors.items()})
        return np.asarray(observations)

    @torch.no_grad()
    def collect_rollouts(
        self,
        env: VecEnv,
        callback: BaseCallback,
        rollout_buffer: RolloutBuffer,
        n_rollout_steps: int,
        use_masking: bool = True,
    ) -> bool:
        if not isinstance(env, GameVecEnv) or not use_masking:
            raise ValueError("this learner needs masks and the unwrapped VecEnv of make_sb3; else use MaskablePPO")
        batch, buffer, outcomes = env._batch, self.rollout_buffer, []
        observations, starts = np.asarray(self._last_obs), np.asarray(self._last_episode_starts)
        self.policy.set_training_mode(False)
        callback.on_rollout_start()
        choose = self._chooser(batch.threads)
        for step in range(n_rollout_steps):
            choose(observations, batch.masks, self._record(batch, step, observations))
            games, moves = random_opening(batch, self.opening)
            buffer.at_random[step] = False
            batch.actions[games], buffer.at_random[step, games] = moves, True
            if self.watched:
                observations = self._step_watched(env, step, callback)
            else:
                batch.step()
                observations = batch.observations
            capped = batch.reports["truncated"]
            buffer.episode_starts[step], buffer.rewards[step] = starts, batch.reports["reward"]
            if capped.any():  # the game would have gone on
                buffer.rewards[step, capped] += (
                    self.gamma * self._values(batch.final_observations[capped]).cpu().numpy()
                )
            starts = batch.reports["terminated"] | capped
            outcomes.append(batch.outcomes[starts, batch.final_reports["player"][starts]])
            self.num_timesteps += batch.size
            if not callback.on_step():
                return False
        self._last_obs, self._last_episode_starts = observations.copy(), starts
        buffer.compute_returns_and_advantage(self._values(observations), starts)
        if len(ended := np.concatenate(outcomes)):
            self.logger.record("rollout/win_rate", float((ended > 0).mean()))
            self.logger.record("rollout/ep_len_mean", buffer.rewards.size / len(ended))
        callback.on_rollout_end()
        return True

    def _losses(
        self,
        weights: Tensor,
        observations: Tensor,
        masks: Tensor,
        actions: Tensor,
        advice: Tensor,
        old_logs: Tensor,
        advantages: Tensor,
        returns: Tensor,
    ) -> Tensor:
        logits, values = self._masked(observations, masks)
        logs, weights = logits.log_softmax(1), weights / len(weights)
        chosen = logs.gather(1, actions[:, None])[:, 0]
        value_loss = (values - returns).square()
        if self.imitating:
            return torch.stack([-chosen, value_loss, torch.zeros_like(chosen)]) @ weights
        if self.normalize_advantage and len(advantages) > 1:
            advantages = advantages - advantages @ weights / weights.sum()
            variance = advantages.square() @ weights / weights.sum() * len(weights) / (len(weights) - 1)
            advantages = advantages / (variance.sqrt() + 1e-8)
        clip = self.clip_range(self._current_progress_remaining)  # type: ignore[operator]
        change = chosen - old_logs
        ratio = change.exp()
        policy_loss = -torch.min(advantages * ratio, advantages * ratio.clamp(1 - clip, 1 + clip))
        if self.anchor:
            policy_loss = policy_loss - self.anchor * logs.gather(1, advice[:, None])[:, 0]
        entropy_loss = (logits.softmax(1) * logs).sum(1)
        with torch.no_grad():
            divergence, clipped = ratio - 1 - change, ((ratio - 1).abs() > clip).float()
        return torch.stack([policy_loss, value_loss, entropy_loss, divergence, clipped]) @ weights

    def _batches(self) -> Iterator[tuple[Tensor, Tensor]]:
        """The steps of each gradient step, and their weights. All are drawn and sent before the first is learnt."""
        buffer, passes = self.rollout_buffer, []
        surprises = np.abs(buffer.advantages)
        if self.imitating:
            surprises += 1 - np.exp(buffer.log_probs)
        own = np.flatnonzero(~buffer.at_random)
        for _ in range(self.n_epochs):
            steps, weights = chosen_steps(surprises.ravel()[own], self.share)
            order = torch.randperm(len(steps)).numpy()
            passes.append((self._tensor(own[steps[order]]), self._tensor(weights[order])))
        for steps_there, weights_there in passes:
            parts = math.ceil(len(steps_there) / self.batch_size)
            yield from zip(steps_there.tensor_split(parts), weights_there.tensor_split(parts), strict=True)

    def descend(self) -> Tensor:
        """Every gradient step of an update, none of which waits for the host. Gives the mean of each loss."""
        buffer, optimizer, history = self.rollout_buffer, self.policy.optimizer, []
        stored = ("observations", "masks", "actions", "advice", "log_probs", "advantages", "returns")
        columns = [self._tensor(getattr(buffer, name)).flatten(0, 1) for name in stored]
        self.policy.set_training_mode(True)
        for steps, weights in self._batches():
            losses = self._losses(weights, *(column.index_select(0, steps) for column in columns))
            optimizer.zero_grad()
            (losses[0] + self.vf_coef * losses[1] + self.ent_coef * losses[2]).backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(optimizer.param_groups[0]["params"], self.max_grad_norm)
            optimizer.step()
            history.append(losses.detach())
        return torch.stack(history).mean(0)

    def train(self) -> None:
        buffer, network = self.rollout_buffer, self.policy.mlp_extractor
        self._update_learning_rate(self.policy.optimizer)
        if self.fitting_value and isinstance(network, Network):
            network.fit_value(self._tensor(buffer.observations).flatten(0, 1), buffer.advantages.ravel())
        elif not buffer.at_random.all():
            names = ("imitation_loss", "value_loss") if self.imitating else _LOSSES
            for name, mean in zip(names, self.descend().tolist(), strict=False):
                self.logger.record(f"train/{name}", mean)
            self._n_updates += self.n_epochs
        self.logger.record(
            "train/explained_variance", explained_variance(buffer.values.ravel(), buffer.returns.ravel())
        )
