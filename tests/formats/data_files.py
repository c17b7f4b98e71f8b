"""A game's own figures, as someone who edits one of its data files meets them."""

import sys
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from meeplegym.envs.io import files
from meeplegym.envs.runtime.registry import game_class, load_model
from tests.support import ROOT

GAMES = {
    "battlelore": "LoreBattle",
    "city_of_kings": "Neoba",
    "homm3": "IslandOfFire",
    "mage_knight": "HeroCaptains",
    "nerath": "NerathDelve",
}
DATA_FILES = [f"{path.parent.parent.name}/data/{path.name}" for path in sorted(ROOT.glob("envs/games/*/data/*.*"))]
_NO_DATA = ("_odds", "geometry", "councils_of")  # caches that are slow to fill, and read no file


def _forget(rule_set):
    for name, module in list(sys.modules.items()):
        for key, value in vars(module).items() if name.startswith(f"meeplegym.envs.games.{rule_set}.") else ():
            if hasattr(value, "cache_clear") and value.__module__ == name and key not in _NO_DATA:
                value.cache_clear()


@contextmanager
def _replaced(name, path):
    read, rule_set = files.read_text, name.partition("/")[0]

    def read_instead(asked, *limit):
        return read(path if Path(asked).as_posix().endswith(name) else asked, *limit)

    _forget(rule_set)
    try:
        with mock.patch.object(files, "read_text", read_instead):
            yield
    finally:
        _forget(rule_set)


def tables_with(name, path):
    """The bytes that the rules are given, with this file in place of the data file of that name."""
    game = GAMES[name.partition("/")[0]]
    game_class(game)  # some modules read figures as they are imported
    with _replaced(name, path):
        return bytes(load_model(game).loaded.game.tables)
