"""MaskablePPO with nothing between the batch of games and the network's arithmetic."""

from collections.abc import Callable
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
from meeplegym.training.network import NetworkPolicy

_ILLEGAL_PENALTY = 1e8
_LOSSES = ("policy_gradient_loss", "value_loss", "entropy_loss", "approx_kl", "clip_fraction")


class Rollout(RolloutBuffer):
    """Allocated once and filled in place, with a byte for each entry of a mask."""

    def reset(self) -> None:
        if "masks" not in vars(self):
            super().reset()
            self.actions = np.zeros((self.buffer_size, self.n_envs), np.int64)
            self.masks = np.zeros((self.buffer_size, self.n_envs, int(self.action_space.n)), np.int8)  # type: ignore[attr-defined]


class Learner(MaskablePPO):
    """The same algorithm, reading the batch's arrays directly: no info dicts, mask stacking or distribution objects.

    While it has a `teacher`, it still plays its own actions, but learns to give the teacher's (DAgger).
    """

    policy: NetworkPolicy
    rollout_buffer: Rollout  # type: ignore[assignment]
    teacher: Callable[[], NDArray[np.int64]] | None = None

    def __init__(self, policy: Any = NetworkPolicy, env: Any = None, **settings: Any) -> None:
        super().__init__(policy, env, **settings)

    def _setup_model(self) -> None:
        self.rollout_buffer_class = Rollout
        super()._setup_model()

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "teacher"]

    def _tensor(self, values: NDArray[Any]) -> Tensor:
        return torch.as_tensor(values, device=self.device)

    def _values(self, observations: NDArray[np.float32]) -> Tensor:
        return self.policy.mlp_extractor.forward_critic(self._tensor(observations))[:, 0]

    def _masked(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """Logits and values. Take their softmax, not the `exp` of their logarithms, which is slow to underflow."""
        logits, values = self.policy.mlp_extractor.forward(observations, masks)
        return logits.add((masks - 1).float(), alpha=_ILLEGAL_PENALTY), values[:, 0]

    def _act(self, batch: Batch, step: int) -> None:
        buffer = self.rollout_buffer
        buffer.observations[step], buffer.masks[step] = batch.observations, batch.masks
        logits, values = self._masked(self._tensor(batch.observations), self._tensor(batch.masks))
        odds = logits.softmax(1)
        cumulative = odds.cumsum(1)
        # A ticket above 0 and at most the total never lands on an action of probability 0.
        tickets = (1 - torch.rand(len(odds), 1, device=self.device)) * cumulative[:, -1:]
        actions = torch.searchsorted(cumulative, tickets).clamp_(max=odds.shape[1] - 1)
        batch.actions[:] = actions[:, 0].cpu().numpy()
        buffer.actions[step] = batch.actions if self.teacher is None else self.teacher()
        buffer.log_probs[step] = odds.gather(1, actions)[:, 0].log().cpu().numpy()
        buffer.values[step] = values.cpu().numpy()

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
        starts = np.asarray(self._last_episode_starts)
        callback.on_rollout_start()
        for step in range(n_rollout_steps):
            self._act(batch, step)
            batch.step()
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
        self._last_obs, self._last_episode_starts = batch.observations.copy(), starts
        buffer.compute_returns_and_advantage(self._values(batch.observations), starts)
        if len(ended := np.concatenate(outcomes)):
            self.logger.record("rollout/win_rate", float((ended > 0).mean()))
            self.logger.record("rollout/ep_len_mean", buffer.rewards.size / len(ended))
        callback.on_rollout_end()
        return True

    def _losses(
        self,
        observations: Tensor,
        masks: Tensor,
        actions: Tensor,
        old_logs: Tensor,
        advantages: Tensor,
        returns: Tensor,
    ) -> tuple[Tensor, ...]:
        logits, values = self._masked(observations, masks)
        logs = logits.log_softmax(1)
        chosen = logs.gather(1, actions[:, None])[:, 0]
        value_loss = torch.nn.functional.mse_loss(values, returns)
        if self.teacher is not None:
            return -chosen.mean(), value_loss, *torch.zeros(3, device=self.device)
        if self.normalize_advantage and len(advantages) > 1:
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        clip = self.clip_range(self._current_progress_remaining)  # type: ignore[operator]
        change = chosen - old_logs
        ratio = change.exp()
        policy_loss = -torch.min(advantages * ratio, advantages * ratio.clamp(1 - clip, 1 + clip)).mean()
        entropy_loss = (logits.softmax(1) * logs).sum() / len(logs)
        with torch.no_grad():
            divergence, clipped = (ratio - 1 - change).mean(), ((ratio - 1).abs() > clip).float().mean()
        return policy_loss, value_loss, entropy_loss, divergence, clipped

    def train(self) -> None:
        buffer, optimizer, weights = self.rollout_buffer, self.policy.optimizer, list(self.policy.parameters())
        self._update_learning_rate(optimizer)
        stored = (
            buffer.observations,
            buffer.masks,
            buffer.actions,
            buffer.log_probs,
            buffer.advantages,
            buffer.returns,
        )
        columns, history = [self._tensor(column).flatten(0, 1) for column in stored], []
        for _ in range(self.n_epochs):
            for rows in torch.randperm(buffer.rewards.size, device=self.device).split(self.batch_size):  # type: ignore[no-untyped-call]
                losses = self._losses(*(column.index_select(0, rows) for column in columns))
                optimizer.zero_grad()
                (losses[0] + self.vf_coef * losses[1] + self.ent_coef * losses[2]).backward()  # type: ignore[no-untyped-call]
                torch.nn.utils.clip_grad_norm_(weights, self.max_grad_norm, foreach=True)
                optimizer.step()
                history.append(torch.stack(losses).detach())
            self._n_updates += 1
        names = _LOSSES if self.teacher is None else ("imitation_loss", "value_loss")
        for name, mean in zip(names, torch.stack(history).mean(0).tolist(), strict=False):
            self.logger.record(f"train/{name}", mean)
        self.logger.record(
            "train/explained_variance", explained_variance(buffer.values.ravel(), buffer.returns.ravel())
        )
