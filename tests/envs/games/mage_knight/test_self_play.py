import numpy as np
import pytest

import meeplegym
from meeplegym.evaluation.matches.match import make_match

RULES = {"players": 4, "captains": 2, "actions": 3}


def self_play(agent, episodes):
    return meeplegym.evaluate("HeroCaptains", agent, "heuristic", episodes, rules=RULES, split="validation")


def test_self_play_levels_captures_sells_and_passes_chests_in_every_way():
    stats = self_play("heuristic", 300).stats
    chests = {f"chests_{how}" for how in ("opened", "given", "seized", "dropped", "reclaimed", "cashed")}
    assert {name for name, one in stats.items() if one.mean > 0} >= {"levels", "captures", "slaves_sold", *chests}


def test_the_heuristics_options_switch_its_habits_off():
    stats = self_play("heuristic:levels=false,captures=false", 40).stats
    assert (stats.levels.mean, stats.captures.mean) == (0, 0)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("captains", [1, 2, 3, 4, 5])
def test_games_of_every_size_end_soundly_and_the_eliminated_lose(players, captains):
    game = meeplegym.load_game("HeroCaptains", players=players, captains=captains)
    match = make_match(game, "heuristic", "heuristic", split="validation")
    batch = match.batch(4, 1)
    match.play(batch, np.arange(4))
    for index in range(4):
        state = game.from_json(game.to_json(batch.state(index)))
        returns = game.returns(state).tolist()
        assert sorted(returns) == [-1] * (players - 1) + [1] or (returns.count(0) > 1 and 1 not in returns)
        assert all(returns[one.seat] == -1 for one in game.view(state, 0).data.players if one.out)
