"""A raid shows what is at stake, and then what was won."""

import gymnasium as gym
import pytest

import meeplegym
from tests.envs.games.homm3.fights import unit
from tests.support import position


@pytest.mark.parametrize(
    ("bank", "stakes"),
    [
        ("crypt", "A win pays 12 gold."),
        ("shipwreck", "A win pays 11 gold, -1 morale, Search (3) of the Artifact deck."),
        ("griffin_conservatory", "A win pays 1 unit of Griffins, a Stack token for it."),
        ("medusa_stores", "A win pays 6 gold, 1 valuable; and for each Stacked guard (3), 3 gold or 1 valuable."),
    ],
)
def test_the_text_and_the_picture_say_what_is_at_stake(bank, stakes):
    game = meeplegym.load_game("CreatureBank", bank=bank, difficulty="hard")
    view = game.view(game.initial(0))
    assert stakes in view.text and stakes.split(", ")[0] in view.picture.svg()
    assert view.data.loot == {}


def test_a_won_fight_shows_its_loot():
    env = gym.make("meeplegym/CreatureBank-v0", bank="medusa_stores", render_mode="ansi")
    state = {"attackers": [unit("few:cyclopes", "r1c1")], "defenders": [unit("bank:familiars", "r4c0", activated=True)]}
    env.reset(seed=0, options={"position": position("CreatureBank", state)})
    env.step("attack D1")
    assert [action.detail for action in env.unwrapped.view().legal] == ["3 gold", "1 valuable"]
    env.step("take gold")
    env.step("take valuables")
    view = env.unwrapped.view()
    assert view.data.loot == {"gold": 9, "valuables": 2}
    assert [event.text for event in view.events] == ["Loot: gold +9.", "Loot: valuables +2."]
    assert all("Loot won: 9 gold, 2 valuables." in shown for shown in (view.text, view.picture.svg()))


def test_a_lost_fight_shows_none():
    game = meeplegym.load_game("CreatureBank", bank="crypt")
    state = {"stage": "done", "phase": "over", "winner": 1, "defenders": [unit("bank:zombies", "r4c0")]}
    view = game.view(game.from_json(position("CreatureBank", state)), 0)
    assert view.data.loot == {} and "The bank keeps its loot." in view.text
