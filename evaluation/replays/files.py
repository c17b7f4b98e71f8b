"""Replay files: recording them, and checking them against the rules. docs/play.md has the format."""

import json
import zlib
from collections.abc import Sequence
from importlib.metadata import version
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, StrictInt, ValidationError, model_validator

from meeplegym.envs.core.chance import MOST_DRAWS
from meeplegym.envs.core.game import CHANCE, MOST_SEATS, NO_ACTION, OVER
from meeplegym.envs.io.errors import BadInput, find_name, match_keys
from meeplegym.envs.io.files import PathLike, check_format, read_json, user_path
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.model import POSITION_VERSION, Model, State
from meeplegym.envs.runtime.registry import GameSpec, game_class, game_names, load_model
from meeplegym.envs.runtime.slots import Ending
from meeplegym.evaluation.replays.playback import Playback, apply_scripted, starting_state

REPLAY_VERSION = 1
_MARK = 4  # hex digits of the trace for each move
Seat = Annotated[StrictInt, Field(ge=0, lt=MOST_SEATS)]
Count = Annotated[StrictInt, Field(ge=0, lt=2**31)]
Move = tuple[Seat | None, Count | None, Annotated[list[Count], Field(max_length=MOST_DRAWS)]]


class Note(BaseModel):
    """What a seat's agent attached to a move."""

    move: Count
    seat: Seat
    entries: dict[str, str | int | float]


