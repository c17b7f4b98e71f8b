"""The games on which the checks are run."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from meeplegym.envs.runtime.model import Model, State, States
from meeplegym.evaluation.matches.match import make_match

Move = tuple[State, int | None, State]  # the state before, the action, and the state after
_MOST_MOVES = 4000  # kept from each agent's games


def moves_of(model: Model, agent: str, seed: int, episode: int) -> Iterator[Move]:
    """An agent's game against itself, replayed one apply at a time from its recorded draws."""
    match = make_match(model, agent, agent, seed, split="validation")
    batch = match.batch(1, keep_journals=True)
    match.play(batch, np.array([episode]))
    state = np.zeros(1, model.loaded.dtype)[0]
    for mover, action, draws in batch.journal(0).moves:
        chosen = action if mover >= 0 else None
        after = model.step(state, chosen, script=draws)
        yield state, chosen, after
        state = after
    if state != batch.state(0):
        raise AssertionError(f"{model.name}: replaying a game's actions and draws ends in another state")


class Trial:
    def __init__(self, model: Model, episodes: int, seed: int) -> None:
        self.model, self.episodes, self.seed = model, episodes, seed
        self.rng = np.random.default_rng(seed)

    @cached_property
    def moves(self) -> list[Move]:
        found: list[Move] = []
        for agent in ("random", "heuristic"):
            played: list[Move] = []
            for episode in range(self.episodes // 2):
                if len(played) < _MOST_MOVES:
                    played += moves_of(self.model, agent, self.seed, episode)
            found += played
        return found

    @cached_property
    def states(self) -> States:
        return np.array([after for _, _, after in self.moves])

    @cached_property
    def picture_size(self) -> tuple[int, int]:
        picture = self.model.view(self.model.initial(self.seed), 0).picture
        return picture.width, picture.height

    def some(self, states: States, per_episode: int) -> States:
        return self.rng.permutation(states)[: per_episode * self.episodes]

    def expect(self, holds: object, fault: str, state: State | None = None) -> None:
        if not holds:
            position = "" if state is None else f"\nThe position:\n{self.model.to_json(state)}"
            raise AssertionError(f"{self.model.name}: {fault}{position}")
