"""Both games reward skill. Each estimate must be in its band; benchmarks/mechanics measures them with search."""

import pytest

import meeplegym
from tests.envs.games.nerath.scenes import Table, camp
from tests.support import ROOT

HEROES = ["fighters", "wizards", "rogues", "priests"]


def played(game, agent, episodes, **settings):
    return meeplegym.evaluate(game, agent, episodes=episodes, split="validation", workers=1, **settings)


@pytest.fixture(scope="module")
def campaigns():
    return played("NerathDelve", "heuristic", 1500)


def test_the_heuristic_wins_a_fair_share_of_campaigns_and_random_none(campaigns):
    assert 0.2 < campaigns.win_rate < 0.8 and campaigns.truncated == 0
    assert played("NerathDelve", "random", 200).win_rate < 0.01


@pytest.mark.parametrize("mechanic", HEROES)
def test_a_campaign_needs_each_type_of_hero(campaigns, mechanic):
    assert campaigns.win_rate - played("NerathDelve", f"heuristic:without={mechanic}", 1500).win_rate > 0.05


def test_the_presets_are_easier_and_harder():
    assert 0.01 < played("NerathDelve", "random", 500, rules={"preset": "starter"}).win_rate < 0.4
    assert 0.1 < played("NerathDelve", "heuristic", 500, rules={"preset": "challenge"}).win_rate < 0.35


@pytest.mark.parametrize("ground", ["land", "sea"])
def test_each_theatre_is_fair(ground):
    assert abs(played("NerathBattle", "heuristic", 3000, seat=0, rules={"ground": ground}).mean_return) < 0.08


@pytest.mark.parametrize("hero", HEROES)
def test_each_hero_is_bought_by_choice_in_some_battles_and_not_in_others(hero):
    def share(agent):
        return (played("NerathBattle", agent, 1000).table()[f"stats.{hero}_bought"].to_numpy() > 0).mean()

    assert share(f"heuristic:without={hero}") + 0.05 < share("heuristic") < 0.99


def test_search_beats_the_heuristic_and_that_beats_random():
    assert played("NerathBattle", "random", 300).mean_return < -0.5
    assert played("NerathBattle", "mcts:sims=300", 150, rules={"ground": "land"}).mean_return > 0


def test_buying_by_value_for_gold_is_well_behind():
    script = f"{ROOT / 'benchmarks/mechanics/_nerath_script.py'}:ValueForGold"
    assert played("NerathBattle", script, 500).mean_return < -0.15


def choice(table, mechanic):
    view = table.game.view(table.state)
    return view.action_id(meeplegym.make_agent(f"heuristic:without={mechanic}", table.game).act(view))


def test_an_agent_without_a_hero_swaps_it_out_or_leaves_its_lot():
    table = camp(stage="swap", ready="rogue, wizard", gold=10)
    assert choice(table, "wizards") == table.game.view(table.state).action_id("swap wizard for priest")
    table = Table("NerathBattle", market="3 wizard L4, footsoldier", gold=[9, 9])
    assert choice(table, "wizards") == table.game.view(table.state).action_id("buy footsoldier")
