"""How long a game's config takes to match its shipped policy: python benchmarks/learner.py --release PYTHON [GAME ...]

For each seed, the game's config trains on one thread, here and in the release whose interpreter is given. Times are CPU
seconds, without compiling. The new policy and `ppo` then play the same test games. Each figure is a median over seeds.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import meeplegym
from meeplegym.cli.common import print_table

# It uses only what every release has. A first, tiny run compiles and imports all that the timed one needs.
TIMED_RUN = """
import json, sys, time, meeplegym
game, folder, settings = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
quiet = {"threads": 1, "progress": False, "validation": {"times": 1, "episodes": 2}}
meeplegym.train(game, out=folder + "-warm", steps=20, **quiet)
started = time.process_time()
run = meeplegym.train(game, out=folder, **quiet, **settings)
print(json.dumps([time.process_time() - started, run.steps]))
"""


def timed_run(python: str, game: str, folder: Path, **settings: int) -> tuple[float, int]:
    command = [python, "-c", TIMED_RUN, game, str(folder), json.dumps(settings)]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, cwd=folder.parent).stdout
    seconds, steps = json.loads(printed)
    return seconds, steps


def compare(game: str, release: str, seeds: int, episodes: int) -> list[str]:
    ours, theirs, wins = [], [], []
    with tempfile.TemporaryDirectory() as name:
        for seed in range(seeds):
            folder = Path(name) / str(seed)
            ours.append(timed_run(sys.executable, game, folder, seed=seed))
            theirs.append(timed_run(release, game, Path(name) / f"release-{seed}", seed=seed))
            wins.append(meeplegym.evaluate(game, folder, episodes=episodes, split="test").win_rate)
    shipped = meeplegym.evaluate(game, "ppo", episodes=episodes, split="test").win_rate
    (seconds, steps), (their_seconds, their_steps) = (map(median, zip(*runs, strict=True)) for runs in (ours, theirs))
    times = (f"{steps:,.0f} in {seconds:.0f} s", f"{their_steps:,.0f} in {their_seconds:.0f} s")
    return [game, *times, f"{seconds / their_seconds:.2f}", f"{median(wins):.1%}", f"{shipped:.1%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["CreatureBank", "Neoba", "LoreBattle"])
    parser.add_argument("--release", required=True, help="the Python of an environment that has the release")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--episodes", type=int, default=10_000)
    given = parser.parse_args()
    rows = [compare(game, str(Path(given.release).absolute()), given.seeds, given.episodes) for game in given.games]
    header = ("game", "our steps", "the release's steps", "time ratio", "our test wins", "ppo's test wins")
    print_table(f"Training on one thread, over {given.seeds} seed(s)", header, rows)


if __name__ == "__main__":
    main()
