from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binomtest

import meeplegym
from meeplegym.agents.solver.solver import Solver
from meeplegym.envs.games.classic import pig
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.kit import Chance, pick, rule
from meeplegym.envs.runtime.model import Model
from meeplegym.evaluation.matches.games import shipped_positions
from tests.envs.games.homm3.fights import unit
from tests.support import ROOT, position


def pig_by_value_iteration(goal):
    """Neller and Presser's equations, written out directly."""
    chances = np.zeros((goal, goal, goal + 6))
    mine, theirs, total = np.indices(chances.shape)
    for _ in range(600):
        chances[mine + total >= goal] = 1
        passed = 1 - chances[theirs, mine, 0]
        roll = (passed + sum(chances[mine, theirs, np.minimum(total + die, goal + 5)] for die in range(2, 7))) / 6
        hold = 1 - chances[theirs, np.minimum(mine + total, goal - 1), 0]
        chances = np.where(total > 0, np.maximum(roll, hold), roll)
    return chances[0, 0, 0]


@pytest.mark.parametrize("goal", [2, 15, 25])
def test_pig_agrees_with_its_equations(goal):
    solved = meeplegym.solve("Pig", rules={"goal": goal})
    expected = 6 / 7 if goal == 2 else pig_by_value_iteration(goal)
    assert (solved.win_probability, solved.value) == approx((expected, 2 * expected - 1), abs=1e-11)


def test_the_first_player_wins_53_06_percent_of_pig(cli):
    solved = cli("solve", "Pig", "--json").json()
    assert (round(solved["win_probability"], 4), solved["draw_probability"], solved["endless"]) == (0.5306, 0, False)


def test_connect_four_endings_agree_with_plain_minimax():
    game, rng = meeplegym.load_game("ConnectFour"), np.random.default_rng(0)

    @cache
    def minimax(key):
        state = np.frombuffer(key, game.initial().dtype)[0]
        if game.player(state) == game.OVER:
            return game.returns(state)[0]
        results = [minimax(game.key(game.step(state, action))) for action in np.flatnonzero(game.mask(state))]
        return min(results) if game.player(state) else max(results)

    states = game.initial(count=2000)
    for _ in range(35):
        states = game.step(states, (game.mask(states) * rng.random((2000, 7))).argmax(1))
    open_games, solver = states[game.player(states) >= 0][:40], Solver(game)
    values = [solver.appraise(state).value for state in open_games]
    assert values == [minimax(game.key(state)) for state in open_games]
    assert len(set(values)) == 3


def bank(attackers, defenders, **rules):
    state = {"attackers": attackers, "defenders": defenders}
    return position("CreatureBank", state) | {"rules": {"bank": "crypt", **rules}}


def test_one_shot_before_certain_death():
    # The Elves act first and need a +1 (2 + 1 - 1); then Attack 4 + 1 kills them on any die.
    fight = bank([unit("few:elves", "r1c1")], [unit("neutral:enchanters", "r4c0", damage=3)])
    solved = meeplegym.solve("CreatureBank", position=fight)
    assert (solved.win_probability, solved.moves[0].action) == (approx(1 / 3), "attack D1")


@rule
def dawdle(state: pig.State, tables: pig.Tables, action: int, chance: Chance) -> None:
    """Holding changes nothing, so a player can hold for ever."""
    if action == pig.ROLL:
        state.turn_total = 0
        state.scores[0 if pick(chance, 4) < state.scores[0] else 1] = tables.goal
        state.mover = 1 if state.scores[0] == tables.goal else 0


class Dawdling(pig.Pig):
    compiled = replace(pig.Pig.compiled, apply=dawdle)


@pytest.mark.parametrize(("winning_faces", "value", "draw"), [(1, 0, 1), (3, 0.5, 0)])
def test_endless_play_is_a_draw_that_is_taken_only_if_it_pays(winning_faces, value, draw):
    start = position("Dawdling", {"scores": [winning_faces], "turn_total": 1})
    solved = meeplegym.solve(Model(Dawdling(pig.PigRules()), interpret=True), position=start)
    assert (solved.value, solved.draw_probability, solved.endless) == (approx(value, abs=1e-9), approx(draw), True)


