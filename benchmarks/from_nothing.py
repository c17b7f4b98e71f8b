"""What expert iteration learns from random weights: `python benchmarks/from_nothing.py {Pig,ConnectFour} [--run RUN]`.

Without `--run` it first trains the game's config in configs/from_nothing. ConnectFour needs the `bench` extra.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import meeplegym
from meeplegym.cli.common import percent_text
from meeplegym.envs.io.errors import snake_case

CONFIGS = Path(__file__).parent.parent / "configs" / "from_nothing"
IN_PLAY = "exploration=0.7,blend=0.4,mix=0.4,depth=42"  # random playouts see tactics that the network misses
GOAL, TURNS = 100, 150
Table = NDArray[np.float64]


def turn(after: Table, holds: NDArray[np.bool_] | None) -> tuple[Table, NDArray[np.bool_]]:
    """Pig's mover's chance to win at the start of a turn, by both scores, given the other player's in `after`.

    `holds` is the mover's choice by turn total and both scores. Without it the mover plays its best, which is given.
    """
    chances, chosen = np.ones((GOAL + 6, GOAL, GOAL)), np.zeros((GOAL, GOAL, GOAL), bool)
    for total in reversed(range(GOAL)):
        short = GOAL - total  # from a score of this much, the turn total has reached the goal
        roll = (1 - after.T[:short] + chances[total + 2 : total + 7, :short].sum(0)) / 6
        hold = 1 - after.T[total:]
        chosen[total, :short] = (hold > roll if holds is None else holds[total, :short]) & (total > 0)
        chances[total, :short] = np.where(chosen[total, :short], hold, roll)
    return chances[0], chosen


def network_holds(run: Path) -> NDArray[np.bool_]:
    import torch

    from meeplegym.training.network import Network

    game = meeplegym.load_game("Pig")
    policy = meeplegym.make_agent(run, game).policy
    network = Network(policy.shape)
    network.load(policy.tensors)
    total, own, other = np.indices((GOAL,) * 3, np.float32).reshape(3, -1) / GOAL
    with torch.no_grad():
        logits = torch.cat([network(part)[0] for part in torch.tensor(np.stack([own, other, total], 1)).split(GOAL**2)])
    return np.asarray(logits.argmax(1) == game.action_layout["hold"].start).reshape((GOAL,) * 3)


def check_pig(run: Path) -> None:
    """Exactly, since a point is lost in the noise of 10,000 games."""
    best = np.full((GOAL, GOAL), 0.5)
    for _ in range(TURNS):
        best, best_holds = turn(best, None)
    solved = meeplegym.solve("Pig").win_probability
    print(f"The first player wins {solved:.4%} by the solver, and {best[0, 0]:.4%} by the best play used here.")
    twenty = np.broadcast_to((np.arange(GOAL) >= 20)[:, None, None], best_holds.shape)
    for name, holds in {"Holding at 20": twenty, "The network alone": network_holds(run)}.items():
        ours = theirs = best
        for _ in range(TURNS // 2):
            ours = turn(theirs, holds)[0]
            theirs = turn(ours, best_holds)[0]
        print(f"{name} wins {(ours[0, 0] + 1 - theirs[0, 0]) / 2:.2%} against best play, over both seats.")


def check_connect_four(run: Path, budgets: list[int], games: int) -> None:
    from connect_four import SpielAgent, spiel_bot

    for sims in budgets:
        peer = SpielAgent()
        peer.bot = spiel_bot(sims)
        result = meeplegym.evaluate("ConnectFour", f"mcts:policy={run},sims={sims},{IN_PLAY}", peer, games, threads=1)
        score = percent_text((result.mean_return + 1) / 2, [(end + 1) / 2 for end in result.mean_return_ci])
        print(f"Against OpenSpiel's search at {sims:,} simulations each, {games} games: a score of {score}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=("Pig", "ConnectFour"))
    parser.add_argument("--run", type=Path, help="a finished run to check")
    parser.add_argument("--sims", type=int, nargs="+", default=[100, 1000], help="the budgets in ConnectFour")
    parser.add_argument("--games", type=int, default=400, help="at each budget")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run, began = given.run or Path(folder), time.process_time()
        if given.run is None:
            meeplegym.train(CONFIGS / f"{snake_case(given.game)}.toml", out=run, threads=1)
            print(f"Training took {time.process_time() - began:.0f} s of processor time.")
        if given.game == "Pig":
            check_pig(run)
        else:
            check_connect_four(run, given.sims, given.games)


if __name__ == "__main__":
    main()
