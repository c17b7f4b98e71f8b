"""Asking an agent what it would play in every game of a batch, for the learner to imitate."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.primitives import part, rule, scratch
from meeplegym.envs.compiler.records import Array, Bytes
from meeplegym.envs.core.chance import Chance
from meeplegym.envs.core.game import Mask
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime import calls
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.forward import state_at
from meeplegym.envs.runtime.policy import Agent, PythonAgent
from meeplegym.envs.runtime.ratings import Desk, Rating, choose, new_desk
from meeplegym.envs.runtime.threads import Crew


@rule
def advise(
    engine: Engine, rating: Rating, states: Bytes, masks: Mask, streams: Array[int], desk: Desk, advice: Array[int]
) -> int:
    chance = scratch(Chance)
    for index in range(len(advice)):
        mask = part(masks, index * engine.actions, engine.actions)
        if calls.count_legal(mask) == 1:  # which includes a game that was over before the learner's first move
            advice[index] = calls.nth_legal(mask, 0)
        else:
            chance.stream = streams[index]
            advice[index] = choose(engine, rating, state_at(engine, states, index), mask, chance, desk)
    return 0


def check_teacher(agent: Agent) -> Agent:
    if isinstance(agent, PythonAgent) and agent.remembers:
        raise BadInput(f"{agent.name} has reset(), and an agent to imitate must choose from one view alone")
    return agent


class Teacher:
    def __init__(self, agent: Agent, batch: Batch, rng: np.random.Generator) -> None:
        self._agent, self._batch, self._rng = agent, batch, rng
        self._advice, self._streams = np.zeros((2, batch.size), np.int64)
        if not isinstance(agent, PythonAgent):
            engine, loaded, entry = (
                batch.model.loaded.engine,
                agent.load(batch.model),
                library.load("imitation", [advise])[advise],
            )
            cuts = np.linspace(0, batch.size, min(batch.threads, batch.size) + 1).astype(int).tolist()
            jobs = []
            for share in (slice(*cut) for cut in pairwise(cuts)):
                given = (batch.states[share], batch.masks[share], self._streams[share])
                desk = new_desk(engine, loaded.workspace_bytes)
                jobs.append(entry.bind(engine, loaded.rating, *given, desk, self._advice[share]))
            self._crew = Crew(jobs)

    def __call__(self) -> NDArray[np.int64]:
        if not isinstance(self._agent, PythonAgent):
            self._streams[:] = self._rng.integers(2**63, size=len(self._streams))
            self._crew()
            return self._advice
        views = [self._batch.view(index) for index in range(self._batch.size)]
        for index, (view, reply) in enumerate(zip(views, self._agent.act_batch(views), strict=True)):
            self._advice[index] = view.action_id(reply)
            if not view.mask[self._advice[index]]:
                raise BadInput(f"the agent to imitate, {self._agent.name}, chose the illegal action {reply!r}")
        return self._advice
