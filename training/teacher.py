"""Asking an agent what it would play in every game of a batch, for the learner to imitate."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.primitives import part, rule, scratch
from meeplegym.envs.compiler.records import Array, Bytes, side_by_side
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
from meeplegym.training.acting import share_out


@rule
def advise(
    engines: Array[Engine],
    ratings: Array[Rating],
    desk: Desk,
    states: Bytes,
    masks: Mask,
    variants: Array[int],
    streams: Array[int],
    advice: Array[int],
) -> int:
    """`engines` and `ratings` are by variant of the rules, and the arrays after `desk` by game."""
    chance = scratch(Chance)
    for index, variant in enumerate(variants):
        engine = engines[variant]
        mask = part(masks, index * engine.actions, engine.actions)
        if calls.count_legal(mask) == 1:  # which includes a game that was over before the learner's first move
            advice[index] = calls.nth_legal(mask, 0)
        else:
            chance.stream = streams[index]
            advice[index] = choose(engine, ratings[variant], state_at(engine, states, index), mask, chance, desk)
    return 0


def check_teacher(agent: Agent) -> Agent:
    if isinstance(agent, PythonAgent) and agent.remembers:
        raise BadInput(f"{agent.name} has reset(), and an agent to imitate must choose from one view alone")
    return agent


class Teacher:
    def __init__(self, agent: Agent, batch: Batch, rng: np.random.Generator) -> None:
        self._agent, self._batch, self._rng = agent, batch, rng
        self._advice, self._streams, self._variants = np.zeros((3, batch.size), np.int64)
        if not isinstance(agent, PythonAgent):
            engines = [model.loaded.engine for model in batch.variants.models]
            self._loaded = [agent.load(model) for model in batch.variants.models]  # which own the ratings' memory
            by_variant = side_by_side(engines, Engine), side_by_side((one.rating for one in self._loaded), Rating)
            room = max(one.workspace_bytes for one in self._loaded)
            desks = [(*by_variant, new_desk(engines[0], room)) for _ in range(batch.threads)]
            by_game = batch.states, batch.masks, self._variants, self._streams, self._advice
            self._crew = Crew(share_out(library.load("imitation", [advise])[advise], desks, by_game))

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
