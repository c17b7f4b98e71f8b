"""What a Python opponent costs a batch: `python benchmarks/opponents.py RELEASE [--seconds S] [--cpu-time]`.

The last row is the same network through the release's `act_batch`. release.py explains the arguments.
"""

import sys
from pathlib import Path

from release import parser_for, rates

from meeplegym.cli.common import print_table

GAME, ENVS = "NavalCombat", 256


def main() -> None:
    given, here = parser_for(__doc__).parse_args(), Path(sys.executable)
    sides = {
        "random": (here, "random"),
        "act_arrays, no work": (here, "no work"),
        "act_arrays, a 128 by 128 network": (here, "act_arrays"),
        "the release's act_batch": (given.release, "act_batch"),
    }
    task = {"game": GAME, "adapter": "vector", "envs": ENVS, "settings": {}}
    found = rates([(python, task | {"opponent": one}) for python, one in sides.values()], given.seconds, given.cpu_time)
    rows = [
        (name, f"{rate:,.0f}", f"{rate / found[0]:.0%}", f"{rate / found[-1]:.1f}")
        for name, rate in zip(sides, found, strict=True)
    ]
    print_table(f"{GAME}, {ENVS} envs", ("Opponent", "Steps/s", "Of random's", "x the release"), rows)


if __name__ == "__main__":
    main()
