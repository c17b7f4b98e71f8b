"""Expert iteration: guided search plays, and the network learns its choices and its results."""

import math
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch

from meeplegym.agents.learned.files import Policy
from meeplegym.agents.learned.own import OwnNetwork
from meeplegym.agents.search.options import Guidance
from meeplegym.envs.io.errors import BadInput
from meeplegym.evaluation.matches.fingerprints import Contents, game_fingerprint
from meeplegym.evaluation.matches.players import Player
from meeplegym.evaluation.workers.backends import Backend, WorkerDied
from meeplegym.evaluation.workers.choice import open_backend
from meeplegym.evaluation.workers.settings import WorkerSettings
from meeplegym.training import algorithms
from meeplegym.training.learner import ILLEGAL_PENALTY
from meeplegym.training.loop import Loop, Report
from meeplegym.training.network import Network
from meeplegym.training.optimiser import Muon, inner_matrices
from meeplegym.training.plan import Plan
from meeplegym.training.replay import ReplayBuffer
from meeplegym.training.selfplay import Samples, Work, joined, play

_MOST_DEATHS = 3
_MOST_BARREN_UPDATES = 100


def _play_elsewhere(work: Work, *arguments: Any) -> Samples:
    """Each worker process has one core."""
    torch.set_num_threads(1)
    return play(work, *arguments)


