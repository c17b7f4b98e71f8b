"""Games played by guided search, and what a network is to learn from them. Any worker can play any of the games."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from meeplegym.agents.learned.files import Policy
from meeplegym.agents.search.guidance import guide_for
from meeplegym.agents.search.many import Searches
from meeplegym.agents.search.options import Budget
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.slots import Ending, Wait
from meeplegym.evaluation.matches.players import Player
from meeplegym.training.config import Config, Opening
from meeplegym.training.nodes import check_node
from meeplegym.training.openings import random_opening

_STRIDE = 0x9E3779B97F4A7C15 - 2**64  # between the streams of an episode's searches


class Samples(NamedTuple):
    """A row for each decision."""

    observations: NDArray[np.float32]
    masks: NDArray[np.int8]
    policies: NDArray[np.float32]
    values: NDArray[np.float32]

    def rows(self, chosen: Any) -> "Samples":
        return Samples(*(column[chosen] for column in self))


def joined(parts: list[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Work:
    """What all of a run's games share."""

    config: Config
    stages: list[tuple[Model, Options]]
    opponents: list[Player]
    own: type | None
    fingerprint: dict[str, str]
    """Of the last stage's game."""
    idle: dict[Any, list[Batch]] = field(default_factory=dict)
    """Batches to use again, since one with varied rules is slow to build."""


class _Step(NamedTuple):
    games: NDArray[np.intp]
    seats: NDArray[np.int8]
    scores: NDArray[np.float64]
    samples: Samples


def _targets(steps: list[_Step], outcomes: NDArray[np.float64], share: float, reward: str | None) -> None:
    """Replace the searches' values with their λ-returns. A game that met its cap has NaN, and ends on a search's."""
    following = outcomes.copy()
    for games, seats, scores, samples in reversed(steps):
        later = np.where(np.isnan(following[games, seats]), samples.values, following[games, seats])
        following[games, seats] = (1 - share) * samples.values + share * later
        samples.values[:] = following[games, seats] - (scores if reward == "shaped" else 0)


def _play_out(batch: Batch, searches: Searches, opening: Opening) -> list[_Step]:
    episode, questions, steps = batch.slots["episode"], searches.questions, []
    while True:
        playing = episode["ending"] == Ending.NONE
        wanted, unsearched = playing & (np.count_nonzero(batch.masks, axis=1) > 1), batch.masks.argmax(1)
        at_random, moves = random_opening(batch, opening)
        wanted[at_random], unsearched[at_random] = False, moves
        games = np.flatnonzero(wanted)
        searches.run(
            batch.states, wanted, episode["key"] + (episode["steps"] + np.int64(1)) * _STRIDE, episode["rules"]
        )
        found = (searches.probabilities[games].astype(np.float32), questions["value"][games].astype(np.float32))
        samples = Samples(batch.observations[games], batch.masks[games], *found)
        steps.append(_Step(games, episode["mover"][games], questions["score"][games], samples))
        if not playing.any():
            return steps
        batch.actions[:] = np.where(wanted, questions["action"], unsearched)
        batch.slots["wait"][~playing] = Wait.CALLER  # so that a finished game stays, where it would start another
        batch.step()


def play(work: Work, stage: int, policy: Policy, episodes: range, alone: bool) -> Samples:
    """These episodes' decisions, in order. The search plays every seat if `alone`, and otherwise one."""
    config, (model, options) = work.config, work.stages[stage]
    idle = work.idle.setdefault((stage, len(episodes), alone), [])
    try:
        batch = idle.pop()
    except IndexError:
        check_node(work.fingerprint, work.stages[-1][0])
        opponents = [] if alone else [player.unguarded() for player in work.opponents]
        weights = None if alone else list(config.opponents.agents.values())
        batch = Batch(model, len(episodes), options, opponents, weights=weights, threads=1)
    rater = None
    if work.own is not None:
        from meeplegym.agents.learned.own import Rater

        rater = Rater(policy := replace(policy, own=work.own))
    guide = guide_for(model, policy, config.search, Budget(sims=config.search.sims), sampled=True)
    batch.prepare(slice(None), config.seed, np.array(episodes))
    batch.start()
    steps = _play_out(batch, Searches(batch.variants.models, guide, len(episodes), rater), config.opening)
    capped = batch.slots["episode"]["ending"] == Ending.CAP
    _targets(steps, np.where(capped[:, None], np.nan, batch.outcomes), config.learning.gae_lambda, options.reward)
    idle.append(batch)
    order = np.argsort(np.concatenate([step.games for step in steps]), kind="stable")
    return joined([step.samples for step in steps]).rows(order)
