"""Whether `balance` finds answers that the solver knows: `python benchmarks/balance.py`."""

from itertools import product

import meeplegym

GOALS, TRIALS = range(2, 21), 14  # up to 20, the heuristic never holds, which is best play
FIGHT = {"party": "3 fighter L2, wizard", "guardians": "troll"}
CELLS = {"content.guardians.troll.dice": range(1, 13), "content.guardians.troll.armor": range(6, 9)}


def pig() -> None:
    found = covered = 0
    wanted = GOALS[:-4]
    for goal in wanted:
        chance = meeplegym.solve("Pig", rules={"goal": goal}).win_probability
        result = meeplegym.balance(
            "Pig", {"goal": GOALS}, {"seat.0": chance}, episodes=4000, trials=TRIALS, seed=goal, workers=1
        )
        truth = meeplegym.solve("Pig", rules=result.answer).win_probability
        low, high = result.targets[0].answer.ci
        found, covered = found + (result.answer.goal == goal), covered + (low <= truth <= high)
        print(f"goal {goal}, where the first seat wins {chance:.1%}: found {result.answer.goal}, with {truth:.1%}")
    print(f"Pig: {found} of {len(wanted)} found, and {covered} intervals cover the answer's true chance")


def troll() -> None:
    chances = {
        values: meeplegym.solve("NerathDelve", rules=FIGHT | dict(zip(CELLS, values, strict=True))).win_probability
        for values in product(*CELLS.values())
    }
    best, second, *_ = sorted(chances, key=lambda values: abs(chances[values] - 0.5))
    result = meeplegym.balance(
        "NerathDelve", CELLS, {"win_rate": 0.5}, rules=FIGHT, agent="optimal", episodes=250, trials=24, workers=1
    )
    answer = tuple(result.answer.values())
    print(f"The troll's dice and armor nearest to 50% are {best}, {chances[best]:.1%}, then {chances[second]:.1%}")
    print(f"Found {answer}, {chances[answer]:.1%}, in {len(result.trials)} trials of {len(chances)} combinations")


if __name__ == "__main__":
    pig()
    troll()
