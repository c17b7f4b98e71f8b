"""A match: a game, an agent for each seat, and a row for each episode. Every command plays through this."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.io.errors import BadInput, find_name, match_name, validated, whole_number
from meeplegym.envs.runtime.batch import Batch, checked_seed
from meeplegym.envs.runtime.model import Model, State, States
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.policy import Agent, PythonAgent
from meeplegym.envs.runtime.registry import GameSpec, load_model
from meeplegym.envs.runtime.slots import Ending
from meeplegym.evaluation.columns import STATS, Columns, Episodes, prefix
from meeplegym.evaluation.matches.fingerprints import game_fingerprint
from meeplegym.evaluation.matches.games import changed_rules
from meeplegym.evaluation.matches.players import Player, against
from meeplegym.evaluation.storage.plan import MatchRecord

_ENDINGS = np.array([ending.name.lower() for ending in Ending])
_LARGEST_BATCH, _LARGEST_ARRAY_BATCH, _LARGEST_JOURNALLED_BATCH = 16384, 2048, 256


@dataclass
class Played:
    """What is kept of a batch of episodes."""

    columns: Columns
    details: dict[str, Any] = field(default_factory=dict)  # Arrow tables, by the folder that each is kept in
    replays: dict[str, str] = field(default_factory=dict)  # by file name


# Called after each batch. Row i was played in slot i, whose journal has every move.
Watcher = Callable[["Match", Batch, Played], None]


@dataclass(frozen=True)
class Match:
    """An episode depends only on the first five fields and its index.

    `players` go round the table from the first one's seat, which rotates unless `options.seat` is set.
    """

    game: Model
    players: Sequence[Player]
    options: Options
    seed: int
    position: State | States | None = None
    labels: dict[str, str] = field(default_factory=dict)
    """More columns, the same in each row."""
    rated: bool = True
    """Whether rows have every seat's results and times. Without times, equal episodes have equal rows."""
    illegal_fails: bool = False
    """Whether a Python agent's illegal action is its failure, and not a matter for `options.illegal`."""
    watchers: Sequence[Watcher] = ()
    witness: Callable[[], Any] | None = None
    """Makes a batch's `Witness`, which is a watcher as well."""

    def __post_init__(self) -> None:
        match_name(self.options.reward, ["outcome", "shaped", *self.game.loaded.game.rewards], "reward")
        if self.options.seat is not None:
            whole_number(self.options.seat, f"a seat of {self.game.name}", 0, self.game.num_players - 1)
        if self.options.vary:
            if self.position is not None:
                raise BadInput("a position has rules of its own, so they cannot vary")
            variants = self.batch(1).variants  # which refuses rules that cannot be drawn, before anything is written
            object.__setattr__(self, "options", self.options.model_copy(update={"vary": variants.spelled()}))

    @property
    def python_agents(self) -> list[PythonAgent]:
        return [player.agent for player in self.players if isinstance(player.agent, PythonAgent)]

    @property
    def largest_batch(self) -> int:
        agents = self.python_agents
        if not all(agent.plays_many for agent in agents):
            return 1  # a plain agent sees one game at a time, from start to end
        if self.watchers or self.witness or not all(agent.takes_arrays for agent in agents):
            return _LARGEST_JOURNALLED_BATCH
        return _LARGEST_ARRAY_BATCH if agents else _LARGEST_BATCH

    @cached_property
    def record(self) -> MatchRecord:
        game, kind = self.game, type(self.game.loaded.game)
        return MatchRecord(
            game=game.name,
            game_class=None if kind.__module__.startswith("meeplegym.") else f"{kind.__module__}:{kind.__name__}",
            game_revision=game.revision,
            game_fingerprint=game_fingerprint(game),
            rules=game.rules.model_dump(mode="json"),
            changed_rules={
                name: one for name, one in changed_rules(game).items() if not find_name(name, self.options.vary or ())
            },
            cooperative=game.cooperative,
            agents=[player.record() for player in self.players],
            seed=self.seed,
            options=self.options.model_dump(mode="json")
            | {"max_steps": self.options.max_steps or game.loaded.game.max_steps},
            position=None if self.position is None else json.loads(game.to_json(self.position)),
            labels=self.labels,
        )

    def batch(
        self,
        size: int,
        threads: int | None = 1,
        *,
        agents: Sequence[Agent] | None = None,
        keep_journals: bool = False,
        halt: NDArray[np.bool_] | None = None,
    ) -> Batch:
        """Room for `size` episodes at a time. `agents` stand in for the players' own, whose exceptions come through."""
        agents = agents or [player.unguarded() for player in self.players]
        return Batch(
            self.game,
            size,
            self.options,
            agents[1:] or agents,
            agent=agents[0],
            threads=threads,
            keep_journals=keep_journals or bool(self.watchers),
            in_order=True,
            timed=self.rated,
            witness=self.witness() if self.witness else None,
            halt=halt,
        )

    def play(self, batch: Batch, episodes: Episodes) -> Played:
        """Play these episodes in the batch's first slots, and give a row for each."""
        batch.prepare(slice(len(episodes)), self.seed, episodes, self.position)
        batch.start()
        played = Played(self._columns(batch, episodes))
        if batch.witness is not None:
            batch.witness.finish(batch, played)  # type: ignore[attr-defined]
        for watch in self.watchers:
            watch(self, batch, played)
        return played

    def _columns(self, batch: Batch, episodes: Episodes) -> Columns:
        played, rows = batch.slots["episode"][: len(episodes)], np.arange(len(episodes))
        accounts, first = played["seats"], played["seat"].astype(np.int64)
        columns = {"episode_index": episodes.copy(), "seat": first, "ending": _ENDINGS[played["ending"]]}
        for place in range(len(self.players) if self.rated else 1):
            at = rows, (first + place) % len(self.players)
            own = {"outcome": batch.outcomes[at].astype(np.int8), "return": batch.rewards[at]}
            own |= {name: accounts[name][at] for name in ("decisions", "illegal_actions")}
            own |= {"seconds": accounts["nanoseconds"][at] / 1e9} if self.rated else {}
            own |= {STATS + name: batch.tallies[*at, number] for number, name in enumerate(batch.statistics)}
            columns |= {prefix(place) + name: values for name, values in own.items()}
        columns |= {f"vary.{name}": values for name, values in batch.drawn(rows).items()}
        return columns | {"opponent_illegal_actions": accounts["illegal_actions"].sum(1) - columns["illegal_actions"]}


def make_match(game: GameSpec, agent: Any, opponent: Any = "heuristic", seed: int = 0, **options: Any) -> Match:
    """For code that wants the games themselves, and stores nothing."""
    players = against(Player(agent, model := load_model(game)), opponent)
    return Match(
        model, players, validated(Options, {"split": "test"} | options, "option"), checked_seed(seed), rated=False
    )
