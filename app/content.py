"""A game's data files, written out to be edited."""

from pathlib import Path
from typing import Any

from meeplegym.envs.content.export import write_pack
from meeplegym.envs.content.parameters import ContentRules
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.files import PathLike
from meeplegym.envs.runtime.registry import GameSpec, load_model


def write_content(game: GameSpec, out: PathLike, rules: dict[str, Any] | None = None) -> Path:
    """Write the data that the game plays with under these rules, and a guide to it, into a new or empty folder."""
    model = load_model(game, rules)
    if not isinstance(model.rules, ContentRules):
        raise BadInput(f"{model.name} has no data files: all that can be changed is in its parameters")
    return write_pack(model.rules.content, out, model.name)
