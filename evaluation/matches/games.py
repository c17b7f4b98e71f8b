"""The game that is played: under the user's rules, then a position's, then those of a policy's training."""

import re
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from meeplegym.agents.specs import policy_behind
from meeplegym.envs.core.game import AnyGame
from meeplegym.envs.io.errors import find_name, match_name, snake_case
from meeplegym.envs.io.settings import overlaid
from meeplegym.envs.runtime.model import Model, Position, State, position_document
from meeplegym.envs.runtime.registry import GameSpec, game_class, game_names, load_model


def shipped_positions(game: GameSpec) -> dict[str, Path]:
    folder = Path(str(files("meeplegym.configs"))) / "positions" / snake_case(game_class(game).name())
    return {path.stem: path for path in sorted(folder.glob("*.json"))}


def _shipped_or_given(game: GameSpec, position: Position) -> Position:
    """A bare word that is no file names one of the positions that come with the game."""
    word = isinstance(position, str | Path) and re.fullmatch(r"[\w -]{1,80}", str(position))
    if not word or Path(str(position)).is_file() or not shipped_positions(game):
        return position
    return shipped_positions(game)[match_name(position, shipped_positions(game), "position")]


def _trained_rules(agents: Sequence[Any], kind: type[AnyGame]) -> Mapping[str, Any]:
    """Those of the first agent that plays or searches with a run folder or a policy file."""
    for path in filter(None, map(policy_behind, agents)):
        from meeplegym.agents.learned.files import training_rules

        return kind.rules_type().departures(training_rules(path, kind))
    return {}


def load_with_position(
    game: GameSpec, rules: Mapping[str, Any] | None, position: Position | None, agents: Sequence[Any] = ()
) -> tuple[Model, State | None]:
    """The game and the position's state. The position, or else a policy in `agents`, supplies each rule not given."""
    document = None if position is None else position_document(_shipped_or_given(game, position))
    if not isinstance(game, Model) and isinstance(rules or {}, Mapping):
        kind, stated = game_class(game), {}
        if document and find_name(document["game"], [kind.name()]):
            stated = kind.rules_as_of(document.get("revision"), document.get("rules", {}))
        rules = overlaid(overlaid(_trained_rules(agents, kind), stated), rules or {})
    model = load_model(game, rules)
    return model, None if document is None else model.from_json(document)


def load_position(position: Position, game: GameSpec | None = None) -> tuple[Model, State]:
    """A position's game, under the rules and content that it was stored with, and its state.

    `game` is needed only for one that is not registered.
    """
    document = position_document(position)
    # The file's own word is only ever looked up as a name, because a spec such as file.py:Class runs code.
    model, state = load_with_position(game or match_name(document["game"], game_names(), "game"), None, document)
    assert state is not None
    return model, state


def changed_rules(game: Model) -> dict[str, Any]:
    """The rules that are not at their defaults, or at their preset's."""
    return game.loaded.game.rules_type().departures(game.rules.model_dump(mode="json"))
