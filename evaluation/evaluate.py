"""`meeplegym.evaluate`."""

import re
from collections.abc import Callable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from meeplegym.agents.solver.solver import DEFAULT_MAX_STATES
from meeplegym.agents.specs import resolve_agent
from meeplegym.envs.io.errors import BadInput, find_name, match_name, snake_case, validated, whole_number
from meeplegym.envs.io.files import PathLike
from meeplegym.envs.runtime.batch import checked_seed
from meeplegym.envs.runtime.model import Model, Position, State, position_document
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.registry import GameSpec, game_class, load_model
from meeplegym.envs.runtime.threads import MOST_THREADS
from meeplegym.evaluation.matches import Match, Watcher, joined
from meeplegym.evaluation.regret import RegretMeter
from meeplegym.evaluation.replays import Recorder
from meeplegym.evaluation.results import Evaluation, provenance

MOST_EPISODES = 10_000_000  # whose rows are all held in memory


def shipped_positions(game: GameSpec) -> dict[str, Path]:
    folder = Path(str(files("meeplegym.configs"))) / "positions" / snake_case(game_class(game).name())
    return {path.stem: path for path in sorted(folder.glob("*.json"))}


def _shipped_or_given(game: GameSpec, position: Position) -> Position:
    """A bare word that is no file names one of the positions that come with the game."""
    word = isinstance(position, str | Path) and re.fullmatch(r"[\w -]{1,80}", str(position))
    if not word or Path(str(position)).is_file() or not shipped_positions(game):
        return position
    return shipped_positions(game)[match_name(position, shipped_positions(game), "position")]


def load_with_position(
    game: GameSpec, rules: Mapping[str, Any] | None, position: Position | None
) -> tuple[Model, State | None]:
    """The game and the position's state. The position supplies each rule that is not given."""
    if position is None:
        return load_model(game, rules), None
    document = position_document(_shipped_or_given(game, position))
    if not isinstance(game, Model) and find_name(document["game"], [game_class(game).name()]):
        stated = document.get("rules", {})
        rules = {name: value for name, value in stated.items() if not find_name(name, rules or {})} | dict(rules or {})
    model = load_model(game, rules)
    return model, model.from_json(document)


def make_match(
    game: GameSpec,
    agent: Any,
    opponent: Any = "heuristic",
    seed: int = 0,
    rules: Mapping[str, Any] | None = None,
    position: Position | None = None,
    **options: Any,
) -> Match:
    model, state = load_with_position(game, rules, position)
    for name in options:
        if find_name(name, type(model.rules).model_fields):
            raise BadInput(f"{name!r} is a rule of {model.name}, so give it as rules={{{name!r}: ...}}")
    named = {match_name(name, Options.model_fields, "option"): value for name, value in options.items()}
    itself = isinstance(opponent, str) and find_name(opponent, ["self"])
    seated = [resolve_agent(spec, model) for spec in (agent, agent if itself else opponent)]
    return Match(
        model, seated[0], seated[1], validated(Options, {"split": "test"} | named, "option"), checked_seed(seed), state
    )


def evaluate(
    game: GameSpec,
    agent: Any,
    opponent: Any = "heuristic",
    episodes: int = 1000,
    seed: int = 0,
    *,
    rules: Mapping[str, Any] | None = None,
    position: Position | None = None,
    workers: int | None = None,
    regret: bool = False,
    max_states: int = DEFAULT_MAX_STATES,
    record: PathLike | None = None,
    losses_only: bool = False,
    progress: Callable[[int], object] | None = None,
    **options: Any,
) -> Evaluation:
    """Play `episodes` games and summarise them with 95% intervals.

    Agents that are evaluated on one seed meet the same set-ups in the same seats. `opponent` plays every other
    seat. The options are those of an environment (`seat`, `split`, `reward`, `illegal`, `max_steps`), except that
    `split` defaults to "test" and seats rotate. `progress` is told how many more episodes have ended.
    With `regret`, the summary also has the agent's exact loss against best play, solved within `max_states`.
    `record` is a new folder for a replay of each episode, or of the losses only.
    """
    count = whole_number(episodes, "episodes", 1, MOST_EPISODES)
    threads = None if workers is None else whole_number(workers, "workers", 1, MOST_THREADS)
    if losses_only and record is None:
        raise BadInput("to save only the losses, also name the folder to record them in")
    match = make_match(game, agent, opponent, seed, rules, position, **options)
    meter = RegretMeter(match, max_states) if regret else None
    watchers: list[Watcher] = [meter] if meter else []
    watchers += [] if record is None else [Recorder(match, record, losses_only)]
    batches = []
    for batch in match.play(range(count), threads, watchers):
        batches.append(batch)
        if progress is not None:
            progress(len(batch["seat"]))
    result = Evaluation(provenance(match), joined(batches))
    if meter:
        result.summary["regret"] = meter.summary(result.columns)
    return result
