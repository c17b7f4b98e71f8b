"""Stepping speed as a ratio to a release that is installed beside this checkout.

    python benchmarks/release.py RELEASE [--seconds S] [--cpu-time] [--adapter vector|single|sb3|aec] [GAME ...]

RELEASE is a virtual environment, a folder with a .venv, or a Python. Each side plays in a process of its own, on
uniformly random legal actions, and their rounds alternate so that a busy moment hurts both. With --cpu-time each
side has one thread and is charged only for the time that it ran, which suits a busy machine.
"""

import argparse
import json
import statistics
import subprocess
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from meeplegym.cli.common import print_table
from meeplegym.envs.runtime.registry import game_class, game_names

ROUNDS, BATCH = 41, 1024
STEPPER = Path(__file__).with_name("stepper.py")
Side = tuple[Path, dict[str, Any]]  # a Python, and what stepper.py is to play there


def python_of(release: str) -> Path:
    places = (Path(release, part) for part in ("", "bin/python", ".venv/bin/python", "Scripts/python.exe"))
    if (python := next((place for place in places if place.is_file()), None)) is None:
        raise argparse.ArgumentTypeError(f"there is no Python in {release}")
    return python


def rates(sides: Iterable[Side], seconds: float, cpu_time: bool) -> list[float]:
    """Each side's median steps per second."""
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        commands = ([python, STEPPER, json.dumps(task | {"cpu_time": cpu_time})] for python, task in sides)
        steppers = [stack.enter_context(subprocess.Popen(command, **pipes)) for command in commands]

        def one_round(stepper: subprocess.Popen[str]) -> float:
            print(seconds / ROUNDS, file=stepper.stdin, flush=True)
            return float(stepper.stdout.readline() or sys.exit("a measuring process failed"))

        _, *rounds = [[*map(one_round, steppers)] for _ in range(1 + ROUNDS)]  # the first waits for both to compile
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def rules_of(game: str) -> dict[str, str]:
    """With the default, one step of a scenario can hold a whole fight."""
    return {"combat": "play"} if "combat" in game_class(game).rules_type().model_fields else {}


def compare(release: Path, games: list[str], seconds: float, cpu_time: bool = False, adapter: str = "vector") -> None:
    rows = []
    for game in games:
        task = {"game": game, "adapter": adapter, "envs": BATCH, "settings": rules_of(game), "opponent": "self"}
        ours, theirs = rates([(Path(sys.executable), task), (release, task)], seconds, cpu_time)
        rows.append((game, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.2f}"))
    print_table(f"The {adapter} adapter, beside the release", ("Game", "Steps/s", "Release", "Ratio"), rows)


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("release", type=python_of)
    parser.add_argument("--seconds", type=float, default=2.0)
    parser.add_argument("--cpu-time", action="store_true")
    return parser


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("games", nargs="*", default=game_names())
    parser.add_argument("--adapter", choices=("vector", "single", "sb3", "aec"), default="vector")
    given = parser.parse_intermixed_args()
    compare(given.release, given.games, given.seconds, given.cpu_time, given.adapter)


if __name__ == "__main__":
    main()