class ExpertIteration(Loop):
    """Carries a run on from its checkpoint, or else from `start`. Use it inside `borrowed_globals`."""

    network: Network | OwnNetwork

    def __init__(
        self, plan: Plan, folder: Path, start: Policy | None = None, workers: WorkerSettings | None = None
    ) -> None:
        super().__init__(plan, folder, start)
        config, self._workers = self.config, workers or WorkerSettings()
        self._device = algorithms.checked_device(config.device)
        network = Network(plan.shape) if plan.own is None else OwnNetwork(plan.own, plan.shape)
        self.network = network.to(self._device)
        matrices = inner_matrices(network, plan.shape.actions.size) if config.learning.muon else []
        self.optimiser = Muon(network.parameters(), matrices, config.learning.learning_rate, config.learning.muon)
        self._buffer, self._barren = ReplayBuffer(min(config.replay.size, config.steps), self._device), 0
        if self.stored:
            self.restore()
        elif start is not None:
            network.load(start.tensors)
            if start.value_of != plan.options.reward and plan.own is None:
                self.progress.value_fitted_at = 1

    def policy(self) -> Policy:
        search = self.config.search.model_dump(include=set(Guidance.model_fields))
        tensors = self.network.exported()
        return Policy(self.plan.shape, tensors, value_of=self.plan.options.reward, own=self.plan.own, search=search)

    @cached_property
    def _backend(self) -> Backend:
        plan, workers = self.plan, self._workers
        stages = [(one.base, plan.options.model_copy(update={"vary": one.vary or None})) for one in plan.stages]
        opponents = [Player(agent, plan.game) for agent in plan.opponents]
        contents = [Contents(type(plan.game.loaded.game), plan.own), *(player.contents for player in opponents)]
        sources = {name: source for one in contents if one for name, source in one.sources.items()}
        in_python = plan.own is not None or any(player.runs_user_code for player in opponents)
        if workers.backend == "local":
            count = workers.workers or plan.game_threads
            workers = WorkerSettings(workers=count) if count > 1 else WorkerSettings(threads=1)
        self._task = _play_elsewhere if plan.own is not None and workers.threads is None else play
        work = Work(self.config, stages, opponents, plan.own, game_fingerprint(plan.game))
        return open_backend(workers, work, sources, runs_user_code=in_python)

    def _shares(self, tasks: int) -> list[tuple[range, bool]]:
        """The next games, cut up. Those of self-play come first."""
        first, games, opponents = self.progress.games, self.config.envs, self.config.opponents
        share = opponents.self_play / (opponents.self_play + sum(opponents.agents.values()))
        # Allies are always copies of the learner. Counting from the run's start rounds no small share away.
        alone = games if self.plan.game.cooperative else int((first + games) * share) - int(first * share)
        cuts = sorted({alone, *np.linspace(0, games, min(tasks, games) + 1).astype(int).tolist()})
        return [(range(first + start, first + stop), start < alone) for start, stop in pairwise(cuts)]

    def _generate(self) -> Samples:
        backend = self._backend
        stage, policy = self.plan.stages.index(self.plan.rules_at(self.progress.steps)), self.policy()
        fitting = self.progress.steps < self.progress.value_fitted_at
        policy = replace(policy, own=None, value_of=None if fitting else policy.value_of)

        def submit(share: tuple[range, bool]) -> Future[Any]:
            return backend.submit(self._task, stage, policy, *share)

        def result(share: tuple[range, bool], future: Future[Any], attempt: int = 1) -> Any:
            try:
                return backend.result(future)
            except WorkerDied as death:
                if attempt == _MOST_DEATHS:
                    raise BadInput(f"playing games keeps failing ({death}): is there enough memory?") from None
            return result(share, submit(share), attempt + 1)

        shares = self._shares(2 * backend.capacity - 2 or 1)  # more than one each, as games differ in length
        return joined([result(*pair) for pair in zip(shares, [*map(submit, shares)], strict=True)])

    def _step_down(self, batch: list[torch.Tensor]) -> torch.Tensor:
        observations, masks, policies, targets = batch
        logits, values = self.network(observations, masks)
        logs = logits.add((masks - 1).float(), alpha=ILLEGAL_PENALTY).log_softmax(1)
        losses = torch.stack([-(policies * logs).sum(1).mean(), (values[:, 0] - targets).square().mean()])
        self.optimiser.zero_grad()
        (losses[0] + self.config.learning.value_weight * losses[1]).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.config.learning.max_grad_norm)
        self.optimiser.step()
        return losses.detach()

    def descend(self, samples: int) -> torch.Tensor:
        """Learn from so many of the buffer's samples, in steps that never wait for the host. Gives the mean losses."""
        size = min(self.config.learning.batch, samples)
        batches = self._buffer.batches(math.ceil(samples / size), size, self.rng)
        return torch.stack([*map(self._step_down, batches)]).mean(0)

    def _learn(self, samples: Samples) -> None:
        config, network, count = self.config, self.network, len(samples.values)
        if self.progress.steps < self.progress.value_fitted_at and isinstance(network, Network):
            observations = torch.as_tensor(samples.observations, device=self._device)
            with torch.no_grad():
                errors = samples.values - network.forward_critic(observations)[:, 0].cpu().numpy()
            network.fit_value(observations, errors)
        self._buffer.add(samples)
        rate = algorithms.learning_rate(config, self.progress.steps / config.steps)
        self.optimiser.param_groups[0]["lr"] = rate
        network.train()
        policy_loss, value_loss = self.descend(config.learning.epochs * count).tolist()
        network.eval()
        for name, value in {"policy_loss": policy_loss, "value_loss": value_loss, "learning_rate": rate}.items():
            self.logger.record(f"train/{name}", value)
        self.logger.record("rollout/ep_len_mean", count / config.envs)

    def update(self) -> None:
        """Play `envs` games and learn from the buffer."""
        samples = self._generate().rows(slice(self.config.steps - self.progress.steps))
        self._barren = 0 if len(samples.values) else self._barren + 1
        if self._barren == _MOST_BARREN_UPDATES:
            raise BadInput(f"the learner has had no choice in {self._barren * self.config.envs:,} games in a row")
        if len(samples.values):
            self._learn(samples)
        self.require_finite()
        self.progress.steps += len(samples.values)
        self.progress.games += self.config.envs

    def run(self, report: Report) -> None:
        with closing(self._backend):
            super().run(report)
