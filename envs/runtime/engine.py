"""A loaded game as compiled drivers see it: the addresses of its rules, its tables and its sizes."""

import dataclasses

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.records import Array, Bytes, Record, bytes_of, point, record_from, size_of
from meeplegym.envs.core.game import AnyGame, Compiled


class Engine(Record):
    player: int
    legal: int
    apply: int
    observe: int
    outcome: int
    score: int
    resample: int  # 0 for a rule that the game does not have
    choices_are_public: int
    payoff: int
    withhold: int
    withheld: int  # a bit for each mechanic that an agent plays without
    withheld_from: int  # a bit for each seat
    tables: Bytes
    state_size: int
    observation_size: int
    actions: int
    players: int
    cooperative: bool
    halt: Array[bool]  # another thread sets its one item, and a long search then raises


_ADDRESSES = [field.name for field in dataclasses.fields(Compiled) if field.name != "invariants"]


def start_engine(game: AnyGame, interpret: bool) -> Engine:
    rules = {name: getattr(game.compiled, name) for name in _ADDRESSES if getattr(game.compiled, name) is not None}
    # Games that share their rules share one library.
    entries = library.load(
        game.compiled.apply.__module__.removeprefix("meeplegym.envs.games."), list(rules.values()), interpret=interpret
    )
    engine = Engine(
        **{name: entries[function].address for name, function in rules.items()},
        state_size=size_of(game.state_type()),
        observation_size=game.observation_layout().size,
        actions=game.actions.size,
        players=game.players,
        cooperative=game.cooperative,
    )
    if not game.keeps_secrets:
        engine.resample = 0
    point(engine, tables=bytes_of(game.tables), halt=np.zeros(1, bool))
    return engine


def with_halt(engine: Engine, halt: NDArray[np.bool_]) -> Engine:
    """A copy whose searches end as soon as this one-item array is set."""
    copy = record_from(Engine, bytes_of(engine))
    point(copy, halt=halt)
    vars(copy)["owner"] = engine  # which keeps the tables alive
    return copy
