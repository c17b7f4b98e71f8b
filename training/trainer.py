"""The training loop: updates, the curriculum, self-play, validation and checkpoints."""

import random
import re
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat
from stable_baselines3.common.utils import set_random_seed

from meeplegym.agents.learned.agent import agent_of
from meeplegym.agents.learned.files import POLICY_FILE, Policy, write_policy
from meeplegym.envs.adapters.sb3 import GameVecEnv
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.stopping import on_stop
from meeplegym.envs.runtime.policy import PythonAgent
from meeplegym.evaluation.experiments.evaluate import evaluate
from meeplegym.training import algorithms, curve, runs
from meeplegym.training.callbacks import Relay, relayed
from meeplegym.training.learner import Learner
from meeplegym.training.plan import Plan
from meeplegym.training.pool import Pool
from meeplegym.training.runs import Measurement, Progress
from meeplegym.training.teacher import Teacher

_EPISODES_PER_ENV = 2**44  # each environment counts up from its own multiple of this
_VALUE_FITS = 4  # updates in which a starting policy that lacks a value head is given one
VALIDATION_SEED = 0  # the same for every run, so that their curves compare


@contextmanager
def borrowed_globals(threads: int) -> Iterator[None]:
    """SB3 draws from the global generators, so put them back afterwards, and torch's thread count too."""
    python, numpy, count = random.getstate(), np.random.get_state(), torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)
        torch.set_num_threads(count)


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """SIGTERM, or a first Ctrl-C, only sets the event, so that the update under way can end and be saved."""
    asked = threading.Event()

    def note(number: int, _: object) -> None:
        if asked.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        asked.set()

    with on_stop(note):
        yield asked


