"""Every game under random valid rules, with its invariants checked after every apply: `make soak`.

    python benchmarks/soak.py [--steps N] [--seed S] [GAME ...]

Indexes are always checked in compiled code, so a stray one stops the soak as well.
"""

import argparse
import sys

import numpy as np

from meeplegym.conformance.soak import random_rules, soak
from meeplegym.envs.runtime.registry import game_class, game_names, load_model

RULE_SETS = 40


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=game_names())
    parser.add_argument("--steps", type=int, default=10_000_000, help="decisions per game")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    faults = 0
    for game in arguments.games:
        rng, clean = np.random.default_rng(arguments.seed), 0
        for index in range(RULE_SETS):
            model = load_model(game, random_rules(game_class(game), rng) if index else {})
            try:
                clean += soak(model, -(-arguments.steps // RULE_SETS), int(rng.integers(2**62)))
            except AssertionError as fault:
                faults += 1
                print(fault, file=sys.stderr)
        print(f"{game}: {clean:,} decisions without a fault", flush=True)
    sys.exit(f"{faults} faults" if faults else 0)


if __name__ == "__main__":
    main()