class Replay(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: str = "meeplegym.replay"
    version: int = REPLAY_VERSION
    meeplegym: str = ""
    note: str = ""
    game: str
    revision: int
    rules: dict[str, Any]
    agents: list[str] = Field(min_length=1, max_length=MOST_SEATS)
    seat: Seat
    episode: dict[str, Any] = {}
    start: dict[str, Any] | None = None
    moves: list[Move]
    ending: Literal["rules", "cap", "forfeit", "unfinished"]
    outcomes: list[Literal[-1, 0, 1]]
    final: dict[str, Any]
    trace: str = ""
    notes: list[Note] = []

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> "Replay":
        if not self.seat < len(self.agents) == len(self.outcomes):
            raise ValueError('"agents" and "outcomes" need an entry for each seat, "seat" included')
        for number, (seat, action, _) in enumerate(self.moves, 1):
            if (seat is None) != (action is None):
                raise ValueError(f"move {number} needs both a seat and an action, or neither")
        return self

    def to_json(self) -> str:
        """A key to a line: small, and still easy to look into."""
        fields = self.model_dump(exclude={name for name in ("note", "notes") if not getattr(self, name)}).items()
        lines = (f'"{key}": {json.dumps(value, separators=(",", ":"))}' for key, value in fields)
        return "{\n" + ",\n".join(lines) + "\n}\n"

    def verdict(self) -> str:
        if self.ending in ("cap", "unfinished"):
            return "The game reached its cap on decisions." if self.ending == "cap" else "The game was not finished."
        words = {1: "wins", 0: "draws", -1: "loses"}
        results = [f"Seat {seat} ({self.agents[seat]}) {words[result]}." for seat, result in enumerate(self.outcomes)]
        return " ".join(
            ["An illegal action, or none at all, forfeits the game."] * (self.ending == "forfeit") + results
        )


class Mismatch(BadInput):
    """A replay that the rules no longer follow. The `playback` holds the moves before the one that fails."""

    def __init__(self, message: str, playback: Playback) -> None:
        super().__init__(message)
        self.playback = playback


def _trace(model: Model, states: Sequence[State]) -> list[str]:
    """A short checksum of each state, from the observations: unlike its bytes, they last from release to release."""
    batch = np.array(states, model.loaded.dtype)
    decisions = np.flatnonzero(model.player(batch) != CHANCE)
    seen = np.hstack([model.observe(batch[decisions], seat) for seat in range(model.num_players)])
    marks = ["-" * _MARK] * len(states)
    for index, row in zip(decisions.tolist(), np.rint(seen * 1021).astype("<i2"), strict=True):
        marks[index] = f"{zlib.crc32(row.tobytes()):08x}"[:_MARK]
    return marks


def _written(model: Model, state: State) -> dict[str, Any]:
    written: dict[str, Any] = json.loads(json.dumps(model.loaded.game.write_position(model.loaded.record(state))))
    return written


def record(batch: Batch, slot: int, agents: Sequence[str], position: State | None) -> Replay:
    """The episode in a slot, so far. `agents` names each seat's player."""
    model, episode = batch.model_at(slot), batch.slots["episode"][slot]
    moves, states = batch.journal(slot).moves, [starting_state(model, position)]
    for _, action, draws in moves:
        states.append(apply_scripted(model, states[-1], action, draws)[0])
    ending = Ending(min(episode["ending"], Ending.FORFEIT))  # an agent that fails has forfeited
    outcomes = model.returns(states[-1]) if ending != Ending.FORFEIT else batch.outcomes[slot]
    return Replay.model_construct(
        meeplegym=version("meeplegym"),
        game=model.name,
        revision=model.revision,
        rules=model.rules.model_dump(mode="json"),
        agents=list(agents),
        seat=int(episode["seat"]),
        episode={"split": batch.options.split}
        | {key: int(batch.slots[key][slot]) for key in ("seed", "episode_index")},
        start=None if position is None else _written(model, position),
        moves=[(seat, action, draws) if seat >= 0 else (None, None, draws) for seat, action, draws in moves],
        ending="unfinished" if ending == Ending.NONE else ending.name.lower(),  # type: ignore[arg-type]
        outcomes=outcomes.astype(int).tolist(),
        final=_written(model, states[-1]),
        trace="".join(_trace(model, states[1:])),
        notes=[Note(move=move, seat=seat, entries=note) for move, seat, note in batch.journal(slot).notes],
    )


def read_replay(path: PathLike) -> Replay:
    if user_path(path).is_dir():
        raise BadInput(f"{path} is a folder: name one replay file in it")
    given = read_json(path)
    check_format(given, "replay", REPLAY_VERSION, path)
    try:
        return Replay.model_validate(match_keys(given, Replay.model_fields, f"key in {path}:"))
    except ValidationError as error:
        problem = error.errors()[0]
        part, index = (*problem["loc"], None, None)[:2]
        where = f"move {index + 1}: " if part == "moves" and isinstance(index, int) else f'"{part}": ' * bool(part)
        raise BadInput(f"{path} is damaged: {where}{problem['msg'].removeprefix('Value error, ')}") from None


def _load_game(replay: Replay, game: GameSpec | None) -> Model:
    # The file's own word is only ever looked up as a name, because a spec such as file.py:Class runs code.
    known = find_name(replay.game, game_names())
    if game is None and known is None:
        raise BadInput(f"the replay is of {replay.game!r}, which is not built in: name it with --game file.py:Class")
    kind = game_class(game or str(known))
    if not find_name(replay.game, [kind.name()]):
        raise BadInput(f"the replay is of {replay.game!r}, not {kind.name()}")
    model = load_model(kind, kind.rules_as_of(replay.revision, replay.rules))
    if model.num_players != len(replay.agents):
        raise BadInput(f"the replay has {len(replay.agents)} agents, and its rules have {model.num_players} seats")
    return model


def _read_state(model: Model, written: dict[str, Any]) -> State:
    head = {"format": "meeplegym.position", "version": POSITION_VERSION, "game": model.name}
    state: State = model.from_json(head | {"state": written})
    return state


def _ends_as_recorded(replay: Replay, playback: Playback) -> bool:
    model, end = playback.model, playback.steps[-1]
    if (end.next_mover == OVER) != (replay.ending == "rules"):
        return False
    if replay.ending == "rules" and model.returns(end.state).tolist() != replay.outcomes:
        return False
    try:  # an earlier release may have spelled the same position another way
        return _written(model, end.state) == replay.final or bool(_read_state(model, replay.final) == end.state)
    except BadInput:
        return False


def _mismatch(replay: Replay, playback: Playback, number: int, reason: str) -> Mismatch:
    """The trace finds the move where the games part, which may be long before anything impossible happens."""
    model = playback.model
    marks = _trace(model, [step.state for step in playback.steps[1:]])
    for index, mark in enumerate(marks[: number - 1]):
        if replay.trace[index * _MARK : (index + 1) * _MARK] not in ("", mark):
            number, reason = index + 1, f"it leads to another position (and at move {number}, {reason})"
            break
    del playback.steps[max(number, 1) :]
    message = f"the replay no longer matches the rules at move {number}: {reason}."
    if replay.revision != model.revision:
        message += f" It is of revision {replay.revision} of {model.name}, and this is revision {model.revision}."
    return Mismatch(message, playback)


def play_back(replay: Replay, game: GameSpec | None = None) -> Playback:
    """Follow a replay to its end. `game` is needed only for one that is not registered."""
    model = _load_game(replay, game)
    playback = Playback(model, None if replay.start is None else _read_state(model, replay.start))
    for number, (seat, action, draws) in enumerate(replay.moves, 1):
        try:
            playback.play(CHANCE if seat is None else seat, NO_ACTION if action is None else action, draws)
        except BadInput as error:
            raise _mismatch(replay, playback, number, str(error)) from None
    if not _ends_as_recorded(replay, playback):
        raise _mismatch(replay, playback, playback.last, "the game does not end as recorded")
    return playback
