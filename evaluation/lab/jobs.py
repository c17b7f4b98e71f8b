"""A match as the lab plays it: a game, an agent for each seat, and a row for each episode."""

import json
import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.agents.specs import resolve_agent
from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import find_name, match_name, whole_number
from meeplegym.envs.runtime.batch import Arena
from meeplegym.envs.runtime.model import Model, State
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.policy import Agent, CompiledAgent, LoadedRating, PythonAgent
from meeplegym.evaluation.lab.guard import Guarded, Patience
from meeplegym.evaluation.matches import Columns, Match

Episodes = NDArray[np.int64]
_LARGEST_BATCH, _LARGEST_PYTHON_BATCH = 16384, 256
_loading = threading.Lock()


def prefix(place: int) -> str:
    """What the columns of the agent so many seats after the first begin with."""
    return f"opponent{place}." if place else ""


def is_self(opponent: object) -> bool:
    return isinstance(opponent, str) and find_name(opponent, ["self"]) is not None


class _LoadedOnce(CompiledAgent):
    """Loading can cost more than a batch of episodes."""

    def __init__(self, agent: CompiledAgent) -> None:
        self.name, self._agent = agent.name, agent
        self._rating: LoadedRating | None = None

    def load(self, model: Model) -> LoadedRating:
        with _loading:
            if self._rating is None:
                self._rating = self._agent.load(model)
        return self._rating


class Player:
    """An agent for one game, under the name that the results give it."""

    def __init__(self, spec: Any, game: Model, name: str | None = None) -> None:
        self.game, self.agent = game, resolve_agent(spec, game)
        self.spec = os.fspath(spec) if isinstance(spec, str | os.PathLike) else None
        if isinstance(self.agent, CompiledAgent):
            self.spec = self.agent.name
        self.name = name or self.agent.name
        self._loaded: _LoadedOnce | None = None

    def __getstate__(self) -> dict[str, Any]:
        """A Python agent that has a spec is made afresh from it, as it may hold a client that cannot be pickled."""
        named = self.spec is not None and isinstance(self.agent, PythonAgent)
        return vars(self) | {"_loaded": None} | ({"agent": None} if named else {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if state["agent"] is None:
            self.agent = resolve_agent(self.spec, self.game)

    def seated(self, patience: Patience, *, shared: bool) -> Agent:
        """`shared` says that other threads are playing this agent too."""
        if isinstance(self.agent, PythonAgent):
            return Guarded(self.agent.twin() if shared and self.agent.remembers else self.agent, self.name, patience)
        self._loaded = self._loaded or _LoadedOnce(self.agent)
        return self._loaded

    def record(self) -> Data:
        revision = self.agent.revision
        plain = revision if revision is None or isinstance(revision, int) else str(revision)
        return Data(name=self.name, spec=self.spec, revision=plain)


@dataclass(frozen=True)
class Played:
    columns: Columns
    steps: Any = None  # an Arrow table, if each decision is kept too


@dataclass(frozen=True)
class Job:
    """`players` go round the table from the first one's seat, which rotates unless `options.seat` is set."""

    game: Model
    players: Sequence[Player]
    options: Options
    seed: int
    position: State | None = None
    labels: dict[str, str] = field(default_factory=dict)  # more columns, the same in each row

    def __post_init__(self) -> None:
        match_name(self.options.reward, ["outcome", "shaped", *self.game.loaded.game.rewards], "reward")
        if self.options.seat is not None:
            whole_number(self.options.seat, f"a seat of {self.game.name}", 0, self.game.num_players - 1)

    @property
    def python_agents(self) -> list[PythonAgent]:
        return [player.agent for player in self.players if isinstance(player.agent, PythonAgent)]

    @property
    def largest_batch(self) -> int:
        if any(agent.remembers or not hasattr(agent.agent, "act_batch") for agent in self.python_agents):
            return 1  # a plain agent sees one game at a time, from start to end
        return _LARGEST_PYTHON_BATCH if self.python_agents else _LARGEST_BATCH

    def record(self) -> Data:
        """All that it takes to play any of its episodes again."""
        game = self.game
        kind = type(game.loaded.game)
        return Data(
            game=game.name,
            game_class=None if kind.__module__.startswith("meeplegym.") else f"{kind.__module__}:{kind.__name__}",
            game_revision=game.revision,
            rules=game.rules.model_dump(mode="json"),
            cooperative=game.cooperative,
            agents=[player.record() for player in self.players],
            seed=self.seed,
            options=self.options.model_dump() | {"max_steps": self.options.max_steps or game.loaded.game.max_steps},
            position=None if self.position is None else json.loads(game.to_json(self.position)),
            labels=self.labels,
        )

    def table(self, agents: Sequence[Agent], size: int) -> Callable[[Episodes], Played]:
        """A function that plays `size` episodes at a time."""
        others = agents[1:] or agents
        arena = Arena(self.game, size, self.options, others, agent=agents[0], threads=1, in_order=True)
        match = Match(self.game, agents[0], others[0], self.options, self.seed, self.position)

        def play(episodes: Episodes) -> Played:
            columns, rows = match.play_in(arena, episodes), np.arange(len(episodes))
            for place in range(len(agents)):
                seats = (columns["seat"] + place) % len(agents)
                accounts = arena.slots["episode"]["seats"]
                own = {"seconds": accounts["nanoseconds"][rows, seats] / 1e9}
                if place:
                    own |= {"outcome": arena.outcomes[rows, seats].astype(np.int8)}
                    own |= {"return": arena.rewards[rows, seats]}
                    own |= {name: accounts[name][rows, seats] for name in ("decisions", "illegal_actions")}
                    own |= {f"stats.{name}": arena.tallies[rows, seats, at] for at, name in enumerate(arena.statistics)}
                columns |= {prefix(place) + name: values for name, values in own.items()}
            return Played(columns)

        return play


def against(agent: Player, opponent: Any) -> list[Player]:
    """A line-up with the opponent in every other seat."""
    others = agent.game.num_players - 1
    if is_self(opponent):
        return [agent] * (others + 1)
    return [agent, *[opponent if isinstance(opponent, Player) else Player(opponent, agent.game)] * others]
