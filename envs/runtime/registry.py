"""The games by name. A game's module is imported only when the game is used."""

import importlib
import importlib.util
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from meeplegym.envs.core.game import AnyGame, Game
from meeplegym.envs.io.errors import BadInput, match_name, validated
from meeplegym.envs.io.files import user_path
from meeplegym.envs.runtime.model import Model

if TYPE_CHECKING:
    from types import ModuleType

# Each module holds a Game class of that name.
BUILT_IN = {
    "CreatureBank": "homm3.bank.game",
    "NavalCombat": "homm3.naval.game",
    "IslandOfFire": "homm3.adventure.scenarios",
    "BarbarianBreakout": "homm3.adventure.scenarios",
    "TentacleSwampland": "homm3.adventure.scenarios",
    "NerathDelve": "nerath.delve.game",
    "NerathBattle": "nerath.battle.game",
    "LoreBattle": "battlelore.game",
    "HeroCaptains": "mage_knight.game",
    "Neoba": "city_of_kings.game",
    "Rapuil": "city_of_kings.game",
    "AncientAllies": "city_of_kings.game",
    "Pig": "classic.pig",
    "ConnectFour": "classic.connect_four",
}
GameSpec = str | type[AnyGame] | Model
_added: dict[str, type[AnyGame]] = {}


def game_names() -> list[str]:
    return [*BUILT_IN, *_added]


def add_game(game: type[AnyGame]) -> None:
    if game.name() in BUILT_IN:
        raise BadInput(f"{game.name()} is a built-in game: give yours another name")
    _added[game.name()] = game


def _origin(name: str) -> str | None:
    """The file that importing this name would give; empty for a module without one."""
    if name in sys.modules:
        return getattr(sys.modules[name], "__file__", None) or ""
    spec = importlib.util.find_spec(name)
    return None if spec is None else spec.origin or ""


def _import_file(path: Path) -> "ModuleType":
    """Import a file under its own name, with its folder on the path, so that worker processes find it again."""
    if not path.is_file():
        raise BadInput(f"there is no file {path}")
    path = path.resolve()
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    name = path.stem.replace(".", "_")
    while (origin := _origin(name)) is not None:
        if Path(origin).resolve() == path:
            return importlib.import_module(name)
        name += "_"  # another module has this name
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def import_object(spec: str) -> Any:
    """The object that `package.module:name` or `file.py:name` names. This runs the user's code."""
    place, _, name = spec.rpartition(":")
    if place.endswith(".py"):
        module = _import_file(user_path(place))
    else:
        if not all(word.isidentifier() for word in place.split(".")):
            raise BadInput(f"{spec!r} is neither package.module:name nor file.py:name")
        if "" not in sys.path:
            sys.path.append("")  # a console script, unlike `python -m`, starts without the current folder
        try:
            module = importlib.import_module(place)
        except ModuleNotFoundError as error:
            if not f"{place}.".startswith(f"{error.name}."):
                raise
            raise BadInput(f"there is no Python module {place!r}") from None
    if not hasattr(module, name):
        name = match_name(name, [key for key in vars(module) if not key.startswith("_")], f"name in {place}:")
    return getattr(module, name)


def game_class(spec: GameSpec) -> type[AnyGame]:
    """A game by name, env id, class, `package.module:Class` or `file.py:Class`."""
    if isinstance(spec, Model):
        return type(spec.loaded.game)
    found: Any = spec
    if isinstance(spec, str):
        if ":" in spec:
            found = import_object(spec)
        else:
            name = match_name(spec.removeprefix("meeplegym/").removesuffix("-v0"), game_names(), "game")
            found = _added.get(name) or getattr(importlib.import_module(f"meeplegym.envs.games.{BUILT_IN[name]}"), name)
    if not (isinstance(found, type) and issubclass(found, Game)):
        raise BadInput(f"{spec!r} is not a game: give a game's name or a subclass of Game")
    return found


def load_model(spec: GameSpec, rules: Mapping[str, Any] | None = None) -> Model:
    if isinstance(spec, Model):
        if rules:
            raise BadInput(f"{spec.name} is already loaded with its rules, so give no more")
        return spec
    if not isinstance(rules or {}, Mapping):
        raise BadInput(f"rules must be a dict of names and values, not {rules!r}")
    kind = game_class(spec)
    return Model(kind(validated(kind.rules_type(), rules or {}, f"{kind.name()} rule")))
