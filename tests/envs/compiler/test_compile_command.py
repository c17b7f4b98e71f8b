"""After `meeplegym compile`, nothing that plays the game compiles again."""

import os
import shutil

from meeplegym.envs.compiler import cache
from tests.support import python

COMMAND = "import sys; from meeplegym.cli import main; main(sys.argv[1:])"
USE_IT_ALL = """
import gymnasium, meeplegym
from meeplegym.envs.compiler import library
library._compile = None
for agent in ("random", "greedy", "heuristic", "mcts:sims=5", "mcts:seconds=0.001", "optimal"):
    meeplegym.evaluate("Pig", agent, episodes=1, workers=1, rules={"goal": 10})
meeplegym.evaluate("NerathBattle", "ppo", episodes=1, workers=1)
meeplegym.evaluate("NerathBattle", "expert:sims=2", episodes=1, workers=1)
gymnasium.make("meeplegym/Pig-v0").reset(seed=0)
meeplegym.make_aec("Pig").reset(seed=0)
game = meeplegym.load_game("Pig")
game.outcomes(game.initial(0), 0)
"""


def test_a_compiled_cache_serves_the_envs_and_every_built_in_agent(tmp_path):
    environment = os.environ | {"MEEPLEGYM_CACHE": str(tmp_path / "built")}
    built = python(COMMAND, "compile", "pig", "NerathBattle", env=environment)
    assert built.stdout == f"Compiled Pig, NerathBattle into {tmp_path / 'built'}\n", built.stderr
    shutil.move(tmp_path / "built", tmp_path / "copied")
    used = python(USE_IT_ALL, env=os.environ | {"MEEPLEGYM_CACHE": str(tmp_path / "copied")})
    assert used.returncode == 0, used.stderr


def test_an_unknown_game_or_an_unwritable_cache_is_an_error(cli, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MEEPLEGYM_CACHE", str(tmp_path / "file"))
    misspelt, unwritable = cli("compile", "Pig", "Neobaa"), cli("compile", "Pig")
    assert misspelt.status == unwritable.status == 2
    assert "Neoba" in misspelt.err
    assert f"{cache.folder()} cannot be written" in unwritable.err
