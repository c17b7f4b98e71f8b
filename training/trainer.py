"""Training by one of Stable-Baselines3's algorithms: updates, the curriculum and the pool of opponents."""

import re
from pathlib import Path

import numpy as np
from stable_baselines3 import DQN
from stable_baselines3.common.callbacks import BaseCallback

from meeplegym.agents.learned.files import Policy, Tensors
from meeplegym.agents.specs import resolve_agent
from meeplegym.envs.adapters.sb3 import GameVecEnv
from meeplegym.training import algorithms
from meeplegym.training.callbacks import Relay
from meeplegym.training.learner import Learner
from meeplegym.training.loop import Loop, Report
from meeplegym.training.plan import Plan
from meeplegym.training.pool import Pool
from meeplegym.training.teacher import Teacher

_EPISODES_PER_ENV = 2**44  # each environment counts up from its own multiple of this
_VALUE_FITS = 4  # updates in which a starting policy that lacks a value head is given one


class Trainer(Loop):
    """Carries a run on from its checkpoint, or else from `start`. Use it inside `borrowed_globals`."""

    def __init__(
        self, plan: Plan, folder: Path, start: Policy | None = None, callback: BaseCallback | None = None
    ) -> None:
        super().__init__(plan, folder, start)
        self._callback = callback
        self._relay = None if callback is None else Relay(callback)
        self.pool = Pool(self.config.opponents, plan.opponents, plan.game, self.rng)
        for step in self.progress.pool:
            self.pool.add(step, Policy(plan.shape, algorithms.section(self.stored, f"pool/{step}/"), own=plan.own))
        self._open_games()
        self.algorithm = algorithms.make_algorithm(plan, self.env)
        self.network, self.optimiser = self.algorithm.policy, self.algorithm.policy.optimizer
        self.algorithm.set_logger(self.logger)
        self.algorithm.action_space.seed(int(self.rng.integers(2**32)))  # DQN explores with it
        self.algorithm.num_timesteps = self.progress.steps
        if isinstance(self.algorithm, DQN):
            self.algorithm._n_calls = self.progress.steps // self.config.envs
        if self.stored:
            self.restore()
        elif start is not None:
            self._start_from(start)
        if self.pool.self_play and not self.pool.past:
            self.pool.add(self.progress.steps, self.policy())
        self.pool.seat(self.env._batch)

    def _start_from(self, start: Policy) -> None:
        assert isinstance(self.algorithm, Learner)
        self.algorithm.policy.mlp_extractor.load(start.tensors)
        if start.value_of != self.plan.options.reward:  # PPO would follow a wrong critic away from a good policy
            self.progress.value_fitted_at = _VALUE_FITS * self.config.steps_per_update

    def policy(self) -> Policy:
        return algorithms.policy_of(self.algorithm, self.plan)

    def _open_games(self) -> None:
        plan, config, steps = self.plan, self.config, self.progress.steps
        self._rules = plan.rules_at(steps)
        options = plan.options.model_copy(update={"vary": self._rules.vary or None})
        self.env = GameVecEnv(
            self._rules.base,
            options,
            self.pool.named or [resolve_agent("random", plan.game)],
            None,
            config.envs,
            plan.threads,
        )
        # One seed with separate episode numbers, where SB3's seed + i would share games with the next seed's run.
        # An episode takes a step at least, so counting on from the steps never deals an episode twice.
        self.env._batch.prepare(
            slice(None), config.seed, np.arange(config.envs) * _EPISODES_PER_ENV + steps // config.envs + (steps > 0)
        )
        self._teacher: Teacher | None = None

    def update(self) -> None:
        """Play one rollout and learn from it."""
        plan, config, algorithm, steps = self.plan, self.config, self.algorithm, self.progress.steps
        relay = self._relay
        if plan.rules_at(steps) is not self._rules:
            self._open_games()
            algorithm.set_env(self.env)
            self.pool.seat(self.env._batch)
        if isinstance(algorithm, Learner):
            algorithm.imitating = steps < plan.imitated_steps
            algorithm.anchor = algorithms.between(config.imitation.anchor, 0, steps / plan.planned_steps)
            algorithm.teacher = None
            if plan.teacher is not None and (algorithm.imitating or algorithm.anchor):
                algorithm.teacher = self._teacher = self._teacher or Teacher(plan.teacher, self.env._batch, self.rng)
            algorithm.opening = config.opening
            algorithm.watched, algorithm.fitting_value = relay is not None, steps < self.progress.value_fitted_at
        algorithms.follow_schedules(algorithm, config, steps / config.steps)
        try:
            algorithm.learn(config.steps_per_update, relay, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
        except (RuntimeError, ValueError) as error:  # torch refuses to draw from odds that are not numbers
            if not re.search(r"(?i)\bnan\b", str(error)):
                raise
            raise self.diverged() from None
        self.require_finite()
        self.progress.steps = algorithm.num_timesteps
        if self.pool.self_play and self.progress.steps // config.steps_per_update % config.opponents.every == 0:
            self.pool.add(self.progress.steps, self.policy())
            self.pool.seat(self.env._batch)

    def state(self) -> Tensors:
        tensors = super().state()
        for step, (past, _) in self.pool.past.items():
            tensors |= {f"pool/{step}/{name}": values for name, values in past.tensors.items()}
        self.progress.pool = list(self.pool.past)
        return tensors

    @property
    def stopped(self) -> bool:
        return self._relay is not None and self._relay.stopped

    def run(self, report: Report) -> None:
        """Train to the config's steps, or until the callback stops it."""
        if self._callback is not None:
            self._callback.init_callback(self.algorithm)
            self._callback.on_training_start({"self": self.algorithm, "total_timesteps": self.config.steps}, {})
        super().run(report)
        if self._callback is not None:
            self._callback.on_training_end()
