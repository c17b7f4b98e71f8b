"""What every algorithm's training shares: validation, checkpoints, the curve and stopping."""

import random
import signal
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat
from stable_baselines3.common.utils import set_random_seed

from meeplegym.agents.learned.agent import agent_of
from meeplegym.agents.learned.files import POLICY_FILE, Policy, Tensors, write_policy
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.stopping import on_stop
from meeplegym.envs.runtime.policy import PythonAgent
from meeplegym.evaluation.experiments.evaluate import evaluate
from meeplegym.training import algorithms, curve, runs
from meeplegym.training.plan import Plan
from meeplegym.training.runs import Measurement, Progress

VALIDATION_SEED = 0  # the same for every run, so that their curves compare
Report = Callable[[Progress], None]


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


class Loop(ABC):
    """`stored` are the arrays of the run's checkpoint, if it has one."""

    network: torch.nn.Module
    optimiser: torch.optim.Optimizer

    def __init__(self, plan: Plan, folder: Path, start: Policy | None) -> None:
        self.plan, self.config, self.folder = plan, plan.config, folder
        self.stored, self.progress = runs.read_checkpoint(folder)
        if start is not None and not self.stored:
            self.progress.started_from = start.checksum
        self.rng = np.random.default_rng([self.config.seed, self.progress.steps])
        set_random_seed(int(self.rng.integers(2**32)))
        self.logger = Logger(None, [])

    @abstractmethod
    def update(self) -> None:
        """Play some games and learn from them."""

    @abstractmethod
    def policy(self) -> Policy: ...

    def state(self) -> Tensors:
        """All that a checkpoint holds."""
        return algorithms.state_of(self.network, self.optimiser)

    @property
    def stopped(self) -> bool:
        return False

    def restore(self) -> None:
        try:
            algorithms.restore(self.network, self.optimiser, self.stored)
        except RuntimeError:
            raise BadInput(
                f"the checkpoint in {self.folder} is not for the network that {runs.RUN_FILE} describes"
            ) from None

    def diverged(self) -> runs.Diverged:
        return runs.Diverged(
            f"training diverged after step {self.progress.steps:,}: try a lower learning_rate. "
            "The last checkpoint is kept"
        )

    def require_finite(self) -> None:
        if not torch.cat([weights.detach().flatten() for weights in self.network.parameters()]).isfinite().all():
            raise self.diverged()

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
        summary = evaluate(plan.game, agent, plan.examiner or "self", episodes, VALIDATION_SEED, **options).summary
        point = Measurement.model_validate({**summary, "steps": self.progress.steps, "seconds": self.progress.seconds})
        self.progress.validations.append(point)
        low, high = point.win_rate_ci
        figures = {"win_rate": point.win_rate, "win_rate_low": low, "win_rate_high": high}
        for name, value in (figures | {"mean_return": point.mean_return}).items():
            self.logger.record(f"validation/{name}", value)

    def save(self) -> None:
        progress, tensors = self.progress, self.state()
        if not all(np.isfinite(values).all() for values in tensors.values()):
            raise self.diverged()
        runs.write_checkpoint(self.folder, tensors, progress)
        record = {
            "seed": self.config.seed,
            "steps": progress.steps,
            "seconds": round(progress.seconds, 1),
            "started_from": progress.started_from,
            "threads": self.plan.threads,
            "validation": progress.validations[-1].model_dump(mode="json"),
            "config": self.config.model_dump(mode="json"),
        }
        write_policy(self.folder / POLICY_FILE, self.policy(), self.plan.game, record)
        curve.write_table(self.folder / runs.TABLE_FILE, progress.validations)

    def _draw(self) -> None:
        plan = self.plan
        title = plan.game.name + (
            f" against {plan.examiner.name}" if plan.examiner and plan.game.num_players > 1 else ""
        )
        curve.draw_curve(self.folder / runs.CURVE_FILE, title, self.progress.validations, None, plan.imitated_steps)

    def run(self, report: Report) -> None:
        """Train to the config's steps, or until `stopped`. `report` is called first and after each update."""
        progress, logger = self.progress, self.logger
        logger.output_formats.append(TensorBoardOutputFormat(str(self.folder / "tensorboard")))
        began, saved = time.monotonic() - progress.seconds, -np.inf
        try:
            with _deferred_interrupt() as interrupted:
                while True:
                    progress.seconds = time.monotonic() - began
                    finished = progress.steps >= self.config.steps or self.stopped
                    if validating := self._validation_is_due() or self.stopped:
                        self.validate()
                    logger.dump(progress.steps)
                    stopping = interrupted.is_set() or finished
                    if stopping or validating or time.monotonic() - saved >= self.config.checkpoint_seconds:
                        self.save()
                        saved = time.monotonic()
                    report(progress)
                    if stopping:
                        break
                    started, before = time.monotonic(), progress.steps
                    self.update()
                    logger.record("time/fps", (progress.steps - before) / (time.monotonic() - started))
        finally:
            logger.close()
        self._draw()
        if not finished:
            raise KeyboardInterrupt
