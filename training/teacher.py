"""Asking an agent what it would play in every game of a batch, for the learner to imitate."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.primitives import part, rule, scratch
from meeplegym.envs.compiler.records import Array, Bytes, Record, point
from meeplegym.envs.core.chance import Chance
from meeplegym.envs.core.game import Mask
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime import calls
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.forward import state_at
from meeplegym.envs.runtime.policy import Agent, PythonAgent
from meeplegym.envs.runtime.ratings import Desk, Rating, choose, new_desk
from meeplegym.envs.runtime.threads import Crew, Job


class Questions(Record):
    """One thread's games."""

    states: Bytes
    masks: Mask
    variants: Array[int]
    streams: Array[int]
    advice: Array[int]


@rule
def advise(engine: Engine, rating: Rating, variant: int, questions: Questions, desk: Desk) -> int:
    """For the games under one variant of the rules."""
    chance, advice = scratch(Chance), questions.advice
    for index in range(len(advice)):
        if questions.variants[index] != variant:
            continue
        mask = part(questions.masks, index * engine.actions, engine.actions)
        if calls.count_legal(mask) == 1:  # which includes a game that was over before the learner's first move
            advice[index] = calls.nth_legal(mask, 0)
        else:
            chance.stream = questions.streams[index]
            advice[index] = choose(engine, rating, state_at(engine, questions.states, index), mask, chance, desk)
    return 0


def _in_turn(jobs: Sequence[Job]) -> int:
    return sum(job() for job in jobs)


def check_teacher(agent: Agent) -> Agent:
    if isinstance(agent, PythonAgent) and agent.remembers:
        raise BadInput(f"{agent.name} has reset(), and an agent to imitate must choose from one view alone")
    return agent


class Teacher:
    def __init__(self, agent: Agent, batch: Batch, rng: np.random.Generator) -> None:
        self._agent, self._batch, self._rng = agent, batch, rng
        self._advice, self._streams, self._variants = np.zeros((3, batch.size), np.int64)
        if not isinstance(agent, PythonAgent):
            entry = library.load("imitation", [advise])[advise]
            engines = [model.loaded.engine for model in batch.variants.models]
            ratings = [agent.load(model) for model in batch.variants.models]
            arrays = {"states": batch.states, "masks": batch.masks, "variants": self._variants}
            arrays |= {"streams": self._streams, "advice": self._advice}
            cuts = np.linspace(0, batch.size, min(batch.threads, batch.size) + 1).astype(int).tolist()
            jobs = []
            for first, stop in pairwise(cuts):
                questions, desk = Questions(), new_desk(engines[0], max(one.workspace_bytes for one in ratings))
                point(questions, **{name: array[first:stop] for name, array in arrays.items()})
                each = enumerate(zip(engines, ratings, strict=True))
                bound = [entry.bind(engine, one.rating, number, questions, desk) for number, (engine, one) in each]
                jobs.append(partial(_in_turn, bound))
            self._crew = Crew(jobs)

    def __call__(self, observations: NDArray[np.float32]) -> NDArray[np.int64]:
        agent, batch = self._agent, self._batch
        if not isinstance(agent, PythonAgent):
            self._streams[:] = self._rng.integers(2**63, size=len(self._streams))
            self._variants[:] = batch.slots["episode"]["rules"]
            self._crew()
            return self._advice
        if agent.takes_arrays:
            replies: Any = agent.act_arrays(observations.copy(), batch.masks.astype(bool))
            self._advice[:] = replies
        else:
            views = [batch.view(index) for index in range(batch.size)]
            replies = agent.act_batch(views)
            self._advice[:] = [view.action_id(reply) for view, reply in zip(views, replies, strict=True)]
        for index in np.flatnonzero(batch.masks[np.arange(batch.size), self._advice] == 0)[:1]:
            raise BadInput(f"the agent to imitate, {agent.name}, chose the illegal action {replies[index]}")
        return self._advice
