"""The printed mechanics decide the game, and the presets run from easy to hard."""

from functools import cache
from itertools import permutations

import pytest

import meeplegym
from meeplegym.envs.games.city_of_kings.tables.content import CONTENT, skill_rows
from meeplegym.envs.games.city_of_kings.tables.terms import Character
from tests.envs.games.city_of_kings.scenes import Scene, creature, neoba

GAMES = ["Neoba", "Rapuil", "AncientAllies"]


@cache
def played(game, agent="heuristic", preset="standard", episodes=600):
    rules = {"preset": preset}
    return meeplegym.evaluate(game, agent, agent, episodes, split="validation", workers=1, rules=rules)


@pytest.mark.parametrize("game", GAMES)
def test_the_heuristic_wins_20_to_80_percent_and_no_game_hits_the_cap(game):
    assert 0.2 <= played(game).win_rate <= 0.8
    assert played(game, "random").win_rate_ci[1] < played(game).win_rate_ci[0]
    assert played(game).truncated == played(game, "random").truncated == 0


@pytest.mark.parametrize("game", GAMES)
def test_search_wins_more_than_the_heuristic(game):
    assert played(game, "mcts:sims=12", episodes=30).win_rate > played(game).win_rate_ci[1]


@pytest.mark.parametrize(
    ("game", "option", "points"),
    [
        ("Neoba", "deep_learnins=false", 15),
        ("Neoba", "without=empty_tiles", 15),
        ("Neoba", "without=placing_ahead", 15),
        ("Neoba", "without=range", 5),
        ("Neoba", "without=absorption", 5),
        ("Neoba", "without=lava_net", 5),
        ("Rapuil", "chelon=false", 15),
        ("Rapuil", "without=charges", 15),
        ("Rapuil", "without=resource_skills", 10),
        ("AncientAllies", "deep_learnins=false", 5),
        ("AncientAllies", "chelon=false", 5),
    ],
)
def test_the_heuristic_is_the_worse_for_losing_a_mechanic(game, option, points):
    assert 100 * (played(game).win_rate - played(game, f"heuristic:{option}").win_rate) >= points


@pytest.mark.parametrize(
    ("game", "option", "statistic"),
    [
        ("Neoba", "deep_learnins=false", "tokens_placed"),
        ("Neoba", "without=deep_learnins", "tokens_placed"),
        ("Neoba", "without=empty_tiles", "full_placements"),
        ("Rapuil", "chelon=false", "charges_spent"),
        ("Rapuil", "without=resource_skills", "resource_skills_used"),
    ],
)
def test_a_mechanic_that_is_denied_is_never_used(game, option, statistic):
    assert played(game, f"heuristic:{option}").stats[statistic].mean == 0 < played(game).stats[statistic].mean


def test_without_empty_tiles_a_token_still_goes_on_a_creature():
    scene = Scene("Neoba", neoba(), creatures=[creature("r2c3")]).do("use deep_learnins")
    agent = meeplegym.make_agent("heuristic:without=empty_tiles", scene.game)
    assert agent.act(scene.game.view(scene.state)).name == "place r2c3"


def test_no_skill_does_all_that_a_resource_skill_does_for_less():
    def outdoes(one, other):
        cheaper = set(one.spaces) <= set(other.spaces) or one.spaces == ("load",)  # Load is needed for nothing else
        free = one.resource in (None, other.resource)
        return one.effect == other.effect and one.amount >= other.amount and cheaper and free

    skills = skill_rows(CONTENT.built_in, Character.RAPUIL).values()
    assert [
        (one.name, other.name) for one, other in permutations(skills, 2) if other.resource and outdoes(one, other)
    ] == []


@pytest.mark.parametrize("game", GAMES)
def test_random_sometimes_wins_the_starter_and_the_heuristic_seldom_the_challenge(game):
    assert 0.01 <= played(game, "random", "starter").win_rate <= 0.4
    assert played(game, preset="starter").win_rate > 0.9
    assert 0 < played(game, preset="challenge").win_rate < 0.2