@pytest.mark.parametrize("name", shipped_positions("CreatureBank"))
def test_no_agent_beats_the_solver_on_the_suite(name):
    solved = meeplegym.solve("CreatureBank", position=name)
    assert 0.05 < solved.win_probability < 0.99
    assert solved.value == approx(solved.win_probability - solved.loss_probability)
    assert meeplegym.evaluate("CreatureBank", "heuristic", position=name).win_rate_ci[0] < solved.win_probability


def test_optimal_scores_what_the_solver_predicts_and_has_no_regret():
    solved = meeplegym.solve("CreatureBank", position="crypt-naval")
    won = meeplegym.evaluate("CreatureBank", "optimal", episodes=3000, position="crypt-naval").win_rate
    assert binomtest(round(won * 3000), 3000, solved.win_probability).pvalue > 0.001
    regret = meeplegym.evaluate("CreatureBank", "optimal", episodes=30, position="crypt-naval", regret=True).regret
    assert (regret.per_decision, regret.blunders) == (0, [])


def test_optimal_plays_either_seat():
    value = meeplegym.solve("Pig", rules={"goal": 20}).value
    low, high = meeplegym.evaluate("Pig", "optimal", "optimal", 2000, seat=1, rules={"goal": 20}).mean_return_ci
    assert low < -value < high


def test_regret_adds_up_to_the_value_lost_and_blunders_open_as_positions(cli):
    best = meeplegym.solve("CreatureBank", position="crypt-naval").value
    result = meeplegym.evaluate("CreatureBank", "random", episodes=300, position="crypt-naval", regret=True)
    achieved = meeplegym.evaluate("CreatureBank", "random", episodes=40_000, position="crypt-naval").mean_return
    assert result.regret.per_episode_ci[0] < best - achieved < result.regret.per_episode_ci[1]
    worst = result.regret.blunders[0]
    moves = {move.action: move.value for move in meeplegym.solve("CreatureBank", position=worst.position).moves}
    assert moves[worst.best] - moves[worst.played] == approx(worst.loss)
    printed = cli("eval", "CreatureBank", "--agent", "random", "--episodes", 9, "--position", "crypt-naval", "--regret")
    assert "It is exact" in printed.out and "Worst blunders" in printed.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["CreatureBank", "--max-states", 5000], "Shrink it"),
        ([f"{ROOT}/examples/own_game.py:HighCard"], "has secrets"),
        ([f"{ROOT}/examples/own_game.py:HighCard", "--set", "players=3"], "only for two"),
        (["CreatureBank", "--position", "crypt-navel"], "Did you mean 'crypt-naval'"),
    ],
)
def test_what_cannot_be_solved_is_explained(cli, arguments, message):
    done = cli("solve", *arguments)
    assert (done.status, message in done.err) == (2, True)


def test_a_solver_is_sound_after_giving_up():
    game = meeplegym.load_game("Pig", goal=20)
    solver, late = Solver(game, 2000), game.from_json(position("Pig", {"scores": [18, 18]}))
    with pytest.raises(BadInput):
        solver.appraise(game.initial())
    assert solver.appraise(late).win == approx(6 / 7)


def test_analyse_is_exact_where_it_can_be_and_speaks_for_the_mover(cli):
    late = position("Pig", {"scores": [98, 98], "mover": 1})
    answer = meeplegym.analyse("Pig", position=late)
    assert (answer.exact, answer.seat, answer.win_probability) == (True, 1, approx(6 / 7))
    assert "exact" in cli("analyse", "CreatureBank", "--position", "crypt-naval").out


def test_analyse_labels_estimates_and_they_cover_the_truth(cli):
    exact = meeplegym.analyse("CreatureBank", position="crypt-naval")
    rough = meeplegym.analyse("CreatureBank", position="crypt-naval", agent="optimal", episodes=500, max_states=10)
    assert not rough.exact
    assert rough.win_probability_ci[0] < exact.win_probability < rough.win_probability_ci[1]
    army = ("--set", "army=pack:griffins, few:marksmen", "--set", "bank=crypt")
    printed = cli("analyse", "CreatureBank", *army, "--max-states", 1000, "--episodes", 50).out
    assert "estimates" in printed and "deploy r1c1" in printed


def test_analyse_does_not_peek_at_secrets():
    def answer(other):
        state = {"cards": [5, other], "dealt": 2}
        return meeplegym.analyse(
            f"{ROOT}/examples/own_game.py:HighCard", position=position("HighCard", state), episodes=200
        )

    assert answer(1) == answer(9)
