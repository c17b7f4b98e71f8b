import base64
import re
import threading
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import meeplegym
from meeplegym.agents.learned.agent import shipped_policy
from meeplegym.evaluation.coaching.judges import Decision, sample
from meeplegym.evaluation.coaching.playouts import Playouts
from meeplegym.evaluation.coaching.race import chances
from meeplegym.evaluation.coaching.strength import coaches
from meeplegym.evaluation.matches.games import shipped_positions
from meeplegym.evaluation.matches.guard import Halted
from tests.support import ROOT

HIGH_CARD = f"{ROOT}/examples/own_game.py:HighCard"
FIGHT = {"game": "CreatureBank", "position": "crypt-naval"}


def test_the_default_estimate_is_of_search_and_spends_its_games_on_the_best_moves():
    exact = meeplegym.analyse(**FIGHT)
    rough = meeplegym.analyse(**FIGHT, max_states=10, seconds=4)
    values = {move.action: move.value for move in exact.moves}
    assert not rough.exact and {move.action for move in rough.moves} == values.keys()
    assert rough.win_probability_ci[0] - 0.05 < exact.win_probability  # nobody beats best play
    assert rough.episodes == rough.moves[0].episodes > rough.moves[-1].episodes > 0
    assert rough.turn[0] == rough.moves[0].action and rough.text == exact.text


@pytest.mark.parametrize(("games_wanted", "chosen"), [(0, "expert"), (np.inf, "ppo")])
def test_a_policy_far_ahead_of_the_heuristic_plays_on_only_where_search_is_too_slow(monkeypatch, games_wanted, chosen):
    def results(playouts, state, action, luck, count):
        return np.full(count, -1.0 if playouts.player.name == "heuristic" else 1.0)

    monkeypatch.setattr(Playouts, "results", results)
    monkeypatch.setattr("meeplegym.evaluation.coaching.race._FEWEST_GAMES_A_SECOND", games_wanted)
    monkeypatch.setattr("meeplegym.evaluation.coaching.race.core_count", lambda: 100)  # games in a first round
    assert meeplegym.analyse(**FIGHT, max_states=10, seconds=0.1).agent.split(":")[0] == chosen


def test_the_recommended_turn_runs_on_to_its_dice(cli):
    answer = meeplegym.analyse(**FIGHT)
    game = meeplegym.load_game("CreatureBank", **answer.rules)
    state = game.from_json(shipped_positions("CreatureBank")["crypt-naval"])
    for action in answer.turn[:-1]:
        ((_, state),) = game.outcomes(game.advance(state), action)
    state = game.advance(state)
    assert answer.turn[-1] in [one.name for one in game.view(state).legal]
    printed = cli("analyse", "CreatureBank", "--position", "crypt-naval").out
    assert f"Seat 0 is to move. Recommended: {', then '.join(answer.turn)}." in printed and answer.text in printed


def test_a_race_finds_a_winning_move_keeps_those_it_is_told_to_and_can_be_stopped():
    game = meeplegym.load_game("ConnectFour")
    state = game.initial()
    for column in (3, 0, 3, 0, 3, 0):
        state = game.step(state, column)
    found = chances(game, state, 0, seconds=0.5, include=[6])
    games = {move.id: move.episodes for move in found.moves}
    assert (found.moves[0].id, found.win_probability) == (3, 1) and games[6] >= games[found.moves[1].id]
    halt = np.zeros(1, bool)
    threading.Timer(0.3, halt.fill, [True]).start()
    with pytest.raises(Halted):
        chances(game, game.initial(), 0, seconds=3000, agent="mcts:sims=100000000", halt=halt)


@pytest.mark.parametrize("agent", ["random", "optimal"])
def test_estimated_regret_agrees_with_exact_regret(agent):
    exact, rough = (
        meeplegym.evaluate(agent=agent, episodes=30, regret=True, **FIGHT, **more).regret
        for more in ({}, {"max_states": 10})
    )
    assert exact.exact and not rough.exact
    assert rough.per_episode_ci[0] <= exact.per_episode <= rough.per_episode_ci[1]
    assert sum(kind.per_episode for kind in rough.by_kind) == pytest.approx(rough.per_episode)


@pytest.mark.parametrize("frequent", [3, 100, 10_000])
def test_an_episode_of_any_length_has_48_decisions_judged_at_most_which_stand_for_them_all(frequent):
    counts = {"often": frequent, "sometimes": 9, "once": 1}
    decisions = [Decision(None, 0, kind) for kind, count in counts.items() for _ in range(count)]
    sampled, weights = sample(decisions, np.random.default_rng(0)), Counter()
    for decision, weight in sampled:
        weights[decision.kind] += weight
    assert len(sampled) == min(len(decisions), 48) and weights == pytest.approx(counts)


def test_a_flaw_that_costs_only_later_is_charged_to_its_own_kind_of_decision():
    heuristic = meeplegym.make_agent("heuristic", "Neoba")

    def flawed(view):
        return heuristic.analyse(view)[-1 if view.data.decision == "raise" else 0][0]

    result = meeplegym.evaluate("Neoba", flawed, episodes=12, regret=True)
    cost = meeplegym.evaluate("Neoba", "heuristic").mean_return - result.mean_return
    charged = next(kind.per_episode for kind in result.regret.by_kind if kind.kind == "raise")
    assert charged > 0.75 * cost > 0.5


def test_a_playout_that_is_cut_short_ends_at_the_value_of_its_policy_for_either_seat():
    game = meeplegym.load_game("NavalCombat")
    states, policy = game.initial(0, count=8), meeplegym.make_agent("ppo", game)
    values, movers = np.array([policy.value(view) for view in game.view(states)]), game.player(states)
    for seat in (0, 1):
        estimates = Playouts(game, seat, "ppo", horizon=1)._estimates(states)
        assert estimates == pytest.approx(np.where(movers == seat, values, -values))


def test_a_network_that_plays_badly_is_not_the_judge(monkeypatch):
    game = meeplegym.load_game("CreatureBank")
    assert coaches(game) == ("expert", "ppo")
    policy = shipped_policy(game)
    blank = replace(policy, tensors={name: np.zeros_like(values) for name, values in policy.tensors.items()})
    monkeypatch.setattr("meeplegym.agents.learned.agent.shipped_policy", lambda game: blank)
    assert coaches(game) == ("mcts", "heuristic")


def test_regret_names_what_an_agent_never_does_and_the_report_shows_its_blunders(tmp_path):
    def rooted(view):
        return [action for action in view.legal if action.kind != "move"][-1]

    result = meeplegym.evaluate(agent=rooted, episodes=10, regret=True, **FIGHT)
    assert "move" in [one.kind for one in result.regret.never_played]
    page = meeplegym.report(result, tmp_path / "page.html").read_text()
    pictures = [base64.b64decode(one).decode() for one in re.findall(r"svg\+xml;base64,([^\"]+)", page)]
    assert len(pictures) == len(result.regret.blunders) and ">better<" in pictures[0]
    position = base64.b64decode(re.search(r"application/json;base64,([^\"]+)", page)[1]).decode()
    assert result.regret.blunders[0].best == meeplegym.solve("CreatureBank", position=position).moves[0].action


def test_regret_is_estimated_in_a_game_with_secrets_alike_on_any_workers():
    one, two = (
        meeplegym.evaluate(HIGH_CARD, "random", episodes=40, regret=True, regret_episodes=30, workers=count)
        for count in (1, 2)
    )
    assert one.regret == two.regret and (one.regret.exact, one.regret.episodes) == (False, 30)
    assert one.regret.per_episode > 0
