"""The time to match release 0.1's policy: python benchmarks/learner.py --release PYTHON [GAME ...]

The game's config trains on one thread, here and in the release whose interpreter is given, both under the release's
rules. Ours is stopped, if it has not ended, just before a third of the release's time. Times are CPU seconds, without
compiling. The new policy and the release's `ppo` then play the same test games, against today's heuristic where there
is an opponent. The last column is what the release itself measures, against its own heuristic.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import meeplegym
from meeplegym.agents.learned.agent import shipped_file
from meeplegym.cli.common import print_table
from meeplegym.envs.runtime.registry import game_class

# These use only what every release has. A first, tiny run compiles and imports all that the timed one needs.
TIMED_RUN = """
import contextlib, json, signal, sys, time, meeplegym
game, folder, share, limit, settings = *sys.argv[1:3], *map(float, sys.argv[3:5]), json.loads(sys.argv[5])
from meeplegym.training.config import load_config
settings |= {"threads": 1, "progress": False, "validation": {"times": 1, "episodes": 2}}
meeplegym.train(game, out=folder + "-warm", steps=20, **settings)
signal.signal(signal.SIGPROF, lambda *_: signal.raise_signal(signal.SIGTERM))
signal.setitimer(signal.ITIMER_PROF, limit)
started = time.process_time()
with contextlib.suppress(KeyboardInterrupt):
    meeplegym.train(game, out=folder, steps=round(share * load_config(game)[0].steps), **settings)
signal.setitimer(signal.ITIMER_PROF, 0)
seconds, steps = time.process_time() - started, json.load(open(folder + "/policy.json"))["training"]["steps"]
print(json.dumps([seconds / share, steps / share]))
"""
NO_LIMIT, SECONDS_TO_SAVE = 0, 1.5
SHIPPED = """
import json, sys, meeplegym, meeplegym.agents
wins = meeplegym.evaluate(sys.argv[1], "ppo", episodes=int(sys.argv[2])).win_rate
print(json.dumps([meeplegym.agents.__path__[0], wins]))
"""


def output_of(python: str, code: str, *arguments: object, folder: Path) -> Any:
    command = [python, "-E", "-c", code, *map(str, arguments)]  # a PYTHONPATH would put one version in both
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, cwd=folder).stdout)


def compare(game: str, release: str, seeds: int, episodes: int, share: float) -> list[str]:
    rules, ours, wins = game_class(game).rules_as_of(1, {}), [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        their_seconds, their_steps = output_of(release, TIMED_RUN, game, "theirs", share, NO_LIMIT, "{}", folder=folder)
        limit = their_seconds / 3 - SECONDS_TO_SAVE
        for seed in range(seeds):
            settings = json.dumps({"seed": seed, "rules": rules}, default=str)
            ours.append(output_of(sys.executable, TIMED_RUN, game, seed, 1, limit, settings, folder=folder))
            wins.append(meeplegym.evaluate(game, folder / str(seed), episodes=episodes, rules=rules).win_rate)
        agents, at_home = output_of(release, SHIPPED, game, episodes, folder=folder)
    theirs = Path(agents, "policies", shipped_file(game).name)
    shipped = meeplegym.evaluate(game, theirs, episodes=episodes, rules=rules).win_rate
    seconds, steps = map(median, zip(*ours, strict=True))
    times = (f"{steps:,.0f} in {seconds:.0f} s", f"{their_steps:,.0f} in {their_seconds:.0f} s")
    row = [game, *times, f"{seconds / their_seconds:.2f}", *map("{:.1%}".format, (median(wins), shipped, at_home))]
    print(*row, wins, file=sys.stderr)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["CreatureBank", "Neoba", "LoreBattle"])
    parser.add_argument("--release", required=True, help="the Python of an environment that has the release")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--episodes", type=int, default=10_000)
    parser.add_argument("--share", type=float, default=1.0, help="of the release's run that is timed, and scaled up")
    given = parser.parse_args()
    release = str(Path(given.release).absolute())
    rows = [compare(game, release, given.seeds, given.episodes, given.share) for game in given.games]
    header = (
        "game",
        "our steps",
        "the release's steps",
        "time ratio",
        "our test wins",
        "its test wins",
        "in the release",
    )
    print_table(f"Training on one thread: medians of {given.seeds} seed(s)", header, rows)


if __name__ == "__main__":
    main()
