"""The wait from an empty cache to the end of a two-episode evaluation, beside an installed release's.

    python benchmarks/first_run.py RELEASE [--rounds N] [GAME ...]

RELEASE is the `meeplegym` command of another installation, or the virtual environment that holds it.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GAMES = ("CreatureBank", "Neoba", "LoreBattle", "IslandOfFire")


def first_run(command: list[str], game: str) -> tuple[float, float]:
    """Seconds on the clock, and of processor time, which Windows does not report."""
    with tempfile.TemporaryDirectory() as folder:
        started, spent = time.perf_counter(), os.times()
        done = subprocess.run(
            [*command, "eval", game, "--agent", "heuristic", "--episodes", "2"],
            cwd=folder,
            env=os.environ | {"MEEPLEGYM_CACHE": folder},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            sys.exit(f"{command[0]} failed on {game}:\n{done.stderr}")
        return time.perf_counter() - started, sum(os.times()[2:4]) - sum(spent[2:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("release", type=lambda text: Path(text).absolute())
    parser.add_argument("games", nargs="*", default=GAMES)
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 100), metavar="N")
    arguments = parser.parse_intermixed_args()
    places = (arguments.release, arguments.release / "bin" / "meeplegym", arguments.release / "Scripts" / "meeplegym")
    release = next(filter(None, map(shutil.which, places)), None)
    if release is None:
        parser.error(f"there is no meeplegym command at {arguments.release}")
    print("| Game | Release, s | Now, s | Times as quick | By processor time |\n| --- | --- | --- | --- | --- |")
    for game in arguments.games:
        commands = [release], [sys.executable, "-m", "meeplegym"]
        rounds = [[first_run(command, game) for command in commands] for _ in range(arguments.rounds)]
        (before, work_before), (now, work) = (
            [statistics.median(column) for column in zip(*side, strict=True)] for side in zip(*rounds, strict=True)
        )
        by_work = f"{work_before / work:.1f}" if work else ""
        print(f"| {game} | {before:.1f} | {now:.1f} | {before / now:.1f} | {by_work} |", flush=True)


if __name__ == "__main__":
    main()
