"""What a best response to "hold at N" gains at Pig, worked out from the rules alone."""

import numpy as np


def turn_results(goal, hold_at):
    """[score, score after a turn] for the player who holds; the last column is a win."""
    after = np.zeros((goal, goal + 1))
    for score in range(goal):
        reached = {0: 1.0}
        for total in range(hold_at + 6):
            chance = reached.get(total, 0.0)
            if total >= hold_at or score + total >= goal:
                after[score, min(score + total, goal)] += chance
                continue
            after[score, score] += chance / 6
            for die in range(2, 7):
                reached[total + die] = reached.get(total + die, 0.0) + chance / 6
    return after


def exploitability(goal=100, hold_at=20, holds=None):
    """The response's mean return over both seats. `holds[own, other, total]` replaces its best play with a policy's."""
    after, own = turn_results(goal, hold_at)[:, :goal], np.arange(goal)
    to_move, change = np.zeros((goal, goal)), 1.0  # the response's chance to win, by its score and the other's
    while change > 1e-7:
        waiting, by_total = to_move @ after.T, np.ones((goal + 6, goal, goal))
        for total in reversed(range(goal)):
            short = own + total < goal
            roll = (waiting[short] + by_total[total + 2 : total + 7, short].sum(0)) / 6
            hold = waiting[own[short] + total] if total else roll
            by_total[total, short] = (
                np.maximum(roll, hold) if holds is None else np.where(holds[short, :, total], hold, roll)
            )
        to_move, change = by_total[0], np.abs(by_total[0] - to_move).max()
    return to_move[0, 0] + (to_move @ after.T)[0, 0] - 1
