"""Train a CreatureBank policy, starting from the heuristic, then compare it with the built-in agents on unseen games.

This is `make demo`. Its table and curve use private helpers, so start your own script from another example.
"""

import meeplegym
from meeplegym.cli.common import percent_text, print_table
from meeplegym.evaluation.reports.tables import figure_text
from meeplegym.training.curve import draw_curve
from meeplegym.training.loop import VALIDATION_SEED

GAME, IMITATED = "CreatureBank", 0.1
BASELINES = ("random", "greedy", "heuristic")


def main(steps: int = 3_000_000, episodes: int = 10_000) -> None:
    run = meeplegym.train(GAME, steps=steps, imitation={"share": IMITATED}, validation={"times": 12, "episodes": 2000})

    rows = []
    for name, agent in [*zip(BASELINES, BASELINES, strict=True), ("new policy", run)]:
        result = meeplegym.evaluate(GAME, agent, episodes=episodes, split="test")
        wins = percent_text(result.win_rate, result.win_rate_ci)
        rows.append((name, wins, figure_text(result.summary, "mean_return", ".3f")))
    title = f"\n{GAME}: {episodes:,} unseen games each, with 95% intervals"
    print_table(title, ("agent", "win rate", "mean return"), rows)

    same_games = {"episodes": run.validations[-1].episodes, "seed": VALIDATION_SEED, "split": "validation"}
    levels = {name: meeplegym.evaluate(GAME, name, **same_games).win_rate for name in BASELINES}
    draw_curve(run.folder / "curve.png", GAME, run.validations, levels, round(IMITATED * steps))
    print(f"Learning curve: {run.folder / 'curve.png'}")
    print(f"Use the policy: meeplegym eval {GAME} --agent {run.folder}")


if __name__ == "__main__":
    main()