class Trainer:
    """Carries a run on from its checkpoint, or else from `start`. Use it inside `borrowed_globals`."""

    def __init__(self, plan: Plan, folder: Path, start: Policy | None = None) -> None:
        self.plan, self.config, self.folder = plan, plan.config, folder
        tensors, self.progress = runs.read_checkpoint(folder)
        self._rng = np.random.default_rng([self.config.seed, self.progress.steps])
        set_random_seed(int(self._rng.integers(2**32)))
        self.pool = Pool(self.config.opponents, plan.opponents, plan.game, self._rng)
        for step in self.progress.pool:
            self.pool.add(step, Policy(plan.shape, algorithms.section(tensors, f"pool/{step}/"), own=plan.own))
        self._open_games()
        self.algorithm = algorithms.make_algorithm(plan, self.env)
        self.algorithm.set_logger(Logger(None, []))
        self.algorithm.action_space.seed(int(self._rng.integers(2**32)))  # DQN explores with it
        self.algorithm.num_timesteps = self.progress.steps
        if isinstance(self.algorithm, DQN):
            self.algorithm._n_calls = self.progress.steps // self.config.envs
        if tensors:
            try:
                algorithms.restore(self.algorithm, tensors)
            except RuntimeError:
                raise BadInput(
                    f"the checkpoint in {folder} is not for the network that {runs.RUN_FILE} describes"
                ) from None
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
            self._rules.base, options, self.pool.named or [plan.examiner], None, config.envs, plan.threads
        )
        # One seed with separate episode numbers, where SB3's seed + i would share games with the next seed's run.
        # An episode takes a step at least, so counting on from the steps never deals an episode twice.
        self.env._batch.prepare(
            slice(None), config.seed, np.arange(config.envs) * _EPISODES_PER_ENV + steps // config.envs + (steps > 0)
        )
        self._teacher: Teacher | None = None

    def _diverged(self) -> runs.Diverged:
        return runs.Diverged(
            f"training diverged after step {self.progress.steps:,}: try a lower learning_rate. "
            "The last checkpoint is kept"
        )

    def update(self, relay: Relay | None = None) -> None:
        """Play one rollout and learn from it."""
        plan, config, algorithm, steps = self.plan, self.config, self.algorithm, self.progress.steps
        if plan.rules_at(steps) is not self._rules:
            self._open_games()
            algorithm.set_env(self.env)
            self.pool.seat(self.env._batch)
        if isinstance(algorithm, Learner):
            if plan.teacher is not None and steps < plan.imitated_steps:
                self._teacher = self._teacher or Teacher(plan.teacher, self.env._batch, self._rng)
            algorithm.teacher = self._teacher if steps < plan.imitated_steps else None
            algorithm.watched, algorithm.fitting_value = relay is not None, steps < self.progress.value_fitted_at
        algorithms.follow_schedules(algorithm, config, steps / config.steps)
        try:
            algorithm.learn(config.steps_per_update, relay, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
        except (RuntimeError, ValueError) as error:  # torch refuses to draw from odds that are not numbers
            if not re.search(r"(?i)\bnan\b", str(error)):
                raise
            raise self._diverged() from None
        if not all(weights.isfinite().all() for weights in algorithm.policy.parameters()):
            raise self._diverged()
        self.progress.steps = algorithm.num_timesteps
        if self.pool.self_play and self.progress.steps // config.steps_per_update % config.opponents.every == 0:
            self.pool.add(self.progress.steps, self.policy())
            self.pool.seat(self.env._batch)

    def _validation_is_due(self) -> bool:
        if not self.progress.validations:
            return True
        now, last, times = self.progress.steps, self.progress.validations[-1].steps, self.config.validation.times
        return now * times // self.config.steps > last * times // self.config.steps

    def validate(self) -> None:
        plan, config = self.plan, self.config
        agent, episodes = agent_of("policy", self.policy(), plan.game), config.validation.episodes
        options: dict[str, Any] = {"split": "validation", "seat": config.seat, "max_steps": config.max_steps}
        options["vary"] = plan.validation_vary
        options["threads"] = 1 if plan.own or isinstance(plan.examiner, PythonAgent) else plan.threads
        summary = evaluate(plan.game, agent, plan.examiner, episodes, VALIDATION_SEED, **options).summary
        point = Measurement.model_validate({**summary, "steps": self.progress.steps, "seconds": self.progress.seconds})
        self.progress.validations.append(point)
        low, high = point.win_rate_ci
        figures = {"win_rate": point.win_rate, "win_rate_low": low, "win_rate_high": high}
        for name, value in (figures | {"mean_return": point.mean_return}).items():
            self.algorithm.logger.record(f"validation/{name}", value)

    def save(self) -> None:
        progress, tensors = self.progress, algorithms.state_of(self.algorithm)
        if not all(np.isfinite(values).all() for values in tensors.values()):
            raise self._diverged()
        for step, (past, _) in self.pool.past.items():
            tensors |= {f"pool/{step}/{name}": values for name, values in past.tensors.items()}
        progress.pool = list(self.pool.past)
        runs.write_checkpoint(self.folder, tensors, progress)
        record = {
            "seed": self.config.seed,
            "steps": progress.steps,
            "seconds": round(progress.seconds, 1),
            "threads": self.plan.threads,
            "validation": progress.validations[-1].model_dump(mode="json"),
            "config": self.config.model_dump(mode="json"),
        }
        write_policy(self.folder / POLICY_FILE, self.policy(), self.plan.game, record)
        curve.write_table(self.folder / runs.TABLE_FILE, progress.validations)

    def _draw(self) -> None:
        plan = self.plan
        title = plan.game.name + (f" against {plan.examiner.name}" if plan.game.num_players > 1 else "")
        curve.draw_curve(self.folder / runs.CURVE_FILE, title, self.progress.validations, None, plan.imitated_steps)

    def run(self, report: Callable[[Progress], None], callback: BaseCallback | None = None) -> None:
        """Train to the config's steps, or until `callback` stops it. `report` is called first and after each update."""
        progress, logger = self.progress, Logger(None, [TensorBoardOutputFormat(str(self.folder / "tensorboard"))])
        self.algorithm.set_logger(logger)
        began, saved = time.monotonic() - progress.seconds, -np.inf
        try:
            with _deferred_interrupt() as interrupted, relayed(callback, self.algorithm, self.config.steps) as relay:
                while True:
                    progress.seconds = time.monotonic() - began
                    finished = progress.steps >= self.config.steps or (relay is not None and relay.stopped)
                    if validating := self._validation_is_due() or (relay is not None and relay.stopped):
                        self.validate()
                    logger.dump(progress.steps)
                    stopping = interrupted.is_set() or finished
                    if stopping or validating or time.monotonic() - saved >= self.config.checkpoint_seconds:
                        self.save()
                        saved = time.monotonic()
                    report(progress)
                    if stopping:
                        break
                    started = time.monotonic()
                    self.update(relay)
                    logger.record("time/fps", self.config.steps_per_update / (time.monotonic() - started))
        finally:
            logger.close()
        self._draw()
        if not finished:
            raise KeyboardInterrupt
