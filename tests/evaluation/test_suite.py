import json
import re

import numpy as np
import pytest

import meeplegym
from meeplegym.envs.io.files import read_toml
from tests.support import ROOT


def test_random_scores_about_nothing_and_the_heuristic_between_it_and_the_best(cli, tmp_path):
    done = cli("suite", "--agent", "random", "--episodes", 6, "--json", "--out", tmp_path)
    random, heuristic = done.json(), meeplegym.suite("heuristic", episodes=6)
    assert random["score_ci"][0] < 0 < random["score_ci"][1] < heuristic.score_ci[0] < heuristic.score < 100
    assert heuristic.score == pytest.approx(np.mean([part.score for part in heuristic.parts]))
    naval = meeplegym.evaluate("NavalCombat", "heuristic", episodes=6).mean_return
    part = heuristic.parts[1]
    assert part.score == pytest.approx(100 * (naval - part.random) / (part.strongest - part.random))
    stated = int(re.search(r"([\d,]+) for random", done.err)[1].replace(",", ""))
    assert stated == sum(row.decisions for row in meeplegym.load_results(tmp_path).rows)
    assert "Overall" in meeplegym.report(tmp_path, tmp_path / "page.html").read_text()


def test_a_dry_run_states_the_calls_and_makes_none(cli):
    done = cli("suite", "--agent", "llm:model=none", "--dry-run")
    assert (done.status, done.out) == (0, "") and "60 games. Expect about" in done.err
    with pytest.raises(ValueError, match="fixes 'max_steps'"):
        meeplegym.suite("random", max_steps=5)


def test_the_ends_of_the_scale_are_the_leaderboards():
    board = json.loads((ROOT / "docs/leaderboard.json").read_text())
    for part in read_toml(ROOT / "configs/suites/standard.toml")["parts"][1:]:
        returns = {agent: one["mean_return"] for agent, one in board[part["game"]]["standard"].items()}
        assert part["strongest_agent"] == max(returns, key=returns.get)
        assert (part["random"], part["strongest"]) == pytest.approx(
            (returns["random"], max(returns.values())), abs=1e-3
        )
